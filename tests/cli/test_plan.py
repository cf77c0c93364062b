"""`wavemeter plan`: the passes, the files for rocprofv3, and the way back to a report."""

import collections
import math
import random
import re
import shlex

from catalog_support import ARCHS, LAUNCH, SYSTEM, CatalogTest, as_csv, counters_of

# Stated apart from configs/passes.txt, so that a slip there fails here.
SLOTS = {"SQ": 8, "TA": 2, "TD": 2, "TCP": 4, "TCC": 4, "CPC": 2, "CPF": 2, "SPI": 6, "GRBM": 2}


def counter_of(name):
    return name.partition("[")[0].replace("TCC_EA_", "TCC_EA0_")


class Plan(CatalogTest):
    def names(self, arch, *arguments):
        """Each pass as rocprofv3 is given it."""
        lines = self.wavemeter("plan", "--arch", arch, *arguments).stdout.splitlines()
        self.assertEqual({line.split()[0] for line in lines}, {"pmc:"})
        return [line.split()[1:] for line in lines]

    def passes(self, arch, *arguments):
        """Each pass as a set of counters, once it is seen to be within the limits."""
        blocks = counters_of(arch)
        passes = [set(map(counter_of, names)) for names in self.names(arch, *arguments)]
        for counters in passes:
            for block, used in collections.Counter(blocks[counter] for counter in counters).items():
                self.assertLessEqual(used, SLOTS[block], counters)
            levels = [counter.removesuffix("_ACCUM") for counter in counters if counter.endswith("_ACCUM")]
            self.assertLessEqual(len(levels), 1, counters)
            self.assertLessEqual(set(levels), counters)
        return passes

    def assert_fewest(self, arch, passes):
        blocks, wanted = counters_of(arch), set().union(*passes)
        bounds = [math.ceil(n / SLOTS[block]) for block, n in collections.Counter(map(blocks.get, wanted)).items()]
        self.assertEqual(len(passes), max(*bounds, sum(counter.endswith("_ACCUM") for counter in wanted)))

    def assert_together(self, passes, *counters):
        """The first pass with any of them, which is the one a reader takes them from, has them all."""
        self.assertLessEqual(set(counters), next(held for held in passes if held & set(counters)))

    def test_every_gfx942_metric_takes_at_most_13_passes(self):
        self.assertLessEqual(len(self.passes("gfx942")), 13)

    def test_no_plan_has_more_passes_than_its_busiest_block_needs(self):
        chance = random.Random(4)
        for arch in ARCHS:
            keys = sorted({r["key"] for r in self.listing(arch) if r["key"] and r["available"] == "true"})
            for blocks in ([], *(["-b", *chance.sample(keys, count)] for count in (6, 15, 60))):
                with self.subTest(arch=arch, blocks=blocks):
                    self.assert_fewest(arch, self.passes(arch, *blocks))

    def test_a_ratios_counters_share_a_pass(self):
        for blocks in ([], ["-b", "2", "17.1"]):
            passes = self.passes("gfx942", *blocks)
            self.assert_together(passes, "TCC_HIT", "TCC_MISS")
            self.assert_together(passes, "TCC_EA0_RDREQ_LEVEL", "TCC_EA0_RDREQ")
            self.assert_together(passes, "SQ_THREAD_CYCLES_VALU", "SQ_ACTIVE_INST_VALU")
            self.assert_together(passes, "SQC_ICACHE_HITS", "SQC_ICACHE_MISSES", "SQC_ICACHE_MISSES_DUPLICATE")
            self.assertIn("GRBM_GUI_ACTIVE", next(held for held in passes if "SQ_LEVEL_WAVES_ACCUM" in held))

    def test_a_metric_that_fits_no_pass_is_named(self):
        done = self.wavemeter("plan", "--arch", "gfx90a", "-b", "valu.flops", "l2.hit_rate", "-V")
        self.assertRegex(done.stderr, r"2 passes on gfx90a\n.*1 metric combines .*: valu.flops\n")

    def test_two_accumulators_each_get_the_counter_they_share(self):
        mine = self.write("mine.wm", 'metric my.depth [x] "Depth." = SQ_INST_LEVEL_LDS_ACCUM / GRBM_GUI_ACTIVE\n')
        passes = self.passes("gfx90a", "--metrics", mine, "-b", "my.depth", "wave.occupancy")
        self.assertEqual(["GRBM_GUI_ACTIVE" in held for held in passes], [True, True])

    def test_a_derived_counter_gets_a_pass_of_its_own(self):
        mine = self.write("mine.wm", 'column FETCH_SIZE\nmetric my.kib [KiB] "Read." = FETCH_SIZE / SQ_WAVES\n')
        self.assertEqual(self.names("gfx90a", "--metrics", mine, "-b", "my.kib"), [["SQ_WAVES"], ["FETCH_SIZE"]])

    def test_the_normalization_adds_its_divisor(self):
        self.assertEqual(self.passes("gfx90a", "-b", "l2.hits"), [{"TCC_HIT"}])
        self.assertEqual(self.passes("gfx90a", "-b", "l2.hits", "-n", "per_wave"), [{"TCC_HIT", "SQ_WAVES"}])

    def test_fabric_counters_are_spelt_as_the_arch_spells_them(self):
        self.assertEqual(self.names("gfx90a", "-b", "fabric.reads"), [["TCC_EA_RDREQ"]])
        self.assertEqual(self.names("gfx942", "-b", "fabric.reads"), [["TCC_EA0_RDREQ"]])
        self.assertEqual(self.names("gfx906", "-b", "fabric.reads"), [["TCC_EA_RDREQ", "TCC_EA1_RDREQ"]])

    def test_channels(self):
        self.assertEqual(self.names("gfx942", "-b", "18.3", "--channels", 96), [[f"TCC_REQ[{i}]" for i in range(96)]])
        self.assertEqual(self.names("gfx942", "-b", "18.3.7", "l2.requests"), [["TCC_REQ", "TCC_REQ[7]"]])
        self.assertTrue(self.wavemeter("plan", "--gpu", "MI300A", "-b", "18.3").stdout.endswith(" TCC_REQ[95]\n"))
        self.assertIn("128 L2 channels", self.wavemeter("plan", "--arch", "gfx942", "-b", "18.3").stderr)

    def test_the_files_define_accumulators_and_channels(self):
        done = self.wavemeter("plan", "--arch", "gfx942", "-b", "wave.occupancy", "18.4", "-o", "my plan")
        collect, analyze = map(shlex.split, done.stdout.splitlines())
        self.assertEqual(collect[:5], ["rocprofv3", "-i", "my plan/counters.txt", "-E", "my plan/definitions.yaml"])
        self.assertEqual(analyze[2:], ["-p", collect[collect.index("-d") + 1], "-b", "wave.occupancy", "18.4"])
        text = (self.tmp / collect[4]).read_text()
        self.assertTrue(text.startswith("rocprofiler-sdk:\n  counters-schema-version: 1\n  counters:\n"))
        defined = dict(re.findall(r"- name: (.*)\n(?:.*\n){3}    - architectures: \[gfx942]\n +expression: (.*)", text))
        self.assertEqual(defined["SQ_LEVEL_WAVES_ACCUM"], "accumulate(SQ_LEVEL_WAVES, HIGH_RES)")
        self.assertEqual(defined["TCC_WRITE[99]"], "select(TCC_WRITE,[DIMENSION_XCC=[6], DIMENSION_INSTANCE=[3]])")
        asked = (self.tmp / collect[2]).read_text().split()
        self.assertEqual(set(defined), {name for name in asked if name.endswith(("]", "_ACCUM"))})

    def test_a_profile_collected_to_plan_fills_every_row(self):
        for arch in ARCHS:
            with self.subTest(arch=arch):
                for number, names in enumerate(self.names(arch, "--channels", SYSTEM["total_l2_chan"]), 1):
                    values = {name: random.Random(name).randint(1, 10**6) for name in names}
                    rows = [
                        {"Dispatch_Id": 1, **LAUNCH, "Counter_Name": n, "Counter_Value": v} for n, v in values.items()
                    ]
                    self.write(f"{arch}/pmc_{number}/1_counter_collection.csv", as_csv(rows))
                specs = ",".join(f"{field}:{value}" for field, value in SYSTEM.items())
                cells = self.cells("-p", arch, "--arch", arch, "--specs-correction", specs)
                self.assertGreater(len(cells), 700)
                self.assertEqual([cell for cell in cells if "collected" in cell["note"]], [])

    def test_bad_requests(self):
        self.write("file", "")
        for arguments, status, message in (
            (["--arch", "gfx9"], 2, "gfx942"),
            (["-b", "2"], 2, "--arch"),
            (["--arch", "gfx942", "-b", "l2.hit_rat"], 2, "l2.hit_rate"),
            (["--arch", "gfx942", "-b", "kernel.duration"], 2, "--kernel-trace"),
            (["--arch", "gfx90a", "--channels", "64"], 2, "at most 32"),
            (["--arch", "gfx90a", "-o", "file/plan"], 1, "file/plan"),
        ):
            with self.subTest(arguments=arguments):
                done = self.wavemeter("plan", *arguments, status=status)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")
