"""A program of two files, with only the single header on its path and no library, gives the CLI's values."""

import csv
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from support import SHARED, SOURCE, ProgramTest, needs_shared

HERE = Path(__file__).resolve().parent
CXX = os.environ.get("CXX", "c++")


@needs_shared
@unittest.skipUnless(shutil.which(CXX) or os.environ.get("CI") == "true", f"needs {CXX}")
class TwoFiles(ProgramTest):
    def test_reproduces_the_command_line(self):
        # Made afresh, so that a stale copy fails only the test that is about staleness.
        header = self.tmp / "single_include/wavemeter/wavemeter.hpp"
        subprocess.run([sys.executable, SOURCE / "cmake/amalgamate.py", "-o", header], check=True)
        flags = ["-std=c++20", "-O0", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-Isingle_include"]
        subprocess.run([CXX, *flags, HERE / "main.cpp", HERE / "other.cpp", "-o", "two"], cwd=self.tmp, check=True)

        profile = SHARED / "workloads/vcopy_mi200"
        lines = self.run_program(self.tmp / "two", profile).stdout.splitlines()
        formulas = ["l2.hit_rate", "MAX(SQ_INSTS_VALU / SQ_WAVES)", "MEDIAN(TCC_HIT[3] / Duration)"]
        expected = [self.value(profile, formula, "--launch", "2-3") for formula in formulas]
        self.assertEqual([float(line) for line in lines[:3]], expected)
        cells = self.cells("-p", profile)
        self.assertGreater(sum(cell["value"] != "" for cell in cells), 1000)
        self.assertEqual(list(csv.DictReader(lines[3:])), cells)
