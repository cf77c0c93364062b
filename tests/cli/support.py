"""What the tests through the real programs share."""

import csv
import io
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("WAVEMETER_BIN", SOURCE / "build/bin"))
SHARED = SOURCE.parent / "shared"

# In CI a missing folder must fail the tests, not skip them.
needs_shared = unittest.skipUnless(SHARED.is_dir() or os.environ.get("CI") == "true", "needs ../shared")


class ProgramTest(unittest.TestCase):
    """Gives each test a scratch folder, `self.tmp`, in which its programs run."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="wavemeter-test-")
        self.addCleanup(folder.cleanup)
        self.tmp = Path(folder.name)

    def write(self, name, content):
        path = self.tmp / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run_program(self, program, *arguments, status=0, **options):
        """Run a program of build/bin, and check its exit status."""
        command = [BIN / program, *map(str, arguments)]
        options = {"cwd": self.tmp, "encoding": "utf-8", "timeout": 120, **options}
        done = subprocess.run(command, capture_output=True, check=False, **options)
        self.assertEqual(done.returncode, status, f"{command}\n{done.stderr}")
        return done

    def wavemeter(self, *arguments, **options):
        return self.run_program("wavemeter", *arguments, **options)

    def cells(self, *arguments):
        """The rows of `analyze --format csv`."""
        return list(csv.DictReader(io.StringIO(self.wavemeter("analyze", "--format", "csv", *arguments).stdout)))

    def value(self, path, formula, *arguments):
        """What `eval` prints, as a number, or None for n/a."""
        printed = self.wavemeter("eval", "-p", path, *arguments, "-e", formula).stdout.strip()
        return None if printed == "n/a" else float(printed)


class SampleTest(ProgramTest):
    """The scratch folder holds the synthetic profile, as `sample`."""

    def setUp(self):
        super().setUp()
        self.wavemeter("sample", "sample")

    def analyze(self, *arguments, columns=120, **options):
        environment = {**os.environ, "COLUMNS": str(columns)}
        return self.wavemeter("analyze", "-p", "sample", *arguments, env=environment, **options)
