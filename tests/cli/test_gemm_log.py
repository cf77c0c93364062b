"""gemm-log on the sample logs, and on logs that are written here."""

import csv
import gzip
import io
import random
import re

from log_answers import answers
from support import ProgramTest, needs_shared


def rocblas(m=64, n=32, k=16, function="gemm -r f32_r", beta="0", more=""):
    return (
        f"./rocblas-bench -f {function} --transposeA N --transposeB T -m {m} -n {n} -k {k} "
        f"--alpha 1 --lda {m} --ldb {n} --beta {beta} --ldc {m}{more}\n"
    )


def hipblaslt(sizes="-m 64 -n 32 -k 16", kind="bf16_r", compute="f32_r"):
    return (
        f"hipblaslt-bench --api_method c {sizes} --lda 64 --ldb 16 --ldc 64 --ldd 64  --alpha 1.000000 "
        f"--beta 0.000000 --transA T --transB N --batch_count 1  --a_type {kind} --b_type {kind} "
        f"--c_type bf16_r --d_type bf16_r --bias_vector   --compute_type {compute}\n"
    )


def profile(count, function="rocblas_sgemm", m=64, more=""):
    return (
        f"- {{ rocblas_function: \"{function}\", transA: 'N', transB: 'T', M: {m}, N: 32, K: 16, "
        f"lda: {m}, ldb: 32, ldc: {m}, {more}call_count: {count} }}\n"
    )


FLOPS = 2 * 64 * 32 * 16
ELEMENTS = 64 * 16 + 16 * 32 + 64 * 32


class GemmLogTest(ProgramTest):
    def gemm_log(self, log, *arguments, **options):
        return self.run_program("gemm-log", self.write("a.log", log), *arguments, **options)

    def rows(self, log, *arguments):
        done = self.gemm_log(log, "--format", "csv", *arguments)
        self.warnings = done.stderr
        return list(csv.DictReader(io.StringIO(done.stdout)))

    def column(self, name, log, *arguments):
        return [row[name] for row in self.rows(log, *arguments)]

    def totals(self, log):
        rows = self.rows(log)
        return tuple(sum(int(row[name]) for row in rows) for name in ("calls", "flops", "bytes"))


class Samples(GemmLogTest):
    @needs_shared
    def test_every_published_total(self):
        for path, answer in answers("gemm"):
            with self.subTest(path.name):
                log = path.read_bytes()
                calls, functions, commented = re.match(r"(\d+) \((.*)\)(?:; (\d+))?", answer["calls"]).groups()
                expected = (int(calls), int(answer["total FLOPs"]), int(answer["total bytes"]))
                self.assertEqual(self.totals(log), expected)
                self.assertEqual(re.findall(r"(\d+) commented", self.warnings), [commented] if commented else [])
                self.assertNotIn("incomplete", self.warnings)

                rows = self.rows(log)
                self.assertEqual(len(rows), int(answer["distinct shapes"]))
                top = ["{trans_a}{trans_b} m={m} n={n} k={k} batch={batch} x{calls}".format(**row) for row in rows[:3]]
                self.assertEqual("; ".join(top), answer["top 3"])
                counted = {"{function} {calls}".format(**row) for row in self.rows(log, "--by", "function")}
                self.assertEqual(counted, set(functions.split(", ")))
                self.assertIn(f"{expected[1]:,} FLOPs, {expected[2]:,} bytes", self.gemm_log(log).stdout)

    @needs_shared
    def test_commands_describe_the_same_shapes(self):
        def per_call(rows):
            return {(r["trans_a"], r["trans_b"], r["m"], r["n"], r["k"], r["batch"], r["intensity"]) for r in rows}

        for path, _ in answers("gemm"):
            with self.subTest(path.name):
                original = per_call(self.rows(path.read_bytes()))
                self.assertEqual(per_call(self.rows(self.gemm_log(path.read_bytes(), "--commands").stdout)), original)


