"""Nothing in the library is destroyed at exit, since a profiler's finaliser calls it later still."""

import re
import unittest
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[2] / "include/wavemeter"
VARIABLE = re.compile(r"^ *(?:static|inline|thread_local) ([^(={;\n]*\w)(?: =|\{|;)", re.MULTILINE)
# A reference is to what `immortal` made. The others have no destructor.
LASTING = re.compile(r"constexpr|[&*] \w+$|std::atomic<|\b(?:bool|int|unsigned) \w+$|^namespace ")


class Statics(unittest.TestCase):
    def test_no_static_has_a_destructor(self):
        found = [
            (path.name, declared)
            for path in sorted(LIBRARY.glob("**/*.?pp"))
            for declared in VARIABLE.findall(path.read_text(encoding="utf-8"))
        ]
        self.assertIn(("catalog.ipp", "const auto& instance"), found)
        self.assertEqual([each for each in found if not LASTING.search(each[1])], [], "use core/immortal.hpp")
