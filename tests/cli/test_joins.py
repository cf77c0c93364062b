"""Which launch of one pass is which of another, among several GPUs and processes, and what is said of the rest."""

import shutil

from dispatch_files import CONTAINERS, dispatch, long, wide, write_pass, write_rocpd
from support import ProgramTest


class JoinTest(ProgramTest):
    def put(self, path, *dispatches, container="long"):
        """`path` ends in the prefix of the file's name."""
        write_pass((self.tmp / path).parent, (self.tmp / path).name, dispatches, container)

    def check(self, path, formula, expected, *said, flags=()):
        """There is a warning for each of `said`, and no other."""
        done = self.wavemeter("eval", "-p", path, *flags, "-e", formula)
        self.assertEqual(done.stdout.strip(), str(expected), done.stderr)
        warnings = done.stderr.splitlines()
        self.assertEqual(len(warnings), len(said), done.stderr)
        for warning, pattern in zip(warnings, said):
            self.assertRegex(warning, pattern)


class Gpus(JoinTest):
    def test_gpus_interleave_differently_in_each_pass(self):
        for container in CONTAINERS:
            self.put(f"{container}/pmc_1/1", dispatch(1, 2, A=1), dispatch(2, 3, A=2), container=container)
            self.put(f"{container}/pmc_2/2", dispatch(1, 3, B=100), dispatch(2, 2, B=10), container=container)
            self.check(container, "SUM(A * B)", 210)

    def test_a_pass_on_other_gpus_is_paired_in_rising_order(self):
        self.put("pmc_1/1", dispatch(1, 2, A=1), dispatch(2, 3, A=2))
        for low, high in ((6, 7), (3, 4)):
            self.put("pmc_2/2", dispatch(1, high, B=100), dispatch(2, low, B=10))
            self.check(".", "SUM(A * B)", 210, f"pmc_2.* GPUs {low}, {high}.* rising order")

    def test_a_pass_that_lacks_a_gpu_has_not_moved(self):
        self.put("pmc_1/1", dispatch(1, 2, A=1), dispatch(2, 3, A=2))
        self.put("pmc_2/2", dispatch(1, 3, B=100))
        self.check(".", "SUM(A * B)", 200, "lacks 1 of 2")

    def test_a_pass_that_names_no_gpu(self):
        self.put("pmc_1/1", dispatch(1, 2, A=1), dispatch(2, 3, A=2))
        self.put("pmc_2/2", dispatch(1, None, B=10), dispatch(2, None, B=100))
        self.check(".", "SUM(A * B)", 210, "pmc_2.* which GPU")


