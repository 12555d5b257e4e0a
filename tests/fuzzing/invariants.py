"""What must hold for any input. The first byte of an input says what kind it is."""

import os
from collections import Counter
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from unittest import mock

import bicepvm
from bicepvm.diagnostics.diagnostic import origin_of
from bicepvm.ide.workspace import HINTS, Workspace
from bicepvm.project import files
from bicepvm.syntax.formatter import format_text
from bicepvm.text import NotTextError, Source, decode

TEMPLATE, BICEPPARAM, JSON, FORMAT, PROJECT, TESTS = KINDS = range(6)

MAIN = """\
@minLength(2)
param name string = 'edge'
@minValue(1)
@maxValue(65535)
param port int = 514
@allowed(['dev', 'prod'])
param stage string = 'dev'
@secure()
param password string = ''
param site { city: string, racks: int[], tier: ('a' | 'b')? }?
param tags array = []
param extra object = {}
param enabled bool = true
output summary string = '${name}:${port + 1} ${stage} ${site.?city} ${tags} ${extra} ${enabled}'
"""
LIBRARY = """\
@export()
type site = { city: string, racks: int[]? }
@export()
var ports = [514, 601]
@export()
func label(name string, n int) string => '${name}-${n}'
"""
MODULE = """\
param name string = 'p'
resource p 'VirtualMetric/pipelines@2026-09-27' = {
  name: name
  properties: { content: loadTextContent('p.yml') }
}
output id string = p.id
"""
NEIGHBOURS = {
    "main.bicep": MAIN,
    "a.json": '{"a": [1]}',
    "a.txt": "text",
    "bicepvm.toml": "",
    "project/bicepvm.toml": "[build]\nenabled = true\n",
    "project/lib.bicep": LIBRARY,
    "project/m.bicep": MODULE,
    "project/a.json": '{"a": [1]}',
    "project/p.yml": "processors:\n  - uppercase: { field: message }\n",
}
FORMATTED = "0, -1234567, 9223372036854775807, json('-0.125'), json('1e300'), 'é😀', true, [null]"
# This also judges commas and line breaks, which formatting puts right.
LAYOUT_CODES = {"outside-subset"}


class BrokenInvariantError(Exception):
    """The message names the invariant, and tells one failure from another."""


def require(holds, what):
    if not holds:
        raise BrokenInvariantError(what)


@contextmanager
def confined_to(folder):
    """Inputs name files and environment variables. They find only what is set up here."""
    (folder / "project").mkdir(exist_ok=True)
    for name, text in NEIGHBOURS.items():
        (folder / name).write_text(text, encoding="utf-8")

    def open_inside(path, *arguments, **options):
        if not Path(os.path.abspath(path)).is_relative_to(folder):
            raise FileNotFoundError(path)
        return open(path, *arguments, **options)

    with (
        mock.patch.object(files, "open", open_inside, create=True),
        mock.patch.dict(os.environ, {"SET": "value"}, clear=True),
    ):
        yield


def exercise(data, folder):
    kind, content = (data[0] % len(KINDS), data[1:]) if data else (TEMPLATE, b"")
    if kind == FORMAT:
        _format_string(content.decode("utf-8", "replace"))
    elif kind == JSON:
        (folder / "input.json").write_bytes(content)
        values = [folder / "input.json"]
        _sound(bicepvm.check_file(folder / "main.bicep", parameter_files=values))
    elif kind == PROJECT:
        _project(content, folder)
    elif kind == TESTS:
        (folder / "project/input.test.bicep").write_bytes(content)
        # It refuses a file without a test.
        with suppress(bicepvm.InputError):
            _sound(bicepvm.run_tests(folder / "project/input.test.bicep").diagnostics)
    else:
        _file(content, folder / ("input.bicep" if kind == TEMPLATE else "input.bicepparam"))


def _project(content, folder):
    path = folder / "project/input.bicep"
    _file(content, path, is_extended=True)
    try:
        built = bicepvm.build_template(path)
    except bicepvm.TemplateError as refusal:
        _sound(refusal.diagnostics)
    except bicepvm.InputError:
        require(b"test" in content or b"assert" in content, "build refuses a template unread")
    else:
        errors = {each.code for each in bicepvm.check_source(built) if each.severity == "error"}
        require(not errors, f"the backend would refuse a build: {sorted(errors)}")


def quoted(text):
    for plain, escaped in zip("\\'\n\r$", ("\\\\", "\\'", "\\n", "\\r", "\\$"), strict=True):
        text = text.replace(plain, escaped)
    return f"'{text}'"


def _format_string(text):
    try:
        value = bicepvm.evaluate_expression(f"format({quoted(text)}, {FORMATTED})")
    except bicepvm.TemplateError as refusal:
        _sound(refusal.diagnostics)
    else:
        require(isinstance(value, str), "format() gave no string")
    _sound(bicepvm.check_source(f"param now string = utcNow({quoted(text)})"))
    try:
        bicepvm.evaluate_expression(text)
    except bicepvm.TemplateError as refusal:
        _sound(refusal.diagnostics)


def _file(content, path, *, is_extended=False):
    path.write_bytes(content)
    checked = _sound(bicepvm.check_file(path))
    try:
        text = decode(content)
    except NotTextError:
        require(checked, "bytes that are not text pass")
        return
    workspace = Workspace()
    workspace.set_text(str(path), text)
    edited = _sound(workspace.document(str(path)).diagnostics)
    # `check` shows these hints only on request.
    edited = [each for each in edited if each.severity != "info" or each.code not in HINTS]
    same = _compared(checked, is_extended) == _compared(edited, is_extended)
    require(same, f"check and the editor differ: {_difference(checked, edited)}")

    is_parameter_file = path.suffix == ".bicepparam"
    laid_out = partial(format_text, is_parameter_file=is_parameter_file, is_extended=is_extended)
    formatted = laid_out(Source(text, str(path)))
    if formatted is None:
        require(any(each.severity == "error" for each in checked), "fmt refuses what check takes")
    elif formatted != text:
        again = laid_out(Source(formatted, str(path)))
        require(again == formatted, "formatting is not idempotent")
        path.write_bytes(formatted.encode())
        changed = _difference(checked, _sound(bicepvm.check_file(path))) - LAYOUT_CODES
        require(not changed, f"formatting changes the codes: {sorted(changed)}")


def _compared(diagnostics, is_extended):
    # The editor lists a project's further keywords only in a file that has one of them.
    return [
        (each.code, each.range) if is_extended and each.code == "BCP007" else each.to_json()
        for each in diagnostics
    ]


def _difference(first, second):
    before, after = Counter(each.code for each in first), Counter(each.code for each in second)
    return set((before - after) + (after - before))


def _sound(diagnostics):
    for each in diagnostics:
        finding, source = origin_of(each)
        require(each.code != "VM015", each.message)
        require(0 <= finding.start <= finding.end <= len(source.text), f"range of {each.code}")
        for edit in finding.fix.edits if finding.fix else ():
            require(0 <= edit.start <= edit.end <= len(source.text), f"fix of {each.code}")
    return diagnostics
