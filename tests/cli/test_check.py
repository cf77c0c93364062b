"""wavemeter check, and the CMake function that is built on it."""

import gzip
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from xml.etree import ElementTree

from small_profile import write_profile
from support import BIN, SHARED, SOURCE, ProgramTest, needs_shared

WIDE = "Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp,SQ_WAVES\n1,scale,1,101,64\n"
ROCPD = """CREATE TABLE counters_collection AS SELECT 1 AS dispatch_id, 0 AS agent_log_index, 1 AS start, 101 AS end,
    'scale' AS kernel_name, 4096 AS grid_size, 'SQ_WAVES' AS counter_name, 64 AS value"""


class CheckTest(ProgramTest):
    NAMES = ("app/MI200", "app/MI210", "lone")

    def setUp(self):
        super().setUp()
        for name in self.NAMES:
            self.profile(name)
        self.check("--update")

    def profile(self, name, **values):
        return write_profile(self.tmp / "root" / name, **values)

    def break_profile(self, name):
        self.write(f"root/{name}/pmc_perf.csv", "")

    def check(self, *arguments, suite=None, status=0):
        if suite is not None:
            arguments += ("--suite", self.write("suite.txt", suite))
        return self.wavemeter("check", "root", "--saved", "saved", *arguments, status=status)

    def outcomes(self, *arguments, **options):
        lines = re.findall(r"^(ok|updated|skipped|FAILED) +([^:\n]+)", self.check(*arguments, **options).stdout, re.M)
        return {name: outcome for outcome, name in lines}


