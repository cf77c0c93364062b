"""RDNA 3.5: its catalogue against AMD's cells, and its system, plans and advice."""

import csv
import json
import math
import re
import shlex

from support import SHARED, SOURCE, ProgramTest, needs_shared

NEWEST = SHARED / "newest"
VCOPY = NEWEST / "workloads/vcopy_gfx1151"
MIB = 2**20

# The cells that differ from AMD's, by row and column. docs/differences.md says why.
CORRECTED = {
    **dict.fromkeys(["2.1.0", "2.1.1"], ("Peak", "Percent of Peak")),
    **dict.fromkeys(["2.1.13", "2.1.14", "2.1.16", "2.1.18"], ("Avg", "Percent of Peak")),
    **dict.fromkeys(["3.4.1", "4.1.3", "4.2.1"], ("Value",)),
    **dict.fromkeys(["7.1.0", "7.5.7", "14.1.0", "14.2.0"], ("Avg", "Min", "Max")),
}
# The real profile has these counters twice, in different passes, and one metric serves both of AMD's rows.
FROM_ANOTHER_PASS = {"11.1.0", "14.4.0", "14.4.1"}
NORMALISED = {"2.1.7"}


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def agrees(expected, cell):
    if not expected or not cell["value"]:
        return not expected and not cell["value"]
    scale = 1e9 if cell["unit"] == "GB/s" else 1
    # The real profile's sums and means have six digits.
    return math.isclose(float(expected), scale * float(cell["value"]), rel_tol=1e-5, abs_tol=1e-9)


@needs_shared
class Published(ProgramTest):
    def test_the_catalogue_has_amds_cells_but_for_the_documented_ones(self):
        differing, compared = set(), 0
        for case in read(NEWEST / "expected/cases.csv"):
            cells = self.cells("-p", NEWEST / "workloads" / case["workload"], *shlex.split(case["arguments"]))
            ours = {(cell["metric_id"], cell["column"].replace("Pct", "Percent")): cell for cell in cells}
            excused = FROM_ANOTHER_PASS if "vcopy" in case["case"] else NORMALISED if "wave" in case["case"] else ()
            for cell in read(NEWEST / f"expected/{case['case']}.csv"):
                place = cell["metric_id"], cell["column"]
                if place[0] not in excused and not agrees(cell["value"], ours[place]):
                    differing.add(place)
                compared += 1
        self.assertEqual(differing, {(row, column) for row, columns in CORRECTED.items() for column in columns})
        self.assertGreater(compared, 1200)
        documented = set(re.findall(r"\d+\.\d+\.\d+", (SOURCE / "docs/differences.md").read_text().split("## RDNA")[1]))
        self.assertEqual({*CORRECTED, *FROM_ANOTHER_PASS, *NORMALISED} - documented, set())

    def test_the_corrected_rows_show_what_a_copy_of_8_mib_does(self):
        for formula, expected in {
            "gl1.read_bandwidth * Duration": 8 * MIB,
            "gl1.bandwidth * Duration": 16 * MIB,
            "128 * fabric.hbm_reads": 8 * MIB,
            "vmem.issued_instructions / spi.waves": 2,
        }.items():
            self.assertAlmostEqual(self.value(VCOPY, formula) / expected, 1, delta=0.01, msg=formula)

    def test_the_copy_is_bound_by_memory_and_its_gated_counters_are_doubted(self):
        done = self.wavemeter("analyze", "-p", VCOPY, "--format", "json")
        (kernel,) = json.loads(done.stdout)["runs"][0]["advice"]["kernels"]
        self.assertEqual((kernel["bound"]["rule"], kernel["findings"]), ("bound.hbm", []))
        self.assertRegex(done.stderr, r"8050S: hbm_bw 256(.|\n)*TCP_REQ.*stable_std(.|\n)*SPI_CSN_WAVE")


IDLE = {
    **{"Dispatch_ID": 1, "Kernel_Name": "k", "Start_Timestamp": 1, "End_Timestamp": 1_000_001},
    **{"Grid_Size": 2**20, "Workgroup_Size": 256, "LDS_Per_Workgroup": 0, "Scratch_Per_Workitem": 0, "Arch_VGPR": 8},
    **{
        "GRBM_GUI_ACTIVE": 2_900_000,
        "SQ_WAVES": 2**15,
        "SQ_BUSY_CYCLES": 20 * 2_900_000,
        "SQ_WAVE_CYCLES": 3_480_000_000,
    },
    **{"SQ_WAIT_ANY": 3_000_000_000, "SQ_WAIT_INST_ANY": 10**7, "SQ_INSTS_VALU": 1000, "SQ_INSTS_VALU_DP": 0},
    **{f"GL2C_EA_RDREQ_{size}B": 0 for size in (32, 64, 96, 128)},
    **{"GL2C_MC_WRREQ": 0, "GL2C_EA_WRREQ_64B": 0, "GL2C_HIT": 3, "GL2C_MISS": 1},
}


