"""The block style of YAML, with [a, b] lists: enough for counter definitions, and no package to install."""

import re


def scalar(text):
    if text.startswith("["):
        if not text.endswith("]"):
            raise ValueError(f"unclosed list: {text}")
        return [item.strip() for item in text[1:-1].split(",") if item.strip()]
    if ": " in text or " #" in text or text[0] in "&*!|>%@`{":
        raise ValueError(f"not a plain value: {text}")
    return text


def load(text):
    tokens = []  # a column, and "-" or a key with its value
    for line in filter(str.strip, text.splitlines()):
        indent, dash, key, value = re.fullmatch(r"( *)(- )?([^\s:]+):(?: (.+))?", line).groups()
        tokens += [(len(indent) + 0.5, "-", None)] if dash else []
        tokens.append((len(indent) + len(dash or ""), key, value))
    tokens.reverse()

    def block():
        column, first, _ = tokens[-1]
        found = [] if first == "-" else {}
        while tokens and tokens[-1][0] == column:
            _, key, value = tokens.pop()
            item = scalar(value) if value else block() if tokens and tokens[-1][0] > column else None
            if key == "-":
                found.append(item)
            elif found.setdefault(key, item) is not item:
                raise ValueError(f"{key} is there twice")
        return found

    document = block() if tokens else {}
    if tokens:
        raise ValueError(f"bad indentation at {tokens[-1][1]}")
    return document
