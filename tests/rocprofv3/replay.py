"""A workload folder (pmc_perf.csv, sysinfo.csv, a file per level counter) as the launches of a fake GPU."""

import csv
from pathlib import Path

CHIP_IDS = {"MI100": 29580, "MI210": 29711, "MI300A": 29856, "MI300X": 29857, "MI350X": 30112}


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


class Replay:
    """`launches` has a dictionary per launch: its fields, and one value for each counter, as text."""

    def __init__(self, folder):
        folder = Path(folder)
        [self.system] = rows_of(folder / "sysinfo.csv")
        self.arch = self.system["gpu_arch"]
        self.model, self.chip_id = next(
            ((model, chip) for model, chip in CHIP_IDS.items() if model in self.system["gpu_model"]), ("", 0)
        )
        self.launches = rows_of(folder / "pmc_perf.csv")
        for level in folder.glob("SQ*.csv"):
            for launch, row in zip(self.launches, rows_of(level)):
                launch[f"{level.stem}_ACCUM"] = row["SQ_ACCUM_PREV_HIRES"]

    @staticmethod
    def value(launch, counter, channel=None):
        """The counter's total or one channel, under either spelling. A profile that lacks it cannot be replayed."""
        for name in (counter, counter.replace("TCC_EA_", "TCC_EA0_")):
            for column in (name, f"{name}_sum") if channel is None else (f"{name}[{channel}]",):
                if column in launch:
                    return float(launch[column])
        raise KeyError(f"the replayed profile has no {counter}, channel {channel}")
