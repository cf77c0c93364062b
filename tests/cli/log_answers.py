"""Reads the totals in ../shared/logs/ANSWERS.md."""

import re

from support import SHARED

LOGS = SHARED / "logs"


def answers(folder):
    """For each sample in the folder: its path, and its "- name: text" lines as a dictionary."""
    sections = re.findall(rf"^## ({folder}/\S+)\n((?:- .*\n?)+)", (LOGS / "ANSWERS.md").read_text(), re.MULTILINE)
    assert {LOGS / name for name, _ in sections} == set((LOGS / folder).iterdir())
    return [(LOGS / name, dict(re.findall(r"- (.*?): (.*)", lines))) for name, lines in sections]
