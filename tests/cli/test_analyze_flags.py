"""Each flag of `analyze`, in AMD's spellings too, on the synthetic sample."""

import csv
import json
import re
import shutil

from small_profile import write_profile
from support import ProgramTest, SampleTest

PANEL_FILE = """\
Panel Config:
  id: 900
  title: Mine
  data source:
  - metric_table:
      id: 901
      title: Waves
      header: {metric: Metric, avg: Avg, unit: Unit}
      metric:
        Twice: {avg: AVG(2 * SQ_WAVES), unit: waves}
"""


class Selecting(SampleTest):
    def dispatches(self, *flags):
        cells = self.cells("-p", "sample", "-b", "0.2", "--max-stat-num", 0, *flags)
        return [int(cell["value"]) for cell in cells if cell["column"] == "Dispatch_ID"]

    def test_kernels_and_dispatches(self):
        for flags, expected in (
            ("-k 5", [5, 11, 17, 21]),
            ("--kernel 2 4", [2, 4, 8, 10, 14, 16]),
            ("-d 2 5", [2, 5]),
            ("--dispatch 2-4", [2, 3, 4]),
            ("-d >21", [22, 23]),
            ("--kernel-name ^void.[sh]gemm --launch 2-3", [7, 8, 13, 14]),
            ("--gpu-id 0 -k 0 -d 0-6", [0, 6]),
        ):
            self.assertEqual(self.dispatches(*flags.split()), expected, flags)

    def test_a_value_that_matches_nothing_is_an_error(self):
        for flags in ("-k 6", "-d 24", "--gpu-id 1", "--kernel-name nothing", "--launch 7", "-k 0 -d 1", "--nodes a"):
            self.assertEqual(self.analyze(*flags.split(), status=2).stdout, "", flags)

    def test_blocks_in_every_spelling(self):
        for flag in ("-b", "--block", "--metric"):
            cells = self.cells("--path", "sample", flag, "17.1.2")
            self.assertEqual([cell["key"] for cell in cells], ["l2.hit_rate"])
        self.assertEqual({cell["key"] for cell in self.cells("-p", "sample", "-b", "l2.hit_rate")}, {"l2.hit_rate"})
        self.assertEqual({cell["key"][:4] for cell in self.cells("-p", "sample", "-b", "lds")}, {"lds."})
        self.assertEqual({cell["metric_id"][:3] for cell in self.cells("-p", "sample", "-b", "L2 Cache")}, {"17."})
        self.assertIn("did you mean l2.hit_rate", self.analyze("-b", "l2.hit_rat", status=2).stderr)