class Records(GemmLogTest):
    def test_defaults_and_long_forms(self):
        self.assertEqual(self.totals("./rocblas-bench -f gemm\n"), (1, 2 * 128**3, 3 * 4 * 128**2))
        self.assertEqual(self.totals("hipblaslt-bench -m 64 -n 32 -k 16\n"), (1, FLOPS, 2 * ELEMENTS))
        line = (
            "rocblas-bench --api 1 --function gemm --precision d --sizem 64 --atomics_allowed --sizen=32 --sizek 16\n"
        )
        self.assertEqual(self.totals(line), (1, FLOPS, 8 * ELEMENTS))

    def test_element_sizes(self):
        for name, size in {"h": 2, "bf16_r": 2, "i_r32": 4, "f64_r": 8, "bf8_r": 1, "c": 8, "f64_c": 16}.items():
            flops = FLOPS * (4 if name in ("c", "f64_c") else 1)
            self.assertEqual(self.totals(rocblas(function=f"gemm -r {name}")), (1, flops, size * ELEMENTS), name)
        self.assertEqual(self.totals(profile(3, "rocblas_zgemm")), (3, 12 * FLOPS, 48 * ELEMENTS))

    def test_c_is_read_unless_beta_is_zero(self):
        for beta, reads in {"0.0": 0, "-0": 0, "-1": 1, "nan": 1, "-nan": 1, "0 --betai 2": 1}.items():
            self.assertEqual(self.totals(rocblas(beta=beta))[2], 4 * (ELEMENTS + reads * 64 * 32), beta)

    def test_a_type_of_unknown_size_leaves_only_the_bytes_unknown(self):
        (row,) = self.rows(hipblaslt(kind="f2_r"))
        self.assertEqual((row["calls"], row["flops"], row["bytes"], row["intensity"]), ("1", str(FLOPS), "", ""))
        self.assertIn("unknown size", self.warnings)

    def test_a_shape_is_one_row_whatever_its_text(self):
        log = rocblas() + rocblas(function="gemm_ex3 -r h") + rocblas(function="gemm_ex -r h", more=" --flags 1")
        self.assertEqual(self.totals(log), (3, 3 * FLOPS, 8 * ELEMENTS))
        self.assertEqual(len(self.rows(log)), 1)
        self.assertEqual(self.column("function", log, "--by", "function"), ["gemm", "gemm_ex", "gemm_ex3"])

    def test_batches_and_groups(self):
        self.assertEqual(
            self.totals(rocblas(function="gemm_batched -r s", more=" --batch 5")), (1, 5 * FLOPS, 20 * ELEMENTS)
        )
        grouped = hipblaslt("--grouped_gemm -m 1 -n 2 -k 3 -m 4 -n 5 -k 6")
        self.assertEqual(self.column("flops", grouped), ["240", "12"])
        self.assertEqual(self.column("calls", grouped, "--by", "function"), ["1"])
        self.assertEqual(len(self.gemm_log(grouped, "--commands").stdout.splitlines()), 1)

    def test_other_functions_are_counted_but_have_no_shape(self):
        log = rocblas(function="gemmt -r s") + "./rocblas-bench -f trsm -r s -m 4 -n 4\n" + rocblas(m=-1)
        self.assertEqual(self.rows(log), [])
        self.assertIn("1 shape of impossible size", self.warnings)
        self.assertEqual(self.column("function", log, "--by", "function"), ["gemm", "gemmt", "trsm"])

    def test_each_call_counts_once(self):
        repeats = rocblas(more=" # source=rocblas_gemm kernel=x parent_api=trsm") + "rocblas_sgemm,N,T,64,32,16,1\n"
        self.assertEqual(self.totals(rocblas() + repeats)[0], 1)
        self.assertEqual(self.totals(rocblas() * 3 + profile(3))[0], 3)
        self.assertEqual(self.totals(rocblas() * 3 + profile(5))[0], 8)
        self.assertIn("--records", self.warnings)
        self.assertEqual(self.column("calls", rocblas() * 3 + profile(5), "--records", "profile"), ["5"])

    def test_the_libraries_are_apart(self):
        self.assertEqual(self.column("library", rocblas() + hipblaslt()), ["rocBLAS", "hipBLASLt"])

    def test_profile_records_without_their_optional_parts(self):
        log = "{ rocblas_function: rocblas_hgemm, transA: N, transB: T, M: 64, N: 32, K: 16 }\n"
        self.assertEqual(self.totals(log), (1, FLOPS, 2 * ELEMENTS))

    def test_totals_are_exact_past_64_bits(self):
        m, calls = 1_000_003, 999_999_999_989
        self.assertEqual(self.totals(profile(calls, m=m) + profile(1, m=m))[1], 2 * m * 32 * 16 * (calls + 1))


