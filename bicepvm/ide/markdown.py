"""Puts a user's text into Markdown, where it cannot become markup."""

import re

from bicepvm.text import shorten

_LONGEST_DESCRIPTION = 2_000


def backticks(text: str, shortest: int) -> str:
    """A fence: more backticks than the text has in a row."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def code_block(text: str) -> str:
    return f"{backticks(text, 3)}bicep\n{text}\n{backticks(text, 3)}"


def code_span(text: str) -> str:
    return backticks(text, 1) + " ".join(text.split("\n")) + backticks(text, 1)


def prose(text: str) -> str:
    """The text, escaped so that nothing in it becomes a link, an image, a heading or a fence."""
    lines = (each.strip() for each in shorten(text, _LONGEST_DESCRIPTION).splitlines())
    markup = r"(?m)[\\`*\[\]<>&|~]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]"
    return re.sub(markup, r"\\\g<0>", "\n".join(lines).strip())
