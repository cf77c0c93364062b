"""What else lies in and around a profile: users' tables, wavemeter's output, labels, links and split tables."""

import gzip
import re
import subprocess
import sys

from small_profile import SYSTEM, write_profile
from support import ProgramTest

LONG = "Dispatch_Id,Agent_Id,Grid_Size,Kernel_Name,Counter_Name,Counter_Value,Start_Timestamp,End_Timestamp\n"
TIMED = "Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp"
SUMMARY = "Dispatch_ID,Kernel_Name,Speedup\n1,k,1.5\n2,x,2\n3,y,1\n"
HIT_RATE = "100 * SUM(TCC_HIT_sum) / SUM(TCC_HIT_sum + TCC_MISS_sum)"


class FolderTest(ProgramTest):
    def evaluate(self, path, *formulas, **options):
        """The values, and the warnings."""
        done = self.wavemeter("eval", "-p", path, *(word for each in formulas for word in ("-e", each)), **options)
        return [float(word) for word in done.stdout.split()], done.stderr

    def refusal(self, path, **options):
        return self.wavemeter("eval", "-p", path, "-e", "SUM(1)", status=1, **options).stderr

    def write_passes(self, root, below=""):
        self.write(f"{root}/pmc_1/{below}1_counter_collection.csv", LONG + "1,2,64,k,TCC_HIT_sum,90,0,100\n")
        self.write(f"{root}/pmc_2/{below}2_counter_collection.csv", LONG + "1,2,64,k,TCC_MISS_sum,10,0,100\n")

    def workloads(self, root, status=0):
        """What `check` makes of each workload that it finds."""
        done = self.wavemeter("check", root, "--saved", "saved", "--update", status=status)
        return {name: outcome for outcome, name in re.findall(r"^(updated|FAILED) +([^:\n]+)", done.stdout, re.M)}


