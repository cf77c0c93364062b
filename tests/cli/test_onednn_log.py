"""onednn-log on the sample logs, and on logs that are written here."""

import csv
import io
import re
from decimal import Decimal

from log_answers import answers
from support import ProgramTest, needs_shared

TENSORS = "src_f32::blocked:abcd:f0 dst_f32::blocked:abcd:f0"


def line(ms, kind="convolution", impl="jit:avx2", problem="mb2_ic16", start="onednn_verbose,primitive,exec"):
    return f"{start},cpu,{kind},{impl},forward_inference,{TENSORS},,alg:direct,{problem},{ms}\n"


class OnednnLogTest(ProgramTest):
    def onednn_log(self, logs, *arguments, **options):
        logs = logs if isinstance(logs, list) else [logs]
        paths = [self.write(f"{i}.log", log) for i, log in enumerate(logs)]
        return self.run_program("onednn-log", *paths, *arguments, **options)

    def rows(self, logs, columns, *arguments):
        done = self.onednn_log(logs, "--format", "csv", *arguments)
        self.warnings = done.stderr
        return [tuple(row[name] for name in columns.split()) for row in csv.DictReader(io.StringIO(done.stdout))]


class Sums(OnednnLogTest):
    @needs_shared
    def test_every_published_total(self):
        for path, answer in answers("onednn"):
            with self.subTest(path.name):
                log = path.read_bytes()
                text = self.onednn_log(log).stdout
                others = re.findall(r"^(\S+) +(\d+)", text.split("Other lines")[1], re.MULTILINE)
                self.assertEqual({" ".join(pair) for pair in others}, set(answer.pop("other lines").split(", ")))
                count, ms = re.match(r"count (\d+), (\S+) ms", answer.pop("primitive exec total")).groups()
                self.assertIn(f"Primitives: {count} executions, {ms} ms", text)

                rows = self.rows(log, "kind count ms")
                self.assertEqual({kind: f"count {n}, {time} ms" for kind, n, time in rows}, answer)
                self.assertEqual(self.warnings, "")
                for by in ("implementation", "problem"):
                    rows = self.rows(log, "count ms", "--by", by)
                    self.assertEqual([sum(map(Decimal, column)) for column in zip(*rows)], [int(count), Decimal(ms)])

    def test_every_layout(self):
        modern = f"gpu:0,pooling,ocl:ref,undef,{TENSORS},,,2x16,0.5\n"
        layouts = [
            "mkldnn_verbose,exec,pooling,ocl:ref,undef,in:f32_x out:f32_x,num:1,2x16,0.5\n",
            f"mkldnn_verbose,exec,cpu,pooling,ocl:ref,undef,{TENSORS},,2x16,0.5\n",
            f"dnnl_verbose,exec,{modern}",
            f"dnnl_verbose,1607393146348.667969,exec,{modern}",
            f"onednn_verbose,1693533460229.437012,primitive,exec,{modern}",
            f"onednn_verbose,v0,primitive,exec,{modern}",
            f"[1,0]<stdout>:onednn_verbose,v1,1693533460229.4,primitive,exec,{modern}",
            f" 50%|## |\ronednn_verbose,exec,{modern}".replace("gpu:0", "cpu2gpu").replace(",,,", ",a,b,c,"),
        ]
        rows = self.rows("".join(layouts), "kind prop_kind problem implementation count ms", "--by", "problem")
        self.assertEqual(rows, [("pooling", "undef", "2x16", "ocl:ref", "8", "4")])

    def test_a_header_names_the_columns(self):
        log = (
            "onednn_verbose,primitive,info,template:timestamp,operation,engine,primitive,implementation,prop_kind,"
            "memory_descriptors,attributes,auxiliary,problem_desc,new_column,exec_time\n"
        ) + line("new,2", start="onednn_verbose,1693533460229.4,primitive,exec")
        self.assertEqual(self.rows(log, "problem ms", "--by", "problem"), [("mb2_ic16", "2")])

    def test_only_executions_are_summed_and_graphs_apart(self):
        log = line(1) + "onednn_verbose,v1,graph,exec,cpu,100002,conv_post_ops,conv;relu,data:NXC,in0,fpm:strict,x,8\n"
        for operation in ("create:cache_miss", "create:persistent_cache_hit", "create_nested", "exec:check"):
            log += line(100, start=f"onednn_verbose,primitive,{operation}")
        self.assertEqual(self.rows(log, "kind ms"), [("convolution", "1")])
        self.assertIn("--graph", self.warnings)
        self.assertEqual(self.rows(log, "kind ms", "--graph"), [("conv_post_ops", "8")])
        self.assertIn("Graph partitions: 1 execution, 8 ms", self.onednn_log(log).stdout)

    def test_the_graph_apis_older_marker(self):
        start = "onednn_graph_verbose,"
        log = line(1) + f"{start}info,backend,0:dnnl_backend\n"
        for operation in ("exec", "1693533460229.4,exec", "compile:cache_miss"):
            log += f"{start}{operation},cpu,7,conv_post_ops,conv;relu,,in0,fpm:strict,dnnl_backend,8\n"
        self.assertEqual(self.rows(log, "kind count ms", "--graph"), [("conv_post_ops", "2", "16")])
        self.assertEqual(self.warnings, "")
        self.assertEqual(self.rows(log, "kind ms"), [("convolution", "1")])

    def test_a_decimal_comma_is_read_with_a_warning(self):
        header = (
            "onednn_verbose,primitive,info,template:operation,engine,primitive,implementation,prop_kind,"
            "memory_descriptors,attributes,auxiliary,problem_desc,exec_time\n"
        )
        for log in (
            line("12,75", problem="16"),
            header + line("12,75", problem="16"),
            line("1,275e+01", problem="16", start="onednn_verbose,1693533460229,4,primitive,exec"),
            "mkldnn_verbose,exec,pooling,ref,undef,in:f32_x,num:1,16,12,75\n",
        ):
            self.assertEqual(self.rows(log, "problem ms", "--by", "problem"), [("16", "12.75")])
            self.assertRegex(self.warnings, r"0\.log:\d: 1 line has more fields than its template, .*decimal comma")
        graph = "onednn_verbose,graph,exec,cpu,7,conv_post_ops,conv,,in0,fpm:strict,dnnl_backend,12,75\n"
        self.assertEqual(self.rows(graph, "ms", "--graph"), [("12.75",)])
        self.assertIn("decimal comma", self.warnings)
        created = self.onednn_log(line("12,75", start="onednn_verbose,primitive,create:cache_miss"))
        self.assertRegex(created.stdout, r"create:cache_miss +1 +12\.75")

    def test_other_lines_with_too_many_fields(self):
        self.assertEqual(self.rows(line(2, problem="16"), "ms"), [("2",)])
        self.assertEqual(self.warnings, "")
        self.assertEqual(self.rows(line(2, problem="a,b") * 2, "count ms"), [("2", "4")])
        self.assertIn("0.log:1: 2 lines have more fields than their template", self.warnings)
        self.assertEqual(self.rows(line(1) + line("1,234.5") + line("1.234,5") + line("1,234,5"), "ms"), [("1",)])
        self.assertRegex(self.warnings, "0.log:2: 3 lines have more fields .* left out")

    def test_a_long_sum_does_not_drift(self):
        log = line("0.000976562") * 30001 + line("0.1") * 30001 + line("1e-05") + "   1000 " + line("12345.6", "sum")
        rows = self.rows(log, "count ms min_ms max_ms")
        self.assertEqual(rows[0], ("1000", "12345600", "12345.6", "12345.6"))
        self.assertEqual(Decimal(rows[1][1]), Decimal("0.100976562") * 30001 + Decimal("1e-05"))
        self.assertEqual([float(ms) for ms in rows[1][2:]], [1e-5, 0.1])

    def test_incomplete_lines_are_reported(self):
        cut_after_a_number = line(7, problem="16").rsplit(",", 1)[0] + "\n"
        log = line(1) + cut_after_a_number + line("2 epoch") + line("nan") + line(4)[:50] + line(8)
        self.assertEqual(self.rows(log, "count ms"), [("2", "9")])
        self.assertIn("0.log:2: 4 incomplete lines", self.warnings)

    def test_text_stays_text(self):
        log = line(1, kind="=cmd()", impl="\x1b[2J")
        self.assertEqual(self.rows(log, "kind"), [("'=cmd()",)])
        self.assertNotIn("\x1b", self.onednn_log(log, "--by", "implementation").stdout)

    def test_input_and_usage(self):
        self.assertIn("1 execution, 2.5 ms", self.run_program("onednn-log", input=line(2.5)).stdout)
        self.assertIn("ONEDNN_VERBOSE", self.onednn_log("hello\n", status=1).stderr)
        self.onednn_log([line(1)] * 3, status=2)
        self.onednn_log(line(1), "--stream", "STREAM1", status=2)


