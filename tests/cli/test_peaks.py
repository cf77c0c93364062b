"""What a profile says wrongly about its GPU, or does not say, must not make a peak wrong."""

from catalog_support import CatalogTest, as_csv

UNSTATED = dict.fromkeys(("hbm_bw", "total_l2_chan", "sqc_per_gpu"), "")
MI300X = {**UNSTATED, "gpu_chip_id": 29857, "cu_per_gpu": 304, "num_xcd": 8, "max_sclk": 2100, "max_mclk": 1300}
ONE_XCD = {**MI300X, "cu_per_gpu": 38, "num_xcd": 1}


class Peaks(CatalogTest):
    def peak(self, arch, system, *flags):
        """The HBM peak and the warnings; the same must come back from a database."""
        path = self.profile(arch, {"SQ_WAVES": 1}, **system)
        done = self.wavemeter("eval", "-p", path, "-e", "$hbmBandwidth", *flags)
        self.wavemeter("database", "--import", "-w", path, "--db", "results.db", *flags)
        again = self.wavemeter("eval", "--db", "results.db", "-p", path.name, "-e", "$hbmBandwidth")
        self.assertEqual((again.stdout, again.stderr), (done.stdout, done.stderr))
        return None if done.stdout == "n/a\n" else round(float(done.stdout), 1), done.stderr

    def test_a_memory_partition_has_its_share_of_the_channels(self):
        for mode, stated, expected in (
            ("NPS2", {"num_hbm_channels": 128}, 2662.4),
            ("nps4", {"num_hbm_channels": 32, "max_mclk": ""}, 1331.2),
            ("NPS4", {"hbm_bw": 5324.8}, 1331.2),
            ("NPS4", {}, 1331.2),
            ("NPS1", {"num_hbm_channels": 128}, 5324.8),
        ):
            with self.subTest(mode=mode, stated=stated):
                peak, said = self.peak("gfx942", {**ONE_XCD, "memory_partition": mode, **stated})
                self.assertEqual(peak, expected)
                self.assertNotIn("is a partition", said)

    def test_measured_ceilings_of_unlike_devices_are_doubted(self):
        path = self.profile("gfx90a", {"GPU_ID": 2, "SQ_WAVES": 1})
        for second, is_doubted in ((1380, False), (0, False), (400, True), (5000, True)):
            with self.subTest(second=second):
                (path / "roofline.csv").write_text(f"device,HBMBw\n0,1400\n1,{second}\n")
                said = self.wavemeter("analyze", "-p", path, "-b", 4).stderr
                self.assertEqual("those of device 0 in roofline.csv, whose HBMBw is 1400" in said, is_doubted)
                self.assertNotIn("roofline.csv", self.wavemeter("analyze", "-p", path, "-b", 7).stderr)

    def test_a_partition_of_unknown_mode_keeps_the_whole_peak_and_says_so(self):
        peak, said = self.peak("gfx942", ONE_XCD)
        self.assertEqual(peak, 5324.8)
        self.assertIn("a partition, with 1 of an MI300X's 8 XCDs", said)
        self.assertNotIn("partition", self.peak("gfx942", MI300X)[1])
        self.assertNotIn("partition", self.peak("gfx942", ONE_XCD, "--specs-correction", "hbm_bw:1331")[1])

    def test_a_miscounted_number_of_channels_is_corrected(self):
        peak, said = self.peak("gfx942", {**MI300X, "num_memory_channels": 64})
        self.assertEqual(peak, 5324.8)
        self.assertIn("128 HBM channels, not the profile's 64", said)
        self.assertEqual(self.peak("gfx942", MI300X, "--specs-correction", "num_hbm_channels:64")[0], 2662.4)

    def test_a_memory_clock_that_is_something_else(self):
        for arch, system, expected in (
            ("gfx942", {**MI300X, "max_mclk": 2100, "num_hbm_channels": 128}, 5324.8),
            ("gfx942", {**ONE_XCD, "max_mclk": 2100, "hbm_bw": 2150.4, "memory_partition": "NPS4"}, 1331.2),
            ("gfx908", {"gpu_model": "MI100", "max_mclk": 44, "hbm_bw": 45.056}, 1228.8),
            ("gfx90a", {"gpu_model": "MI200", "max_mclk": 51, "hbm_bw": 52.224}, 1638.4),
            ("gfx942", {"gpu_model": "MI300", "max_mclk": 1000, "hbm_bw": 4096}, None),
        ):
            with self.subTest(system=system):
                peak, said = self.peak(arch, system)
                self.assertEqual(peak, expected)
                self.assertIn(f"says max_mclk is {system['max_mclk']}", said)

    def test_a_slower_memory_clock_is_believed(self):
        peak, said = self.peak("gfx942", {**MI300X, "max_mclk": 900, "num_hbm_channels": 128})
        self.assertEqual(peak, 3686.4)
        self.assertNotIn("max_mclk", said)

    def test_newer_chip_ids(self):
        for arch, chip, expected in (("gfx942", 29885, 5324.8), ("gfx950", 30136, 4096), ("gfx90a", 29712, 1638.4)):
            self.assertEqual(self.peak(arch, {**UNSTATED, "gpu_chip_id": chip})[0], expected)

    def test_the_lds_peak_follows_the_banks(self):
        counters = {"SQ_LDS_IDX_ACTIVE": 60_000, "SQ_LDS_BANK_CONFLICT": 0}
        for arch, stated, banks in (("gfx950", {}, 64), ("gfx950", {"lds_banks_per_cu": 32}, 32), ("gfx942", {}, 32)):
            path = self.profile(arch, counters, **stated)
            self.assertEqual(self.value(path, "lds.bandwidth"), 60 * 4 * banks)
            self.assertEqual(self.value(path, "lds.bandwidth_utilization"), 50)

    def test_the_roofline_has_the_packed_ceiling_where_the_row_does_not(self):
        for arch, per_cycle in (("gfx90a", 128), ("gfx942", 256), ("gfx950", 256)):
            path = self.profile(arch, {"SQ_WAVES": 1})
            self.assertEqual(self.value(path, "roofline.peak_f32"), 120 * per_cycle)
            run = self.json("-p", path, "-b", 4, "-R", "FP32")
            self.assertEqual(
                run["roofline"]["compute"][0], {"name": "VALU F32", "rate": 120 * per_cycle, "measured": False}
            )
            self.assertEqual(self.report(path, "-b", "2.1.0")["2.1.0", "Peak"], 120 * 128)


