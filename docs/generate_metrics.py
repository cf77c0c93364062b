#!/usr/bin/env python3
"""Write docs/metrics.md from the catalogue that a built `wavemeter` holds. With --check, fail if it is stale."""

import argparse
import csv
import io
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

PAGE = Path(__file__).resolve().with_name("metrics.md")
FAMILIES = {
    "instinct": ["gfx906", "gfx908", "gfx90a", "gfx940", "gfx941", "gfx942", "gfx950"],
    "rdna35": ["gfx1150", "gfx1151", "gfx1152", "gfx1153"],
}
ARCHS = [arch for archs in FAMILIES.values() for arch in archs]
OTHER_METRICS_PANEL = "99"
INTRODUCTION = """\
<!-- Generated from configs/metrics by docs/generate_metrics.py. Do not edit. -->
# Metric reference

A key is the same on every arch and never changes: give it to `-b`, `eval -e` or `explain`, or use it in your own
formulas. In C++, `l2.hit_rate` is `gpu::metrics::l2::hit_rate`.

- `wavemeter explain KEY` prints the formula and the counters, and `wavemeter analyze --list-metrics ARCH` prints the
  row ids. Row ids differ between archs, and table ids between families: those of RDNA 3.5 have an R before them
  here.
- "per kernel" in a unit follows `-n`. Latencies and other ratios are averages over the events that they count.
- An empty Archs cell means all archs, and a `+` the later ones of the family.
- The `channel` metrics have one value per L2 channel.

The definitions and the numbering come from AMD's MIT-licensed Omniperf, now rocprof-compute.
[differences.md](differences.md) says where the values differ.
"""


@dataclass
class Metric:
    unit: str
    description: str
    better: str
    tables: set[tuple[str, int, int]] = field(default_factory=set)
    archs: list[str] = field(default_factory=list)


def read_metrics(program: str) -> dict[str, Metric]:
    metrics: dict[str, Metric] = {}
    for arch in ARCHS:
        command = [program, "analyze", "--list-metrics", arch, "--format", "csv"]
        for row in csv.DictReader(io.StringIO(subprocess.check_output(command, encoding="utf-8"))):
            if not row["key"] or row["available"] != "true":
                continue
            metric = metrics.setdefault(row["key"], Metric(row["unit"], row["description"], row["better"]))
            panel, table, _ = row["metric_id"].split(".")
            if panel != OTHER_METRICS_PANEL:
                metric.tables.add(("R" if arch in FAMILIES["rdna35"] else "", int(panel), int(table)))
            if arch not in metric.archs:
                metric.archs.append(arch)
    return metrics


def arch_list(archs: list[str]) -> str:
    if archs == ARCHS:
        return ""
    words = []
    for family, members in FAMILIES.items():
        own = [arch for arch in archs if arch in members]
        if own == members:
            words.append(family)
        else:
            words += [f"{own[0]}+"] if len(own) > 1 and own == members[-len(own) :] else own
    return " ".join(words)


def page(metrics: dict[str, Metric]) -> str:
    groups = sorted({key.split(".")[0] for key in metrics})
    lines = [INTRODUCTION, " · ".join(f"[{group}](#{group})" for group in groups)]
    for group in groups:
        lines += [
            "",
            f"## {group}",
            "",
            "| Key | Unit | Meaning | Better | Tables | Archs |",
            "|---|---|---|---|---|---|",
        ]
        for key, metric in sorted(metrics.items()):
            if key.startswith(group + "."):
                tables = ", ".join(f"{mark}{panel}.{table}" for mark, panel, table in sorted(metric.tables))
                cells = (f"`{key}`", metric.unit, metric.description, metric.better, tables, arch_list(metric.archs))
                lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="such as build/bin/wavemeter")
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    text = page(read_metrics(arguments.program))
    if not arguments.check:
        PAGE.write_text(text, encoding="utf-8")
    elif PAGE.read_text(encoding="utf-8") != text:
        print(f"{PAGE} is stale: run docs/generate_metrics.py {arguments.program}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
