"""Source text in which `$0` marks the cursor."""

from bicepvm.ide.workspace import Workspace

TEMPLATE = "/no-such-folder/main.bicep"
PARAMETERS = "/no-such-folder/main.bicepparam"
USING = "using 'main.bicep'\n"


def opened(template, parameters=None):
    """The workspace, and the path and the offset of the cursor."""
    workspace, cursor = Workspace(), (TEMPLATE, 0)
    for path, text in ((TEMPLATE, template), (PARAMETERS, parameters)):
        if text is not None:
            workspace.set_text(path, text.replace("$0", ""))
            cursor = (path, text.index("$0")) if "$0" in text else cursor
    return workspace, *cursor


def at_cursor(template, parameters=None):
    workspace, path, offset = opened(template, parameters)
    return workspace.document(path), offset


def document_of(template):
    return at_cursor(template)[0]


def marked(locations):
    """The line of each location, with the span between « and »."""
    lines = []
    for source, (start, end) in locations:
        line, text = source.line_span(source.line_of(start)), source.text
        lines.append(f"{text[line.start : start]}«{text[start:end]}»{text[end : line.end]}".strip())
    return lines


def resource(body, tail="devices", symbol="r", head="", foot=""):
    return f"resource {symbol} 'VirtualMetric/{tail}@2026-09-27' = {head}{{\n{body}\n}}{foot}\n"


def edited(text, edits):
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text
