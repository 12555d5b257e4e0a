"""Text with `{{field}}`, `{{{field}}}` or `{{ .field }}` in it."""

import re
from typing import NamedTuple

from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.embedded.languages.problem import LanguageError, Problem

_TARGET_VARIABLES = (
    *("Year", "Month", "Day", "Hour", "Minute", "Second", "Timestamp", "Format", "Extension"),
    *("Compression", "TargetName", "TargetType", "Table", "Priority", "AppName", "PID", "Message"),
)
_PATH = r"[\w@$.-]+"
_CALL = r"""\{\{-?\s*IngestPipeline\s+(?:"([^"]+)"|'([^']+)'|`([^`]+)`)\s*-?\}\}"""
_MOST_SEARCHES = 20


class Tag(NamedTuple):
    """What stands between the braces, from `start` on. `is_raw`: there are three of them."""

    text: str
    start: int
    is_raw: bool

    @property
    def field(self) -> str | None:
        """The field that it names. None for anything else, such as a block or a call."""
        is_path = re.fullmatch(_PATH, self.text) and self.text not in (".", "else", "end")
        return self.text.removeprefix(".") if is_path else None


def parse_template(text: str) -> list[str | Tag]:
    """Raises `LanguageError`."""
    parts: list[str | Tag] = []
    position = 0
    while (start := text.find("{{", position)) >= 0:
        is_raw = text.startswith("{{{", start)
        inside = start + 2 + is_raw
        end = text.find("}}", inside)
        content = text[inside:end]
        if end < 0 or "{{" in content:
            raise LanguageError("This tag is never closed with }}.", start, inside)
        if is_raw and not text.startswith("}}}", end):
            raise LanguageError(
                "Three braces open this tag, but only two close it.", start, end + 2
            )
        if not content.strip():
            raise LanguageError("This tag is empty. Name a field in it.", start, end + 2)
        indent = len(content) - len(content.lstrip())
        parts += [text[position:start], Tag(content.strip(), inside + indent, is_raw)]
        position = end + 2 + is_raw
    return [*parts, text[position:]]


def template_problems(text: str) -> list[Problem]:
    try:
        tags = [each for each in parse_template(text) if isinstance(each, Tag)]
    except LanguageError as error:
        return [error.problem]
    problems, blocks = [], []
    for tag in tags:
        place = tag.start, tag.start + len(tag.text)
        if tag.field is not None and "" in tag.field.split("."):
            problems.append(Problem("This field's path has an empty part.", *place))
        elif re.match(r"#\w|-?\s*(?:if|range|with)\s", tag.text):
            blocks.append(Problem("This block is never closed.", *place))
        elif blocks and re.match(r"/\w|-?\s*end\b", tag.text):
            blocks.pop()
    return problems + blocks


def target_template_problems(text: str) -> list[Problem]:
    """In a target's setting, where a name with a capital is one of the target's variables."""
    problems = template_problems(text)
    for each in [] if problems else re.findall(r"\{\{ *\.([A-Z]\w*) *\}\}", text)[:_MOST_SEARCHES]:
        if each not in _TARGET_VARIABLES and (meant := close_matches(each, _TARGET_VARIABLES)):
            start = text.index(f".{each}") + 1
            message = f"A target has no such variable.{did_you_mean(meant)}"
            problems.append(Problem(message, start, start + len(each), meant[0]))
    return problems


def called_pipeline(text: str) -> str | None:
    """The name in a `pipeline` processor's `name`. None if it is computed, or malformed."""
    call = re.fullmatch(_CALL, text.strip())
    name = next(filter(None, call.groups())) if call else text
    return None if "{{" in name else re.sub(r"\.ya?ml$", "", name)


def pipeline_name_problems(text: str) -> list[Problem]:
    call = re.match(r"\s*\{\{\s*(\w+)", text)
    if problems := template_problems(text):
        return problems
    if call is None or called_pipeline(text) is not None:
        return []
    message = 'A pipeline is called as {{ IngestPipeline "name" }}, or by its plain name.'
    if close_matches(call[1], ["IngestPipeline"]):
        return [Problem(message, *call.span(1), "IngestPipeline")]
    is_computed = re.match(r"\s+[.($]", text[call.end() :])
    return (
        [Problem(message, 0, len(text))] if call[1] == "IngestPipeline" and not is_computed else []
    )
