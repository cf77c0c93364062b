"""The tables of metrics: their numbers, search, definitions and copies."""

import random
import shlex

from dispatch_files import dispatch, wide
from page_support import PageTest, number
from small_profile import write_profile
from support import SHARED, needs_shared

CELLS = """[e.dataset.id, [...e.querySelectorAll("[data-table]:not([data-table^=lacking]) tbody tr")].map((row) =>
  [row.cells[0], ...row.querySelectorAll("td.number")].map((cell) => cell.textContent))]"""
UNAVAILABLE = ("not_collected", "not_on_arch", "unknown_spec")


class Numbers(PageTest):
    def assert_shows(self, run, group=0, at="", decimals=2):
        """Every table of a JSON report is on the page, and each of its rows has its values or is said to lack them."""
        tables = [table for table in run["tables"] if table["grouped"] or not at]
        folds = {"empty"} | {fold for each in tables for fold in (each["panel_id"], f"channels.{each['id']}")}
        self.visit(f"{at}&open={' '.join(folds)}&rows.0.2=1000")
        shown = dict(self.page.each(".metrics", CELLS))
        checked = 0
        for table in tables:
            rows = {row[0]: row[1:] for row in shown[table["id"]]}
            for row in table["rows"]:
                values = row["values"][group if table["grouped"] else 0]
                if row["id"] not in rows:
                    self.assertIsNone(values[0], row["id"])
                    self.assertTrue(any(note["cause"] in UNAVAILABLE for note in row["notes"]), row["id"])
                    continue
                self.assertEqual(len(rows[row["id"]]), len(values))
                for text, value in zip(rows[row["id"]], values):
                    checked += 1
                    if isinstance(value, str):
                        self.assertEqual(text, value)
                    else:
                        self.assert_close(number(text), value, 1e-14, 0.5000001 * 10**-decimals)
        return checked

    def test_every_cell_is_that_of_the_json_report(self):
        self.show("-p", "sample")
        whole = self.report("-p", "sample", "--max-stat-num", 0)["runs"][0]
        self.assertLessEqual({"4.1", "18.10"}, {table["id"] for table in whole["tables"]})
        self.assertGreater(self.assert_shows(whole), 2200)
        by_kernel = self.report("-p", "sample", "--by", "kernel")["runs"][0]
        self.assertGreater(self.assert_shows(by_kernel, 4, "kernel=4"), 2000)

    def test_the_options_apply(self):
        flags = ("-p", "sample", "-n", "per_wave", "-t", "us", "--average", "mean", "-b", 0, 4, 7, 17)
        self.show(*flags, "--decimal", 5)
        self.assertGreater(self.assert_shows(self.report(*flags, "--max-stat-num", 0)["runs"][0], decimals=5), 300)

    @needs_shared
    def test_real_profiles_and_amds_panel_files(self):
        panels = ("--config-dir", SHARED / "panels/3.3")
        for name, *flags in (
            ("field/torch_gemm_mi325x",),
            ("workloads/tcc_only_mi300x",),
            ("workloads/vcopy_mi200", *panels),
        ):
            with self.subTest(name):
                self.show("-p", SHARED / name, *flags)
                self.assertGreater(self.assert_shows(self.report("-p", SHARED / name, *flags)["runs"][0]), 100)
        self.page.click('[data-table="17.1"] .term', "Hit Rate")
        self.assertRegex(self.page.text(".about"), r"Hit Rate \(Avg\) = .*TCC_HIT_sum")

    def test_numbers_of_any_size_keep_ten_digits_and_round_as_the_terminal_does(self):
        rng = random.Random(17)
        values = [
            rng.choice((-1, 1)) * rng.uniform(1, 10) * 10.0 ** rng.randint(-most, most)
            for most in (6, 280)
            for _ in range(50)
        ]
        values += [
            0,
            1,
            -1,
            2.0**53,
            1e15 + 0.5,
            0.125,
            0.375,
            3933.4850000001,
            3933.4749999999,
            -3933.4850000001,
            9.99999999999,
        ]
        self.write("mine.wm", "".join(f'metric my.m{i} [] "" = {value!r}\n' for i, value in enumerate(values)))
        self.show("-p", "sample", "--metrics", "mine.wm", "-b", "my")
        (table,) = self.page.each(".metrics", "e.dataset.id")
        self.assertEqual(len(self.rows(table)), len(values))
        for value, row, line in zip(values, self.rows(table), self.copied(table)):
            self.assert_close(float(line["Avg"]), value, 1e-9)
            if abs(value) < 1e12:
                self.assertEqual(number(row["Avg"]), round(value, 2))

    def test_a_column_of_channels_keeps_each_value_and_each_gap(self):
        rng = random.Random(18)
        counts = [[rng.choice((0, 0, rng.randrange(10 ** rng.randint(1, 12)))) for _ in range(2)] for _ in range(32)]
        counters = {
            f"TCC_{kind}[{i}]": count for i, both in enumerate(counts) for kind, count in zip(("HIT", "MISS"), both)
        }
        self.write("run.csv", wide([dispatch(1, **counters)]))
        self.show("-p", "run.csv", "--gpu", "MI210", "-b", "18.2", at="open=channels.18.2")
        self.assertEqual(len(self.copied("18.2")), 32)
        for (hits, misses), line in zip(counts, self.copied("18.2")):
            self.assert_close(
                number(line["Median"]), 100 * hits / (hits + misses) if hits + misses else None, 1e-5, 1e-13
            )


