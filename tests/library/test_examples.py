"""The programs of examples/library/ print what they should."""

import json
import math
import os
import unittest

from support import BIN, ProgramTest

PROFILE = """\
Dispatch_ID,Kernel_Name,GPU_ID,Start_Timestamp,End_Timestamp,SQ_WAVES,SQ_INSTS_VALU,TCC_HIT_sum,TCC_MISS_sum
0,my_gemm,0,100,200,1,900,0,10
1,my_gemm,0,200,300,1,800,0,10
2,copy,0,300,310,1,700,1,9
3,my_gemm,1,400,500,1,600,0,10
4,my_gemm,0,500,600,2,100,10,0
5,my_gemm,0,600,700,4,100,5,5
"""


def needs(example):
    return unittest.skipUnless((BIN / example).exists() or os.environ.get("CI") == "true", f"{example} is not built")


class Examples(ProgramTest):
    def profile(self, arch):
        self.write(f"{arch}/sysinfo.csv", f"gpu_arch,cu_per_gpu\n{arch},104\n")
        return self.write(f"{arch}/pmc_perf.csv", PROFILE).parent

    def output(self, example, *arguments):
        return self.run_program(f"example_{example}", *arguments).stdout

    def test_first(self):
        self.wavemeter("sample", "build/sample")
        expected = self.value("build/sample", "l2.hit_rate", "--kernel-name", "gemm", "-d", "> 2")
        self.assertRegex(self.output("first"), f"(?s)^{expected:.1f}% L2 hits\n.*Hit Rate +{expected:.2f}")

    def test_profile(self):
        printed = self.output("profile", self.profile("gfx90a"), "SUM(SQ_WAVES)")
        self.assertEqual(printed.splitlines()[:4], ["75", "50", "50", "6"])
        self.assertRegex(printed, r"17\.1\.2 .*Hit Rate .*75")

    def test_profile_refuses_another_arch_and_a_bad_formula(self):
        refused = self.run_program("example_profile", self.profile("gfx942"), "1", status=1)
        self.assertRegex(refused.stderr, "gfx90a.*gfx942")
        refused = self.run_program("example_profile", self.profile("gfx90a"), "1 + SQ_WAVS", status=1)
        self.assertIn("column 5", refused.stderr)

    def test_any_arch(self):
        for arch in ("gfx906", "gfx950"):
            self.assertEqual(self.output("any_arch", self.profile(arch)), "my_gemm: 30%\ncopy: 10%\n")

    def test_direct(self):
        self.assertEqual(self.output("direct"), "50.0 %, at worst 4100 ns\n")

    def test_one_record(self):
        self.assertEqual(self.output("one_record"), "TCC_HIT\nTCC_MISS\n")

    def test_own_memory(self):
        self.assertEqual(self.output("own_memory"), "60\n1500\n")

    def test_own_schema(self):
        expected = "read: 2048 B per request, at best 2 GB/s\nwrite: 512 B per request, at best 0.25 GB/s\n"
        self.assertEqual(self.output("own_schema"), expected)

    def test_profiler_callback(self):
        expected = "copy: 1000 dispatches, 50% L2 hits\ngemm: 1000 dispatches, 50% L2 hits\n"
        self.assertEqual(self.output("profiler_callback"), expected)

    @needs("example_benchmark_counters")
    def test_benchmark_counters(self):
        flags = ["--benchmark_format=json", "--benchmark_min_time=0.01", "--benchmark_filter=/1024"]
        [run] = json.loads(self.output("benchmark_counters", *flags))["benchmarks"]
        # No sort can do with fewer than log2(n!) comparisons on average.
        self.assertTrue(math.lgamma(1025) / math.log(2) / 1024 < run["comparisons/item"] < 20)
        self.assertGreater(run["p99_ns"], run["ns/comparison"])

    @needs("example_hip_timing")
    def test_hip_timing(self):
        self.assertRegex(self.output("hip_timing"), r"^There is no GPU here|Pct of Roof")
        self.assertIn(b"intensities", (BIN / "example_hip_timing").read_bytes())
