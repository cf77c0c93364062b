"""rocprofv3's JSON, as it is written and as it may be damaged."""

import gzip
import random

from annotated_files import process, results
from support import ProgramTest

FORMULAS = ["SUM(1)", "SUM(Duration)", "SUM(Grid_Size)", "SUM(SQ_WAVES)", "SUM(TCC_HIT_sum)", "MAX(TCC_HIT[99])"]
VALUES = [3, 850, 3 * 512, 24, 3 * sum(range(128)), 99]


class Json(ProgramTest):
    def values(self, path):
        return [self.value(path, formula) for formula in FORMULAS]

    def refusal(self, content):
        self.write("7_results.json", content)
        return self.wavemeter("eval", "-p", "7_results.json", "-e", "SUM(1)", status=1).stderr

    def test_every_layout_gives_the_same_values(self):
        backwards = dict(reversed(process().items()))
        layouts = {
            "line/7_results.json": results(),
            "indented/7_results.json": results(indent=2).replace("\n", "\r\n"),
            "spread/7_results.json": results(indent=60),
            "sorted/7_results.json": results(sort_keys=True),
            "backwards/7_results.json": results({"later": [{"a": None}], **backwards}),
            "marked/7_results.json": "\ufeff" + results(),
            "packed/7_results.json.gz": gzip.compress(results().encode()),
        }
        for name, content in layouts.items():
            with self.subTest(name):
                self.assertEqual(self.values(self.write(name, content).parent), VALUES)
        self.assertEqual(self.values(self.write("renamed.txt", results())), VALUES)

    def test_the_agent_describes_the_machine_and_the_symbols_name_the_kernels(self):
        path = self.write("7_results.json", results())
        self.assertEqual(self.value(path, "$cu_per_gpu + MAX(GPU_ID)"), 306)
        self.assertEqual(self.value(path, "SUM(Duration)", "--kernel-name", "^sub$"), 50)

    def test_two_processes_are_ranks(self):
        path = self.write("7_results.json", results(process(), {**process(), "metadata": {"pid": 8}}))
        self.assertEqual(self.value(path, "SUM(SQ_WAVES)"), 48)

    def test_a_cut_file_is_refused_with_its_place(self):
        whole = results()
        for end in [30, len(whole) - 1, *random.Random(1).sample(range(30, len(whole)), 12)]:
            self.assertRegex(self.refusal(whole[:end]), r"7_results\.json:1\b.*at byte \d+.*cut short", end)

    def test_a_fault_is_named_with_its_line(self):
        text = results(indent=1)
        line = text[: text.index('"value": 17.0')].count("\n") + 1
        self.assertRegex(
            self.refusal(text.replace('"value": 17.0', '"value": "x"', 1)), rf"json:{line}\b.*another kind"
        )
        self.assertIn("kernel_symbols has no kernel 2", self.refusal(text.replace('"sub"', '""')))
        self.assertIn(
            "counters has no counter 6", self.refusal(results({**process(), "counters": process()["counters"][:1]}))
        )
        self.assertIn("pc_sample_instructions has no entry 1", self.refusal(results(process(["one"]))))
        self.assertIn("more follows", self.refusal(text + text))

    def test_a_file_over_the_limit_is_refused_unread(self):
        path = self.write("7_results.json", results())
        with path.open("r+b") as file:
            file.truncate(4_000_000_001)
        self.assertIn("limit of 4 GB", self.wavemeter("analyze", "-p", path, status=1, timeout=10).stderr)

    def test_it_is_never_overwritten_and_our_own_json_is_passed_over(self):
        path = self.write("run/7_results.json", results())
        self.wavemeter("sample", "sample")
        self.wavemeter("analyze", "-p", "sample", "-o", path, status=2)
        self.write("run/report.json", self.wavemeter("analyze", "-p", "run", "--format", "json").stdout)
        self.assertEqual(self.values("run"), VALUES)
