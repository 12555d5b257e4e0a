"""The workspace as jobs that interrupt each other may use it."""

from bicepvm.ide.document import Document, ParameterDocument, TemplateDocument
from bicepvm.ide.workspace import Workspace
from bicepvm.text import Source
from bicepvm_server.worker import Worker


class SharedWorkspace(Workspace):
    """A draft is a template that is bound and typed, and whose evaluation is under way."""

    def __init__(self, roots: list[str], worker: Worker) -> None:
        super().__init__(roots)
        self._worker = worker
        self._drafts: dict[str, TemplateDocument] = {}

    def source(self, path: str) -> Source:
        self._worker.read(path)
        return super().source(path)

    def document(self, path: str) -> Document:
        self._worker.read(path)
        found = super().document(path)
        if path in self._texts and path not in self._drafts:
            self._worker.current.documents[path] = found
        if isinstance(found, ParameterDocument) and found.template is not None:
            self._worker.read(found.template.path)
        return found

    def _analyse(self, path: str) -> Document:
        job = self._worker.current
        # A second analysis, after a change on disk, would use up the one that the job holds.
        if path in job.documents:
            return job.documents[path]
        # A parameter file's analysis is kept, so it must not rest on a draft.
        if job.takes_drafts and job.path == path and path in self._drafts:
            return self._drafts[path]
        self._worker.read_alone(path)
        try:
            return super()._analyse(path)
        finally:
            self._drafts.pop(path, None)

    def _on_draft(self, draft: TemplateDocument) -> None:
        self._drafts[draft.path] = draft
        self._worker.retry(draft.path)
