"""Wide tables, sorted groups, launch shapes, and the kernel list's spread and idle time."""

import csv
import io
import json

from catalog_support import CatalogTest

# Kernel, grid, start, duration, hits of 100.
LAUNCHES = (("a", 256, 0, 100, 10), ("=b", 512, 150, 400, 40), ("a", 1024, 500, 300, 30), ("a", 256, 1000, 200, 20))


class Exploring(CatalogTest):
    def setUp(self):
        super().setUp()
        self.rows = [
            {
                "Kernel_Name": kernel,
                "Grid_Size": grid,
                "Start_Timestamp": 1000 + start,
                "End_Timestamp": 1000 + start + time,
                "TCC_HIT_sum": hits,
                "TCC_MISS_sum": 100 - hits,
            }
            for kernel, grid, start, time, hits in LAUNCHES
        ]
        self.path = self.profile("gfx90a", *self.rows)

    def analyze(self, *flags, status=0):
        return self.wavemeter("analyze", "-p", self.path, *flags, status=status)

    def wide(self, *flags):
        return list(csv.DictReader(io.StringIO(self.analyze("--format", "wide-csv", *flags).stdout)))

    def column(self, name, *flags):
        return [row[name] for row in self.wide("-b", "l2.hit_rate", *flags)]

    def test_a_row_per_dispatch_says_what_was_launched(self):
        row = self.wide("-b", "l2.hit_rate", "l2.requests", "--by", "dispatch", "-t", "us")[1]
        launch = {"node": "", "dispatch_id": "1", "gpu_id": "0", "kernel_id": "1", "kernel": "'=b"}
        sizes = {"grid_size": "512", "workgroup_size": "256", "duration_us": "0.4"}
        self.assertEqual(row, {"run": str(self.path), **launch, **sizes, "l2.hit_rate": "40", "l2.requests": ""})
        self.assertRegex(self.analyze("-b", "17.1.2", "--by", "dispatch").stdout, r"\n1 +0 +512 +400\.00 +=b\n")

    def test_each_key_is_one_column_with_its_average(self):
        long = {
            (c["group"], c["key"]): c["value"]
            for c in self.cells("-p", self.path, "--by", "kernel")
            if c["column"] == "Avg"
        }
        header = self.analyze("--by", "kernel", "--format", "wide-csv").stdout.partition("\n")[0].split(",")
        self.assertEqual(len(header), len(set(header)))
        wide = {(row["kernel"], key): value for row in self.wide("--by", "kernel") for key, value in row.items()}
        self.assertLessEqual({cell for cell in long.items() if cell[0][1]}, wide.items())
        self.assertEqual(self.column("run", "-p", self.path), [str(self.path), f"{self.path} (2)"])

    def test_sorting_and_the_first_few(self):
        by_dispatch = ("dispatch_id", "--by", "dispatch")
        self.assertEqual(self.column(*by_dispatch, "--sort", "kernel.duration", "--top", 3), ["1", "2", "3"])
        self.assertEqual(self.column(*by_dispatch, "--sort=-l2.hit_rate"), ["0", "3", "2", "1"])
        self.assertEqual(
            self.column(*by_dispatch, "--sort", "Duration if Duration < 250 else None"), ["3", "0", "1", "2"]
        )
        self.assertEqual(self.column("kernel", "--by", "kernel", "--top", 1), ["a"])
        self.assertIn("The first 1 of 4", self.analyze("-b", "17.1.2", "--by", "dispatch", "--top", 1).stdout)

    def test_what_cannot_be_sorted_says_why(self):
        self.assertIn("give --by", self.analyze("--top", 1, status=2).stderr)
        self.assertIn(
            "SQ_WAVES was not collected", self.analyze("--by", "kernel", "--sort", "SQ_WAVES", status=1).stderr
        )
        self.assertIn(
            "did you mean l2.hit_rate", self.analyze("--by", "kernel", "--sort", "l2.hitrate", status=1).stderr
        )

    def test_by_grid(self):
        rows = self.wide("-b", "l2.hit_rate", "--by", "grid")
        self.assertEqual(
            [(row["kernel_id"], row["grid_size"], row["dispatches"], row["l2.hit_rate"]) for row in rows],
            [("0", "256", "2", "15"), ("0", "1024", "1", "30"), ("1", "512", "1", "40")],
        )
        group = json.loads(self.analyze("--by", "grid", "--format", "json").stdout)["runs"][0]["groups"][1]
        self.assertEqual((group["name"], group["launch"]["kernel_name"]), ("a [grid 1024, workgroup 256]", "a"))

    def test_the_kernel_list(self):
        def listed(path, column, *flags):
            return [cell["value"] for cell in self.cells("-p", path, "-b", "0.1", *flags) if cell["column"] == column]

        self.assertEqual(listed(self.path, "Std Dev"), ["100", ""])
        # The third launch starts while the second runs.
        self.assertEqual(listed(self.path, "Idle Before"), ["200", "50"])
        self.assertEqual(listed(self.path, "Pct", "-k", 1), ["40"])
        second_pass = [
            {"Kernel_Name": row["Kernel_Name"], "Grid_Size": row["Grid_Size"], "SQ_WAVES": 1} for row in self.rows
        ]
        joined = self.profile("gfx90a", *self.rows, passes={"SQ_LEVEL_WAVES": second_pass})
        self.assertEqual(listed(joined, "Idle Before"), ["", ""])

    def test_a_wide_table_replaces_an_earlier_one(self):
        for grouping in ("dispatch", "dispatch", "grid", "kernel", "gpu", "dispatch"):
            self.analyze("--by", grouping, "-b", 1, 17.1, "--format", "wide-csv", "-o", "wide.csv")
        self.assertIn("that wavemeter wrote", self.wavemeter("analyze", "-p", "wide.csv", status=1).stderr)
