"""What the tests of the page share."""

import csv
import io
import json
import os
import unittest

from browser import CHROMIUM, Browser
from support import SampleTest


def number(text):
    """What a cell shows, or None."""
    return None if text in ("", "n/a") else float(text.replace(",", "").replace("−", "-").rstrip("%"))  # noqa: RUF001


@unittest.skipUnless(CHROMIUM or os.environ.get("CI") == "true", "needs Chromium")
class PageTest(SampleTest):
    """No test may leave an error in the console, or have the page fetch anything."""

    @classmethod
    def setUpClass(cls):
        cls.page = Browser()
        cls.addClassCleanup(cls.page.close)

    def setUp(self):
        super().setUp()
        self.page.emulate()
        self.page.problems, self.page.requests = [], []

    def tearDown(self):
        self.assertEqual(self.page.problems, [])
        self.assertEqual([url for url in self.page.requests if not url.startswith(self.tmp.as_uri())], [])

    def show(self, *flags, at=""):
        """Write the page and open it. Returns what the terminal said."""
        said = self.wavemeter("analyze", *flags, "-o", "report.html").stderr
        self.visit(at)
        return said

    def visit(self, fragment):
        self.page.open(self.tmp / "report.html", fragment)

    def report(self, *flags, command="analyze"):
        return json.loads(self.wavemeter(command, *flags, "--format", "json").stdout)

    def advice(self, *flags):
        return self.report(*flags, "--max-stat-num", 0, command="advise")["kernels"]

    def rows(self, table):
        """The text of a table's cells, by their headings."""
        place = f'[data-table="{table}"]'
        headings = self.page.each(f"{place} thead tr > *", 'e.textContent.replace("\\xa0", " ")')
        cells = '[...e.cells].map((cell) => cell.innerText.replaceAll("\\xa0", " "))'
        return [dict(zip(headings, row)) for row in self.page.each(f"{place} tbody tr:not(.about)", cells)]

    def copied_text(self, table):
        self.page.click(f'[data-table="{table}"] .copy')
        self.page.wait_until(f"""document.querySelector('[data-table="{table}"] [role=status]').textContent""")
        return self.page.evaluate("navigator.clipboard.readText()")

    def copied(self, table):
        return list(csv.DictReader(io.StringIO(self.copied_text(table))))

    def assert_close(self, found, expected, relative=1e-6, absolute=0.0):
        if found is None or expected is None:
            self.assertEqual(found, expected)
        else:
            self.assertAlmostEqual(found, expected, delta=relative * abs(expected) + absolute)
