"""What must hold for the whole built-in catalogue, on every arch."""

import collections
import math
import subprocess
import sys

from catalog_support import ARCHS, CatalogTest, counters_of, dense_dispatches
from support import BIN, SOURCE

NORMALIZATIONS = ("per_kernel", "per_wave", "per_cycle", "per_second")


class Catalog(CatalogTest):
    def assert_same_cells(self, actual, expected):
        def differs(a, b):
            return a != b and (a is None or b is None or not math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9))

        self.assertTrue(expected)
        self.assertEqual({c: (actual[c], v) for c, v in expected.items() if differs(actual[c], v)}, {})

    def test_each_metric_uses_only_its_archs_counters(self):
        for arch in ARCHS:
            with self.subTest(arch=arch):
                listed = {row["key"] for row in self.listing(arch) if row["key"] and row["available"] == "true"}
                cells = self.cells("-p", self.profile(arch, *dense_dispatches(arch)), "-b", *listed)
                empty = {c["key"].partition("[")[0] for c in cells if not c["value"] and "Peak" not in c["column"]}
                self.assertGreater(len(listed), 200)
                self.assertEqual({c["key"].partition("[")[0] for c in cells} & listed, listed)
                self.assertEqual(empty & listed, set())

    def test_a_metric_is_unavailable_only_where_it_is_meant_to_be(self):
        stalls = {f"channel.{to}_{kind}_stall_cycles" for to in ("pcie", "link", "hbm") for kind in ("read", "write")}
        latencies = {"vl1d.latency", "vl1d.l2_read_latency", "vl1d.l2_write_latency"}
        expected = {"gfx90a": stalls | {"channel.fabric_reads_128b"}, "gfx942": stalls | latencies, "gfx950": set()}
        for arch, keys in expected.items():
            self.assertEqual({row["key"] for row in self.listing(arch) if row["available"] == "false"}, keys)

    def test_a_key_has_one_value_wherever_it_is_shown(self):
        for arch in ARCHS:
            path = self.profile(arch, *dense_dispatches(arch))
            for average in ("pooled", "mean"):
                with self.subTest(arch=arch, average=average):
                    values = collections.defaultdict(list)
                    for cell in self.cells("-p", path, "--average", average, "-n", "per_wave"):
                        if cell["key"] and not cell["metric_id"].startswith("4."):
                            values[cell["key"], cell["column"].replace("Value", "Avg")].append(cell["value"])
                    self.assertEqual(len(values["l2.hit_rate", "Avg"]), 5 if arch == "gfx950" else 4)
                    self.assertEqual({cell: seen for cell, seen in values.items() if len(set(seen)) > 1}, {})

    def test_repeating_every_dispatch_changes_no_average(self):
        for arch, per in zip(ARCHS, 2 * NORMALIZATIONS):
            dispatches = dense_dispatches(arch)
            once, often = self.profile(arch, *dispatches), self.profile(arch, *dispatches * 7)
            for average in ("pooled", "mean"):
                with self.subTest(arch=arch, average=average):
                    flags = ("--average", average, "-n", per)
                    cells = self.report(once, *flags)
                    averages = {cell: v for cell, v in cells.items() if cell[1] not in ("Std Dev", "Q1", "Q3")}
                    self.assert_same_cells(self.report(often, *flags), averages)

    def test_gfx906_equals_gfx908_wherever_it_has_the_counters(self):
        shared = [{k: v for k, v in d.items() if "EA1" not in k} for d in dense_dispatches("gfx906")]
        for average in ("pooled", "mean"):
            old = self.report(self.profile("gfx906", *shared), "--average", average)
            new = self.report(self.profile("gfx908", *shared), "--average", average)
            self.assert_same_cells(new, {cell: value for cell, value in old.items() if value is not None})
            computed = {cell for cell, value in new.items() if value is not None and cell[1] != "Peak"}
            self.assertEqual(computed - {cell for cell, value in old.items() if value is not None}, set())

    def test_gfx906_adds_its_second_fabric_interface(self):
        counts = {"RDREQ": 10, "RDREQ_32B": 2, "WRREQ": 6, "WRREQ_64B": 1}
        first = {f"TCC_EA_{name}_sum": n for name, n in counts.items()} | {"TCC_EA_RDREQ_LEVEL_sum": 500}
        both = first | {f"TCC_EA1_{name}_sum": 2 * n for name, n in counts.items()}
        for counters, interfaces in ((first, 1), (both, 3)):
            path = self.profile("gfx906", counters)
            self.assertEqual(self.value(path, "fabric.read_bytes"), interfaces * (2 * 32 + 8 * 64))
            self.assertEqual(self.value(path, "fabric.write_bytes"), interfaces * (5 * 32 + 64))
            self.assertEqual(self.value(path, "fabric.read_latency"), 50)

    def test_the_schemas_are_what_these_tests_take_them_for(self):
        self.assertEqual(counters_of("gfx90a")["SQ_INSTS_VALU_FMA_F64"], "SQ")
        self.assertNotIn("SQ_INSTS_VALU_FMA_F64", counters_of("gfx908"))

    def test_every_metric_has_a_unit_and_a_sentence(self):
        for row in self.listing("gfx950"):
            if row["key"]:
                self.assertTrue(row["unit"], row)
                self.assertRegex(row["description"], r"^[A-Z][^.]+\.$")

    def test_the_reference_page_is_current(self):
        command = [sys.executable, SOURCE / "docs/generate_metrics.py", "--check", BIN / "wavemeter"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
