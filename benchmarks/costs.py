"""What a command costs: time, memory and bytes read. Needs Linux."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

SECONDS_A_TURN = 1


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float = 0
    cpu_seconds: float = 0
    bytes_read: int = 0

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s" + (f", {self.megabytes:,.0f} MB" if self.megabytes else "")


Measure = Callable[[], Cost]


def run_once(command: list[str]) -> Cost:
    with tempfile.TemporaryFile() as messages:
        # With less work of Python's than Popen, which would count for a run of 10 ms.
        streams = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0), (os.POSIX_SPAWN_DUP2, messages.fileno(), 2)]
        environment = dict(os.environb)
        start = time.perf_counter()
        pid = os.posix_spawnp(command[0], command, environment, file_actions=streams)
        # Until it is reaped, the kernel still has its counts.
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - start
        counts = dict(re.findall(r"(\w+): (\d+)", Path(f"/proc/{pid}/io").read_text()))
        _, status, usage = os.wait4(pid, 0)
        if status != 0:
            messages.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{messages.read().decode(errors='replace')}")
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime, int(counts["rchar"]))


def race(first: Measure, second: Measure, rounds: int) -> tuple[Cost, Cost]:
    """The median of each. They take turns of equal length, so that a busy spell of the machine hits both."""
    costs: tuple[list[Cost], list[Cost]] = ([], [])
    for _ in range(rounds):
        for measure, seen in zip((first, second), costs):
            end = time.perf_counter() + SECONDS_A_TURN
            while time.perf_counter() < end:
                seen.append(measure())
    first_costs, second_costs = (sorted(seen) for seen in costs)
    return first_costs[len(first_costs) // 2], second_costs[len(second_costs) // 2]


def threads_at_work(pid: int) -> int:
    """Those that run or wait for a core. One that waits for a lock or for another thread does not count."""
    working = 0
    with suppress(FileNotFoundError, ProcessLookupError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with (
                suppress(FileNotFoundError, ProcessLookupError),
                open(f"/proc/{pid}/task/{thread}/stat", "rb", 0) as stat,
            ):
                working += stat.read(200).rpartition(b") ")[2].startswith(b"R")
    return working


def cost_on_one_thread(command: list[str]) -> Cost:
    """For how long at most one of the command's threads is at work, as sampled every half millisecond."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    alone = 0.0
    last = time.perf_counter()
    while process.poll() is None:
        threads = threads_at_work(process.pid)
        now = time.perf_counter()
        alone += now - last if threads <= 1 else 0
        last = now
        time.sleep(0.0005)
    return Cost(alone)
