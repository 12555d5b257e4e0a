"""The text of a `.bicepparam` file that could not be read, and is hidden unless known to be plain.

The tree says where a secret is only if it is right. Around a mistake it is not: a secret that lacks
its quotes reads as names, and one that lacks its `param` as nothing at all.
"""

import re
from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.diagnostics import name_codes, syntax_codes
from bicepvm.diagnostics.diagnostic import has_errors
from bicepvm.diagnostics.finding import Edit, Finding, Fix, Severity
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.diagnostics.spelling import close_matches
from bicepvm.evaluate.supplied import TypeOfParameter
from bicepvm.model import types
from bicepvm.model.values import HIDDEN_TEXT
from bicepvm.syntax import tree
from bicepvm.syntax.parser import PARAMETER_FILE_KEYWORDS, TEMPLATE_KEYWORDS
from bicepvm.text import Span, SpanIndex

_KEYWORDS = {*PARAMETER_FILE_KEYWORDS, *TEMPLATE_KEYWORDS, "string", "object", "secure"}
_DECLARED_NAME = r"(?:param|var)[ \t]+\w+[ \t]*=(?=[ \t]*[^=\s]|(?<=[ \t]=)(?!=))[ \t]*"
_USING = r"""using[ \t]*['"]?[\w./\\-]+\.(?:bicep|json)\b['"]?"""
_WORD = r"@?(\w+)[ \t]*"
_EQUALS = r"(?:[=:][ \t]*)?"
_ASSIGNMENT = r"\b(?:param|var)\b|(?<![=!<>])=(?![=>~])"
# The fields of syntax and name errors that never hold the file's text.
_OWN_FIELDS = {"closer", "expected", "keywords", "kind", "missing", "opener", "signature", "what"}
_QUOTE_IT = " If it is part of a text, put the text in single quotes."


def find_unread_text(bindings: Bindings, type_of: TypeOfParameter) -> SourceSecrets:
    """Find what may be a secret in the statements that have a syntax error or a wrong name."""
    file, text = bindings.file, bindings.file.source.text
    syntax_errors, name_errors = _errors(file.findings), _errors(bindings.findings)
    if not file.findings and not bindings.findings and not file.comments:
        return SourceSecrets()
    plain = {each.declaration for each in _plain_symbols(bindings, type_of)}
    comments = SourceSecrets(file.comments)
    is_broken = has_errors([*file.findings, *bindings.findings])
    limits = [each.start for each in file.statements[1:]] + [len(text)]
    spans = []
    for statement, limit in zip(file.statements, limits, strict=False):
        # Up to the next statement, as the parser drops what it skips.
        whole = Span(statement.start, limit)
        start = limit
        if statement in plain:
            if syntax_errors.overlap(whole):
                start = _next_assignment(text, whole, type_of)
        elif syntax_errors.overlap(whole) or name_errors.overlap(whole):
            start = _end_of_head(text, whole, type_of)
        elif _keyword(statement) == "var" and is_broken:
            # The mistake may be what hides that a secure parameter uses it.
            start = _end_of_head(text, whole, type_of)
        elif _keyword(statement) != "using":
            # A secret without quotes may hold the // that starts a comment.
            line = file.source.line_span(file.source.line_of(statement.end))
            spans += comments.within(Span(statement.end, min(limit, line.end)))
        spans.append(Span(start, start + len(text[start:limit].rstrip())))
    return SourceSecrets(each for each in spans if each.start < each.end)


def _keyword(statement: tree.Node) -> str:
    return statement.keyword if isinstance(statement, tree.Declaration) else ""


def _errors(findings: list[Finding]) -> SpanIndex:
    """Where the errors start. One at a line's end belongs to the statement before it."""
    errors = (each for each in findings if each.severity is Severity.ERROR and each.end)
    # A zero-width error at the end of the file lies just past the last statement.
    starts = (each.start - (each.start == each.end) for each in errors)
    return SpanIndex([Span(start, start + 1) for start in starts])


def _plain_symbols(bindings: Bindings, type_of: TypeOfParameter) -> set[Symbol]:
    """The parameters that the template declares as not secure, and the variables only they use."""
    parameters = set(bindings.of_kind(symbols.PARAMETER))
    plain = {each for each in parameters if is_plain(type_of(each.name))}
    return plain | (_drawn_on(plain) - _drawn_on(parameters - plain))


