"""Each mistake in the files here fails to compile, briefly and with a first error that names it. Its twin compiles."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
CXX = os.environ.get("CXX", "c++")
IS_CLANG = "clang" in subprocess.run([CXX, "--version"], capture_output=True, text=True, check=True).stdout
COMPILE = [CXX, "-std=c++20", "-DWAVEMETER_SEPARATE_COMPILATION", f"-I{HERE.parents[1] / 'include'}"]
MOST_LINES = 15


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
                    # Quoted source lines are left out, so that a message cannot match by echoing the mistake.
                    said = re.findall(r" (?:error|note): .*", refused.stderr[refused.stderr.index(" error: ") :])
                    # Clang gives the reason for a constant expression's failure in the note that follows.
                    self.assertRegex("".join(said[: 2 if IS_CLANG else 1]), message)
                    self.assertLessEqual(len(refused.stderr.splitlines()), MOST_LINES, refused.stderr)

    def test_expressions(self):
        self.check("expressions.cpp")

    def test_ranges(self):
        self.check("ranges.cpp")
