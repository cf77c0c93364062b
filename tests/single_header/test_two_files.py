"""A program of two files, with only the single header on its path and no library, gives the CLI's values."""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from support import SHARED, SOURCE, ProgramTest, needs_shared

HERE = Path(__file__).resolve().parent
CXX = os.environ.get("CXX", "c++")


@unittest.skipUnless(shutil.which(CXX) or os.environ.get("CI") == "true", f"needs {CXX}")
class TwoFiles(ProgramTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="wavemeter-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.program = Path(folder.name, "two")
        # Made afresh, so that a stale copy fails only the test that is about staleness.
        header = Path(folder.name, "wavemeter/wavemeter.hpp")
        subprocess.run([sys.executable, SOURCE / "cmake/amalgamate.py", "-o", header], check=True)
        flags = ["-std=c++20", "-O0", "-Wall", "-Wextra", "-Wconversion", "-Werror", f"-I{folder.name}"]
        # Whether two files link does not depend on the compiler, so only the quicker one compiles them apart.
        other = [HERE / "other.cpp"] if "clang" in CXX else ["-include", HERE / "other.cpp"]
        subprocess.run([CXX, *flags, HERE / "main.cpp", *other, "-o", cls.program], check=True)

    def check(self, profile, kernel):
        lines = self.run_program(self.program, profile, kernel).stdout.splitlines()
        formulas = ["l2.hit_rate", "MAX(SQ_INSTS_VALU / SQ_WAVES)", "MEDIAN(TCC_HIT[3] / Duration)"]
        expected = [self.value(profile, formula, "--kernel-name", kernel, "--launch", "2-3") for formula in formulas]
        self.assertEqual([float(line) for line in lines[:3]], expected)
        cells = self.cells("-p", profile)
        self.assertGreater(sum(cell["value"] != "" for cell in cells), 1000)
        self.assertEqual(list(csv.DictReader(lines[3:])), cells)

    def test_the_synthetic_sample(self):
        self.wavemeter("sample", "sample")
        self.check("sample", "sgemm")

    @needs_shared
    def test_a_published_profile(self):
        self.check(SHARED / "workloads/vcopy_mi200", "vecCopy")
