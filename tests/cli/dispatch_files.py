"""Writes dispatches in each container that profilers use. A dispatch is a dict, with a dict of counters."""

import csv
import gzip
import io
import json
import sqlite3
from contextlib import closing

FIELDS = {
    "guid": "Guid",
    "pid": "Process_Id",
    "correlation": "Correlation_Id",
    "id": "Dispatch_Id",
    "gpu": "Agent_Id",
    "kernel": "Kernel_Name",
    "grid": "Grid_Size",
    "static_lds": "LDS_Block_Size",
    "lds": "Group_Segment_Size",
    "start": "Start_Timestamp",
    "end": "End_Timestamp",
}


def dispatch(number, gpu=2, kernel="k", duration=100, **more):
    """Names in capitals are counters. A field that is None gets no column."""
    fields = {"id": number, "gpu": gpu, "kernel": kernel, "grid": 64}
    if duration is not None:
        start = more.pop("start", 1_000_000 * number)
        fields |= {"start": start, "end": start + duration}
    fields |= {name: value for name, value in more.items() if not name.isupper()}
    counters = {name: value for name, value in more.items() if name.isupper()}
    return {name: value for name, value in fields.items() if value is not None} | {"counters": counters}


def csv_bytes(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def launch_cells(each):
    return {column: each[field] for field, column in FIELDS.items() if field in each}


def wide(dispatches):
    return csv_bytes([launch_cells(each) | each["counters"] for each in dispatches])


def long(dispatches):
    return csv_bytes(
        [
            launch_cells(each) | {"Counter_Name": name, "Counter_Value": value}
            for each in dispatches
            for name, value in each["counters"].items()
        ]
    )


def write_rocpd(path, dispatches, agents=()):
    """`agents` has (guid, logical index, CUs) for each GPU."""
    launch = "guid, pid, dispatch_id, agent_log_index, start, end"
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(f"""
            PRAGMA synchronous = OFF;
            CREATE TABLE counters_collection({launch}, kernel_name, grid_size, lds_block_size, counter_name, value);
            CREATE TABLE kernels({launch}, name, grid_x, lds_size, grid_y, grid_z,
              workgroup_x, workgroup_y, workgroup_z);
            CREATE TABLE rocpd_info_agent(guid, logical_index, extdata, type, name, product_name);""")
        for each in dispatches:
            row = [each.get(field) for field in ("guid", "pid", "id", "gpu", "start", "end", "kernel", "grid", "lds")]
            database.execute("INSERT INTO kernels VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 1, 1, 64, 1, 1)", row)
            for counter in each["counters"].items():
                database.execute(f"INSERT INTO counters_collection VALUES (?{', ?' * 10})", [*row, *counter])
        for guid, index, cus in agents:
            row = (guid, index, json.dumps({"cu_count": cus}))
            database.execute("INSERT INTO rocpd_info_agent VALUES (?, ?, ?, 'GPU', 'gfx90a', '')", row)


CONTAINERS = ("wide", "long", "wide.gz", "long.gz", "rocpd")


def write_pass(folder, prefix, dispatches, container="long"):
    """Names the file as rocprofv3 would."""
    folder.mkdir(parents=True, exist_ok=True)
    if container == "rocpd":
        write_rocpd(folder / f"{prefix}_results.db", dispatches)
        return
    content = (wide if container.startswith("wide") else long)(dispatches)
    if container.endswith(".gz"):
        (folder / f"{prefix}_counter_collection.csv.gz").write_bytes(gzip.compress(content))
    else:
        (folder / f"{prefix}_counter_collection.csv").write_bytes(content)
