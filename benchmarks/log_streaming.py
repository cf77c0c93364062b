#!/usr/bin/env python3
"""Pipes synthetic logs of 10 MB and 1 GB through gemm-log and onednn-log, and compares their peak memory.

Both sizes have the same 1,000 shapes, and no two lines of a log are equal. Fails if a count is wrong, or if
the long log takes more than 1.2 times the memory of the short one. Needs Linux.
"""

import argparse
import csv
import io
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

SHAPES = 1000
ALLOWED_GROWTH = 1.2


def gemm_line(shape: int) -> str:
    return (
        f"[1,{shape % 8}]<stderr>:./rocblas-bench -f gemm -r f32_r --transposeA N --transposeB T -m {shape + 1} "
        "-n 512 -k 64 --alpha 0.SERIAL --lda 4096 --ldb 512 --beta 0 --ldc 4096\n"
    )


def onednn_line(shape: int) -> str:
    return (
        "onednn_verbose,v1,primitive,exec,cpu,matmul,brg:avx512_core,undef,src:f32::blocked:ab::f0 "
        f"wei:f32::blocked:ab::f0 dst:f32::blocked:ab::f0,,,{shape + 1}x64:64x512,0.SERIAL\n"
    )


PROGRAMS = ((["gemm-log"], gemm_line, "calls"), (["onednn-log", "--by", "problem"], onednn_line, "count"))


def blocks_of(line: Callable[[int], str], size: int) -> Iterator[bytes]:
    """A log of at least that size, each shape once per block."""
    block = "".join(map(line, range(SHAPES))).encode()
    return (block.replace(b"SERIAL", b"%06d" % serial) for serial in range(-(-size // len(block))))


def write_log(folder: Path, line: Callable[[int], str], size: int) -> None:
    with (folder / "log").open("wb") as file:
        file.writelines(blocks_of(line, size))


def peak_mib(process: int) -> float:
    """The program's own peak: the one that wait4 reports starts from that of this script."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    assert found
    return int(found[1]) / 1024


def measure(command: list[str], line: Callable[[int], str], count_column: str, size: int) -> float:
    """Prints a line of figures, and returns the peak memory up to the end of the log."""
    process = subprocess.Popen([*command, "--format", "csv"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdin and process.stdout
    blocks = 0
    for block in blocks_of(line, size):
        process.stdin.write(block)
        blocks += 1
    memory = peak_mib(process.pid)
    process.stdin.close()
    rows = list(csv.DictReader(io.StringIO(process.stdout.read().decode())))
    _, status, usage = os.wait4(process.pid, 0)

    name = Path(command[0]).name
    if status != 0 or [int(row[count_column]) for row in rows] != [blocks] * SHAPES:
        sys.exit(f"{name} miscounted")
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{name:10} {size / 1e6:6.0f} MB {blocks * SHAPES:10,} lines {seconds:6.2f} CPU s {memory:6.1f} MiB")
    return memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"), help="the folder of the programs")
    parser.add_argument("--megabytes", type=int, default=1000, help="the size of the long log")
    arguments = parser.parse_args()
    for (name, *flags), line, count_column in PROGRAMS:
        command = [str(arguments.bin / name), *flags]
        short, long = (measure(command, line, count_column, mb * 10**6) for mb in (10, arguments.megabytes))
        print(f"{'':10} memory, long over short: {long / short:.2f}")
        if long > ALLOWED_GROWTH * short:
            sys.exit("memory grows with the length of the log")


if __name__ == "__main__":
    main()