class Processes(JoinTest):
    def test_guids_tell_equal_pids_apart(self):
        rows = [dispatch(1, pid=7, guid="x", A=1), dispatch(1, pid=7, guid="y", duration=900, A=2)]
        for container in CONTAINERS:
            self.put(f"{container}/out", *rows, container=container)
            self.check(container, "SUM(A * Duration)", 1900, "ranks")
            self.check(container, "SUM(A)", 2, "ranks", flags=("--nodes", "out/y"))

    def test_guids_with_different_counters_are_passes(self):
        for rank, value in (("r0", 1), ("r1", 2)):
            rows = [dispatch(1, guid=f"{rank}z", A=value, C=1), dispatch(5, guid=f"{rank}a", B=10 * value, C=9)]
            self.write(f"{rank}.csv", long(rows))
        self.check("r0.csv", "SUM(A * B * C)", 10)
        self.check(".", "SUM(A * B * C)", 50, "ranks")
        self.check(".", "SUM(A * B * C)", 20 * 2, flags=("--files-are", "ranks", "--nodes", "r1"))

    def test_files_that_are_passes_keep_their_processes(self):
        self.write("a.csv", long([dispatch(1, 2, guid="a", A=1), dispatch(1, 3, guid="b", A=2)]))
        self.write("b.csv", long([dispatch(1, 3, guid="c", B=100), dispatch(1, 2, guid="d", B=10)]))
        self.check(".", "SUM(A * B)", 210, "ranks", flags=("--files-are", "passes"))

    def test_equal_pids_do_not_outweigh_gpus(self):
        for folder, pid, gpu, counters in [
            (1, 7, 2, {"A": 1}),
            (1, 8, 3, {"A": 2}),
            (2, 7, 3, {"B": 100}),
            (2, 8, 2, {"B": 10}),
        ]:
            self.put(f"pmc_{folder}/{pid}", dispatch(1, gpu, pid=pid, **counters))
        self.check(".", "SUM(A * B)", 210, "ranks")

    def test_names_that_the_user_gave_outweigh_gpus(self):
        for folder, rank, gpu, counters in [
            (1, 0, 2, {"A": 1}),
            (1, 1, 3, {"A": 2}),
            (2, 0, 3, {"B": 10}),
            (2, 1, 2, {"B": 100}),
        ]:
            self.put(f"pmc_{folder}/rank{rank}", dispatch(1, gpu, pid=500 + gpu, **counters))
        self.check(".", "SUM(A * B)", 210, "ranks", "rising order", "rising order")

    def test_like_processes_on_one_gpu_are_paired_with_a_warning(self):
        for name, counters in [
            ("pmc_1/10", {"A": 1}),
            ("pmc_1/11", {"A": 2}),
            ("pmc_2/20", {"B": 10}),
            ("pmc_2/21", {"B": 100}),
        ]:
            self.put(name, dispatch(1, **counters))
        self.check(".", "SUM(A * B)", 210, "ranks", "nothing tells which process")

    def test_a_joined_table_names_no_process(self):
        self.write("pmc_perf.csv", wide([dispatch(0, A=1), dispatch(1, A=2)]))
        self.write("pmc_perf_1.csv", wide([dispatch(0, pid=8, B=10), dispatch(1, pid=7, B=100)]))
        self.check(".", "SUM(A * B)", 210, "processes share a GPU")

    def test_only_the_times_name_processes(self):
        self.write("pmc_perf.csv", wide([dispatch(0, 2, duration=None, A=1), dispatch(1, 3, duration=None, A=2)]))
        self.write("timestamps.csv", wide([dispatch(0, 3, pid=7), dispatch(1, 2, duration=10, pid=8)]))
        self.check(".", "SUM(A * Duration)", 210)

    def test_processes_that_nothing_tells_apart(self):
        self.put("out", dispatch(1, pid=7, A=1), dispatch(1, pid=7, duration=900, A=2))
        self.check(".", "SUM(A)", 1, "counters twice")

    def test_a_replayed_kernel_is_one_dispatch(self):
        self.put("1", dispatch(1, A=1, B=2), dispatch(1, start=5, A=1, C=3))
        self.check(".", "SUM(A * B * C)", 6)

    def test_a_database_and_its_export_under_another_name_count_once(self):
        self.put("7", dispatch(1, guid="x", lds=4096, A=5), container="rocpd")
        self.write("0_counter_collection_trace.csv", long([dispatch(1, guid="x", static_lds=0, A=5)]))
        self.check(".", "SUM(A + LDS_Per_Workgroup)", 4101)


