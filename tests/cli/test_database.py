"""wavemeter database, and analyze on what it stores."""

import contextlib
import csv
import io
import shutil
import signal
import sqlite3
import subprocess
import time

from small_profile import write_profile
from support import BIN, SHARED, ProgramTest, needs_shared


class DatabaseTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.file = self.tmp / "results.db"

    def database(self, *arguments, **options):
        return self.wavemeter("database", "--db", self.file, *arguments, **options)

    def store(self, name, *arguments, status=0, **values):
        return self.database("--import", "-w", write_profile(self.tmp / name, **values), *arguments, status=status)

    def start_import(self, profile, *arguments):
        command = [BIN / "wavemeter", "database", "--db", self.file, "--import", "-w", profile, *arguments]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def names(self, *arguments):
        listed = self.database("--list", "--format", "csv", *arguments).stdout
        return [row["name"] for row in csv.DictReader(io.StringIO(listed))]

    def sql(self, query):
        with contextlib.closing(sqlite3.connect(self.file, isolation_level=None)) as connection:
            return connection.execute(query).fetchall()

    def assert_same_results(self, path, name, *arguments):
        original = self.cells("-p", path, *arguments)
        self.assertTrue(any(cell["value"] for cell in original))
        stored = self.cells("--db", self.file, "-p", name, *arguments)
        self.assertEqual(len(stored), len(original))
        for ours, theirs in zip(stored, original):
            self.assertEqual(ours, {**theirs, "run": name})


class Storing(DatabaseTest):
    @needs_shared
    def test_every_profile_gives_the_original_results(self):
        profiles = [*(SHARED / "workloads").iterdir(), *(SHARED / "field").iterdir()]
        for path in (path for path in profiles if path.name != "broken_header_only"):
            with self.subTest(path.name):
                self.database("--import", "-w", path)
                self.assert_same_results(path, path.name)

    def test_selections_and_corrections_apply_as_to_the_original(self):
        self.wavemeter("sample", "sample")
        self.database("--import", "-w", "sample")
        for arguments in (["--by", "kernel"], ["-k", "1", "--launch", "2"], ["--specs-correction", "max_sclk:1000"]):
            self.assert_same_results("sample", "sample", "-b", "0", "2", "4", *arguments)

    def test_a_long_profile_needs_its_files_no_more(self):
        self.store("long", dispatches=5000, kernels=("a", "b", "c"))
        self.assert_same_results("long", "long", "-b", "0", "2", "--by", "kernel")
        shutil.rmtree(self.tmp / "long")
        self.assertEqual(self.value("long", "SUM(Dispatch_ID * SQ_WAVES)", "--db", self.file), 64 * 5000 * 4999)
        self.assertEqual(
            self.sql("SELECT count(*), sum(value) FROM counters WHERE counter = 'SQ_WAVES'"), [(5000, 320000)]
        )

    def test_stored_workloads_compare(self):
        self.store("before", hits=50)
        self.store("after", hits=75)
        comparison = ("analyze", "--db", self.file, "-b", "l2.hit_rate", "--report-diff", "10", "-p", "before", "-p")
        self.wavemeter(*comparison, "after", status=3)
        self.wavemeter(*comparison, "before")

    def test_views(self):
        name = "x'); DROP TABLE workload; --"
        self.store("app/MI200", "--team", name, kernels=(name, "add"))
        self.assertEqual(
            self.sql("SELECT name, team, gpu_arch, dispatches FROM workloads"), [("app/MI200", name, "gfx90a", 4)]
        )
        self.assertEqual(self.sql("SELECT value FROM system_info WHERE field = 'cu_per_gpu'"), [(104,)])
        self.assertEqual(
            self.sql("SELECT rank, kernel, dispatches, total_ns FROM kernels"), [(0, "add", 2, 202), (1, name, 2, 200)]
        )
        self.assertEqual(self.sql("SELECT kernel, duration_ns FROM dispatches WHERE dispatch_id = 4"), [(name, 100)])
        self.assertEqual(
            self.sql("SELECT kernel, value FROM counters WHERE dispatch_id = 6 AND counter = 'TCC_HIT_sum'"),
            [("add", 75)],
        )
        metric = self.sql(
            "SELECT kernel, value, unit FROM kernel_metrics WHERE key = 'l2.hit_rate' AND statistic = 'Avg'"
        )
        self.assertEqual(sorted(metric), [("add", 75, "%"), (name, 75, "%")])

    def test_analyze_writes_the_same(self):
        def contents():
            # Without the time of the import.
            metrics = self.sql("SELECT workload, kernel, key, statistic, value, unit, metric_id FROM kernel_metrics")
            return [metrics, *(self.sql(f"SELECT * FROM {view}") for view in ("system_info", "dispatches", "counters"))]

        self.store("app")
        imported = contents()
        self.file.unlink()
        self.wavemeter("analyze", "-p", "app", "--output-format", "db", "-o", self.file)
        self.assertEqual(contents(), imported)

        self.file.unlink()
        self.wavemeter("analyze", "-p", "app", "--kernel-name", "scale", "--output-format", "db", "-o", self.file)
        self.assertEqual(self.sql("SELECT dispatch_id, kernel FROM dispatches"), [(0, "scale"), (4, "scale")])
        self.assertEqual(self.value("app", "SUM(Dispatch_ID)", "--db", self.file), 4)


