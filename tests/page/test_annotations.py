"""Operators, samples and RDNA on the page."""

from annotated_files import counters_csv, process, ranges_csv, results
from page_support import PageTest


class Annotations(PageTest):
    def test_a_kernel_has_its_own_samples_as_text(self):
        self.write("run/7_results.json", results(process(["<img src=x>", "v_add_f32"])))
        self.show("-p", "run")
        rows = '[data-table="21.1"] tbody tr'
        self.assertEqual((self.page.count(rows), self.page.count("img")), (3, 0))
        self.assertRegex(self.page.text(rows), r"(?s)add.*6.*75\.00.*WAITCNT:6.*a\.cpp:7.*<img src=x>")
        self.show("-p", "run", at="kernel=1")
        self.assertEqual(self.page.count(rows), 1)
        self.assertIn("BARRIER_WAIT:1", self.page.text(rows))

    def test_the_tree_leads_to_each_operators_panels(self):
        self.write("run/7_counter_collection.csv", counters_csv([(11, "gemm", 100), (10, "copy", 5)]))
        self.write("run/7_marker_api_trace.csv", ranges_csv([("step", 1, 10, 0, 100), ("<b>mm", 1, 11, 10, 20)]))
        self.show("-p", "run", "--by", "operator")
        names = self.page.each("#operators th div", "[e.textContent, e.style.paddingLeft]")
        self.assertEqual(names, [["step", "0em"], ["<b>mm", "1em"]])
        self.page.click("#operators tr:nth-child(2) a")
        self.assertIn("Operator step/<b>mm", self.page.text("#subject"))
