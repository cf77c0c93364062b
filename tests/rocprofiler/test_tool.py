"""The preloaded example, in a program on the fake SDK. The values are synthetic."""

from sdk_support import SdkTest
from support import SOURCE


class Tool(SdkTest):
    def summaries(self, *scenario, **variables):
        self.preloaded(*scenario, WAVEMETER_SUMMARY=f"{self.tmp}/run", **variables)
        return sorted(self.tmp.glob("run*.summary"))

    def hit_rates(self, cells):
        return {c["group"]: c["value"] for c in cells if c["key"] == "l2.hit_rate" and c["column"] == "Avg"}

    def test_the_example_is_short(self):
        self.assertLessEqual(len((SOURCE / "examples/library/rocprofiler_tool.cpp").read_text().splitlines()), 25)

    def test_it_reports_on_stderr_with_the_records_that_waited_for_the_end(self):
        done = self.preloaded("late")
        self.assertEqual(done.stdout, "")
        self.assertIn("MI300X (gfx942), 45 dispatches of 1 kernel", done.stderr)
        self.assertRegex(done.stderr, r"L2 Cache Hit Rate +% +90.00")
        self.assertRegex(done.stderr, r"rest on \d+ to \d+ launches")
        self.assertNotIn("never arrived", done.stderr)

    def test_threads_and_gpus_are_kept_apart(self):
        reports = [self.reported("merge", summary) for summary in self.summaries("busy")]
        rates = sorted((self.hit_rates(cells) for cells, _, _ in reports), key=len)
        self.assertEqual(rates, [{"scale(float*, int)": "25"}, {"scale(float*, int)": "50", "once()": ""}])
        said = "".join(warnings for _, _, warnings in reports)
        self.assertIn("1 of the 181 launches", said)
        self.assertIn("once() (1 set in 1 launch)", said)
        self.assertIn("GPU 3 (gfx1036) are not counted", said)

    def test_summaries_of_two_processes_merge(self):
        self.summaries("late")
        _, advice, _ = self.reported("merge", *self.summaries("late"))
        self.assertEqual([kernel["dispatches"] for kernel in advice["kernels"]], [90])

    def test_a_forked_child_reports_nothing(self):
        self.assertEqual(len(self.summaries("fork")), 1)

    def test_a_failure_is_one_line_and_the_program_goes_on(self):
        failures = {
            "nothing was counted: no kernel was launched": self.preloaded("idle"),
            "nothing is counted: rocprofiler-sdk found no GPU": self.preloaded("no_gpu", status=0),
            "nothing is counted: ": self.preloaded("late", WAVEMETER_BLOCKS="2 nonsense"),
            "the results are lost: ": self.preloaded("late", WAVEMETER_SUMMARY="no/such/folder/"),
        }
        for start, done in failures.items():
            self.assertTrue(done.stderr.startswith(f"wavemeter: {start}"), done.stderr)
            self.assertEqual(done.stderr.count("\n"), 1, done.stderr)

    def test_once_warm_it_allocates_nothing(self):
        self.assertEqual(self.preloaded("allocations").stdout, "0 allocations\n")