class Managing(DatabaseTest):
    def test_a_name_that_exists_needs_replace(self):
        self.store("app", hits=50)
        self.assertIn("--replace", self.store("app", hits=60, status=1).stderr)
        self.assertEqual(self.value("app", "l2.hit_rate", "--db", self.file), 50)
        self.store("app", "--replace", hits=60)
        self.assertEqual(self.value("app", "l2.hit_rate", "--db", self.file), 60)
        self.store("app", "--name", "again")
        self.assertEqual(self.names(), ["again", "app"])

    def test_teams_and_removal(self):
        self.store("one", "--team", "red")
        self.store("two", "--team", "blue")
        self.assertEqual(self.names("--team", "red"), ["one"])
        self.assertRegex(self.database("--list").stdout, r"two +blue +MI210 +gfx90a +2 +4 ")
        self.database("--remove", "-w", "one", "--team", "blue", status=1)
        self.assertIn("did you mean one?", self.database("--remove", "-w", "ones", status=1).stderr)
        self.database("--remove", "-w", "one", "--team", "red")
        self.database("--remove", "-w", self.tmp / "two")
        for (table,) in self.sql("SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'stored%'"):
            self.assertEqual(self.sql(f"SELECT * FROM {table}"), [], table)

    def test_only_an_import_creates_the_file(self):
        self.database("--list", status=1)
        self.database("--remove", "-w", "app", status=1)
        self.wavemeter("analyze", "--db", self.file, "-p", "app", status=1)
        self.database("--import", "-w", "absent", status=1)
        self.assertFalse(self.file.exists())

    def test_usage(self):
        self.database(status=2)
        self.database("--list", "--remove", status=2)
        self.database("--import", status=2)
        self.database("--list", "--replace", status=2)
        profile = write_profile(self.tmp / "app")
        self.wavemeter("database", "--import", "-w", profile, "--db", profile / "results.db", status=2)


class Safety(DatabaseTest):
    def assert_refused_untouched(self, message):
        before = self.file.read_bytes()
        profile = write_profile(self.tmp / "other")
        for action in (["--import", "-w", profile], ["--list"], ["--remove", "-w", "app"]):
            self.assertIn(message, self.database(*action, status=1).stderr)
        self.assertIn(message, self.wavemeter("analyze", "--db", self.file, "-p", "app", status=1).stderr)
        self.assertEqual(self.file.read_bytes(), before)
        self.assertEqual(list(self.tmp.glob("results.db?*")), [])

    def test_a_newer_database_is_refused(self):
        self.store("app")
        self.sql("PRAGMA user_version = 2")
        self.assert_refused_untouched("version 2")

    def test_a_foreign_database_is_refused(self):
        self.sql("CREATE TABLE notes (text)")
        self.assert_refused_untouched("not a wavemeter database")
        self.sql("PRAGMA journal_mode = WAL")
        self.assert_refused_untouched("not a wavemeter database")
        for text in ("x", "some text\n" * 100):
            self.file.write_text(text)
            self.assert_refused_untouched("database")

    def test_damaged_contents_are_an_error(self):
        for damage in (
            "UPDATE stored_dispatch SET kernel = 7",
            "DELETE FROM stored_dispatch WHERE position = 1",
            "UPDATE stored_values SET numbers = '[1,2,3,4,5]'",
            "UPDATE stored_values SET numbers = '[1,2,x,4]'",
            "DELETE FROM stored_values",
        ):
            self.store("app", "--replace")
            self.sql(damage)
            self.assertIn("damaged", self.wavemeter("analyze", "--db", self.file, "-p", "app", status=1).stderr)

    def test_a_kill_during_an_import_changes_nothing(self):
        self.store("app", hits=50)
        before = self.file.read_bytes()
        large = write_profile(self.tmp / "large", dispatches=20000, more_counters=200)
        process = self.start_import(large, "--name", "app", "--replace")
        # Once the file grows, the old workload is deleted and part of the new one is on disk.
        while self.file.stat().st_size <= len(before) and process.poll() is None:
            time.sleep(0.0005)
        process.kill()
        self.assertEqual(process.wait(), -signal.SIGKILL)
        self.assertTrue(self.file.with_suffix(".db-journal").exists())

        self.assertEqual(self.value("app", "l2.hit_rate", "--db", self.file), 50)
        self.assertEqual(self.sql("PRAGMA integrity_check"), [("ok",)])
        self.assertEqual(self.file.read_bytes(), before)
        self.store("next")

    def test_imports_at_once_all_land(self):
        profile = write_profile(self.tmp / "app", dispatches=2000, more_counters=50)
        imports = [self.start_import(profile, "--name", name) for name in "abcd"]
        self.assertEqual([process.wait() for process in imports], [0] * 4)
        self.assertEqual(self.sql("SELECT workload, count(*) FROM dispatches GROUP BY 1"), [(n, 2000) for n in "abcd"])

        rivals = [self.start_import(profile) for _ in range(2)]
        self.assertEqual(sorted(process.wait() for process in rivals), [0, 1])
