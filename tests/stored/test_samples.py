"""Files that a release wrote must still open. Never regenerate one: add a file for a new version.

workloads/ has four dispatches and three counters of the synthetic sample, and the other files were made from it.
unit/surface/stored_summary.cpp opens the summaries.
"""

import contextlib
import gzip
import json
import sqlite3
from pathlib import Path

from support import ProgramTest

STORED = Path(__file__).resolve().parent
PROFILE = ("-p", "workloads/sample", "--metrics", "metrics_1.wm")
VIEWS = {
    "workloads": "name, team, source, imported_at, gpu_arch, gpu_model, kernels, dispatches, normalization, "
    "averaging, imported_by",
    "system_info": "workload, field, value",
    "kernels": "workload, rank, kernel, dispatches, total_ns, mean_ns",
    "dispatches": "workload, node, dispatch_id, kernel, gpu_id, duration_ns, grid_size, workgroup_size",
    "counters": "workload, node, dispatch_id, kernel, counter, value",
    "kernel_metrics": "workload, team, imported_at, kernel, key, statistic, value, unit, metric_id, metric",
}


def members(value, path=""):
    """Where a JSON document has a value, and of which type."""
    if isinstance(value, dict):
        return {found for name, each in value.items() for found in members(each, f"{path}.{name}")}
    if isinstance(value, list):
        return {path}.union(*(members(each, f"{path}[]") for each in value))
    return {f"{path}: {'float' if type(value) is int else type(value).__name__}"}


class Stored(ProgramTest):
    def test_saved_results_and_suite_file_of_format_1(self):
        files = ("--saved", STORED / "saved", "--suite", STORED / "suite.txt", "--state", "state")
        self.assertIn("1 passed", self.wavemeter("check", STORED / "workloads", *files).stdout)

    def test_database_of_version_1(self):
        old = self.write("old.db", gzip.decompress((STORED / "database_1.db.gz").read_bytes()))
        profile = STORED / "workloads/sample"
        original = [{**cell, "run": "sample"} for cell in self.cells("-p", profile)]
        self.assertEqual(self.cells("--db", old, "-p", "sample"), original)
        self.wavemeter("database", "--import", "-w", profile, "--db", old, "--name", "again")

        self.wavemeter("database", "--import", "-w", profile, "--db", "new.db")
        for file in (old, self.tmp / "new.db"):
            with contextlib.closing(sqlite3.connect(file)) as database:
                for view, columns in VIEWS.items():
                    self.assertTrue(database.execute(f"SELECT {columns} FROM {view}").fetchall(), view)

    def test_metric_file_of_format_1(self):
        text = self.wavemeter("analyze", *PROFILE, "-d", 0, "-b", "50.1", cwd=STORED).stdout
        self.assertRegex(text, r"Miss rate +50\.00 +50\.00 +% +50\.00")
        self.assertIn(f"{128 * 6292989:,}", text)

    def test_json_of_version_1_keeps_its_members(self):
        for name, command in (
            ("report_1.json", ["analyze", *PROFILE, *PROFILE[:2], "-d", 0, "-d", "0-1", "-b", 4, "50.1"]),
            ("report_by_kernel_1.json", ["analyze", *PROFILE, "-d", 0, "--by", "kernel", "-b", "17.1.2"]),
            ("advice_1.json", ["advise", *PROFILE, "-d", 0]),
        ):
            old = json.loads((STORED / name).read_text(encoding="utf-8"))
            new = json.loads(self.wavemeter(*command, "--format", "json", cwd=STORED).stdout)
            self.assertEqual((new["format"], new["version"]), (old["format"], 1))
            self.assertEqual(members(old) - members(new), set(), name)
