"""Reads the tables in configs/. Formulas stay text here: only the library's grammar parses them."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

CONFIGS = Path(__file__).resolve().parents[1]


def statements_of(name: str) -> list[str]:
    lines = (CONFIGS / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]


def lines_of(name: str) -> list[list[str]]:
    """The words of each line. Quotes keep spaces in a word."""
    return [shlex.split(line, comments=True) for line in statements_of(name)]


def lines_starting(name: str, keyword: str) -> list[list[str]]:
    return [rest for first, *rest in lines_of(name) if first == keyword]


def formulas_of(name: str) -> list[tuple[list[str], str]]:
    """The words before the = of each statement that has one, and the formula after it."""
    statements = re.sub(r"\n\s+", " ", "\n".join(statements_of(name))).splitlines()
    return [(head.split(), text) for head, _, text in (each.partition(" = ") for each in statements) if text]


def by_family(name: str) -> list[tuple[list[str], list[list[str]]]]:
    """The words of each `family` line, and the lines up to the next."""
    families: list[tuple[list[str], list[list[str]]]] = []
    for words in lines_of(name):
        if words[0] == "family":
            families.append((words[1:], []))
        elif families:
            families[-1][1].append(words)
    return families


@dataclass
class Arch:
    name: str
    channels: int
    family: str
    channel_block: str
    blocks: dict[str, str] = field(default_factory=dict)  # from counter to block

    def instances(self, counter: str) -> int:
        return self.channels if self.blocks[counter] == self.channel_block else 0


def archs_named(word: str, archs: list[Arch]) -> list[Arch]:
    """What `gfx90a`, `gfx90a+` or the name of a family stands for."""
    for index, first in enumerate(archs):
        if word == first.name:
            return [first]
        if word in (f"{first.name}+", first.family):
            return [arch for arch in archs[index:] if arch.family == first.family]
    raise SystemExit(f"configs/counters.txt: unknown arch {word}")


def read_archs() -> list[Arch]:
    [[channel_block]] = lines_starting("names.txt", "channels")
    archs: list[Arch] = []
    block = ""
    having: list[Arch] = []
    for first, *rest in lines_of("counters.txt"):
        if first == "arch":
            archs.append(Arch(rest[0], int(rest[1]), rest[2], channel_block))
        elif first == "block":
            block = rest[0]
        elif first == "on":
            having = [arch for word in rest for arch in archs_named(word, archs)]
        else:
            for arch in having:
                arch.blocks.update(dict.fromkeys([first, *rest], block))
    return archs
