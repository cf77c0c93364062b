"""The headers that hold the files of configs/ as they are: tables and the catalogue's text."""

import hashlib
from fnmatch import fnmatchcase
from pathlib import Path

from .collecting import events_header, passes_header
from .cpp import array, braced, constant, header, quoted, texts
from .facts import CONFIGS, Arch, by_family, formulas_of, lines_of, lines_starting


def names_header() -> str:
    [[channel_block]] = lines_starting("names.txt", "channels")
    [[level_prefix, level_word]] = lines_starting("names.txt", "levels")
    [[accumulator]] = lines_starting("names.txt", "accumulator")
    variables = [words[1] for words, _ in formulas_of("variables.txt") if words[0] == "variable"]
    body = [
        "struct counter_alias {",
        "  std::string_view old_prefix;",
        "  std::string_view prefix;",
        "};",
        *array("counter_alias", "counter_aliases", [texts(words) for words in lines_starting("names.txt", "alias")]),
        "struct panel_alias {",
        "  std::string_view name;",
        "  std::string_view title;",
        "};",
        *array("panel_alias", "panel_aliases", [texts(words) for words in lines_starting("names.txt", "panel")]),
        constant("channel_counter_prefix", f"{channel_block}_"),
        constant("level_counter_prefix", level_prefix),
        constant("level_counter_word", level_word),
        constant("raw_accumulator", accumulator),
        *array("std::string_view", "derived_variables", [quoted(name) for name in ("denom", *variables)]),
    ]
    return header(["array", "string_view"], body)


def schema_header(arch: Arch) -> str:
    kinds = [(kind, pattern) for kind, *patterns in lines_of("counts.txt") for pattern in patterns]
    items = []
    for name, block in sorted(arch.blocks.items()):
        counts = next(kind for kind, pattern in kinds if fnmatchcase(name, pattern))
        items.append(braced([quoted(name), quoted(block), str(arch.instances(name)), quoted(counts)]))
    fields = [quoted(arch.name), f"{arch.name}_counters", quoted(arch.family)]
    body = array("counter_info", f"{arch.name}_counters", items)
    body += [f"inline constexpr schema_info {arch.name}_schema{braced(fields)};"]
    return header(["wavemeter/schema/schema_info.hpp", "array"], body)


def counters_header(archs: list[Arch]) -> str:
    includes = [f"wavemeter/arch/generated/{arch.name}_schema.hpp" for arch in archs]
    body = array("const schema_info*", "gpu_schema_list", [f"&{arch.name}_schema" for arch in archs])
    return header([*includes, "array"], body)


def gpus_header() -> str:
    (_, _, _, *fields), *rows = lines_of("gpus.txt")
    items = []
    for model, arch, chips, *numbers in rows:
        ids = braced([] if chips == "-" else chips.split(","))
        figures = [f".{field} = {0 if number == '-' else number}" for field, number in zip(fields, numbers)]
        items.append(
            braced([f".model = {quoted(model)}", f".gpu_arch = {quoted(arch)}", f".chip_ids = {ids}", *figures])
        )
    alike = [quoted(prefix) for [prefix] in lines_starting("system.txt", "alike")]
    body = array("gpu_model", "gpu_models", items) + array("std::string_view", "alike_arch_prefixes", alike)
    steps = [braced([quoted(prefix), step]) for prefix, step in lines_starting("system.txt", "registers")]
    body += array("register_step", "halved_register_archs", steps)
    return header(["wavemeter/schema/gpu_model.hpp", "array"], body)


def pipeline(name: str, unit: str, kind: str, work: str, measured: str, theoretical: str, *types: str) -> str:
    is_integer = {"float": "false", "integer": "true"}[kind]
    return braced([texts([name, work, measured, theoretical]), quoted(unit), is_integer, quoted(" ".join(types))])


def roofline_header() -> str:
    [types] = lines_starting("roofline.txt", "types")
    body = array("std::string_view", "roofline_type_names", [quoted(name) for name in types])
    rooflines = []
    for (family, flops, duration), lines in by_family("roofline.txt"):
        given = {kind: [rest for first, *rest in lines if first == kind] for kind in ("level", "pipeline")}
        levels = [braced([texts([name, *keys]), quoted(mark)]) for name, mark, *keys in given["level"]]
        body += array("memory_level", f"{family}_levels", levels)
        body += array("arithmetic_pipeline", f"{family}_pipelines", [pipeline(*words) for words in given["pipeline"]])
        lists = [f"{family}_{name}" for name in ("levels", "pipelines")]
        rooflines.append(braced([quoted(family), quoted(flops), quoted(duration), *lists]))
    return header(
        ["wavemeter/schema/roofline_facts.hpp", "array"], body + array("roofline_facts", "rooflines", rooflines)
    )


def charts_header() -> str:
    body = []
    charts = []
    for (family, caption), lines in by_family("charts.txt"):
        parts: list[tuple[list[str], dict[str, list[str]]]] = []
        mix = []
        for kind, *words in lines:
            if kind == "mix":
                mix += [quoted(word) for word in words]
            elif kind in ("value", "load"):
                parts[-1][1][kind].append(texts(words))
            else:
                level, lane, lanes, title = words if kind == "box" else (*words, "1", "")
                parts.append(([quoted(title), level, lane, lanes], {"value": [], "load": []}))
        for index, (fields, entries) in enumerate(parts):
            for kind, values in entries.items():
                fields.append(f"{family}_chart_{kind}s_{index}" if values else "{}")
                body += array("chart_value_facts", fields[-1], values) if values else []
        body += array("chart_part_facts", f"{family}_chart_parts", [braced(fields) for fields, _ in parts])
        body += array("std::string_view", f"{family}_mix_tables", mix)
        charts.append(braced([quoted(family), quoted(caption), f"{family}_chart_parts", f"{family}_mix_tables"]))
    return header(["wavemeter/schema/chart_facts.hpp", "array"], body + array("chart_facts", "memory_charts", charts))


def embedded(path: Path) -> str:
    return f'{{"configs/{path.relative_to(CONFIGS).as_posix()}", R"wm({path.read_text(encoding="utf-8")})wm"}}'


def catalog_header() -> str:
    files = [embedded(path) for folder in ("metrics", "rules") for path in sorted(CONFIGS.glob(f"{folder}/*.wm"))]
    edition = hashlib.sha256("".join([*files, repr(formulas_of("variables.txt"))]).encode()).hexdigest()[:16]
    body = ["struct embedded_file {", "  const char* name;", "  const char* text;", "};", ""]
    body += [f"inline constexpr std::uint64_t catalog_edition = 0x{edition};"]
    body += array("embedded_file", "catalog_files", files)
    body += array("embedded_file", "first_release_files", [embedded(CONFIGS / "released/1.0.0.wm")])
    return header(["array", "cstdint"], body)


def outputs(archs: list[Arch]) -> dict[str, str]:
    return {
        "names/names.hpp": names_header(),
        "generated/counters.hpp": counters_header(archs),
        "generated/gpus.hpp": gpus_header(),
        "generated/passes.hpp": passes_header(),
        "generated/events.hpp": events_header(archs),
        "generated/rooflines.hpp": roofline_header(),
        "generated/memory_charts.hpp": charts_header(),
        "generated/catalog_text.hpp": catalog_header(),
        **{f"generated/{arch.name}_schema.hpp": schema_header(arch) for arch in archs},
    }
