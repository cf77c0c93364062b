"""Each profiler's files, and how passes and ranks are put together."""

import gzip
import json
import os
import resource
import sqlite3
from contextlib import closing

from support import SHARED, ProgramTest, needs_shared

WIDE = "Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,Start_Timestamp,End_Timestamp"
LONG = "Dispatch_Id,Agent_Id,Grid_Size,Kernel_Name,Counter_Name,Counter_Value,Start_Timestamp,End_Timestamp\n"
AGENTS = (
    "Node_Id,Logical_Node_Id,Agent_Type,Cu_Count,Num_Xcc,Device_Id,Name\n"
    '0,0,"CPU",64,1,0,"a CPU"\n8,2,"GPU",110,1,29704,"gfx90a"\n2,3,"GPU",304,8,29857,"gfx942"\n'
)
TRACE = (
    "Kind,Agent_Id,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp,Grid_Size_X,Grid_Size_Y,Grid_Size_Z\n"
    'KERNEL_DISPATCH,"Agent 2",1,"k",13386742234691895,13386742234691900,16,2,2\n'
)


def long_file(agent=2, duration=100, **counters):
    """One dispatch of rocprofv3."""
    rows = (f'1,"Agent {agent}",64,"k","{name}",{value}.000000,0,{duration}\n' for name, value in counters.items())
    return LONG + "".join(rows)


class Passes(ProgramTest):
    def test_launches_are_matched_by_name_grid_and_order(self):
        self.write("pmc_perf.csv", f"{WIDE},A\n5,_Z1fi.kd,0,64,0,1,1\n3,_Z1fi.kd,0,64,2,3,2\n4,_Z1fi.kd,0,32,4,5,4\n")
        self.write(
            "other.csv", f"{WIDE},A,B\n0,f(int) (.kd),0,32,0,9,0,40\n1,f(int),0,64,0,9,0,20\n2,f(int),0,64,0,9,0,10\n"
        )
        self.assertEqual(self.value(".", "MAX(B / A) - MIN(B / A) + SUM(Duration)"), 3)

    def test_the_first_pass_in_natural_order_wins(self):
        self.write("pmc_10/h/1_counter_collection.csv", long_file(A=1, B=5))
        self.write("pmc_2/h/2_counter_collection.csv", long_file(A=2))
        self.assertEqual(self.value(".", "SUM(A * B)"), 10)

    def test_passes_may_land_on_different_hosts(self):
        self.write("pass_1/x/1_counter_collection.csv", long_file(A=2))
        self.write("pass_2/y/1_counter_collection.csv", long_file(B=3))
        self.assertEqual(self.value(".", "SUM(A * B)"), 6)

    def test_a_long_duration_is_the_median_over_the_rows_of_all_passes(self):
        self.write("results_pmc_perf_0.csv", long_file(duration=100, A=1))
        self.write("results_pmc_perf_1.csv.gz", gzip.compress(long_file(duration=900, B=1, C=1, D=1).encode()))
        self.write("results_pmc_perf_2.csv", long_file(duration=200, E=1, F=1))
        self.assertEqual(self.value(".", "SUM(Duration)"), 550)

    def test_an_accumulator_takes_counters_from_its_own_pass(self):
        formula = "SUM(SQ_LEVEL_WAVES_ACCUM / GRBM_GUI_ACTIVE)"
        joined = "GRBM_GUI_ACTIVE,wave_size_1,SQ_LEVEL_WAVES,SQ_ACCUM_PREV_HIRES_1,GRBM_GUI_ACTIVE_1"
        self.write("w/pmc_perf.csv", f"{WIDE},{joined}\n0,k,0,64,0,1,1000,64,0,60,10\n")
        self.assertEqual(self.value("w", formula), 6)
        self.write("w/SQ_LEVEL_WAVES.csv", f"{WIDE},GRBM_GUI_ACTIVE,SQ_ACCUM_PREV_HIRES\n0,k,0,64,0,1,5,35\n")
        self.assertEqual(self.value("w", formula), 7)
        second = long_file(duration=7, GRBM_GUI_ACTIVE=5, SQ_LEVEL_WAVES_ACCUM=40).removeprefix(LONG)
        self.write("l/pmc_perf.csv", long_file(GRBM_GUI_ACTIVE=1000) + second)
        self.assertEqual(self.value("l", formula), 8)
        self.assertEqual(self.value("l", "SUM(GRBM_GUI_ACTIVE)"), 1000)

    def test_a_counter_may_end_like_a_pass_suffix(self):
        self.write("pmc_perf.csv", f"{WIDE},wave_size_4,SQC_DCACHE_REQ_READ_4\n0,k,0,64,0,1,64,9\n")
        self.assertEqual(self.value(".", "SUM(SQC_DCACHE_REQ_READ_4)"), 9)

    def test_times_come_from_another_file_and_summaries_are_no_passes(self):
        self.write("counters.csv", "Index,KernelName,grd,A\n0,k,64,3\n")
        self.write("a_times.csv", "Index,KernelName,grd,BeginNs,EndNs\n0,k,64,10,14\n1,k,64,20,30\n")
        self.write("a_times.stats.csv", "Name,Calls,TotalDurationNs\nk,1,4\n")
        self.write("pmc_kernel_top.csv", "Kernel_Name,Count,Sum(ns)\nk,1,4\n")
        self.write("pmc_dispatch_info.csv", "Dispatch_ID,Kernel_Name,GPU_ID\n0,k,0\n")
        done = self.wavemeter("eval", "-p", "./", "-e", "SUM(A * Duration)", "-e", "SUM(1)")
        self.assertEqual(done.stdout.split(), ["12", "1"])
        self.assertRegex(done.stderr, r"\A.*a_times.csv: the profile leaves out 1 of its 2 dispatches.*\n\Z")

    def test_a_kernel_trace_alone_or_beside_counters(self):
        self.write("1_kernel_trace.csv", TRACE)
        self.assertEqual(self.value(".", "SUM(Duration * Grid_Size)"), 320)
        self.write("1_counter_collection.csv", long_file(A=1))
        self.assertEqual(self.value(".", "SUM(Duration * A)"), 100)