class Registers(CatalogTest):
    def waves_allowed(self, arch, *counts, flags=()):
        """For the first kernel, and the warnings."""
        rows = [{"Kernel_Name": f"k{i}", "Arch_VGPR": v, "Accum_VGPR": a} for i, (v, a) in enumerate(counts)]
        done = self.wavemeter("eval", "-p", self.profile(arch, *rows), "-d", 0, "-e", "residency.by_vgprs", *flags)
        return float(done.stdout), done.stderr

    def test_one_odd_count_marks_every_kernel(self):
        waves, said = self.waves_allowed("gfx950", (128, 0), (100, 0))
        self.assertEqual(waves, 8)
        self.assertIn("VGPR count of 100", said)

    def test_advice_blames_the_registers(self):
        launch = {"Arch_VGPR": 100, "Accum_VGPR": 0, "Grid_Size": 2**22, "LDS_Per_Workgroup": 0, "End_Timestamp": 10**6}
        path = self.profile("gfx950", {**launch, "SQ_LEVEL_WAVES_ACCUM": 800, "SQ_BUSY_CU_CYCLES": 100})
        advice = self.wavemeter("advise", "-p", path).stdout
        self.assertEqual(("occupancy_vgprs" in advice, "occupancy_launch_rate" in advice), (True, False))

    def test_true_counts_are_left_alone(self):
        self.assertEqual(self.waves_allowed("gfx950", (128, 0), (104, 0)), (16, ""))
        self.assertEqual(self.waves_allowed("gfx950", (128, 0), (100, 4)), (16, ""))
        self.assertEqual(self.waves_allowed("gfx942", (128, 0), (100, 0)), (16, ""))
        flags = ("--specs-correction", "vgprs_per_count:1")
        self.assertEqual(self.waves_allowed("gfx950", (128, 0), (100, 0), flags=flags), (16, ""))

    def test_a_long_file_and_a_database_are_marked_once(self):
        row = {"Dispatch_Id": 1, "Kernel_Name": "k", "VGPR_Count": 100, "Counter_Name": "SQ_WAVES", "Counter_Value": 1}
        self.write("run/counter_collection.csv", as_csv([row]))
        self.wavemeter("database", "--import", "-w", "run", "--gpu", "MI355X", "--db", "results.db")
        for source in (["--gpu", "MI355X"], ["--db", "results.db"]):
            done = self.wavemeter("eval", "-p", "run", *source, "-e", "residency.by_vgprs")
            self.assertEqual((done.stdout, done.stderr.count("VGPR count")), ("8\n", 1))