class Comparison(OnednnLogTest):
    LOGS = (
        line(1, problem="a") + line(2, problem="b") + line(5, problem="c") + line(0.5, problem="gone"),
        line(1.1, problem="a")
        + line(6, impl="ref:any", problem="b")
        + line(2, problem="c") * 2
        + line(3, problem="new"),
    )

    def test_what_got_slower_comes_first(self):
        rows = self.rows(list(self.LOGS), "problem change_ms implementation_changed")
        expected = [
            ("b", "4", "yes"),
            ("new", "3", "no"),
            ("a", "0.1", "no"),
            ("gone", "-0.5", "no"),
            ("c", "-1", "no"),
        ]
        self.assertEqual(rows, expected)

    def test_percentages_are_per_call(self):
        percent = dict(self.rows(list(self.LOGS), "problem change_percent_per_call"))
        self.assertEqual((percent["b"], percent["c"], percent["new"]), ("200", "-60", ""))

    def test_text_shows_the_new_implementation(self):
        text = self.onednn_log(list(self.LOGS)).stdout
        self.assertRegex(text.split("Implementation changed")[1].split("Faster")[0], r" b +jit:avx2 +ref:any +\+4")
        self.assertIn("Slower: none", self.onednn_log([line(1), line(1)]).stdout)


