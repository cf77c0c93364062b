"""Advice for synthetic kernels whose every figure can be worked out by hand."""

import csv
import io
import json

from catalog_support import CatalogTest, counters_of
from support import SHARED, needs_shared

# 120 CUs at 1 GHz for a millisecond, with 1,000 GB/s of HBM.
CYCLES = 10**6
PERCENT = 120 * CYCLES // 100
WAVES = 2**16
IDLE = {
    **dict.fromkeys(counters_of("gfx90a").keys() - {"SQ_ACCUM_PREV_HIRES"}, 0),
    "End_Timestamp": 1000 + CYCLES,
    "Grid_Size": 64 * WAVES,
    "Scratch_Per_Workitem": 0,
    "GRBM_GUI_ACTIVE": CYCLES,
    "SQ_WAVES": WAVES,
    "SQ_BUSY_CU_CYCLES": 100 * PERCENT,
    "SQ_LEVEL_WAVES_ACCUM": 30 * 100 * PERCENT,
    "SQ_WAVE_CYCLES": 750 * PERCENT,
    "SQ_WAIT_ANY": 600 * PERCENT,
    "SQ_WAIT_INST_ANY": 112.5 * PERCENT,
    "SQ_ACTIVE_INST_ANY": 37.5 * PERCENT,
}
SLOW = {"End_Timestamp": 1000 + 50 * CYCLES, "GRBM_GUI_ACTIVE": 50 * CYCLES}


