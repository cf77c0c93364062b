"""Several workers give the results of one, on synthetic profiles that are large enough to be shared out.

CI also runs this under ThreadSanitizer, so each place where the library starts threads needs a case here.
"""

import gzip

from small_profile import HEADER, SYSTEM, write_profile
from support import ProgramTest

WORKERS = 4
COUNTERS = ["SQ_WAVES", "TCC_HIT_sum", "TCC_MISS_sum"]


def dispatch(index, name_length):
    """Half of the dispatches are of one kernel, so that there are both large and small groups."""
    kernel = f"kernel_{index % 2 and index % 23}_".ljust(name_length, "x")
    return f"{index},{kernel},0,4096,256,{1000 * index + 1},{1000 * index + 100 + index % 97}"


def wide(count, name_length=20, counters=COUNTERS):
    rows = (f"{dispatch(i, name_length)}{f',{1 + i % 89}' * len(counters)}\n" for i in range(count))
    return ",".join([HEADER, *counters]) + "\n" + "".join(rows)


class Threads(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("profile/sysinfo.csv", SYSTEM)

    def check(self, command, *arguments):
        one, several = (self.wavemeter(command, "-p", "profile", *arguments, "--threads", n) for n in (1, WORKERS))
        self.assertRegex(one.stdout, r"\d")
        self.assertEqual((several.stdout, several.stderr), (one.stdout, one.stderr))

    def test_a_wide_file_that_is_too_large_to_keep_in_memory(self):
        self.write("profile/pmc_perf.csv", wide(9000, name_length=2000))
        self.check("eval", "-e", "MAX(SQ_WAVES - AVG(SQ_WAVES))", "-e", "MEDIAN(Duration)", "-e", "MEDIAN(SQ_WAVES)")

    def test_a_long_file(self):
        rows = (f"{dispatch(i, 1000)},{name},{1 + i % 89}\n" for i in range(3000) for name in COUNTERS)
        self.write("profile/pmc_perf.csv", f"{HEADER},Counter_Name,Counter_Value\n" + "".join(rows))
        self.check("eval", "-e", "SUM(TCC_HIT_sum * Duration)")

    def test_a_report_by_kernel(self):
        self.write("profile/pmc_perf.csv", wide(6000))
        self.check("analyze", "-b", 0, 2, 17.1, "--by", "kernel", "--format", "csv")

    def test_csv_that_is_written_in_pieces(self):
        self.write("profile/pmc_perf.csv", wide(300))
        for name in ("csv", "wide-csv"):
            self.check("analyze", "-b", 2, "--by", "dispatch", "--format", name)

    def test_a_report_that_is_planned_on_two_threads(self):
        self.write("profile/pmc_perf.csv", wide(9000))
        self.check("analyze", "--format", "json")

    def test_quantiles_of_enough_dispatches_to_be_sifted(self):
        self.write("profile/pmc_perf.csv", wide(33_000, 1))
        self.check("eval", "-e", "MEDIAN(Duration)", "-e", "QUANTILE(SQ_WAVES / Duration, 0.9)")

    def test_the_page(self):
        self.write("profile/pmc_perf.csv", wide(100))
        self.check("analyze", "-b", 0, 2, "--format", "html")

    def test_the_catalogue_is_made_beside_the_files(self):
        self.write("profile/pmc_perf.csv", wide(100))
        ahead, in_turn = (
            self.wavemeter("analyze", "-p", "profile", "-b", 2, *flags) for flags in ([], ["--threads", 1])
        )
        self.assertIn("Hit Rate", ahead.stdout)
        self.assertEqual(ahead.stdout, in_turn.stdout)

    def test_gzipped_passes(self):
        for number, counter in enumerate(COUNTERS):
            self.write(f"profile/pmc_perf_{number}.csv.gz", gzip.compress(wide(3000, counters=[counter]).encode()))
        self.check("eval", "-e", "l2.hit_rate * SQ_WAVES")

    def test_passes_that_are_matched_side_by_side(self):
        for number, counter in enumerate(COUNTERS):
            self.write(f"profile/pmc_perf_{number}.csv", wide(10_000, 1, [counter]))
        self.check("eval", "-e", "l2.hit_rate * SQ_WAVES")

    def test_a_suite_of_workloads(self):
        for hits in range(WORKERS):
            write_profile(self.tmp / f"workloads/{hits}", hits)
        self.wavemeter("check", "workloads", "--saved", "saved", "--update", "-j", WORKERS)
        self.assertIn(f"{WORKERS} passed", self.wavemeter("check", "workloads", "--saved", "saved").stdout)
