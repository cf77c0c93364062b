"""A profile in which a counter has one value in all passes, as on a GPU that behaved alike in every run."""

import csv
import shutil

from catalog_support import as_csv


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def agreeing_copy(source, destination):
    folder = shutil.copytree(source, destination, copy_function=shutil.copyfile)
    main = rows_of(folder / "pmc_perf.csv")
    for level in folder.glob("SQ*.csv"):
        rows = [{name: first.get(name, row[name]) for name in row} for first, row in zip(main, rows_of(level))]
        level.write_text(as_csv(rows))
    return folder
