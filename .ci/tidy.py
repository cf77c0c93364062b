#!/usr/bin/env python3
"""Run clang-tidy on all C++ code, or on some folders of it: tidy.py BUILD [FOLDER...]

Most of clang-tidy's time goes to the headers of Boost, range-v3 and Catch2, so the files are checked as a few
large units that each pay for those once.
"""

import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'^#include ([<"])(.*)[>"]', re.MULTILINE)
# These cannot go inside a namespace of their own, which is what keeps the other files' names apart.
NEEDS_GLOBAL_SCOPE = re.compile(r"^namespace [\w:]+ \{|operator new|^extern |^hipError_t", re.MULTILINE)
# These do little but compile Catch2's main, and ExprTk, which CI does not install.
OTHERS_CODE = {"tests/support/main.cpp", "benchmarks/exprtk_peer.cpp"}


def unit_of(path: Path) -> str:
    if path.parts[0] == "include":
        return "library"
    if path.suffix == ".hip":
        return "hip"
    # The library hides the SDK's declaration of a tool's entry point, which the fake calls.
    if path.is_relative_to("tests/rocprofiler/fake"):
        return "fake_sdk"
    text = (ROOT / path).read_text(encoding="utf-8")
    # performance-unnecessary-value-param searches the whole unit for each of its many hidden findings in CLI11.
    if "#include <CLI/" in text:
        return "cli11"
    if path.parts[0] == "examples" and path.parts[1] != "library":
        return "programs"
    return "global_users" if NEEDS_GLOBAL_SCOPE.search(text) else "users"


def tracked_files(folders: list[str]) -> list[Path]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "--", *folders]
    names = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    # Other headers are checked through the files that include them.
    return [Path(name) for name in names if name.endswith((".cpp", ".hip")) or re.match(r"include/.*\.hpp", name)]


def unit_text(files: list[Path]) -> str:
    hoisted, bodies = [], []
    for number, file in enumerate(ROOT / file for file in files):
        text = file.read_text(encoding="utf-8")
        # Each file is a program of its own, with its own entry points.
        entries = ["main", "rocprofiler_configure"] if "ext/rocprofiler" in text else ["main"]
        renames = [f"#define {entry} {entry}_{number}" for entry in entries]
        body = "\n".join([*renames, f'#include "{file}"  // NOLINT', *(f"#undef {entry}" for entry in entries)])
        if file.suffix != ".hpp" and "ext/rocprofiler" in text:
            hoisted.append("#include <wavemeter/ext/rocprofiler.hpp>")
        if file.suffix != ".cpp" or NEEDS_GLOBAL_SCOPE.search(text):
            bodies.append(body)
            continue
        for opener, name in INCLUDE.findall(text):
            header = f'"{file.parent / name}"' if opener == '"' and (file.parent / name).exists() else f"<{name}>"
            hoisted.append(f"#if __has_include({header})\n#include {header}\n#endif")
        bodies.append(f"namespace file_{number} {{\n{body}\n}}")
    return "\n".join([*hoisted, *bodies, ""])


def flags_of(build: Path) -> list[str]:
    """Every include path and definition that the build uses."""
    flags: dict[str, None] = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags.update(dict.fromkeys(word for word in words if word.startswith(("-I", "-isystem", "-D"))))
    return [flag for flag in flags if flag != "-DNDEBUG"]


def check(build: Path, build_flags: list[str], name: str, files: list[Path]) -> bool:
    source = build / f"tidy_{name}.cpp"
    source.write_text(unit_text(files), encoding="utf-8")
    flags = ["-std=c++20", "-w", "-ferror-limit=50", *build_flags]
    if name == "library":
        flags.append("-UWAVEMETER_SEPARATE_COMPILATION")
    if name == "hip":
        flags += ["-xhip", "--cuda-host-only", "-nogpulib", "--rocm-path=/usr"]
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(source), "--", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    print(f"{done.stdout}clang-tidy, {name}: {len(files)} files, {'findings' if done.returncode else 'clean'}")
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    flags = flags_of(build)
    units: dict[str, list[Path]] = {}
    for file in tracked_files(sys.argv[2:]):
        if str(file) not in OTHERS_CODE:
            units.setdefault(unit_of(file), []).append(file)
    largest_first = sorted(units, key=lambda name: -len(units[name]))
    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(lambda name: check(build, flags, name, units[name]), largest_first))
    return 0 if outcomes and all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
