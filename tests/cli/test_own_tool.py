"""The tool of docs/tools.md."""

from support import ProgramTest


class OwnTool(ProgramTest):
    def test_the_table_and_the_file(self):
        self.write("app/sysinfo.csv", "gpu_arch\ngfx90a\n")
        self.write("app/pmc_perf.csv", "Dispatch_ID,Kernel_Name,TCC_HIT_sum,TCC_MISS_sum\n0,=gemm,1,15\n")
        self.assertRegex(self.run_program("example_own_tool", "app", "out.csv").stdout, r"\n=gemm +6\.2\n")
        self.assertEqual((self.tmp / "out.csv").read_text(), "kernel,hit_rate\n'=gemm,6.25\n")
