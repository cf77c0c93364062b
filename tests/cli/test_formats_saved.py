"""Files as spreadsheets and scripts save them, faulty files, and the limits."""

import csv
import gzip
import io
import resource

from support import ProgramTest

LAUNCH = ["Dispatch_ID", "Kernel_Name", "Start_Timestamp", "End_Timestamp"]
FIRST, SECOND = ["0", 'f(int, "x")', "1000", "1500"], ["1", "g;h", "2000", "3000"]
WIDE = [[*LAUNCH, "A", "B"], [*FIRST, "4096", "1.5"], [*SECOND, "1234567", "2.25"]]
LONG = [
    [*LAUNCH, "Counter_Name", "Counter_Value"],
    *([*row[:4], name, value] for row in WIDE[1:] for name, value in zip("AB", row[4:])),
]
SYSINFO = [["gpu_arch", "max_sclk", "hbm_bw"], ["gfx90a", "1700", "1638.4"]]


def text_of(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def changed(rows, change):
    return [[change(cell) for cell in row] for row in rows]


def grouped(cell):
    return f"{int(cell):,}" if cell.isdigit() else cell


def german(cell):
    return cell.translate(str.maketrans(".,", ",.")) if cell[0].isdigit() else cell


SAVES = {
    "BOM and CRLF": lambda rows: "\ufeff" + text_of(rows, lineterminator="\r\n"),
    "bare CR": lambda rows: text_of(rows, lineterminator="\r"),
    "UTF-16 tabs": lambda rows: text_of(rows, delimiter="\t").encode("utf-16"),
    "UTF-16 big-endian": lambda rows: text_of(rows).encode("utf-16-be"),
    "all quoted": lambda rows: text_of(rows, quoting=csv.QUOTE_ALL),
    "decimal commas": lambda rows: "sep=;\n" + text_of(changed(rows, german), delimiter=";"),
    "thousands": lambda rows: text_of(changed(rows, grouped), quoting=csv.QUOTE_ALL).replace("1638.4", "1,638.4"),
    "German thousands": lambda rows: text_of(changed(changed(rows, grouped), german), delimiter=";"),
    "case and padding": lambda rows: text_of(changed(rows, lambda cell: f" {cell.lower()} ")),
    "title and blank rows": lambda rows: 'A 19" rack\n\n' + text_of([rows[0], [""] * 6, *rows[1:], []]),
    "index column": lambda rows: text_of([[str(i) if i else "", *row] for i, row in enumerate(rows)]),
    "trailing delimiters": lambda rows: text_of([rows[0], *([*row, "", ""] for row in rows[1:])]),
    "columns reversed": lambda rows: text_of([row[::-1] for row in rows]).rstrip("\n"),
    "rows reversed": lambda rows: text_of([rows[0], *rows[:0:-1]]),
}


class Saved(ProgramTest):
    def test_each_gives_the_clean_result(self):
        expected = (4096 * 1.5 / 500 + 1234567 * 2.25 / 1000) * 1700 + 1638.4
        for name, save in SAVES.items():
            for form, rows in (("wide", WIDE), ("long", LONG)):
                with self.subTest(save=name, form=form):
                    self.write("pmc_perf.csv", save(rows))
                    self.write("sysinfo.csv", save(SYSINFO))
                    found = self.value(".", "SUM(A * B / Duration) * $max_sclk + $hbm_bw")
                    self.assertAlmostEqual(found, expected, places=6)

    def test_metric_files(self):
        self.write("p.csv", text_of(WIDE))
        text = 'column A\nmetric my.a [µs] "Größe."\n  = 2 * A\n'
        windows = text.replace("\n", "\r\n")
        for saved in ("\ufeff" + windows, windows.encode("utf-16"), text.replace(" ", "\u00a0")):
            self.assertEqual(self.value("p.csv", "MIN(my.a)", "--metrics", self.write("my.wm", saved)), 8192)

    def test_a_second_row_of_system_information_is_pointed_out(self):
        self.write("pmc_perf.csv", text_of(WIDE))
        self.write("sysinfo.csv", text_of([*SYSINFO, ["gfx90a", "1000", "1"]]))
        self.assertIn("only its first row", self.wavemeter("eval", "-p", ".", "-e", "$max_sclk").stderr)

    def test_rounded_timestamps_give_no_duration_even_when_they_differ(self):
        path = self.write("p.csv", text_of([LAUNCH, ["0", "k", "1.62068E+14", "1.62069E+14"], ["1", "k", "5.5", "7"]]))
        done = self.wavemeter("eval", "-p", path, "-e", "SUM(Duration)")
        self.assertEqual(done.stdout.strip(), "1.5")
        self.assertEqual(done.stderr.count("timestamps"), 1)


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


class Refused(ProgramTest):
    HEADER = "Dispatch_ID,Kernel_Name,A\n"

    def refuses(self, content, *parts):
        done = self.wavemeter(
            "eval", "-p", self.write("p.csv", content), "-e", "SUM(A)", status=1, preexec_fn=cap_memory
        )
        self.assertEqual(done.stdout, "")
        for part in parts:
            self.assertIn(part, done.stderr)

    def test_faults_have_a_line_a_column_and_a_cause(self):
        self.refuses(self.HEADER + '0,"two\nlines",1\n1,k,1O\n', "p.csv:4:3:", "'A'", "'1O'")
        self.refuses(self.HEADER + "0,k,1\n1,k", "p.csv:3:2:", "cut short")
        self.refuses(self.HEADER + "0,f(int, int),1\n", "p.csv:2:4:", "quotes")
        self.refuses(self.HEADER + '0,"k,1\n1,"k,2\n', "p.csv:2:2:", "quote")
        self.refuses(self.HEADER + "0,k,1\n" + self.HEADER, "p.csv:3:1:", "repeated")
        self.refuses(self.HEADER + "-1,k,1\n", "p.csv:2:1:", "not an id")
        self.refuses(self.HEADER + "0,k,\x1b[2J\n", "'?[2J'")
        self.refuses("just,some\nother,table\n", "header")

    def test_a_faulty_cell_concerns_only_the_selections_that_hold_it(self):
        rows = "".join(f"{i},k{i % 3},{'x' if i == 2000 else i}\n" for i in range(3000))
        self.refuses(self.HEADER + rows, "p.csv:2002:3:")
        self.assertEqual(self.value("p.csv", "SUM(A)", "--kernel-name", "k0"), sum(range(0, 3000, 3)))
        self.wavemeter("eval", "-p", "p.csv", "--kernel-name", "k2", "-e", "SUM(A)", status=1)

    def test_faults_of_long_files(self):
        self.refuses(text_of([*LONG, [*SECOND, "C", "#REF!"]]), "p.csv:6:6:", "'C'", "'#REF!'")
        self.refuses(text_of([*LONG, LONG[-1]]), "p.csv:6:5:", "twice")

    def test_a_number_that_may_be_read_in_two_ways(self):
        self.refuses(self.HEADER + '0,k,"4,096"\n', "p.csv:2:3:", "thousands")
        self.refuses("Dispatch_ID;Kernel_Name;A\n0;k;4.096\n", "p.csv:2:3:", "thousands")

    def test_damaged_gzip(self):
        packed = gzip.compress(text_of(WIDE).encode())
        self.refuses(packed[:-12], "cut short")
        self.refuses(packed[:-8] + bytes(8), "damaged")

    def test_limits(self):
        self.refuses(self.HEADER + "0," + "k" * 5_000_000 + ",1\n", "p.csv:2:", "limit of 4 MiB")
        self.refuses(self.HEADER + '0,"k,1\n' + "1,k,1\n" * 800_000, "p.csv:2:", "quote")
        self.refuses("Dispatch_ID,Kernel_Name" + ",A" * 60_000 + "\n", "limit is 50000")
        self.refuses(gzip.compress(bytes(1 << 20)) * 2_000, "limit of 400 times")

    def test_limits_of_panel_files(self):
        panel = "Panel Config:\n  id: 100\n  title: t\n  data source:\n  - metric_table:\n      id: 101\n"
        panel += "      header: {metric: M, avg: Avg}\n      metric:\n        '::_1': {avg: AVG(1)}\n"
        aliases = "".join(f"        row{i}: *row\n" for i in range(10_000))
        self.write("p.csv", self.HEADER + "0,k,1\n")
        for text, message in (
            ("#" * 2_000_000, "limit"),
            ("a: " + "[" * 100_000, "nests too deep"),
            (panel + "        placeholder_range: {'::_1': 100000000}\n", "limit of 1024"),
            (panel + f"        big: &row {{avg: '{'1+' * 30_000}1'}}\n" + aliases, "expanded"),
        ):
            self.write("panels/a.yaml", text)
            done = self.wavemeter("analyze", "-p", "p.csv", "--config-dir", "panels", status=1, preexec_fn=cap_memory)
            self.assertIn(message, done.stderr)

    def test_many_threads_fit_under_the_memory_cap(self):
        path = self.write("p.csv", self.HEADER + "".join(f"{i},k,1\n" for i in range(200_000)))
        done = self.wavemeter("eval", "-p", path, "--threads", 128, "-e", "SUM(A)", preexec_fn=cap_memory)
        self.assertEqual(done.stdout, "200000\n")

    def test_a_long_file_that_would_be_mostly_empty_cells(self):
        rows = "".join(f"{i},k,C{i},1\n" for i in range(20_000))
        self.refuses("Dispatch_ID,Kernel_Name,Counter_Name,Counter_Value\n" + rows, "too few counters in common")
