"""The script's subtraction against the library's comparison, and what it says when it cannot compare."""

from page_support import PageTest, number
from small_profile import write_profile
from support import SHARED, needs_shared

BOTH = ("-p", "sample", "-p", "tuned")


class Comparison(PageTest):
    def setUp(self):
        super().setUp()
        self.wavemeter("sample", "tuned", "--tuned")

    def assert_changes_are(self, changes):
        """The page keeps ten digits, and six of a channel, so it may miss a change that is smaller."""
        shown = {line["Metric"]: line for line in self.copied("changes")}
        expected = {each["key"]: each for each in changes}
        self.assertLessEqual(set(shown), set(expected))
        for key, each in expected.items():
            if key not in shown:
                self.assertLess(abs(each["percent"]), 1e-3 if key.endswith("]") else 1e-7, key)
                continue
            self.assertEqual((key, shown[key]["Verdict"]), (key, each["verdict"]))
            self.assert_close(number(shown[key]["Change (%)"]), each["percent"], 2e-5, 2e-3)
        return {line["Verdict"] for line in shown.values()}

    def test_changes_are_the_librarys_for_all_kernels_and_for_each(self):
        self.show(*BOTH)
        self.assert_changes_are(self.report(*BOTH)["changes"])
        by_kernel = self.report(*BOTH, "--by", "kernel")
        verdicts = set()
        for group in by_kernel["runs"][1]["groups"]:
            self.page.choose("#picker", group["kernel"])
            changes = [each for each in by_kernel["changes"] if each["group"] == group["name"]]
            if changes:
                verdicts |= self.assert_changes_are(changes)
            else:
                self.assertRegex(self.page.text("#changes"), r"None of the \d{3} averages that both have differs")
        self.assertEqual(verdicts, {"better", "worse", "noise", "changed"})

    @needs_shared
    def test_between_archs_cells_are_matched_by_key(self):
        flags = ("-p", SHARED / "workloads/vcopy_mi200", "-p", SHARED / "workloads/vcopy_mi300x")
        self.show(*flags, at="open=lost")
        found = self.report(*flags)
        self.assertIn("noise", self.assert_changes_are(found["changes"]))
        lost = {each["metric"] for each in found["losses"] if each["metric"]}
        self.assertEqual({line["Metric"] for line in self.copied("lost")}, lost)

    def test_each_kernels_time_and_its_causes_are_the_librarys(self):
        self.show(*BOTH)
        expected = {each["name"]: each for each in self.report(*BOTH)["kernel_changes"]}
        for line in self.copied("kernels"):
            each = expected[line["Kernel"]]
            self.assertEqual(line["Verdict"], each["verdict"] if each["percent"] else "same")
            self.assert_close(float(line["Change (%)"]), each["percent"], absolute=1e-4)
        self.page.click("#kernels a", "spmv_csr")
        causes = next(each["causes"] for name, each in expected.items() if "spmv" in name)
        self.assertEqual([row["Metric"] for row in self.rows("causes")], [cause["key"] for cause in causes])

    def test_any_kernel_of_any_run_can_be_the_baseline(self):
        self.show(*BOTH, "-p", "sample", at="run=1&kernel=1")
        self.page.click("#subject button", "Use as baseline")
        self.assertIn("This is the baseline", self.page.text("#changes"))
        self.page.choose("#run", 0)
        self.page.choose("#picker", 3)
        self.assertRegex(self.page.text("#changes h2"), "^Against #1 sgemm.* of run 2")
        self.assert_changes_are(self.report("-p", "tuned", "-k", 1, "-p", "sample", "-k", 3)["changes"])
        self.assertEqual(self.page.count('[data-table="causes"]'), 0)
        self.page.choose("#base", "none")
        self.assertEqual(self.page.count("#changes, .change"), 0)

    def test_a_single_runs_kernels_can_be_compared(self):
        self.show("-p", "sample", at="kernel=1")
        self.page.choose("#base", 0)
        self.page.choose("#picker", 2)
        self.assert_changes_are(self.report("-p", "sample", "-k", 1, "-p", "sample", "-k", 2)["changes"])

    def test_tables_mark_changes_in_words(self):
        write_profile(self.tmp / "before", hits=0)
        write_profile(self.tmp / "after", hits=75)
        self.show("-p", "before", "-p", "after", "-b", "17")
        rows = {row["Metric"]: [row["Avg"], row["Baseline"], row["Change"]] for row in self.rows("17.3")}
        self.assertEqual(rows["Cache Hit"], ["75.00", "0.00", "from 0 better"])
        self.page.choose("#run", 0)
        self.page.choose("#base", 1)
        self.assertEqual(self.rows("17.1")[0]["Change"], "\u2212100.0% worse")
        self.show(*BOTH, at="kernel=3&rows.changes=1000")
        for verdict in ("better", "worse", "noise"):
            self.assertEqual({text.split()[-1] for text in self.page.texts(f".change.{verdict}")}, {verdict})

    def test_kernels_of_other_names_are_said_not_to_be_compared(self):
        write_profile(self.tmp / "before", kernels=("old", "kept"))
        write_profile(self.tmp / "after", kernels=("new", "kept"))
        flags = ("-p", "before", "-p", "after")
        self.show(*flags)
        said = self.page.text("#changes")
        self.assertIn("Not compared, since run 2 has no kernel of that name: #1 old", said)
        self.assertIn("Not compared, since run 1 has no kernel of that name: #1 new", said)
        self.assertEqual([row["Change"] for row in self.rows("kernels")], ["same", "new"])
        self.page.choose("#picker", 1)
        self.assertRegex(self.page.text("#changes"), "^Not compared\n+Run 1 has no kernel of this name.*--pair")
        self.show(*flags, "--pair", "old", "new", at="kernel=1")
        self.assertRegex(self.page.text("#changes"), r"(?s)^Against #1 old.*None of the \d+ averages")

    def test_a_value_that_only_the_baseline_has_is_said_with_its_reason(self):
        write_profile(self.tmp / "sparse")
        self.show("-p", "sample", "-p", "sparse", "-b", "12", at="open=lost empty 12")
        self.assertIn("No metric was compared, since none has an average on both sides", self.page.text("#changes"))
        self.assertRegex(self.rows("lost")[0]["Why it has no value here"], "was not collected")
        self.assertEqual(self.rows("12.1")[0]["Avg"], "n/a")

    def test_a_gate_still_judges_when_the_output_is_a_page(self):
        flags = ("analyze", "-p", "tuned", "-p", "sample", "-o", "report.html", "--fail-if-worse", 5)
        self.assertIn("is worse by more than 5%", self.wavemeter(*flags, status=3).stderr)
        self.visit("")
        self.assertIn("worse", self.page.text("#kernels"))

    def test_many_kernels_are_all_listed_and_those_without_panels_say_so(self):
        names = [f"kernel_{i}" for i in range(1100)]
        for folder, hits in (("before", 50), ("after", 75)):
            write_profile(self.tmp / folder, hits, len(names), names)
        self.show("-p", "before", "-p", "after", "-b", "l2.hit_rate")
        self.assertEqual(len(self.copied("kernels")), 1100)
        self.assertIn("Only 1,000 of 1,100 kernels have their own panels", self.page.text("#left-out"))
        self.page.click("#kernels button", "Show 200 more")
        self.assertEqual(len(self.rows("kernels")), 225)
        self.page.choose("#picker", 999)
        self.assertEqual([row["Change"] for row in self.rows("changes")], ["+50.0% better"])
        self.page.choose("#picker", "all")
        self.page.type_into("#kernel-search", "#1050")
        self.page.click("#kernels tbody a")
        self.assertIn("wavemeter analyze -k 1050", self.page.text("#subject"))
        self.assertRegex(
            self.page.text("#changes"), "(?s)Mean time.*No metric was compared, since the page has no panels for #1050"
        )
