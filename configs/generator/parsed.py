"""The headers that depend on what formulas say, which describe.cpp finds out with the library's own grammar."""

import json
import os
import subprocess
import textwrap
from pathlib import Path

from .cpp import array, braced, header, quoted, short_parts
from .facts import CONFIGS, Arch, formulas_of, lines_starting
from .templates import Definition, templates_header

# An operation, a number and a name.
Code = list[tuple[int, str, str]]


def build_describer(folder: Path) -> Path:
    program = folder / "describe"
    compiler = [os.environ.get("CXX", "c++"), "-std=c++20", f"-I{CONFIGS.parent / 'include'}"]
    subprocess.run([*compiler, str(CONFIGS / "describe.cpp"), "-o", str(program)], check=True)
    return program


def formulas_header(statements: list[tuple[list[str], str]], codes: list[Code]) -> str:
    body = []
    variables, defaults = [], []
    for index, (((kind, name, *rest), text), code) in enumerate(zip(statements, codes)):
        steps = f"builtin_code_{index}"
        body += [f"// {text}"]
        body += array(
            "embedded_step", steps, [braced([f"op{{{op}}}", number, quoted(word)]) for op, number, word in code]
        )
        if kind == "default":
            defaults += [braced([quoted(name), quoted(prefix), steps]) for prefix in rest[1:] or [""]]
        elif kind == "variable":
            variables.append(braced([quoted(name), "{}", "false", steps, quoted("".join(rest).strip("[]"))]))
        else:
            variables.append(braced(['"denom"', f"normalization::{name}", str(kind == "amd_denom").lower(), steps]))
    body += array("builtin_variable", "builtin_variables", variables)
    body += array("system_default", "system_defaults", defaults)
    return header(["wavemeter/expr/embedded.hpp", "array"], body)


def counter_tags(arch: Arch) -> list[str]:
    summed = [
        block for family, *blocks in lines_starting("names.txt", "summed") if family == arch.family for block in blocks
    ]
    lines = []
    for index, (name, block) in enumerate(sorted(arch.blocks.items())):
        tag = f"static constexpr counter_tag<{index}, {arch.instances(name)}>"
        lines += [f"  {tag} {name}{{}};"]
        if block in summed:
            lines += [f"  {tag} {name}_sum{{{{}}, true}};"]
    return lines


def metric_tags(is_per_channel: dict[str, bool]) -> list[str]:
    groups: dict[str, list[str]] = {}
    for key in sorted(is_per_channel):
        group, name = key.split(".")
        tag = "channel_metric_tag" if is_per_channel[key] else "metric_tag"
        groups.setdefault(group, []).append(f'      static constexpr {tag} {name}{{of<"{key}">()}};')
    return [line for group, tags in groups.items() for line in (f"    struct {group} {{", *tags, "    };")]


def arch_header(arch: Arch, keys: dict[str, Definition]) -> str:
    metrics = {key: each.per_channel for key, each in keys.items() if each.is_metric and arch.name in each.archs}
    body = [
        f"/// The counters and the built-in metrics of {arch.name}.",
        f"struct {arch.name} : detail::typed::launch_tags {{",
        " private:",
        "  template <std::size_t Index, unsigned Channels>",
        f"  using counter_tag = detail::typed::counter_tag<{arch.name}, Index, Channels>;",
        "",
        " public:",
        f"  using schema_type = {arch.name};",
        f"  static constexpr const schema_info& info = detail::{arch.name}_schema;",
        "",
        *counter_tags(arch),
        "",
        " private:",
        "  /// A template, so that only the metrics that are used cost time to compile.",
        "  template <class Gpu>",
        "  struct metrics_of {",
        "    using metric_tag = detail::typed::metric_tag<Gpu>;",
        f"    using channel_metric_tag = detail::typed::channel_metric_tag<Gpu, {arch.channels}>;",
        "    template <detail::fixed_string Key>",
        "    static constexpr metric_tag of() { return detail::typed::metric_of<Gpu, Key>(); }",
        "",
        *metric_tags(metrics),
        "  };",
        "",
        " public:",
        f"  using metrics = metrics_of<{arch.name}>;",
        "",
        "  /// The keys of `metrics` in order, with a space after each.",
        "  static constexpr const char* metric_keys =",
        *(f'      "{line} "' for line in textwrap.wrap(" ".join(sorted(metrics)), 100) or [""]),
        "      ;",
        "};",
    ]
    includes = [f"wavemeter/arch/generated/{name}.hpp" for name in (f"{arch.name}_schema", "templates")]
    return header([*includes, "wavemeter/expr/functions.hpp", "wavemeter/expr/templates/metric.hpp"], body, "wavemeter")


def all_archs_header(archs: list[Arch]) -> str:
    body = ["template <class... Archs>", "struct arch_list {};", ""]
    body += [f"using all_archs = arch_list<{', '.join(arch.name for arch in archs)}>;"]
    return header([f"wavemeter/arch/{arch.name}.hpp" for arch in archs], body)


def stored_header(text: str) -> str:
    parts = ["\n  ".join(map(quoted, part.splitlines(keepends=True))) for part in short_parts(text)]
    return header(["array"], array("const char*", "stored_catalog", parts))


def outputs(archs: list[Arch], describer: Path) -> dict[str, str]:
    statements = formulas_of("variables.txt") + formulas_of("system.txt")
    done = subprocess.run([describer, *(text for _, text in statements)], stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        raise SystemExit(done.returncode)
    described = json.loads(done.stdout, strict=False)  # The stored catalogue has line breaks.
    keys = {key: Definition(**fields) for key, fields in described["keys"].items()}
    variables = {
        f"${name}": Definition(False, False, "".join(unit).strip("[]"), {"": (spelling, [])})
        for ((kind, name, *unit), _), (_, spelling) in zip(statements, described["formulas"])
        if kind == "variable"
    }
    return {
        "generated/formulas.hpp": formulas_header(statements, [code for code, _ in described["formulas"]]),
        "generated/templates.hpp": templates_header(archs, keys | variables),
        "generated/stored_catalog.hpp": stored_header(described["stored"]),
        "generated/all_archs.hpp": all_archs_header(archs),
        **{f"{arch.name}.hpp": arch_header(arch, keys) for arch in archs},
    }
