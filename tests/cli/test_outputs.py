"""What each output format holds, and that a profile's text stays text in all of them."""

import csv
import io
import json
import os
import pty
import re
import subprocess
import time
from xml.etree import ElementTree

from support import BIN, SampleTest

ODD_NAMES = {
    "stream_triad": "</script><script>alert(1)</script><img src=x>",
    "transpose_scale": "=cmd()|*a*",
    "spmv_csr": "\x1b[2J\x07",
}


def rename_kernels(profile):
    text = (profile / "pmc_perf.csv").read_text()
    for old, new in ODD_NAMES.items():
        text = text.replace(old, new)
    (profile / "pmc_perf.csv").write_text(text)


class Json(SampleTest):
    def test_it_has_every_cell_of_the_csv_exactly(self):
        found = json.loads(self.analyze("--by", "kernel", "--format", "json").stdout)
        self.assertEqual((found["format"], found["version"]), ("wavemeter-report", 1))
        values = [
            value
            for table in found["runs"][0]["tables"]
            for group in range(len(table["rows"][0]["values"]))
            for row in table["rows"]
            for value in row["values"][group]
        ]
        cells = self.cells("-p", "sample", "--by", "kernel")
        self.assertEqual(len(values), len(cells))
        for value, cell in zip(values, cells):
            self.assertEqual(value, type(value)(cell["value"]) if cell["value"] else None)

    def test_a_missing_value_says_why(self):
        table = json.loads(self.analyze("-k", 0, "-b", "2.1.17", "--format", "json").stdout)["runs"][0]["tables"][0]
        self.assertIsNone(table["rows"][0]["values"][0][0])
        self.assertEqual(table["rows"][0]["notes"][0]["cause"], "zero_divisor")


class Text(SampleTest):
    def on_terminal(self, **environment):
        ours, theirs = pty.openpty()
        command = [BIN / "wavemeter", "analyze", "-p", self.tmp / "sample", "-b", "17.1"]
        subprocess.run(command, stdout=theirs, env={**os.environ, "TERM": "xterm", **environment}, check=True)
        printed = os.read(ours, 4000)
        os.close(ours)
        os.close(theirs)
        return printed

    def test_colour_only_on_a_terminal(self):
        self.assertIn(b"\x1b[", self.on_terminal(NO_COLOR=""))
        self.assertNotIn(b"\x1b[", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn("\x1b", self.analyze().stdout)

    def test_a_progress_bar_on_a_terminal_once_a_run_is_slow(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [BIN / "wavemeter", "eval", "-p", "/dev/stdin", "-e", "SUM(SQ_WAVES)"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": theirs}
        with subprocess.Popen(command, env={**os.environ, "TERM": "xterm"}, **pipes) as process:
            os.close(theirs)
            # More than a pipe holds, so the program has started by the time that it is written.
            process.stdin.write(b"Dispatch_ID,Kernel_Name,SQ_WAVES" + b" " * 200_000)
            process.stdin.flush()
            time.sleep(1.1)
            self.assertEqual(process.communicate(b"\n0,k,7\n")[0], b"7\n")
        self.assertRegex(os.read(ours, 4000), rb"reading \[#* *\] \d+%")

    def test_every_line_fits(self):
        self.wavemeter("sample", "tuned", "--tuned")
        for columns in (80, 120):
            for flags in ([], ["--by", "kernel"], ["-p", "tuned"]):
                longest = max(self.analyze(*flags, columns=columns).stdout.splitlines(), key=len)
                self.assertLessEqual(len(longest), columns, longest)

    def test_a_kernel_takes_one_line(self):
        for columns in (80, 120):
            self.assertRegex(self.analyze("-b", "0.1", columns=columns).stdout, r"─\n(\d +\S.*\n){6}$")

    def test_bars_and_the_memory_chart(self):
        text = self.analyze("-k", 0, "-b", 2, 3).stdout
        self.assertRegex(text, r"L2 Cache Hit Rate +50\.00 .* █{10}·{10}\n")
        self.assertRegex(text, r"(?s)Compute units.*LDS.*Vector L1.*L2 cache.*Hit +50%.*Fabric.*HBM")

    def test_markdown_has_tables(self):
        text = self.analyze("-k", 0, "-b", "17.1", "--format", "markdown").stdout
        self.assertRegex(text, r"\| *17\.1\.2 *\| *Hit Rate *\| *50\.00 *\| *% *\|")

    def test_a_sparse_profile_shows_what_it_has_and_one_line_on_the_rest(self):
        self.write("few.csv", "Index,KernelName,pid,sig,BeginNs,EndNs,TCC_HIT_sum,TCC_MISS_sum\n0,k,77,0x0,1,9,3,1\n")
        done = self.wavemeter("analyze", "-p", "few.csv", "--gpu", "MI210", "-q")
        self.assertRegex(done.stdout, r"Hit Rate +75\.00")
        self.assertEqual(re.findall(r"^1\.2\.\d+ +(\S+)", done.stdout, re.MULTILINE), ["TCC_HIT_sum", "TCC_MISS_sum"])
        self.assertRegex(done.stdout.splitlines()[-1], r"^\d+ metrics need more counters; `wavemeter plan")
        self.assertLess(done.stdout.count("n/a"), 5)


class OddNames(SampleTest):
    def setUp(self):
        super().setUp()
        rename_kernels(self.tmp / "sample")

    def test_the_terminal_gets_no_control_codes(self):
        for text in (
            self.analyze().stdout,
            self.analyze("--by", "kernel", "-p", "sample", "-b", 0, "17.1").stdout,
            self.wavemeter("advise", "-p", "sample").stdout,
        ):
            self.assertIn(r"\x1b[2J\x07", text)
            self.assertNotRegex(text, "[\x00-\x09\x0b-\x1f]")

    def test_no_csv_field_is_a_formula(self):
        self.analyze("--by", "kernel", "-b", 0, 4, "17.1", "--save-dfs", "tables", "-o", "tables/all.csv")
        text = "".join(file.read_text() for file in self.tmp.glob("tables/*"))
        fields = {field for row in csv.reader(io.StringIO(text)) for field in row}
        self.assertTrue(any(field.startswith("'=cmd()") for field in fields))
        self.assertFalse([field for field in fields if field.startswith("=") or "\x1b" in field])

    def test_json_keeps_them_exactly(self):
        groups = json.loads(self.analyze("--by", "kernel", "-b", 2, "--format", "json").stdout)["runs"][0]["groups"]
        for name in ODD_NAMES.values():
            self.assertTrue(any(name in group["name"] for group in groups), name)

    def test_markdown_escapes_them(self):
        text = self.analyze("-b", "0.1", "--format", "markdown", "--kernel-verbose", 5).stdout
        self.assertIn(r"\<script\>", text)
        self.assertIn(r"=cmd()\|\*a\*", text)

    def test_svg_holds_them_as_text(self):
        self.analyze("-b", 3, 4, "--save-svg", "figures")
        images = [ElementTree.parse(path).getroot() for path in sorted(self.tmp.glob("figures/*.svg"))]
        self.assertFalse([each for image in images for each in image.iter() if each.tag.endswith(("script", "img"))])
        self.assertIn("<script>alert(1)", "".join(images[-1].itertext()))
