"""What users' programs and scripts rely on. The lists in this folder may only grow.

Run with GROW=1 to add what is new to them; nothing is ever taken out.
"""

import csv
import io
import json
import os
import re
from pathlib import Path

from support import SOURCE, SampleTest

HERE = Path(__file__).resolve().parent
INCLUDE = SOURCE / "include"
API_USERS = [
    "tests/unit/surface/api.cpp",
    "tests/hip/fake_runtime.cpp",
    "tests/rocprofiler/surface.cpp",
    "examples/library/benchmark_counters.cpp",
]

GEMM_LOG = "./rocblas-bench -f gemm -r f32_r -m 8 -n 8 -k 8\n"
ONEDNN_LOG = "onednn_verbose,primitive,exec,cpu,matmul,ref,undef,src_f32::blocked:ab::f0,,,8x8:8x8,0.5\n"


def public_parts():
    """What each header declares outside `detail`, without private sections. Those of the archs are generated."""
    for path in sorted(INCLUDE.rglob("*.hpp")):
        text = path.read_text(encoding="utf-8")
        text = re.sub(r"^namespace detail \{\n((class|struct) \w+;\n)+\}$", "", text, flags=re.M)
        text = re.sub(
            r"^namespace ((?:wavemeter::)?detail[\w:]*) \{$.*?^\}  // namespace \1$", "", text, flags=re.M | re.S
        )
        text = re.sub(r"^#define (?:.*\\\n)+.*", "", text, flags=re.M)
        text = re.sub(r"^ private:$.*?^(?=\};| public:)", "", text, flags=re.M | re.S)
        # The templates' header has only forward declarations outside `detail`.
        if re.search(r"^(namespace wavemeter|struct fmt::formatter)", text, re.M) and path.name != "templates.hpp":
            yield path.relative_to(INCLUDE).as_posix(), "" if path.name.startswith("gfx") else text


class Lists(SampleTest):
    def assert_as_listed(self, name, current):
        file = HERE / name
        listed = set(file.read_text(encoding="utf-8").splitlines())
        # A CSV header may gain columns at its end.
        lost = {old for old in listed - current if not any(new.startswith(f"{old},") for new in current)}
        self.assertEqual(lost, set(), f"{name}: these were released, and must stay")
        if os.environ.get("GROW"):
            file.write_text("".join(f"{line}\n" for line in sorted(current)), encoding="utf-8")
        else:
            self.assertEqual(current - listed, set(), f"add these to {name}, by running with GROW=1")

    def test_flags(self):
        commands = re.findall(r"^  (\w+)  ", self.wavemeter("--help").stdout, re.M)
        found = set()
        for call in (*(("wavemeter", each) for each in commands), ("gemm-log",), ("onednn-log",)):
            for entry in re.split(r"\n  (?=\S)", self.run_program(*call, "--help").stdout):
                names = re.match(r"(-[\w-]+(, )?)+", entry)
                choices = re.search(r"One of: (.*?)\.", " ".join(entry.split()))
                for name in names[0].split(", ") if names else []:
                    found.add(" ".join((*call, name)))
                for choice in choices[1].split(", ") if names and choices else []:
                    found.add(" ".join((*call, name, choice)))
        self.assert_as_listed("flags.txt", found)

    def test_keys(self):
        archs = re.findall(r"^arch (\w+)", (SOURCE / "configs/counters.txt").read_text(encoding="utf-8"), re.M)
        self.write("bare.csv", "Dispatch_ID,Kernel_Name\n0,k\n")
        found = set()
        for arch in archs:
            listing = self.wavemeter("analyze", "--list-metrics", arch, "--format", "csv").stdout
            found |= {row["key"] for row in csv.DictReader(io.StringIO(listing)) if row["key"]}
            advice = self.wavemeter("advise", "-p", "bare.csv", "--arch", arch, "--format", "json").stdout
            found |= set(json.loads(advice)["unchecked_rules"])
        self.assert_as_listed("keys.txt", found)

    def test_columns(self):
        self.write("gemm.log", GEMM_LOG)
        self.write("dnn.log", ONEDNN_LOG)
        self.wavemeter("database", "--import", "-w", "sample", "--db", "db")
        headers = {
            command: self.run_program(*command.split(), "--format", "csv").stdout
            for command in (
                "wavemeter analyze -p sample",
                "wavemeter analyze --list-metrics gfx90a",
                "wavemeter database --list --db db",
                "gemm-log gemm.log --gpu MI300X",
                "gemm-log gemm.log --by function",
                *(f"onednn-log dnn.log --by {by}" for by in ("kind", "implementation", "problem")),
                "onednn-log dnn.log dnn.log",
            )
        }
        self.analyze("--save-dfs", "tables")
        headers.update({file.name: file.read_text(encoding="utf-8") for file in self.tmp.glob("tables/*")})
        self.assert_as_listed("columns.txt", {f"{source}: {text.splitlines()[0]}" for source, text in headers.items()})

    def test_headers(self):
        self.assert_as_listed("headers.txt", {name for name, _ in public_parts()})


class Declarations(SampleTest):
    def test_the_pinned_programs_name_everything_public(self):
        used = set(re.findall(r"\w+", "".join((SOURCE / name).read_text(encoding="utf-8") for name in API_USERS)))
        checked = 0
        for header, text in public_parts():
            code = re.sub(r"//.*|^  (friend |(const )?detail::).*", "", text, flags=re.M)
            code = re.sub(
                r"^(?:inline|constexpr) .*\{$\n(?:.*\n)*?\}$", lambda body: body[0].partition("\n")[0], code, flags=re.M
            )
            types = re.findall(r"^(?:struct|class|enum class|concept) (\w+)\b(?!::)", code, re.M)
            members = re.findall(
                r"^(?:  )?(?!return|if|for|using|throw|template)[\w\[][^(=\n]* (\w+)(?:\(|\{\}| =|;)", code, re.M
            )
            enumerators = re.findall(r"\w+", " ".join(re.findall(r"enum class \w+ \{(.*?)\}", code, re.S)))
            names = {name for name in (*types, *members, *enumerators) if name != "operator"}
            self.assertEqual(names - used, set(), header)
            checked += len(names)
        self.assertGreater(checked, 300)

    def test_each_public_entity_has_a_comment(self):
        for header, text in public_parts():
            for paragraph in text.split("\n\n"):
                declares = re.search(
                    r"^(struct|class|enum|concept) \w+\b(?![;:])|^(?!inline constexpr)[a-z].*\(", paragraph, re.M
                )
                self.assertTrue(not declares or "///" in paragraph, f"{header}:\n{paragraph}")
