"""Synthetic profiles for scale.py, in the formats that the shared generator does not write."""

import csv
import json
import random
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

KERNELS = 50
FIRST_TIMESTAMP = 13_386_742_234_691_895


def launches(count: int) -> Iterator[tuple[int, int, int, int]]:
    """Each dispatch's id, kernel, start and end."""
    rng = random.Random(1)
    clock = FIRST_TIMESTAMP
    for dispatch in range(1, count + 1):
        kernel = rng.randrange(KERNELS)
        duration = rng.randrange(5_000, 10_000) * (1 + kernel)
        yield dispatch, kernel, clock, clock + duration
        clock += duration + 2_000


def counters_of(workload: Path) -> list[tuple[str, float]]:
    """The counters of a wide workload, with their values in its first dispatch."""
    with (workload / "pmc_perf.csv").open(newline="") as file:
        row = next(csv.DictReader(file))
    blocks = ("SQ_", "SQC_", "TA_", "TD_", "TCP_", "TCC_", "SPI_", "CPC_", "CPF_", "GRBM_")
    return [(name, float(value)) for name, value in row.items() if name.startswith(blocks)]


def value_sets(counters: list[tuple[str, float]], form: str) -> list[list[str]]:
    """Some dispatches' worth of scaled values, each as `form` writes a name and a value."""
    rng = random.Random(2)
    return [[form.format(name, int(value * (0.5 + rng.random()))) for name, value in counters] for _ in range(97)]


def write_with_more_counters(workload: Path, out: Path, count: int) -> None:
    """A copy of a wide workload whose main table has more counters, which no metric reads."""
    shutil.copytree(workload, out, dirs_exist_ok=True, ignore=shutil.ignore_patterns("pmc_perf.csv"))
    with (workload / "pmc_perf.csv").open() as source, (out / "pmc_perf.csv").open("w") as file:
        file.write(next(source).rstrip() + "".join(f",UNUSED_{i}_X" for i in range(count)) + "\n")
        file.writelines(line.rstrip() + ",1234" * count + "\n" for line in source)


def write_long(workload: Path, out: Path, dispatches: int, only: set[str] | None = None) -> None:
    """rocprof-compute's long form: the counters of the workload, one per row."""
    shutil.copyfile(workload / "sysinfo.csv", out / "sysinfo.csv")
    values = value_sets([each for each in counters_of(workload) if not only or each[0] in only], "{},{}.0\n")
    with (out / "pmc_perf.csv").open("w") as file:
        file.write(
            "GPU_ID,Dispatch_ID,Grid_Size,Workgroup_Size,LDS_Per_Workgroup,Scratch_Per_Workitem,Arch_VGPR,"
            "Accum_VGPR,SGPR,Kernel_Name,Start_Timestamp,End_Timestamp,Kernel_ID,Counter_Name,Counter_Value\n"
        )
        for dispatch, kernel, start, end in launches(dispatches):
            name = f'"void solver::step<double, {kernel}>(double*, int)"'
            prefix = f"2,{dispatch},1048576,256,0,0,4,4,16,{name},{start},{end},{kernel},"
            file.write(prefix + prefix.join(values[dispatch % len(values)]))


def write_rocprofv3(workload: Path, out: Path, dispatches: int) -> None:
    """One pass of rocprofv3: 16 counters, and kernel names of about 400 characters."""
    shutil.copyfile(workload / "sysinfo.csv", out / "sysinfo.csv")
    counters = [counter for counter in counters_of(workload) if "[" not in counter[0]][:16]
    values = value_sets(counters, '"{}",{}.000000')
    arguments = ", ".join(f"tensor::view<half, tensor::layout<{rank}, long>>" for rank in range(8))
    with (out / "1_counter_collection.csv").open("w") as file:
        file.write(
            "Correlation_Id,Dispatch_Id,Agent_Id,Queue_Id,Process_Id,Thread_Id,Grid_Size,Kernel_Id,Kernel_Name,"
            "Workgroup_Size,LDS_Block_Size,Scratch_Size,VGPR_Count,Accum_VGPR_Count,SGPR_Count,Counter_Name,"
            "Counter_Value,Start_Timestamp,End_Timestamp\n"
        )
        for dispatch, kernel, start, end in launches(dispatches):
            name = f'"void elementwise<{kernel}>({arguments})"'
            prefix = f'{dispatch},{dispatch},"Agent 2",1,7,7,1048576,{kernel},{name},256,0,0,4,4,16,'
            file.writelines(f"{prefix}{value},{start},{end}\n" for value in values[dispatch % len(values)])