class Synthetic(ProgramTest):
    def profile(self, **changes):
        """A millisecond in which every wave waits."""
        row = {**IDLE, **changes}
        return self.write("k.csv", f"{','.join(row)}\n{','.join(map(str, row.values()))}\n")

    def advice(self, gpu="8060S", **changes):
        done = self.wavemeter("advise", "-p", self.profile(**changes), "--gpu", gpu, "--format", "json")
        return json.loads(done.stdout)["kernels"][0]

    def occupancy(self, gpu, **changes):
        (table,) = (each for each in self.advice(gpu, **changes)["tables"] if each["key"] == "occupancy.limits")
        return {row["name"]: row["values"] for row in table["rows"]}

    def test_a_key_means_the_same_on_each_arch(self):
        for arch in ("gfx1150", "gfx1151", "gfx1152", "gfx1153"):
            self.assertEqual(self.value(self.profile(), "l2.hit_rate", "--arch", arch), 75)
        self.assertEqual(self.value(self.profile(), "wave.occupancy_per_cu", "--gpu", "8060S"), 30)
        self.assertIsNone(self.value(self.profile(), "valu.flops", "--gpu", "8060S"))

    def test_a_channel_moves_16_bytes_per_clock(self):
        def peak(*arguments):
            return self.value(self.profile(), "fabric.hbm_peak_bandwidth", *arguments)

        self.assertEqual(peak("--gpu", "8060S"), 256)
        self.assertEqual(peak("--gpu", "8060S", "--specs-correction", "max_mclk:1000"), 128)
        self.assertIsNone(peak("--gpu", "890M"))
        self.assertEqual(peak("--gpu", "890M", "--specs-correction", "max_mclk:2000,num_memory_channels:4"), 128)

    def test_each_bound(self):
        simd_cycles = 80 * 2_900_000
        for rule, changes in {
            "bound.latency": {},
            "bound.hbm": {"GL2C_EA_RDREQ_128B": 1_800_000},
            "bound.compute": {"SQ_INSTS_VALU": simd_cycles // 40, "SQ_INSTS_VALU_DP": simd_cycles // 40},
            "bound.lds": {"SQC_LDS_IDX_ACTIVE": 18 * 2_900_000, "SQC_LDS_BANK_CONFLICT": 0},
            "bound.gl1": {"GL1C_REQ_READ": 10**7, "GL1C_REQ_WRITE": 0},
            "bound.uncounted_unit": {"SQ_WAIT_ANY": 10**7, "SQ_WAIT_INST_ANY": 3_000_000_000},
            "bound.small_grid": {"Grid_Size": 10 * 256},
        }.items():
            self.assertEqual(self.advice(**changes)["bound"]["rule"], rule)

    def test_scattered_loads_are_found_and_wide_ones_are_not(self):
        counts = {f"SQ_INSTS_{kind}": 0 for kind in ("FLAT_STORE", "TEX_LOAD", "TEX_STORE")}
        for requests, rules in ((4, []), (32, ["advice.coalescing"])):
            kernel = self.advice(**counts, SQ_INSTS_FLAT_LOAD=1000, GL1C_REQ_READ=1000 * requests, GL1C_REQ_WRITE=0)
            self.assertEqual([each["rule"] for each in kernel["findings"]], rules)

    def test_occupancy_is_worked_out_for_a_pair_of_cus(self):
        # 128 registers take 144 of 1,536, or 128 of 1,024, so a SIMD holds 10 or 8 waves. A workgroup has 8.
        self.assertEqual(self.occupancy("8060S", Arch_VGPR=128)["Registers allow"], [20, 24, 8])
        self.assertEqual(self.occupancy("890M", Arch_VGPR=128)["Registers allow"], [16, 20, 32])
        # Three workgroups fit in the pair's 128 KiB.
        self.assertEqual(self.occupancy("8060S", LDS_Per_Workgroup=40960)["LDS allows"], [12, 16, 8192])

    def test_a_plan_fits_the_blocks(self):
        slots = {"SQ": 8, "SPI": 6, "TCP": 4, "GL1C": 4, "GL2C": 4, "TA": 2, "GRBM": 2, "CPC": 2, "GCEA": 2}
        done = self.wavemeter("plan", "--gpu", "8060S")
        passes = [
            [name.replace("SQC_", "SQ_").split("_")[0] for name in line.split()[1:]]
            for line in done.stdout.splitlines()
        ]
        self.assertEqual([each for each in passes if any(each.count(block) > slots[block] for block in each)], [])
        self.assertEqual(len(passes), 9)
        self.write("mine.wm", "metric my.hits = TCC_HIT_sum")
        done = self.wavemeter("plan", "--arch", "gfx1151", "--metrics", "mine.wm", "-b", "my.hits", "l2.hits")
        self.assertEqual(done.stdout, "pmc: GL2C_HIT\n")
        self.assertIn("needs 7.2", self.wavemeter("plan", "--arch", "gfx1151", "--rocm", "7.1", status=2).stderr)

    def test_a_file_of_the_first_release_keeps_its_keys_panels_and_counters(self):
        self.write(
            "old.wm",
            """metric gl1.reads = 7 + SQ_INSTS_MFMA
               panel 9 "Mine" table 1 "One" "Reads" gl1.reads
               panel 30 "Mine too" table 1 "One" "Reads" gl1.reads
               panel 3 "Memory Chart" table 2 "Two" "Reads" gl1.reads""",
        )
        path = self.profile(SQ_INSTS_MFMA=1, GL1C_REQ_READ=5)
        for arch in ("gfx950", "gfx1151"):
            cells = self.cells("-p", path, "--arch", arch, "--metrics", "old.wm", "-b", 9, 30, "3.2")
            self.assertEqual(
                [(cell["metric_id"], cell["value"]) for cell in cells],
                [("3.2.0", "8"), ("9.1.0", "8"), ("30.1.0", "8")],
            )
        self.assertEqual(
            self.cells("-p", path, "--arch", "gfx1151", "--metrics", "old.wm", "-b", "11.2.1")[0]["value"], "5"
        )
