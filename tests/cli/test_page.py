"""The HTML report, in a real browser."""

import json
import os
import tempfile
import unittest

from browser import CHROMIUM, Browser
from small_profile import write_profile
from support import SampleTest
from test_outputs import rename_kernels

HIT_RATE = '#memory [data-key="l2.hit_rate"]'


@unittest.skipUnless(CHROMIUM or os.environ.get("CI") == "true", "needs Chromium")
class Page(SampleTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="wavemeter-browser-")
        cls.addClassCleanup(folder.cleanup)
        cls.page = Browser(folder.name)
        cls.addClassCleanup(cls.page.close)

    def open(self, *flags):
        self.analyze("-o", "report.html", *flags)
        self.page.open(self.tmp / "report.html")

    def tearDown(self):
        self.assertEqual(self.page.problems, [])
        self.assertEqual([url for url in self.page.requests if not url.endswith("/report.html")], [])

    def test_warnings_come_first(self):
        self.open("--specs-correction", "max_sclk:100")
        self.assertRegex(self.page.text("section"), "^WarningsGRBM_GUI_ACTIVE implies a clock")

    def test_picking_a_kernel_changes_the_values(self):
        self.open()
        self.assertEqual(self.page.text(HIT_RATE), "72.1%")
        for kernel in (0, 1):
            self.page.enter("#picker", str(kernel), "change")
            expected = self.value("sample", "l2.hit_rate", "-k", kernel)
            self.assertEqual(self.page.text(HIT_RATE), f"{expected:.3g}%")
            self.assertIn(f"L2 Cache Hit Rate{expected:.2f}", self.page.text("#bars"))
            self.assertIn(f"L2 Cache Hit Rate%{expected:.2f}", self.page.text("#tables"))
        self.assertIn("Compute-bound", self.page.text("#advice"))
        self.assertEqual(self.page.count("#roofline [data-kernel='1'].dimmed"), 0)
        self.assertGreater(self.page.count("#roofline [data-kernel='0'].dimmed"), 0)

    def test_it_has_the_kernels_and_the_channels(self):
        self.open()
        self.assertEqual(self.page.count("#kernels tr.pick"), 6)
        self.assertEqual(self.page.count("#channels tr:nth-child(2) .heat > div"), 32)

    def test_search(self):
        self.open()
        self.page.enter("#search", "lds.conflicts_per_access", "input")
        self.assertIn("Bank Conflicts", self.page.text("#tables"))
        self.assertNotIn("Hit Rate", self.page.text("#tables"))

    def test_two_runs(self):
        self.wavemeter("sample", "tuned", "--tuned")
        self.open("-p", "tuned")
        self.page.enter("#picker", "3", "change")
        self.assertIn("fabric.read_bandwidth301.05616.61+104.82%", self.page.text("#changes"))
        self.page.enter("#picker", "0", "change")
        self.assertIn("No average differs", self.page.text("#changes"))

    def rows(self, selector):
        rows = f"[...document.querySelectorAll({json.dumps(selector + ' tr:has(td)')})]"
        return self.page.evaluate(f"{rows}.map((row) => [...row.cells].map((cell) => cell.textContent))")

    def assert_leads_with(self, changes):
        """The page lists the ten largest of the JSON report's changes, and five of those from zero."""
        changes = [each for each in changes if not each["key"].endswith("]")] or changes
        leading = [each for each in changes if each["percent"] is not None][:10]
        leading += [each for each in changes if each["percent"] is None][:5]
        expected = [
            [
                *(each[name] for name in ("id", "metric", "key")),
                *(f"{each[name]:,.2f}" for name in ("baseline", "value")),
                "from 0" if each["percent"] is None else f"{each['percent']:+,.2f}%",
                each["unit"],
            ]
            for each in leading
        ]
        self.assertEqual(self.rows("#changes"), expected)

    def test_the_largest_changes_are_those_of_the_json_report(self):
        self.wavemeter("sample", "tuned", "--tuned")
        for flags in (("-p", "tuned", "-p", "sample"), ("-p", "tuned", "-b", "18")):
            self.open(*flags)
            whole = json.loads(self.analyze(*flags, "--format", "json").stdout)["changes"]
            by_kernel = json.loads(self.analyze(*flags, "--format", "json", "--by", "kernel").stdout)
            kernels = [group["name"] for group in by_kernel["runs"][0]["groups"]]
            self.assertTrue(whole)
            for run in range(1, len(by_kernel["runs"])):
                self.page.enter("#run", str(run), "change")
                for index, group in enumerate(["", *kernels], -1):
                    self.page.enter("#picker", str(index), "change")
                    changes = by_kernel["changes"] if group else whole
                    with self.subTest(flags=flags, run=run, group=group):
                        self.assert_leads_with([c for c in changes if (c["run"], c["group"]) == (run, group)])

    def test_tables_show_changes_and_hide_what_was_not_collected(self):
        write_profile(self.tmp / "before", hits=0)
        write_profile(self.tmp / "after", hits=75)
        self.wavemeter("analyze", "-p", "before", "-p", "after", "-b", "17", "-o", "report.html")
        self.page.open(self.tmp / "report.html")
        values = {row[1]: row[3:6] for row in self.rows("#tables")}
        self.assertEqual(values["Hits"], ["0.00", "75.00", "from 0"])
        self.assertEqual(values["Misses"], ["100.00", "25.00", "-75.00%"])
        self.assertNotIn(["n/a", "n/a", ""], values.values())
        self.assertIn(["0.00", "75.00", "from 0"], [row[3:6] for row in self.rows("#changes")])

    def test_names_stay_text(self):
        rename_kernels(self.tmp / "sample")
        self.open()
        self.assertIn("<script>alert(1)</script>", self.page.text("#kernels"))
        self.assertEqual((self.page.count("script"), self.page.count("img")), (2, 0))

    def test_a_profile_without_metrics(self):
        (self.tmp / "sample/sysinfo.csv").unlink()
        self.open()
        self.assertEqual(self.page.count("#kernels tr.pick"), 6)
