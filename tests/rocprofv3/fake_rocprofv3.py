"""A rocprofv3 for a machine without a GPU. It keeps the real one's limits and faults, and really runs the program;
the launches and their counters are those of a stored profile. Its settings come from the environment:

    FAKE_PROFILE    the workload folder to replay
    FAKE_RELEASE    6.3, 6.4, 7.0 (the default) or 7.1
    FAKE_IDLE_GPUS  the archs of further GPUs, which run nothing
    FAKE_UNKNOWN    names that it does not find, though they are defined
"""

import argparse
import collections
import csv
import json
import os
import re
import resource
import signal
import subprocess
import sys
from pathlib import Path

from counters import Abort, Definitions
from replay import Replay

RELEASE = os.environ.get("FAKE_RELEASE", "7.0")
IDLE_GPUS = os.environ.get("FAKE_IDLE_GPUS", "").split()
FIRST_GPU = 2 + len(IDLE_GPUS)  # after two CPUs
LAUNCH_COLUMNS = {
    "Grid_Size": "Grid_Size",
    "Kernel_Name": "Kernel_Name",
    "Workgroup_Size": "Workgroup_Size",
    "LDS_Block_Size": "LDS_Per_Workgroup",
    "Scratch_Size": "Scratch_Per_Workitem",
    "VGPR_Count": "Arch_VGPR",
    "Accum_VGPR_Count": "Accum_VGPR",
    "SGPR_Count": "SGPR",
}
AGENT_COLUMNS = {
    "Wave_Front_Size": "wave_size",
    "Num_Xcc": "num_xcd",
    "Cu_Count": "cu_per_gpu",
    "Num_Shader_Banks": "se_per_gpu",
    "Simd_Per_Cu": "simd_per_cu",
    "Max_Engine_Clk_Fcompute": "max_sclk",
    "Max_Waves_Per_Cu": "max_waves_per_cu",
    "Workgroup_Max_Size": "workgroup_max_size",
}


def parse(words):
    parser = argparse.ArgumentParser(prog="rocprofv3")
    parser.add_argument("--pmc", nargs="*")
    parser.add_argument("-i", "--input", type=Path)
    parser.add_argument("-d", "--output-directory", type=Path, default=Path())
    parser.add_argument("--output-format", nargs="+", default=["csv" if RELEASE < "7.0" else "rocpd"])
    parser.add_argument("--kernel-include-regex", default="")
    parser.add_argument("--kernel-exclude-regex")
    parser.add_argument("--kernel-iteration-range", nargs="+", default=[])
    parser.add_argument("-L", action="store_true")
    if RELEASE >= "6.4":
        parser.add_argument("-E", "--extra-counters", type=Path)
    if RELEASE >= "7.0":
        parser.add_argument("--version", action="version", version=f"version: 1.0.0\nrocm_version: {RELEASE}.2")
    end = words.index("--") if "--" in words else len(words)
    return parser.parse_args(words[:end]), words[end + 1 :]


def jobs_of(flags):
    """Each run's subfolder, its groups of names, and how many launches a group lasts."""
    if not flags.input:
        return [("", [flags.pmc or []], 1)]
    text = flags.input.read_text(encoding="utf-8")
    if flags.input.suffix == ".txt":
        lines = [line.partition("#")[0].replace("pmc:", "").split() for line in text.splitlines() if "pmc:" in line]
        return [(f"pmc_{number}", [names], 1) for number, names in enumerate(lines, 1)]
    jobs = json.loads(text)["jobs"]
    return [
        (
            f"pass_{number}" if "pmc" in job or len(jobs) > 1 else "",
            job["pmc_groups"] if "pmc_groups" in job and RELEASE >= "7.0" else [job.get("pmc", [])],
            job.get("pmc_group_interval", 1),
        )
        for number, job in enumerate(jobs, 1)
    ]


def definitions_of(arch, extra):
    folder = os.environ.get("ROCPROFILER_METRICS_PATH")
    if folder and not Path(folder, "counter_defs.yaml").exists():
        raise Abort(f"{folder}/counter_defs.yaml does not exist")
    return Definitions(arch, RELEASE, Path(folder, "counter_defs.yaml").read_text("utf-8") if folder else None, extra)


def known_groups(groups, known):
    for names in groups:
        found = [name for name in names if name in known.readings and name != os.environ.get("FAKE_UNKNOWN")]
        if found != names:
            print(f"W rocprofv3: could not find {sorted(set(names) - set(found))}", file=sys.stderr)
        if found:
            known.check_pass(found)
            yield found


def counted_launches(launches, flags):
    ranges = [[int(number) for number in text.split("-")] for text in flags.kernel_iteration_range]
    seen = collections.Counter()
    for number, launch in enumerate(launches, 1):
        name = launch["Kernel_Name"]
        seen[name] += 1
        excluded = flags.kernel_exclude_regex and re.search(flags.kernel_exclude_regex, name)
        in_range = not ranges or any(bounds[0] <= seen[name] <= bounds[-1] for bounds in ranges)
        if re.search(flags.kernel_include_regex, name) and in_range and not excluded:
            yield number, launch


