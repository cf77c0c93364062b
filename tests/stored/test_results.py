"""Files that earlier versions wrote must still open. Never regenerate them: add a file for a new version.

results/ has the first four dispatches and three counters of the synthetic sample, and what was made from them.
"""

import contextlib
import gzip
import sqlite3
from pathlib import Path

from support import ProgramTest

STORED = Path(__file__).resolve().parent / "results"
VIEWS = {
    "workloads": "name, team, source, imported_at, gpu_arch, gpu_model, kernels, dispatches, normalization, "
    "averaging, imported_by",
    "system_info": "workload, field, value",
    "kernels": "workload, rank, kernel, dispatches, total_ns, mean_ns",
    "dispatches": "workload, node, dispatch_id, kernel, gpu_id, duration_ns, grid_size, workgroup_size",
    "counters": "workload, node, dispatch_id, kernel, counter, value",
    "kernel_metrics": "workload, team, imported_at, kernel, key, statistic, value, unit, metric_id, metric",
}


class Stored(ProgramTest):
    def test_saved_results_and_suite_file_of_format_1(self):
        files = ("--saved", STORED / "saved", "--suite", STORED / "suite.txt", "--state", "state")
        self.assertIn("1 passed", self.wavemeter("check", STORED / "workloads", *files).stdout)

    def test_database_of_version_1(self):
        old = self.write("old.db", gzip.decompress((STORED / "version1.db.gz").read_bytes()))
        profile = STORED / "workloads/sample"
        original = [{**cell, "run": "sample"} for cell in self.cells("-p", profile)]
        self.assertEqual(self.cells("--db", old, "-p", "sample"), original)
        self.wavemeter("database", "--import", "-w", profile, "--db", old, "--name", "again")

        self.wavemeter("database", "--import", "-w", profile, "--db", "new.db")
        for file in (old, self.tmp / "new.db"):
            with contextlib.closing(sqlite3.connect(file)) as database:
                for view, columns in VIEWS.items():
                    self.assertTrue(database.execute(f"SELECT {columns} FROM {view}").fetchall(), view)