class Tables(PageTest):
    def test_search_finds_names_keys_and_ids(self):
        self.show("-p", "sample")
        for words, expected in (
            ("LDS.conflicts_per_access", ["2.1", "12.2"]),
            ("write starve", ["18.10"]),
            ("17.1.2", ["17.1"]),
        ):
            self.page.type_into("#search", words)
            self.assertEqual(self.page.each(".metrics", "e.dataset.id"), expected)
        self.page.type_into("#search", "nothing like it")
        self.assertEqual(self.page.text("#tables"), "No metric on this page matches.")

    def test_a_wide_search_says_that_it_stops_short(self):
        self.show("-p", "sample", at="q=e")
        some = self.page.count(".metrics")
        self.page.click("#tables button", "Show all")
        self.assertEqual(self.page.count(".metrics"), len(self.report("-p", "sample")["runs"][0]["tables"]))
        self.assertLess(some, self.page.count(".metrics"))

    def test_a_metric_that_was_not_collected_has_its_reason_and_a_command_that_works(self):
        write_profile(self.tmp / "sparse")
        self.show("-p", "sparse")
        self.page.type_into("#search", "lds.conflicts_per_access")
        (row,) = self.rows("lacking.12.2")
        self.assertEqual(row["Metric"], "Bank Conflicts/Access")
        self.assertRegex(row["Why it has no value"], r"^counter SQ_LDS_\w+ was not collected")
        self.assertIn("SQ_LDS_BANK_CONFLICT", self.wavemeter(*shlex.split(row["How to collect it"])[1:]).stdout)

    def test_a_metric_shows_its_meaning_formula_and_key_on_demand(self):
        self.write(
            "mine.wm",
            'let my.all = TCC_HIT_sum + TCC_MISS_sum\nmetric my.share [%] "Mine <b>." = 100 * TCC_HIT_sum / my.all',
        )
        self.show("-p", "sample", "--metrics", "mine.wm", at="kernel=3&q=my.share")
        self.assertEqual(self.page.count(".about"), 0)
        self.page.click("#tables .term")
        lines = [
            "Mine <b>.",
            "Key: my.share",
            "my.share = 100 * TCC_HIT_sum / my.all",
            "my.all = TCC_HIT_sum + TCC_MISS_sum",
        ]
        self.assertEqual([line for line in self.page.text(".about").splitlines() if line], lines)
        self.page.click("#tables .term")
        self.assertEqual(self.page.count(".about"), 0)
        self.page.click("#advice .term", "busy.lds")
        self.assertRegex(self.page.text(".about"), r"(?s)LDS was working.*busy.lds = MIN\(100, lds.utilization")

    def test_a_table_is_copied_as_csv(self):
        write_profile(self.tmp / "small")
        self.show("-p", "small", "-b", "17.1.2")
        self.assertEqual(self.copied_text("17.1"), "Id,Metric,Key,Unit,Avg\n17.1.2,Hit Rate,l2.hit_rate,%,75\n")
        self.assertIn("holds only what -b 17.1.2 selects", self.page.text("#metrics"))

    def test_without_a_clipboard_the_csv_is_offered_as_text(self):
        self.show("-p", "sample")
        self.page.evaluate('Object.defineProperty(navigator, "clipboard", {value: undefined}), 0')
        self.page.click("#kernels .copy")
        self.assertRegex(self.page.each("textarea:focus", "e.value")[0], r"^Id,Kernel,Launches,Time \(ns\)")

    def test_a_note_on_a_value_is_under_its_table(self):
        self.show("-p", "sample", at="open=2")
        self.assertIn("* VALU FLOPs: a packed FP16", self.page.text('[data-id="2.1"]'))