class UsersTables(FolderTest):
    def test_one_hides_no_pass_and_becomes_no_rank(self):
        timed = f"{TIMED},Speedup\n1,k,0,5,1.5\n2,x,5,9,2\n"
        places = [("a.csv", SUMMARY), ("a.csv", timed), ("notes/a.csv", SUMMARY), ("pmc_1/0.csv", SUMMARY)]
        places += [("a.csv", SUMMARY + "mean,,1.5\n"), ("a.csv", SUMMARY + "4,f(int, int),1\n")]
        places += [("notes/a.csv", "Dispatch_ID,Kernel_Name,Duration,Note\n1,k,5,fast\n2,x,7,slow\n")]
        for case, (name, table) in enumerate(places):
            for below in ("", "host/"):
                with self.subTest(name=name, table=table, below=below):
                    root = f"root/{case}{len(below)}"
                    self.write_passes(root, below)
                    self.write(f"{root}/{name}", table)
                    values, warnings = self.evaluate(root, HIT_RATE, "SUM(Duration)", "SUM(1)")
                    self.assertEqual(values, [90, 100, 1])
                    self.assertEqual(warnings.count(f"{name} is left out"), 1)
        self.assertEqual(len(self.workloads("root")), 2 * len(places))

    def test_one_hides_no_other_folder_from_analyze_or_check(self):
        write_profile(self.tmp / "root/app/run")
        self.write("root/app/summary.csv", SUMMARY)
        self.assertEqual(self.value("root/app", HIT_RATE), 75)
        self.assertEqual(self.workloads("root"), {"app/run": "updated"})

    def test_beside_one_process_it_adds_columns_and_no_dispatches(self):
        self.write("1_counter_collection.csv", LONG + "1,0,64,k,SQ_WAVES,4,0,100\n")
        self.write("0_summary.csv", SUMMARY)
        self.assertEqual(self.evaluate(".", "SUM(1)", "SUM(SQ_WAVES * Speedup)")[0], [1, 6])
        self.write("2_counter_collection.csv", LONG + "1,3,64,k,SQ_WAVES,5,0,100\n")
        values, warnings = self.evaluate(".", "SUM(SQ_WAVES)")
        self.assertEqual(values, [9])
        self.assertIn("0_summary.csv is left out", warnings)

    def test_counters_that_no_schema_knows_are_still_read(self):
        self.write("alone/run.csv", SUMMARY)
        self.assertEqual(self.evaluate("alone", "SUM(Speedup)"), ([4.5], ""))
        self.write("passes/pmc_1/host/run.csv", "Dispatch_ID,Kernel_Name,MINE\n1,k,3\n")
        self.write("passes/pmc_2/host/run.csv", "Dispatch_ID,Kernel_Name,SQ_WAVES\n1,k,2\n")
        self.assertEqual(self.evaluate("passes", "SUM(MINE * SQ_WAVES)"), ([6], ""))

    def test_one_is_not_pooled_with_its_copy_or_a_trace_below_it(self):
        self.write("copy/run.csv", SUMMARY)
        self.write("copy/old/run.csv", SUMMARY)
        values, warnings = self.evaluate("copy", "SUM(Speedup)")
        self.assertEqual(values, [4.5])
        self.assertIn("old/run.csv is left out", warnings)
        self.write("trace/summary.csv", SUMMARY)
        self.write("trace/host/1_kernel_trace.csv", f"{TIMED}\n1,k,0,5\n")
        self.assertEqual(self.evaluate("trace", "SUM(1)", "SUM(Duration)")[0], [1, 5])

    def test_a_faulty_one_is_an_error_only_where_it_is_the_profile(self):
        self.write("run/mine.csv", SUMMARY + "mean,,1.5\n")
        self.assertIn("mine.csv:5:1", self.refusal("run"))
        write_profile(self.tmp / "run")
        values, warnings = self.evaluate("run", HIT_RATE)
        self.assertEqual(values, [75])
        self.assertIn("mine.csv:5:1", warnings)

    def test_pass_folders_that_real_counters_hide_are_pointed_out(self):
        self.write_passes(".")
        self.write("merged.csv", f"{TIMED},SQ_WAVES\n1,k,0,5,7\n")
        values, warnings = self.evaluate(".", "SUM(SQ_WAVES)")
        self.assertEqual(values, [7])
        self.assertIn("pass folders beside it are not read", warnings)


class OwnOutput(FolderTest):
    def test_it_is_no_profile_rank_or_machine(self):
        write_profile(self.tmp / "source")
        self.write_passes("root/run")
        self.wavemeter("analyze", "-p", "source", "--save-dfs", "root/run/tables")
        self.wavemeter("analyze", "-p", "source", "-p", "source", "--by", "kernel", "--save-dfs", "root/tables")
        self.wavemeter("database", "--import", "-w", "source", "--db", "root/my_results.db")
        report = self.wavemeter("analyze", "-p", "source", "--format", "csv").stdout
        listing = self.wavemeter("database", "--list", "--db", "root/my_results.db", "--format", "csv").stdout
        outputs = {
            "my_results.db": (self.tmp / "root/my_results.db").read_bytes(),
            "pmc_perf_report.csv.gz": gzip.compress(report.encode()),
            "list.csv": listing,
            "dispatches.csv": (self.tmp / "root/tables/0.2_Dispatch_List.csv").read_bytes(),
        }
        for name, content in outputs.items():
            self.assertIn("wavemeter", self.refusal(self.write(f"root/run/{name}", content)).split(name)[1])
            self.write(f"root/outputs/{name}", content)
        self.assertEqual(self.evaluate("root/run", HIT_RATE, "SUM(1)"), ([90, 1], ""))
        self.assertIsNone(self.value("root/run", "$cu_per_gpu"))
        self.assertIn("wavemeter wrote", self.refusal("root/tables"))
        self.assertEqual(self.workloads("root"), {"run": "updated"})


