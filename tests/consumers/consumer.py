"""Builds a user's project outside the checkout, and runs the main job with it."""

import shutil
import subprocess
from pathlib import Path

from support import ProgramTest


class ConsumerTest(ProgramTest):
    def call(self, *command, **options):
        options = {"cwd": self.tmp, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, **options}
        done = subprocess.run([str(word) for word in command], check=False, **options)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}")
        return done.stdout

    def configure(self, route, *definitions):
        """Returns the compiler's commands."""
        shutil.copytree(Path(__file__).parent / "project", self.tmp / "project")
        definitions = (f"ROUTE={route}", "CMAKE_EXPORT_COMPILE_COMMANDS=ON", *definitions)
        self.call("cmake", "-S", "project", "-B", "build", *(f"-D{each}" for each in definitions))
        commands = (self.tmp / "build/compile_commands.json").read_text()
        self.assertNotIn(" -W", commands)
        return commands

    def check_main_job(self, route, *definitions):
        self.configure(route, *definitions)
        self.call("cmake", "--build", "build")
        self.wavemeter("sample", "workloads/sample")
        expected = self.wavemeter("analyze", "-p", "workloads/sample", "--format", "csv").stdout
        self.assertIn("l2.hit_rate", expected)
        self.assertEqual(self.call("build/main_job", "workloads/sample"), expected)
