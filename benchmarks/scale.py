#!/usr/bin/env python3
"""Time whole runs of wavemeter beside their peers on synthetic profiles, and print the ratios.

    benchmarks/scale.py build/bin/wavemeter --python PYTHON_WITH_POLARS [ROW...]

The inputs (25 GB for all rows) are generated first, and deleted at the end unless --inputs keeps them.
The exit status is 1 when a row misses its target.
"""

import argparse
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import log_streaming
import scale_inputs
from costs import Cost, Measure, cost_on_one_thread, race, run_once

# The columns that the reader takes, reduced to one row so that the peer pays for no output.
SQLITE_SCAN = """
SELECT max(pid), max(dispatch_id), max(agent_log_index), max(start), max(end), count(kernel_name),
  count(grid_size), count(workgroup_size), count(lds_block_size), count(scratch_size), count(vgpr_count),
  count(accum_vgpr_count), count(sgpr_count), count(counter_name), sum(value)
FROM counters_collection
"""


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


def analysis(program: list[str], profile: Path, *flags: str) -> Measure:
    return lambda: run_once([*program, "analyze", "-p", str(profile), "--format", "csv", *flags])


def megabytes_in(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.iterdir()) / 1e6


def scan_database(path: Path) -> Cost:
    start = time.perf_counter()
    with closing(sqlite3.connect(path)) as database:
        database.execute(SQLITE_SCAN).fetchall()
    return Cost(time.perf_counter() - start)