class Ranks(ProgramTest):
    def test_files_with_the_same_counters_are_more_dispatches(self):
        self.write("h/10_counter_collection.csv", long_file(A=1))
        self.write("h/11_counter_collection.csv", long_file(A=2))
        self.assertIn("--files-are", self.wavemeter("eval", "-p", ".", "-e", "1").stderr)
        self.assertEqual(self.value(".", "SUM(A)"), 3)
        self.assertEqual(self.value(".", "SUM(A)", "--nodes", "h/11"), 2)
        self.assertEqual(self.value(".", "SUM(A)", "--files-are", "passes"), 1)

    def test_ranks_are_followed_through_passes_by_their_gpus(self):
        self.write("pmc_1/h/10_counter_collection.csv", long_file(agent=2, A=1))
        self.write("pmc_1/h/11_counter_collection.csv", long_file(agent=3, A=2))
        self.write("pmc_2/h/20_counter_collection.csv", long_file(agent=3, B=100))
        self.write("pmc_2/h/21_counter_collection.csv", long_file(agent=2, B=10))
        self.assertEqual(self.value(".", "SUM(A * B)"), 210)

    def test_what_cannot_be_told_names_the_flag(self):
        for process, counters in enumerate([{"A": 1}, {"A": 2}, {"B": 4}]):
            self.write(f"{process}_counter_collection.csv", long_file(**counters))
        self.assertIn("--files-are", self.wavemeter("eval", "-p", ".", "-e", "1", status=1).stderr)
        self.assertEqual(self.value(".", "SUM(A) + SUM(B) + SUM(1)", "--files-are", "ranks"), 10)

    def test_processes_in_one_file_are_ranks(self):
        self.write("all.csv", "Dispatch_Id,Process_Id,Kernel_Name,Counter_Name,Counter_Value\n1,7,k,A,1\n1,8,k,A,2\n")
        self.assertEqual(self.value("all.csv", "SUM(A)"), 3)

    def test_workloads_of_different_archs_are_not_added_up(self):
        for arch in ("gfx90a", "gfx942"):
            self.write(f"{arch}/pmc_perf.csv", f"{WIDE},A\n0,k,0,64,0,1,1\n")
            self.write(f"{arch}/sysinfo.csv", f"gpu_arch\n{arch}\n")
        self.assertIn("one profile at a time", self.wavemeter("eval", "-p", ".", "-e", "1", status=1).stderr)

    def test_more_ranks_than_open_files(self):
        # Large enough in all to be read from disk on demand.
        for rank in range(100):
            self.write(f"r{rank}/pmc_perf.csv", f"{WIDE},A,obj\n0,k,0,64,0,1,{rank},{'x' * 200_000}\n")
        done = self.wavemeter(
            "eval",
            "-p",
            ".",
            "--threads",
            2,
            "-e",
            "SUM(A)",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)),
        )
        self.assertEqual(done.stdout.strip(), "4950")