class Noise(GemmLogTest):
    def test_prefixes(self):
        prefixes = {
            "[1,0]<stderr>:": 1, " 3: ": 1, "[default3]:": 1, "      7 ": 7, "     12  3: ": 12, "12 steps done": 1,
            " 50%|##   |\r": 1, "#### 50%\r": 1, "1693533460 ": 1, "# ": 0, "[default0]:#": 0,
        }  # fmt: skip
        for prefix, calls in prefixes.items():
            for line in (rocblas(), hipblaslt(), profile(1)):
                self.assertEqual(self.totals(prefix + line)[0], calls, prefix + line)

    def test_a_record_may_start_and_end_anywhere_in_its_line(self):
        log = "".join("x" * pad + " " + rocblas().replace(" -k ", "\t" * (pad % 67 + 1) + "-k\t") for pad in range(200))
        self.assertEqual(self.totals(log), (200, 200 * FLOPS, 200 * 4 * ELEMENTS))
        self.assertEqual(self.warnings, "")

    def test_records_run_together(self):
        self.assertEqual(self.totals(rocblas().strip() + rocblas().strip() + hipblaslt())[0], 3)
        self.assertEqual(self.totals(rocblas(more=" >> out.txt") + "which rocblas-bench failed\n")[0], 1)
        self.assertEqual(self.warnings, "")

    def test_a_cut_record_is_reported_or_right(self):
        for line in (rocblas(beta="1", more=""), hipblaslt(), profile(240)):
            whole = self.totals(line)
            start = line.index(" ", 20)
            cuts = [line[:end] for end in range(start, line.rindex(" "))]
            # Each is followed at once by a record of another library.
            other = hipblaslt() if "rocblas" in line else rocblas()
            calls = self.totals(line + "".join(cut + other for cut in cuts))[0]
            self.assertEqual(calls, whole[0] + len(cuts))
            self.assertIn(f"a.log:2: {len(cuts)} incomplete records", self.warnings)

    def test_a_record_cut_at_a_newline(self):
        cuts = [rocblas().split(end)[0] for end in ("poseA", " --transposeB", " -m", " -k", " 16", " --beta")]
        cuts += [hipblaslt().split(" --transA")[0], profile(2)[:60]]
        self.assertEqual(self.totals(rocblas() + "\n".join(cuts) + "\n")[0], 1)
        self.assertIn("8 incomplete records", self.warnings)

    def test_records_in_a_line_of_megabytes(self):
        rng = random.Random(1)
        log = "".join("." * rng.randrange(3000) + profile(1).strip() for _ in range(3000))
        self.assertEqual(self.totals(log)[0], 3000)

    def test_encodings_and_the_standard_input(self):
        log = rocblas() * 5000
        for content in (gzip.compress(log.encode()), log.encode("utf-16"), log.replace("\n", "\r\n"), log.strip()):
            self.assertEqual(self.totals(content)[0], 5000)
        self.assertIn("rocBLAS: 5,000 calls", self.run_program("gemm-log", input=log).stdout)
        self.assertIn("rocBLAS: 5,001 calls", self.gemm_log(rocblas(), "-", input=log).stdout)

    def test_bad_input(self):
        self.assertIn("ROCBLAS_LAYER", self.gemm_log("hello\n", status=1).stderr)
        self.assertIn("cut short", self.gemm_log(gzip.compress(rocblas().encode())[:-9], status=1).stderr)
        self.assertIn("absent.log: cannot open", self.run_program("gemm-log", "absent.log", status=1).stderr)
        self.assertIn("cannot read", self.run_program("gemm-log", self.tmp, status=1).stderr)
        self.gemm_log(rocblas(), "--sort", "time", status=2)


