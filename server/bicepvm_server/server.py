"""The language server's life: it receives messages, queues the work, and publishes diagnostics.

The main thread only reads messages. All else runs on one worker thread, from one queue, so the
analysis needs no locks. Changes and requests keep their order, and checks wait behind them.
"""

import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Event
from typing import Any, BinaryIO

from lsprotocol import types
from pygls import io_
from pygls.exceptions import FeatureRequestError, JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCRequestMessage, LanguageServerProtocol, lsp_method

from bicepvm import __version__
from bicepvm.check.templates import describe_fault, internal_error
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.ide.rename import RenameError
from bicepvm.ide.workspace import Workspace, is_bicep
from bicepvm.model.budget import Cancellation, Cancelled
from bicepvm.text import Span
from bicepvm_server.client import Client
from bicepvm_server.closed_files import ClosedFiles
from bicepvm_server.collector import GarbageCollector
from bicepvm_server.diagnostics import diagnostics_of, to_lsp
from bicepvm_server.features import FEATURES, Feature
from bicepvm_server.files import Files, paths_on_disk
from bicepvm_server.own_requests import OWN_REQUESTS
from bicepvm_server.publisher import Publisher

# An outdated analysis that ends this soon is worth having, as the next one builds on it.
_GRACE_SECONDS = 0.5


class Protocol(LanguageServerProtocol):
    """pygls's protocol, with the two changes that we need."""

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """Leave edits to our handler: pygls also ends lines at U+2028, which editors do not."""
        self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE](params)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """Let a malformed request fail in its handler: pygls would leave it without a reply."""
        try:
            return super().structure_message(data)
        except JsonRpcInvalidParams:
            if "id" not in data or "method" not in data:
                raise
            return JsonRPCRequestMessage(data["id"], data["method"], data["jsonrpc"], None)


