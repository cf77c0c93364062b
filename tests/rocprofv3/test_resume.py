"""What `wavemeter profile` keeps when a pass fails or is interrupted, and what it never overwrites."""

import os
import signal
import subprocess
import time

from rocm_support import RocmTest
from support import BIN

BLOCKS = ["-b", "valu.flops", "l2.hit_rate"]  # two passes
# From its second run on, it does what the file `trouble` says.
APP = "echo run >> runs; if [ -e again ] && [ -e trouble ]; then . ./trouble; fi; : > again"


class Unfinished(RocmTest):
    def setUp(self):
        super().setUp()
        self.script("app", APP)

    def files(self, folder="out"):
        return {path: path.read_bytes() for path in (self.tmp / folder).rglob("*") if path.is_file()}

    def assert_goes_on(self, said):
        self.assertEqual(sorted(path.name for path in (self.tmp / "out").iterdir()), ["plan", "pmc_1"])
        self.assertIn("Kept 1 of 2 passes", said)
        kept, before = self.files("out/pmc_1"), self.runs()
        (self.tmp / "trouble").unlink()
        self.assertIn("Hit Rate", self.shell(said.splitlines()[-1]).stdout)
        self.assertEqual((self.runs(), self.files("out/pmc_1")), (before + 1, kept))
        self.assert_same_metrics("out", "sample", *BLOCKS)

    def start_and_wait_for_second_pass(self, trouble):
        self.write("trouble", trouble)
        command = [BIN / "wavemeter", "profile", *BLOCKS, "-o", "out", "--", "./app"]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        running = subprocess.Popen(command, cwd=self.tmp, env=self.env, text=True, start_new_session=True, **pipes)
        self.addCleanup(lambda: running.poll() is None and os.killpg(running.pid, signal.SIGKILL))
        self.wait_for("waiting")
        return running

    def wait_for(self, name):
        deadline = time.monotonic() + 60
        while not (self.tmp / name).exists():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_a_failed_pass(self):
        self.write("trouble", "exit 7")
        done = self.profile(*BLOCKS, program=["./app", "it's", ""], status=1)
        self.assertIn("pass 2 of 2 failed: ./app under rocprofv3 exited with status 7", done.stderr)
        self.assertEqual(done.stdout, "")
        self.assert_goes_on(done.stderr)

    def test_ctrl_c_even_if_the_program_then_ends_well(self):
        running = self.start_and_wait_for_second_pass(
            "trap 'exit 0' INT; : > waiting; while :; do /bin/sleep 0.05; done"
        )
        self.assertIn("is writing", self.profile(*BLOCKS, "--resume", status=2).stderr)
        os.killpg(running.pid, signal.SIGINT)
        _, said = running.communicate(timeout=60)
        self.assertEqual(running.returncode, -signal.SIGINT)
        self.assert_goes_on(said)

    def test_a_signal_to_wavemeter_alone_reaches_the_program(self):
        running = self.start_and_wait_for_second_pass(": > waiting; exec /bin/sleep 100")
        running.terminate()
        _, said = running.communicate(timeout=60)
        self.assertEqual(running.returncode, -signal.SIGTERM)
        self.assert_goes_on(said)

    def test_a_second_ctrl_c_ends_a_run_that_hangs(self):
        # The fake's child outlives it, so it must write nothing more into a folder that is being removed.
        running = self.start_and_wait_for_second_pass(
            "exec 1>&- 2>&-; trap ': > ignored' INT; : > waiting; while kill -0 $PPID; do /bin/sleep 0.05; done; exit"
        )
        running.send_signal(signal.SIGINT)
        self.wait_for("ignored")
        running.send_signal(signal.SIGINT)
        self.assertIn("Kept 1 of 2", running.communicate(timeout=60)[1])

    def test_a_killed_run_leaves_nothing_to_misread(self):
        running = self.start_and_wait_for_second_pass(": > waiting; exec /bin/sleep 100")
        os.killpg(running.pid, signal.SIGKILL)
        running.communicate(timeout=60)
        self.write("out/.unfinished/1/pmc_2/host/1_counter_collection.csv", "Dispatch_Id,Kernel_Name,Counter_N")
        self.assertNotIn("unfinished", self.wavemeter("analyze", "-p", "out", *BLOCKS).stderr)
        (self.tmp / "trouble").unlink()
        self.profile(*BLOCKS, "--resume")
        self.assertFalse((self.tmp / "out/.unfinished").exists())
        self.assert_same_metrics("out", "sample", *BLOCKS)

    def test_a_first_pass_that_gives_nothing_leaves_nothing(self):
        self.assertIn("counted no dispatch", self.profile(*BLOCKS, "--kernel-name", "absent", status=1).stderr)
        self.assertIn("on a gfx942 GPU", self.profile(*BLOCKS, "--arch", "gfx942", status=1).stderr)
        self.script("app", "kill -KILL $$")
        self.assertIn("died of signal 9", self.profile(*BLOCKS, status=1).stderr)
        self.assertEqual((self.runs(), (self.tmp / "out").exists()), (2, False))

    def test_only_the_same_request_resumes(self):
        self.write("trouble", "exit 1")
        self.profile(*BLOCKS, status=1)
        kept = self.files()
        for message, flags, program in (
            ("add --resume", BLOCKS, ["./app"]),
            ("another program", [*BLOCKS, "--resume"], ["./app", "8"]),
            ("another plan", [*BLOCKS, "l2.requests", "--resume"], ["./app"]),
            ("another filter", [*BLOCKS, "--launch", 2, "--resume"], ["./app"]),
            ("another number of runs", [*BLOCKS, "--one-run", "--resume"], ["./app"]),
        ):
            with self.subTest(message):
                self.assertIn(message, self.profile(*flags, program=program, status=2).stderr)
        self.script("app", APP + "; :")
        self.assertIn("another build", self.profile(*BLOCKS, "--resume", status=2).stderr)
        self.assertEqual((self.runs(), self.files()), (2, kept))

    def test_another_folder_is_left_alone(self):
        self.write("mine/plan/request.txt", "my own notes")
        for folder in ("sample", "mine"):
            kept = self.files(folder)
            for flags in ([], ["--resume"]):
                self.assertIn("will not overwrite", self.profile(*BLOCKS, *flags, folder=folder, status=2).stderr)
            self.assertEqual((self.runs(), self.files(folder)), (0, kept))
