"""The headers that say how counters are collected: a pass's limits, ROCm's releases, and each counter's event."""

import re

from .cpp import array, braced, header, quoted
from .facts import Arch, archs_named, lines_of, lines_starting

INCLUDES = ["wavemeter/schema/pass_rules.hpp", "array"]
ABILITIES = ("channels", "list", "groups")  # in the order of release_facts


def release_number(version: str) -> str:
    if version == "-":
        return "no_release"
    if version not in [name for name, *_ in lines_starting("passes.txt", "release")]:
        raise SystemExit(f"configs/passes.txt has no release {version}")
    major, minor = version.split(".")
    return str(100 * int(major) + int(minor))


def releases() -> list[str]:
    items = []
    able: set[str] = set()
    for name, *added in lines_starting("passes.txt", "release"):
        able.update(added)
        if unknown := able.difference(ABILITIES):
            raise SystemExit(f"configs/passes.txt: unknown ability {min(unknown)}")
        items.append(braced([release_number(name), quoted(name), *(str(each in able).lower() for each in ABILITIES)]))
    return items


def passes_header() -> str:
    body = []
    for kind, element, name in (("slots", "block_slots", "pass_slots"), ("xcd", "xcd_channels", "channels_per_xcd")):
        body += array(element, name, [braced([quoted(word), n]) for word, n in lines_starting("passes.txt", kind)])
    body += array("release_facts", "rocm_releases", releases())
    [[default]] = lines_starting("passes.txt", "default")
    body += [f"inline constexpr release_number default_release = {release_number(default)};"]
    archs = [braced([quoted(arch), *map(release_number, rest)]) for arch, *rest in lines_starting("passes.txt", "arch")]
    body += array("arch_support", "sdk_archs", archs)
    others = [quoted(arch) for words in lines_starting("passes.txt", "others") for arch in words]
    return header(INCLUDES, body + array("std::string_view", "bystander_archs", others))


def event_cell(cell: str, first_release: str) -> str:
    if cell == "-":
        return "{}"
    match = re.fullmatch(r"(\d+)(?:(\*)|@(.+))?", cell)
    if not match:
        raise SystemExit(f"configs/events.txt: '{cell}' is not an event")
    return braced([match[1], release_number("-" if match[2] else match[3] or first_release)])


def events_header(archs: list[Arch]) -> str:
    (_, *columns), *rows = lines_of("events.txt")
    first = {arch: release for arch, release, _ in lines_starting("passes.txt", "arch")}
    places = [(place, arch.name) for place, word in enumerate(columns) for arch in archs_named(word, archs)]
    if not [name for _, name in places] == list(first) == [arch.name for arch in archs]:
        raise SystemExit("configs/events.txt and passes.txt must list the archs of counters.txt, in its order")
    items = []
    for name, *cells in rows:
        if len(cells) != len(columns):
            raise SystemExit(f"configs/events.txt: {name} needs a cell for each arch")
        events = [event_cell(cells[place], first[arch]) for place, arch in places]
        items.append(braced([quoted(name), "{" + braced(events) + "}"]))
    body = [
        "/// A counter as the SDK spells it, with a cell for each of `sdk_archs`.",
        "struct event_row {",
        "  std::string_view name;",
        f"  std::array<event_cell, {len(archs)}> cells;",
        "};",
    ]
    return header(INCLUDES, body + array("event_row", "sdk_events", items))