class Links(FolderTest):
    def test_a_broken_one_is_said(self):
        self.write_passes("run")
        for name in ("pmc_3", "pmc_1/extra.csv", "sysinfo.csv"):
            (self.tmp / "run" / name).symlink_to("gone")
            values, warnings = self.evaluate("run", HIT_RATE)
            self.assertEqual(values, [90])
            self.assertEqual(warnings.count(f"run/{name} is left out: it is a broken link to gone"), 1)
        self.assertIn("broken link", self.refusal("run/pmc_3"))

    def test_beside_a_named_file_only_its_machine_matters(self):
        path = self.write("run.csv", SUMMARY)
        (self.tmp / "other.csv").symlink_to("gone")
        self.assertEqual(self.evaluate(path, "SUM(1)"), ([3], ""))
        (self.tmp / "sysinfo.csv").symlink_to("gone")
        self.assertIn("broken link", self.evaluate(path, "SUM(1)")[1])

    def test_a_broken_main_table_or_workload_fails(self):
        self.write("root/main/SQ_LEVEL_WAVES.csv", f"{TIMED},SQ_WAVES\n1,k,0,5,7\n")
        (self.tmp / "root/only").mkdir()
        for name in ("main/pmc_perf.csv", "only/run.csv", "moved", "notes.txt"):
            (self.tmp / "root" / name).symlink_to("gone")
        for name in ("main", "only"):
            self.assertIn("broken link", self.refusal(f"root/{name}"))
        self.assertEqual(self.workloads("root", status=3), dict.fromkeys(["main", "moved", "only"], "FAILED"))


class NotDispatches(FolderTest):
    TABLES = (
        ("program counter", "Sample_Timestamp,Exec_Mask,Dispatch_Id,Instruction\n5,1,1,s_endpgm\n"),
        ("program counter", "sample_timestamp;exec_mask;dispatch_id;kernel_name;instruction\n5;1;1;k;s_nop\n"),
        ("saved metrics", "kernel_name,dispatch_id,metric_name,metric_id,unit,value\nk,1,Hit Rate,17.1.2,pct,5\n"),
        ("summary by kernel", "kernel_uuid,kernel_name,dispatch_count,duration_ns_sum\n1,k,30,600\n"),
        ("summary by kernel", "Index,Kernel_Name,Count,Sum(ns)\n0,k,30,600\n"),
        ("header of a profile", "Index,Domain,Function,Start_Timestamp,End_Timestamp\n0,HIP,hipMalloc,1,2\n"),
    )

    def test_they_are_refused_when_named_and_passed_over_in_a_folder(self):
        self.write_passes("root/run")
        for i, (cause, table) in enumerate(self.TABLES):
            with self.subTest(table):
                self.assertIn(cause, self.refusal(self.write(f"root/run/{i}.csv", table)))
                self.assertIn(cause, self.refusal(self.write(f"root/other/{i}.csv.gz", gzip.compress(table.encode()))))
        self.assertEqual(self.evaluate("root/run", HIT_RATE, "SUM(1)"), ([90, 1], ""))
        self.assertEqual(self.workloads("root"), {"run": "updated"})


