"""Sends diagnostics to the editor. Several files may each find some in one that they share."""

from collections.abc import Callable, Mapping

from lsprotocol import types

Found = Mapping[str, list[types.Diagnostic]]


class Publisher:
    """Keeps what the check of each file has found, by the URIs of the files that it lies in."""

    def __init__(self, send: Callable[[types.PublishDiagnosticsParams], None]) -> None:
        self._send = send
        self._found: dict[str, Found] = {}

    @property
    def owners(self) -> list[str]:
        """The paths of the files whose checks have found something."""
        return list(self._found)

    def replace(self, owner: str, found: Found, versions: Mapping[str, int] | None = None) -> None:
        """Replace what the file at the path `owner` has found. Each URI in `found` is sent."""
        before = self._found.pop(owner, {})
        if any(found.values()):
            self._found[owner] = {uri: each for uri, each in found.items() if each}
        for uri in dict.fromkeys([*found, *before]):
            of_all = (each for files in self._found.values() for each in files.get(uri, []))
            distinct = {(each.code, str(each.range), each.message): each for each in of_all}
            version = versions.get(uri) if versions else None
            self._send(types.PublishDiagnosticsParams(uri, list(distinct.values()), version))
