"""Small synthetic files of rocprofv3: its JSON, samples of the program counter, and ROCTx ranges."""

import csv
import io
import json

REASON = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_NOT_ISSUED_REASON_"
ALL_LANES = 2**64 - 1


def table(header, rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header.split(","), *rows])
    return text.getvalue()


def dispatch(number, kernel, nanoseconds):
    size = {"x": 256, "y": 2, "z": 1}
    info = {"dispatch_id": number, "kernel_id": kernel, "agent_id": {"handle": 9}, "grid_size": size}
    start = 2**63 + 1000 * number
    times = {"start_timestamp": start, "end_timestamp": start + nanoseconds}
    return {**times, "correlation_id": {"internal": number}, "dispatch_info": {**info, "workgroup_size": size}}


def json_sample(number, index, reason=None, mask=ALL_LANES):
    place = {"code_object_id": 1, "code_object_offset": 64 - 8 * index}
    state = {"wave_issued": int(not reason), "wave_cnt": 8, "snapshot": {"stall_reason": REASON + (reason or "NONE")}}
    return {"record": {"pc": place, "exec_mask": mask, "dispatch_id": number, **state}, "inst_index": index}


def process(instructions=("s_waitcnt vmcnt(0)", "v_add_f32"), lines=("a.cpp:7", "a.cpp:9")):
    """Three dispatches of two kernels on an MI300X, with two counters and nine samples."""
    gpu = {"id": {"handle": 9}, "type": 2, "name": "gfx942", "logical_node_id": 2, "cu_count": 304, "device_id": 29857}
    sizes = [{"name": "DIMENSION_XCC", "instance_size": 8}, {"name": "DIMENSION_INSTANCE", "instance_size": 16}]
    launches = [dispatch(3, 2, 50), dispatch(1, 1, 300), dispatch(2, 1, 500)]
    records = [{"counter_id": {"handle": 5}, "value": float(i)} for i in range(128)]
    records += [{"counter_id": {"handle": 6}, "value": 4.0}] * 2
    samples = (
        [json_sample(1, 0, "WAITCNT")] * 4 + [json_sample(2, 0, "WAITCNT")] * 2 + [json_sample(2, 1, mask=255)] * 2
    )
    return {
        "metadata": {"pid": 7},
        "agents": [{"id": {"handle": 8}, "type": 1, "name": "a CPU"}, {**gpu, "wave_front_size": 64}],
        "counters": [
            {"agent_id": {"handle": 9}, "id": {"handle": 5}, "name": "TCC_HIT", "dimensions": sizes},
            {"agent_id": {"handle": 9}, "id": {"handle": 6}, "name": "SQ_WAVES", "dimensions": []},
        ],
        "strings": {"pc_sample_instructions": list(instructions), "pc_sample_comments": list(lines)},
        "kernel_symbols": [
            {"kernel_id": i, "formatted_kernel_name": name} for i, name in enumerate(["", "add", "sub"])
        ],
        "callback_records": {"counter_collection": [{"dispatch_data": each, "records": records} for each in launches]},
        "buffer_records": {
            "kernel_dispatch": launches,
            "pc_sample_stochastic": [*samples, json_sample(3, 1, "BARRIER_WAIT")],
        },
    }


def results(*processes, **layout):
    return json.dumps({"rocprofiler-sdk-tool": list(processes) or [process()]}, **layout)


def stochastic_csv(rows):
    """Each row is a dispatch, an instruction, its line, and the reason if it stalled."""
    header = "Sample_Timestamp,Exec_Mask,Dispatch_Id,Instruction,Instruction_Comment,Correlation_Id"
    header += ",Wave_Issued_Instruction,Instruction_Type,Stall_Reason,Wave_Count"
    return table(
        header,
        [
            [1, ALL_LANES, number, instruction, line, number, int(not why), "VALU", REASON + (why or "WAITCNT"), 16]
            for number, instruction, line, why in rows
        ],
    )


def ranges_csv(rows):
    """Each row is a range's text, thread, correlation id, start and end."""
    header = "Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp"
    return table(header, [["MARKER_CORE_RANGE_API", text, 7, *rest] for text, *rest in rows])


def counters_csv(rows):
    """Each row is a correlation id, a kernel and its nanoseconds."""
    header = (
        "Correlation_Id,Dispatch_Id,Process_Id,Kernel_Name,Counter_Name,Counter_Value,Start_Timestamp,End_Timestamp"
    )
    return table(
        header,
        [[at, i, 7, name, "SQ_WAVES", 10 * i, 1000 * i, 1000 * i + ns] for i, (at, name, ns) in enumerate(rows, 1)],
    )