class Labels(FolderTest):
    def listed(self, *arguments):
        cells = self.cells("--arch", "gfx90a", *arguments)
        return {
            (cell["metric_id"], cell["metric"]): cell["value"]
            for cell in cells
            if cell["metric_id"].startswith("1.2.") and cell["column"] == "Avg"
        }

    def test_text_under_any_name_costs_neither_the_file_nor_the_counters_table(self):
        for name in ("Variant", "Function", "Domain", "metric_name", "Metric_ID", "gpu_model", "LDS", "Node"):
            with self.subTest(name):
                path = self.write("run/p.csv", f"{TIMED},{name},SQ_WAVES\n0,k,1,2,,30\n1,k,3,4,after,50\n")
                self.assertEqual(self.listed("-p", "run"), {("1.2.0", "SQ_WAVES"): "40"})
                self.assertNotIn("holds", self.wavemeter("analyze", "-p", path, "--arch", "gfx90a").stderr)

    def test_in_a_long_file(self):
        path = self.write("p.csv", "Function," + LONG + "forward,1,2,64,k,SQ_WAVES,8,0,100\n")
        self.assertEqual(self.listed("-p", path), {("1.2.0", "SQ_WAVES"): "8"})

    def test_a_label_does_not_turn_a_rank_into_a_pass(self):
        self.write("a.csv", f"{TIMED},SQ_WAVES\n0,k,1,2,30\n")
        self.write("b.csv", f"{TIMED},SQ_WAVES,Note\n0,k,1,2,50,slow\n")
        self.assertEqual(self.value(".", "SUM(SQ_WAVES)"), 80)

    def test_a_column_of_text_and_numbers_costs_only_its_row(self):
        path = self.write("p.csv", f"{TIMED},Try,SQ_WAVES\n0,k,1,2,1,30\n1,k,3,4,2b,50\n")
        self.assertEqual(self.listed("-p", path), {("1.2.1", "SQ_WAVES"): "40"})
        self.assertIn("Try is not listed", self.wavemeter("analyze", "-p", path).stderr)

    def test_a_formula_that_names_a_label_is_told_what_it_holds(self):
        path = self.write("p.csv", f"{TIMED},Variant\n0,k,1,2,after\n")
        self.assertIn("'after'", self.wavemeter("eval", "-p", path, "-e", "SUM(Variant)", status=1).stderr)

    def test_a_database_takes_the_counters(self):
        path = self.write("p.csv", f"{TIMED},Variant,SQ_WAVES\n0,k,1,2,,30\n1,k,3,4,after,50\n")
        self.wavemeter("database", "--import", "-w", path, "--name", "p", "--db", "r.db")
        cells = self.cells("--db", "r.db", "-p", "p", "-b", "1.2")
        self.assertEqual([cell["value"] for cell in cells], ["40", "30", "50"])

    def test_measured_ceilings_survive_labels_and_any_letter_case(self):
        write_profile(self.tmp / "run")
        for i, table in enumerate(("DEVICE,HBMBW\n0,1234.5\n", "Loops,device,hbmbw,Index\nfew,0,1234.5,a\n")):
            self.write("run/roofline.csv", table)
            self.wavemeter("database", "--import", "-w", "run", "--name", f"n{i}", "--db", "r.db")
            for source in (("-p", "run"), ("--db", "r.db", "-p", f"n{i}")):
                done = self.wavemeter("analyze", *source, "-b", "4", "--format", "json")
                self.assertIn("1234.5", done.stdout)
                self.assertNotIn("left out", done.stderr)

    def test_a_roofline_file_without_rows_is_said(self):
        write_profile(self.tmp / "run")
        self.write("run/roofline.csv", "device,HBMBw\n")
        self.assertIn("roofline.csv is left out", self.evaluate("run", "SUM(1)")[1])


