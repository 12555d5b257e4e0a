"""Which files of a folder are roots, and which roots a changed file belongs to."""

from collections.abc import Iterable
from contextlib import suppress

from bicepvm import graphs, limits
from bicepvm.binding.references import FILE_FUNCTIONS
from bicepvm.diagnostics.diagnostic import BicepvmError
from bicepvm.project.config import ConfigFinder
from bicepvm.project.files import beside, file_identity, is_parameter_file, read_source
from bicepvm.syntax import tokens
from bicepvm.syntax.lexer import tokenize
from bicepvm.syntax.parser import is_test_file

_BEFORE_A_PATH = ("using", "extends", "from")


class FileGraph:
    """What each file names: its template, base, modules, imports and loaded files.

    It is read from the tokens, which is quick, and works on a file that has mistakes.
    `always_builds`: also follow the paths in a template whose project has not opted in.
    """

    def __init__(
        self, paths: Iterable[str], configs: ConfigFinder, *, always_builds: bool = False
    ) -> None:
        self._configs, self._always_builds = configs, always_builds
        self._paths = {file_identity(each): each for each in paths}
        self._named: dict[str, list[str]] = {}
        # The files that load one whose path is computed, and so may be any.
        self._open_ended: set[str] = set()

    def roots(self) -> list[str]:
        """Without the modules, libraries and bases, which are checked with their users."""
        used = set()
        for identity, path in self._paths.items():
            is_parameters = is_parameter_file(path)
            used |= {e for e in self._names_of(identity) if is_parameter_file(e) == is_parameters}
        roots = self._paths.keys() - used
        # Files that only name each other are checked too.
        reached = set(graphs.reachable(roots, self._names_of))
        return [path for each, path in self._paths.items() if each in roots or each not in reached]

    def reaches(self, path: str) -> bool:
        """Whether the file is one of these, or one that they lead to."""
        return file_identity(path) in graphs.reachable(self._paths, self._names_of)

    def users_of(self, changed: Iterable[str]) -> list[str]:
        """The files that are, or lead to, one of these."""
        wanted = set(map(file_identity, changed))
        has_other_kind = any(
            not each.lower().endswith((".bicep", ".bicepparam")) for each in wanted
        )
        found = []
        for identity, path in self._paths.items():
            reached = set(graphs.reachable([identity], self._names_of))
            if reached & wanted or (has_other_kind and reached & self._open_ended):
                found.append(path)
        return found

    def templates_of(self, path: str) -> list[str]:
        """The root templates that are this file or use it, also through their parameter files."""
        users = [file_identity(each) for each in self.users_of([path]) if not is_test_file(each)]
        templates = {each for each in users if not is_parameter_file(each)}
        used = {name for each in templates for name in self._names_of(each)}
        if not templates:
            named = {name for each in users for name in self._names_of(each)}
            templates = {each for each in named & self._paths.keys() if not is_parameter_file(each)}
        return sorted(self._paths[each] for each in templates - used)

    def _names_of(self, identity: str) -> list[str]:
        if identity not in self._named:
            self._named[identity] = []
            path = self._paths.get(identity, identity)
            with suppress(BicepvmError, ValueError):
                if is_parameter_file(path) or self._is_built(path):
                    self._named[identity] = self._read(identity, path)
        return self._named[identity]

    def _is_built(self, path: str) -> bool:
        if not path.lower().endswith(".bicep"):
            return False
        return self._always_builds or self._configs.for_file(path).builds

    def _read(self, identity: str, path: str) -> list[str]:
        lexed = tokenize(read_source(path, limits.PARAMETER_FILE_BYTES).text)
        kinds, values = [*lexed.kinds, tokens.END, tokens.END, tokens.END], lexed.values
        written = []
        for at, word in enumerate(values):
            if kinds[at] != tokens.NAME:
                continue
            if word in _BEFORE_A_PATH and kinds[at + 1] == tokens.STRING:
                written.append(values[at + 1])
            elif word == "module" and kinds[at + 1 : at + 3] == [tokens.NAME, tokens.STRING]:
                written.append(values[at + 2])
            elif word in FILE_FUNCTIONS and kinds[at + 1] == "(":
                if kinds[at + 2] == tokens.STRING:
                    written.append(values[at + 2])
                else:
                    self._open_ended.add(identity)
        return [file_identity(beside(path, each)) for each in written]