class Computing(SampleTest):
    def average(self, block, *flags):
        cell = next(cell for cell in self.cells("-p", "sample", "-b", block, *flags) if cell["column"] == "Avg")
        return float(cell["value"]), cell["unit"]

    def test_normalization(self):
        for flag, unit, divisor in (
            ("-n", "wave", "SUM(SQ_WAVES)"),
            ("--normal-unit", "cycle", "SUM(GRBM_GUI_ACTIVE)"),
            ("-n", "second", "(SUM(Duration) / 1e9)"),
            ("-n", "kernel", "SUM(1)"),
        ):
            value, shown = self.average("branch.instructions", flag, f"per_{unit}")
            self.assertAlmostEqual(value / self.value("sample", f"SUM(SQ_INSTS_BRANCH) / {divisor}"), 1)
            self.assertEqual(shown, f"instructions per {unit}")

    def test_the_time_unit_converts_times_only(self):
        nanoseconds, _ = self.average("7.2.0")
        for flag, unit, size in (("-t", "us", 1e3), ("--time-unit", "ms", 1e6), ("-t", "s", 1e9)):
            value, shown = self.average("7.2.0", flag, unit)
            self.assertAlmostEqual(value * size / nanoseconds, 1)
            self.assertEqual(shown, unit)
        self.assertEqual(self.average("17.1.3", "-t", "s"), self.average("17.1.3"))

    def test_averaging(self):
        rate = "100 * TCC_HIT_sum / (TCC_HIT_sum + TCC_MISS_sum)"
        pooled, mean = (self.average("17.1.2", "--average", how)[0] for how in ("pooled", "mean"))
        self.assertAlmostEqual(pooled, self.value("sample", "100 * SUM(TCC_HIT) / SUM(TCC_HIT + TCC_MISS)"))
        self.assertAlmostEqual(mean, self.value("sample", f"AVG({rate})"))
        self.assertGreater(abs(pooled - mean), 1)

    def test_specs_correction(self):
        self.assertEqual(self.average("17.1.5", "--specs-correction", "hbm_bw:1000")[0], 1000)
        self.assertAlmostEqual(self.average("17.1.5", "--specs-correction", "max_mclk:800")[0], 819.2)

    def test_the_machine_can_come_from_flags(self):
        (self.tmp / "sample/sysinfo.csv").unlink()
        self.assertIn("--arch", self.analyze().stderr)
        self.assertGreater(self.average("17.1.2", "--arch", "gfx90a")[0], 0)
        self.assertEqual(self.average("17.1.5", "--gpu", "MI210")[0], 1638.4)

    def test_own_metrics_and_amd_panel_files(self):
        expected = self.value("sample", "2 * SQ_WAVES")
        self.write("mine.wm", 'metric my.twice [waves] "Twice the waves." = 2 * SQ_WAVES')
        self.assertEqual(self.average("my.twice", "--metrics", "mine.wm")[0], expected)
        self.write("panels/0900_mine.yaml", PANEL_FILE)
        self.assertEqual(self.average("9.1.0", "--config-dir", "panels")[0], expected)

    def test_threads_change_nothing(self):
        self.assertEqual(self.cells("-p", "sample", "--threads", 1), self.cells("-p", "sample", "--threads", 3))


class Grouping(ProgramTest):
    def assert_groups_equal_selections(self, path, by, flag):
        grouped = self.cells("-p", path, "-b", "7.2.0", "17.1.2", "--by", by)
        names = list(dict.fromkeys(cell["group"] for cell in grouped))
        self.assertGreater(len(names), 1)
        for name in names:
            alone = self.cells("-p", path, "-b", "7.2.0", "17.1.2", flag, name)
            self.assertEqual([{**cell, "group": ""} for cell in grouped if cell["group"] == name], alone)

    def test_each_group_has_the_values_of_its_selection(self):
        for rank, hits in enumerate((10, 90)):
            counters = write_profile(self.tmp / f"app/rank{rank}", hits=hits) / "pmc_perf.csv"
            counters.write_text(counters.read_text().replace('",0,', f'",{rank},'))
        self.assert_groups_equal_selections("app/rank0", "kernel", "--kernel-name")
        self.assert_groups_equal_selections("app/rank0", "dispatch", "-d")
        self.assert_groups_equal_selections("app", "gpu", "--gpu-id")
        self.assert_groups_equal_selections("app", "node", "--nodes")
        self.assertEqual(self.wavemeter("analyze", "-p", "app", "--list-nodes").stdout, "rank0\nrank1\n")

    def test_text_says_when_kernels_are_mixed(self):
        write_profile(self.tmp / "app")
        self.assertIn("mix 2 kernels", self.wavemeter("analyze", "-p", "app").stdout)
        self.assertNotIn("mix", self.wavemeter("analyze", "-p", "app", "-k", 0).stdout)
        side_by_side = self.wavemeter("analyze", "-p", "app", "-b", "7.2.0", "--by", "kernel").stdout
        self.assertRegex(side_by_side, r"Kernel Time +ns +101\.00 +100\.00")


