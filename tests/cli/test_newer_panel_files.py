"""What AMD's panel files gained after 3.3."""

from support import ProgramTest

PANEL = """
Panel Config:
  id: 400
  title: Roofline
  data source:
  - metric_table:
      id: 401
      header: {{metric: Metric, value: Value, peak: Peak (Empirical), pct_of_peak: Percent of Peak}}
      metric:
        Row: {{value: "{}", peak: $L2Bw_empirical_peak * 2, pct_of_peak: true}}
"""


class NewerSyntax(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("run/pmc_perf.csv", "Dispatch_ID,Kernel_Name,A,B\n0,k,1,10\n1,k,3,30\n")
        self.write("run/sysinfo.csv", "gpu_arch\ngfx1152\n")

    def row(self, formula):
        self.write("panels/gfx115x/0400_roofline.yaml", PANEL.format(formula))
        return self.cells("-p", "run", "--config-dir", "panels")

    def value_of(self, formula):
        return self.row(formula)[0]["value"]

    def test_collectables_are_added_and_divided(self):
        self.write(
            "panels/gfx115x/collectables.yaml", "collectables:\n  a: {formula: SUM(A)}\n  ab: {formula: SUM(B) - 2}\n"
        )
        self.assertEqual(self.value_of("COLLECT_SUM(_collect.a, -_collect.ab, MAX(1, 2))"), "-32")
        self.assertEqual(self.value_of("ROUND(COLLECT_RATIO(_collect.ab, _collect.a + _collect.a), 1)"), "4.8")

    def test_collectables_as_variables(self):
        self.write(
            "panels/collectables/gfx115x_collectables.yaml", "total: SUM($both)\nboth: A + B\nloop: $loop + $loop\n"
        )
        self.assertEqual(self.value_of("2 * $total"), "88")
        self.assertIn("cycle", self.row("$loop")[0]["note"])

    def test_measured_peaks_come_from_the_roofline_file(self):
        self.assertIn("roofline.csv", self.row("SUM(A)")[1]["note"])
        self.write("run/roofline.csv", "device,L2Bw,FP32Flops\n0,8,1\n")
        self.assertEqual([cell["value"] for cell in self.row("SUM(A)")], ["4", "16", "25"])

    def test_files_that_are_no_panels_are_passed_over(self):
        self.write("panels/gfx115x/gfx1152_diff.yaml", "Addition: []\n")
        self.assertEqual(self.value_of("SUM(B)"), "40")
