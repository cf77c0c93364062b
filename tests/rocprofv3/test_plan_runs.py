"""The commands that `plan -o` prints, run as they are."""

import csv
import json

from rocm_support import RocmTest
from support import SHARED, SOURCE, ProgramTest, needs_shared


class PrintedCommands(RocmTest):
    def follow(self, *flags, folder="my plan"):
        """What the last command prints."""
        self.script("your_program", "echo run >> runs")
        commands = self.wavemeter("plan", "--gpu", "MI210", *flags, "-o", folder).stdout.splitlines()
        return [self.shell(command) for command in commands][-1]

    def test_each_release_collects_its_plan(self):
        for release, blocks in (
            ("6.3", ["wave.occupancy", "17.1"]),
            ("6.4", ["wave.occupancy", "18.3"]),
            ("7.1", [14]),
        ):
            with self.subTest(release):
                self.env["FAKE_RELEASE"] = release
                self.assert_no_warning(self.follow("--rocm", release, "-b", *blocks, folder=release))
                self.assert_same_metrics(f"{release}/profile", "sample", "-b", *blocks)

    def test_advice_is_collected_whole(self):
        self.assertIn("LDS bank conflicts", self.follow("-b", "Advice").stdout)
        found, expected = (
            json.loads(self.wavemeter("advise", "-p", path, "--format", "json").stdout)
            for path in ("my plan/profile", "sample")
        )
        self.assertEqual(found["unchecked_rules"], [])
        self.assertEqual(found["kernels"], expected["kernels"])

    def test_a_derived_counter_is_left_to_rocms_own_definitions(self):
        lines = (self.tmp / "sample/pmc_perf.csv").read_text().splitlines()
        self.write("sample/pmc_perf.csv", "\n".join([f"{lines[0]},FETCH_SIZE", *(f"{row},7" for row in lines[1:]), ""]))
        mine = self.write("mine.wm", 'column FETCH_SIZE\nmetric my.kib [KiB] "Read." = FETCH_SIZE / SQ_WAVES\n')
        self.follow("--metrics", mine, "-b", "my.kib")
        self.assert_same_metrics("my plan/profile", "sample", "--metrics", mine, "-b", "my.kib")
        self.profile("--metrics", mine, "-b", "my.kib")
        self.assert_same_metrics("out", "sample", "--metrics", mine, "-b", "my.kib")
        refused = self.profile("--metrics", mine, "-b", "my.kib", "--one-run", folder="once", status=2)
        self.assertIn("FETCH_SIZE", refused.stderr)

    def test_the_file_for_e_adds_what_the_release_lacks(self):
        blocks = ["-b", "wave.occupancy", "18.3.5", "10.3", "15.1"]
        for release in ("6.4", "7.0"):
            with self.subTest(release):
                self.env["FAKE_RELEASE"] = release
                self.wavemeter("plan", "--arch", "gfx90a", "--rocm", release, *blocks, "-o", release)
                self.assertIn("SQ_VMEM_TA_CMD_FIFO_FULL", (self.tmp / release / "definitions.yaml").read_text())
                files = f"-i {release}/counters.txt -E {release}/definitions.yaml"
                self.assertEqual(
                    self.shell(f"rocprofv3 {files} --output-format csv -d {release}/p -- ./app").stderr, ""
                )
                self.assert_same_metrics(f"{release}/p", "sample", *blocks)


@needs_shared
class Events(ProgramTest):
    def test_they_are_those_of_amds_definitions(self):
        with (SHARED / "hardware/sdk_counters.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        defined = {(r["release"][:3], arch, r["counter"]): r["event"] for r in rows for arch in r["archs"].split()}
        lines = (SOURCE / "configs/events.txt").read_text(encoding="utf-8").splitlines()
        (_, *archs), *table = (line.split() for line in lines if line and not line.startswith("#"))
        cells = [(name, arch, cell) for name, *row in table for arch, cell in zip(archs, row) if cell != "-"]
        # The reference has no RDNA.
        cells = [each for each in cells if each[1] != "rdna35"]
        self.assertGreater(len(cells), 1700)
        for name, arch, cell in cells:
            releases = ["7.0", "7.1"] if arch == "gfx950" else ["6.3", "6.4", "7.0", "7.1"]
            first = next((release for release in releases if (release, arch, name) in defined), None)
            mark = "" if first == releases[0] else f"@{first}" if first else "*"
            self.assertEqual(cell, defined["com", arch, name] + mark, (name, arch))