class CountersTable(FolderTest):
    def tables(self, *blocks):
        ids = (cell["metric_id"].rsplit(".", 1)[0] for cell in self.cells("-p", "run", "-b", *blocks))
        return list(dict.fromkeys(ids))

    def test_blocks_select_it_like_any_table(self):
        write_profile(self.tmp / "run")
        self.assertEqual(self.tables("1.2"), ["1.2"])
        self.assertEqual(self.tables("1.1"), ["1.1"])
        self.assertEqual(self.tables("1"), ["1.1", "1.2"])
        self.assertEqual(self.tables("system_info"), ["1.1", "1.2"])
        self.assertEqual(self.tables("17.1.2", "1.2.0", "0.1"), ["0.1", "1.2", "17.1"])
        cells = self.cells("-p", "run", "-b", "1.2.1")
        self.assertEqual(
            {(cell["metric_id"], cell["key"], cell["value"]) for cell in cells}, {("1.2.1", "TCC_HIT_sum", "75")}
        )
        self.assertIn("ends with 1.2.2", self.wavemeter("analyze", "-p", "run", "-b", "1.2.3", status=2).stderr)
        for form in ("text", "markdown", "json", "html"):
            self.assertIn("MISS", self.wavemeter("analyze", "-p", "run", "-b", "1.2", "--format", form).stdout)

    def test_many_counters_are_listed_only_on_request(self):
        write_profile(self.tmp / "run", more_counters=50)
        self.assertEqual(self.tables("1"), ["1.1"])
        self.assertEqual(len(self.cells("-p", "run", "-b", "1.2")), 3 * 53)

    def test_a_trace_has_none(self):
        path = self.write("p.csv", f"{TIMED}\n0,k,1,2\n")
        self.assertIn("no counters", self.wavemeter("analyze", "-p", path, "-b", "1.2", status=2).stderr)


class SplitTables(FolderTest):
    def write_pass(self, name, counter, values, gpu=2, ids=(10, 11)):
        """Two dispatches, of `fill` for 3,000 ns and of `scale` for 5,000."""
        tables = {
            "counters": "dispatch_id,counter_id,counter_name,counter_value\n"
            + "".join(f"{dispatch},5,{counter},{value}\n" for dispatch, value in values),
            "dispatch": "dispatch_id,gpu_id,kernel_id,grid_size,lds_per_workgroup,start_timestamp,end_timestamp\n"
            f"2,{gpu},{ids[1]},64,512,9000,14000\n1,{gpu},{ids[0]},64,0,1000,4000\n",
            "kernel_symbols": "kernel_id,kernel_name,kernel_short_name,arch_vgpr\n"
            f'{ids[1]},"scale(float*, int)",scale,24\n{ids[0]},fill(),fill,8\n',
            "agents": f"node_id,logical_node_id,name,product_name\n{gpu},{gpu},gfx942,AMD Instinct MI300X\n",
        }
        for kind, table in tables.items():
            self.write(f"run/{kind}_{name}.csv.gz", gzip.compress(table.encode()))

    def setUp(self):
        super().setUp()
        self.write_pass("pmc_perf_0_100", "TCC_HIT_sum", [(1, 10), (2, 800)])
        self.write_pass("pmc_perf_1_200", "TCC_MISS_sum", [(2, 200), (1, 90)], ids=(7, 3))

    def test_they_give_names_times_registers_and_the_gpu(self):
        self.assertEqual(self.value("run", HIT_RATE, "--kernel-name", "scale"), 80)
        values, warnings = self.evaluate("run", "SUM(Duration)", "SUM(Arch_VGPR * LDS_Per_Workgroup)", "$cu_per_gpu")
        self.assertEqual(values, [8000, 24 * 512, 304])
        self.assertNotIn(".csv", warnings)
        self.assertEqual(self.workloads("."), {"run": "updated"})

    def test_one_that_is_named_brings_the_others(self):
        self.write("run/sysinfo.csv", SYSTEM)
        for kind in ("counters", "dispatch", "kernel_symbols"):
            path = f"run/{kind}_pmc_perf_0_100.csv.gz"
            self.assertEqual(
                self.value(path, "SUM(TCC_HIT_sum + Duration) + $cu_per_gpu", "--kernel-name", "fill"), 3114
            )

    def test_they_win_over_joined_results(self):
        for name in ("results_pmc_perf_0.csv", "results_pmc_perf_7.csv"):
            self.write(f"run/{name}", LONG + "1,2,64,fill(),TCC_HIT_sum,1,0,1\n")
        values, warnings = self.evaluate("run", "SUM(TCC_HIT_sum)", "SUM(Duration)")
        self.assertEqual(values, [810, 8000])
        self.assertEqual(re.findall(r"results_\w+", warnings), ["results_pmc_perf_7"])

    def test_processes_are_ranks(self):
        self.write_pass("pmc_perf_0_101", "TCC_HIT_sum", [(1, 1), (2, 2)], gpu=3)
        self.write_pass("pmc_perf_1_199", "TCC_MISS_sum", [(1, 3), (2, 6)], gpu=3)
        self.assertEqual(self.value("run", "SUM(1)"), 4)
        self.assertEqual(self.value("run", HIT_RATE, "--gpu-id", 3), 25)

    def test_what_is_assumed_or_lacking_is_said(self):
        self.write_pass("pmc_perf_0_100", "TCC_HIT_sum", [(1, 10), (2, 800), (1, 5), (9, 1000)])
        values, warnings = self.evaluate("run", "SUM(TCC_HIT_sum)")
        self.assertEqual(values, [815])
        self.assertIn("added up", warnings)
        self.assertIn("counters of 1 dispatch are left out", warnings)
        for kind, cause in (("kernel_symbols", "ids stand for names"), ("dispatch", "no kernel names or times")):
            (self.tmp / f"run/{kind}_pmc_perf_1_200.csv.gz").unlink()
            self.assertIn(cause, self.evaluate("run", "SUM(1)")[1])
        (self.tmp / "run/counters_pmc_perf_0_100.csv.gz").unlink()
        self.assertIn("no counters table", self.evaluate("run", "SUM(1)")[1])