class Showing(SampleTest):
    def row(self, *flags):
        """The cells of the line of 7.2.0, after its id."""
        line = re.search(r"^7\.2\.0 +(.*)", self.analyze("-k", 0, "-b", "7.2.0", *flags).stdout, re.MULTILINE)
        return re.split(r"  +", line[1])

    def test_decimals_and_columns(self):
        self.assertEqual(self.row(), ["Kernel Time", "615,810.33", "601,308.00", "637,450.00", "ns"])
        self.assertEqual(self.row("--cols", 0, 3, "--decimal", 0), ["Kernel Time", "637,450"])
        self.assertEqual(self.row("--cols", 1, "--decimal", 4), ["615,810.3333"])
        self.assertEqual(len(self.row("--include-cols", "Description")), 6)
        self.analyze("-b", "7.2.0", "--cols", 9, status=2)

    def test_lists_of_kernels(self):
        for flag in ("--list-stats", "--list-kernels"):
            listed = self.analyze(flag).stdout
            self.assertEqual(listed.count("stream_triad"), 1 + 6)
            self.assertIn("3,694,862.00", listed)
            self.assertNotIn("Hit Rate", listed)
        for flag in ("--max-stat-num", "--max-kernel-num"):
            self.assertEqual(len({cell["metric"] for cell in self.cells("-p", "sample", "-b", "0.1", flag, 2)}), 2)

    def test_kernel_verbosity(self):
        for level, name in (
            (1, "sgemm_tiled "),
            (2, "void sgemm_tiled<64, 64, 16>(float const*, float const*, float*, int)"),
            (5, "void sgemm_tiled<64, 64, 16>(float const*, float const*, float*, int)"),
        ):
            self.assertIn(name, self.analyze("-b", "0.1", "--kernel-verbose", level, columns=200).stdout)
        self.analyze("--kernel-verbose", 6, status=2)

    def test_a_name_that_stays_mangled_is_shown_by_its_start(self):
        write_profile(self.tmp / "long", kernels=("_ZN2ck4gemmI" + "i" * 1100 + "EEvv",))
        self.assertRegex(self.wavemeter("analyze", "-p", "long", "-b", "0.1").stdout, r"\n0 +ck::gemm ")

    def test_listing_and_explaining_metrics(self):
        self.assertRegex(self.wavemeter("analyze", "--list-metrics", "gfx942").stdout, r"17\.1\.2 .* l2\.hit_rate")
        explained = self.wavemeter("explain", "17.1.2", "-p", "sample").stdout
        self.assertIn("TCC_MISS_sum", explained)
        for flag in ("-g", "--debug"):
            self.assertEqual(self.analyze("-b", "17.1.2", flag).stdout, explained)

    def test_roofline_data_types(self):
        for flag in ("-R", "--roofline-data-type"):
            run = json.loads(self.analyze("-b", 4, flag, "FP64", "--format", "json").stdout)["runs"][0]
            self.assertEqual([ceiling["name"] for ceiling in run["roofline"]["compute"]], ["VALU F64", "MFMA F64"])

    def test_quiet_verbose_and_version(self):
        self.assertIn("has no effect", self.analyze("--format", "csv", "--decimal", 1).stderr)
        for flag in ("-q", "--quiet"):
            self.assertEqual(self.analyze("--format", "csv", "--decimal", 1, flag).stderr, "")
        for flag in ("-V", "--verbose"):
            self.assertIn("opened sample: 24 dispatches", self.analyze(flag).stderr)
        for arguments in (["--version"], ["analyze", "--version"]):
            self.assertRegex(self.wavemeter(*arguments).stdout, r"^wavemeter \d+\.\d+\.\d+\n$")


