#!/usr/bin/env python3
"""Measure the HTML report of large synthetic profiles: its size, its cost to write, and how soon it responds.

    benchmarks/page.py build/bin/wavemeter [--against ANOTHER_WAVEMETER]

It needs Chromium. The exit status is 1 when a page of 500 kernels is over 5 MB, or takes over 100 ms to respond.
"""

import argparse
import csv
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from costs import run_once

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tests/page"))
from browser import Browser  # type: ignore[import-not-found]  # noqa: E402

MOST_MEGABYTES = 5
MOST_MILLISECONDS = 100
SEARCHES = ("e", "l2", "hit", "hit rate", "channel", "lds.conflicts_per_access", "stall", "cycles", "read", "")
# From the event to the end of the frame that shows its result.
RESPONSE = """new Promise((done) => requestAnimationFrame(() => setTimeout(() => {{
  const control = document.querySelector({selector});
  const start = performance.now();
  control.value = {value};
  control.dispatchEvent(new Event({event}));
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
}})))"""


def synthetic(shared: Path, out: Path, source: str, kernels: int, dispatches: int, seed: int = 1) -> Path:
    folder = out / f"{source}_{kernels}_{seed}"
    sizes = [f"--kernels={kernels}", f"--dispatches={dispatches}", f"--seed={seed}"]
    tool = [sys.executable, str(shared / "tools/scale_workload.py"), str(shared / "workloads" / source)]
    if not folder.exists():
        subprocess.run([*tool, str(folder), *sizes], check=True)
    return folder


def varied_sample(program: Path, out: Path, kernels: int) -> Path:
    """Unlike scaled workloads, these kernels have times that fit their cycles, and so get advice and every chart."""
    folder = out / f"sample_{kernels}"
    if folder.exists():
        return folder
    subprocess.run([program, "sample", str(folder)], check=True, capture_output=True)
    with (folder / "pmc_perf.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    names = list(dict.fromkeys(row[1] for row in rows))
    first_counter = header.index("End_Timestamp") + 1
    rng = random.Random(1)
    with (folder / "pmc_perf.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        launches = ((kernel, row) for kernel in range(kernels) for row in rows if row[1] == names[kernel % len(names)])
        for dispatch, (kernel, row) in enumerate(launches):
            counters = [int(float(cell) * rng.uniform(0.9, 1.1)) for cell in row[first_counter:]]
            writer.writerow([dispatch, row[1].replace("(", f"_{kernel}(", 1), *row[2:first_counter], *counters])
    return folder


def write_page(program: Path, runs: list[Path], page: Path) -> str:
    paths = [word for run in runs for word in ("-p", str(run))]
    costs = sorted(run_once([str(program.resolve()), "analyze", *paths, "-o", str(page)]) for _ in range(3))
    return f"{page.stat().st_size / 1e6:.2f} MB; {costs[1]}"


def responses(page: Path, kernels: int) -> tuple[float, list[float], list[float]]:
    """The milliseconds that opening took, and each pick and each search."""
    browser = Browser()
    try:
        browser.emulate()
        start = time.perf_counter()
        browser.open(page)
        opening = 1000 * (time.perf_counter() - start)
        # As a reader would, while the browser finishes starting.
        time.sleep(2)

        def respond(selector: str, value: object, event: str) -> float:
            words = {"selector": selector, "value": str(value), "event": event}
            return float(
                browser.evaluate(RESPONSE.format_map({name: json.dumps(each) for name, each in words.items()}))
            )

        picks = [respond("#picker", each, "change") for each in (*range(kernels - 1, 0, -kernels // 18), "all", 0)]
        browser.point_at("#search")
        searches = [respond("#search", words, "input") for words in SEARCHES]
        if browser.problems or not browser.text("#subject h2").startswith("#0 "):
            sys.exit(f"{page.name} does not work: {browser.problems}")
        return opening, picks, searches
    finally:
        browser.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wavemeter", type=Path, help="an optimised build")
    parser.add_argument("--against", type=Path, help="another build, whose pages are only written")
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="the folder with the workloads")
    parser.add_argument("--inputs", type=Path, help="a folder that keeps the inputs for the next run")
    args = parser.parse_args()

    holds = True
    print("| Profile | Page; writing it | The other build | Opening | A pick | A search |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(prefix="wavemeter-page-") as scratch:
        page = Path(scratch) / "page.html"
        inputs = args.inputs or page.parent
        scaled = partial(synthetic, args.shared, inputs)
        mi300x = [scaled("vcopy_mi300x", 500, 50_000, seed) for seed in (1, 2)]
        for what, kernels, runs in (
            ("500 kernels on MI210, with advice", 500, [varied_sample(args.wavemeter, inputs, 500)]),
            ("500 kernels on MI300X, 50,000 dispatches", 500, mi300x[:1]),
            ("Two such runs", 500, mi300x),
            ("5,000 kernels on MI300X", 5000, [scaled("vcopy_mi300x", 5000, 50_000)]),
            ("200 runs of 6 kernels on MI210", 6, [varied_sample(args.wavemeter, inputs, 6)] * 200),
        ):
            other = write_page(args.against, runs, page) if args.against else ""
            ours = write_page(args.wavemeter, runs, page)
            opening, *actions = responses(page, kernels)
            times = " | ".join(f"{statistics.median(each):.0f} ms, at most {max(each):.0f}" for each in actions)
            fits = page.stat().st_size <= MOST_MEGABYTES * 1e6 and max(map(max, actions)) <= MOST_MILLISECONDS
            missed = kernels == 500 and len(runs) == 1 and not fits
            print(f"| {what} | {ours} | {other} | {opening:.0f} ms | {times}{' MISSED' * missed} |", flush=True)
            holds = holds and not missed
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
