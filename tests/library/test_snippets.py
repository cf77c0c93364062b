"""A fenced block after `<!-- from: FILE -->`, in any Markdown file, is a run of that file's lines."""

import re
import unittest

from support import SOURCE

NOT_OURS = (".git", "build", "node_modules")
MARKER = "<!-- from:"
SNIPPET = re.compile(rf"{MARKER} (\S+) -->\n+```\w*\n(.*?)```", re.DOTALL)


def unindented(text):
    return "\n" + "".join(line.strip() + "\n" for line in text.splitlines())


def pages():
    folders = [path for path in SOURCE.iterdir() if path.is_dir() and not path.name.startswith(NOT_OURS)]
    return [*SOURCE.glob("*.md"), *(page for folder in folders for page in folder.rglob("*.md"))]


class Snippets(unittest.TestCase):
    def test_snippets_are_current(self):
        checked = 0
        for page in pages():
            text = page.read_text(encoding="utf-8")
            snippets = SNIPPET.findall(text)
            markers = re.findall(f"^{MARKER}", text, re.MULTILINE)
            self.assertEqual(len(snippets), len(markers), f"{page}: a marker has no block after it")
            for name, snippet in snippets:
                source = (SOURCE / name).read_text(encoding="utf-8")
                with self.subTest(page=page.name, source=name):
                    self.assertTrue(unindented(snippet) in unindented(source), f"not in {name}:\n{snippet}")
                checked += 1
        self.assertGreater(checked, 0)