class Systems(ProgramTest):
    def test_the_agent_that_ran_the_dispatches_describes_the_machine(self):
        self.write("1_agent_info.csv", AGENTS)
        path = self.write("1_counter_collection.csv", long_file(agent=3, A=1))
        done = self.wavemeter("eval", "-p", path, "-e", "$cu_per_gpu", "-e", "$hbmBandwidth")
        self.assertEqual(done.stdout.split(), ["304", "5324.8"])
        self.assertIn("MI300X", done.stderr)

    def test_flags_serve_a_file_without_any(self):
        path = self.write("p.csv", long_file(A=1))
        self.assertIsNone(self.value(path, "$cu_per_gpu"))
        self.assertEqual(self.value(path, "$cu_per_gpu", "--gpu", "mi250x"), 110)
        self.assertEqual(self.value(path, "$num_xcd", "--arch", "gfx908"), 1)


class Containers(ProgramTest):
    def database(self, script):
        with closing(sqlite3.connect(self.tmp / "1_results.db")) as database:
            database.executescript(script)

    def test_a_database_without_counters_in_wal_mode_is_left_untouched(self):
        agent = json.dumps({"cu_count": 104, "mem_banks": [{"cu_count": 1}]})
        self.database(f"""
            PRAGMA journal_mode = WAL;
            CREATE VIEW kernels AS SELECT 1 dispatch_id, 2 agent_log_index, 13386742234691895 start,
              13386742234691900 end, 'k' name, 8 grid_x, 2 grid_y, 1 grid_z,
              8 workgroup_x, 1 workgroup_y, 1 workgroup_z;
            CREATE VIEW rocpd_info_agent AS SELECT 'GPU' type, 2 logical_index, 'gfx90a' name, NULL product_name,
              '{agent}' extdata;""")
        self.assertEqual(self.value(".", "SUM(Duration * Grid_Size) + $cu_per_gpu"), 184)
        self.assertEqual(os.listdir(self.tmp), ["1_results.db"])

    def test_a_database_and_its_csv_export_count_once(self):
        self.database("""CREATE VIEW counters_collection AS SELECT 1 dispatch_id, 2 agent_id, 0 start, 100 end,
            'k' kernel_name, 64 grid_size, 'A' counter_name, 5.0 value""")
        self.assertEqual(self.value(".", "SUM(A)"), 5)
        self.write("1_counter_collection.csv", long_file(A=5))
        self.assertEqual(self.value(".", "SUM(A)"), 5)

    def test_a_view_that_never_ends(self):
        self.database("""CREATE VIEW counters_collection AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n)
            SELECT max(i) dispatch_id, 2 agent_id, 0 start, 1 end, 'k' kernel_name, 1 grid_size, 'A' counter_name,
            1 value FROM n""")
        self.assertIn("limit", self.wavemeter("eval", "-p", ".", "-e", "1", status=1).stderr)

    def test_a_large_gzip_file_of_several_streams(self):
        rows = "".join(f"{i},k,0,64,0,1,{i},{str(i) * 2_000}\n" for i in range(3_000))
        streams = [gzip.compress(part.encode(), 1) for part in (f"{WIDE},A,obj\n", rows)]
        self.assertEqual(self.value(self.write("p.csv.gz", b"".join(streams)), "SUM(A)"), sum(range(3_000)))

    def test_a_pipe(self):
        self.assertEqual(self.wavemeter("eval", "-p", "/dev/stdin", "-e", "SUM(A)", input=long_file(A=4)).stdout, "4\n")


@needs_shared
class PublishedProfiles(ProgramTest):
    def test_each_gives_a_report_and_stays_as_it_was(self):
        def state():
            return {path: path.stat().st_mtime_ns for path in (SHARED / "field").rglob("*")}

        before = state()
        self.assertTrue(before)
        for folder in (SHARED / "field").iterdir():
            with self.subTest(folder.name):
                self.assertTrue(any(cell["value"] for cell in self.cells("-p", folder)))
        self.assertEqual(state(), before)
