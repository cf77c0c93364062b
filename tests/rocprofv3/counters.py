"""What the fake SDK knows: definitions, the limits of a pass, and how a name gets its value."""

import collections
import re
from pathlib import Path
from typing import NamedTuple, Optional

import small_yaml

EVENTS = Path(__file__).resolve().parents[2] / "configs/events.txt"
# Stated apart from configs/passes.txt, so that a slip there fails here.
SLOTS = {"SQ": 8, "TA": 2, "TD": 2, "TCP": 4, "TCC": 4, "TCA": 4, "CPC": 2, "CPF": 2, "SPI": 6, "GRBM": 2}
DERIVED = "FETCH_SIZE"  # stands for the expressions among the SDK's own definitions


class Abort(Exception):
    """The real tool aborts the program over this."""


class Reading(NamedTuple):
    """What a name reads. `counter` is the hardware counter's name in its definition."""

    counter: str
    block: str = ""
    event: str = ""
    accumulates: bool = False
    place: Optional[tuple] = None  # XCD and instance


def hardware_of(arch):
    """Each counter's name, block and event, and the first release that defines it."""
    lines = EVENTS.read_text(encoding="utf-8").splitlines()
    header, *rows = (line.split() for line in lines if line and not line.startswith("#"))
    for row in rows if arch in header else []:
        if cell := re.fullmatch(r"(\d+)(\*?)@?(.*)", row[header.index(arch)]):
            yield row[0], row[0].split("_")[0].replace("SQC", "SQ"), cell[1], "9" if cell[2] else cell[3]


def entries_of(text, release):
    """Each definition's name, archs and fields. A release reads its own form, and ignores the other."""
    try:
        document = small_yaml.load(text)
        listed = document.pop("rocprofiler-sdk", {"counters": []})["counters"]
        if release < "7.0":
            return [(name, a.split("/"), d) for name, e in document.items() for a, d in e["architectures"].items()]
        return [(e["name"], d["architectures"], d) for e in listed if e["description"] for d in e["definitions"]]
    except (AttributeError, KeyError, TypeError, ValueError) as fault:
        raise Abort(f"the definitions do not parse: {fault!r}") from fault


class Definitions:
    """Those of one arch: the SDK's own unless `replacing` is given, and those of `extra`."""

    def __init__(self, arch, release, replacing=None, extra=""):
        self.arch, self.release = arch, release
        self.events = {(block, event): name for name, block, event, _ in hardware_of(arch)}
        self.fields = {}
        if replacing is None:
            own = [(name, block, event) for name, block, event, since in hardware_of(arch) if since <= release]
            self.fields = {name: {"block": block, "event": event} for name, block, event in own}
            self.fields[DERIVED] = {"expression": "simd_count"}
        for name, archs, fields in entries_of(replacing or "", release) + entries_of(extra, release):
            if arch in archs and self.fields.setdefault(name, fields) is not fields:
                raise Abort(f"{name} is defined twice")
        self.readings = {name: self.resolve(name) for name in self.fields}

    def resolve(self, name):
        if name not in self.fields:
            raise Abort(f"a definition reads {name}, which is undefined")
        fields = self.fields[name]
        expression = fields.get("expression")
        if expression is None:
            return Reading(name, fields["block"], fields["event"])
        if expression == "simd_count":
            return Reading(name)
        if found := re.fullmatch(r"accumulate\((\w+), *HIGH_RES\)", expression):
            level = self.resolve(found[1])
            if level.block != "SQ":
                raise Abort(f"{found[1]} is not in block SQ, and cannot be accumulated")
            return level._replace(accumulates=True)
        found = re.fullmatch(r"select\((\w+), *\[DIMENSION_XCC=\[(\d+)], *DIMENSION_INSTANCE=\[(\d+)]]\)", expression)
        if not found or self.release < "6.4":
            raise Abort(f"the expression of {name} does not parse")
        return self.resolve(found[1])._replace(place=(int(found[2]), int(found[3])))

    def check_pass(self, names):
        used = {self.readings[name]._replace(place=None) for name in names if self.readings[name].block}
        plain = {reading._replace(accumulates=False) for reading in used}
        levels = [reading for reading in used if reading.accumulates]
        for block, count in collections.Counter(reading.block for reading in [*plain, *levels]).items():
            if count > SLOTS[block]:
                raise Abort(f"EXCEEDS_HW_LIMIT: {count} counters of block {block}")
        events = {(reading.block, reading.event) for reading in plain}
        if len(events) < len(plain):
            raise Abort("two names for one event")
        if not events <= set(self.events):
            raise Abort(f"{self.arch} has no event {min(events - set(self.events))}")
        if levels and (self.arch == "gfx906" or (self.arch == "gfx908" and self.release < "7.1")):
            raise Abort(f"{self.arch} cannot accumulate")

    def values(self, names, replay, launch):
        """From name to value. A channel that the GPU lacks gives no row."""
        readings = {self.readings[name] for name in names}
        xcds = int(replay.system["num_xcd"])
        per_xcd = int(replay.system["total_l2_chan"]) // xcds
        for name in names:
            reading = self.readings[name]
            # The event decides what is counted, whatever the definition calls it.
            counter = self.events.get((reading.block, reading.event), name)
            if reading.place:
                xcd, instance = reading.place
                if xcd < xcds and instance < per_xcd:
                    yield name, replay.value(launch, counter, xcd * per_xcd + instance)
            elif reading._replace(accumulates=not reading.accumulates) in readings:
                yield name, replay.value(launch, counter) + replay.value(launch, f"{counter}_ACCUM")
            else:
                yield name, replay.value(launch, f"{counter}_ACCUM" if reading.accumulates else counter)
