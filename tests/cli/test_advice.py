"""The roofline, and `advise`."""

import json
import re

from support import SHARED, SampleTest, needs_shared


class AdviceTest(SampleTest):
    def advice(self, path, *flags):
        return json.loads(self.wavemeter("advise", "-p", path, "--format", "json", *flags).stdout)

    def findings(self, path, *flags):
        """The first kernel's, each with its metrics."""
        found = self.advice(path, *flags)["kernels"][0]["findings"]
        return {each["rule"]: {metric["key"]: metric["value"] for metric in each["metrics"]} for each in found}

    def roofline(self, path, *flags):
        printed = self.wavemeter("analyze", "-p", path, "-b", 4, "--format", "json", *flags).stdout
        return json.loads(printed)["runs"][0]["roofline"]


class Rules(AdviceTest):
    def test_each_synthetic_kernel_gets_what_it_was_built_for(self):
        kernels = self.advice("sample", "--max-stat-num", 0)["kernels"]
        self.assertEqual(
            [[each["rule"] for each in (kernel["bound"], *kernel["findings"])] for kernel in kernels],
            [
                ["bound.hbm"],
                ["bound.compute"],
                ["bound.matrix", "advice.occupancy_vgprs"],
                ["bound.lds", "advice.bank_conflicts"],
                ["bound.latency", "advice.divergence", "advice.coalescing", "advice.spills"],
                ["bound.small_grid", "advice.small_grid"],
            ],
        )

    def test_text_gives_the_remedy_and_the_metrics(self):
        text = self.wavemeter("advise", "-p", "sample", "--kernel-name", "transpose").stdout
        self.assertRegex(text, r"(?s)LDS bank conflicts.*Pad each row.*lds\.conflicts_per_access +15\.50")

    def test_a_rule_of_ones_own(self):
        self.write("mine.wm", 'rule my.cold "Cold" when l2.hit_rate < 60 show l2.hit_rate try "Tile."')
        self.assertAlmostEqual(self.findings("sample", "--metrics", "mine.wm")["my.cold"]["l2.hit_rate"], 50, 2)
        self.assertNotIn("my.cold", self.findings("sample", "--metrics", "mine.wm", "-k", 1))

    def test_a_rule_without_its_counters_stays_silent(self):
        counters = self.tmp / "sample/pmc_perf.csv"
        counters.write_text(counters.read_text().replace("SQ_LDS_BANK_CONFLICT", "OTHER"))
        self.assertEqual(self.findings("sample", "-k", 3), {})
        self.assertIn("advice.bank_conflicts", self.advice("sample", "-k", 3)["unchecked_rules"])


class Roofline(AdviceTest):
    def test_it_honours_the_selection(self):
        (kernel,) = self.roofline("sample", "-d", 0)["kernels"]
        flops = "128 * SQ_INSTS_VALU_FMA_F64"
        self.assertAlmostEqual(kernel["performance"], self.value("sample", f"{flops} / Duration", "-d", 0))
        # A triad does 2 operations for 24 bytes.
        self.assertAlmostEqual(kernel["points"][0]["intensity"], 2 / 24, 3)

    def test_measured_ceilings_replace_theoretical_ones(self):
        def ceilings():
            model = self.roofline("sample", "-R", "BF16")
            return {each["name"]: (each["rate"], each["measured"]) for each in model["memory"] + model["compute"]}

        self.assertEqual(ceilings()["HBM"], (1638.4, False))
        self.write("sample/roofline.csv", "device,HBMBw,L2Bw,MFMAF16Flops,MFMABF16Flops\n0,1300,5000,160000,150000\n")
        self.assertEqual((ceilings()["HBM"], ceilings()["MFMA BF16"]), ((1300, True), (150000, True)))
        self.assertRegex(self.analyze("-b", 4).stdout, r"HBM +1,300\.00 +GB/s +measured")


@needs_shared
class Published(AdviceTest):
    def test_bank_conflicts(self):
        found = self.findings(SHARED / "field/lds_conflicts")
        self.assertAlmostEqual(found["advice.bank_conflicts"]["lds.conflicts_per_access"], 15.5)
        self.assertNotIn("advice.bank_conflicts", self.findings(SHARED / "field/lds_no_conflicts"))

    def test_coalescing(self):
        found = self.findings(SHARED / "field/uncoalesced")
        self.assertAlmostEqual(found["advice.coalescing"]["vl1d.coalescing"], 25)
        self.assertNotIn("advice.coalescing", self.findings(SHARED / "field/coalesced"))

    def test_an_mi300_profile_without_the_8_bit_count_has_a_roofline(self):
        path = SHARED / "field/v2_fortran_mi300a"
        self.assertIn("MOPS_F8 was not collected", self.wavemeter("analyze", "-p", path, "-b", 4).stderr)
        (kernel,) = self.roofline(path, "-k", 1)["kernels"]
        self.assertAlmostEqual(kernel["performance"], self.value(path, "valu.flops", "-k", 1))
        complete = self.wavemeter("analyze", "-p", SHARED / "workloads/vcopy_mi300x_rocpd", "-b", 4)
        self.assertNotIn("roofline", complete.stderr)

    def test_mixbench_moves_from_memory_to_compute(self):
        def by_intensity(kernels):
            return sorted(kernels, key=lambda kernel: int(re.search(r"(\d+)u>\(", kernel["name"])[1]))

        for kind in ("float", "double", "__half2"):
            selection = (SHARED / "workloads/v1_mixbench_mi200", "--kernel-name", f"func<{kind},")
            points = by_intensity(self.roofline(*selection)["kernels"])
            intensities = [kernel["points"][0]["intensity"] for kernel in points]
            self.assertEqual(intensities, sorted(intensities))
            self.assertRegex("".join("m" if kernel["memory_bound"] else "c" for kernel in points), "^m+c+$")
            advised = by_intensity(self.advice(*selection, "--max-stat-num", 0)["kernels"])
            self.assertRegex("".join(kernel["bound"]["rule"] for kernel in advised), r"^(bound.hbm)+(bound.compute)+$")
