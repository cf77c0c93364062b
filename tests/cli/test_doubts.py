"""Doubtful counters, counters that stand in for others, and what is said beside a value."""

import json

from catalog_support import CatalogTest, dense_dispatches

FLOP_COUNTERS = [
    *(f"SQ_INSTS_VALU_{kind}_F{bits}" for kind in ("ADD", "MUL", "TRANS", "FMA") for bits in (16, 32, 64)),
    *(f"SQ_INSTS_VALU_MFMA_MOPS_{kind}" for kind in ("BF16", "F16", "F32", "F64")),
]
NO_FLOPS = dict.fromkeys(FLOP_COUNTERS, 0)


class Said(CatalogTest):
    def evaluated(self, path, formula, *flags):
        done = self.wavemeter("eval", "-p", path, "-e", formula, *flags)
        return None if done.stdout == "n/a\n" else float(done.stdout), done.stderr


class Doubts(Said):
    def test_counters_that_are_zero_throughout_get_one_warning(self):
        zeros = {"SQ_WAVES": 0, "SQ_WAVE_CYCLES": 0, "GRBM_GUI_ACTIVE": 0, "SQ_INSTS_VALU": 0}
        path = self.profile("gfx90a", zeros, zeros)
        [warning] = self.json("-p", path)["warnings"]
        self.assertRegex(warning, "zero for SQ_WAVES, SQ_WAVE_CYCLES, GRBM_GUI_ACTIVE,.*stable_std")
        self.assertIn("zero for SQ_WAVES,", self.evaluated(path, "SQ_INSTS_VALU / $denom", "-n", "per_wave")[1])
        self.assertEqual(self.evaluated(path, "SQ_INSTS_VALU"), (0, ""))

    def test_one_launch_at_zero_is_named_only_where_it_stands_alone(self):
        path = self.profile("gfx90a", {"SQ_WAVES": 0}, {"SQ_WAVES": 4})
        self.assertEqual(self.json("-p", path)["warnings"], [])
        self.assertRegex(self.json("-p", path, "--by", "dispatch")["warnings"][0], "^in 1 of 2 groups, every")

    def test_an_impossible_clock(self):
        def said(cycles, formula="kernel.cycles"):
            return self.evaluated(self.profile("gfx942", {"GRBM_GUI_ACTIVE": 8 * cycles}, num_xcd=8), formula)[1]

        self.assertIn("a clock of 22 GHz", said(22_000))
        self.assertIn("a clock of 3 GHz", said(3000))
        self.assertEqual(said(2900), "")
        self.assertEqual(said(22_000, "Duration"), "")

    def test_warnings_reach_every_format_once(self):
        path, other = (self.profile("gfx908", {"SQ_WAVES": 0}, gpu_model="MI100", max_mclk=44) for _ in range(2))
        for command in (["analyze"], ["analyze", "-p", other], ["advise", "--metrics", self.rule_about_waves()]):
            formats = ("txt", "md", "json", "html") if command[0] == "analyze" else ("txt", "md", "json")
            runs = 1 + command.count("-p")
            for words in ("no real launch does", "may be a temperature"):
                with self.subTest(command=command, words=words):
                    done = self.wavemeter(*command, "-p", path)
                    self.assertEqual((done.stdout.count(words), done.stderr.count(words)), (0, runs))
                    for ending in formats:
                        self.wavemeter(*command, "-p", path, "-q", "-o", f"out.{ending}")
                        text = " ".join((self.tmp / f"out.{ending}").read_text(encoding="utf-8").split())
                        self.assertGreaterEqual(text.count(words), runs, ending)

    def rule_about_waves(self):
        return self.write("waves.wm", 'rule my.few "Few waves" when SQ_WAVES < 9 try "More."')


