"""The four functions that load a file."""

import base64
import os
from collections.abc import Callable
from typing import Any

from bicepvm import limits
from bicepvm.diagnostics import build_codes as codes
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.diagnostics.finding import Finding, Message, Severity
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.embedded.yaml_values import parse_yaml
from bicepvm.functions.json_text import parse_json
from bicepvm.functions.registry import Context, FunctionTable, Parameter
from bicepvm.model import kinds, types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.plain import from_plain, to_plain
from bicepvm.model.values import Value
from bicepvm.project.files import Reader, beside, file_identity, most_bytes, read_bytes, source_of
from bicepvm.text import LoadedSource, Spanned, listing

ENCODINGS = {
    "utf-8": "utf-8-sig",
    "utf-16": "utf-16",
    "utf-16BE": "utf-16-be",
    "iso-8859-1": "latin-1",
    "us-ascii": "ascii",
}
_PATH = Parameter("path", kinds.STRING)
_JSON_PATH = Parameter("jsonPath", kinds.STRING, optional=True)
_ENCODING = Parameter("encoding", kinds.STRING, optional=True)


class FileError(EvaluationError):
    """A file cannot be used. `message` has its code."""

    def __init__(self, message: Message, **fields: object) -> None:
        super().__init__(Phrase(message.wording, **fields))
        self.message = message

    def at(self, span: Spanned) -> Finding:
        return Finding(self.message.code.id, Severity.ERROR, self.reason, span.start, span.end)


class Files:
    """Reads the files that one template leads to. `paths` has each that was asked for.

    With a `root`, no path may leave that folder.
    """

    def __init__(self, read: Reader, root: str | None, most: int = limits.TEMPLATE_BYTES) -> None:
        self._read, self.root, self._most = read, root, most
        self.paths: set[str] = set()
        self._texts: dict[tuple[str, str], LoadedSource] = {}
        self._encoded: dict[str, str] = {}
        self._bytes_left = limits.PROJECT_BYTES + most

    def resolve(self, anchor: str, written: str) -> str:
        """The path that the file `anchor` means. Raises `FileError`."""
        path = beside(anchor, written)
        if self.root is not None:
            if "\\" in written:
                raise FileError(codes.BACKSLASH)
            if written.startswith("/") or os.path.isabs(written):
                raise FileError(codes.ABSOLUTE_PATH)
            top = os.path.join(file_identity(self.root), "")
            if not os.path.join(file_identity(path), "").startswith(top):
                raise FileError(codes.OUTSIDE_PROJECT, root=self.root)
        self.paths.add(path)
        return path

    def _data(self, path: str) -> bytes:
        try:
            data = read_bytes(path, most_bytes(self._most), "file", self._read)
        except InputError as error:
            raise FileError(codes.UNREADABLE, reason=str(error)) from None
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            limit = limits.PROJECT_BYTES // limits.MIB
            reason = f"With {path}, the files of this template are larger than {limit} MiB."
            raise FileError(codes.UNREADABLE, reason=reason)
        return data

    def base64(self, path: str) -> str:
        if path not in self._encoded:
            data = self._data(path)
            if len(data) > self._most:
                reason = f"{path} is larger than the limit of {self._most // limits.MIB} MiB."
                raise FileError(codes.UNREADABLE, reason=reason)
            self._encoded[path] = base64.b64encode(data).decode()
        return self._encoded[path]

    def text(self, path: str, encoding: str = "utf-8") -> LoadedSource:
        if (path, encoding) not in self._texts:
            self._texts[path, encoding] = LoadedSource(self.decoded(path, encoding), path)
        return self._texts[path, encoding]

    def decoded(self, path: str, encoding: str = "utf-8") -> str:
        if encoding not in ENCODINGS:
            raise FileError(codes.WRONG_ENCODING, known=listing(list(map(repr, ENCODINGS)), "or"))
        data = self._data(path)
        try:
            if encoding != "utf-8":
                data = data.decode(ENCODINGS[encoding]).removeprefix("\ufeff").encode()
            return source_of(data, path, self._most, "file").text
        except TemplateError as error:
            raise FileError(
                codes.UNREADABLE, reason=f"{path}: {error.diagnostics[0].message}"
            ) from None
        except UnicodeError:
            raise FileError(codes.UNREADABLE, reason=f"{path} is not in {encoding}.") from None


def load_functions(files: Files, anchor: str, hand_on: Callable[[Value], Value]) -> FunctionTable:
    """The functions as the file `anchor` has them. Each result goes through `hand_on`."""
    table = FunctionTable()

    def text(context: Context, written: str, encoding: str) -> LoadedSource:
        source = files.text(files.resolve(anchor, written), encoding)
        context.budget.spend(100 + len(source.text) // limits.CHARACTERS_PER_STEP)
        return source

    def parsed(source: LoadedSource, form: str, parse: Callable[[str], Value], query: str) -> Value:
        try:
            value = parse(source.text)
        except EvaluationError as error:
            raise FileError(
                codes.MALFORMED, path=source.path, form=form, reason=error.reason
            ) from None
        return hand_on(_selected(value, query, source.path) if query else value)

    @table.declare(
        "loadTextContent",
        _PATH,
        _ENCODING,
        summary="The text of a file. The path is relative to this file.",
        example="contains(loadTextContent('parse.yaml'), 'processors')",
        returns=types.STRING,
    )
    def load_text(context: Context, path: str, encoding: str = "utf-8") -> Value:
        return hand_on(text(context, path, encoding).text)

    @table.declare(
        "loadJsonContent",
        _PATH,
        _JSON_PATH,
        _ENCODING,
        summary="The value in a JSON file, or the part that a JSONPath selects.",
        example="loadJsonContent('ports.json') == [514]",
    )
    def load_json(context: Context, path: str, query: str = "", encoding: str = "utf-8") -> Value:
        source = text(context, path, encoding)
        return parsed(source, "JSON", lambda each: parse_json(each, context.budget), query)

    @table.declare(
        "loadYamlContent",
        _PATH,
        _JSON_PATH,
        _ENCODING,
        summary="The value in a YAML file, or the part that a JSONPath selects.",
        example="loadYamlContent('ports.json', '$[0]') == 514",
    )
    def load_yaml(context: Context, path: str, query: str = "", encoding: str = "utf-8") -> Value:
        source = text(context, path, encoding)
        return parsed(source, "YAML", lambda each: from_plain(parse_yaml(each)), query)

    @table.declare(
        "loadFileAsBase64",
        _PATH,
        summary="The bytes of a file, in base64.",
        example="json(base64ToString(loadFileAsBase64('ports.json'))) == [514]",
        returns=types.STRING,
    )
    def load_base64(context: Context, path: str) -> Value:
        return hand_on(files.base64(files.resolve(anchor, path)))

    return table


def _selected(value: Value, query: str, path: str) -> Value:
    """One match is that value, and several are an array."""
    import jsonpath  # Slow to import, and seldom needed.

    data: Any = to_plain(value)
    try:
        found = jsonpath.findall(query, data) if isinstance(data, dict | list) else []
    except (jsonpath.JSONPathError, RecursionError):
        found = []
    if not found:
        raise FileError(codes.NOTHING_SELECTED, path=path)
    return from_plain(found[0] if len(found) == 1 else found)
