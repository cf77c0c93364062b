"""`analyze` with several paths."""

import json

from small_profile import write_profile
from support import SHARED, ProgramTest, needs_shared


class Comparing(ProgramTest):
    def setUp(self):
        super().setUp()
        write_profile(self.tmp / "before", hits=50)
        write_profile(self.tmp / "after", hits=75, kernels=("add", "scale"))

    def changes(self, *arguments):
        found = json.loads(self.wavemeter("analyze", "--format", "json", *arguments).stdout)["changes"]
        return [(each["group"], each["key"], each["baseline"], each["value"], each["percent"]) for each in found]

    def test_the_largest_change_leads(self):
        write_profile(self.tmp / "far", hits=90)
        runs = ("-p", "after", "-p", "far", "-b", "l2.hit_rate", "l2.misses")
        self.assertEqual(self.changes(*runs), [("", "l2.misses", 25, 10, -60), ("", "l2.hit_rate", 75, 90, 20)])
        self.assertRegex(self.wavemeter("analyze", *runs).stdout, r"(?s)Largest changes.*-60\.00%.*\+20\.00%")

    def test_csv_has_each_run_and_the_changes(self):
        cells = self.cells("-p", "before", "-p", "after", "-b", "17.1.2")
        self.assertEqual(
            [(cell["run"], cell["column"], cell["value"]) for cell in cells],
            [
                ("before", "Avg", "50"),
                ("after", "Avg", "75"),
                ("after", "Avg Change", "25"),
                ("after", "Avg Change (%)", "50"),
            ],
        )

    def test_kernels_match_by_name_not_by_rank(self):
        found = self.changes("-p", "before", "-p", "after", "-b", "7.2.0", "--by", "kernel")
        self.assertEqual([change[::2] for change in found], [("scale", 100, 1), ("add", 101, -100 / 101)])
        self.assertIn("other kernels", self.wavemeter("analyze", "-p", "before", "-p", "after", "-k", 0).stderr)

    def test_the_nth_selection_belongs_to_the_nth_path(self):
        twice = ("-p", "before", "-p", "before", "-b", "7.2.0")
        expected = [("", "kernel.duration", 100, 101, 1)]
        self.assertEqual(self.changes(*twice, "-k", 1, "-k", 0), expected)
        self.assertEqual(self.changes(*twice, "-d", 0, 4, "-d", 2), expected)
        self.assertEqual(self.changes(*twice, "-d", 2), [])
        self.wavemeter("analyze", *twice, "-k", 0, "-k", 1, "-k", 0, status=2)

    def test_a_zero_baseline_has_no_percentage(self):
        write_profile(self.tmp / "cold", hits=0)
        self.assertEqual(self.changes("-p", "cold", "-p", "after", "-b", "17.1.2"), [("", "l2.hit_rate", 0, 75, None)])

    def test_missing_stays_missing(self):
        counters = self.tmp / "after/pmc_perf.csv"
        counters.write_text(counters.read_text().replace("TCC_HIT_sum", "OTHER"))
        runs = ("-p", "before", "-p", "after", "-b", "17.1.2")
        self.assertEqual([cell["value"] for cell in self.cells(*runs)], ["50", "", "", ""])
        self.assertIn("after lacks l2.hit_rate", self.wavemeter("analyze", *runs, "--report-diff", 1, status=3).stderr)
        runs = ("-p", "after", "-p", "before", "-b", "17.1.2")
        self.assertIn("no selected metric", self.wavemeter("analyze", *runs, "--report-diff", 1, status=1).stderr)

    def test_nothing_is_rounded_before_subtracting(self):
        write_profile(self.tmp / "near", hits=50.001)
        runs = ("-p", "before", "-p", "near", "-b", "17.1.2")
        self.assertAlmostEqual(self.changes(*runs)[0][4], 0.002)
        self.wavemeter("analyze", *runs, "--decimal", 0, "--report-diff", 0.001, status=3)

    def test_the_gate(self):
        runs = ("analyze", "-p", "before", "-p", "after", "-b")
        self.assertIn("Hit Rate", self.wavemeter(*runs, "17.1.2", "--report-diff", 49, status=3).stderr)
        self.wavemeter(*runs, "17.1.2", "--report-diff", 50)
        self.wavemeter(*runs, "7.2.0", "--report-diff", 0)
        self.wavemeter("analyze", "-p", "before", "--report-diff", 5, status=2)

    @needs_shared
    def test_metrics_match_by_key_across_archs_and_formats(self):
        paths = [SHARED / "workloads/vcopy_mi200", SHARED / "workloads/vcopy_mi300x_rocpd"]
        # Its row is 2.1.20 on the one and 2.1.21 on the other.
        changes = {change[1]: change[2:4] for change in self.changes("-p", paths[0], "-p", paths[1], "-b", 2)}
        self.assertEqual(changes["l2.hit_rate"], tuple(self.value(path, "l2.hit_rate") for path in paths))
