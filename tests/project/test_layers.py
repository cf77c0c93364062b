"""A folder of the library includes only the folders before it, and only the packages that are its own."""

import graphlib
import re
import unittest
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[2] / "include/wavemeter"
LAYERS = [
    "core",
    "arch/names",
    "schema",
    "expr",
    "arch",
    "data",
    "eval",
    "parse",
    "catalog",
    "views",
    "read",
    "write",
    "suite",
    "ext",
]
# The first folder that may use each.
PACKAGES = {"boost/": "parse", "range/": "views", "wavemeter/core/fmt.hpp": "read"}
LINKED = (
    "yaml-cpp/",
    "sqlite3.h",
    "zlib.h",
    "simdjson.h",
    "hip/",
    "rocprofiler-sdk/",
    "benchmark/",
    "mpi.h",
    "re2/",
    "CLI/",
)


def layer_of(path):
    return next(layer for layer in LAYERS if f"{path}".startswith(f"{layer}/"))


def includes():
    for path in sorted(LIBRARY.glob("*/**/*.?pp")):
        for included in re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', path.read_text(encoding="utf-8"), re.MULTILINE):
            yield path.relative_to(LIBRARY), included


class Layers(unittest.TestCase):
    def test_a_folder_includes_only_earlier_ones(self):
        for path, included in includes():
            needed = [first for package, first in PACKAGES.items() if included.startswith(package)]
            needed += ["ext"] if included.startswith(LINKED) else []
            needed += [layer_of(included.removeprefix("wavemeter/"))] if included.startswith("wavemeter/") else []
            for layer in needed:
                self.assertLessEqual(LAYERS.index(layer), LAYERS.index(layer_of(path)), f"{path} includes {included}")

    def test_fmt_comes_through_one_header(self):
        users = {str(path) for path, included in includes() if included.startswith("fmt/")}
        self.assertEqual(users, {"core/fmt.hpp"})

    def test_definitions_form_no_cycle(self):
        """A header includes its .ipp, so with a cycle it would compile only after certain others."""
        edges = [(f"wavemeter/{path}", included) for path, included in includes()]
        header_of = {included: path for path, included in edges if included.endswith(".ipp")}
        order = graphlib.TopologicalSorter()
        for path, included in edges:
            user, used = header_of.get(path, path), header_of.get(included, included)
            order.add(user, *({used} - {user}))
        order.prepare()
