"""`wavemeter plan`: the passes, the files for rocprofv3, and the way back to a report."""

import collections
import math
import random
import re
import shlex

from catalog_support import ARCHS, LAUNCH, SYSTEM, CatalogTest, as_csv, counters_of

# Stated apart from configs/passes.txt, so that a slip there fails here.
SLOTS = {"SQ": 8, "TA": 2, "TD": 2, "TCP": 4, "TCC": 4, "CPC": 2, "CPF": 2, "SPI": 6, "GRBM": 2}


def slots_taken(arch, counters):
    """By block. An accumulator takes two."""
    blocks = counters_of(arch)
    return collections.Counter(blocks[c] for c in [*counters, *(c for c in counters if c.endswith("_ACCUM"))])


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
        passes = [set(map(counter_of, names)) for names in self.names(arch, *arguments)]
        for counters in passes:
            for block, used in slots_taken(arch, counters).items():
                self.assertLessEqual(used, SLOTS[block], counters)
            levels = [counter.removesuffix("_ACCUM") for counter in counters if counter.endswith("_ACCUM")]
            self.assertLessEqual(len(levels), 1, counters)
            self.assertEqual(set(levels) & counters, set())
        return passes

    def assert_fewest(self, arch, passes):
        wanted = set().union(*passes)
        bounds = [math.ceil(n / SLOTS[block]) for block, n in slots_taken(arch, wanted).items()]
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
        folder = self.tmp.resolve() / "my plan/definitions"
        self.assertEqual(collect[:4], [f"ROCPROFILER_METRICS_PATH={folder}", "rocprofv3", "-i", "my plan/counters.txt"])
        self.assertEqual((folder / "config.yaml").read_text(), (folder / "counter_defs.yaml").read_text())
        self.assertEqual(analyze[2:], ["-p", collect[collect.index("-d") + 1], "-b", "wave.occupancy", "18.4"])
        text = (self.tmp / "my plan/definitions.yaml").read_text()
        self.assertTrue(text.startswith("rocprofiler-sdk:\n  counters-schema-version: 1\n  counters:\n"))
        defined = dict(re.findall(r"- name: (.*)\n(?:.*\n){3}    - architectures: \[gfx942]\n +expression: (.*)", text))
        self.assertEqual(defined["SQ_LEVEL_WAVES_ACCUM"], "accumulate(SQ_LEVEL_WAVES, HIGH_RES)")
        self.assertEqual(defined["TCC_WRITE[99]"], "select(TCC_WRITE,[DIMENSION_XCC=[6], DIMENSION_INSTANCE=[3]])")
        asked = (self.tmp / collect[3]).read_text().split()
        self.assertEqual(set(defined), {name for name in asked if name.endswith(("]", "_ACCUM"))})

    def test_a_profile_collected_to_plan_fills_every_row(self):
        for arch in ARCHS[2:]:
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

    def test_an_event_is_selected_once_in_a_pass(self):
        for one, other in (
            ("SQ_LEVEL_WAVES", "SQ_LEVEL_WAVES_ACCUM"),
            ("TCP_UTCL1_STALL_LFIFO_NOT_RES", "TCP_UTCL1_STALL_LFIFO_NO_RES"),
        ):
            mine = self.write("mine.wm", f"metric my.both = {one} + {other}")
            self.assertCountEqual(self.passes("gfx950", "--metrics", mine, "-b", "my.both"), [{one}, {other}])

    def test_what_only_a_lost_metric_needs_is_not_collected(self):
        lost = "SQ_LEVEL_WAVES_ACCUM / SQ_CYCLES"
        for formula, counters in (
            (lost, []),
            (f"{lost} instead SQ_INSTS", ["SQ_INSTS"]),
            (f"{lost} instead FETCH_SIZE", []),
            (f"SQ_INSTS + ({lost} if {lost} != None else SQ_ITEMS)", ["SQ_INSTS", "SQ_ITEMS"]),
            ("SQ_ITEMS if SQ_LEVEL_WAVES_ACCUM == None else SQ_CYCLES", ["SQ_ITEMS"]),
            (f"{lost} if SQ_INSTS > 0 else SQ_ITEMS", ["SQ_INSTS", "SQ_ITEMS"]),
        ):
            with self.subTest(formula):
                mine = self.write("mine.wm", f"metric my.x = {formula}")
                done = self.wavemeter("plan", "--arch", "gfx908", "--metrics", mine, "-b", "my.x", "l2.hits", "-V")
                self.assertEqual(done.stdout.split(), ["pmc:", *counters, "TCC_HIT"])
                said = "cannot accumulate on gfx908 before 7.1, which leaves out my.x (SQ_LEVEL_WAVES_ACCUM)"
                self.assertEqual(said in done.stderr, not counters)

    def test_versions_as_users_type_them(self):
        for version, accumulates in (("6.4.1", 0), ("rocm-6.3.0", 0), ("7", 0), ("7.1.0-20", 1), ("7.10", 1), ("8", 1)):
            done = self.wavemeter("plan", "--arch", "gfx908", "--rocm", version, "-b", "wave.occupancy", "l2.hits")
            self.assertEqual(done.stdout.count("_ACCUM"), accumulates, version)
            self.assertEqual("is taken as 7.2" in done.stderr, version in ("7.10", "8"), version)

    def test_what_an_arch_lacks_is_said(self):
        self.assertRegex(self.wavemeter("plan", "--arch", "gfx906").stderr, r"only some .* gfx906, .* \d+ more; -V")
        self.assertIn(
            "gfx908 has no counters for valu.flops", self.wavemeter("plan", "--arch", "gfx908", "-b", 2).stderr
        )

    def test_advice_goes_to_advise(self):
        everything = set().union(*self.passes("gfx942"))
        self.assertLess(set().union(*self.passes("gfx942", "-b", "advice")), everything)
        commands = self.wavemeter("plan", "--arch", "gfx942", "-b", "ADVICE", 12, "-o", "p").stdout.splitlines()
        self.assertEqual(commands[1:], ["wavemeter analyze -p p/profile -b 12", "wavemeter advise -p p/profile"])

    def test_bad_requests(self):
        self.write("file", "")
        for arguments, status, message in (
            (["--arch", "gfx9"], 2, "gfx942"),
            (["-b", "2"], 2, "--arch"),
            (["--arch", "gfx942", "-b", "l2.hit_rat"], 2, "l2.hit_rate"),
            (["--arch", "gfx942", "-b", "kernel.duration"], 2, "--kernel-trace"),
            (["--arch", "gfx90a", "--channels", "64"], 2, "at most 32"),
            (["--arch", "gfx90a", "--rocm", "6.2"], 2, "6.3 or later"),
            (["--arch", "gfx90a", "--rocm", "7.x"], 2, "not a version"),
            (["--arch", "gfx950", "--rocm", "6.4"], 2, "needs 7.0"),
            (["--arch", "gfx90a", "--rocm", "6.3", "-b", "18.3"], 2, "single L2 channels"),
            (["--arch", "gfx90a", "-o", "file/plan"], 1, "file/plan"),
        ):
            with self.subTest(arguments=arguments):
                done = self.wavemeter("plan", *arguments, status=status)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")
