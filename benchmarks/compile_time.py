#!/usr/bin/env python3
"""Time a file that uses a schema, typed expressions and the recorder, beside one with only its standard headers."""

import argparse
import os
import re
import resource
import subprocess
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[1] / "include"
PROGRAM = """
#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/%s>
namespace wm = wavemeter;
using gpu = wm::gfx90a;
int main(int argc, char**) {
  constexpr auto valu_per_wave = gpu::SQ_INSTS_VALU / gpu::SQ_WAVES;
  const wm::record values{gpu::SQ_INSTS_VALU = 640, gpu::SQ_WAVES = argc};
  %s
}
"""
EXPRESSION = PROGRAM % ("expr/record.hpp", "return wm::value_of(valu_per_wave, values) > 1;")
RECORDER = PROGRAM % (
    "eval/recorder.hpp",
    """wm::recorder<gpu> recorder{{wm::max(valu_per_wave)}};
  recorder.commit("kernel", values);
  return recorder.results().values()[0].has_value();""",
)
CASES = [
    ("expression, header-only", EXPRESSION, []),
    ("recorder, separate compilation", RECORDER, ["-DWAVEMETER_SEPARATE_COMPILATION"]),
    ("recorder, header-only", RECORDER, []),
]


def standard_headers_only(command: list[str], source: str) -> str:
    listed = subprocess.run([*command, "-MM"], input=source, cwd=INCLUDE, capture_output=True, text=True, check=True)
    ours = [INCLUDE / word for word in listed.stdout.split() if word.endswith((".hpp", ".ipp"))]
    lines = {line for path in ours for line in re.findall(r"#include <\w+>\n", path.read_text(encoding="utf-8"))}
    return "".join(sorted(lines)) + "int main() {}\n"


def cpu_seconds(command: list[str], source: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*command, "-c", "-o", os.devnull], input=source, cwd=INCLUDE, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default="c++")
    parser.add_argument("--rounds", type=int, default=3, help="the best of this many counts")
    arguments = parser.parse_args()
    for name, source, defines in CASES:
        command = [arguments.compiler, "-std=c++20", "-O2", *defines, "-I.", "-x", "c++", "-"]
        ours, standard = (
            min(cpu_seconds(command, text) for _ in range(arguments.rounds))
            for text in (source, standard_headers_only(command, source))
        )
        print(f"{name:31} {ours:5.2f} s against {standard:.2f} s: {ours / standard:.1f} times (target: at most 2)")


if __name__ == "__main__":
    main()
