"""The catalogue's formulas as templates, one for all the archs per key."""

import re
from dataclasses import dataclass

from .cpp import header, quoted
from .facts import Arch

# Its text, and whether it is a warning.
Caution = tuple[str, bool]


@dataclass
class Definition:
    is_metric: bool
    per_channel: bool
    unit: str
    # By arch: the formula in C++, and what is said of it.
    archs: dict[str, tuple[str, list[Caution]]]


def reachable(definitions: dict[str, Definition]) -> list[str]:
    """The metrics and variables, and the lets that they use. The other lets serve rules and peaks."""
    found = [name for name, each in definitions.items() if each.is_metric or name.startswith("$")]
    for name in found:
        used = {key for text, _ in definitions[name].archs.values() for key in re.findall(r'"(.*?)"', text)}
        found += sorted(used - set(found))
    return sorted(found)


def is_one_of(archs: list[str]) -> str:
    return f"is_one_of<Gpu, {', '.join(archs)}>"


def formula_lines(definition: Definition) -> list[str]:
    clauses: dict[str, list[str]] = {}
    for arch, (text, _) in definition.archs.items():
        clauses.setdefault(text, []).append(arch)
    *first, last = clauses
    opening = f"  template <class Gpu> static constexpr auto on(int{' channel' if definition.per_channel else ''}) {{"
    if not first:
        return [f"{opening} return {last}; }}"]
    lines = [f"    if constexpr ({is_one_of(clauses[text])}) return {text}; else" for text in first]
    return [opening, *lines, f"    return {last};", "  }"]


def caution_lines(definition: Definition) -> list[str]:
    places: dict[Caution, list[str]] = {}
    for arch, (_, cautions) in definition.archs.items():
        for text, is_warning in cautions:
            places.setdefault((text, is_warning), []).append(arch)
    lines = [
        f"    if ({is_one_of(archs)}) facts.add_caution({quoted(text)}, {str(is_warning).lower()});"
        for (text, is_warning), archs in places.items()
    ]
    return ["  template <class Gpu> static constexpr void cautions(auto& facts) {", *lines, "  }"] if lines else []


def templates_header(archs: list[Arch], definitions: dict[str, Definition]) -> str:
    body = [f"struct {arch.name};" for arch in archs]
    body += ["", "// NOLINTBEGIN(readability-else-after-return)", "namespace detail::typed {", ""]
    for name in reachable(definitions):
        each = definitions[name]
        body += [f'template <> struct builtin<"{name}"> : {"metric" if each.is_metric else "plain"}_definition {{']
        body += ["  static constexpr bool per_channel = true;"] if each.per_channel else []
        body += [f"  static constexpr const char* unit = {quoted(each.unit)};"] if each.unit else []
        body += [*formula_lines(each), *caution_lines(each), "};"]
    body += ["", "}  // namespace detail::typed", "// NOLINTEND(readability-else-after-return)"]
    return header(["wavemeter/expr/expression.hpp"], body, "wavemeter")