class Bytes(FolderTest):
    def test_zeros_after_gzip_are_padding(self):
        first, second = gzip.compress(SUMMARY.encode()), gzip.compress(b"4,z,8\n")
        for content in (first + second + bytes(1), first + second + bytes(300_000), first + bytes(512) + second):
            self.assertEqual(self.value(self.write("p.csv.gz", content), "SUM(Speedup)"), 12.5)
        self.assertIn("damaged", self.refusal(self.write("p.csv.gz", first + bytes(9) + b"other")))

    def test_between_tabs_a_point_may_group_thousands(self):
        for delimiter in "\t|":
            table = "Dispatch_ID,Kernel_Name,SQ_WAVES,B\n0,k,16.384,{}\n".replace(",", delimiter)
            path = self.write("p.csv", table.format(1))
            self.assertIn("thousands", self.wavemeter("eval", "-p", path, "-e", "SUM(SQ_WAVES)", status=1).stderr)
            self.assertEqual(self.value(self.write("p.csv", table.format("0.5")), "SUM(SQ_WAVES)"), 16.384)
            self.assertEqual(self.value(self.write("p.csv", table.format("0,5")), "SUM(SQ_WAVES)"), 16384)

    def test_a_pipe_without_a_header_is_not_read_to_its_end(self):
        pieces = {
            "b'y\\n' * 999": "header of a profile",
            "gzip.compress(b'y\\n' * 99)": "header of a profile",
            "b'y' * 999_999 + b'\\n'": "limit of 16 MiB",
        }
        for piece, cause in pieces.items():
            # 64 MB, which the writer must not get rid of.
            script = f"import gzip, os\np = {piece}\nfor _ in range(64_000_000 // len(p)): os.write(1, p)"
            command = [sys.executable, "-c", script]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as writer:
                self.assertIn(cause, self.refusal("/dev/stdin", stdin=writer.stdout))
            self.assertNotEqual(writer.returncode, 0)

    def test_a_long_pipe_with_a_header_is(self):
        rows = "".join(f'{i},"k({i})",2\n' for i in range(5_000))
        table = "A title\n" * 50 + "Dispatch_ID,Kernel_Name,A\n" + rows
        for content in (table.encode(), table.encode("utf-16"), gzip.compress(table.encode())):
            done = self.wavemeter("eval", "-p", "/dev/stdin", "-e", "SUM(A)", input=content, encoding=None)
            self.assertEqual(done.stdout, b"10000\n")
