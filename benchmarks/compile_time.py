#!/usr/bin/env python3
"""Time the compiling of small programs, beside their standard headers alone, and beside another checkout."""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ARCH = "#include <wavemeter/arch/gfx90a.hpp>\n"
PROGRAM = """
#include <wavemeter/%s>
namespace wm = wavemeter;
using gpu = wm::gfx90a;
int main(int argc, char**) {
  constexpr auto valu_per_wave = gpu::SQ_INSTS_VALU / gpu::SQ_WAVES;
  const wm::record values{gpu::SQ_INSTS_VALU = 640, gpu::SQ_WAVES = argc};
  %s
}
"""
EXPRESSION = ARCH + PROGRAM % ("expr/record.hpp", "return wm::value_of(valu_per_wave, values) > 1;")
RECORDER = ARCH + PROGRAM % (
    "eval/recorder.hpp",
    """wm::recorder<gpu> recorder{{wm::max(valu_per_wave)}};
  recorder.commit("kernel", values);
  return recorder.results().values()[0].has_value();""",
)
DIRECT = """
#include <ten_metrics.hpp>
std::array<wavemeter::result, 10> results_of(std::span<const bench::delivery> dispatches) {
  bench::ten_metrics recorder{bench::mi210};
  for (const bench::delivery& values : dispatches) bench::commit(recorder, values);
  return recorder.values();
}
"""
README = (ROOT / "examples/library/first.cpp").read_text(encoding="utf-8")
LINKED = "-DWAVEMETER_SEPARATE_COMPILATION"


@dataclass
class Case:
    name: str
    source: str
    flags: tuple[str, ...] = ("-O2",)
    in_every_release: bool = True


CASES = [
    Case("arch header", ARCH),
    Case("expression", EXPRESSION),
    Case("direct recorder", DIRECT, in_every_release=False),
    Case("recorder, linked", RECORDER, ("-O2", LINKED)),
    Case("recorder, header-only", RECORDER),
    Case("README, linked", README, (LINKED,)),
    Case("README, header-only", README, ()),
]


def standard_headers_only(command: list[str], source: str) -> str:
    listed = subprocess.run([*command, "-MM", "-"], input=source, capture_output=True, text=True, check=True)
    ours = [Path(word) for word in listed.stdout.split() if word.endswith((".hpp", ".ipp"))]
    lines = {line for path in ours for line in re.findall(r"#include <\w+>\n", path.read_text(encoding="utf-8"))}
    return "".join(sorted(lines))


def cost(command: list[str], source: str) -> tuple[float, float]:
    """CPU seconds, and the most memory in MB."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.write(source)
        file.flush()
        compiler = os.posix_spawnp(command[0], [*command, "-c", file.name, "-o", os.devnull], os.environ)
        _, status, used = os.wait4(compiler, 0)
    if status != 0:
        raise SystemExit(f"{' '.join(command)} failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def measure(case: Case, compiler: str, other: Path | None, rounds: int) -> str:
    def command(checkout: Path) -> list[str]:
        return [compiler, "-std=c++20", *case.flags, f"-I{checkout}/include", f"-I{ROOT}/benchmarks", "-x", "c++"]

    sides = [(command(ROOT), case.source), (command(ROOT), standard_headers_only(command(ROOT), case.source))]
    if other and case.in_every_release:
        sides.append((command(other), case.source))
    # The sides take turns, so that noise falls on all of them alike.
    by_side = zip(*([cost(*side) for side in sides] for _ in range(rounds)), strict=True)
    (seconds, megabytes), (standard, _), *others = [map(statistics.median, zip(*runs, strict=True)) for runs in by_side]
    line = f"{case.name:22} {seconds:5.1f} s {megabytes:5.0f} MB, {seconds / standard:4.1f} times its standard headers"
    for their_seconds, their_megabytes in others:
        line += f"; {seconds / their_seconds:.2f} times the other's {their_seconds:.1f} s"
        line += f", {megabytes / their_megabytes:.2f} times its {their_megabytes:.0f} MB"
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default="c++")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="another release's source")
    parser.add_argument("--rounds", type=int, default=3, help="the median of this many counts")
    parser.add_argument("--only", default="", metavar="TEXT", help="the cases with this in their names")
    arguments = parser.parse_args()
    for case in CASES:
        if arguments.only in case.name:
            print(measure(case, arguments.compiler, arguments.against, arguments.rounds), flush=True)


if __name__ == "__main__":
    main()
