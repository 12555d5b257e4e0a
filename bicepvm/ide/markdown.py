"""Puts a user's text into Markdown, where it cannot become markup, and takes our markup out."""

import re

from markdown_it import MarkdownIt

from bicepvm.text import shorten

_LONGEST_DESCRIPTION = 2_000
# Only the markup that this module writes, so that all else stays as it is.
_READER = MarkdownIt("zero").enable(["fence", "backticks", "escape"])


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


def plain_text(markdown: str) -> str:
    """The text without its fences, backticks and escapes, for an editor that shows no Markdown."""
    paragraphs = []
    for block in _READER.parse(markdown):
        if block.type == "fence":
            paragraphs.append(block.content.removesuffix("\n"))
        elif block.children:
            paragraphs.append("".join(each.content for each in block.children))
    return "\n\n".join(paragraphs)
