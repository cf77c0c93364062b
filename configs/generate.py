#!/usr/bin/env python3
"""Turn configs/ into the headers of include/wavemeter/arch/, and embed the report's page."""

import argparse
import sys
import tempfile
from pathlib import Path

from generator import facts, page, parsed, tables

ARCH = facts.CONFIGS.parent / "include/wavemeter/arch"


def update(outputs: dict[Path, str], check: bool) -> bool:
    """Write the files that are stale, or only name them. Tell whether all is current afterwards."""
    stale = [path for path, text in outputs.items() if not path.exists() or path.read_text(encoding="utf-8") != text]
    for path in stale:
        if check:
            print(f"{path} is stale: run configs/generate.py")
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(outputs[path], encoding="utf-8")
    return not (check and stale)


def in_arch(outputs: dict[str, str]) -> dict[Path, str]:
    return {ARCH / name: text for name, text in outputs.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a header is stale")
    parser.add_argument("--describer", type=Path, help="with --check: describe.cpp, already built")
    arguments = parser.parse_args()
    if arguments.describer and not arguments.check:
        parser.error("--describer needs --check, since the program is built from the headers that are written")
    archs = facts.read_archs()
    if not update(in_arch(tables.outputs(archs)) | page.outputs(), arguments.check):
        return 1
    with tempfile.TemporaryDirectory() as scratch:
        describer = arguments.describer or parsed.build_describer(Path(scratch))
        return 0 if update(in_arch(parsed.outputs(archs, describer)), arguments.check) else 1


if __name__ == "__main__":
    sys.exit(main())
