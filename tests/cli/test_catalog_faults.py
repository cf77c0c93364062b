"""The right value for each cell that AMD's analyzer gets wrong. docs/differences.md gives the reasons."""

import csv

from catalog_support import CatalogTest
from support import SHARED, needs_shared

MI100_200 = "gfx908 gfx90a"
MI300 = "gfx940 gfx941 gfx942"
ALL = f"{MI100_200} {MI300} gfx950"
MIB = 2**20
COVERED = set()


def covers(*places):
    """Run a test for each arch and id of the `(archs, ids)` pairs, and note that these cells have a test."""
    cells = [(arch, row) for archs, ids in places for arch in archs.split() for row in ids.split()]
    COVERED.update(cells)

    def decorate(check):
        def test(self):
            for arch, row in cells:
                with self.subTest(arch=arch, row=row):
                    check(self, arch, row)

        return test

    return decorate


class Faults(CatalogTest):
    def row(self, path, row, *arguments):
        """From column to value. The memory chart's Value is called Avg here."""
        cells = self.report(path, "-b", row, *arguments)
        self.assertTrue(cells)
        return {column.replace("Value", "Avg"): value for (_, column), value in cells.items()}

    def assert_avg(self, path, row, expected, *arguments):
        self.assertAlmostEqual(self.row(path, row, *arguments)["Avg"], expected)

    def assert_unsupported(self, path, row):
        cells = self.cells("-p", path, "-b", row)
        self.assertTrue(cells)
        for cell in cells:
            self.assertEqual(cell["value"], "")
            self.assertRegex(cell["note"], "not on|no peak")

    @covers(("gfx908", "2.1.5"))
    def test_mi100_has_no_f64_matrix_peak(self, arch, row):
        path = self.profile(arch, {"SQ_WAVES": 1})
        self.assertEqual(set(self.row(path, row).values()), {None})
        self.assertAlmostEqual(self.row(path, "2.1.4")["Peak"], 256 * 120)

    @covers((MI100_200, "2.1.7"), (MI300, "2.1.8"), ("gfx950", "2.1.9"), (ALL, "3.1.10"))
    def test_active_cus_are_the_mean_number_busy(self, arch, row):
        busy = [1, 7.75, 8, 120]
        path = self.profile(arch, *({"GRBM_GUI_ACTIVE": 2000, "SQ_BUSY_CU_CYCLES": 1000 * n} for n in busy), num_xcd=2)
        for dispatch, expected in enumerate(busy):
            self.assert_avg(path, row, expected, "-d", dispatch)

    @covers(("gfx950", "2.1.7 11.1.7"))
    def test_f6f4_peak_is_twice_that_of_f8(self, arch, row):
        path = self.profile(arch, {"SQ_INSTS_VALU_MFMA_MOPS_F6F4": 1000}, cu_per_gpu=256, max_sclk=2400)
        cells = self.row(path, row)
        self.assertAlmostEqual(cells["Peak"], 10066329.6)
        self.assertAlmostEqual(cells["Pct of Peak"], 100 * 512 / 10066329.6)

    def with_a_slow_main_pass(self, arch):
        """Waves ran on all 120 CUs for 1,000 cycles, 20 per CU, but the main pass counted five times as long."""
        level = [{"GRBM_GUI_ACTIVE": 2000, "SQ_LEVEL_WAVES": 0, "SQ_ACCUM_PREV_HIRES": 2400 * 1000}]
        main = {"GRBM_GUI_ACTIVE": 10000, "SQ_BUSY_CU_CYCLES": 120 * 1000}
        return self.profile(arch, main, passes={"SQ_LEVEL_WAVES": level}, num_xcd=2)

    @covers((MI100_200, "2.1.15"), (MI300, "2.1.16"), ("gfx950", "2.1.17"), (ALL, "7.2.7"))
    def test_occupancy_divides_by_the_cycles_of_its_own_pass(self, arch, row):
        self.assert_avg(self.with_a_slow_main_pass(arch), row, 2400)

    @covers((ALL, "3.1.0"))
    def test_occupancy_of_a_busy_cu(self, arch, row):
        self.assert_avg(self.with_a_slow_main_pass(arch), row, 20)

    @covers(("gfx90a", "2.1.21"))
    def test_l2_peak_counts_the_same_line_as_the_value(self, arch, row):
        path = self.profile(arch, {"TCC_REQ_sum": 10000}, max_sclk=1700, total_l2_chan=32)
        cells = self.row(path, row)
        self.assertAlmostEqual(cells["Peak"], 6963.2)
        self.assert_avg(path, "17.1.1", cells["Pct of Peak"])

    @covers(("gfx950", "2.1.24"))
    def test_gfx950_reads_are_counted_by_size(self, arch, row):
        sizes = {"TCC_EA0_RDREQ_32B_sum": 1, "TCC_EA0_RDREQ_64B_sum": 10, "TCC_EA0_RDREQ_128B_sum": 100}
        path = self.profile(arch, {**sizes, "TCC_EA0_RDREQ_sum": 111, "TCC_BUBBLE_sum": 0})
        self.assert_avg(path, row, (32 + 640 + 12800) / 1000)

    @covers((MI100_200, "2.1.26 2.1.28"), (MI300, "2.1.27 2.1.29"), ("gfx950", "2.1.28 2.1.30"), (ALL, "3.1.32 3.1.38"))
    def test_sqc_hit_rates_count_duplicate_misses(self, arch, row):
        counts = {"HITS": 60, "MISSES": 10, "MISSES_DUPLICATE": 30, "REQ": 75}
        path = self.profile(arch, {f"SQC_{cache}CACHE_{name}": n for cache in "DI" for name, n in counts.items()})
        self.assert_avg(path, row, 60)

    @covers((ALL, "3.1.1 3.1.26 3.1.44 3.1.50 3.1.51 3.1.52 17.1.2"))
    def test_a_dispatch_without_events_is_left_out_of_a_mean(self, arch, row):
        busy = {"SQ_WAVES": 8, "SQ_WAVE_CYCLES": 100, "TCC_HIT_sum": 5, "TCC_MISS_sum": 5}
        busy |= {"TA_TOTAL_WAVEFRONTS_sum": 1, "TCP_TOTAL_ACCESSES_sum": 32}
        for kind in ("RDREQ", "WRREQ", "ATOMIC"):
            busy |= {f"TCC_EA0_{kind}_sum": 2, f"TCC_EA0_{kind}_LEVEL_sum": 100}
        path = self.profile(arch, busy, dict.fromkeys(busy, 0))
        self.assert_avg(path, row, 50, "--average", "mean")
        self.assertIsNone(self.row(path, row, "-d", 1)["Avg"])

    @covers((ALL, "18.8"))
    def test_a_channel_without_atomics_has_no_atomic_latency(self, arch, table):
        busy = {"TCC_EA0_ATOMIC[0]": 2, "TCC_EA0_ATOMIC_LEVEL[0]": 100}
        path = self.profile(arch, busy, dict.fromkeys(busy, 0))
        self.assertEqual(set(self.row(path, table + ".0").values()), {50})

    @covers((MI300, "3.1.25"), ("gfx940 gfx941", "15.1.4 15.1.5 15.1.6"), (MI100_200, "18.12"))
    def test_what_an_arch_cannot_count_is_unsupported(self, arch, row):
        names = ["TCP_TCP_LATENCY_sum", "TCP_TA_TCP_STATE_READ_sum", "SQ_VMEM_TA_ADDR_FIFO_FULL", "TCC_BUBBLE[0]"]
        names += ["SQ_VMEM_TA_CMD_FIFO_FULL", "SQ_VMEM_WR_TA_DATA_FIFO_FULL"]
        self.assert_unsupported(self.profile(arch, dict.fromkeys(names, 7)), row)

    @covers((ALL, "3.1.33"))
    def test_scalar_cache_latency_is_in_cycles(self, arch, row):
        level = [{"SQC_DCACHE_REQ": 10, "SQ_ACCUM_PREV_HIRES": 90}]
        self.assert_avg(self.profile(arch, {"SQC_DCACHE_REQ": 20}, passes={"SQC_DCACHE_INFLIGHT_LEVEL": level}), row, 9)

    @covers((ALL, "3.1.39"))
    def test_instruction_cache_latency_is_the_fetch_latency(self, arch, row):
        level = [{"SQ_IFETCH": 10, "SQ_ACCUM_PREV_HIRES": 170}]
        self.assert_avg(self.profile(arch, {"SQC_ICACHE_REQ": 20}, passes={"SQ_IFETCH_LEVEL": level}), row, 17)

    @covers(("gfx950", "6.1.0"))
    def test_pipe_occupancy_is_in_waves(self, arch, row):
        pipes = {f"SPI_CSQ_P{pipe}_OCCUPANCY": 100_000 * pipe for pipe in range(4)}
        self.assert_avg(self.profile(arch, {**pipes, "GRBM_GUI_ACTIVE": 2000}, num_xcd=2), row, 600)

    @covers(("gfx90a", "15.2.8"))
    def test_max_is_the_largest(self, arch, row):
        path = self.profile(arch, *({"TA_BUFFER_ATOMIC_WAVEFRONTS_sum": n} for n in (1, 5)))
        self.assertEqual(self.row(path, row), {"Avg": 3, "Min": 1, "Max": 5})

    @covers(("gfx950", "16.3.17 16.3.18 16.3.19"))
    def test_vector_cache_latencies_are_per_request(self, arch, row):
        counts = {"TA_TCP_STATE_READ": 10, "TCC_READ_REQ": 7, "TCC_ATOMIC_WITH_RET_REQ": 3}
        counts |= {"TCC_WRITE_REQ": 6, "TCC_ATOMIC_WITHOUT_RET_REQ": 4}
        counts |= {"TCP_LATENCY": 3140, "TCC_READ_REQ_LATENCY": 3140, "TCC_WRITE_REQ_LATENCY": 3140}
        self.assert_avg(self.profile(arch, {f"TCP_{name}_sum": n for name, n in counts.items()}), row, 314)

    @covers(("gfx940 gfx941", "17.1.3 17.2.0 17.6.1"))
    def test_early_mi300_counts_128_byte_reads(self, arch, row):
        path = self.profile(arch, {"TCC_EA0_RDREQ_sum": 111, "TCC_EA0_RDREQ_32B_sum": 1, "TCC_BUBBLE_sum": 100})
        self.assert_avg(path, row, 10 if row == "17.6.1" else (32 + 640 + 12800) / 1000)

    @covers(("gfx908", "17.2.0"), (MI100_200, "17.2.4"))
    def test_fabric_bandwidth_is_a_rate(self, arch, row):
        counts = {"RDREQ": 1000, "RDREQ_32B": 0, "WRREQ": 1000, "WRREQ_64B": 1000}
        path = self.profile(arch, {"SQ_WAVES": 5, **{f"TCC_EA_{name}_sum": n for name, n in counts.items()}})
        self.assert_avg(path, row, 64, "-n", "per_wave")
        self.assertEqual(self.cells("-p", path, "-b", row)[0]["unit"], "GB/s")

    @covers((MI100_200, "17.2.2 17.2.6"))
    def test_remote_traffic_is_never_negative(self, arch, row):
        def traffic(to_hbm):
            return {
                f"TCC_EA_{kind}{part}_sum": n
                for kind in ("RDREQ", "WRREQ")
                for part, n in (("", 100), ("_DRAM", to_hbm))
            }

        cells = self.row(self.profile(arch, traffic(101), traffic(75)), row)
        self.assertEqual((cells["Min"], cells["Max"]), (0, 25))

    @covers((ALL, "18.1.0"))
    def test_every_channel_counts_once_in_the_overall_hit_rate(self, arch, row):
        channels = 32 if arch in MI100_200 else 128
        quiet = {f"TCC_{kind}[{i}]": 1 for kind in ("HIT", "MISS") for i in range(channels)}
        for channel in (28, 29, channels - 1):
            path = self.profile(arch, {**quiet, f"TCC_MISS[{channel}]": 1 + 2 * channels}, total_l2_chan=channels)
            self.assert_avg(path, row, 25)

    @covers(("gfx950", "18.12"))
    def test_gfx950_channels_count_128_byte_reads(self, arch, table):
        path = self.profile(arch, {"TCC_BUBBLE[1]": 0, "TCC_EA0_RDREQ_128B[1]": 512})
        self.assertEqual(set(self.row(path, table + ".1").values()), {512})

    @needs_shared
    def test_every_known_fault_has_a_test(self):
        with (SHARED / "expected/reference_faults.csv").open(newline="", encoding="utf-8") as file:
            known = {(arch, row["metric_id"]) for row in csv.DictReader(file) for arch in row["archs"].split()}
        self.assertEqual(known - COVERED, set())


