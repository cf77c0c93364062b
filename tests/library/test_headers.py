"""What the headers bring in, and what they leave out."""

import os
import re
import subprocess
import unittest

from support import SOURCE

INCLUDE = SOURCE / "include"


def files_read_by(*headers):
    source = "".join(f"#include <wavemeter/{header}>\n" for header in headers)
    command = [os.environ.get("CXX", "c++"), "-std=c++20", "-I.", "-M", "-x", "c++", "-"]
    listing = subprocess.run(command, input=source, cwd=INCLUDE, capture_output=True, text=True, check=True).stdout
    return {os.path.normpath(word) for word in listing.split()}


def third_party(files):
    return {match[1] for file in files if (match := re.search(r"/(boost|range|fmt)/", file))}


class Headers(unittest.TestCase):
    def test_the_main_header_has_every_public_header_but_those_that_link(self):
        read = files_read_by("wavemeter.hpp")
        public = {
            path.relative_to(INCLUDE).as_posix()
            for path in INCLUDE.rglob("*.hpp")
            if re.search(r"^namespace wavemeter(?!::detail)\b", path.read_text(encoding="utf-8"), re.MULTILINE)
        }
        linking = {name for name in public if name.startswith("wavemeter/ext/")}
        self.assertEqual(public - linking - read, set(), "add these to wavemeter.hpp")
        self.assertEqual(linking & read, set())
        self.assertEqual(third_party(read), {"boost", "range", "fmt"})

    def test_schemas_expressions_and_the_recorder_need_only_the_standard_library(self):
        self.assertEqual(
            third_party(files_read_by("arch/gfx90a.hpp", "eval/recorder.hpp", "eval/counters_of.hpp")), set()
        )
