"""Runs the programs that link the fake SDK."""

import csv
import io
import json
import math
import os

from support import BIN, ProgramTest

BUILT = BIN.parent / "tests/rocprofiler"


class SdkTest(ProgramTest):
    def preloaded(self, *arguments, status=7, **variables):
        """The example tool in a GPU program, whose own exit status must survive."""
        environment = {**os.environ, "LD_PRELOAD": str(BUILT / "libsdk_tool.so"), **variables}
        return self.run_program(BUILT / "sdk_program", *arguments, env=environment, status=status)

    def reported(self, *arguments):
        """The cells by kernel, the advice and the warnings."""
        done = self.run_program(BUILT / "sdk_reporter", *arguments)
        table, advice = done.stdout.split("\n\n", 1)
        return list(csv.DictReader(io.StringIO(table))), json.loads(advice), done.stderr

    def assert_same_cells(self, found, expected, least):
        def values(cells):
            return {(c["group"], c["metric_id"], c["column"]): c["value"] for c in cells if c["key"]}

        found, expected = values(found), values(expected)
        self.assertEqual(found.keys(), expected.keys())
        self.assertGreaterEqual(sum(map(bool, expected.values())), least)
        for place, value in expected.items():
            if value != found[place]:
                close = value and found[place] and math.isclose(float(value), float(found[place]), rel_tol=1e-9)
                self.assertTrue(close, (place, value, found[place]))
