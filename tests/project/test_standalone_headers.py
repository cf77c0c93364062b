"""Each public header compiles when it is the first of wavemeter's that a file includes."""

import os
import re
import shlex
import subprocess

from support import SOURCE, ProgramTest

HEADERS = sorted((SOURCE / "include/wavemeter").rglob("*.hpp"))
PUBLIC = [SOURCE / "include" / name for name in (SOURCE / "tests/surface/headers.txt").read_text().split()]
# Their libraries are optional, and their own tests include them first.
OPTIONAL = {"hip.hpp", "benchmark.hpp", "rocprofiler_benchmark.hpp"}
FIRST_INCLUDE = re.compile(r"(?:#pragma once\n|//.*\n|#include <\w+>\n|\n)*#include <(wavemeter/.*)>")


def headers_to_compile():
    """A header that another one starts with is tested along with that one."""
    headers = [header for header in PUBLIC if header.name not in OPTIONAL]
    starts = (FIRST_INCLUDE.match(header.read_text(encoding="utf-8")) for header in headers)
    covered = {SOURCE / "include" / start[1] for start in starts if start}
    return [header for header in headers if header not in covered]


class Headers(ProgramTest):
    def test_each_compiles_alone(self):
        compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-DWAVEMETER_SEPARATE_COMPILATION"]
        compiler += [f"-I{SOURCE}/include", *shlex.split(os.environ.get("DEPENDENCY_FLAGS", ""))]
        # Reading the standard library once, not once per header, makes this ten times quicker.
        texts = "".join(header.read_text(encoding="utf-8") for header in HEADERS)
        standard = self.write("standard.hpp", "".join(sorted(set(re.findall(r"#include <\w+>\n", texts)))))
        subprocess.run([*compiler, "-x", "c++-header", standard, "-o", f"{standard}.gch"], check=True)

        headers = headers_to_compile()
        self.assertGreater(len(headers), 0)
        for header in headers:
            command = [*compiler, "-include", standard, "-fsyntax-only", "-x", "c++", "-"]
            done = subprocess.run(command, input=f'#include "{header}"', capture_output=True, text=True)
            with self.subTest(header=header.name):
                self.assertEqual(done.returncode, 0, done.stderr[:2000])
