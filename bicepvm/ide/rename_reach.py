"""How far a rename reaches among the files that may name a symbol without being bound to it.

A JSON file does not say which template it is for. It is edited only if an environment lists it and
it can be for no other template. Each other file that may keep the old name is reported.
"""

import os
import re
from functools import cached_property

from bicepvm import limits
from bicepvm.binding import symbols
from bicepvm.binding.binder import bind_template
from bicepvm.binding.reuse import arguments_for
from bicepvm.binding.symbols import Module, Symbol
from bicepvm.diagnostics.diagnostic import BicepvmError, has_errors
from bicepvm.ide.disk_state import identity_of
from bicepvm.ide.document import Document, ParameterDocument
from bicepvm.ide.json_parameters import Key, parameter_keys
from bicepvm.ide.workspace import Workspace
from bicepvm.parameters.bicepparam import load_parameter_file
from bicepvm.project.environments import Environment
from bicepvm.project.files import check_length, is_parameter_file, read_source
from bicepvm.syntax import tree
from bicepvm.syntax.parser import parse_template
from bicepvm.text import Source


def gaps_in_users(workspace: Workspace, home: Document, symbol: Symbol) -> list[str]:
    """A sentence for each user of a module or a library that may keep a symbol's old name."""
    if not (symbol.is_exported or symbol.kind in (symbols.PARAMETER, symbols.OUTPUT)):
        return []
    gaps = []
    for user in workspace.users_of(home.path):
        if has_errors(user.file.findings):
            gaps.append(f"{user.path} has a syntax error.")
        for module in user.bindings.symbols:
            if not isinstance(module, Module) or module.file is None:
                continue
            if identity_of(module.file.path) != identity_of(home.path):
                continue
            if symbol.kind == symbols.PARAMETER and _is_given_indirectly(user, module, symbol.name):
                gaps.append(f"In {user.path}, '{module.name}' may get it from another object.")
            if symbol.kind == symbols.OUTPUT and _are_outputs_handed_on(user, module):
                gaps.append(f"In {user.path}, the outputs of '{module.name}' are used as a whole.")
    return gaps


def _is_given_indirectly(user: Document, module: Module, name: str) -> bool:
    given = module.field("params")
    direct = [p.value for p in given.properties] if isinstance(given, tree.ObjectLiteral) else []
    return any(each.node not in direct for each in arguments_for(user.bindings, module, name))


def _are_outputs_handed_on(user: Document, module: Module) -> bool:
    accesses = (each for each in user.file.walk() if isinstance(each, tree.Access))
    reads = (each for each in accesses if user.bindings.targets.get(each.base) is module)
    return any(
        not any(step.key in user.bindings.foreign for step in each.steps)
        for each in reads
        if any(step.property_name == "outputs" for step in each.steps)
    )


