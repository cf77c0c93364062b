"""Block 30: gfx950's tree of memory bottlenecks."""

import csv
import io
import json
import re

from support import SHARED, SOURCE, ProgramTest, needs_shared

CASES = SHARED / "newest/cases/membw.csv"
BUSY = {"TCC_BUSY_sum": 100, "TCP_GATE_EN2_sum": 100}
L1_CAUSES = ("UTCL1_STALL_INFLIGHT_MAX", "UTCL1_STALL_LFIFO_NO_RES", "TD_TCP_STALL_CYCLES", "TCR_TCP_STALL_CYCLES")


class Tree(ProgramTest):
    def leaves(self, path):
        advice = json.loads(self.wavemeter("advise", "-p", path, "--arch", "gfx950", "--format", "json").stdout)
        return {
            kernel["name"]: [each["rule"][6:] for each in kernel["findings"] if each["rule"].startswith("membw.")]
            for kernel in advice["kernels"]
        }

    def leaves_of(self, **counters):
        row = {"Dispatch_ID": 1, "Kernel_Name": "k", **BUSY, **counters}
        return self.leaves(self.write("one.csv", f"{','.join(row)}\n{','.join(map(str, row.values()))}\n"))["k"]

    def test_a_child_counts_only_under_its_parent(self):
        self.assertEqual(self.leaves_of(TCP_TCP_TA_ADDR_STALL_CYCLES_sum=9, TCP_TD_TCP_STALL_CYCLES_sum=50), [])
        found = self.leaves_of(TCP_TCP_TA_ADDR_STALL_CYCLES_sum=10, TCP_TD_TCP_STALL_CYCLES_sum=50)
        self.assertEqual(found, ["gl1_tcp_td_stall"])

    def test_another_cause_needs_all_siblings_ruled_out(self):
        quiet = {f"TCP_{name}_sum": 1 for name in L1_CAUSES}
        self.assertEqual(self.leaves_of(TCP_TCP_TA_ADDR_STALL_CYCLES_sum=40, **quiet), ["gl1_tcp_other_stall"])
        quiet.popitem()
        self.assertEqual(self.leaves_of(TCP_TCP_TA_ADDR_STALL_CYCLES_sum=40, **quiet), [])

    def test_five_leaves_are_said_and_the_rest_counted(self):
        stalls = {f"TCP_{name}_sum": 20 for name in (*L1_CAUSES, "TCP_TA_ADDR_STALL_CYCLES")}
        found = self.leaves_of(**stalls, TCC_SRC_FIFO_FULL_sum=20, TCC_IB_STALL_sum=20)
        self.assertEqual(found[4:], ["gl2_back_pressure", "more"])

    def test_a_hit_rate_alone_is_no_finding(self):
        self.assertEqual(self.leaves_of(TCC_HIT_sum=1, TCC_MISS_sum=9), [])

    @needs_shared
    def test_the_three_verdicts(self):
        expected = {"tlb": ["gl1_tcp_utcl1_stall", "gl2_cache_efficiency"], "balanced": ["gl2_hbm_bw_other"]}
        self.assertEqual(self.leaves(CASES), {"quiet": [], **expected})

    @needs_shared
    def test_the_panel_has_amds_formulas_and_the_rules_its_leaves(self):
        nodes = list(csv.DictReader(io.StringIO((SHARED / "hardware/gfx950_membw_tree.csv").read_text())))
        amds = sorted(self.value(CASES, node["formula"]) for node in nodes if node["formula"])
        ours = sorted(
            float(cell["value"]) for cell in self.cells("-p", CASES, "--arch", "gfx950", "-b", "membw_analysis")
        )
        self.assertEqual(len(ours), len(amds))
        for amd, our in zip(amds, ours):
            self.assertAlmostEqual(amd, our)
        leaves = [node["node"] for node in nodes if node["node"] not in {each["parent"] for each in nodes}]
        rules = (SOURCE / "configs/rules/7_memory_bandwidth.wm").read_text()
        self.assertEqual(re.findall(r"^rule membw\.(\w+)", rules, re.M), [*leaves, "more"])
