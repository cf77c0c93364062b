"""`wavemeter profile`: from a program to its report."""

import contextlib
import json
import os
import pty
import shutil
import subprocess
import unittest

from agreeing_copy import agreeing_copy
from catalog_support import as_csv
from replay import rows_of
from rocm_support import HAS_REAL_ROCM, RocmTest
from support import BIN, SHARED, needs_shared

TWO_PASSES = ["-b", "valu.flops", "l2.hit_rate"]


class Results(RocmTest):
    def test_it_prints_what_analyze_and_advise_do(self):
        blocks = ["-b", 2, 4, "18.3", "-n", "per_wave"]
        done = self.profile(*blocks, "-b", "advice")
        self.assert_no_warning(done)
        self.assertEqual(self.runs(), len(list(self.tmp.glob("out/pmc_*"))))
        report = self.wavemeter("analyze", "-p", "out", *blocks, env=self.env)
        self.assertEqual(done.stdout, report.stdout + "\n" + self.wavemeter("advise", "-p", "out", env=self.env).stdout)
        self.assert_no_warning(report)
        self.assertIn("LDS bank conflicts", done.stdout)
        self.assert_same_metrics("out", "sample", *blocks)

    @needs_shared
    def test_every_panel_of_a_dense_profile(self):
        dense = agreeing_copy(SHARED / "workloads/dense_gfx942", self.tmp / "dense")
        self.env.update(FAKE_PROFILE=str(dense), FAKE_IDLE_GPUS="gfx1036")
        done = self.profile()
        self.assertNotIn("lacks", done.stderr)
        self.assertEqual(self.runs(), 12)
        self.assertTrue(done.stdout.startswith(self.wavemeter("analyze", "-p", "out", env=self.env).stdout))
        cells = self.assert_same_metrics("out", "dense")
        self.assertTrue(next(value for (row, _), value in cells.items() if row == "18.3.127"))
        advice = [self.wavemeter("advise", "-p", path, "--format", "json").stdout for path in ("out", "dense")]
        self.assertEqual(*(json.loads(each)["kernels"] for each in advice))

    def test_filters_pick_kernels_and_launches(self):
        picked = ["--kernel-name", "[tx]ranspose", "copy", "--launch", 1, "3-4"]
        self.profile(*TWO_PASSES, "--kernel-name=[tx]ranspose", *picked[2:])
        self.assertEqual(self.metrics("out", *TWO_PASSES), self.metrics("sample", *TWO_PASSES, *picked))
        self.profile("-b", "l2.hits", "--exclude-kernel-name", "transpose", folder="others")
        names = self.wavemeter("analyze", "-p", "others", "--list-stats").stdout
        self.assertNotIn("transpose", names)
        self.assertIn("gemm", names)

    def test_one_run_reaches_every_kernel_of_a_loop(self):
        launches = rows_of(self.tmp / "sample/pmc_perf.csv")
        pair = list({row["Kernel_Name"]: row for row in launches}.values())[:2]
        self.write("sample/pmc_perf.csv", as_csv([{**row, "Dispatch_ID": i} for i, row in enumerate(pair * 8)]))
        done = self.profile(*TWO_PASSES, "--one-run")
        self.assertIn("2 passes", done.stderr)
        self.assertEqual(self.runs(), 1)
        self.assert_no_warning(done, "are multiplexed")
        for kernel in (0, 1):
            self.assert_same_metrics("out", "sample", "-k", kernel, *TWO_PASSES)

    def test_one_run_tells_of_too_few_launches(self):
        done = self.profile(*TWO_PASSES, "--one-run", "--kernel-name", "transpose", "--launch", 1)
        self.assertIn("never collected", done.stderr)

    def test_a_counter_that_rocprofv3_drops_is_named(self):
        self.env["FAKE_UNKNOWN"] = "TCC_MISS"
        self.assertIn("pass 1 lacks TCC_MISS,", self.profile("-b", "l2.hit_rate").stderr)

    def test_a_gpu_may_have_fewer_channels_than_the_plan(self):
        system = rows_of(self.tmp / "sample/sysinfo.csv")[0]
        self.write(
            "sample/sysinfo.csv", as_csv([{**system, "gpu_arch": "gfx942", "gpu_model": "", "total_l2_chan": 16}])
        )
        self.assertNotIn("lacks", self.profile("-b", "18.3").stderr)
        self.assert_same_metrics("out", "sample", "-b", "18.3")


