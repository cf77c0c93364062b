"""The commands in the manual run and print what it shows, and its links lead somewhere."""

import os
import re
import subprocess
import unittest

from support import BIN, SOURCE, ProgramTest

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- save as: (\S+) -->\n+)?^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def squeezed(text):
    return " ".join(text.split())


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


class Commands(ProgramTest):
    def run_shown(self, folder, entry):
        command, *shown = entry.replace("\\\n", "").splitlines()
        environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
        status = re.search(r"# exits (\d)", command)
        self.assertEqual(done.returncode, int(status[1]) if status else 0, f"{command}\n{done.stderr}")
        for line in shown:
            if "..." not in line:
                self.assertTrue(squeezed(line) in squeezed(done.stdout + done.stderr), f"{command} lacks: {line}")

    def test_commands_run(self):
        commands = 0
        for page in PAGES:
            folder = self.tmp / page.stem
            self.wavemeter("sample", folder / "sample")
            with self.subTest(page=page.name):
                for name, language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
                    if name:
                        self.write(folder / name, body)
                    for entry in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:] if language == "console" else []:
                        self.run_shown(folder, entry)
                        commands += 1
        self.assertGreater(commands, 0)


class Links(unittest.TestCase):
    def test_links_lead_somewhere(self):
        for page in PAGES:
            prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
            for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / name if name else page
                with self.subTest(page=page.name, link=f"{name}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))
