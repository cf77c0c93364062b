"""onednn-log on the output of primitives.cpp."""

import csv
import io
import os
import subprocess
from decimal import Decimal

from support import ProgramTest


class Captured(ProgramTest):
    def test_with_and_without_timestamps_and_creation(self):
        for level, timestamps in (("1", "0"), ("2", "1")):
            environment = {**os.environ, "ONEDNN_VERBOSE": level, "ONEDNN_VERBOSE_TIMESTAMP": timestamps}
            log = subprocess.check_output([os.environ["ONEDNN_PROGRAM"]], env=environment, text=True)
            self.assertEqual("create:" in log, level == "2")

            done = self.run_program("onednn-log", "--by", "problem", "--format", "csv", input=log)
            self.assertEqual(done.stderr, "")
            rows = {row["kind"]: row for row in csv.DictReader(io.StringIO(done.stdout))}
            self.assertEqual({kind: row["count"] for kind, row in rows.items()}, {"matmul": "3", "reorder": "2"})
            self.assertEqual(rows["reorder"]["problem"], "8x16")
            self.assertTrue(rows["matmul"]["problem"].startswith("8x16:16x4"))
            for kind, row in rows.items():
                lines = [line for line in log.splitlines() if f",exec,cpu,{kind},{row['implementation']}," in line]
                self.assertEqual(Decimal(row["ms"]), sum(Decimal(line.rsplit(",", 1)[1]) for line in lines))
