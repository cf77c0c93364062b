"""Ranks that each read a share of the profiles give the report of one process that reads all the dispatches."""

import csv
import math
import os
import random
import re
import subprocess
import unittest

from support import BIN, ProgramTest

EXAMPLE = BIN / "example_mpi_report"
COUNTERS = ["SQ_WAVES", "SQ_INSTS_VALU", "TCC_REQ_sum", *(f"TCC_{x}[{i}]" for x in ("HIT", "MISS") for i in range(4))]
HEADER = ",".join(["Dispatch_ID,Kernel_Name,GPU_ID,Start_Timestamp,End_Timestamp", *COUNTERS])


def synthetic_rows(count):
    draw = random.Random(1).randrange
    counters = (",".join(str(draw(1, 10**6)) for _ in COUNTERS) for _ in range(count))
    return [f"{i},kernel_{draw(3)},0,{i}000,{i}{draw(100, 999)},{values}" for i, values in enumerate(counters, 1)]


@unittest.skipUnless(EXAMPLE.exists() or os.environ.get("CI") == "true", "needs MPI")
class Ranks(ProgramTest):
    def profile(self, name, rows, cus=104):
        self.write(f"{name}/sysinfo.csv", f"gpu_arch,cu_per_gpu,total_l2_chan,max_sclk\ngfx90a,{cus},4,1700\n")
        return self.write(f"{name}/pmc_perf.csv", "\n".join([HEADER, *rows, ""])).parent

    def mpirun(self, ranks, *profiles):
        # Open MPI's flags. The ranks talk through shared memory, and to the launcher over loopback.
        local = ["--host", f"localhost:{ranks}", "--bind-to", "none"]
        local += ["--mca", "pml", "ob1", "--mca", "btl", "self,vader"]
        local += ["--mca", "oob_tcp_if_include", "lo", "--mca", "plm", "isolated"]
        as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
        command = [os.environ.get("MPIEXEC") or "mpirun", *as_root, *local, "-n", str(ranks), EXAMPLE, *profiles]
        environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}  # Open MPI leaks at exit.
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=120, check=False)

    def check(self, ranks, shares):
        rows = synthetic_rows(shares[-1])
        parts = [self.profile(f"part{end}", rows[start:end]) for start, end in zip([0, *shares], shares)]
        done = self.mpirun(ranks, *parts)
        self.assertEqual(done.returncode, 0, done.stderr)
        found = {
            (cell["metric_id"], cell["column"]): cell["value"] for cell in csv.DictReader(done.stdout.splitlines())
        }
        expected = {
            (cell["metric_id"], cell["column"]): cell["value"]
            for cell in self.cells("-p", self.profile("whole", rows))
            if "." in cell["key"] and cell["value"]
        }
        verdicts = re.compile(r"kernel_\d|.* of the time|\(bound.*").findall
        self.assertIn("(bound.l2)", done.stderr)
        self.assertEqual(verdicts(done.stderr), verdicts(self.wavemeter("advise", "-p", "whole").stdout))
        self.assertLessEqual({"Avg", "Min", "Median", "Q3", "Std Dev"}, {column for _, column in expected})
        for place, value in expected.items():
            self.assertTrue(math.isclose(float(found[place]), float(value), rel_tol=1e-12), place)

    def test_two_ranks_equal_one_process(self):
        self.check(2, [300, 307, 1000])

    def test_a_rank_may_have_no_profile(self):
        self.check(3, [5, 20])

    def test_profiles_of_different_gpus_are_refused(self):
        rows = synthetic_rows(3)
        done = self.mpirun(2, self.profile("a", rows), self.profile("b", rows, cus=110))
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("the summaries do not merge", done.stderr)
