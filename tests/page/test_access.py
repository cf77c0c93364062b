"""Light, dark, print, a narrow screen and the keyboard alone."""

import base64
import os
import re
import unittest
import zlib

from page_support import PageTest
from small_profile import write_profile
from support import SOURCE

AXE = SOURCE / "node_modules/axe-core/axe.min.js"
VIEWS = ("", "kernel=3&finding=advice.divergence&open=4 12 12.1:0 18 launches")


class Access(PageTest):
    def setUp(self):
        super().setUp()
        self.wavemeter("sample", "tuned", "--tuned")
        self.show("-p", "sample", "-p", "tuned", "--specs-correction", "max_sclk:1100")

    def assert_axe_finds_nothing(self):
        self.page.evaluate(AXE.read_text(encoding="utf-8") + ";0")
        summary = "violations.map((each) => [each.id, each.impact, each.nodes[0].html, each.nodes[0].failureSummary])"
        found = self.page.evaluate(f'axe.run({{resultTypes: ["violations"]}}).then(({{violations}}) => {summary})')
        self.assertEqual(found, [])

    @unittest.skipUnless(AXE.exists() or os.environ.get("CI") == "true", "needs `npm ci`")
    def test_an_accessibility_checker_finds_nothing(self):
        for width, scheme, view in ((1400, "light", 1), (1400, "dark", 1), (390, "light", 0), (1400, "dark", 0)):
            with self.subTest(width=width, scheme=scheme, view=view):
                self.page.emulate(width, scheme)
                self.visit(VIEWS[view])
                self.assert_axe_finds_nothing()
        write_profile(self.tmp / "sparse")
        self.show("-p", "sparse", at="q=lds.conflict")
        self.assert_axe_finds_nothing()

    def brightness(self):
        colours = self.page.each("#kernels", "[getComputedStyle(e).backgroundColor, getComputedStyle(e).color]")[0]
        return [int(re.search(r"\d+", colour)[0]) > 128 for colour in colours]

    def test_it_follows_the_colour_scheme_except_on_paper(self):
        for scheme, media, expected in (("light", "screen", True), ("dark", "screen", False), ("dark", "print", True)):
            self.page.emulate(scheme=scheme, media=media)
            self.assertEqual(self.brightness(), [expected, not expected])

    def test_bars_print_without_backgrounds(self):
        colour = self.page.each(".filled", "getComputedStyle(e).borderTopColor")[0]
        bars = sum(self.page.each(".filled", "e.offsetWidth > 8"))
        pdf = base64.b64decode(self.page.call("Page.printToPDF", printBackground=False)["data"])
        drawn = b"".join(
            zlib.decompressobj().decompress(each) for each in re.findall(rb"stream\n(x.*?)endstream", pdf, re.S)
        )
        # A colour holds for each fill up to the next colour.
        fills = sum(
            len(re.findall(rb"\bf\n", shapes))
            for *parts, shapes in re.findall(
                rb"([\d.]+) ([\d.]+) ([\d.]+) rg(.*?)(?=[\d.]+ [\d.]+ [\d.]+ rg|\Z)", drawn, re.S
            )
            if colour == "rgb({}, {}, {})".format(*(round(255 * float(part)) for part in parts))
        )
        self.assertGreater(bars, 30)
        self.assertGreaterEqual(fills, bars)

    def test_nothing_but_a_table_of_metrics_is_wider_than_a_narrow_screen(self):
        self.page.emulate(390)
        for view in (*VIEWS, "kernel=2&base=none"):
            self.visit(view)
            self.assertLessEqual(self.page.evaluate("document.documentElement.scrollWidth"), 390)
            wide = self.page.each(
                "section:not(#metrics) .scroll, .box", "e.scrollWidth > e.clientWidth + 1 && e.innerText"
            )
            self.assertEqual([text for text in wide if text], [])
        self.visit("")
        self.assertRegex(self.page.text("#kernels"), r"spmv_csr\s+Bound: \w+")

    def tab_to(self, selector):
        for _ in range(200):
            self.page.press("Tab")
            if self.page.count(f"{selector}:focus"):
                self.assertEqual(self.page.each(":focus", "getComputedStyle(e).outlineStyle"), ["solid"])
                return
        self.fail(f"Tab never reaches {selector}")

    def test_the_keyboard_alone_sorts_picks_explains_and_opens(self):
        self.tab_to("#kernels .sort")
        for _ in range(2):
            self.page.press("Enter")
        self.tab_to("#kernels tbody a")
        self.page.press("Enter")
        self.assertRegex(self.page.text("#subject h2"), "^#5 ")
        self.tab_to("#advice .term")
        self.page.press("Enter")
        self.assertEqual(self.page.count("#advice .about"), 1)
        self.tab_to('#roofline [data-kernel="1"]')
        self.assertRegex(self.page.text("#roofline .readout"), "^#1 ")
        self.page.press("Enter")
        self.assertRegex(self.page.text("#subject h2"), "^#1 ")
        self.tab_to(".panel > summary")
        self.page.press("Enter")
        self.assertEqual(len(self.rows("0.1")), 1)
        self.visit("")
        self.tab_to("#picker")
        for _ in range(2):
            self.page.press("ArrowDown")
        self.assertRegex(self.page.text("#subject h2"), "^#1 ")
