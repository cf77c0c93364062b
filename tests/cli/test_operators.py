"""ROCTx ranges, and the operators of PyTorch and Triton."""

import csv
import glob
import io
from collections import defaultdict

from annotated_files import counters_csv, ranges_csv
from support import SHARED, ProgramTest, needs_shared


def flat(name, backend="torch", place="model.py:3", launcher="n/a"):
    return f"{name}:{place}|seqNr=n/a|tid=n/a|ftid=n/a|ltid={launcher}|scope=n/a|args=n/a|{backend}"


RANGES = [
    ("step", 1, 10, 0, 100),
    (flat("aten::mm"), 1, 11, 10, 20),
    (flat("fused", "triton"), 1, 12, 30, 40),
    (flat("backward"), 1, 13, 50, 90),
    (flat("aten::mm", place="n/a", launcher=1), 2, 14, 60, 70),
]
LAUNCHES = [(11, "gemm", 100), (11, "gemm", 300), (12, "fused", 20), (14, "gemm", 500), (99, "copy", 7)]


class OperatorsTest(ProgramTest):
    def tree(self, path, *arguments):
        rows = defaultdict(dict)
        for cell in self.cells("-p", path, *(arguments or ["--list-operators"])):
            rows[cell["metric"]][cell["column"]] = cell["value"]
        return rows


class Synthetic(OperatorsTest):
    def setUp(self):
        super().setUp()
        self.write("run/7_counter_collection.csv", counters_csv(LAUNCHES))
        self.ranges = self.write("run/7_marker_api_trace.csv", ranges_csv(RANGES))

    def test_the_tree_has_each_path_with_its_childrens_time(self):
        self.assertEqual(
            [(path, row["Depth"], row["Dispatches"], row["Sum"], row["Max"]) for path, row in self.tree("run").items()],
            [
                ("step", "0", "4", "920", "500"),
                ("step/backward", "1", "1", "500", "500"),
                ("step/backward/aten::mm", "2", "1", "500", "500"),
                ("step/aten::mm", "1", "2", "400", "300"),
                ("step/fused", "1", "1", "20", "20"),
                ("(outside any range)", "0", "1", "7", "7"),
            ],
        )
        self.assertEqual(list(self.tree("run", "--list-triton-operators", "--experimental")), ["step", "step/fused"])

    def test_the_text_has_no_note_on_cells_that_are_blank(self):
        text = self.wavemeter("analyze", "-p", "run", "--list-operators").stdout
        self.assertIn("· · aten::mm", text)
        self.assertNotIn("Note", text)

    def test_globs_select_dispatches(self):
        def time(*arguments):
            return self.value("run", "SUM(Duration)", *arguments)

        self.assertEqual(time("--operator", "step"), 920)
        self.assertEqual(time("--operator", "*/aten::mm"), 900)
        self.assertEqual(time("--operator", "*fused", "*/backward"), 520)
        self.assertEqual(time("--torch-operator", "all"), 900)
        self.assertEqual(time("--torch-operator", "step/aten::mm,*/backward", "-d", 1, 4), 600)
        self.assertEqual(time("--triton-operator", "*"), 20)
        for wrong, hint in (("aten::mm", "try '*aten::mm'"), ("*/ATEN::MM", "no operator")):
            self.assertIn(hint, self.wavemeter("analyze", "-p", "run", "--operator", wrong, status=2).stderr)

    def test_any_metric_by_operator(self):
        wide = self.wavemeter(
            "analyze",
            "-p",
            "run",
            "-b",
            "kernel.duration",
            "--by",
            "operator",
            "--format",
            "wide-csv",
            "--arch",
            "gfx942",
        )
        self.assertEqual(
            {row["operator"]: row["kernel.duration"] for row in csv.DictReader(io.StringIO(wide.stdout))},
            {"step/aten::mm": "200", "step/fused": "20", "step/backward/aten::mm": "500", "(outside any range)": "7"},
        )

    def test_the_older_form_has_whole_paths(self):
        self.write(self.ranges, ranges_csv([("net/aten::mm:#1@a.py:1/#1@aten.nested:0", 1, 11, 10, 20)]))
        self.assertEqual(self.tree("run")["net/aten::mm"]["Sum"], "400")

    def test_names_stay_text(self):
        self.write(self.ranges, ranges_csv([("=<b>x\x1b[2J|", 1, 11, 10, 20)]))
        for kind in ("text", "markdown", "csv", "json", "html"):
            shown = self.wavemeter("analyze", "-p", "run", "--by", "operator", "--format", kind).stdout
            self.assertNotIn("\x1b", shown, kind)
            self.assertEqual("<b>x" in shown.replace("\\<", ""), kind in ("text", "csv"), kind)
        self.assertTrue(next(iter(self.tree("run"))).startswith("'="))

    def test_faulty_ranges_are_named_and_spare_the_counters(self):
        nested = [(f"r{i}", 1, 11 + i, i, 1000 - i) for i in range(300)]
        for text, fault in (
            (ranges_csv([("step", 1, 10, 100, 0)]), r"csv:2: the range ends before it starts"),
            (ranges_csv(RANGES)[:-8], r"csv:6\b"),
            (ranges_csv(nested), r"csv:258: .*limit of 256"),
        ):
            self.write(self.ranges, text)
            done = self.wavemeter("eval", "-p", "run", "-e", "SUM(1)")
            self.assertRegex(done.stderr, fault + ".*ranges are left out")
            self.assertEqual(done.stdout, "5\n")
        self.assertIn("no operators", self.wavemeter("analyze", "-p", "run", "--by", "operator", status=2).stderr)


@needs_shared
class Published(OperatorsTest):
    def test_every_expected_path(self):
        with (SHARED / "newest/expected/operators.csv").open(newline="") as file:
            expected = list(csv.DictReader(file))
        for case in {row["case"] for row in expected}:
            path = SHARED / "newest/cases/operators" / case
            rows = {row["path"]: row for row in expected if row["case"] == case}
            tree = self.tree(path)
            outside = tree.pop("(outside any range)", None)
            if unmarked := rows.pop("", None):
                self.assertEqual(outside["Sum"], unmarked["duration_ns"])
            self.assertEqual(
                {name: (row["Calls"], row["Dispatches"], row["Sum"]) for name, row in tree.items()},
                {name: (row["calls"], row["dispatches"], row["duration_ns"]) for name, row in rows.items()},
            )
            own = defaultdict(set)
            for cell in self.cells("-p", path, "-b", "kernel.duration", "--by", "operator"):
                own[cell["group"]].add(cell["column"])
            self.assertEqual(set(own) & set(rows), {name for name, row in rows.items() if row["own_dispatch_ids"]})
            for name, row in rows.items():
                ids = {
                    int(i)
                    for other in rows.values()
                    if (other["path"] + "/").startswith(name + "/")
                    for i in other["own_dispatch_ids"].split()
                }
                printed = self.wavemeter(
                    "eval",
                    "-p",
                    path,
                    "--operator",
                    glob.escape(name),
                    "-e",
                    "SUM(SQ_WAVES)",
                    "-e",
                    "SUM(2 ** Dispatch_ID)",
                )
                self.assertEqual(printed.stdout.split(), [row["SQ_WAVES"], str(sum(2**i for i in ids))], name)