def write_ranks(workload: Path, out: Path, ranks: int) -> None:
    """A folder with a file of three dispatches for each process."""
    write_rocprofv3(workload, out, 3)
    (out / "sysinfo.csv").unlink()
    text = (out / "1_counter_collection.csv").read_text()
    for rank in range(1, ranks + 1):
        own = text.replace(",1,7,7,", f",1,{rank},{rank},").replace(str(FIRST_TIMESTAMP)[:8], str(10**7 + rank))
        (out / f"{rank}_counter_collection.csv").write_text(own)


def write_rocpd(sample: Path, out: Path, dispatches: int) -> None:
    """The sample database, with its dispatches replaced by many that have the same counters."""
    shutil.copyfile(sample, out / "1_results.db")
    rng = random.Random(3)
    with closing(sqlite3.connect(out / "1_results.db")) as database, database:
        (suffix,) = database.execute("SELECT value FROM rocpd_metadata WHERE tag = 'uuid'").fetchone()
        counters = [row[0] for row in database.execute("SELECT id FROM rocpd_info_pmc")]

        def refill(table: str, rows: Iterator[dict[str, int]]) -> None:
            """Replace a table's rows by copies of its first, with the given fields changed."""
            cursor = database.execute(f"SELECT * FROM {table}{suffix} LIMIT 1")
            first = dict(zip((column[0] for column in cursor.description), cursor.fetchone()))
            database.execute(f"DELETE FROM {table}{suffix}")
            insert = f"INSERT INTO {table}{suffix} VALUES ({', '.join(':' + name for name in first)})"
            database.executemany(insert, ({**first, "id": None, **row} for row in rows))

        ids = range(1, dispatches + 1)
        refill("rocpd_event", ({"id": i, "correlation_id": i} for i in ids))
        refill(
            "rocpd_kernel_dispatch",
            ({"dispatch_id": i, "event_id": i, "start": s, "end": e} for i, _, s, e in launches(dispatches)),
        )
        refill(
            "rocpd_pmc_event",
            ({"event_id": i, "pmc_id": c, "value": rng.randrange(10**6)} for i in ids for c in counters),
        )


def write_json(sample: Path, out: Path, list_name: str, megabytes: int) -> None:
    """The sample's JSON on one line, with the records of one of its lists repeated under new dispatch ids."""
    whole = json.loads(sample.read_text(encoding="utf-8"))
    (process,) = whole["rocprofiler-sdk-tool"]
    lists = process["callback_records" if list_name == "counter_collection" else "buffer_records"]
    records = [json.dumps(record, separators=(",", ":")) for record in lists[list_name]]
    if list_name == "counter_collection":
        process["buffer_records"]["kernel_dispatch"] = []
    if not list_name.startswith("pc_sample"):
        records = [re.sub(r'"dispatch_id":\d+', '"dispatch_id":@', record) for record in records]
    lists[list_name] = ["RECORDS"]
    head, tail = json.dumps(whole, separators=(",", ":")).split('"RECORDS"')
    count = megabytes * 10**6 * len(records) // sum(map(len, records))
    with (out / "1_results.json").open("w") as file:
        file.write(head)
        file.writelines("," * (i > 0) + records[i % len(records)].replace(":@", f":{i + 1}") for i in range(count))
        file.write(tail)
