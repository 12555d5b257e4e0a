"""The server's life: it reads messages, hands them to the worker, and publishes diagnostics."""

import logging
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event
from typing import Any, BinaryIO

from lsprotocol import types
from pygls import io_
from pygls.exceptions import JsonRpcException
from pygls.server import JsonRPCServer

from bicepvm import __version__
from bicepvm.check.checking import describe_fault, internal_error
from bicepvm_server.client import Client
from bicepvm_server.diagnostics import diagnostics_of, shown
from bicepvm_server.features import FEATURES, Feature, capabilities
from bicepvm_server.files import Files, OpenFile
from bicepvm_server.positions import Json
from bicepvm_server.protocol import PlainProtocol, plain_converter
from bicepvm_server.worker import Worker

# Templates, configurations, and what parameter files usually load.
_WATCHED_SUFFIXES = ("bicep", "bicepparam", "toml", "yaml", "yml", "json", "csv", "txt")


class Server(JsonRPCServer):
    def __init__(self) -> None:
        super().__init__(PlainProtocol, plain_converter)
        self._worker = Worker(self._check_next)
        self._stopped = Event()
        self._is_shut_down = False
        self._files: Files | None = None
        self._config_problems: set[str] = set()
        # The newest version of each open URI. The worker may still be at an older one.
        self._versions_read: dict[str, int] = {}
        self._register()

    @property
    def thread_pool(self) -> ThreadPoolExecutor:
        return self._worker

    def serve(self, reader: BinaryIO, writer: BinaryIO) -> int:
        """Returns the exit code. `writer` must be buffered, which keeps each message whole."""
        # pygls logs whole messages, and they hold source text.
        logging.disable()
        self.protocol.set_writer(io_.StdoutWriter(writer))
        self._worker.start()
        io_.run(self._stopped, reader, self.protocol, error_handler=self.report_server_error)
        return 0 if self._is_shut_down else 1

    def report_server_error(self, error: Exception, source: object) -> None:
        if not isinstance(error, JsonRpcException):
            _log("reading a message", error)

    def _register(self) -> None:
        self.feature(types.INITIALIZE)(lambda params: self._initialize(params))
        self.feature(types.INITIALIZED)(lambda _: self._watch_files())
        self.feature(types.SHUTDOWN)(lambda _: self._shut_down())
        self.feature(types.EXIT)(lambda _: self._stopped.set())
        self._on(types.TEXT_DOCUMENT_DID_OPEN, Files.open)
        self._on(types.TEXT_DOCUMENT_DID_CHANGE, Files.change)
        self._on(types.TEXT_DOCUMENT_DID_SAVE, Files.save)
        self._on(types.TEXT_DOCUMENT_DID_CLOSE, self._close)
        self._on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, Files.change_on_disk)
        self._on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, Files.change_roots)
        for feature in FEATURES:
            self._offer(feature)

    def _on(self, method: str, apply: Callable[[Files, Json], None]) -> None:
        def run(files: Files, params: Json) -> None:
            try:
                apply(files, params)
            except Exception as fault:
                _log(method, fault)

        def receive(params: Json) -> None:
            if self._files is None or self._is_shut_down:
                return
            item = params.get("textDocument", {})
            if method == types.TEXT_DOCUMENT_DID_CLOSE:
                self._versions_read.pop(item["uri"], None)
            elif method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE):
                self._versions_read[item["uri"]] = item["version"]
            self._worker.submit(run, self._files, params)

        self.feature(method)(receive)

    def _offer(self, feature: Feature) -> None:
        def answer(params: Json) -> Any:
            if self._files is None:
                raise _refusal(types.ErrorCodes.ServerNotInitialized, "Send initialize first.")
            if self._is_shut_down:
                raise _refusal(types.ErrorCodes.InvalidRequest, "The server is shutting down.")
            try:
                return self._answer(feature, self._files, params)
            except JsonRpcException:
                raise
            except Exception as fault:
                message = _log(feature.method, fault)
            raise _refusal(types.ErrorCodes.InternalError, message)

        self.thread()(self.feature(feature.method)(answer))

    def _answer(self, feature: Feature, files: Files, params: Json) -> Any:
        if feature.is_for_workspace:
            return feature.answer(files, params)
        file = files.find(params["textDocument"]["uri"])
        if file is None or files.workspace.is_excluded(file.path):
            return None
        if feature.is_asked_again and self._is_stale(file):
            raise _refusal(types.LSPErrorCodes.ContentModified, "The file has changed since.")
        return feature.answer(files, file, params)

    def _is_stale(self, file: OpenFile) -> bool:
        return self._versions_read.get(file.uri) != file.version

    def _initialize(self, params: Json) -> Json:
        if self._files is not None:
            raise _refusal(types.ErrorCodes.InvalidRequest, "The server is initialized already.")
        client = Client(params)
        offered = capabilities(client)
        self._files = Files(client)
        return {"capabilities": offered, "serverInfo": {"name": "bicepvm", "version": __version__}}

    def _watch_files(self) -> None:
        if self._files is not None and self._files.client.watches_files:
            watchers = [{"globPattern": f"**/*.{each}"} for each in _WATCHED_SUFFIXES]
            registration = {
                "id": "bicepvm.files",
                "method": types.WORKSPACE_DID_CHANGE_WATCHED_FILES,
                "registerOptions": {"watchers": watchers},
            }
            self.protocol.send_request(
                types.CLIENT_REGISTER_CAPABILITY, {"registrations": [registration]}
            )

    def _shut_down(self) -> None:
        self._is_shut_down = True

    def _close(self, files: Files, params: Json) -> None:
        files.close(params)
        cleared = {"uri": params["textDocument"]["uri"], "diagnostics": []}
        self._notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, cleared)

    def _check_next(self) -> bool:
        """Called only when no edit waits, so a burst of typing costs one check and no delay."""
        files = self._files
        if files is None or self._is_shut_down or not files.unchecked:
            return False
        file = files.by_path[files.unchecked.pop(0)]
        try:
            self._show_config_problem(files.workspace.config(file.path)[1])
            found = diagnostics_of(files, file)
        except Exception as fault:
            found = [shown(internal_error(file.path, fault), file)]
        if not self._is_stale(file):
            published = {"uri": file.uri, "version": file.version, "diagnostics": found}
            self._notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, published)
        return True

    def _show_config_problem(self, problem: str | None) -> None:
        if problem is not None and problem not in self._config_problems:
            self._config_problems.add(problem)
            message = f"{problem} Until then, bicepvm uses its default settings."
            shown_message = {"type": types.MessageType.Warning, "message": message}
            self._notify(types.WINDOW_SHOW_MESSAGE, shown_message)

    def _notify(self, method: str, params: Json) -> None:
        # The editor has gone, which the main thread is about to find too.
        with suppress(BrokenPipeError):
            self.protocol.notify(method, params)


def _refusal(code: int, message: str) -> JsonRpcException:
    return JsonRpcException(message=message, code=code)


def _log(activity: str, fault: Exception) -> str:
    message = f"bicepvm failed at {activity}: {describe_fault(fault)}."
    print(message, file=sys.stderr, flush=True)
    return message