class Comparing(CheckTest):
    def test_passes_on_its_own_results(self):
        self.assertEqual(self.outcomes(), dict.fromkeys(self.NAMES, "ok"))
        self.assertTrue(self.check().stdout.endswith("3 workloads: 3 passed, 0 failed, 0 skipped\n"))

    def test_fails_on_a_changed_counter(self):
        self.profile("lone", hits=60)
        printed = self.check(status=3).stdout
        self.assertEqual(printed.count("l2.hit_rate Avg: saved 75, now 60 (-20%)\n"), 1)
        self.assertIn("2 passed, 1 failed", printed)
        self.assertEqual(self.check("-j", "3", status=3).stdout, printed)
        self.check("--update")
        self.check()

    def test_by_kernel_sees_what_pooling_hides(self):
        def write_hits(first, second):
            header = "Dispatch_ID,Kernel_Name,TCC_HIT_sum,TCC_MISS_sum\n"
            self.write("root/lone/pmc_perf.csv", f"{header}0,a,{first},{100 - first}\n1,b,{second},{100 - second}\n")

        write_hits(50, 50)
        self.check("--update")
        self.assertIn("not saved by kernel", self.check("--by", "kernel", status=3).stdout)
        write_hits(40, 60)
        self.check("--update", suite="blocks 17.1")
        write_hits(50, 50)
        self.check(suite="blocks 17.1")
        self.check("--update", suite="blocks 17.1\nby kernel")
        write_hits(40, 60)
        printed = self.check(suite="blocks 17.1", status=3).stdout
        self.assertIn("l2.hit_rate Avg of a: saved 50, now 40 (-20%)", printed)
        self.check("--by", "kernel", suite="blocks 17.1\ntolerance relative 25% metric l2.hit_rate")

    def test_by_kernel_a_lost_kernel_is_one_difference(self):
        self.check("--update", "--by", "kernel", suite="blocks 17.1")
        self.profile("lone", kernels=("scale", "sum"))
        printed = self.check(suite="blocks 17.1", status=3).stdout
        self.assertRegex(printed, "2 differences\n +kernels Dispatches of add: saved 2, now nothing\n")

    def test_fails_on_a_renamed_kernel_or_a_lost_value(self):
        self.profile("lone", kernels=("scale", "sum\t\x1b"))
        self.assertIn(r'saved "add", now "sum\x09\x1b"', self.check(status=3).stdout)
        counters = self.profile("lone") / "pmc_perf.csv"
        counters.write_text(counters.read_text().replace("TCC_HIT_sum", "OTHER"))
        self.assertIn("l2.hit_rate Avg: saved 75, now n/a", self.check(suite="tolerance absolute 1e9", status=3).stdout)

    def test_saved_results_change_only_where_values_do(self):
        file = self.tmp / "saved/lone.results"
        before = file.read_text().splitlines()
        self.assertEqual(before[0], "wavemeter results, format 1")
        self.assertIn("l2.hit_rate\tAvg\t75", before)
        self.profile("lone", hits=60)
        self.check("--update")
        changed = [new for old, new in zip(before, file.read_text().splitlines()) if old != new]
        self.assertTrue(changed and all(re.search("hit|miss", line.lower()) for line in changed), changed)

    def test_results_do_not_depend_on_where_the_root_is(self):
        shutil.move(self.tmp / "root", self.tmp / "moved")
        self.wavemeter("check", self.tmp / "moved", "--saved", "saved")

    def test_the_host_is_no_result_but_the_gpu_is(self):
        system = self.tmp / "root/lone/sysinfo.csv"
        system.write_text(system.read_text().replace("node1", "node2"))
        self.check()
        system.write_text(system.read_text().replace("1700", "1500"))
        self.assertIn("system[max_sclk] Value: saved 1700, now 1500", self.check(status=3).stdout)

    def test_each_broken_workload_is_one_failure(self):
        self.break_profile("app/MI200")
        self.profile("new")
        self.write("saved/lone.results", "wavemeter results, format 2\n")
        printed = self.check(status=3).stdout
        self.assertIn("4 workloads: 1 passed, 3 failed", printed)
        self.assertIn("no saved results", printed)
        self.assertIn("lone.results:1: the results are of format 2", printed)
        self.assertIn("3 updated, 1 failed", self.check("--update", status=3).stdout)

    def test_damaged_saved_results_fail(self):
        file = self.tmp / "saved/lone.results"
        lines = file.read_text().splitlines(keepends=True)
        for damaged, message in (
            (lines[:-1], "saved nothing"),
            ([*lines, "=======\n"], "expected a key"),
            ([], "not wave"),
        ):
            file.write_text("".join(damaged))
            self.assertIn(message, self.check(status=3).stdout)

    def test_a_workload_that_is_gone_fails_until_updated(self):
        shutil.rmtree(self.tmp / "root/lone")
        mine = self.write("saved/notes.results", "not wavemeter's")
        self.assertEqual(self.outcomes(status=3)["lone"], "FAILED")
        self.check("--update")
        self.assertNotIn("lone", self.outcomes())
        self.assertTrue(mine.exists())

    def test_junit(self):
        self.profile("app/MI200", hits=1)
        self.break_profile("a<&>b")
        self.check("--junit", "out.xml", suite="skip lone", status=3)
        suite = ElementTree.parse(self.tmp / "out.xml").find("testsuite")
        self.assertEqual([suite.get(name) for name in ("tests", "failures", "errors", "skipped")], ["4", "1", "1", "1"])
        cases = {case.get("name"): [child.tag for child in case] for case in suite}
        self.assertEqual(cases, {"a<&>b": ["error"], "app/MI200": ["failure"], "app/MI210": [], "lone": ["skipped"]})
        self.assertIn("l2.hit_rate", suite.find("*/failure").text)


