"""No output costs a database or a profile, and no import costs another workload."""

import contextlib
import gzip
import sqlite3

from small_profile import HEADER, SYSTEM, write_profile
from support import ProgramTest

WIDE = f"{HEADER},SQ_WAVES\n0,scale,0,64,64,1,2,1\n"
PROFILES = {
    "wide": WIDE,
    "rocprof v1": "Index,KernelName,grd,SQ_WAVES\n0,scale,64,1\n",
    "long": '"Dispatch_Id","Kernel_Name","Counter_Name","Counter_Value"\n1,"scale","SQ_WAVES",1\n',
    "without ids": "Kernel_Name,SQ_WAVES\nscale,1\n",
    "without names": "Dispatch_ID,SQ_WAVES\n0,1\n",
    "spreadsheet": "\ufeffMy run\r\n\r\n" + WIDE.replace(",", ";").replace("_", " "),
    "UTF-16": WIDE.replace(",", "\t").encode("utf-16"),
    "cut short": WIDE[:-8],
    "gzipped": gzip.compress(WIDE.encode()),
    "sysinfo": SYSTEM,
    "agents": "Node_Id,Logical_Node_Id,Agent_Type,Name\n1,1,GPU,gfx90a\n",
    "ceilings": "device,HBMBw\n0,1000\n",
}


class StoredDataTest(ProgramTest):
    def setUp(self):
        super().setUp()
        write_profile(self.tmp / "workloads/app")

    def files(self):
        return {path: path.read_bytes() for path in self.tmp.rglob("*") if path.is_file()}

    def refused(self, command, status=2):
        """The message of a command that fails and changes no file."""
        before = self.files()
        done = self.run_program(*command.split(), status=status)
        self.assertEqual(self.files(), before, command)
        return done.stdout + done.stderr

    def database(self):
        self.wavemeter("database", "--import", "-w", "workloads/app", "--db", "results.db")
        return (self.tmp / "results.db").read_bytes()