class Notes(Said):
    def notes(self, path, *flags):
        return {(c["key"] or c["metric_id"], c["column"]): c["note"] for c in self.cells("-p", path, *flags)}

    def test_flops_and_fabric_traffic_say_what_they_count(self):
        for arch, has_cache in (("gfx90a", False), ("gfx942", True), ("gfx950", True)):
            notes = self.notes(self.profile(arch, *dense_dispatches(arch)))
            for cell in (
                ("valu.flops", "Avg"),
                ("ops.f16", "Max"),
                ("ops.floating_point", "Avg"),
                ("4.1.0", "Performance"),
            ):
                self.assertIn("packed", notes[cell])
            for cell in (("valu.flops", "Peak"), ("ops.f64", "Avg"), ("mfma.flops_f16", "Avg")):
                self.assertNotIn("packed", notes[cell])
            for cell in (("fabric.write_bandwidth", "Avg"), ("fabric.hbm_reads", "Avg"), ("4.1.0", "HBM Intensity")):
                self.assertEqual("Infinity Cache" in notes[cell], has_cache, cell)

    def test_the_memory_chart_has_its_notes_wherever_it_is_drawn(self):
        path = self.profile("gfx942", *dense_dispatches("gfx942"))
        drawn = self.wavemeter("analyze", "-p", path, "-b", 3, "--save-svg", "figures").stdout
        for text in (drawn, (self.tmp / "figures/memory_chart.svg").read_text(encoding="utf-8")):
            self.assertIn("Note on HBM Rd, HBM Wr: fabric traffic includes", text)

    def test_a_point_above_its_roof_says_why(self):
        def note(fmas):
            traffic = {"FETCH_SIZE": 1, "WRITE_SIZE": 1}
            path = self.profile("gfx90a", {**NO_FLOPS, **traffic, "SQ_INSTS_VALU_FMA_F32": fmas})
            self.wavemeter("analyze", "-p", path, "-o", "page.html")
            page = (self.tmp / "page.html").read_text(encoding="utf-8")
            return self.notes(path, "-b", 4)["4.1.0", "Pct of Roof"], "above the roof: the clock" in page

        self.assertEqual(note(120_000), ("", False))
        said, is_on_page = note(121_000)
        self.assertRegex(said, "^above the roof: the clock may")
        self.assertTrue(is_on_page)

    def test_advice_keeps_the_notes_of_its_evidence(self):
        path = self.profile("gfx942", {"FETCH_SIZE": 900, "WRITE_SIZE": 0})
        [kernel] = json.loads(self.wavemeter("advise", "-p", path, "--format", "json").stdout)["kernels"]
        self.assertEqual(kernel["bound"]["rule"], "bound.hbm")
        notes = {metric["key"]: metric["note"] for metric in kernel["bound"]["metrics"]}
        self.assertRegex(notes["fabric.read_bandwidth"], "FETCH_SIZE.*Infinity Cache")
        self.assertIn("Note on fabric.read_bandwidth: from the", self.wavemeter("advise", "-p", path).stdout)


class StandIns(Said):
    def test_derived_counters_fill_the_metrics(self):
        for counter, count, key, expected in (
            ("FETCH_SIZE", 2.5, "fabric.read_bytes", 2560),
            ("FetchSize", 2000, "fabric.read_bandwidth", 2048),
            ("WRITE_SIZE", 3, "fabric.write_bytes", 3072),
            ("WriteSize", 3, "fabric.write_bytes", 3072),
            ("L2CacheHit", 62.5, "l2.hit_rate", 62.5),
            ("VALUBusy", 12.5, "valu.utilization", 12.5),
            ("VALUUtilization", 75, "valu.active_threads", 48),
            ("MemUnitBusy", 88, "ta.utilization", 88),
        ):
            with self.subTest(counter=counter):
                value, said = self.evaluated(self.profile("gfx90a", {counter: count}), key)
                self.assertEqual(value, expected)
                self.assertIn(f"from the derived counter {counter}", said)
                self.assertNotIn("warning", said)

    def test_raw_counters_go_first_and_are_what_is_asked_for(self):
        path = self.profile("gfx90a", {"TCC_HIT_sum": 3, "TCC_MISS_sum": 1, "L2CacheHit": 10})
        self.assertEqual(self.evaluated(path, "l2.hit_rate"), (75, ""))
        self.assertIn("SQ_ACTIVE_INST_VALU was not collected", self.evaluated(path, "valu.utilization")[1])

    def test_a_kernel_with_busy_address_units_is_not_called_latency_bound(self):
        def advice(busy):
            counters = {"FETCH_SIZE": 1, "WRITE_SIZE": 1, "VALUBusy": 5, "MfmaUtil": 0, "MemUnitBusy": busy}
            path = self.profile(
                "gfx90a", {**counters, "LDS_Per_Workgroup": 0, "Grid_Size": 2**20, "End_Timestamp": 10**6}
            )
            return self.wavemeter("advise", "-p", path).stdout

        self.assertEqual(("bound.latency" in advice(10), "bound.latency" in advice(96)), (True, False))

    def test_a_share_of_time_is_not_taken_for_conflicts_per_access(self):
        self.assertIsNone(self.value(self.profile("gfx90a", {"LDSBankConflict": 40}), "lds.conflicts_per_access"))

    def test_derived_counters_that_may_be_low(self):
        self.assertIn(
            "half of the bytes", self.evaluated(self.profile("gfx950", {"FETCH_SIZE": 1}), "fabric.read_bytes")[1]
        )
        self.assertIn("several XCDs", self.evaluated(self.profile("gfx942", {"VALUBusy": 1}), "valu.utilization")[1])

    def test_total_flops_without_the_narrow_types(self):
        counters = {**NO_FLOPS, "SQ_INSTS_VALU_ADD_F64": 10}
        value, said = self.evaluated(self.profile("gfx942", counters), "ops.floating_point")
        self.assertEqual((value, said.count("MOPS_F8 was not collected")), (640, 1))

        value, said = self.evaluated(
            self.profile("gfx950", {**counters, "SQ_INSTS_VALU_MFMA_MOPS_F8": 1}), "ops.floating_point"
        )
        self.assertEqual((value, "MOPS_F8" in said, "MOPS_F6F4" in said), (640 + 512, False, True))

        self.assertEqual(self.json("-p", self.profile("gfx942", {"SQ_INSTS_VALU_ADD_F64": 10}))["warnings"], [])