class Server(LanguageServer):
    """pygls's thread pool, with a single thread, is the worker and its queue."""

    def __init__(self) -> None:
        super().__init__("bicepvm", __version__, protocol_cls=Protocol, max_workers=1)
        self._files: Files | None = None
        self._is_stopping = False
        # For the main thread: the token of the newest text of each open URI.
        self._cancellations: dict[str, Cancellation] = {}
        # For the worker: the paths that await a check, the most urgent last.
        self._unchecked: list[str] = []
        self._publisher = Publisher(self._send_diagnostics)
        self._closed_files = ClosedFiles(self._queue_closed_files)
        self._config_problems: set[str] = set()
        self._collector = GarbageCollector()
        self._register_handlers()

    def serve(self, reader: BinaryIO, writer: BinaryIO) -> int:
        """Serve until the input ends. At `exit`, pygls raises `SystemExit` with the exit code.

        `writer` must be buffered, which keeps each message whole.
        """
        # pygls logs whole messages, and they hold source text.
        logging.disable()
        self.protocol.set_writer(io_.StdoutWriter(writer))
        try:
            # Not `start_io`, which loses the exit code, and after Ctrl+C waits for more input.
            io_.run(Event(), reader, self.protocol, error_handler=self.report_server_error)
            return 0 if self._is_stopping else 1
        finally:
            self._stop()
            self.thread_pool.shutdown(cancel_futures=True)

    def report_server_error(self, error: Exception, source: object) -> None:
        """Log the error without its message, which pygls would show although it may quote text."""
        if source is not FeatureRequestError:
            _log_fault("handling a message", error)

    def _register_handlers(self) -> None:
        notifications: dict[str, Callable[[Files, Any], list[str]]] = {
            types.TEXT_DOCUMENT_DID_SAVE: Files.save,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: Files.change_on_disk,
            types.WORKSPACE_DID_CHANGE_CONFIGURATION: self._configure,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: Files.change_roots,
        }
        for method, change in notifications.items():
            self.feature(method)(partial(self._queue_change, change))
        self.feature(types.TEXT_DOCUMENT_DID_OPEN)(partial(self._queue_edit, Files.open))
        self.feature(types.TEXT_DOCUMENT_DID_CHANGE)(partial(self._queue_edit, Files.change))
        self.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: self._queue_close(params))
        self.feature(types.INITIALIZE)(lambda params: self._initialize(params))
        self.feature(types.INITIALIZED)(lambda _: self._watch_files())
        self.feature(types.SHUTDOWN)(lambda _: self._stop())
        for feature in (*FEATURES, *OWN_REQUESTS):
            on_worker = self.thread()(partial(self._answer, feature))
            self.feature(feature.method, feature.options)(on_worker)

    # On the main thread.

    def _initialize(self, params: types.InitializeParams) -> None:
        if self._files is not None:
            code = types.ErrorCodes.InvalidRequest
            raise JsonRpcException("The server is initialized already.", code)
        client = Client(params, self.workspace.position_encoding or "utf-16", self._warn)
        if not client.takes_code_actions:
            # LSP allows these options only for an editor that takes code action literals.
            del self.protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION]
        folders = [each.uri for each in params.workspace_folders or ()]
        self._files = Files(client, Workspace(paths_on_disk(folders or [params.root_uri or ""])))
        self._files.configure(params.initialization_options)

    def _watch_files(self) -> None:
        if self._files is not None and self._files.client.watches_files:
            # A parameter file may load a file of any name, and a folder may be renamed.
            watchers = [types.FileSystemWatcher("**/*")]
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
            method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
            registration = types.Registration("bicepvm.files", method, options)
            self.client_register_capability(types.RegistrationParams([registration]))

    def _stop(self) -> None:
        self._is_stopping = True
        for cancellation in self._cancellations.values():
            cancellation.request()

    def _queue_edit(self, edit: Callable[..., list[str]], params: Any) -> None:
        uri = params.text_document.uri
        if uri in self._cancellations:
            self._cancellations[uri].request(_GRACE_SECONDS)
        self._cancellations[uri] = Cancellation()
        self._queue_change(partial(edit, cancellation=self._cancellations[uri]), params)

    def _queue_close(self, params: types.DidCloseTextDocumentParams) -> None:
        if cancellation := self._cancellations.pop(params.text_document.uri, None):
            cancellation.request()
        self._queue_change(self._close, params)

    def _queue_change(self, change: Callable[[Files, Any], list[str]], params: Any) -> None:
        if self._files is not None:
            self.thread_pool.submit(self._apply, change, self._files, params)

    def _queue_closed_files(self) -> None:
        """Called by a timer, which may outlast the worker."""
        with suppress(RuntimeError):
            self._queue_change(self._closed_files_due, None)

    # On the worker.

    def _apply(self, change: Callable[[Files, Any], list[str]], files: Files, params: Any) -> None:
        try:
            affected = change(files, params)
        except Exception as fault:
            _log_fault("applying a change", fault)
            return
        if files.changed:
            self._closed_files.note(files.changed)
            files.changed = []
        if affected and not self._unchecked:
            self.thread_pool.submit(self._check_next, files)
        for path in reversed(affected):
            if path in self._unchecked:
                self._unchecked.remove(path)
            self._unchecked.append(path)

    def _close(self, files: Files, params: types.DidCloseTextDocumentParams) -> list[str]:
        file = files.find(params.text_document.uri)
        affected = files.close(params)
        if file is not None:
            is_in_project = files.workspace.config(file.path)[0].path is not None
            if is_in_project and is_bicep(file.path) and file.path in self._publisher.owners:
                # Closing a file does not mend it, so what is saved is checked again.
                self._closed_files.note_closed(file.path)
            self._publisher.replace(file.path, {file.uri: []})
            if file.path in self._unchecked:
                self._unchecked.remove(file.path)
        self._collector.collect()
        return affected

    def _closed_files_due(self, files: Files, _: None) -> list[str]:
        return self._closed_files.take(files, self._publisher.owners)

    def _configure(self, files: Files, params: types.DidChangeConfigurationParams) -> list[str]:
        affected = files.configure(params.settings)
        if affected and files.client.capability("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)
        return affected

    def _answer(self, feature: Feature, params: Any) -> Any:
        files = self._files
        if files is None:
            raise JsonRpcException("Send initialize first.", types.ErrorCodes.ServerNotInitialized)
        try:
            return feature.answer(files, params)
        except Cancelled:
            code = types.LSPErrorCodes.ContentModified
            raise JsonRpcException("The file has changed since.", code) from None
        except (RenameError, InputError, TemplateError) as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None
        except Exception as fault:
            message = _log_fault(feature.method, fault)
            raise JsonRpcException(message, types.ErrorCodes.InternalError) from None
        finally:
            self._collector.collect_if_due()

    def _check_next(self, files: Files) -> None:
        """Check one file. The next goes to the end of the queue, behind what came in meanwhile."""
        try:
            if self._unchecked:
                self._check(files, self._unchecked.pop())
        finally:
            if self._unchecked:
                self.thread_pool.submit(self._check_next, files)
            self._collector.collect_if_due()

    def _check(self, files: Files, path: str) -> None:
        file = files.by_path.get(path)
        # Skipping an outdated text makes a burst of typing cost one check, without a delay.
        if file is not None and file.is_outdated:
            return
        try:
            if file is not None and is_bicep(path):
                self._show_config_problem(files.workspace.config(path)[1])
            found = diagnostics_of(files, path)
        except Cancelled:
            return
        except Exception as fault:
            found = {}
            # A closed file may be gone, or no longer be text.
            if file is not None:
                start = file.positions.range(Span(0, 0))
                found[file.uri] = [to_lsp(files, internal_error(path, fault), start)]
        if file is None:
            self._publisher.replace(path, found)
        elif not file.is_outdated:
            self._publisher.replace(path, {file.uri: [], **found}, {file.uri: file.version})

    def _send_diagnostics(self, params: types.PublishDiagnosticsParams) -> None:
        if not self._is_stopping:
            self.text_document_publish_diagnostics(params)

    def _show_config_problem(self, problem: str | None) -> None:
        if problem is not None and problem not in self._config_problems:
            self._config_problems.add(problem)
            self._warn(f"{problem} Until then, bicepvm checks without its settings.")

    def _warn(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))


def _log_fault(activity: str, fault: Exception) -> str:
    """Write a fault of ours to the editor's log, without any source text. Returns the line."""
    message = f"bicepvm failed at {activity}: {describe_fault(fault)}."
    print(message, file=sys.stderr, flush=True)
    return message