def hbm(percent):
    return {"TCC_EA0_RDREQ": percent * 10**7 // 64}


def vector(percent, lanes=64):
    return {"SQ_ACTIVE_INST_VALU": percent * PERCENT, "SQ_THREAD_CYCLES_VALU": lanes * percent * PERCENT}


def matrix(percent):
    return {"SQ_VALU_MFMA_BUSY_CYCLES": 4 * percent * PERCENT}


def address_units(busy, stalled=0):
    return {"TA_TA_BUSY": busy * PERCENT, "TA_ADDR_STALLED_BY_TC_CYCLES": stalled * PERCENT}


def conflicts(percent, width=4):
    """The useful work takes another 10% of the time."""
    return {
        "SQ_LDS_BANK_CONFLICT": percent * PERCENT,
        "SQ_LDS_IDX_ACTIVE": (percent + 10) * PERCENT,
        "SQ_INSTS_LDS": 10 * PERCENT * 2 // width,
    }


def accesses(load_lines, store_lines, loads=WAVES, stores=WAVES):
    return {
        "TA_FLAT_READ_WAVEFRONTS": loads,
        "TA_FLAT_WRITE_WAVEFRONTS": stores,
        "TA_TOTAL_WAVEFRONTS": loads + stores,
        "TCP_TOTAL_CACHE_ACCESSES": load_lines * loads + store_lines * stores,
        "TCP_TCC_WRITE_REQ": store_lines * stores,
        **address_units(40),
    }


def resident(waves):
    return {"SQ_LEVEL_WAVES_ACCUM": waves * 100 * PERCENT}


class AdviceCase(CatalogTest):
    def path(self, *dispatches):
        return self.profile("gfx90a", *({**IDLE, **each} for each in dispatches))

    def advised(self, path, *flags):
        return json.loads(self.wavemeter("advise", "-p", path, "--format", "json", *flags).stdout)["kernels"]

    def kernel(self, *parts):
        (kernel,) = self.advised(self.path({key: value for part in parts for key, value in part.items()}))
        return kernel

    def bound(self, *parts):
        return self.kernel(*parts)["bound"]["rule"]

    def gains(self, *parts):
        return {each["rule"]: round(each["gain"], 6) for each in self.kernel(*parts)["findings"]}

    def remedy(self, *parts):
        return self.kernel(*parts)["findings"][0]["remedy"]


class Bounds(AdviceCase):
    def test_the_busiest_resource_is_the_bound(self):
        self.assertEqual(self.bound(hbm(70), vector(60)), "bound.hbm")
        self.assertEqual(self.bound(hbm(60), vector(70)), "bound.compute")
        self.assertEqual(self.bound(matrix(80), conflicts(60)), "bound.matrix")
        self.assertEqual(self.bound(matrix(60), conflicts(60)), "bound.lds")
        self.assertEqual(self.bound(hbm(40), vector(40)), "bound.latency")

    def test_stalled_address_units_blame_what_they_wait_for(self):
        self.assertEqual(self.bound(address_units(90, stalled=60), hbm(5)), "bound.address_units")
        self.assertEqual(self.bound(address_units(90, stalled=60), hbm(60)), "bound.hbm")

    def test_a_measured_ceiling_counts_in_the_verdict_and_the_roofline_alike(self):
        path = self.path(hbm(40))
        self.write(path / "roofline.csv", "device,HBMBw\n0,500\n")
        bound = self.advised(path)[0]["bound"]
        (point,) = self.json("-p", path, "-b", 4)["roofline"]["kernels"]
        self.assertEqual((bound["rule"], point["bound"], point["verdict"]), ("bound.hbm", "HBM", "memory"))
        self.assertEqual((bound["metrics"][0]["value"], point["percent_of_roof"]), (80, 80))

    def test_the_roofline_names_the_lds_that_conflicts_fill(self):
        (point,) = self.json("-p", self.path({**hbm(30), **conflicts(60)}), "-b", 4)["roofline"]["kernels"]
        self.assertEqual((point["bound"], point["verdict"]), ("LDS", "lds"))

    def test_without_the_counters_it_is_unknown_and_says_what_to_run(self):
        path = self.profile("gfx90a", {key: IDLE[key] for key in ("End_Timestamp", "Grid_Size", "GRBM_GUI_ACTIVE")})
        self.assertIsNone(self.advised(path)[0]["bound"])
        (row,) = csv.DictReader(io.StringIO(self.wavemeter("advise", "-p", path, "--format", "csv").stdout))
        self.assertEqual((row["bound"], row["rule"], row["gain_percent"]), ("unknown", "", ""))
        self.wavemeter(*row["message"].split("`")[1].split()[1:])


class Gains(AdviceCase):
    def test_a_gain_is_capped_by_what_the_fix_leaves_alone(self):
        self.assertEqual(self.gains(conflicts(30)), {"advice.bank_conflicts": 30})
        self.assertEqual(self.gains(conflicts(30), matrix(88)), {"advice.bank_conflicts": 12})
        self.assertEqual(self.gains(conflicts(30), matrix(99)), {})
        self.assertEqual(self.gains(conflicts(4)), {})

    def test_padding_keeps_accesses_aligned(self):
        self.assertIn("by 4 bytes", self.remedy(conflicts(30)))
        self.assertIn("by 16 bytes", self.remedy(conflicts(30, width=16)))
        self.assertEqual(self.gains({"SQ_LDS_UNALIGNED_STALL": 25 * PERCENT}), {"advice.lds_unaligned": 25})

    def test_loads_and_stores_are_judged_apart(self):
        self.assertEqual(self.gains(accesses(16, 16)), {})
        self.assertEqual(self.gains(accesses(32, 16)), {})
        self.assertEqual(self.gains(accesses(32, 16), address_units(90)), {"advice.coalescing": 30})
        self.assertIn("The loads are scattered, at 64", self.remedy(accesses(64, 4, stores=8 * WAVES)))
        self.assertIn("The stores are scattered, at 64", self.remedy(accesses(4, 64, loads=8 * WAVES)))

    def test_scratch_counts_only_if_it_is_used(self):
        scratch = {**accesses(4, 4), "Scratch_Per_Workitem": 64}
        self.assertEqual(self.gains(scratch), {})
        self.assertIn("advice.spills", self.gains(scratch, {"TA_BUFFER_WRITE_WAVEFRONTS": 16 * WAVES}))

    def test_masked_lanes_matter_only_in_a_busy_unit(self):
        self.assertEqual(self.gains(vector(80, lanes=32)), {"advice.divergence": 40})
        self.assertEqual(self.gains(vector(2, lanes=32)), {})
        self.assertIn("multiple of 64", self.remedy(vector(80, lanes=32), {"Workgroup_Size": 32}))

    def test_contended_atomics(self):
        def atomics(latency):
            count = 20 * WAVES
            return {
                "TA_FLAT_ATOMIC_WAVEFRONTS": count,
                "TCC_EA0_ATOMIC": count,
                "TCC_EA0_ATOMIC_LEVEL": latency * count,
                **address_units(95, stalled=90),
            }

        self.assertEqual(self.gains(atomics(400)), {})
        self.assertEqual(list(self.gains(atomics(2400))), ["advice.atomics"])
        self.assertEqual(self.bound(atomics(2400)), "bound.atomics")

    def test_findings_rank_by_gain_times_the_share_of_the_whole_profile(self):
        brief = {"Kernel_Name": "brief", **conflicts(40)}
        path = self.path(brief, *[{"Kernel_Name": "long", **conflicts(20)}] * 3)
        rows = csv.DictReader(io.StringIO(self.wavemeter("advise", "-p", path, "--format", "csv").stdout))
        self.assertEqual([(row["kernel"], row["gain_percent"]) for row in rows], [("long", "20"), ("brief", "40")])
        (kernel,) = self.advised(path, "--kernel-name", "brief")
        self.assertEqual((kernel["time_share"], kernel["findings"][0]["profile_gain"]), (25, 10))
        self.assertRegex(self.wavemeter("analyze", "-p", path).stdout, r"(?s)Advice.*long +75\.0% .* 20%.*Top Stats")


class Occupancy(AdviceCase):
    def table(self, *parts):
        (table,) = (each for each in self.kernel(*parts)["tables"] if each["key"] == "occupancy.limits")
        return [[value for value in row["values"] if value is not None] for row in table["rows"]]

    def test_each_limit_and_its_next_step(self):
        launch = {"Arch_VGPR": 128, "Accum_VGPR": 12, "LDS_Per_Workgroup": 20000, "Workgroup_Size": 384}
        self.assertEqual(self.table(launch, resident(11)), [[12, 18, 44], [18, 24, 3616], [30], [32], [11]])

    def test_the_lowest_limit_is_blamed(self):
        two_per_cu = {"Grid_Size": 240 * 256}
        self.assertEqual(list(self.gains(two_per_cu, resident(8))), ["advice.occupancy_grid"])
        self.assertEqual(list(self.gains(two_per_cu, resident(4), {"Arch_VGPR": 480})), ["advice.occupancy_vgprs"])
        self.assertEqual(list(self.gains(resident(4), {"LDS_Per_Workgroup": 40000})), ["advice.occupancy_lds"])
        self.assertEqual(list(self.gains(resident(4))), ["advice.occupancy_launch_rate"])
        self.assertEqual(self.gains(resident(4), {"Arch_VGPR": 480}, matrix(85)), {})

    def test_where_a_waves_cycles_go(self):
        (table,) = (each for each in self.kernel()["tables"] if each["key"] == "waves.time")
        self.assertEqual([row["values"] for row in table["rows"]], [[5], [80], [15]])


class Doubts(AdviceCase):
    def test_an_outlying_launch_comes_first_and_voids_the_averages(self):
        path = self.path({**SLOW, **conflicts(900)}, hbm(80), hbm(80))
        (kernel,) = self.advised(path)
        (doubt,) = kernel["findings"]
        self.assertEqual((kernel["bound"], doubt["rule"], doubt["gain"]), (None, "advice.outlier_launch", None))
        self.assertRegex(doubt["remedy"], "dispatch 0, took 50 times.*--launch '>1'")
        self.assertEqual(self.advised(path, "--launch", ">1")[0]["bound"]["rule"], "bound.hbm")

    def test_only_launches_of_one_grid_are_set_against_each_other(self):
        large = {**SLOW, "Grid_Size": 50 * IDLE["Grid_Size"]}
        self.assertEqual(self.advised(self.path(large, {}, {}))[0]["findings"], [])
        (doubt,) = self.advised(self.path(large, {}, SLOW, {}))[0]["findings"]
        self.assertIn("Dispatch 2 took 50 times", doubt["remedy"])

    def test_an_impossible_clock_either_way(self):
        for cycles in (10 * CYCLES, CYCLES // 10):
            kernel = self.kernel({"GRBM_GUI_ACTIVE": cycles})
            self.assertEqual((kernel["bound"], kernel["findings"][0]["rule"]), (None, "advice.implausible_counters"))


class OwnRules(AdviceCase):
    def findings(self, text):
        self.write("mine.wm", text)
        (kernel,) = self.advised(self.path(conflicts(30)), "--metrics", "mine.wm")
        return [(each["rule"], each["gain"], each["remedy"]) for each in kernel["findings"]]

    def test_a_rule_without_a_gain_escapes_the_cut(self):
        found = self.findings("""
            figure my.lds = busy.lds / 16
            rule my.plain "A" when 1 try "{as} {it.is}"
            rule my.small "B" when 1 gain my.lds try "no"
            rule my.large "C" when 1 gain 200 try "no" when my.lds > 3 try "At {my.lds}."
        """)
        self.assertEqual([found[0], found[2]], [("my.large", 100, "At 2.5."), ("my.plain", None, "{as} {it.is}")])
        self.assertEqual(len(found), 3)

    def test_a_figure_is_no_metric(self):
        self.assertIn("is a figure", self.wavemeter("eval", "-p", self.path({}), "-e", "busy.hbm", status=1).stderr)

    def test_keys_that_a_later_release_took_stay_the_users(self):
        found = self.findings("""
            metric busy.lds = 7
            rule advice.atomics "Mine" when busy.lds == 7 and load.hbm == 0 show busy.lds try "Mine."
        """)
        self.assertEqual([each[:2] for each in found], [("advice.bank_conflicts", 30), ("advice.atomics", None)])


@needs_shared
class Published(AdviceCase):
    def test_the_roofline_and_the_verdict_agree(self):
        roofs = {"memory": {"HBM"}, "cache": {"L1", "L2"}, "lds": {"LDS"}, "compute": {"VALU", "MFMA"}}
        compared = 0
        for path in (*sorted((SHARED / "field").iterdir()), SHARED / "workloads/v1_mixbench_mi200"):
            kinds = {
                k["id"]: (k["bound"] or {}).get("kind", "unknown") for k in self.advised(path, "--max-stat-num", 0)
            }
            for point in self.json("-p", path).get("roofline", {"kernels": []})["kernels"]:
                self.assertEqual(point["verdict"], kinds[point["id"]])
                if point["bound"] and point["verdict"] in roofs:
                    self.assertIn(point["bound"].split()[0], roofs[point["verdict"]])
                    compared += 1
        self.assertGreater(compared, 100)