class Bench:
    """Makes each input once, and times pairs of commands."""

    def __init__(self, args: argparse.Namespace, inputs: Path):
        self.args = args
        self.inputs = inputs
        self.shared: Path = args.shared
        self.source = self.shared / "workloads/vcopy_mi200"
        self.panels = ("--config-dir", str(self.shared / "panels/3.3"))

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

    def race(self, first: Measure, second: Measure) -> tuple[Cost, Cost]:
        return race(first, second, self.args.rounds)

    def ours(self, profile: Path, *flags: str) -> Measure:
        return analysis([str(self.args.wavemeter.resolve())], profile, *flags)

    def command(self, verb: str, profile: Path, *flags: str) -> list[str]:
        return [str(self.args.wavemeter.resolve()), verb, "-p", str(profile), *flags]

    def median(self, measure: Measure) -> Cost:
        costs = sorted(measure() for _ in range(self.args.rounds))
        return costs[len(costs) // 2]

    def against_polars(self, what: str, target: float, profile: Path, *flags: str) -> tuple[Line, Cost]:
        baseline = [self.args.python, str(self.shared / "tools/polars_baseline.py")]
        panels = () if "--config-dir" in flags else self.panels
        ours, peer = self.race(self.ours(profile, *flags), analysis(baseline, profile, *panels, *flags))
        return Line(what, str(ours), f"Polars: {peer}", peer.seconds / ours.seconds, at_least=target), ours

    def against_wide(self, what: str, profile: Path) -> Line:
        folders = (profile, self.wide(100_000))
        costs = self.race(self.ours(folders[0]), self.ours(folders[1]))
        ours, wide = (megabytes_in(folder) / cost.seconds for folder, cost in zip(folders, costs))
        return Line(what, f"{ours:,.0f} MB/s", f"wide: {wide:,.0f} MB/s", ours / wide, at_least=1)


def memory_line(what: str, cost: Cost, megabytes: int) -> Line:
    return Line(what, str(cost), f"{megabytes} MB", cost.megabytes / megabytes, at_most=1)


def small(bench: Bench) -> Iterator[Line]:
    yield bench.against_polars("3 dispatches (real, MI300X)", 150, bench.shared / "workloads/vcopy_mi300x")[0]


def yaml(bench: Bench) -> Iterator[Line]:
    yield bench.against_polars("10,000 dispatches, AMD's 3.3 panel files", 4, bench.wide(10_000), *bench.panels)[0]


def full(bench: Bench) -> Iterator[Line]:
    line, ours = bench.against_polars("100,000 dispatches", 14, bench.wide(100_000))
    yield line
    yield memory_line("The same, memory", ours, 400)


def block(bench: Bench) -> Iterator[Line]:
    yield bench.against_polars("100,000 dispatches, `-b 2`", 10, bench.wide(100_000), "-b", "2")[0]


def skipped(bench: Bench) -> Iterator[Line]:
    profile = bench.wide(100_000)
    padded = bench.made("padded", lambda out: scale_inputs.write_with_more_counters(profile, out, 1_000))
    more, base = bench.race(bench.ours(padded, "-b", "2"), bench.ours(profile, "-b", "2"))
    what = "The same with 1,000 more counters, memory"
    yield Line(what, str(more), f"without: {base}", more.megabytes / base.megabytes, at_most=1.1)


def linear(bench: Bench) -> Iterator[Line]:
    large, base = bench.race(*(bench.ours(bench.wide(count), "-b", "2") for count in (1_000_000, 100_000)))
    yield Line("1,000,000 dispatches, `-b 2`", str(large), f"100,000: {base}", large.seconds / base.seconds, at_most=11)
    yield memory_line("The same, memory", large, 200)


def linear_long(bench: Bench) -> Iterator[Line]:
    plan = subprocess.check_output([bench.args.wavemeter, "explain", "--arch", "gfx90a", "2"], text=True)
    names = set(re.findall(r"\w+", plan))
    profile = bench.made("long_panel", lambda out: scale_inputs.write_long(bench.source, out, 1_000_000, names))
    yield memory_line(
        "1,000,000 dispatches in long form, `-b 2`, memory", bench.median(bench.ours(profile, "-b", "2")), 200
    )


def once(bench: Bench) -> Iterator[Line]:
    profile = bench.wide(100_000)
    size = megabytes_in(profile)
    for verb, *flags in (
        ["analyze"],
        ["analyze", "-b", "2"],
        ["analyze", "-k", "0", "--by", "grid"],
        ["analyze", "-b", "17", "--by", "kernel", "--sort", "lds.utilization", "--top", "3"],
        ["analyze", *bench.panels],
        ["advise"],
        ["analyze", "--format", "html"],
    ):
        read = run_once(bench.command(verb, profile, *flags)).bytes_read / 1e6
        what = " ".join([verb, *flags]).replace(bench.panels[1], "DIR")
        yield Line(f"Bytes read, `{what}`", f"{read:.0f} MB", f"the files: {size:.0f} MB", read / size, at_most=1.15)


def page(bench: Bench) -> Iterator[Line]:
    profile = bench.wide(100_000)
    html, report = bench.race(
        partial(run_once, bench.command("analyze", profile, "--format", "html")), bench.ours(profile)
    )
    yield Line(
        "The page of 100,000 dispatches", str(html), f"CSV: {report}", html.seconds / report.seconds, at_most=1.5
    )


def serial(bench: Bench) -> Iterator[Line]:
    cores = len(os.sched_getaffinity(0))
    for dispatches in (100_000, 1_000_000):
        profile = bench.wide(dispatches)
        every, one = bench.race(bench.ours(profile), bench.ours(profile, "--threads", "1"))
        what = f"{dispatches:,} dispatches, speed-up on {cores} cores"
        yield Line(what, str(every), f"one thread: {one}", one.seconds / every.seconds, at_least=1)
        alone = bench.median(partial(cost_on_one_thread, bench.command("analyze", profile, "--format", "csv")))
        what = "The same, percent of the work on one thread"
        yield Line(what, str(alone), f"one thread: {one}", 100 * alone.seconds / one.seconds, at_most=3)


def streamed(bench: Bench) -> Iterator[Line]:
    output = ("-o", str(bench.inputs / "report"))
    by_kernel = run_once(
        bench.command("analyze", bench.wide(10_000, kernels=5_000), "--by", "kernel", "--format", "csv", *output)
    )
    yield memory_line("`--by kernel` on 5,000 to a file, memory", by_kernel, 400)
    for flags in (["--format", "wide-csv"], *(["-b", "2", "--format", name] for name in ("csv", "json", "text"))):
        cost = run_once(bench.command("analyze", bench.wide(100_000), "--by", "dispatch", *flags, *output))
        yield memory_line(f"100,000 `--by dispatch {' '.join(flags)}`, memory", cost, 400)
    Path(output[1]).unlink()


def ranks(bench: Bench) -> Iterator[Line]:
    sample = bench.shared / "workloads/vcopy_mi200"
    many, few = (bench.made(f"ranks_{n}", partial(scale_inputs.write_ranks, sample, ranks=n)) for n in (10_000, 1_000))
    large, base = bench.race(bench.ours(many, "--gpu", "MI210"), bench.ours(few, "--gpu", "MI210"))
    yield Line(
        "10,000 rank files in one folder", str(large), f"1,000: {base}", large.seconds / base.seconds, at_most=12
    )


def logs(bench: Bench) -> Iterator[Line]:
    if not bench.args.before:
        return
    for (name, *flags), line, _ in log_streaming.PROGRAMS:
        log = bench.made(name, partial(log_streaming.write_log, line=line, size=200 * 10**6)) / "log"
        folders = (bench.args.wavemeter.resolve().parent, bench.args.before)
        now, before = bench.race(*(partial(run_once, [str(folder / name), *flags, str(log)]) for folder in folders))
        ours, peer = (cost.cpu_seconds * 1e9 / log.stat().st_size for cost in (now, before))
        yield Line(f"`{name}`, CPU time per GB", f"{ours:.2f} s", f"before: {peer:.2f} s", ours / peer, at_most=0.5)


def grouped(bench: Bench) -> Iterator[Line]:
    profile = bench.wide(100_000, kernels=500)
    each, whole = bench.race(bench.ours(profile, "--by", "kernel"), bench.ours(profile))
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
    ours, peer = bench.race(bench.ours(profile), lambda: scan_database(profile / "1_results.db"))
    yield Line(
        "rocpd, 30,000 dispatches", str(ours), f"SQLite's scan: {peer}", peer.seconds / ours.seconds, at_least=2.5
    )


def json(bench: Bench) -> Iterator[Line]:
    for what, sample, list_name in (
        ("a kernel trace", "field/rocprofv3_json/908_results.json", "kernel_dispatch"),
        ("counters", "cases/counters.json", "counter_collection"),
        ("PC samples", "cases/pc_sampling/stochastic/4242_ps_file_results.json", "pc_sample_stochastic"),
    ):
        write = partial(scale_inputs.write_json, bench.shared / "newest" / sample, list_name=list_name, megabytes=1000)
        folder = bench.made(list_name, write)
        read = partial(run_once, bench.command("eval", folder, "-e", "SUM(1)", "--threads", "1"))
        count_lines = partial(run_once, ["wc", "-l", str(folder / "1_results.json")])
        ours, peer = bench.race(read, count_lines)
        rate = megabytes_in(folder) / ours.seconds
        yield Line(
            f"1 GB of JSON with {what}, one thread, MB/s", str(ours), f"wc -l: {peer.seconds:.3f} s", rate, at_least=500
        )


ROWS = {
    row.__name__: row
    for row in (
        small,
        yaml,
        full,
        block,
        skipped,
        once,
        page,
        serial,
        grouped,
        streamed,
        linear,
        linear_long,
        long,
        rocprofv3,
        rocpd,
        json,
        ranks,
        logs,
    )
}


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
    parser.add_argument("--before", type=Path, help="the folder of an earlier build's programs, for the row logs")
    parser.add_argument("--rounds", type=int, default=5, help="how many turns each command gets")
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
