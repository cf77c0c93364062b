"""The library's folders stay small, and facts about hardware stay in configs/."""

import re
import unittest

from support import SOURCE

LIBRARY = SOURCE / "include/wavemeter"
COMMENT_OR_TEXT = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)')|//[^\n]*|/\*.*?\*/""", re.DOTALL)


def hardware_names():
    """Matches an arch, a family, a GPU model, a counter, and a block's prefix by itself."""
    counters = (SOURCE / "configs/counters.txt").read_text(encoding="utf-8")
    blocks = {*re.findall(r"^block (\w+)", counters, re.M), *re.findall(r"^ .*?\b([A-Z]+)_", counters, re.M)}
    families = set(re.findall(r"^arch \w+ \d+ (\w+)", counters, re.M))
    either = "|".join(blocks)
    return re.compile(rf'gfx\d\w*|\bMI\d\d\w*|\b(?:{"|".join(families)})\b|\b(?:{either})_\w*|"(?:{either})"')


def code_of(text):
    without_includes = re.sub(r"^#include .*", "", text, flags=re.M)
    return COMMENT_OR_TEXT.sub(lambda found: found[1] or "", without_includes)


class Rooms(unittest.TestCase):
    def test_no_folder_has_more_than_24_files(self):
        for folder in (LIBRARY, *(path for path in LIBRARY.rglob("*") if path.is_dir())):
            self.assertLessEqual(sum(path.is_file() for path in folder.iterdir()), 24, folder)

    def test_the_large_layers_show_only_their_public_headers(self):
        public = (SOURCE / "tests/surface/headers.txt").read_text(encoding="utf-8").split()
        for layer in ("eval", "catalog", "read", "write", "ext"):
            shown = {f"wavemeter/{layer}/{path.name}" for path in (LIBRARY / layer).iterdir() if path.is_file()}
            self.assertEqual(shown - set(public), set())

    def test_only_arch_names_the_hardware(self):
        names = hardware_names()
        for path in LIBRARY.rglob("*.*"):
            if path.relative_to(LIBRARY).parts[0] != "arch":
                self.assertEqual(names.findall(code_of(path.read_text(encoding="utf-8"))), [], path)

    def test_names_are_found_in_code_and_not_in_comments(self):
        text = '#include <gfx90a.hpp>\nf("http://x", "TCC_EA_", gfx942::SQC_X, "SQ", "MI300X");  // SQ_WAVES'
        self.assertEqual(hardware_names().findall(code_of(text)), ["TCC_EA_", "gfx942", "SQC_X", '"SQ"', "MI300X"])
