"""A program that is ended while it writes leaves the old file, and nothing else."""

import os
import shutil
import signal
import subprocess
import unittest

from small_profile import write_profile
from support import ProgramTest

# Preloaded, it sends SIGNAL to the program at the CALL-th fsync. With AS_NFS, there are no unnamed files.
INTERRUPTER = """
#define _GNU_SOURCE
#include <errno.h>
#include <linux/fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int open(const char* path, int flags, int mode) {
  if (getenv("AS_NFS") && (flags & O_TMPFILE) == O_TMPFILE) return errno = EOPNOTSUPP, -1;
  return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

int fsync(int descriptor) {
  static _Atomic int calls;
  const int call = ++calls, chosen = atoi(getenv("CALL"));
  if (call == chosen) kill(getpid(), atoi(getenv("SIGNAL")));
  if (call >= chosen) usleep(100000);
  return 0;
}
"""


@unittest.skipUnless(shutil.which("cc"), "needs a C compiler")
class Interrupted(ProgramTest):
    def setUp(self):
        super().setUp()
        self.library = self.tmp / "interrupter.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-o", self.library, self.write("i.c", INTERRUPTER)], check=True)
        write_profile(self.tmp / "workloads/app")
        self.old = self.write("out/old.txt", "old")

    def interrupt(self, command, number, as_nfs, call=1, disposition=signal.SIG_DFL):
        environment = {**os.environ, "LD_PRELOAD": str(self.library), "SIGNAL": str(int(number)), "CALL": str(call)}
        self.wavemeter(
            *command.split(),
            env=environment | ({"AS_NFS": "1"} if as_nfs else {}),
            preexec_fn=lambda: number == signal.SIGKILL or signal.signal(number, disposition),
            status=-number if disposition == signal.SIG_DFL else 0,
        )

    def assert_nothing_is_written(self, number, as_nfs):
        for name in ("old.txt", "new.txt"):
            self.interrupt(f"analyze -p workloads/app -b 7 -o out/{name}", number, as_nfs)
            self.assertEqual((os.listdir(self.old.parent), self.old.read_text()), (["old.txt"], "old"))

    def test_a_signal(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            for as_nfs in (False, True):
                self.assert_nothing_is_written(number, as_nfs)

    def test_a_kill(self):
        try:
            os.close(os.open(self.tmp, os.O_TMPFILE | os.O_WRONLY))
        except OSError:
            self.skipTest("the file system has no unnamed files")
        self.assert_nothing_is_written(signal.SIGKILL, as_nfs=False)

    def test_several_workers_that_save_results(self):
        for i in range(5):
            write_profile(self.tmp / f"workloads/more{i}")
        for as_nfs in (False, True):
            self.interrupt("check workloads --saved saved --update -j 3", signal.SIGINT, as_nfs, call=3)
            self.assertEqual(list(self.tmp.rglob("*.part*")), [])

    def test_an_ignored_signal_stays_ignored(self):
        command = "analyze -p workloads/app -b 7 -o out/old.txt"
        self.interrupt(command, signal.SIGHUP, as_nfs=True, disposition=signal.SIG_IGN)
        self.assertEqual(os.listdir(self.old.parent), ["old.txt"])
        self.assertIn("Wavefront", self.old.read_text())
