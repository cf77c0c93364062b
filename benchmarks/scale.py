#!/usr/bin/env python3
"""Time whole runs of wavemeter beside their peers on synthetic profiles, and print the ratios.

    benchmarks/scale.py build/bin/wavemeter --python PYTHON_WITH_POLARS [ROW...]

The inputs (9 GB for all rows) are generated first, and deleted at the end unless --inputs keeps them.
The exit status is 1 when a row misses its target.
"""

import argparse
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import scale_inputs

SECONDS_A_COMMAND = 5

# The columns that the reader takes, reduced to one row so that the peer pays for no output.
SQLITE_SCAN = """
SELECT max(pid), max(dispatch_id), max(agent_log_index), max(start), max(end), count(kernel_name),
  count(grid_size), count(workgroup_size), count(lds_block_size), count(scratch_size), count(vgpr_count),
  count(accum_vgpr_count), count(sgpr_count), count(counter_name), sum(value)
FROM counters_collection
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float = 0

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s" + (f", {self.megabytes:,.0f} MB" if self.megabytes else "")


@dataclass(frozen=True)
class Line:
    what: str
    ours: str
    peer: str
    ratio: float
    at_least: float = 0
    at_most: float = float("inf")

    def holds(self) -> bool:
        return self.at_least <= self.ratio <= self.at_most

    def __str__(self) -> str:
        target = f">= {self.at_least:g}" if self.at_least else f"<= {self.at_most:g}"
        verdict = "" if self.holds() else " MISSED"
        return f"| {self.what} | {self.ours} | {self.peer} | {self.ratio:.2f} | {target}{verdict} |"


def run_once(command: list[str]) -> Cost:
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            messages.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{messages.read().decode(errors='replace')}")
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)


def scan_database(path: Path) -> Cost:
    start = time.perf_counter()
    with closing(sqlite3.connect(path)) as database:
        database.execute(SQLITE_SCAN).fetchall()
    return Cost(time.perf_counter() - start)


class Bench:
    """Makes each input once, and times each command once."""

    def __init__(self, args: argparse.Namespace, inputs: Path):
        self.args = args
        self.inputs = inputs
        self.shared: Path = args.shared
        self.source = self.shared / "workloads/vcopy_mi200"
        self.panels = ("--config-dir", str(self.shared / "panels/3.3"))
        self.costs: dict[tuple[str, ...], Cost] = {}

    def made(self, name: str, write: Callable[[Path], object]) -> Path:
        folder = self.inputs / name
        if not folder.exists():
            print(f"generating {name}", file=sys.stderr)
            draft = self.inputs / f"{name}.part"
            draft.mkdir(parents=True, exist_ok=True)
            write(draft)
            draft.rename(folder)
            os.sync()
        return folder

    def wide(self, dispatches: int, kernels: int = 50) -> Path:
        tool = [sys.executable, str(self.shared / "tools/scale_workload.py"), str(self.source)]
        sizes = [f"--dispatches={dispatches}", f"--kernels={kernels}"]
        return self.made(
            f"wide_{dispatches}_{kernels}", lambda out: subprocess.run([*tool, str(out), *sizes], check=True)
        )

    def best(self, measure: Callable[[], Cost]) -> Cost:
        """Each command gets the same time to show its best, so a quick one runs more often."""
        costs: list[Cost] = []
        while len(costs) < self.args.runs or sum(cost.seconds for cost in costs) < SECONDS_A_COMMAND:
            costs.append(measure())
        return min(costs, key=lambda cost: cost.seconds)

    def analyze(self, program: list[str], profile: Path, *flags: str) -> Cost:
        command = (*program, "analyze", "-p", str(profile), "--format", "csv", *flags)
        if command not in self.costs:
            self.costs[command] = self.best(lambda: run_once(list(command)))
        return self.costs[command]

    def ours(self, profile: Path, *flags: str) -> Cost:
        return self.analyze([str(self.args.wavemeter.resolve())], profile, *flags)

    def against_polars(self, what: str, ours: Cost, profile: Path, target: float, *flags: str) -> Line:
        baseline = [self.args.python, str(self.shared / "tools/polars_baseline.py")]
        peer = self.analyze(baseline, profile, *self.panels, *flags)
        return Line(what, str(ours), f"Polars: {peer}", peer.seconds / ours.seconds, at_least=target)

    def against_wide(self, what: str, profile: Path) -> Line:
        def rate(folder: Path) -> float:
            return sum(file.stat().st_size for file in folder.iterdir()) / 1e6 / self.ours(folder).seconds

        ours, wide = rate(profile), rate(self.wide(100_000))
        return Line(what, f"{ours:,.0f} MB/s", f"wide: {wide:,.0f} MB/s", ours / wide, at_least=1)


def small(bench: Bench) -> Iterator[Line]:
    profile = bench.shared / "workloads/vcopy_mi300x"
    yield bench.against_polars("3 dispatches (real, MI300X)", bench.ours(profile), profile, 100)


def yaml(bench: Bench) -> Iterator[Line]:
    profile = bench.wide(10_000)
    yield bench.against_polars(
        "10,000 dispatches, AMD's 3.3 panel files", bench.ours(profile, *bench.panels), profile, 4
    )


def full(bench: Bench) -> Iterator[Line]:
    profile = bench.wide(100_000)
    ours = bench.ours(profile)
    yield bench.against_polars("100,000 dispatches", ours, profile, 8)
    yield Line("The same, memory", f"{ours.megabytes:.0f} MB", "400 MB", ours.megabytes / 400, at_most=1)


def block(bench: Bench) -> Iterator[Line]:
    profile = bench.wide(100_000)
    yield bench.against_polars("100,000 dispatches, `-b 2`", bench.ours(profile, "-b", "2"), profile, 6, "-b", "2")


def linear(bench: Bench) -> Iterator[Line]:
    large, base = (bench.ours(bench.wide(count), "-b", "2") for count in (1_000_000, 100_000))
    yield Line("1,000,000 dispatches, `-b 2`", str(large), f"100,000: {base}", large.seconds / base.seconds, at_most=11)


def grouped(bench: Bench) -> Iterator[Line]:
    profile = bench.wide(100_000, kernels=500)
    each, whole = bench.ours(profile, "--by", "kernel"), bench.ours(profile)
    what = "100,000 dispatches, `--by kernel` on 500"
    yield Line(what, str(each), f"ungrouped: {whole}", each.seconds / whole.seconds, at_most=2)


def long(bench: Bench) -> Iterator[Line]:
    profile = bench.made("long", lambda out: scale_inputs.write_long(bench.source, out, 4_000))
    yield bench.against_wide("Long form, 4,000 dispatches", profile)


def rocprofv3(bench: Bench) -> Iterator[Line]:
    profile = bench.made("rocprofv3", lambda out: scale_inputs.write_rocprofv3(bench.source, out, 70_000))
    yield bench.against_wide("rocprofv3 CSV, 70,000 dispatches", profile)


def rocpd(bench: Bench) -> Iterator[Line]:
    sample = bench.shared / "field/rocpd_db_mi300x/1_results.db"
    profile = bench.made("rocpd", lambda out: scale_inputs.write_rocpd(sample, out, 30_000))
    ours, peer = bench.ours(profile), bench.best(lambda: scan_database(profile / "1_results.db"))
    yield Line(
        "rocpd, 30,000 dispatches", str(ours), f"SQLite's scan: {peer}", ours.seconds / peer.seconds, at_most=1.5
    )


ROWS = {row.__name__: row for row in (small, yaml, full, block, linear, grouped, long, rocprofv3, rocpd)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wavemeter", type=Path, help="an optimised build")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; all by default")
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has polars and pyyaml")
    parser.add_argument(
        "--shared",
        type=Path,
        default=Path(__file__).resolve().parents[2] / "shared",
        help="the folder with the sample workloads, AMD's panel files and the Polars baseline",
    )
    parser.add_argument("--inputs", type=Path, help="a folder that keeps the inputs for the next run")
    parser.add_argument("--runs", type=int, default=3, help="each time is the best of at least this many")
    args = parser.parse_intermixed_args()
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    if not (args.shared / "tools/polars_baseline.py").is_file():
        parser.error(f"{args.shared} has no tools/polars_baseline.py; name the folder with --shared")

    holds = True
    print("| Run | wavemeter | Peer | Ratio | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="wavemeter-scale-") as scratch:
        bench = Bench(args, args.inputs or Path(scratch))
        for name in args.rows or ROWS:
            for line in ROWS[name](bench):
                print(line, flush=True)
                holds = holds and line.holds()
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
