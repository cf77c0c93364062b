"""What large profiles cost, in bytes read and in memory, and the short way through a rocpd database."""

import os
import re
import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from small_profile import HEADER, SYSTEM
from support import BIN, SHARED, ProgramTest, needs_shared

COUNTERS = ["SQ_WAVES", "TCC_HIT_sum", "TCC_MISS_sum", "GRBM_GUI_ACTIVE", "SQ_INSTS_VALU", "SQ_INSTS_LDS", "OWN"]


class LargeProfile(ProgramTest):
    def write_profile(self, dispatches, name_length):
        def row(i):
            launch = f"{i},{f'k{i % 7}'.ljust(name_length, 'x')},0,4096,256,{1000 * i + 1},{1000 * i + 100 + i % 97}"
            return launch + f",{1 + i % 89}" * len(COUNTERS) + "\n"

        self.write("profile/sysinfo.csv", SYSTEM)
        rows = "".join(map(row, range(dispatches)))
        return self.write("profile/pmc_perf.csv", ",".join([HEADER, *COUNTERS]) + "\n" + rows)

    def bytes_read(self, *arguments):
        process = subprocess.Popen([BIN / "wavemeter", *arguments, "-q"], stdout=subprocess.DEVNULL, cwd=self.tmp)
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        counts = Path(f"/proc/{process.pid}/io").read_text()
        self.assertEqual(process.wait(), 0)
        return int(re.search(r"rchar: (\d+)", counts)[1])

    def test_every_job_reads_the_files_once(self):
        size = self.write_profile(9000, 2000).stat().st_size
        self.write("own.wm", 'column OWN\nmetric own.ratio [x] "Mine." = OWN / SQ_WAVES\n')
        for job in (
            "analyze -p profile",
            "analyze -p profile/pmc_perf.csv -b 2 -n per_wave -k 0",
            "analyze -p profile -b l2.hit_rate --by kernel --sort SUM(SQ_INSTS_LDS) --top 2",
            "analyze -p profile -b own --metrics own.wm",
            "analyze -p profile -b 7 --format html",
            "advise -p profile",
            "eval -p profile -e MAX(OWN-AVG(OWN))",
        ):
            with self.subTest(job=job):
                self.assertLess(self.bytes_read(*job.split()), 1.15 * size)

    def test_a_report_by_dispatch_need_not_fit_in_memory(self):
        def limit_memory():
            resource.setrlimit(resource.RLIMIT_DATA, (300 << 20, 300 << 20))

        self.write_profile(4000, 10)
        flags = ["-p", "profile", "--by", "dispatch", "--format", "wide-csv", "--threads", 2]
        self.wavemeter("analyze", *flags, "-o", "all.csv", preexec_fn=limit_memory)
        lines = (self.tmp / "all.csv").read_text().splitlines()
        self.assertEqual(len(lines), 4001)
        self.assertEqual(self.wavemeter("analyze", *flags, "-d", 3999).stdout.splitlines(), [lines[0], lines[-1]])


@needs_shared
class RocpdTables(ProgramTest):
    def test_they_give_what_the_view_does(self):
        instances = "INSERT INTO {pmc} (event_id, pmc_id, value) SELECT event_id, pmc_id, id FROM {pmc}"
        for edit in (
            "SELECT 1",
            instances,
            "UPDATE {pmc} SET value = NULL WHERE id % 4 = 0;" + instances + " WHERE id % 8 = 0",
            "UPDATE {pmc} SET id = 1000 - id; DELETE FROM {pmc} WHERE id % 9 = 0",
            "UPDATE {pmc} SET event_id = 99 WHERE id % 5 = 0; UPDATE {pmc} SET guid = 'x' WHERE id % 7 = 0",
            "UPDATE {pmc} SET value = '12 waves' WHERE id = 1",
            "UPDATE {dispatch} SET dispatch_id = 1",
            "UPDATE {dispatch} SET tid = 99 WHERE id = 1",
            "DELETE FROM {pmc} WHERE event_id != 1",
        ):
            with self.subTest(edit=edit):
                self.assertEqual(self.report(edit, ""), self.report(edit, " HAVING 1"))

    def test_another_view_is_followed(self):
        self.assertNotEqual(self.report("SELECT 1", ""), self.report("SELECT 1", " HAVING K.dispatch_id > 1"))

    def report(self, edit, after_view):
        path = shutil.copyfile(SHARED / "field/rocpd_db_mi300x/1_results.db", self.tmp / "1_results.db")
        with closing(sqlite3.connect(path)) as database:
            (suffix,) = database.execute("SELECT value FROM rocpd_metadata WHERE tag = 'uuid'").fetchone()
            (view,) = database.execute("SELECT sql FROM sqlite_master WHERE name = 'counters_collection'").fetchone()
            tables = {"pmc": f"rocpd_pmc_event{suffix}", "dispatch": f"rocpd_kernel_dispatch{suffix}"}
            database.executescript(f"{edit.format(**tables)}; DROP VIEW counters_collection; {view}{after_view}")
        done = self.wavemeter("analyze", "-p", path, "--by", "dispatch", "-b", 0, 1, 7, "--format", "csv")
        return done.stdout, done.stderr
