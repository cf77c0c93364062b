"""No name in `detail` hides a public one. If it did, what code in `detail` means would depend on the include order.

This reads the layout that clang-format keeps: what a namespace declares starts in the first column.
"""

import re
import unittest

from support import SOURCE

OPENS = re.compile(r"(?:inline )?namespace ([\w:]*) ?\{$")
CLOSES = re.compile(r"\}  // namespace")
TYPE = re.compile(r"(?:struct|class|union|enum(?: class)?|concept|using|namespace) (\w+) ?(?:[;{=]|: |final)")
FUNCTION_OR_VARIABLE = re.compile(r"(?!using |template |requires )\w[^(={]* (\w+)(?:(\()| =|[{;\[])")


def declarations(text):
    """The namespace and name of each, and whether it is a function."""
    opened = []
    text = re.sub(r'R"(\w*)\(.*?\)\1"', '""', text, flags=re.DOTALL)
    # clang-format puts no comment at the end of a short namespace.
    text = re.sub(
        r"^namespace (\w+) \{\n((?:(?:class|struct) \w+;\n)+)\}$",
        r"namespace \1 {\n\2}  // namespace",
        text,
        flags=re.M,
    )
    for line in re.sub(r"\[\[[^\]]*\]\] ?", "", text).splitlines():
        scope = tuple(part for name in opened for part in name.split("::") if part)
        if match := OPENS.match(line):
            opened.append(match[1])
            parts = tuple(filter(None, match[1].split("::")))
            yield from ((scope + parts[:depth], part, False) for depth, part in enumerate(parts))
        elif CLOSES.match(line):
            opened.pop()
        elif match := TYPE.match(line):
            yield scope, match[1], False
        elif match := FUNCTION_OR_VARIABLE.match(line):
            yield scope, match[1], bool(match[2])
    assert not opened, f"the end of namespace {opened[-1]} was not found"


def hidden_names(texts):
    """Two functions may share a name: that is how a public one hands over to its implementation."""
    found = {declaration for text in texts for declaration in declarations(text)}
    public = [(scope, name, is_function) for scope, name, is_function in found if scope and "detail" not in scope]
    return {
        "::".join((*inner, name))
        for inner, name, is_function in found
        if "detail" in inner
        for outer, public_name, public_is_function in public
        if name == public_name and inner[: len(outer)] == outer and not (is_function and public_is_function)
    }


class HiddenNames(unittest.TestCase):
    def test_the_library_has_none(self):
        files = sorted((SOURCE / "include").rglob("*.?pp"))
        self.assertGreater(len(files), 0)
        self.assertEqual(hidden_names(file.read_text(encoding="utf-8") for file in files), set())

    def test_each_kind_of_declaration_is_seen(self):
        public = "namespace wavemeter {\ntemplate <class T>\nclass record {\n};\n}  // namespace wavemeter\n"
        for declaration in (
            "struct record {",
            "enum class record : char { a };",
            "using record = int;",
            "inline constexpr std::array<int, 1> record{1};",
            "[[nodiscard]] inline int record(int x);",
        ):
            with self.subTest(declaration):
                private = f"namespace wavemeter::detail {{\n{declaration}\n}}  // namespace wavemeter::detail\n"
                self.assertEqual(hidden_names([public, private]), {"wavemeter::detail::record"})
