"""What release 1.0.0 may have stored wrongly opens unchanged, with a warning."""

import contextlib
import sqlite3

from catalog_support import CatalogTest

MI300X = {"gpu_chip_id": 29857, "cu_per_gpu": 304, "num_xcd": 8, "max_sclk": 2100, "max_mclk": 1300, "hbm_bw": ""}


class OldWorkloads(CatalogTest):
    def stored(self, path, *flags):
        """The HBM peak and what is said of it, as this release's workload and then as one of 1.0.0."""
        self.wavemeter("database", "--import", "-w", path, "--db", "results.db", *flags)
        with contextlib.closing(sqlite3.connect(self.tmp / "results.db")) as database, database:
            database.execute("DELETE FROM stored_warning")
        command = ("eval", "--db", "results.db", "-p", path.name, "-e", "$hbmBandwidth")
        new = self.wavemeter(*command)
        self.assertEqual(new.stderr, "")
        with contextlib.closing(sqlite3.connect(self.tmp / "results.db")) as database, database:
            database.execute("UPDATE stored_workload SET imported_by = 'wavemeter 1.0.0'")
        old = self.wavemeter(*command)
        self.assertEqual(old.stdout, new.stdout)
        return old.stderr

    def test_a_sound_workload_has_no_warning(self):
        self.assertEqual(self.stored(self.profile("gfx942", {"SQ_WAVES": 1}, **MI300X)), "")

    def test_a_temperature_as_the_memory_clock(self):
        said = self.stored(self.profile("gfx942", {"SQ_WAVES": 1}, **MI300X), "--specs-correction", "max_mclk:44")
        self.assertRegex(said, "HBM peak of 180.2 GB/s.* import the profile again.* may be a temperature")

    def test_a_partition(self):
        path = self.profile("gfx942", {"SQ_WAVES": 1}, **{**MI300X, "cu_per_gpu": 38, "num_xcd": 1})
        self.assertIn("is a partition", self.stored(path))

    def test_passes_of_several_gpus(self):
        for gpus, has_passes in (((0, 1), True), ((0, 1), False), ((1, 1), True)):
            with self.subTest(gpus=gpus, has_passes=has_passes):
                passes = {"SQ_LEVEL_WAVES": [{"GPU_ID": gpu, "SQ_LEVEL_WAVES": 1} for gpu in gpus]}
                rows = [{"GPU_ID": gpu, "SQ_WAVES": 1} for gpu in gpus]
                path = self.profile("gfx942", *rows, passes=passes if has_passes else None, **MI300X)
                self.assertEqual("may be mixed up" in self.stored(path), has_passes and gpus == (0, 1))