class Nodes(ProgramTest):
    START = "onednn_verbose,primitive,create:cache_miss,"

    def debug_log(self, name, *nodes):
        lines = [f"[ DEBUG ] node.cpp:12 execute() verbose##{node}##{text}" for node, text in nodes]
        self.write(f"ref_logs/{name}.txt", "\n".join(["other output", *lines]))

    def pair(self, nodes, *arguments, **options):
        listed = self.write("nodes.txt", nodes)
        return self.run_program("onednn-log", "--nodes", listed, "--logs", "ref_logs", *arguments, **options)

    def written(self):
        return (self.tmp / "all_onednn_verbose.txt").read_text().replace(self.START, ">")

    def test_pairs(self):
        self.debug_log(
            "ref_verbose_pref_net_tf_FP16", ("conv10", "no"), ("conv1", "r1"), ("conv1", "no"), ("a b", "r2")
        )
        self.debug_log("targ_verbose_pref_net_tf_FP16", ("conv1", "t1"), ("lone", "t3"), ("a b", "t2"))
        self.debug_log("ref_verbose_bert_onnx_INT8", ("fc", "r4"))
        self.debug_log("targ_verbose_bert_onnx_INT8", ("fc", "t4"))
        nodes = (
            "/m/tf/FP16/1/dldt/pref_net.v2.xml:\nSTREAM0:\nconv1\nab\nlone\nSTREAM1:\nconv10\n\n"
            "/m/tf/FP32/1/dldt/failed.xml:\n##can't compare perf, exit\n\n"
            "/m/onnx/FP16/INT8/1/dldt/optimized/bert.xml:\r\nSTREAM0:\r\nfc"
        )
        messages = self.pair(nodes).stderr
        self.assertEqual(
            self.written(),
            "Model:pref_net:\n@conv1\n>r1\n>t1\n@ab\n>r2\n>t2\n@lone\n>\n>t3\n\n"
            "Model:failed:\n\nModel:bert:\n@fc\n>r4\n>t4\n\n",
        )
        self.assertIn("node lone is unmatched: no line in ref_logs/ref_verbose_pref_net_tf_FP16.txt\n", messages)
        self.assertIn("failed: the comparison failed", messages)
        self.assertIn("3 of 4 nodes", messages)

        self.pair(nodes, "--stream", "STREAM1")
        self.assertTrue(self.written().startswith("Model:pref_net:\n@conv10\n>no\n>\n\n"))

    def test_a_missing_log_leaves_its_nodes_unmatched(self):
        self.debug_log("ref_verbose_net_tf_FP32", ("conv", "r"))
        messages = self.pair("/m/tf/FP32/1/dldt/net.xml:\nSTREAM0:\nconv\n").stderr
        self.assertIn("targ_verbose_net_tf_FP32.txt does not exist", messages)
        self.assertEqual(self.written(), "Model:net:\n@conv\n>r\n>\n\n")

    def test_a_faulty_list_leaves_the_output_as_it_was(self):
        self.debug_log("any")
        self.write("all_onednn_verbose.txt", "old")
        self.assertIn("nodes.txt:2: expected", self.pair("a.xml:\nconv\n", status=1).stderr)
        self.assertIn("STREAM7", self.pair("a.xml:\nSTREAM0:\nconv\n", "--stream", "STREAM7", status=1).stderr)
        self.assertEqual(self.written(), "old")