@needs_shared
class GroundTruth(CatalogTest):
    def test_vcopy_reads_and_writes_8_mib(self):
        """In its first launch, that is. In later ones, MI100 and MI200 send the fabric fewer writes."""
        for gpu in ("mi100", "mi200", "mi300a", "mi300x"):
            path = SHARED / "workloads" / f"vcopy_{gpu}"
            expected = {
                "fabric.read_bytes": 8,
                "fabric.write_bytes": 8,
                "roofline.hbm_bytes": 16,
                "roofline.l2_bytes": 16,
            }
            for key, mebibytes in expected.items():
                with self.subTest(gpu=gpu, key=key):
                    self.assertAlmostEqual(
                        self.value(path, key, "--launch", 1) / MIB, mebibytes, delta=0.01 * mebibytes
                    )

    def test_mi100_shows_its_fabric_tables(self):
        cells = self.report(SHARED / "workloads/vcopy_mi100", "-b", "17.2", "17.6", "--launch", 1)
        empty = {row for (row, _), value in cells.items() if value is None}
        self.assertEqual(empty, {"17.2.11"})  # vcopy has no atomics to time
        self.assertEqual(cells["17.6.7", "Avg"], 8 * MIB / 64)

    def test_occupancies_are_within_what_the_gpu_holds(self):
        for gpu in ("mi100", "mi200", "mi300a", "mi300x"):
            with self.subTest(gpu=gpu):
                share = self.value(SHARED / "workloads" / f"vcopy_{gpu}", "wave.occupancy_per_cu / $max_waves_per_cu")
                self.assertTrue(0.5 < share <= 1, share)
        path = SHARED / "workloads/vcopy_mi350"
        ratio = self.value(path, "spi.pipe_occupancy * kernel.cycles / wave.cycles")
        self.assertAlmostEqual(ratio, 1, delta=0.1)

    def test_ids_and_names_are_amds(self):
        for arch in ALL.split():
            with (SHARED / f"expected/dense_{arch}.csv").open(newline="", encoding="utf-8") as file:
                theirs = {row["metric_id"]: row["metric"] for row in csv.DictReader(file)}
            ours = {c["metric_id"]: c["metric"] for c in self.cells("-p", SHARED / f"workloads/dense_{arch}")}
            self.assertEqual({row: ours.get(row) for row in theirs}, theirs)