class Analysis(GemmLogTest):
    def test_ranking(self):
        log = rocblas(m=1) * 3 + rocblas(m=1000) + rocblas(m=2) * 3
        self.assertEqual(self.column("m", log), ["2", "1", "1000"])
        self.assertEqual(self.column("m", log, "--sort", "flops", "--top", "2"), ["1000", "2"])

    def test_bounds_on_an_mi300x(self):
        log = hipblaslt("-m 8192 -n 8192 -k 8192") * 2 + hipblaslt("-m 8192 -n 1 -k 8192") + hipblaslt(kind="f4_r")
        square, thin, unknown = self.rows(log, "--gpu", "mi300x", "--sort", "time")
        self.assertEqual((square["bound"], thin["bound"], unknown["bound"]), ("compute", "memory", ""))
        # AMD publishes 1307.4 TFLOP/s and 5.3 TB/s.
        self.assertAlmostEqual(float(square["least_us_per_call"]), 2 * 8192**3 / 1307.4e6, delta=0.1)
        self.assertAlmostEqual(float(square["least_us"]), 2 * float(square["least_us_per_call"]))
        self.assertAlmostEqual(float(thin["least_us"]), 2 * 8192 * 8194 / 5324.8e3)
        self.assertIn("1 memory-bound shape; 1 shape left out", self.gemm_log(log, "--gpu", "MI300X").stdout)

    def test_types_of_4_and_6_bits(self):
        for kind, size in {"f4_r": 0.5, "f6_r": 0.75, "bf6_r": 0.75}.items():
            (row,) = self.rows(hipblaslt("-m 8192 -n 8192 -k 8192", kind), "--gpu", "MI355X")
            self.assertEqual((int(row["bytes"]), self.warnings), (8192**2 * (2 * size + 2), ""))
            self.assertAlmostEqual(float(row["least_us"]), 2 * 8192**3 / (16384 * 256 * 2400))
        self.assertEqual(self.column("bytes", hipblaslt("-m 1 -n 1 -k 1", "f6_r")), ["4"])

    def test_only_mi300_has_a_peak_for_xf32(self):
        log = hipblaslt("-m 8192 -n 8192 -k 8192", "f32_r", "xf32_r")
        (least,) = self.column("least_us", log, "--gpu", "MI300X")
        self.assertAlmostEqual(float(least), 2 * 8192**3 / (1024 * 304 * 2100))
        for gpu in ("MI210", "MI355X"):
            self.assertEqual(self.column("bound", log, "--gpu", gpu), [""])

    def test_a_profile_record_is_replayed_in_the_bench_programs_words(self):
        def command(more):
            return self.gemm_log(f"- {{ function: matmul, M: 8, N: 8, K: 8, {more} }}\n", "--commands").stdout

        for narrow in ("f16", "bf16"):
            self.assertIn(f" --compute_type f32_{narrow}_r\n", command(f"compute_type: c_f32_fast_{narrow}_r"))
        self.assertIn(" --scaleC 1 --scaleD 1 ", command("scaleC: 1, scaleD: true"))
        self.assertIn(" --aux_type bf16_r --use_e ", command("aux_type: bf16_r, use_e: true"))
        self.assertNotRegex(command("scaleC: 0, scaleD: false, use_e: false, aux_type: f16_r"), "scale|aux|use_e")

    def test_a_gpu_without_matrix_units(self):
        (row,) = self.rows(rocblas(4096, 4096, 4096), "--gpu", "MI50")
        self.assertAlmostEqual(float(row["least_us"]), 2 * 4096**3 / (60 * 128 * 1725))

    def test_commands_are_distinct_and_hold_no_shell_syntax(self):
        log = (
            "[1,0]<stderr>:"
            + rocblas(more=" --name $(x)")
            + rocblas()
            + rocblas(function="gemm -r h")
            + profile(1, m=8)
        )
        expected = rocblas() + rocblas(function="gemm -r h")
        expected += (
            "./rocblas-bench -f gemm -r f32_r --transposeA N --transposeB T -m 8 -n 32 -k 16 --lda 8 --ldb 32 --ldc 8\n"
        )
        self.assertEqual(self.gemm_log(log, "--commands").stdout, expected)
