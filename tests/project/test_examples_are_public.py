"""The programs in examples/ are the proof that a user could have written them, so they use the public API alone."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def code_of(folder):
    for path in sorted((ROOT / folder).rglob("*")):
        if path.suffix in (".cpp", ".hpp", ".hip"):
            yield path.relative_to(ROOT), re.sub(r"^\s*//.*", "", path.read_text(encoding="utf-8"), flags=re.M)


class Examples(unittest.TestCase):
    def test_they_name_nothing_internal(self):
        # A hidden friend hands out an internal type without the caller naming `detail`.
        library = "".join(code for _, code in code_of("include"))
        friends = set(re.findall(r"friend [^(;]*detail::[^(;]*?(\w+)\(", library))
        self.assertTrue(friends)
        for path, code in code_of("examples"):
            self.assertEqual(set(re.findall(r"\w+", code)) & {"detail", *friends}, set(), path)

    def test_they_include_only_public_headers(self):
        public = set((ROOT / "tests/surface/headers.txt").read_text(encoding="utf-8").split())
        included = {
            (header, str(path))
            for path, code in code_of("examples")
            for header in re.findall(r'#\s*include\s*[<"][^>"]*?(wavemeter/[^>"]+)', code)
        }
        self.assertTrue(included)
        self.assertEqual({use for use in included if use[0] not in {"wavemeter/wavemeter.hpp", *public}}, set())
