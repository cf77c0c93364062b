"""A scratch machine whose ROCm is the fake rocprofv3."""

import os
import subprocess
import sys
from pathlib import Path

from support import BIN, SampleTest

HERE = Path(__file__).resolve().parent
HAS_REAL_ROCM = Path("/opt/rocm/bin/rocprofv3").exists()


class RocmTest(SampleTest):
    """PATH holds the fake and wavemeter alone. The fake replays `sample`, and `./app` notes each run in `runs`."""

    def setUp(self):
        super().setUp()
        start = f"import sys; sys.path[0] = {str(HERE)!r}; import fake_rocprofv3; fake_rocprofv3.main()"
        self.script("rocm/bin/rocprofv3", start, f"{sys.executable} -SB")
        self.script("app", "echo run >> runs")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("ROC")}
        self.env.update(PATH=f"{self.tmp}/rocm/bin:{BIN}", FAKE_PROFILE=str(self.tmp / "sample"), COLUMNS="120")

    def script(self, name, body, interpreter="/bin/sh"):
        self.write(name, f"#!{interpreter}\n{body}\n").chmod(0o755)

    def runs(self):
        return len((self.tmp / "runs").read_text().split()) if (self.tmp / "runs").exists() else 0

    def shell(self, line, status=0):
        done = subprocess.run(
            ["/bin/bash", "-c", line], cwd=self.tmp, env=self.env, capture_output=True, encoding="utf-8", timeout=120
        )
        self.assertEqual(done.returncode, status, f"{line}\n{done.stderr}")
        return done

    def profile(self, *flags, program=("./app",), folder="out", **options):
        options.setdefault("stdin", subprocess.DEVNULL)
        return self.wavemeter("profile", "-o", folder, *flags, "--", *program, env=self.env, **options)

    def assert_no_warning(self, done, *expected):
        """rocprofv3 never gives the memory's figures, so those always come from the GPU table."""
        for line in done.stderr.splitlines():
            self.assertTrue(any(part in line for part in (": note: ", "GPU table", *expected)), line)

    def metrics(self, path, *flags):
        """Each metric's cells. The lists of dispatches and the system differ in their ids and details."""
        cells = [cell for cell in self.cells("-p", path, *flags) if not cell["metric_id"].startswith(("0.2", "1."))]
        return {(cell["metric_id"], cell["column"]): cell["value"] for cell in cells}

    def assert_same_metrics(self, collected, original, *flags):
        expected = self.metrics(original, *flags)
        self.assertTrue(any(expected.values()))
        found = self.metrics(collected, *flags)
        self.assertEqual(set(found), set(expected))
        self.assertEqual({key: (found[key], expected[key]) for key in found if found[key] != expected[key]}, {})
        return expected
