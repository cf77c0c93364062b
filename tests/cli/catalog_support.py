"""Small synthetic profiles for the catalogue's tests."""

import csv
import io
import json
import random

from support import SOURCE, ProgramTest

ARCHS = ["gfx906", "gfx908", "gfx90a", "gfx940", "gfx941", "gfx942", "gfx950"]
SYSTEM = {
    "cu_per_gpu": 120,
    "se_per_gpu": 8,
    "simd_per_cu": 4,
    "wave_size": 64,
    "max_waves_per_cu": 32,
    "max_sclk": 1000,
    "num_xcd": 1,
    "total_l2_chan": 4,
    "sqc_per_gpu": 60,
    "hbm_bw": 1000,
}
LAUNCH = {
    "Kernel_Name": "kernel",
    "GPU_ID": 0,
    "Grid_Size": 1024,
    "Workgroup_Size": 256,
    "LDS_Per_Workgroup": 512,
    "Scratch_Per_Workitem": 16,
    "Arch_VGPR": 32,
    "Accum_VGPR": 8,
    "SGPR": 24,
    "Start_Timestamp": 1000,
    "End_Timestamp": 2000,
}


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def counters_of(arch):
    """From each of the arch's counters to its hardware block, read from configs/counters.txt."""
    blocks, block, has = {}, "", False
    for line in (SOURCE / "configs/counters.txt").read_text(encoding="utf-8").splitlines():
        first, *rest = line.partition("#")[0].split() or ["arch"]
        if first == "block":
            block = rest[0]
        elif first == "on":
            has = any(arch == word or (word.endswith("+") and arch >= word[:-1]) for word in rest)
        elif first != "arch" and has:
            blocks.update(dict.fromkeys([first, *rest], block))
    return blocks


def dense_dispatches(arch, count=3):
    """Dispatches with a value for every counter of the arch. A counter's values do not depend on the arch."""
    names = []
    for name, block in counters_of(arch).items():
        names.append(name + "_sum" if block in ("TA", "TD", "TCP", "TCC") else name)
        if block == "TCC":
            names += [f"{name}[{channel}]" for channel in range(SYSTEM["total_l2_chan"])]
    names = [name for name in names if name != "SQ_ACCUM_PREV_HIRES"] + ["End_Timestamp"]
    return [{name: random.Random(f"{name} {i}").randint(2000, 10**6) for name in names} for i in range(count)]


class CatalogTest(ProgramTest):
    def profile(self, arch, *dispatches, passes=None, **system):
        """A profile whose dispatches last 1,000 ns, unless they say otherwise."""
        folder = f"profile{len(list(self.tmp.iterdir()))}"
        for name, rows in {"pmc_perf": dispatches, **(passes or {})}.items():
            self.write(f"{folder}/{name}.csv", as_csv([{"Dispatch_ID": i, **LAUNCH, **r} for i, r in enumerate(rows)]))
        self.write(f"{folder}/sysinfo.csv", as_csv([{"gpu_arch": arch, **SYSTEM, **system}]))
        return self.tmp / folder

    def report(self, path, *arguments):
        """From each cell's id and column to its value, or None."""
        cells = self.cells("-p", path, *arguments)
        metrics = [cell for cell in cells if int(cell["metric_id"].split(".")[0]) not in (0, 1, 4)]
        return {(c["metric_id"], c["column"]): float(c["value"]) if c["value"] else None for c in metrics}

    def json(self, *arguments):
        """The first run of `analyze --format json`."""
        return json.loads(self.wavemeter("analyze", "--format", "json", *arguments).stdout)["runs"][0]

    def listing(self, arch, *arguments):
        text = self.wavemeter("analyze", "--list-metrics", arch, "--format", "csv", *arguments).stdout
        return list(csv.DictReader(io.StringIO(text)))
