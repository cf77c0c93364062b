"""Each mistake in the files here fails to compile with a message that names it, and its twin compiles."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
CXX = os.environ.get("CXX", "c++")
IS_CLANG = "clang" in subprocess.run([CXX, "--version"], capture_output=True, text=True, check=True).stdout
# Without quoted source lines, a message cannot match merely by echoing the mistake.
NO_SOURCE_LINES = "-fno-caret-diagnostics" if IS_CLANG else "-fno-diagnostics-show-caret"
COMPILE = [CXX, "-std=c++20", NO_SOURCE_LINES, "-DWAVEMETER_SEPARATE_COMPILATION", f"-I{HERE.parents[1] / 'include'}"]


class Mistakes(unittest.TestCase):
    def check(self, name):
        source = HERE / name
        text = source.read_text(encoding="utf-8")
        mistakes = re.findall(r"^#ifdef (\w+) +// (.+)$", text, re.MULTILINE)
        self.assertEqual(len(mistakes), text.count("#if"))
        with tempfile.TemporaryDirectory() as folder:
            # The headers are most of the work, so they are compiled once.
            headers = Path(folder, "headers.hpp")
            headers.write_text("\n".join(re.findall(r"^#include .*$", text, re.MULTILINE)) + "\n")
            subprocess.run([*COMPILE, "-x", "c++-header", headers, "-o", f"{headers}.gch"], check=True)

            def compile_with(*flags):
                command = [*COMPILE, "-fsyntax-only", "-include", headers, *flags, source]
                return subprocess.run(command, capture_output=True, text=True, check=False)

            twins = compile_with()
            self.assertEqual(twins.returncode, 0, twins.stderr)
            for macro, message in mistakes:
                with self.subTest(macro):
                    refused = compile_with(f"-D{macro}")
                    self.assertNotEqual(refused.returncode, 0)
                    self.assertRegex(refused.stderr, message)

    def test_expressions(self):
        self.check("expressions.cpp")

    def test_ranges(self):
        self.check("ranges.cpp")
