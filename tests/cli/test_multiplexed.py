"""Profiles in which each launch counts one set of counters. All are synthetic."""

import json

from dispatch_files import CONTAINERS, dispatch, long, wide, write_pass
from support import ProgramTest


def turns(*counters, first=1, **fields):
    return [dispatch(first + i, **fields, **each) for i, each in enumerate(counters)]


def hits(value):
    return {"TCC_HIT": value}


def misses(value):
    return {"TCC_MISS": value}


class MultiplexedTest(ProgramTest):
    def per_dispatch(self, path, formula, ids):
        return [self.value(path, formula, "-d", each) for each in ids]

    def warnings(self, path):
        return self.wavemeter("eval", "-p", path, "-e", "1").stderr

    def test_a_short_last_round_borrows_from_the_one_before_in_every_container(self):
        for container in (each for each in CONTAINERS if not each.startswith("wide")):
            write_pass(self.tmp / container, "1", turns(hits(1), misses(2), hits(3), misses(4), hits(5)), container)
            self.assertEqual(self.per_dispatch(container, "TCC_HIT", range(1, 6)), [1, 1, 3, 3, 5])
            self.assertEqual(self.per_dispatch(container, "TCC_MISS", range(1, 6)), [2, 2, 4, 4, 4])
            self.assertIn("multiplexed", self.warnings(container))

    def test_a_set_may_last_several_launches(self):
        self.write("p.csv", long(turns(hits(1), hits(3), misses(20), misses(40), hits(5), hits(7))))
        self.assertEqual(self.per_dispatch("p.csv", "TCC_HIT + TCC_MISS", range(1, 7)), [21, 43, 21, 43, 25, 47])

    def test_a_launch_keeps_its_own_value_of_a_counter_in_several_sets(self):
        sets = hits(1) | {"SQ_WAVES": 10}, misses(2) | {"SQ_WAVES": 30}, {"TCC_REQ": 3}
        self.write("p.csv", long(turns(*sets)))
        self.assertEqual(self.per_dispatch("p.csv", "SQ_WAVES", [1, 2, 3]), [10, 30, 10])

    def test_an_accumulator_is_read_with_the_counters_of_its_own_launch(self):
        named = {"SQ_LEVEL_WAVES_ACCUM": 600, "GRBM_GUI_ACTIVE": 20}
        raw = {"SQ_LEVEL_WAVES": 1, "SQ_ACCUM_PREV_HIRES": 600, "GRBM_GUI_ACTIVE": 20}
        other = {"SQ_INST_LEVEL_LDS": 1, "SQ_ACCUM_PREV_HIRES": 7, "GRBM_GUI_ACTIVE": 100}
        for accumulator in named, raw:
            self.write("p.csv", long(turns(other, accumulator, hits(1))))
            self.assertEqual(self.value("p.csv", "SQ_LEVEL_WAVES_ACCUM / GRBM_GUI_ACTIVE"), 30)
            self.assertEqual(self.value("p.csv", "SUM(SQ_INST_LEVEL_LDS_ACCUM)"), 21)

    def test_unlike_launches_lend_nothing_unless_the_policy_says_so(self):
        for field, other in ("gpu", 3), ("kernel", "other"), ("grid", 128), ("static_lds", 512):
            launches = turns(hits(1), misses(3), static_lds=0) + turns(
                hits(9), first=3, **{"static_lds": 0, field: other}
            )
            self.write(f"{field}/pmc_perf.csv", long(launches))
            self.assertIsNone(self.value(field, "TCC_MISS", "-d", 3), field)
            self.assertIn("1 of the 3 launches (33.3% of the time) met too few", self.warnings(field))
            self.write(f"{field}/profiling_config.yaml", "\ufeffiteration_multiplexing: 'Kernel' # by name\r\n")
            self.assertEqual(self.value(field, "TCC_MISS", "-d", 3), None if field in ("gpu", "kernel") else 3)

    def test_other_empty_cells_stay_missing(self):
        both = hits(1) | misses(2)
        files = {
            "a_row_lost.csv": long(turns(both, hits(3))),
            "blank_values.csv": long(turns(hits("") | misses(2), hits(3) | misses(""))),
            "wide.csv": wide(turns(hits("") | misses(2), hits(3) | misses(""))),
            "unlike_gpus.csv": long(turns(misses(2), gpu=3) + turns(hits(3), first=2)),
        }
        self.write("profiling_config.yaml", "iteration_multiplexing: null\n")
        for name, content in files.items():
            self.write(name, content)
            self.assertEqual(self.value(name, "SUM(TCC_MISS)"), 2, name)
            self.assertNotIn("multiplexed", self.warnings(name))

    def test_a_wide_file_is_filled_if_the_profiler_says_that_it_multiplexed(self):
        self.write("p/pmc_perf.csv", wide(turns(hits("") | misses(2), hits(3) | misses(""), hits("") | misses(""))))
        self.write("p/profiling_config.yaml", "iteration_multiplexing: sideways\n")
        self.assertEqual(self.value("p", "SUM(TCC_HIT + TCC_MISS)"), 15)
        self.assertIn("'sideways' is unknown", self.warnings("p"))

    def test_a_process_that_met_one_set_is_a_rank_and_no_pass(self):
        write_pass(self.tmp / "p", "11", turns(hits(900), pid=11))
        write_pass(self.tmp / "p", "12", turns(hits(1), misses(3), pid=12))
        self.assertEqual(self.value("p", "SUM(Duration)"), 300)
        self.assertEqual(self.value("p", "100 * TCC_HIT / (TCC_HIT + TCC_MISS)"), 25)
        self.assertIn("k (1 set in 1 launch)", self.warnings("p"))

    def test_every_output_says_how_many_launches_a_value_rests_on(self):
        once = turns(hits(5), first=8, kernel="once")
        self.write("p.csv", long(turns(*[hits(1), misses(3)] * 3, hits(1)) + once))
        self.wavemeter("database", "--import", "-w", "p.csv", "--arch", "gfx90a", "--db", "r.db")
        for source in ["-p", "p.csv", "--arch", "gfx90a"], ["--db", "r.db", "-p", "p"]:
            chosen = [*source, "-b", "l2.hit_rate", "1.2"]
            self.assertIn("Multiplexed values rest on 3 launches each.", self.wavemeter("analyze", *chosen).stdout)
            cells = self.cells(*chosen)
            self.assertEqual({cell["key"] for cell in cells}, {"l2.hit_rate", "TCC_HIT", "TCC_MISS"})
            notes = {cell["key"]: cell["note"] for cell in cells if cell["column"] == "Avg"}
            self.assertEqual((notes["l2.hit_rate"], notes["TCC_HIT"]), ("rests on 3 launches", "rests on 5 launches"))
            report = json.loads(self.wavemeter("analyze", *chosen, "--by", "kernel", "--format", "json").stdout)
            row = report["runs"][0]["tables"][-1]["rows"][0]
            self.assertEqual([group[0] for group in row["launches"]], [3, None])
            self.assertIn("too few", " ".join(note["text"] for note in row["notes"]))
            said = self.wavemeter("eval", *source, "-e", "TCC_MISS", "-e", "Duration").stderr
            self.assertIn("TCC_MISS: rests on 3 launches", said)
            self.assertNotIn("Duration: rests", said)