class Writing(SampleTest):
    def test_the_extension_of_the_output_gives_its_format(self):
        for name, kind in (("a.txt", "text"), ("a.csv", "csv"), ("a.json", "json"), ("a.md", "markdown")):
            self.assertEqual(self.analyze("-b", 2, "-o", name).stdout, "")
            self.assertEqual((self.tmp / name).read_text(), self.analyze("-b", 2, "--format", kind).stdout)
        self.analyze("-b", 2, "--output", "b.csv", "--format", "json")
        self.assertEqual((self.tmp / "b.csv").read_text(), (self.tmp / "a.json").read_text())

    def test_one_file_per_table(self):
        self.analyze("-b", "7.2", "-k", 0, "--save-dfs", "tables")
        with (self.tmp / "tables/7.2_Wavefront_Runtime_Stats.csv").open() as file:
            first = next(csv.DictReader(file))
        self.assertEqual((first["Metric"], first["Max"], first["Unit"]), ("Kernel Time", "637450", "ns"))

    def test_figures(self):
        self.analyze("-b", 3, 4, "--save-svg", "figures")
        self.assertEqual({path.name for path in self.tmp.glob("figures/*")}, {"memory_chart.svg", "roofline.svg"})

    def test_output_format_and_name(self):
        text = self.analyze("-b", "7.2").stdout
        self.assertEqual(self.analyze("-b", "7.2", "--output-format", "stdout").stdout, text)
        self.analyze("-b", "7.2", "--output-format", "txt", "--output-name", "mine")
        self.assertEqual((self.tmp / "mine.txt").read_text(), text)
        self.analyze("-b", "7.2", "--output-format", "csv", "--output-name", "mine")
        self.assertTrue((self.tmp / "mine/7.2_Wavefront_Runtime_Stats.csv").exists())
        self.analyze("--output-format", "db", "--output-name", "mine")
        self.analyze("--output-format", "db", "--output-name", "mine", status=1)
        self.analyze("--output-format", "db", "--output-name", "mine", "--replace")
        self.assertEqual(self.wavemeter("analyze", "--db", "mine.db", "-p", "sample", "-b", "7.2").stdout, text)

    def test_gui_writes_the_page_and_prints_its_path(self):
        printed = self.analyze("--gui").stdout
        self.assertEqual(printed, f"{(self.tmp / 'wavemeter_report.html').resolve()}\n")
        self.assertEqual((self.tmp / printed.strip()).read_text(), self.analyze("--format", "html").stdout)

    def test_a_failed_run_leaves_the_output_as_it_was(self):
        shutil.copytree(self.tmp / "sample", self.tmp / "cut")
        counters = self.tmp / "cut/pmc_perf.csv"
        counters.write_text(counters.read_text()[:-500])
        for name in ("old.txt", "old.csv", "old.json", "old.html"):
            old = self.write(f"out/{name}", "old")
            self.wavemeter("analyze", "-p", "cut", "-o", old, status=1)
            self.analyze("-k", 99, "-o", old, status=2)
            self.assertEqual(old.read_text(), "old")
        self.assertEqual(len(list(self.tmp.glob("out/*")) + list(self.tmp.glob("out/.*"))), 4)

    def test_nothing_is_written_into_a_profile(self):
        (self.tmp / "link").symlink_to("sample")
        for flags in ("-o sample/pmc_perf.csv", "-o link/a.txt", "--save-dfs sample/t", "--save-svg sample"):
            self.assertIn("in the profile", self.analyze(*flags.split(), status=2).stderr)
        self.assertEqual({path.name for path in self.tmp.glob("sample/*")}, {"pmc_perf.csv", "sysinfo.csv"})


class Refusing(SampleTest):
    def test_flags_of_amds_that_have_no_counterpart(self):
        for flag in ("--tui", "--random-port", "--dependency", "--spatial-multiplexing", "--specs", "--mem-level"):
            self.assertIn("not supported", self.analyze(flag, status=2).stderr)

    def test_no_argument_is_dropped(self):
        self.assertIn("did you mean --decimal", self.analyze("--decimals", 3, status=2).stderr)
        self.assertIn("stray", self.analyze("--decimal", 3, "stray", status=2).stderr)
        self.assertIn("twice", self.analyze("-n", "per_wave", "-n", "per_cycle", status=2).stderr)
        self.assertIn("must follow", self.analyze("-k", status=2).stderr)
        self.assertIn("per_wave", self.analyze("-n", "wave", status=2).stderr)
        self.assertIn("cannot be combined", self.analyze("--gui", "--format", "csv", status=2).stderr)
        self.assertIn("--path", self.wavemeter("analyze", status=2).stderr)
        self.assertIn("absent", self.wavemeter("analyze", "-p", "absent", status=1).stderr)