class Program(RocmTest):
    def test_arguments_arrive_untouched(self):
        arguments = ["", "a b", "--", "-b", "--help", "[x,y]", "++", "$(echo x)", "*", "'\"\\", "\n\x1b", "--o=[", "é"]
        self.script("app", r"""printf '%s\0' "$@" > arguments; echo from the program""")
        done = self.profile("-b", "l2.hits", program=["./app", *arguments])
        self.assertEqual((self.tmp / "arguments").read_text(encoding="utf-8").split("\0")[:-1], arguments)
        self.assertIn("from the program", done.stderr)
        self.assertNotIn("from the program", done.stdout)

        [command] = self.profile("-b", "l2.hits", "--dry-run", program=["./app", *arguments]).stdout.splitlines()
        self.assertNotIn("\x1b", command)
        (self.tmp / "arguments").unlink()
        self.shell(command)
        self.assertEqual((self.tmp / "arguments").read_text(encoding="utf-8").split("\0")[:-1], arguments)

    def test_every_pass_reads_the_same_input(self):
        self.script("app", 'read -r word; echo "$word" >> runs')
        with self.write("input", "one\ntwo\n").open() as file:
            self.profile(*TWO_PASSES, stdin=file)
        self.assertEqual((self.tmp / "runs").read_text(), "one\none\n")
        self.assertIn("only the first pass", self.profile(*TWO_PASSES, folder="piped", stdin=None, input="x\n").stderr)

    def test_a_terminal_gets_a_bar_below_the_programs_output(self):
        self.script("app", "printf 'half a'; /bin/sleep 0.6; echo ' line'; /bin/sleep 0.2")
        ours, theirs = pty.openpty()
        command = [BIN / "wavemeter", "profile", *TWO_PASSES, "-o", "out", "--", "./app"]
        shown = b""
        with subprocess.Popen(
            command, cwd=self.tmp, env={**self.env, "TERM": "xterm"}, stdout=subprocess.DEVNULL, stderr=theirs
        ) as running:
            os.close(theirs)
            with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
                while part := terminal.read(4096):
                    shown += part
        self.assertEqual(running.returncode, 0)
        self.assertEqual(shown.count(b"half a line\r\n"), 2)
        self.assertRegex(shown, rb"\rpass 2 of 2 \[#{10,} *\] \d+%")

    def test_bad_requests_run_and_write_nothing(self):
        for line, status, message in (
            ("-o out", 2, "PROGRAM is required, after --"),
            ("-o out --", 2, "PROGRAM is required"),
            ("-o out ./app", 2, "go after --"),
            ("-- ./app", 2, "--output is required"),
            ("-o out -- ./absent", 1, "cannot run ./absent"),
            ("-o out -- app", 1, "write ./app"),
            ("-o out -b l2.hit_rat -- ./app", 2, "l2.hit_rate"),
            ("-o out --kernel-name ( -- ./app", 2, "not a regular expression"),
            ("-o out --launch 0 -- ./app", 2, "from 1"),
            ("-o out --launch 5-3 -- ./app", 2, "from 5"),
            ("-o out --rocm 6.4 --one-run -- ./app", 2, "pmc_groups"),
            ("-o app -b l2 -- ./app", 2, "it is a file"),
        ):
            with self.subTest(line):
                self.assertIn(message, self.wavemeter("profile", *line.split(), env=self.env, status=status).stderr)
                self.assertEqual((self.runs(), (self.tmp / "out").exists()), (0, False))


class Machine(RocmTest):
    def dry_run(self, *flags, **options):
        done = self.profile("--dry-run", "-b", "l2.hits", *flags, **options)
        self.assertEqual((self.runs(), (self.tmp / "out").exists()), (0, False))
        return done

    @unittest.skipIf(HAS_REAL_ROCM, "this machine has ROCm")
    def test_without_rocm(self):
        self.env["PATH"] = str(BIN)
        self.assertIn("rocprofiler-sdk", self.profile(status=1).stderr)
        self.assertIn(" rocprofv3 --pmc TCC_HIT ", self.dry_run("--arch", "gfx942").stdout)

    def test_path_goes_before_rocm_path(self):
        shutil.copytree(self.tmp / "rocm", self.tmp / "other")
        self.env["ROCM_PATH"] = str(self.tmp / "other")
        self.assertIn("/rocm/bin/rocprofv3 ", self.dry_run().stdout)
        self.env["PATH"] = str(BIN)
        self.assertIn("/other/bin/rocprofv3 ", self.dry_run().stdout)

    def test_the_release_is_found(self):
        self.assertIn("of ROCm 7.0.2", self.dry_run().stderr)
        self.env["FAKE_RELEASE"] = "6.3"
        self.write("rocm/.info/version", "6.3.1-48\n")
        done = self.profile("--arch", "gfx90a", "-b", "wave.occupancy", "18.3")
        self.assertIn("ROCm 6.3 cannot select single L2 channels", done.stderr)
        self.assert_same_metrics("out", "sample", "-b", "wave.occupancy")

    def test_an_unknown_release_gets_definitions_in_both_forms(self):
        self.env["FAKE_RELEASE"] = "6.4"
        self.assertIn("tells no version", self.profile("-b", "18.3").stderr)
        self.assert_same_metrics("out", "sample", "-b", "18.3")
        self.env.update(FAKE_RELEASE="7.0", ROCPROFILER_METRICS_PATH="out/plan/definitions")
        self.shell("rocprofv3 --pmc 'TCC_REQ[3]' --output-format csv -d later -- ./app")
        self.assertEqual(self.value("later", "TCC_REQ[3]"), self.value("sample", "TCC_REQ[3]"))

    def test_the_gpu_is_found(self):
        self.env["FAKE_IDLE_GPUS"] = "gfx1036"
        self.assertIn("on gfx90a", self.dry_run().stderr)
        self.env["FAKE_IDLE_GPUS"] = "gfx942"
        self.assertIn("gfx90a and gfx942; give --arch", self.dry_run(status=2).stderr)
        self.assertIn("on gfx942", self.dry_run("--gpu", "MI300A").stderr)
        agent = r"printf '  Name:   %s\n      Name:  amdgcn-amd-amdhsa--gfx9-4-generic\n' "
        self.script("rocm/bin/rocminfo", agent + "EPYC gfx950")
        self.assertIn("on gfx950", self.dry_run().stderr)
        self.script("rocm/bin/rocminfo", agent + "gfx1100")
        self.assertIn("has gfx1100", self.dry_run(status=1).stderr)
        self.script("rocm/bin/rocminfo", "exit 1")
        self.env["FAKE_RELEASE"] = "6.3"
        self.assertIn("found no AMD GPU", self.dry_run(status=1).stderr)
