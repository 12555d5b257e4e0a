"""Lays a file out in Bicep's style. Only blanks, line breaks and separators change."""

from collections.abc import Callable
from functools import partial

from bicepvm import limits
from bicepvm.diagnostics.diagnostic import has_errors
from bicepvm.syntax import tree
from bicepvm.syntax.formatter.documents import render
from bicepvm.syntax.formatter.layout import Layout
from bicepvm.syntax.formatter.words import Words
from bicepvm.syntax.parser import parse_parameter_file, parse_template
from bicepvm.text import Source


class MeaningChangedError(Exception):
    """A fault of ours: the formatted text is not the same program, so it is withheld."""


class TooLongError(Exception):
    """The formatted text would have more than `most_bytes`."""


def format_text(
    source: Source,
    *,
    is_parameter_file: bool,
    is_extended: bool = False,
    most_bytes: int | None = None,
) -> str | None:
    """The formatted text. None if the file has syntax errors, or a construct that is skipped."""
    limits.reserve_stack()
    parse: Callable[[Source], tree.File] = partial(parse_template, is_extended=is_extended)
    if is_parameter_file:
        parse = parse_parameter_file
    file = parse(source)
    if has_errors(file.findings):
        return None
    words = Words(source.text)
    text = render(Layout(words).file(file), words.line_end)
    if most_bytes is not None and len(text.encode()) > most_bytes:
        raise TooLongError
    if text != source.text:
        result = parse(Source(text, source.path))
        if has_errors(result.findings) or _fingerprint(result, Words(text)) != _fingerprint(
            file, words
        ):
            raise MeaningChangedError
    return text


def _fingerprint(file: tree.File, words: Words) -> tuple[object, ...]:
    """What formatting must keep: the words, the comments, and the tree's shape."""
    text = file.source.text
    shape = [(type(node), len(list(node.children())) if node.parts else 0) for node in file.walk()]
    return words.texts, [text[start:end] for start, end in file.comments], shape
