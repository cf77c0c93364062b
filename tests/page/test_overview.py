"""What the page opens on: warnings, kernels and findings."""

from page_support import PageTest, number
from small_profile import write_profile
from support import SHARED, needs_shared
from test_outputs import rename_kernels


class Overview(PageTest):
    def test_it_opens_on_every_kernel_with_its_id_time_bound_and_best_finding(self):
        self.show("-p", "sample")
        self.assertEqual(self.page.each("main > section", "e.id")[:2], ["kernels", "findings"])
        advice = self.advice("-p", "sample")
        times = self.report("-p", "sample", "-b", "0.1")["runs"][0]["tables"][0]["rows"]
        shown, copied = self.rows("kernels"), self.copied("kernels")
        self.assertEqual((len(shown), len(copied)), (6, 6))
        for kernel, time, row, line in zip(advice, times, shown, copied):
            best = (kernel["findings"] or [{"title": "", "gain": None}])[0]
            self.assertEqual((row["#"], line["Kernel"]), (str(kernel["id"]), kernel["name"]))
            self.assertEqual((row["Bound"], row["Best finding"]), (kernel["bound"]["kind"], best["title"]))
            self.assert_close(number(row["Share"]), kernel["time_share"], absolute=0.05)
            self.assert_close(number(row["Gain"]), best["gain"], absolute=0.5)
            total, unit = row["Time"].split()
            self.assert_close(float(total) * {"ms": 1e6, "µs": 1e3}[unit], time["values"][0][1], 5e-4)
            self.assert_close(float(line["Mean (ns)"]), time["values"][0][2])

    def test_an_id_is_what_k_takes_even_in_a_selection(self):
        self.show("-p", "sample", "--kernel-name", "spmv|sum_")
        for line in self.copied("kernels"):
            self.assertEqual(self.advice("-p", "sample", "-k", line["Id"])[0]["name"], line["Kernel"])
        self.assertEqual([row["#"] for row in self.rows("kernels")], ["4", "5"])

    def test_the_kernels_can_be_sorted_and_those_without_a_value_come_last(self):
        self.show("-p", "sample")
        for title, expected in (("Gain", "534201"), ("Gain", "243501"), ("Kernel", "453210"), ("Time", "012345")):
            self.page.click("#kernels .sort", title)
            self.assertEqual("".join(row["#"] for row in self.rows("kernels")), expected)
            self.assertEqual(self.page.texts("[aria-sort]"), [title])

    def test_findings_are_ranked_as_advise_ranks_them_and_name_their_kernel(self):
        self.show("-p", "sample")
        found = [(each, kernel) for kernel in self.advice("-p", "sample") for each in kernel["findings"]]
        found.sort(key=lambda pair: -pair[0]["profile_gain"])
        self.assertEqual(len(self.rows("findings")), len(found))
        for (finding, kernel), row in zip(found, self.rows("findings")):
            self.assertEqual(row["Finding"].split("\n"), [finding["title"], finding["remedy"]])
            self.assertRegex(row["Kernel"], f"^#{kernel['id']} ")
            self.assertIn(row["Kernel"][3:], kernel["name"])
            self.assert_close(number(row["Of the profile"]), finding["profile_gain"], absolute=0.05)

    def test_a_finding_links_to_its_evidence(self):
        self.show("-p", "sample")
        self.page.click("#findings a", "Spills or a stack in scratch")
        finding = self.advice("-p", "sample", "-k", 4)[0]["findings"][-1]
        self.assertEqual(self.page.texts(":focus h3"), [finding["title"]])
        self.assertLess(*self.page.each(":focus", "[e.getBoundingClientRect().bottom, innerHeight]")[0])
        rows = self.rows(finding["rule"])
        self.assertEqual([row["Evidence"] for row in rows], [each["key"] for each in finding["metrics"]])
        for row, each in zip(rows, finding["metrics"]):
            self.assert_close(number(row["Value"]), each["value"], absolute=0.005)

    def test_the_advice_of_a_lone_kernel_names_it(self):
        self.show("-p", "sample", "-k", 5)
        self.assertRegex(self.page.text("#advice h2"), "^Advice for #5 sum_partials")

    def assert_warns_as_the_terminal(self, *flags):
        said = [line.partition("warning: ")[2] for line in self.show(*flags).splitlines() if "warning: " in line]
        self.assertTrue(said)
        self.assertEqual(self.page.each("main > section", "e.id")[0], "warnings")
        for warning in said:
            self.assertIn(warning.replace("`", ""), self.page.text("#warnings"))

    def test_warnings_come_first_and_include_those_about_flags(self):
        self.wavemeter("sample", "tuned", "--tuned")
        self.assert_warns_as_the_terminal("-p", "sample", "--specs-correction", "max_sclk:100")
        self.assert_warns_as_the_terminal("-p", "sample", "-p", "tuned", "-k", 3)

    @needs_shared
    def test_a_corrected_xcd_count_and_a_short_pass_are_said(self):
        self.assert_warns_as_the_terminal("-p", SHARED / "field/wrong_sysinfo_mi325x")
        self.assertIn("num_xcd", self.page.text("#warnings"))
        self.assert_warns_as_the_terminal("-p", SHARED / "cases/short_first_pass")

    def test_the_warnings_of_runs_that_are_not_in_view_are_there_too(self):
        system = write_profile(self.tmp / "odd") / "sysinfo.csv"
        system.write_text("gpu_arch,gpu_model,max_mclk\ngfx90a,MI210,44\n")
        self.show("-p", "sample", "-p", "odd", "-p", "sample")
        self.page.click("#warnings summary")
        self.assertRegex(self.page.text("#warnings"), "Run 2: .*temperature")

    def test_names_stay_text(self):
        rename_kernels(self.tmp / "sample")
        self.show("-p", "sample", at="open=0 4")
        self.assertIn("<script>alert(1)</script>", self.page.text("#kernels"))
        self.assertIn("\\u001b[2J", self.page.text("#kernels") + self.copied_text("kernels"))
        self.assertIn(",'=cmd()", self.copied_text("4.1").replace(',"', ","))
        self.page.choose("#picker", 0)
        self.assertIn("<img src=x>", self.page.text("#subject"))
        self.assertEqual((self.page.count("script"), self.page.count("img")), (2, 0))

    def test_a_sparse_profile_gives_a_short_page_that_says_what_it_lacks(self):
        write_profile(self.tmp / "sparse")
        self.show("-p", "sparse")
        self.assertEqual(self.page.each(".cards section", "e.id"), ["speed-of-light"])
        self.assertRegex(self.page.text("#findings"), "rules need counters.*wavemeter plan --arch gfx90a -b advice")
        self.assertRegex(self.page.text("#left-out"), "the roofline.*, the memory chart, the instruction mix")
        self.assertNotIn("n/a", self.page.text("main"))
        self.assertLess(self.page.evaluate("document.body.scrollHeight"), 1500)

    def test_an_unknown_arch_gives_the_times_and_the_counters(self):
        (write_profile(self.tmp / "odd") / "sysinfo.csv").write_text("gpu_arch\ngfx9999\n")
        self.show("-p", "odd", at="open=1")
        self.assertIn("has no metric panels", self.page.text("#warnings"))
        self.assertEqual([row["Mean"] for row in self.rows("kernels")], ["101.0 ns", "100.0 ns"])
        self.assertEqual({row["Metric"]: row["Avg"] for row in self.rows("1.2")}["TCC_HIT_sum"], "75.00")
        self.assertEqual(self.page.count(".cards"), 0)

    def test_a_profile_without_times_says_so(self):
        self.write("untimed.csv", "Dispatch_ID,Kernel_Name,SQ_WAVES\n0,a,4\n1,a,4\n2,b,8\n")
        self.show("-p", "untimed.csv", "--arch", "gfx90a")
        self.assertEqual({(row["Time"], row["Share"]) for row in self.rows("kernels")}, {("n/a", "n/a")})
        self.assertRegex(self.page.text("#kernels"), "n/a: .*(time|Duration)")
        self.page.choose("#picker", 0)
        self.assertEqual(self.page.count("#launches"), 0)