class Traces(JoinTest):
    def trace(self, path, durations=(9000, 500, 20, 30), **fields):
        rows = [
            dispatch(n, duration=time, correlation=10 * n, lds=1000 * n) | fields for n, time in enumerate(durations, 1)
        ]
        self.write(f"{path}_kernel_trace.csv", wide([{k: v for k, v in row.items() if v is not None} for row in rows]))

    def launch_range(self, path, container="long", **fields):
        rows = [dispatch(n, duration=None, correlation=10 * n, static_lds=8, A=n, **fields) for n in (3, 4)]
        self.put(path, *rows, container=container)

    def test_a_launch_range_joins_on_either_id(self):
        for container in ("wide", "long", "long.gz"):
            for without in ({}, {"id": None}):
                self.launch_range(f"{container}/1", container)
                self.trace(f"{container}/1", **without)
                self.check(container, "SUM(A * Duration + LDS_Per_Workgroup)", 7180, "leaves out 2 of 4 .*launch range")

    def test_each_rank_has_its_own_trace(self):
        for pid, durations in ((1, (9, 9, 1, 1)), (2, (9, 9, 100, 100))):
            self.launch_range(str(pid), pid=pid)
            self.trace(str(pid), durations)
        self.check(".", "SUM(A * Duration)", 700, "leaves out 4 of 8", "ranks", flags=("--nodes", "2"))

    def test_exported_files_hold_several_processes(self):
        counters = [dispatch(2, duration=None, guid=guid, pid=7, A=value) for guid, value in (("x", 1), ("y", 2))]
        self.write("out_counter_collection_trace.csv", long(counters))
        self.write("out_kernel_trace.csv", wide([dispatch(2, guid="y"), dispatch(2, duration=10, guid="x")]))
        self.check(".", "SUM(A * Duration)", 210, "ranks")

    def test_a_trace_from_another_run(self):
        self.launch_range("2")
        self.trace("1")
        self.check(".", "SUM(A * Duration + LDS_Per_Workgroup)", 7180, "leaves out 2 of its 4")

    def test_a_trace_that_was_cut_short(self):
        self.launch_range("1")
        self.trace("1", (9000, 500, 20))
        self.check(".", "SUM(Duration) + SUM(LDS_Per_Workgroup)", 3028, "lacks 1 of 2 .*times", "leaves out 2 of 3")

    def test_a_process_that_has_only_a_trace(self):
        self.put("2", dispatch(1, duration=None, A=1))
        self.trace("2", [7])
        self.trace("1", [9000])
        self.check(".", "SUM(Duration)", 7, "1_kernel_trace.* has no counters")

    def test_dynamic_lds_comes_from_a_trace_or_a_database_of_any_pass(self):
        self.put("pmc_1/1", dispatch(1, static_lds=8, A=1))
        self.put("pmc_2/2", dispatch(1, static_lds=8, B=1))
        self.check(".", "SUM(LDS_Per_Workgroup)", 8)
        self.put("pmc_3/3", dispatch(1, lds=4096, C=1), container="rocpd")
        self.check(".", "SUM(LDS_Per_Workgroup)", 4096)
        self.trace("pmc_2/2", [7])
        self.check(".", "SUM(LDS_Per_Workgroup + Duration)", 1100)

    def test_a_launch_range_in_a_database(self):
        self.put("1", dispatch(1, duration=9000), dispatch(2, A=1), container="rocpd")
        self.check(".", "SUM(Duration)", 100, "leaves out 1 of 2")


class Agents(JoinTest):
    def setUp(self):
        super().setUp()
        rows = ["0,0,CPU,64,cpu", "3,1,GPU,110,gfx90a", "1,2,GPU,104,gfx90a", "7,3,GPU,104,gfx90a"]
        self.write("agent_info.csv", "\n".join(["Node_Id,Logical_Node_Id,Agent_Type,Cu_Count,Name", *rows, ""]))

    def test_each_numbering(self):
        cases = [("GPU 0", 110), ("GPU 1", 104), ("Agent 1", 110), (3, 104), ("Agent 7", 104, "node ids")]
        for container in ("wide", "long"):
            for agent, *expected in [*cases, ("Agent 9", 110, "nothing tells which")]:
                self.put("1", dispatch(1, agent, A=1), container=container)
                self.check(".", "$cu_per_gpu", *expected)

    def test_one_rank_shows_how_all_are_numbered(self):
        self.put("1", dispatch(1, "Agent 1", A=1))
        self.put("2", dispatch(1, "Agent 7", A=1))
        self.check(".", "$cu_per_gpu", 104, "node ids", "ranks")

    def test_a_merged_database_lists_the_gpus_of_each_process(self):
        write_rocpd(self.tmp / "all.db", [dispatch(1, guid="y", A=1)], [("x", 2, 110), ("y", 2, 104)])
        self.check("all.db", "$cu_per_gpu", 104)