def counter_rows(launches, groups, interval, known, replay):
    turns = collections.Counter()
    for number, launch in launches:
        gpu = int(launch["GPU_ID"])
        names = groups[turns[gpu] // interval % len(groups)]
        turns[gpu] += 1
        agent = f"Agent {FIRST_GPU + gpu}" if RELEASE >= "7.0" else FIRST_GPU + gpu
        fields = [number, number, agent, os.getpid(), *(launch[column] for column in LAUNCH_COLUMNS.values())]
        for name, value in known.values(names, replay, launch):
            yield [*fields, name, f"{value:.6f}", launch["Start_Timestamp"], launch["End_Timestamp"]]


def agent_rows(replay):
    figures = [replay.system[field] for field in AGENT_COLUMNS.values()]
    agents = [["CPU", *(0 for _ in figures), 0, "AMD EPYC", "AMD EPYC"]] * 2
    agents += [["GPU", 32, 1, 2, 1, 2, 2200, 32, 1024, 5710, arch, "AMD Radeon Graphics"] for arch in IDLE_GPUS]
    gpus = 1 + max(int(launch["GPU_ID"]) for launch in replay.launches)
    agents += [["GPU", *figures, replay.chip_id, replay.arch, f"AMD Instinct {replay.model}"]] * gpus
    return [[node, node, *agent] for node, agent in enumerate(agents)]


def write_table(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows([header, *rows])


def run_program(program, variables):
    """Its status, negative for a signal. The real tool becomes the program, so signals are passed on."""
    child, early = None, []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: child.send_signal(number) if child else early.append(number))
    try:
        child = subprocess.Popen(program, env={**os.environ, **variables})
    except OSError as fault:
        sys.exit(f"Fatal error: {fault}")
    for number in early:
        child.send_signal(number)
    return child.wait()


def run_job(job, flags, program, replay):
    subfolder, groups, interval = job
    extra = flags.extra_counters.read_text(encoding="utf-8") if getattr(flags, "extra_counters", None) else ""
    # These travel in the environment, whose limit the system enforces.
    lines = "\n".join(f"pmc: {' '.join(names)}" for names in groups)
    status = run_program(program, {"ROCPROF_COUNTER_GROUPS": lines, "ROCPROF_EXTRA_COUNTERS_CONTENTS": extra})

    known = definitions_of(replay.arch, extra)
    for arch in [replay.arch, *IDLE_GPUS] if RELEASE >= "7.0" else []:
        if not (known if arch == replay.arch else definitions_of(arch, extra)).readings:
            raise Abort(f"no counters for the {arch} agent")
    groups = list(known_groups(groups, known))
    # A program that ends badly leaves the launches that it got to.
    launches = replay.launches[: len(replay.launches) // 2] if status else replay.launches
    rows = list(counter_rows(counted_launches(launches, flags), groups, interval, known, replay)) if groups else []
    if rows and "csv" in flags.output_format:
        prefix = flags.output_directory / subfolder / "host" / str(os.getpid())
        ids = ["Correlation_Id", "Dispatch_Id", "Agent_Id", "Process_Id"]
        header = [*ids, *LAUNCH_COLUMNS, "Counter_Name", "Counter_Value", "Start_Timestamp", "End_Timestamp"]
        write_table(Path(f"{prefix}_counter_collection.csv"), header, rows)
        header = ["Node_Id", "Logical_Node_Id", "Agent_Type", *AGENT_COLUMNS, "Device_Id", "Name", "Product_Name"]
        write_table(Path(f"{prefix}_agent_info.csv"), header, agent_rows(replay))
    return status


def die_of(number):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if number != signal.SIGKILL:
        signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)


def main():
    flags, program = parse(sys.argv[1:])
    replay = Replay(os.environ["FAKE_PROFILE"])
    if flags.L:
        for number, arch in enumerate([*IDLE_GPUS, replay.arch]):
            print(f"GPU:{number}\nNAME:{arch}" if RELEASE >= "6.4" else f"gpu-agent{number}:")
            print("Counter_Name :\tSQ_WAVES\nDescription :\tThe waves that were started.")
        return
    jobs = jobs_of(flags)
    for job in jobs:
        try:
            status = run_job(job, flags, program, replay)
        except Abort as fault:
            print(f"F rocprofv3: {fault}", file=sys.stderr, flush=True)
            status = -signal.SIGABRT
        if status < 0 and len(jobs) == 1:
            die_of(-status)
        if status:
            sys.exit(status if len(jobs) == 1 else 1)


if __name__ == "__main__":
    main()
