"""Diagnostics as a SARIF 2.1.0 log. It quotes no source text, which could hold a secret."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from bicepvm import __version__
from bicepvm.cli.render.annotations import workspace_path
from bicepvm.diagnostics.diagnostic import Diagnostic, origin_of, secrets_of
from bicepvm.diagnostics.evaluation_codes import VM015
from bicepvm.diagnostics.excerpt import excerpt
from bicepvm.diagnostics.finding import Code, Edit, Finding, Severity
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.text import Range, Source

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}


def sarif_log(diagnostics: list[Diagnostic], codes: Mapping[str, Code]) -> dict[str, object]:
    indexes = {code: i for i, code in enumerate(sorted({each.code for each in diagnostics}))}
    rules = [_rule(codes[each]) if each in codes else {"id": each} for each in indexes]
    run = {
        "tool": {"driver": {"name": "bicepvm", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": VM015.id not in indexes}],
        "columnKind": "utf16CodeUnits",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [_result(each, indexes[each.code]) for each in diagnostics],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _rule(code: Code) -> dict[str, object]:
    examples = [pair for pair in (("Wrong", code.wrong), ("Right", code.right)) if pair[1]]
    text = "".join(f"\n\n{title}:\n{each.rstrip()}" for title, each in examples)
    markdown = "".join(
        f"\n\n{title}:\n\n```bicep\n{each.rstrip()}\n```" for title, each in examples
    )
    return {
        "id": code.id,
        "shortDescription": {"text": _escaped(code.title)},
        "fullDescription": {"text": _escaped(code.explanation)},
        "help": {
            "text": _escaped(code.explanation + text),
            "markdown": _escaped(code.explanation + markdown),
        },
        "defaultConfiguration": {"level": _LEVELS[code.severity]},
    }


def _escaped(text: str) -> str:
    """Text as a SARIF message string, in which a single brace would mark a placeholder."""
    return text.replace("{", "{{").replace("}", "}}")


def _message(text: str) -> dict[str, str]:
    """A message that may quote a template, whose `[a](b)` must not become an embedded link."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": _escaped(text)}


def _artifact(path: str) -> dict[str, str]:
    return {"uri": quote(workspace_path(path), errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}


def _result(diagnostic: Diagnostic, rule_index: int) -> dict[str, object]:
    finding, source = origin_of(diagnostic)
    artifact = _artifact(diagnostic.file)
    # Code scanning needs a line even for a finding about the whole file.
    region = _region(diagnostic.range) if finding.end else {"startLine": 1}
    result: dict[str, object] = {
        "ruleId": diagnostic.code,
        "ruleIndex": rule_index,
        "level": _LEVELS[diagnostic.severity],
        "message": _message(diagnostic.message),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
    }
    if related := finding.related:
        place = {
            "artifactLocation": _artifact(related.source.path),
            "region": _region(related.source.range(related.span)),
        }
        result["relatedLocations"] = [
            {"physicalLocation": place, "message": _message(related.message)}
        ]
    fix, secrets = finding.fix, secrets_of(diagnostic)
    if fix and fix.edits and all(_shows_no_secret(e, source, secrets, finding) for e in fix.edits):
        replacements = [
            {"deletedRegion": _region(source.range(each)), "insertedContent": {"text": each.text}}
            for each in fix.edits
        ]
        change = {"artifactLocation": artifact, "replacements": replacements}
        result["fixes"] = [{"description": _message(fix.title), "artifactChanges": [change]}]
    return result


def _shows_no_secret(edit: Edit, source: Source, secrets: SourceSecrets, finding: Finding) -> bool:
    """Whether it rewrites nothing masked, and writes no string that the message does not show."""
    if not edit.text:
        return True
    if secrets.within(edit):
        return False
    is_one_line = source.line_of(edit.start) == source.line_of(edit.end)
    written = source.text[edit.start : edit.end]
    if not is_one_line or excerpt(source, secrets, edit).marked != written:
        return False
    fields = [value for each in finding.phrase.walk() for value in each.fields.values()]
    is_shown = any(edit.text in value for value in fields if isinstance(value, str))
    return is_shown or not re.search("['\"]", edit.text.replace("''", ""))


def _region(covered: Range) -> dict[str, int]:
    return {
        "startLine": covered.start.line + 1,
        "startColumn": covered.start.character + 1,
        "endLine": covered.end.line + 1,
        "endColumn": covered.end.character + 1,
    }