class Finding(CheckTest):
    def listed(self):
        return [line.split("\t")[0] for line in self.check("--list").stdout.splitlines()]

    def put(self, files):
        for name, content in files.items():
            (self.tmp / "root" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.tmp / "root" / name).write_bytes(content)

    def database(self, script):
        file = self.tmp / "draft.db"
        file.unlink(missing_ok=True)
        with closing(sqlite3.connect(file)) as database:
            database.executescript(script)
        return file.read_bytes()

    def test_what_is_a_workload(self):
        self.write("root/notes.csv", "a,b\n")
        self.write("root/docs/results.csv", "a,b\n")
        self.profile(".hidden")
        self.write("root/passes/pmc_1/host/1_counter_collection.csv", "")
        self.write("root/rocprof/any.csv", "Index,KernelName,SQ_WAVES\n")
        (self.tmp / "root/app/loop").symlink_to("..")
        self.assertEqual(self.listed(), [*self.NAMES, "passes", "rocprof"])

    def test_whatever_analyze_opens_is_a_workload(self):
        files = {
            "tabs/pmc_perf.tsv": WIDE.replace(",", "\t").encode(),
            "upper/PMC_PERF.CSV": WIDE.encode(),
            "lower/run.csv": WIDE.lower().encode(),
            "bare_passes/pmc1/run.csv": WIDE.encode(),
            "bare_passes/pmc2/run.csv": WIDE.replace("SQ_WAVES", "SQ_INSTS_VALU").encode(),
            "upper_passes/PASS_2/run.csv": WIDE.encode(),
            "gzipped/run.csv.gz": gzip.compress(WIDE.encode()),
            "semicolons/run.TSV": WIDE.replace(",", ";").encode(),
            "titled/run.csv": f"My run\n\n{WIDE}".encode(),
            "utf16/run.csv": f"My run\n{WIDE}".encode("utf-16"),
            "long/run.csv": b"Dispatch_Id,Counter_Name,Counter_Value\n1,SQ_WAVES,64\n",
            "no_ids/run.csv": b"Kernel_Name,Start_Timestamp,End_Timestamp\nscale,1,101\n",
            "sqlite/run.sqlite3": self.database(ROCPD),
            "rocpd/run.ROCPD": self.database(ROCPD),
        }
        self.put(files)
        names = {name.split("/")[0] for name in files}
        for name in names:
            self.wavemeter("analyze", "-p", f"root/{name}")
        self.assertEqual(self.outcomes("--update"), dict.fromkeys([*self.NAMES, *names], "updated"))

    def test_a_broken_profile_fails_under_any_name(self):
        rows = WIDE + "".join(f"{i},scale,{i},{2 * i},64\n" for i in range(2, 5000))
        files = {
            "empty/PMC_PERF.TSV": b"",
            "empty_database/1_results.sqlite": b"",
            "ragged/run.tsv": f"{WIDE}2,scale\n".encode(),
            "cut/run.csv.gz": gzip.compress(rows.encode())[:-100],
            "damaged/run.db": self.database(ROCPD)[:200],
        }
        self.put(files)
        (self.tmp / "root/link").mkdir()
        (self.tmp / "root/link/pmc_perf.csv").symlink_to("nowhere")
        failed = {name for name, outcome in self.outcomes("--update", status=3).items() if outcome == "FAILED"}
        self.assertEqual(failed, {"link", *(name.split("/")[0] for name in files)})

    def test_other_tables_are_no_workloads(self):
        self.put(
            {
                "notes/bench_results.csv": b"a,b\n1,2\n",
                "notes/by_kernel.csv.gz": gzip.compress(b"Kernel_Name,Calls\n" + b"scale,4\n" * 2_000_000)[:-100],
                "notes/mine.sqlite": self.database("CREATE TABLE mine(a)"),
                "notes/run.txt": WIDE.encode(),
                "roofline.csv": b"a,b\n",
            }
        )
        self.assertEqual(self.listed(), list(self.NAMES))

    def test_a_counter_file_and_the_workloads_below_it_do_not_hide_each_other(self):
        self.put({"app/run.csv": WIDE.encode(), "stray.csv": WIDE.encode()})
        self.assertEqual(self.listed(), ["app", *self.NAMES])
        self.put({"app/run.csv": b"Index,KernelName,BeginNs,EndNs\n0,scale,1,101\n"})
        self.assertEqual(self.listed(), list(self.NAMES))

    def test_names_do_not_depend_on_how_the_root_is_spelt(self):
        for root in ("root/", "./root/.", "root/app/..", "saved/../root//"):
            self.wavemeter("check", root, "--saved", "saved")

    def test_only(self):
        self.assertEqual(list(self.outcomes("--only", "app")), ["app/MI200", "app/MI210"])
        self.assertEqual(list(self.outcomes("--only", "*/MI210", "lone")), ["app/MI210", "lone"])
        self.check("--only", "lon", status=1)

    def test_a_root_without_workloads_is_an_error(self):
        self.assertIn("no workload", self.wavemeter("check", "saved", "--saved", "other", status=1).stderr)

    def test_nothing_is_written_into_a_profile(self):
        self.wavemeter("check", "root", "--saved", "root/lone/saved", "--update", status=2)
        self.check("--junit", "root/lone/out.xml", status=2)
        self.assertEqual(len(list((self.tmp / "root/lone").iterdir())), 2)
        self.put({"packed/run.csv.gz": gzip.compress(WIDE.encode())})
        self.check("--junit", "root/packed/out.xml", status=2)

    @needs_shared
    def test_published_profiles(self):
        options = (SHARED / "field", "--saved", "field", "-j", "2")
        self.wavemeter("check", *options, "--update")
        passed = re.findall(r"^ok +([^/\n]+)", self.wavemeter("check", *options).stdout, re.M)
        self.assertEqual(set(passed), {path.name for path in (SHARED / "field").iterdir()})


