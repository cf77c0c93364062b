"""`wavemeter explain` and the list of metrics."""

import os

from catalog_support import CatalogTest


class Explain(CatalogTest):
    def explain(self, *arguments):
        return self.wavemeter("explain", *arguments, env={**os.environ, "COLUMNS": "400"}).stdout

    def test_it_gives_the_meaning_the_formula_and_the_counters(self):
        text = self.explain("l2.hit_rate", "--arch", "gfx90a")
        self.assertIn("l2.hit_rate [%] on gfx90a\nShare of L2 requests", text)
        self.assertIn("l2.hit_rate = 100 * TCC_HIT_sum / (TCC_HIT_sum + TCC_MISS_sum)", text)
        self.assertIn("17.1.2 Hit Rate", text)
        self.assertRegex(text, r"Counters +TCC_HIT_sum\n +TCC_MISS_sum\n")
        self.assertEqual(self.explain("17.1.2", "--arch", "gfx90a"), text)

    def test_it_follows_keys_to_the_archs_own_counters(self):
        self.assertIn("= TCC_BUBBLE_sum", self.explain("fabric.read_bandwidth", "--arch", "gfx942"))
        self.assertNotIn("TCC_BUBBLE", self.explain("fabric.read_bandwidth", "--arch", "gfx950"))

    def test_without_an_arch_it_shows_each_different_definition(self):
        headings = [line for line in self.explain("l2.bandwidth").splitlines() if line.startswith("l2.")]
        archs = [heading.partition(" on ")[2] for heading in headings]
        self.assertEqual(
            archs, ["gfx906, gfx908", "gfx90a, gfx940, gfx941, gfx942, gfx950", "gfx1150, gfx1151, gfx1152, gfx1153"]
        )

    def test_a_metric_that_the_arch_lacks(self):
        self.assertIn("not on this arch", self.explain("vl1d.latency", "--arch", "gfx942"))

    def test_with_a_profile_it_gives_each_inputs_value(self):
        path = self.profile("gfx90a", {"TCC_REQ_sum": 1000}, {"TCC_REQ_sum": 3000})
        text = self.explain("l2.bandwidth", "-p", path)
        for line in (r"/ Duration +256.00", r"l2.peak_bandwidth +512.00", r"TCC_REQ_sum +2,000.00", r"chan +4.00"):
            self.assertRegex(text, line + "\n")
        self.assertRegex(self.explain("l2.bandwidth", "-p", path, "-d", 1), r"TCC_REQ_sum +3,000.00")

    def test_it_says_why_an_input_is_missing(self):
        text = self.explain("l2.hit_rate", "-p", self.profile("gfx90a", {"TCC_HIT_sum": 5}))
        self.assertRegex(text, r"TCC_HIT_sum +5.00\n +TCC_MISS_sum +n/a +.*not collected")

    def test_inputs_come_from_the_pass_that_the_metric_uses(self):
        level = [{"GRBM_GUI_ACTIVE": 100, "SQ_ACCUM_PREV_HIRES": 700}]
        path = self.profile("gfx90a", {"GRBM_GUI_ACTIVE": 500}, passes={"SQ_LEVEL_WAVES": level})
        text = self.explain("wave.occupancy", "-p", path)
        self.assertRegex(text, r"/ clock.cycles +7.00\n")
        self.assertRegex(text, r"\$num_xcd +100.00\n")
        self.assertRegex(text, r"GRBM_GUI_ACTIVE +100.00\n")

    def test_one_channel(self):
        path = self.profile("gfx90a", {f"TCC_REQ[{i}]": 10 * i for i in range(4)})
        for block in ("channel.requests[3]", "18.3.3"):
            self.assertRegex(self.explain(block, "-p", path), r"Counters +TCC_REQ\[3] +30.00\n")

    def test_a_users_metric_stays_text(self):
        mine = self.write("mine.wm", 'metric my.twice [%] "Twice \u202eover."\n  = 2 *  # why not\n    l2.hit_rate\n')
        text = self.explain("my.twice", "--arch", "gfx942", "--metrics", mine)
        self.assertIn("my.twice = 2 * l2.hit_rate\n", text)
        self.assertIn("TCC_MISS_sum\n", text)
        self.assertNotIn("\u202e", text)

    def test_a_cell_of_an_amd_panel_file(self):
        table = "{id: 701, title: T, header: {metric: Metric, avg: Avg}, metric: {Pairs: {avg: AVG(SQ_WAVES / 2)}}}"
        self.write("panels/7.yaml", f"Panel Config: {{id: 700, title: P, data source: [{{metric_table: {table}}}]}}")
        text = self.explain("7.1.0", "-p", self.profile("gfx90a", {"SQ_WAVES": 8}), "--config-dir", "panels")
        self.assertRegex(text, r"Pairs \(Avg\) = AVG\(SQ_WAVES / 2\) +4.00\nCounters +SQ_WAVES +8.00\n")

    def test_bad_requests(self):
        for arguments, message in (
            (["l2.hit_rat"], "l2.hit_rate"),
            (["l2.hit_rat", "--arch", "gfx942"], "l2.hit_rate"),
            (["17.1.2"], "needs an arch"),
            (["l2.hit_rate", "--arch", "gfx1"], "gfx942"),
            (["l2.hit_rate[2]"], "not a per-channel metric"),
            (["channel.reads[128]"], "from 0 to 127"),
            (["l2.hit_rate", "-k", "0"], "needs a profile"),
            (["l2.hit_rate", "--nodes", "a"], "needs a profile"),
            (["1", "--arch", "gfx942"], "no metrics"),
        ):
            with self.subTest(arguments=arguments):
                self.assertIn(message, self.wavemeter("explain", *arguments, status=2).stderr)


class Listing(CatalogTest):
    def test_it_needs_no_profile(self):
        text = self.wavemeter("analyze", "--list-metrics", "gfx942").stdout
        self.assertRegex(text, r"\n17 +L2 Cache\n17.1 +L2 Speed-of-Light\n")
        self.assertRegex(text, r"\n17.1.2 +Hit Rate +l2.hit_rate +%\n")
        self.assertRegex(text, r"\n3.1.25 +VL1 Lat +vl1d.latency +not on this arch\n")

    def test_a_per_channel_row_is_listed_once_per_key(self):
        rows = [(row["metric_id"], row["key"]) for row in self.listing("gfx90a", "-b", "18.4") if row["key"]]
        self.assertEqual(rows, [("18.4.N", f"channel.{kind}") for kind in ("reads", "writes", "atomics")])

    def test_it_has_the_metrics_that_no_panel_shows(self):
        self.assertIn("fabric.read_bytes", {row["key"] for row in self.listing("gfx90a")})
