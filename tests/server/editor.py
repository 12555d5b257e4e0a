"""An editor, played by pytest-lsp, with the real server in a process of its own."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager

from lsprotocol import types
from pygls.uris import from_fs_path
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

COMMAND = [sys.executable, "-m", "bicepvm", "lsp", "--stdio"]
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
PATIENCE = 60


def uri_of(path):
    """As the server spells a file that is not open: on Windows, with a small drive letter."""
    return from_fs_path(str(path))


class Editor(LanguageClient):
    def __init__(self):
        super().__init__()
        self.texts, self.versions, self.published, self.registrations = {}, {}, {}, []
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self._inbox(params.uri).put_nowait(params)
        )
        self.feature(types.WINDOW_SHOW_MESSAGE)(lambda params: self.messages.append(params))
        self.feature(types.CLIENT_REGISTER_CAPABILITY)(
            lambda params: self.registrations.extend(params.registrations)
        )

    def _inbox(self, uri):
        return self.published.setdefault(uri, asyncio.Queue())

    def _typed(self, method, params):
        return self.protocol._converter.structure(params, types.METHOD_TO_TYPES[method][2])

    def tell(self, method, **params):
        self.protocol.notify(method, self._typed(method, params))

    async def request(self, method, **params):
        answer = self.protocol.send_request_async(method, self._typed(method, params))
        return await asyncio.wait_for(answer, PATIENCE)

    async def ask(self, feature, uri, before=None, **params):
        """The cursor stands before the last occurrence of `before`."""
        if before is not None:
            params["position"] = self.position(uri, self.texts[uri].rindex(before))
        return await self.request(f"textDocument/{feature}", textDocument={"uri": uri}, **params)

    def open(self, where, text, language="bicep"):
        uri = where if isinstance(where, str) else where.as_uri()
        self.texts[uri], self.versions[uri] = text, 1
        item = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.tell(types.TEXT_DOCUMENT_DID_OPEN, textDocument=item)
        return uri

    def edit(self, uri, start, end, text):
        change = {"range": self.range(uri, start, end), "text": text}
        self.texts[uri] = self.texts[uri][:start] + text + self.texts[uri][end:]
        self.versions[uri] += 1
        item = {"uri": uri, "version": self.versions[uri]}
        self.tell(types.TEXT_DOCUMENT_DID_CHANGE, textDocument=item, contentChanges=[change])

    def replace(self, uri, old, new):
        start = self.texts[uri].rindex(old)
        self.edit(uri, start, start + len(old), new)

    def close(self, uri):
        del self.texts[uri]
        self.tell(types.TEXT_DOCUMENT_DID_CLOSE, textDocument={"uri": uri})

    def touch(self, path, text):
        path.write_bytes(text.encode())
        change = {"uri": path.as_uri(), "type": 2}
        self.tell(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, changes=[change])

    async def next_published(self, uri):
        return await asyncio.wait_for(self._inbox(uri).get(), PATIENCE)

    async def problems(self, uri):
        """The next that are published for the current version."""
        while (published := await self.next_published(uri)).version != self.versions[uri]:
            pass
        return list(published.diagnostics)

    async def codes(self, uri):
        return [each.code for each in await self.problems(uri)]

    def position(self, uri, offset):
        lines = re.split(r"\r\n|\r|\n", self.texts[uri][:offset])
        codec, unit = CODECS[self.offered.position_encoding]
        return {"line": len(lines) - 1, "character": len(lines[-1].encode(codec)) // unit}

    def range(self, uri, start=0, end=None):
        return {"start": self.position(uri, start), "end": self.position(uri, end)}

    def offset(self, uri, position):
        lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", self.texts[uri])
        codec, unit = CODECS[self.offered.position_encoding]
        head = lines[position.line].encode(codec)[: position.character * unit].decode(codec)
        return sum(map(len, lines[: position.line])) + len(head)

    def text_at(self, uri, range_):
        return self.texts[uri][self.offset(uri, range_.start) : self.offset(uri, range_.end)]

    def applied(self, uri, edits):
        text = self.texts[uri]
        for edit in sorted(edits, key=lambda each: each.range.start, reverse=True):
            start, end = self.offset(uri, edit.range.start), self.offset(uri, edit.range.end)
            text = text[:start] + edit.new_text + text[end:]
        return text


@asynccontextmanager
async def started(cache, name="Visual Studio Code", encoding=None, command=COMMAND):
    """Any other name is an editor that can do nothing optional."""
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
    editor = await ClientServerConfig(command, Editor, environment).start()
    is_vs_code = name == "Visual Studio Code"
    abilities = (
        client_capabilities("visual-studio-code") if is_vs_code else types.ClientCapabilities()
    )
    if encoding:
        abilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    params = types.InitializeParams(abilities, client_info=types.ClientInfo(name))
    editor.offered = (await editor.initialize_session(params)).capabilities
    try:
        yield editor
    finally:
        await asyncio.wait_for(editor.shutdown_session(), PATIENCE)
        await editor.stop()
