"""What a comparison opens with, and the gates."""

import json

from support import SHARED, ProgramTest, SampleTest, needs_shared

HEADER = "Dispatch_ID,Kernel_Name,Grid_Size,Start_Timestamp,End_Timestamp,TCC_HIT_sum,TCC_MISS_sum\n"


class GateTest(ProgramTest):
    def run_of(self, name, hits=90, **times):
        """`times` has each kernel's durations."""
        launches = [(kernel, time) for kernel, each in times.items() for time in each]
        counts = f"{hits},{100 - hits}" if hits else ","
        rows = [
            f"{i},{kernel},64,{i * 10**6},{i * 10**6 + time},{counts}\n" for i, (kernel, time) in enumerate(launches)
        ]
        return self.write(f"{name}/counters.csv", HEADER + "".join(rows)).relative_to(self.tmp)

    def compare(self, before, after, *flags, status=0):
        return self.wavemeter("analyze", "--arch", "gfx90a", "-p", before, "-p", after, *flags, status=status)


class Gates(GateTest):
    def setUp(self):
        super().setUp()
        self.before = self.run_of("before", copy=[1000], gemm=[1000])

    def test_only_what_is_worse_fails(self):
        faster = self.run_of("faster", hits=99, copy=[500], gemm=[1040])
        self.compare(self.before, faster, "-b", "kernel.duration", "l2.hit_rate", "--fail-if-worse", 5)
        self.compare(self.before, faster, "--fail-if-worse", 3, status=3)
        said = self.compare(faster, self.before, "-b", "l2.hit_rate", "--fail-if-worse", 5, status=3).stderr
        self.assertIn("l2.hit_rate of kernel gemm is worse", said)

    def test_without_blocks_only_the_time_counts(self):
        self.compare(self.before, self.run_of("colder", hits=10, copy=[1000], gemm=[1000]), "--fail-if-worse", 5)

    def test_one_kernels_gain_does_not_hide_anothers_loss(self):
        hidden = self.run_of("hidden", copy=[500], gemm=[1500])
        for grouping in ("none", "kernel", "gpu", "grid"):
            said = self.compare(self.before, hidden, "-b", "7.2.0", "--by", grouping, "--fail-if-worse", 5, status=3)
            self.assertRegex(said.stderr, "kernel gemm is worse by more than 5% in .*: from 1000 to 1500 ns")

    def test_whatever_a_run_lacks_fails_by_name(self):
        renamed = self.run_of("renamed", copy=[1000], gemm_64=[1000])
        uncounted = self.run_of("uncounted", hits=None, copy=[1000], gemm=[1000])
        for gate in ("--report-diff", "--fail-if-worse"):
            for grouping in ("none", "kernel"):
                flags = ("-b", "kernel.duration", "l2.hit_rate", "--by", grouping, gate, 5)
                self.assertIn("lacks kernel gemm;", self.compare(self.before, renamed, *flags, status=3).stderr)
                self.assertIn("lacks l2.hit_rate", self.compare(self.before, uncounted, *flags, status=3).stderr)
                self.compare(uncounted, self.before, *flags)
        self.assertRegex(self.compare(self.before, renamed).stdout, r"(?s)gemm .* gone.*Not compared.*kernel gemm\n")

    def test_a_renamed_kernel_can_be_paired(self):
        renamed = self.run_of("renamed", copy=[1000], gemm_64=[1000])
        for grouping in ("none", "kernel", "grid"):
            gates = ("--report-diff", 5, "--fail-if-worse", 5)
            self.compare(self.before, renamed, "-b", "7.2.0", "--by", grouping, "--pair", "gemm", "_64$", *gates)
        slower = self.run_of("slower", copy=[1000], gemm_64=[9000])
        said = self.compare(self.before, slower, "--pair", "gemm", "gemm", "--fail-if-worse", 5, status=3).stderr
        self.assertIn("from 1000 to 9000", said)
        self.compare(self.before, renamed, "--kernel-name", "copy", "--kernel-name", "gemm", "--fail-if-worse", 5)

    def test_mistakes(self):
        for flags, message in (
            (("--pair", "gemm"), "old name and its new one"),
            (("--pair", "none", "gemm"), "no selected kernel of the baseline"),
            (("--pair", "gemm", "."), "matches 2 kernels"),
            (("--pair", "gemm", "copy"), "two kernels"),
            (("-b", "l2.hits", "--fail-if-worse", 5), "better one way"),
            (("--by", "kernel", "--top", 1), "other groups in each run"),
        ):
            self.assertIn(message, self.compare(self.before, self.before, *flags, status=2).stderr)
        self.assertIn("-p twice", self.wavemeter("analyze", "-p", self.before, "--fail-if-worse", 5, status=2).stderr)

    def test_the_listing_has_the_directions(self):
        listing = self.wavemeter("analyze", "--list-metrics", "gfx90a", "-b", "17.1", "--format", "csv").stdout
        self.assertRegex(listing, r"(?s)description,better\n.*l2.utilization[^\n]*,\n.*l2.hit_rate[^\n]*,higher\n")

    def test_a_metric_of_ones_own_gets_a_direction(self):
        self.write("mine.wm", "metric my.hits = TCC_HIT_sum  better higher my.hits")
        colder = self.run_of("colder", hits=10, copy=[1000], gemm=[1000])
        flags = ("--metrics", "mine.wm", "-b", "my.hits", "--fail-if-worse", 5)
        self.compare(self.before, colder, *flags, status=3)
        self.compare(colder, self.before, *flags)

    @needs_shared
    def test_the_published_cases(self):
        def check(name, status, *flags):
            self.compare(SHARED / "cases/gate/before.csv", SHARED / f"cases/gate/{name}.csv", *flags, status=status)

        for name, status in (("faster", 0), ("slower", 3), ("hidden", 3), ("renamed_and_slower", 3)):
            check(name, status, "-b", "kernel.duration", "--fail-if-worse", 5)
        for name in ("counters_lost", "renamed_and_slower"):
            check(name, 3, "-b", "kernel.duration", "l2.hit_rate", "--by", "kernel", "--report-diff", 5)


class Noise(GateTest):
    def verdicts(self, before, after, *flags):
        found = json.loads(self.compare(before, after, "-b", "7.2.0", "--format", "json", *flags).stdout)
        return [
            {each[name]: each["verdict"] for each in found[part]}
            for part, name in (("kernel_changes", "name"), ("changes", "group"))
        ]

    def test_a_change_within_the_launches_spread(self):
        before = self.run_of("before", a=[900, 1000, 1100], b=[9000, 9010, 8990], c=[50000, 1000, 1000])
        after = self.run_of("after", a=[980, 1080, 1180], b=[9080, 9090, 9070], c=[40000, 1000, 1000])
        expected = {"a": "noise", "b": "worse", "c": "better"}
        self.assertEqual(self.verdicts(before, after, "--by", "kernel"), [expected, expected])
        # The spread between kernels is no noise.
        self.assertEqual(self.verdicts(before, after), [expected, {"": "better"}])
        self.assertIn("within the spread", self.compare(before, after, "--fail-if-worse", 5, status=3).stderr)


class Opening(SampleTest):
    def test_each_kernels_time_and_what_explains_it(self):
        self.wavemeter("sample", "tuned", "--tuned")
        text = self.analyze("-p", "tuned", "-b", 5).stdout
        self.assertRegex(text, r"(?s)Time by kernel.*\ntranspose_scale[^\n]*-51\.14%[^\n]*better\n· lds\.bank_conflict")
        self.assertLess(text.index("Time by kernel"), text.index("Largest changes"))
