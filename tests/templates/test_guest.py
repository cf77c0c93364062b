"""The typed face under the flags and the compilers of those who embed it."""

import os
import shutil
import signal
import subprocess
import unittest

from support import SOURCE, ProgramTest

EMBEDDED = SOURCE / "tests/templates/embedded.cpp"
STRICT = ["-std=c++20", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror", f"-I{SOURCE}/include"]
PRINTED = "75 25 10 25 10 0.7 5 18 18\n"
DANGLING = """
#include <wavemeter/catalog/analyze.hpp>
double read(const wavemeter::selection& p) {
  %s
}
"""


def needs(program):
    return unittest.skipUnless(shutil.which(program) or os.environ.get("CI") == "true", f"needs {program}")


class Guest(ProgramTest):
    def build(self, *command):
        done = subprocess.run([*command, EMBEDDED, "-o", self.tmp / "embedded"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr[:3000])
        return self.tmp / "embedded"

    def check_without_exceptions(self, compiler):
        program = self.build(compiler, *STRICT, "-fno-exceptions", "-fno-rtti")
        self.assertEqual(self.run_program(program).stdout, PRINTED)
        stopped = self.run_program(program, "past the last channel", status=-signal.SIGABRT)
        self.assertIn("TCC_HIT has 32 channels", stopped.stderr)

    def test_without_exceptions_and_rtti(self):
        self.check_without_exceptions(os.environ.get("CXX", "c++"))

    @needs("clang++-15")
    def test_the_same_with_clang(self):
        self.check_without_exceptions("clang++-15")

    @needs("hipcc")
    def test_in_device_code(self):
        for level in "-O0", "-O2":
            with self.subTest(level):
                program = self.build("hipcc", "--offload-arch=gfx90a", "-std=c++20", level, f"-I{SOURCE}/include")
                self.assertIn(b"amdgcn-amd-amdhsa", program.read_bytes())
                self.assertEqual(self.run_program(program).stdout, PRINTED)

    @needs("clang++-15")
    def test_clang_warns_of_a_pointer_into_a_temporary(self):
        def warnings(body):
            command = [
                "clang++-15",
                *STRICT,
                "-Wno-unused",
                "-Wno-unused-parameter",
                "-DWAVEMETER_SEPARATE_COMPILATION",
            ]
            source = self.write("dangling.cpp", DANGLING % body)
            return subprocess.run([*command, "-fsyntax-only", source], capture_output=True, text=True).stderr

        self.assertEqual(warnings('return wavemeter::analyze(p).find("a.b")->value();'), "")
        self.assertIn("-Wdangling", warnings('auto* row = wavemeter::analyze(p).find("a.b"); return **row;'))
        self.assertIn("-Wdangling", warnings("auto why = wavemeter::result{}.why(); return why[0];"))