def is_plain(declared: types.Type | None) -> bool:
    """Whether a parameter is known to hold no secret. One that the template lacks is not."""
    return declared is not None and not types.holds_secure(declared)


def _drawn_on(start: set[Symbol]) -> set[Symbol]:
    found, pending = set(start), list(start)
    while pending:
        new = pending.pop().uses.keys() - found
        found |= new
        pending += new
    return found


def _end_of_head(text: str, statement: Span, type_of: TypeOfParameter) -> int:
    """Where the keywords and declared names end with which a statement starts."""
    for pattern in (_DECLARED_NAME, _USING):
        if head := re.compile(pattern).match(text, *statement):
            return head.end()
    position = statement.start
    while word := re.compile(_WORD).match(text, position, statement.end):
        is_known = word[1] in _KEYWORDS or type_of(word[1]) is not None
        is_first = position == statement.start
        if not is_known and not (is_first and close_matches(word[1], PARAMETER_FILE_KEYWORDS)):
            break
        position = word.end()
    equals = re.compile(_EQUALS).match(text, position, statement.end)
    return equals.end() if equals and position > statement.start else position


def _next_assignment(text: str, statement: Span, type_of: TypeOfParameter) -> int:
    """Where a plain parameter's broken value runs on into what may be another's."""
    start = _end_of_head(text, statement, type_of)
    for found in re.compile(rf"({_ASSIGNMENT})|\w+").finditer(text, start, statement.end):
        declared = type_of(found[0])
        if found[1] or (declared is not None and not is_plain(declared)):
            return found.end()
    return statement.end


def without_unread_text(findings: list[Finding], text: str, unread: SourceSecrets) -> list[Finding]:
    """Take the unread text out of the messages and fixes of syntax and name errors."""
    return [_masked(each, text) if unread.within(each) else each for each in findings]


def _masked(finding: Finding, text: str) -> Finding:
    phrase = finding.phrase
    if phrase.wording == name_codes.UNKNOWN_NAME.wording:
        # No close match either, which would tell what the secret is like.
        return name_codes.UNKNOWN_HIDDEN_NAME.at(finding)
    if phrase.wording == name_codes.UNKNOWN_FUNCTION.wording and finding.fix:
        # It is one of our functions, misspelt.
        return finding
    fields = {name: _masked_field(name, value) for name, value in phrase.fields.items()}
    if phrase.wording == syntax_codes.STRAY_CHARACTER.wording:
        # A character that cannot be seen is no part of a secret, and is hard to find unnamed.
        is_invisible = not text[finding.start].isprintable()
        fields = phrase.fields if is_invisible else {"character": HIDDEN_TEXT, "hint": _QUOTE_IT}
    fix = _masked_fix(finding.fix, text) if finding.fix else None
    return finding._replace(text=Phrase(phrase.wording, **fields), fix=fix)


def _masked_field(name: str, value: object) -> object:
    if name in _OWN_FIELDS or isinstance(value, int):
        return value
    if name == "hint":
        return ""
    if name == "found":
        # A token is either quoted or described, as in "a string".
        return f"'{HIDDEN_TEXT}'" if str(value).startswith("'") else value
    return value if name == "operator" else HIDDEN_TEXT


def _masked_fix(fix: Fix, text: str) -> Fix | None:
    """The fix with edits that leave the user's text where it is. None if it has to repeat it."""
    edits: list[Edit] = []
    for edit in fix.edits:
        if not any(map(str.isalnum, edit.text)):
            edits.append(edit)
        elif around := list(_edits_around(edit, text)):
            edits += around
        else:
            return None
    is_quoting = any(len(edit.text) > 1 and edit.text in fix.title for edit in fix.edits)
    return Fix("Correct it" if is_quoting else fix.title, tuple(edits), fix.safe)


def _edits_around(edit: Edit, text: str) -> Iterator[Edit]:
    """Split an edit that only wraps the old text, or only changes its quotes."""
    for margin in (0, 1):
        start, end = edit.start + margin, edit.end - margin
        if start < end and text[start:end] in edit.text:
            before, _, after = edit.text.partition(text[start:end])
            yield Edit(edit.start, start, before)
            yield Edit(end, edit.end, after)
            return
