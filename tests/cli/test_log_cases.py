"""The commands of ../shared/cases/logs/README.md, but for that of `advise`."""

import csv
import io
import re

from support import SHARED, ProgramTest, needs_shared


@needs_shared
class LogCases(ProgramTest):
    def run_case(self, command):
        self.assertIn(f"| `{command}` |", (SHARED / "cases/logs/README.md").read_text())
        return self.run_program(*command.split(), cwd=SHARED)

    def costs(self, command):
        done = self.run_case(command)
        self.assertEqual(done.stderr, "")
        rows = csv.DictReader(io.StringIO(done.stdout))
        return {row["m"]: (int(row["bytes"]), row["bound"], round(float(row["least_us"]), 4)) for row in rows}

    def test_narrow_types(self):
        costs = self.costs("gemm-log cases/logs/narrow_types.log --gpu MI355X --format csv")
        self.assertEqual(costs, {"4096": (50331648, "compute", 13.6533), "1024": (1630208, "memory", 0.199)})

    def test_xf32(self):
        costs = self.costs("gemm-log cases/logs/xf32.log --gpu MI300X --format csv")
        self.assertEqual(costs, {"4096": (201326592, "compute", 210.2408)})

    def test_replay_lines(self):
        lines = self.run_case("gemm-log cases/logs/replay_profile.yaml --commands").stdout.splitlines()
        commands = {re.search(r" -m (\d+)", line)[1]: line + " " for line in lines}
        self.assertIn(" --compute_type f32_bf16_r ", commands["512"])
        for flag in ("--scaleC 1", "--scaleD 1", "--aux_type bf16_r"):
            self.assertIn(f" {flag} ", commands["1024"])

    def test_the_older_graph_marker(self):
        for flags, row in (("--graph ", "matmul_post_ops,2,1.25,0.625,0.5,0.75"), ("", "matmul,1,0.25,0.25,0.25,0.25")):
            done = self.run_case(f"onednn-log cases/logs/graph_marker.log {flags}--format csv")
            self.assertEqual(done.stdout.splitlines()[1:], [row])

    def test_the_packed_f32_ceiling(self):
        report = self.run_case("wavemeter analyze -p workloads/vcopy_mi300x -b 4").stdout
        self.assertRegex(report, r"VALU F32 +163,430\.40 ")

    def test_a_label_does_not_cost_the_counters_table(self):
        counters = self.run_case("wavemeter analyze -p cases/label_column.csv").stdout.partition("\n1.2 ")[2]
        self.assertRegex(counters, r"TCC_HIT_sum .* 600\.00")
        self.assertRegex(counters, r"TCC_MISS_sum .* 400\.00")