class Reach:
    """`json_files` are those to edit, with their parameters' keys. `gaps` has a sentence for each
    place that may keep the old name. Neither quotes a file, which may hold secrets.
    """

    def __init__(self, workspace: Workspace, template: Document, name: str) -> None:
        self._workspace, self._template, self._name = workspace, template, name
        self._identity = identity_of(template.path)
        self._paths, self.gaps = workspace.search_around(template.path)
        self.json_files: list[tuple[Source, list[Key]]] = []
        self._config, problem = workspace.config(template.path)
        if problem:
            self.gaps.append("The configuration has an error, so its environments are not known.")
        self._environments = workspace.environments(template.path)
        # The template that each `.bicepparam` file uses, by their identities.
        self._uses: dict[str, str] = {}
        files = {identity_of(path): path for path in reversed(self._paths)}
        for path in sorted(filter(is_parameter_file, files.values())):
            self._look_at_bicepparam(path)
        for identity, path in sorted(files.items()):
            if not path.lower().endswith((".bicep", ".bicepparam")):
                self._look_at_json(path, self._listing(identity))

    @cached_property
    def _bases(self) -> dict[str, set[str]]:
        """For each parameter file that is extended, the templates that it is extended for."""
        found: dict[str, set[str]] = {}
        for path in filter(is_parameter_file, self._paths):
            try:
                if "extends" not in self._workspace.source(path).text:
                    continue
                file = self._workspace.document(path)
            except BicepvmError:
                continue
            template = file.template if isinstance(file, ParameterDocument) else None
            for base in filter(is_parameter_file, file.inputs):
                used = identity_of(template.path) if template else ""
                found.setdefault(identity_of(base), set()).add(used)
        return found

    def _listing(self, identity: str) -> list[Environment]:
        """The environments that list the file."""
        return [
            each
            for each in self._environments
            if identity in map(identity_of, each.parameter_files)
        ]

    def _look_at_bicepparam(self, path: str) -> None:
        try:
            source = self._workspace.source(path)
            check_length(source, limits.PARAMETER_FILE_BYTES)
        except BicepvmError:
            self.gaps.append(f"{path} cannot be read.")
            return
        file = load_parameter_file(source)
        used = identity_of(file.template_path) if file.template_path else ""
        self._uses[identity_of(path)] = used
        if not re.search(rf"(?m)^[ \t]*param\s+{self._name}\b", source.text):
            return
        if identity_of(path) in self._bases:
            templates = self._bases[identity_of(path)] - {""}
            if self._identity in templates and len(templates) > 1:
                self.gaps.append(f"{path} is also extended for another template.")
        elif used != self._identity and not os.path.isfile(used):
            self.gaps.append(f"{path} has no 'using' that leads to a template.")
        is_hidden = file.bindings.file.findings and self._name not in file.bindings.scope
        if used == self._identity and is_hidden:
            self.gaps.append(f"{path} has a syntax error.")

    def _look_at_json(self, path: str, environments: list[Environment]) -> None:
        try:
            source = read_source(path, limits.PARAMETER_FILE_BYTES)
            if not environments and self._name not in source.text:
                return
            keys = parameter_keys(source, self._template.bindings.parameter_type)
        except BicepvmError:
            if environments:
                self.gaps.append(f"{path} cannot be read as a parameter file.")
            return
        names = {key.name for key in keys}
        if self._name not in names:
            return
        if not environments:
            is_in_project = self._workspace.config(path)[0].path in (None, self._config.path)
            if is_in_project and None not in map(self._template.bindings.parameter_type, names):
                self.gaps.append(f"{path} has that name, but no environment lists it.")
        elif other := self._other_template(names, environments):
            self.gaps.append(f"{path} may be for {other}.")
        else:
            self.json_files.append((source, keys))

    def _other_template(self, names: set[str], environments: list[Environment]) -> str | None:
        """Another template that may be deployed with the file that gives these names."""
        used = {self._template_of(each) for each in environments}
        if others := sorted(used - {self._identity, ""}):
            return others[0]
        if "" in used:
            for path, declared in self._other_templates.items():
                if names <= declared:
                    return path
        return None

    def _template_of(self, environment: Environment) -> str:
        """The template that the environment's `.bicepparam` files use. Empty if it has none."""
        used = (self._uses.get(identity_of(path)) for path in environment.parameter_files)
        return next(filter(None, used), "")

    @cached_property
    def _other_templates(self) -> dict[str, set[str]]:
        """The project's other templates that mention the name, with their parameters' names."""
        found = {}
        for path in self._paths:
            if not path.lower().endswith(".bicep") or identity_of(path) == self._identity:
                continue
            is_in_project = self._workspace.config(path)[0].path == self._config.path
            if not is_in_project or not self._workspace.serves(path):
                continue
            try:
                source = self._workspace.source(path)
                check_length(source)
            except BicepvmError:
                continue
            if self._name in source.text:
                declared = bind_template(parse_template(source, is_extended=True)).of_kind(
                    symbols.PARAMETER
                )
                found[path] = {each.name for each in declared}
        return found
