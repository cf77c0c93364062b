"""What the generator makes of configs/ when an arch of a new family is added."""

import shutil
import subprocess
import sys

from support import SOURCE, ProgramTest

PRINT_COUNTERS = "from generator.facts import read_archs; print(*read_archs()[-1].blocks)"


class Families(ProgramTest):
    def counters_after_adding(self, text):
        configs = shutil.copytree(SOURCE / "configs", self.tmp / "configs")
        counters = configs / "counters.txt"
        head, block, rest = counters.read_text(encoding="utf-8").partition("\nblock ")
        counters.write_text(f"{head}arch gfx9990 8 other\n{block}{rest}{text}", encoding="utf-8")
        return subprocess.run([sys.executable, "-B", "-c", PRINT_COUNTERS], cwd=configs, capture_output=True, text=True)

    def test_an_arch_gets_only_the_counters_of_its_family(self):
        self.assertEqual(self.counters_after_adding("block GL2C\non other\n  GL2C_HIT\n").stdout, "GL2C_HIT\n")

    def test_an_unknown_arch_is_named(self):
        self.assertIn("unknown arch gfx1105+", self.counters_after_adding("on gfx1105+\n").stderr)