class SuiteFile(CheckTest):
    def test_tolerances(self):
        self.profile("app/MI200", hits=76)
        key = "l2.hit_rate"
        loose = "tolerance relative 5%\n"
        suites = {
            loose: 0,
            "tolerance relative 0.001": 3,
            "tolerance relative 0.05 workload app": 0,
            "tolerance relative 0.05 workload */MI210": 3,
            "tolerance relative 0.05 metric lds": 3,
            f"tolerance absolute 1 metric {key}\n{loose}": 0,
            f"tolerance absolute 0.9 metric {key}\n{loose}": 3,
            f'{loose}tolerance absolute 1 metric {key} workload "app/MI200"\ntolerance absolute 0 metric {key}': 0,
        }
        for suite, status in suites.items():
            with self.subTest(suite):
                self.assertEqual(self.check("--only", "app/MI200", suite=suite, status=status).stderr, "")

    def test_skips(self):
        self.break_profile("app/MI200")
        expected = {"app/MI200": "skipped", "app/MI210": "skipped", "lone": "ok"}
        self.assertEqual(self.outcomes(suite="format 1\n\nskip app  # why\n"), expected)

    def test_a_pattern_that_matches_nothing_is_pointed_out(self):
        warnings = self.check(suite="skip lnoe\ntolerance absolute 1 metric l2.hitrate").stderr
        self.assertIn("suite.txt:1: no workload matches lnoe", warnings)
        self.assertIn("suite.txt:2: no metric matches l2.hitrate", warnings)

    def test_faults_name_their_line(self):
        faults = (
            "skp a",
            "skip",
            "format 2",
            "tolerance",
            "tolerance absolute -1",
            "tolerance absolute 1 metric",
            'skip "a',
        )
        for fault in faults:
            self.assertIn("suite.txt:2: ", self.check(suite=f"# first\n{fault}\n", status=1).stderr)


class Rerunning(CheckTest):
    def test_repeats_what_did_not_pass_for_whatever_reason(self):
        self.profile("app/MI200", hits=1)
        self.break_profile("app/MI210")
        self.check(status=3)
        self.profile("new")
        self.assertEqual(list(self.outcomes("--rerun-failed", status=3)), ["app/MI200", "app/MI210", "new"])

        self.profile("app/MI210")
        shutil.rmtree(self.tmp / "root/new")
        self.assertEqual(self.outcomes("--rerun-failed", status=3), {"app/MI200": "FAILED", "app/MI210": "ok"})
        self.profile("app/MI200")
        self.assertEqual(self.outcomes("--rerun-failed"), {"app/MI200": "ok"})
        self.assertIn("3 more passed before", self.check("--rerun-failed").stdout)

    def test_without_a_last_run_everything_is_repeated(self):
        self.assertEqual(len(self.outcomes("--rerun-failed", "--state", "elsewhere")), 3)

    def test_a_state_that_cannot_be_written_only_warns(self):
        self.assertIn("--rerun-failed will not know", self.check("--state", "no/such/folder").stderr)


class CMakeFunction(CheckTest):
    def ctest(self):
        printed = subprocess.run(["ctest"], cwd=self.tmp / "build", capture_output=True, text=True, check=False).stdout
        return dict(re.findall(r"Test +#\d+: (.*?) \.+[ *]*(Passed|Failed)", printed))

    def test_three_tests_per_workload(self):
        self.write("suite.txt", "skip app\n")
        self.write(
            "CMakeLists.txt",
            f"""cmake_minimum_required(VERSION 3.22)
            project(user NONE)
            enable_testing()
            include("{SOURCE}/cmake/wavemeter_add_workload_tests.cmake")
            wavemeter_add_workload_tests(ROOT root SAVED saved SUITE suite.txt PROGRAM "{BIN}/wavemeter")""",
        )
        subprocess.run(["cmake", "-S", self.tmp, "-B", self.tmp / "build"], capture_output=True, check=True)
        self.assertEqual(self.ctest(), {f"workload.lone.{kind}": "Passed" for kind in ("analyze", "import", "compare")})

        self.profile("lone", hits=1)
        self.break_profile("new one")
        failed = {name for name, outcome in self.ctest().items() if outcome == "Failed"}
        self.assertEqual(
            failed, {"workload.lone.compare", *(f"workload.new one.{k}" for k in ("analyze", "import", "compare"))}
        )

        self.write("suite.txt", "nonsense\n")
        self.assertEqual(self.ctest(), {"workload.list": "Failed"})
