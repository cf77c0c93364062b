"""Replays a profile through the fake SDK, and expects what `analyze` and `advise` say of the profile itself."""

import json

from agreeing_copy import agreeing_copy
from sdk_support import SdkTest
from support import SHARED, needs_shared

PANELS = [2, 3, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16, 17]


def verdicts(advice):
    return {
        kernel["name"]: [finding["rule"] for finding in (kernel["bound"], *kernel["findings"]) if finding]
        for kernel in advice["kernels"]
    }


@needs_shared
class Replay(SdkTest):
    def setUp(self):
        super().setUp()
        agreeing_copy(SHARED / "workloads/dense_gfx942", self.tmp / "dense")

    def expected(self, blocks, *selection):
        advice = self.wavemeter("advise", "-p", "dense", *selection, "--format", "json").stdout
        return self.cells("-p", "dense", "--by", "kernel", *selection, "-b", *blocks), json.loads(advice)

    def test_measure(self):
        cells, advice, _ = self.reported("measure", "dense", *PANELS, "advice")
        expected, advised = self.expected(PANELS)
        self.assert_same_cells(cells, expected, least=2000)
        self.assertEqual(verdicts(advice), verdicts(advised))
        self.assertTrue(any(verdicts(advice).values()))

    def test_measure_by_channel(self):
        cells, _, _ = self.reported("channels", "dense", 18, "advice")
        self.assert_same_cells(cells, self.expected([18])[0], least=5000)

    def test_the_tool_on_like_launches(self):
        for blocks, how, least in (PANELS, [], 700), ([18], ["channels"], 1500):
            prefix = f"{len(blocks)}-"
            variables = {"WAVEMETER_BLOCKS": " ".join(map(str, blocks)), "WAVEMETER_SUMMARY": prefix}
            self.preloaded("replay", "dense", 2, *how, **variables)
            cells, advice, _ = self.reported("merge", *self.tmp.glob(f"{prefix}*"))
            expected, advised = self.expected(blocks, "-d", 2)
            # One launch has no deviation, and many like ones have none but for rounding.
            deviations = [cell for cell in cells if cell["column"] == "Std Dev" and cell["value"]]
            self.assertLess(max((float(cell["value"]) for cell in deviations), default=0), 1e-9)
            for cell in deviations:
                cell["value"] = ""
            self.assert_same_cells(cells, expected, least)
            if not how:
                self.assertEqual(verdicts(advice), verdicts(advised))
