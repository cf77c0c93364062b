"""The HTML report, in a real browser."""

import os
import tempfile
import unittest

from browser import CHROMIUM, Browser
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

    def test_picking_a_kernel_changes_the_values(self):
        self.open()
        self.assertEqual(self.page.text(HIT_RATE), "72.6%")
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

    def test_names_stay_text(self):
        rename_kernels(self.tmp / "sample")
        self.open()
        self.assertIn("<script>alert(1)</script>", self.page.text("#kernels"))
        self.assertEqual((self.page.count("script"), self.page.count("img")), (2, 0))

    def test_a_profile_without_metrics(self):
        (self.tmp / "sample/sysinfo.csv").unlink()
        self.open()
        self.assertEqual(self.page.count("#kernels tr.pick"), 6)
