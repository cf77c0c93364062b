"""The charts of one kernel."""

import math
import statistics

from dispatch_files import dispatch, wide
from page_support import PageTest, number
from support import SHARED, needs_shared


class KernelView(PageTest):
    def sheet(self, kernel, key):
        return next(each for each in self.advice("-p", "sample", "-k", kernel)[0]["tables"] if each["key"] == key)

    def widths(self, table):
        return self.page.each(f'[data-table="{table}"] .filled', "100 * e.offsetWidth / e.parentNode.offsetWidth")

    def test_speed_of_light_bars_are_the_kernels_own(self):
        self.show("-p", "sample")
        for kernel in (0, 2):
            self.page.choose("#picker", kernel)
            rows = self.report("-p", "sample", "-k", kernel, "-b", "2.1")["runs"][0]["tables"][0]["rows"]
            shares = {row["name"]: row["values"][0][2] for row in rows if row["values"][0][2] is not None}
            shown = self.rows("speed-of-light")
            self.assertEqual([row["Metric"] for row in shown], list(shares))
            for row, width, share in zip(shown, self.widths("speed-of-light"), shares.values()):
                self.assert_close(number(row["Of peak"]), share, absolute=0.005)
                self.assert_close(width, min(share, 100), absolute=1)

    def test_roofline_points_lie_where_their_values_say(self):
        self.show("-p", "sample")
        model = self.report("-p", "sample", "-b", 4)["runs"][0]["roofline"]
        grid = self.page.each("#roofline .grid", 'e.getAttribute("d")')
        labels = self.page.each("#roofline .plot > text", "e.textContent")
        columns = [float(line[1:].split()[0]) for line in grid if "V" in line]
        lines = [float(line.split()[1].split("H")[0]) for line in grid if "H" in line]
        least_intensity, least_performance = float(labels[0]), float(labels[len(columns)])
        for kernel in model["kernels"]:
            mark = self.page.each(f'#roofline [data-kernel="{kernel["id"]}"] .level0', 'e.getAttribute("d")')[0]
            x, y = map(float, mark[1:].split("m")[0].split())
            across = math.log10(kernel["points"][0]["intensity"] / least_intensity)
            self.assertAlmostEqual((x - columns[0]) / (columns[1] - columns[0]), across, delta=0.01)
            up = math.log10(kernel["performance"] / least_performance)
            self.assertAlmostEqual((y - lines[0]) / (lines[1] - lines[0]), up, delta=0.01)

    def test_a_roofline_point_can_be_hovered_and_picked(self):
        self.show("-p", "sample")
        self.page.point_at('#roofline [data-kernel="1"] .level0')
        self.assertRegex(self.page.text("#roofline .readout"), r"^#1 sgemm.* 16k GFLOP/s.* 153 \(HBM\)\. That is 70.5%")
        self.page.click('#roofline [data-kernel="1"] .level0')
        self.assertRegex(self.page.text("#subject h2"), "^#1 sgemm")
        self.assertEqual(self.page.each("#roofline .picked", "e.dataset.kernel"), ["1"])
        self.assertEqual(self.page.count("#roofline .dimmed"), 5)

    @needs_shared
    def test_so_can_one_of_a_crowd(self):
        self.show("-p", SHARED / "workloads/v1_mixbench_mi200")
        kernels = self.report("-p", SHARED / "workloads/v1_mixbench_mi200", "-b", 4)["runs"][0]["roofline"]["kernels"]
        slowest = min((each for each in kernels if each["performance"]), key=lambda each: each["performance"])
        self.assertEqual(self.page.count(f'#roofline [data-kernel="{slowest["id"]}"]'), 0)
        self.page.point_at("#roofline .plot")
        box = self.page.each(".crowd .level0", "e.getBoundingClientRect().toJSON()")[0]
        corner = {"x": box["left"] + 5, "y": box["bottom"] - 5}
        self.page.call("Input.dispatchMouseEvent", type="mouseMoved", **corner)
        self.assertRegex(self.page.text("#roofline .readout"), f"^#{slowest['id']} ")
        self.page.click_at(corner)
        self.assertRegex(self.page.text("#subject h2"), f"^#{slowest['id']} ")

    def test_the_memory_chart_is_coloured_by_the_loads_of_the_advice(self):
        self.show("-p", "sample")
        self.assertEqual(self.page.count("#memory .loads"), 0)
        for kernel, hottest in ((0, "HBM"), (2, "Compute units"), (3, "LDS")):
            self.page.choose("#picker", kernel)
            hit_rate = self.value("sample", "l2.hit_rate", "-k", kernel)
            self.assertEqual(self.page.text('#memory [data-key="l2.hit_rate"] dd'), f"{hit_rate:.3g}%")
            loads = {row["keys"][0]: row["values"][0] for row in self.sheet(kernel, "loads.all")["rows"]}
            shown = self.page.each("#memory .loads > div", "[e.dataset.key, e.lastChild.textContent]")
            self.assertEqual(len(shown), 8)
            for key, text in shown:
                self.assert_close(number(text), loads[key], absolute=0.51)
            boxes = dict(self.page.each("#memory .box:has(.loads)", "[e.firstChild.textContent, e.className]"))
            self.assertEqual(max(boxes, key=boxes.get), hottest)
            colours = self.page.each("#memory .box:has(.loads)", "getComputedStyle(e).backgroundColor")
            self.assertEqual(len(set(colours)), len(set(boxes.values())))

    def test_the_instruction_mix_has_the_kinds_that_occurred(self):
        self.show("-p", "sample", at="kernel=2")
        rows = self.report("-p", "sample", "-k", 2, "-b", "10.1")["runs"][0]["tables"][0]["rows"]
        counts = {row["name"]: row["values"][0][0] for row in rows if row["values"][0][0]}
        self.assertEqual({line["Kind"]: float(line["Avg"]) for line in self.copied("mix.10.1")}, counts)
        for width, count in zip(self.widths("mix.10.1"), counts.values()):
            self.assert_close(width, 100 * count / max(counts.values()), absolute=1)
        self.assertEqual([row["Kind"] for row in self.rows("mix.10.4")], ["MFMA-F16"])

    def test_where_a_waves_cycles_go(self):
        self.show("-p", "sample", at="kernel=0")
        expected = self.sheet(0, "waves.time")["rows"]
        self.assertEqual(len(self.rows("waves.time")), 3)
        for row, width, line in zip(self.rows("waves.time"), self.widths("waves.time"), expected):
            self.assertEqual(list(row.values())[:2], [line["name"], f"{line['values'][0]:.2f}"])
            self.assert_close(width, line["values"][0], absolute=1)

    def test_occupancy_names_its_limiter_and_the_next_step(self):
        self.show("-p", "sample")
        for kernel, limiter in ((0, "Only the CU's slots (32"), (5, "The grid"), (2, "Registers (12 waves/CU)")):
            self.page.choose("#picker", kernel)
            self.assertIn(f"Occupancy is limited by: {limiter}", self.page.text("#sheet-occupancy"))
        registers = self.rows("occupancy.limits")[0]
        self.assertEqual(
            [registers[name] for name in ("Waves per CU", "Next step", "Must go")], ["12", "16", "40 registers"]
        )

    def launches(self, times):
        self.write("run.csv", wide([dispatch(10 + i, duration=time, SQ_WAVES=1) for i, time in enumerate(times)]))
        self.show("-p", "run.csv", at="open=launches")
        return self.page.each(
            "#launches .step", "Math.max(...[...e.children].slice(1).map((bar) => bar.getBBox().height))"
        )

    def test_a_slow_launch_stands_out(self):
        heights = self.launches([1000, 1100, 9000, 1050])
        self.assertEqual([round(9000 * height / heights[2], -1) for height in heights], [1000, 1100, 9000, 1050])
        self.assertEqual(self.page.count("#launches .outlier"), 1)
        self.assertEqual(
            self.page.text("#launches .readout"), "The median is 1.075 µs, and the slowest, dispatch 12, took 9.000 µs."
        )
        self.page.point_at("#launches .step")
        self.assertEqual(self.page.text("#launches .readout"), "Launch 1, dispatch 10, took 1.000 µs.")

    def test_it_still_does_among_a_thousand(self):
        times = [1000 + i % 7 for i in range(1003)]
        times[777] = 50_000
        heights = self.launches(times)
        lines = self.copied("launches")
        self.assertEqual((len(heights), heights.index(max(heights)), lines[-1]["Launch"]), (92, 70, "1,002 to 1,003"))
        self.assertEqual(list(lines[70].values()), ["771 to 781", "787", "1000", "50000"])
        self.assertIn(f"median is {statistics.median(times) / 1000} µs", self.page.text("#launches"))

    def test_a_page_by_dispatch_has_the_sorted_dispatches_and_still_the_kernels(self):
        flags = ("-p", "sample", "--by", "dispatch", "--sort", "kernel.duration", "--top", 3)
        self.show(*flags)
        groups = self.report(*flags, "-b", "l2.hit_rate")["runs"][0]["groups"]
        self.assertEqual(
            [row["Dispatch"] for row in self.rows("groups")], [f"Dispatch {each['name']}" for each in groups]
        )
        self.assertIn("Only 3 of 24 dispatches", self.page.text("#left-out"))
        self.page.click("#groups a")
        hit_rate = self.value("sample", "l2.hit_rate", "-d", groups[0]["name"])
        self.assertEqual(self.page.text('#memory [data-key="l2.hit_rate"] dd'), f"{hit_rate:.3g}%")
        self.page.click("#subject p a")
        self.assertIn("by dispatch, not by kernel", self.page.text("#subject"))
        self.assertEqual(self.page.count("#advice"), 1)
