"""The server's life: it reads messages, hands them to the worker, and publishes diagnostics."""

import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from threading import Event, Thread
from typing import Any, BinaryIO

from lsprotocol import types
from pygls import io_
from pygls.exceptions import JsonRpcException
from pygls.server import JsonRPCServer

from bicepvm import __version__
from bicepvm.check.templates import internal_error
from bicepvm.ide.workspace import Workspace
from bicepvm_server.client import Client
from bicepvm_server.diagnostics import diagnostics_of, shown
from bicepvm_server.features import FEATURES, Feature, capabilities
from bicepvm_server.files import Files, OpenFile
from bicepvm_server.positions import Json
from bicepvm_server.protocol import PlainProtocol, plain_converter
from bicepvm_server.replies import Reply, failure, log, outdated, refusal
from bicepvm_server.worker import Worker

# Templates, configurations, and what parameter files usually load.
_WATCHED_SUFFIXES = ("bicep", "bicepparam", "toml", "yaml", "yml", "json", "csv", "txt")


class Server(JsonRPCServer):
    def __init__(self) -> None:
        super().__init__(PlainProtocol, plain_converter)
        self._worker = Worker()
        self._stopped = Event()
        self._is_shut_down = False
        self._files: Files | None = None
        self._config_problems: set[str] = set()
        # The newest version of each open URI. The worker may still be at an older one.
        self._versions_read: dict[str, int] = {}
        self._register()

    def serve(self, reader: BinaryIO, writer: BinaryIO) -> int:
        """Call it on the main thread. Returns the exit code.

        `writer` must be buffered, which keeps each message whole.
        """
        # pygls logs whole messages, and they hold source text.
        logging.disable()
        self.protocol.set_writer(io_.StdoutWriter(writer))
        Thread(target=self._read, args=[reader], name="reader", daemon=True).start()
        self._worker.run()
        return 0 if self._is_shut_down else 1

    def _read(self, reader: BinaryIO) -> None:
        try:
            io_.run(self._stopped, reader, self.protocol, error_handler=self.report_server_error)
        finally:
            self._worker.stop()

    def report_server_error(self, error: Exception, source: object) -> None:
        if not isinstance(error, JsonRpcException):
            log("reading a message", error)

    def _register(self) -> None:
        self.feature(types.INITIALIZE)(lambda params: self._initialize(params))
        self.feature(types.INITIALIZED)(lambda _: self._watch_files())
        self.feature(types.SHUTDOWN)(lambda _: self._shut_down())
        self.feature(types.EXIT)(lambda _: self._stopped.set())
        self._on_edit(types.TEXT_DOCUMENT_DID_OPEN, Files.open)
        self._on_edit(types.TEXT_DOCUMENT_DID_CHANGE, Files.change)
        self._on_edit(types.TEXT_DOCUMENT_DID_CLOSE, self._close)
        self._on(types.TEXT_DOCUMENT_DID_SAVE, Files.save)
        self._on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, Files.change_on_disk)
        self._on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, Files.change_roots)
        for feature in FEATURES:
            self._offer(feature)

    def _on(self, method: str, apply: Callable[[Files, Json], None]) -> None:
        def receive(params: Json) -> None:
            if self._files is not None and not self._is_shut_down:
                self._change(method, partial(apply, self._files, params))

        self.feature(method)(receive)

    def _on_edit(self, method: str, apply: Callable[[Files, str, Json], None]) -> None:
        def receive(params: Json) -> None:
            if self._files is None or self._is_shut_down:
                return
            item = params["textDocument"]
            if method == types.TEXT_DOCUMENT_DID_OPEN:
                self._files.name_unsaved(item)
            if method == types.TEXT_DOCUMENT_DID_CLOSE:
                self._versions_read.pop(item["uri"], None)
            else:
                self._versions_read[item["uri"]] = item["version"]
            path = self._files.path_of(item["uri"])
            self._change(method, partial(apply, self._files, path, params))

        self.feature(method)(receive)

    def _change(self, method: str, apply: Callable[[], None]) -> None:
        def run() -> None:
            try:
                apply()
            except Exception as fault:
                log(method, fault)

        self._worker.submit(run)

    def _offer(self, feature: Feature) -> None:
        def receive(params: Json) -> Future[Any]:
            files = self._files
            if files is None:
                raise refusal(types.ErrorCodes.ServerNotInitialized, "Send initialize first.")
            if self._is_shut_down:
                raise refusal(types.ErrorCodes.InvalidRequest, "The server is shutting down.")
            reply = Reply(feature.method)
            try:
                path = (
                    "" if feature.is_for_workspace else files.path_of(params["textDocument"]["uri"])
                )
            except Exception as fault:
                raise failure(feature.method, fault) from None
            answer = partial(self._answer, feature, files, path, params)
            self._worker.submit(partial(reply.give, answer))
            return reply.future

        self.feature(feature.method)(receive)

    def _answer(self, feature: Feature, files: Files, path: str, params: Json) -> Any:
        if feature.is_for_workspace:
            return feature.answer(files, params)
        file = files.by_path.get(path)
        if file is None or files.workspace.is_excluded(path):
            return None
        if feature.is_asked_again and self._is_stale(file):
            raise outdated()
        return feature.answer(files, file, params)

    def _is_stale(self, file: OpenFile) -> bool:
        return self._versions_read.get(file.uri) != file.version

    def _initialize(self, params: Json) -> Json:
        if self._files is not None:
            raise refusal(types.ErrorCodes.InvalidRequest, "The server is initialized already.")
        client = Client(params)
        offered = capabilities(client)
        self._files = Files(client, Workspace(client.roots), self._check_soon)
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

    def _close(self, files: Files, path: str, params: Json) -> None:
        files.close(path)
        self._worker.collector.collect_soon()
        cleared = {"uri": params["textDocument"]["uri"], "diagnostics": []}
        self._notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, cleared)

    def _check_soon(self, path: str) -> None:
        self._worker.submit_check(path, partial(self._check, path))

    def _check(self, path: str) -> None:
        """Runs only when no edit waits, so a burst of typing costs one check and no delay."""
        files = self._files
        if files is None or self._is_shut_down or path not in files.by_path:
            return
        file = files.by_path[path]
        try:
            self._show_config_problem(files.workspace.config(file.path)[1])
            found = diagnostics_of(files, file)
        except Exception as fault:
            found = [shown(internal_error(file.path, fault), file)]
        if not self._is_stale(file) and not self._is_shut_down:
            published = {"uri": file.uri, "version": file.version, "diagnostics": found}
            self._notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, published)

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