class Outputs(StoredDataTest):
    ANALYZE = "wavemeter analyze -p workloads/app"

    def test_no_flag_overwrites_a_database_or_a_profile(self):
        self.write("nodes.txt", "a.xml:\nSTREAM0:\n")
        self.wavemeter("check", "workloads", "--saved", "saved", "--update")
        self.wavemeter("sample", "sample")
        commands = [
            (f"{self.ANALYZE} -o out", "out"),
            (f"{self.ANALYZE} --list-nodes -o out", "out"),
            ("wavemeter analyze --list-metrics gfx90a -o out", "out"),
            (f"{self.ANALYZE} --gui", "wavemeter_report.html"),
            (f"{self.ANALYZE} --output-format txt --output-name out", "out.txt"),
            (f"{self.ANALYZE} --output-format csv --output-name t", "t/7.2_Wavefront_Runtime_Stats.csv"),
            (f"{self.ANALYZE} --save-svg s --save-dfs t", "t/7.2_Wavefront_Runtime_Stats.csv"),
            (f"{self.ANALYZE} --save-svg s", "s/memory_chart.svg"),
            ("wavemeter advise -p workloads/app -o out", "out"),
            ("wavemeter check workloads --saved saved --junit out", "out"),
            ("wavemeter check workloads --saved saved --state out", "out"),
            ("wavemeter check workloads --saved other --update", "other/.last-run"),
            ("wavemeter plan --arch gfx90a -b 7 -o p", "p/counters.txt"),
            ("wavemeter plan --arch gfx90a -b 7 -o p", "p/definitions.yaml"),
            ("wavemeter sample sample --tuned", "sample/pmc_perf.csv"),
            ("onednn-log --nodes nodes.txt --logs . -o out", "out"),
            ("onednn-log --nodes nodes.txt --logs .", "all_onednn_verbose.txt"),
        ]
        for content in (self.database(), WIDE):
            for command, name in commands:
                with self.subTest(command):
                    path = self.write(name, content)
                    self.assertIn(f"will not overwrite {name}: it is a", self.refused(command))
                    path.unlink()

    def test_an_update_spares_them_too(self):
        for content in (self.database(), WIDE.encode()):
            path = self.write("saved/app.results", content)
            done = self.wavemeter("check", "workloads", "--saved", "saved", "--update", status=3)
            self.assertIn("will not overwrite", done.stdout)
            self.assertEqual(path.read_bytes(), content)

    def test_every_kind_of_profile_is_told_by_its_content(self):
        for kind, content in PROFILES.items():
            with self.subTest(kind):
                self.write("out.txt", content)
                self.assertIn("a profile", self.refused(f"{self.ANALYZE} -o out.txt"))

    def test_any_database_and_its_log_through_links(self):
        with contextlib.closing(sqlite3.connect(self.tmp / "rocpd")) as database:
            database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE kernels (name)")
            (self.tmp / "soft").symlink_to("rocpd")
            (self.tmp / "hard").hardlink_to(self.tmp / "rocpd")
            for name in ("rocpd", "soft", "hard", "rocpd-wal"):
                self.assertIn("a database", self.refused(f"{self.ANALYZE} -o {name}"))

    def test_a_databases_name_gets_the_flag_to_use(self):
        self.database()
        for flags in ("-o results.db", "-o new.DB", "-o new.sqlite --format csv", "--gui -o new.db"):
            self.assertIn("--output-format db", self.refused(f"{self.ANALYZE} {flags}"))

    def test_an_import_spares_a_profile(self):
        self.write("other.csv", WIDE)
        self.refused(f"{self.ANALYZE} --output-format db -o other.csv", status=1)
        self.refused("wavemeter database --import -w workloads/app --db other.csv", status=1)

    def test_the_pairs_spare_their_inputs(self):
        self.write("nodes.txt", "/m/tf/FP32/1/dldt/net.xml:\nSTREAM0:\nconv\n")
        self.write("ref_verbose_net_tf_FP32.txt", "verbose##conv##text\n")
        for name in ("nodes.txt", "ref_verbose_net_tf_FP32.txt"):
            self.assertIn("it is an input", self.refused(f"onednn-log --nodes nodes.txt --logs . -o {name}"))

    def test_earlier_output_is_replaced(self):
        write_profile(self.tmp / "workloads/app", kernels=("gather<int, Index, 3>(A, Kernel_Name, B)", "gpu_arch"))
        formats = ("text", "markdown", "csv", "json", "html")
        reports = [f"{self.ANALYZE} --format {name} -b {blocks}" for name in formats for blocks in ("0 1", "1", "7")]
        reports += [f"{self.ANALYZE} {flags}" for flags in ("", "--list-stats", "-g -b 2", "--by kernel -b 7")]
        reports += [f"wavemeter advise -p workloads/app --format {name}" for name in ("text", "markdown", "json")]
        reports += [f"wavemeter analyze --list-metrics gfx90a --format {name}" for name in ("text", "csv")]
        for command in [*reports, reports[0]]:
            self.run_program(*command.split(), "-o", "out")
        for command in (
            f"{self.ANALYZE} --save-dfs t --save-svg t",
            f"{self.ANALYZE} -p workloads/app --by kernel --save-dfs t",
            "wavemeter check workloads --saved saved --update --junit out",
            "wavemeter plan --arch gfx90a -o p",
            "wavemeter sample sample --tuned",
        ):
            self.run_program(*command.split())
            first = self.files().keys()
            self.run_program(*command.split())
            self.assertEqual(self.files().keys(), first)


class Imports(StoredDataTest):
    def test_two_workloads_of_one_name_are_refused_before_any_is_stored(self):
        write_profile(self.tmp / "A/run", hits=10)
        write_profile(self.tmp / "B/run", hits=90)
        commands = (
            "wavemeter database --import -w workloads/app A/run B/run --db results.db",
            "wavemeter analyze -p workloads/app -p A/run -p B/run --output-format db -o results.db",
        )
        for command in commands:
            self.assertIn("A/run and B/run would both be stored as run", self.refused(command))
        self.database()
        for command in commands:
            self.assertIn("--name", self.refused(command + " --replace"))
