"""Samples of the program counter: panel 21, and the advice that rests on it."""

import csv
import json
from collections import Counter, defaultdict

from annotated_files import counters_csv, process, results, stochastic_csv
from support import SHARED, ProgramTest, needs_shared

ROWS = [(1, "s_waitcnt", "/src/a.cpp:7", "WAITCNT")] * 5 + [(2, "v_add", "/src/a.cpp:9", None)] * 3
EVERYTHING = ("--pc-sampling-rows", 0, "--max-stat-num", 0)


class SamplesTest(ProgramTest):
    def rows(self, path, table, *arguments):
        """Each row's cells by their columns, and its kernel."""
        rows = defaultdict(dict)
        for cell in self.cells("-p", path, "-b", table, *arguments):
            rows[cell["metric_id"]].update({"Kernel": cell["metric"], cell["column"]: cell["value"]})
        return list(rows.values())

    def column(self, path, table, title, *arguments):
        return [row[title] for row in self.rows(path, table, *arguments)]


class Tables(SamplesTest):
    def setUp(self):
        super().setUp()
        self.path = self.write("run/7_results.json", results())

    def test_each_kernel_has_its_instructions(self):
        titles = ("Kernel", "Instruction", "Samples", "Pct", "Issued", "Stall Reasons", "Active Lanes", "Occupancy")
        self.assertEqual(
            [[row[title] for title in titles] for row in self.rows("run", "21.1")],
            [
                ["add", "s_waitcnt vmcnt(0)", "6", "75", "0", "WAITCNT:6", "100", "25"],
                ["add", "v_add_f32", "2", "25", "2", "", "12.5", "25"],
                ["sub", "v_add_f32", "1", "100", "0", "BARRIER_WAIT:1", "100", "25"],
            ],
        )

    def test_the_selection_and_amds_flags_choose_the_rows(self):
        self.assertEqual(self.column("run", "21.1", "Samples", "-d", 2), ["2", "2"])
        self.assertEqual(self.column("run", "21.1", "Samples", "--pc-sampling-rows", 1), ["6", "1"])
        by_offset = ("-k", 0, "--pc-sampling-sorting-type", "offset")
        self.assertEqual(self.column("run", "21.1", "Address", *by_offset), ["1:0x38", "1:0x40"])
        self.assertIn("2 of 3 rows", self.wavemeter("analyze", "-p", "run", "--pc-sampling-rows", 1).stdout)

    def test_advice_names_the_line_and_the_reason(self):
        add, sub = json.loads(self.wavemeter("advise", "-p", "run", "--format", "json").stdout)["kernels"]
        (remedy,) = (each["remedy"] for each in add["findings"] if each["rule"] == "advice.hot_line")
        self.assertRegex(remedy, r"^75% .* a\.cpp:7 \(s_waitcnt vmcnt\(0\)\).*WAITCNT")
        self.assertNotIn("advice.hot_line", [each["rule"] for each in sub["findings"]])

    def test_lines_and_instructions_stay_text(self):
        self.write(self.path, results(process(["=1+1\x1b[2J|", "b"], ["</script><b>x.cpp:1", "y"])))
        for kind in ("text", "markdown", "csv", "json", "html"):
            shown = self.wavemeter("analyze", "-p", "run", "--format", kind).stdout
            self.assertNotIn("\x1b", shown, kind)
            self.assertEqual("<b>x" in shown.replace("\\<", ""), kind in ("text", "csv"), kind)
        self.assertTrue(self.column("run", "21.1", "Instruction")[0].startswith("'=1+1"))

    def test_a_profile_without_samples_has_no_such_panel(self):
        self.wavemeter("sample", "sample")
        self.assertIn("no samples", self.wavemeter("analyze", "-p", "sample", "-b", 21, status=2).stderr)


class Files(SamplesTest):
    def test_samples_alone_are_analyzed_and_not_evaluated(self):
        path = self.write("any.csv", stochastic_csv(ROWS))
        self.assertEqual(self.column(path, "21.2", "Source Line"), ["/src/a.cpp:7", "/src/a.cpp:9"])
        self.assertIn("32 waves per CU are assumed", self.wavemeter("analyze", "-p", path).stdout)
        self.assertIn("not dispatches", self.wavemeter("eval", "-p", path, "-e", "SUM(1)", status=1).stderr)
        self.wavemeter("sample", "sample")
        self.wavemeter("analyze", "-p", "sample", "-o", path, status=2)

    def test_the_counters_of_the_run_name_the_kernels(self):
        self.write("run/7_counter_collection.csv", counters_csv([(1, "add", 90), (2, "sub", 10)]))
        path = self.write("run/7_pc_sampling_stochastic.csv", stochastic_csv([*ROWS, (9, "s_nop", "", None)]))
        for opened in ("run", path):
            self.assertEqual(self.column(opened, "21.3", "Kernel"), ["add", "sub"])
        self.assertIn("leaves out 1 of 9 samples", self.wavemeter("analyze", "-p", "run").stderr)

    def test_a_fault_is_named_and_spares_the_counters(self):
        path = self.write("run/7_pc_sampling_stochastic.csv", stochastic_csv(ROWS).replace("615,2,", "615,x,", 1))
        self.assertRegex(self.wavemeter("analyze", "-p", path, status=1).stderr, r"stochastic\.csv:7:3: Dispatch_Id")
        self.write("run/7_counter_collection.csv", counters_csv([(1, "add", 90)]))
        self.assertRegex(self.wavemeter("analyze", "-p", "run").stderr, r"csv:7:3: .*samples are left out")
        cut = self.write("cut.csv", stochastic_csv(ROWS)[:-40])
        self.assertIn("cut.csv:9", self.wavemeter("analyze", "-p", cut, status=1).stderr)


def sums_of(rows):
    """Counts, and the percentages times their samples, so that rows add up."""
    sums = Counter()
    for samples, lanes, issued, stalled, occupancy, reasons in rows:
        sums.update({"samples": int(samples), "issued": int(issued or 0), "stalled": int(stalled or 0)})
        sums.update({"lanes": float(lanes) * int(samples), "waves": float(occupancy or 0) * int(samples)})
        sums.update({name: int(count) for name, count in (each.split(":") for each in reasons.split())})
    return {name: round(value, 5) for name, value in sums.items()}


@needs_shared
class Published(SamplesTest):
    def test_every_expected_row(self):
        with (SHARED / "newest/expected/pc_sampling.csv").open(newline="") as file:
            _, *rows = csv.reader(file)
        expected = defaultdict(dict)
        for name, instruction, line, *values in rows:
            expected[name][instruction, line] = sums_of([values])
        expected["cases/pc_sampling/stochastic"] = expected["field/pc_sampling/stochastic.csv"]
        expected["cases/pc_sampling/host_trap"] = expected["field/pc_sampling/host_trap_lines.csv"]
        titles = ("Samples", "Active Lanes", "Issued", "Stalled", "Occupancy", "Stall Reasons")
        for name, wanted in expected.items():
            found = defaultdict(list)
            for row in self.rows(SHARED / "newest" / name, "21.1", *EVERYTHING):
                for place in ((row["Instruction"], row["Source Line"]), ("*", "*")):
                    found[place].append([row[title] for title in titles])
            with self.subTest(name):
                self.assertGreater(len(wanted), 1)
                self.assertEqual({place: sums_of(values) for place, values in found.items()}, wanted)

    def test_the_samples_by_kernel(self):
        counts = self.column(SHARED / "newest/cases/pc_sampling/stochastic", "21.3", "Samples")
        self.assertEqual(sorted(counts), ["19", "22", "27", "29"])
