"""The fake has the real rocprofv3's faults. Otherwise passing through it would prove nothing."""

import csv
import signal

from rocm_support import RocmTest


def entry(name, *fields):
    lines = [f"  - name: {name}", "    description: x", "    definitions:", "    - architectures: [gfx90a]"]
    return "".join(f"{line}\n" for line in [*lines, *(f"      {field}" for field in fields)])


class Faults(RocmTest):
    def collect(self, names, *entries, status=0):
        self.write("extra.yaml", "rocprofiler-sdk:\n  counters:" + ("\n" + "".join(entries) if entries else " []"))
        return self.shell(f"exec rocprofv3 --pmc {names} -E extra.yaml --output-format csv -d out -- ./app", status)

    def first_values(self):
        [file] = self.tmp.glob("out/*/*_counter_collection.csv")
        rows = [row for row in csv.DictReader(file.read_text().splitlines()) if row["Dispatch_Id"] == "1"]
        return {row["Counter_Name"]: float(row["Counter_Value"]) for row in rows}

    def test_what_aborts(self):
        level = entry("A", "expression: accumulate(SQ_LEVEL_WAVES, HIGH_RES)")
        seven = "SQ_WAVES SQ_INSTS SQ_CYCLES SQ_ITEMS SQ_IFETCH SQ_WAIT_ANY SQ_INSTS_LDS"
        for message, names, *entries in (
            ("5 counters of block TCC", "TCC_HIT TCC_MISS TCC_REQ TCC_READ TCC_WRITE"),
            ("9 counters of block SQ", f"A {seven}", level),
            ("two names", "SQ_WAVES A", entry("A", "block: SQ", "event: 4")),
            ("defined twice", "SQ_WAVES", entry("SQ_CYCLES", "block: SQ", "event: 2")),
            ("undefined", "SQ_WAVES", entry("A", "expression: accumulate(B, HIGH_RES)")),
            ("does not parse", "SQ_WAVES", entry("A", "expression: accumulate(SQ_WAVES")),
            ("description", "SQ_WAVES", level.replace("    description: x\n", "")),
        ):
            with self.subTest(message):
                self.assertIn(message, self.collect(names, *entries, status=-signal.SIGABRT).stderr)

    def test_large_definitions_stop_the_program_from_starting(self):
        entries = [entry(f"A{i}", "expression: simd_count") for i in range(1500)]
        self.assertIn("Argument list too long", self.collect("SQ_WAVES", *entries, status=1).stderr)
        self.assertEqual(self.runs(), 0)

    def test_an_unknown_name_only_warns(self):
        self.assertIn("SQ_WAVS", self.collect("SQ_WAVS SQ_WAVES").stderr)
        self.assertEqual(list(self.first_values()), ["SQ_WAVES"])

    def test_a_level_beside_its_accumulator_corrupts_both(self):
        self.collect("A SQ_LEVEL_WAVES", entry("A", "expression: accumulate(SQ_LEVEL_WAVES, HIGH_RES)"))
        both = self.value("sample", "SQ_LEVEL_WAVES + SQ_LEVEL_WAVES_ACCUM", "-d", 0)
        self.assertEqual(self.first_values(), {"A": both, "SQ_LEVEL_WAVES": both})

    def test_a_gpu_without_definitions_aborts(self):
        self.write("defs/counter_defs.yaml", "rocprofiler-sdk:\n  counters:\n" + entry("A", "block: SQ", "event: 4"))
        self.env.update(ROCPROFILER_METRICS_PATH="defs", FAKE_IDLE_GPUS="gfx1036")
        self.assertIn("gfx1036", self.collect("A", status=-signal.SIGABRT).stderr)