class WhatIsLost(JoinTest):
    def test_a_first_pass_that_was_cut_short(self):
        for container in CONTAINERS:
            self.put(f"{container}/pmc_1/1", dispatch(1, A=1), container=container)
            for number, name in ((2, "B"), (3, "C")):
                rows = dispatch(1, **{name: 2}), dispatch(2, kernel="hot", duration=900, **{name: 5})
                self.put(f"{container}/pmc_{number}/1", *rows, container=container)
            self.check(container, "SUM(A * B * C)", 4, "pmc_2.* 1 of its 2 .*90.0%.*hot.*pmc_1.*cut short")

    def test_a_rank_that_lacks_a_pass(self):
        self.put("hosts/pmc_1/x/1", dispatch(1, A=1))
        self.put("hosts/pmc_1/y/2", dispatch(1, A=2))
        self.put("hosts/pmc_2/y/3", dispatch(1, B=10))
        self.check("hosts", "SUM(A * B)", 20, "subfolders", "pass is missing for rank x,.* need B ")
        self.put("pids/pmc_1/1", dispatch(1, 2, A=1))
        self.put("pids/pmc_1/2", dispatch(1, 3, A=2))
        self.put("pids/pmc_2/3", dispatch(1, 3, B=10))
        self.check("pids", "SUM(A * B)", 20, "ranks", "pass is missing for rank 1,")

    def test_a_rank_that_lacks_the_first_pass(self):
        self.write("results_pmc_perf_0.csv", long([dispatch(1, 3, guid="a", A=2)]))
        self.write("results_pmc_perf_1.csv", long([dispatch(1, 2, guid="b", B=1), dispatch(2, 3, guid="c", B=10)]))
        self.check(".", "SUM(A * B) + SUM(B)", 31, "ranks", "pass is missing .* need A ")

    def test_a_rank_that_lacks_a_pass_of_split_tables(self):
        for name, gpu, counter in (("0_10", 2, "A,1"), ("0_11", 3, "A,2"), ("1_20", 3, "B,10")):
            self.write(f"counters_pmc_perf_{name}.csv", f"dispatch_id,counter_name,counter_value\n1,{counter}\n")
            self.write(f"dispatch_pmc_perf_{name}.csv", f"dispatch_id,gpu_id,kernel_id\n1,{gpu},5\n")
            self.write(f"kernel_symbols_pmc_perf_{name}.csv", "kernel_id,kernel_name\n5,k\n")
        self.check(".", "SUM(A * B)", 20, "ranks", "pass is missing .*0_10")

    def test_a_rank_without_times(self):
        self.put("1", dispatch(1, A=1))
        self.put("2", dispatch(1, duration=None, A=1))
        self.check(".", "SUM(Duration)", 100, "ranks", "no file has times for rank 2")

    def test_two_programs(self):
        for program in ("gemm", "fft"):
            rows = [dispatch(0, kernel="__amd_rocclr_fillBuffer", A=0), dispatch(1, kernel=program, A=1)]
            self.write(f"{program}/MI200/pmc_perf.csv", wide(rows))
        self.check(".", "SUM(A)", 2, "subfolders are taken as ranks", "fft/MI200 .*gemm/MI200.*different programs")

    def test_a_copy_of_a_pass_folder(self):
        self.put("pmc_1/1", dispatch(1, A=1))
        self.put("pmc_2/2", dispatch(1, B=1))
        shutil.copytree(self.tmp / "pmc_1", self.tmp / "pmc_1 copy")
        self.check(".", "SUM(A)", 2, "subfolders", "pmc_1 copy/.* copy of .*pmc_1/.* twice", "pass is missing")
