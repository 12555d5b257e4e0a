"""Writes the built template: the root's text, with each module's resources in its place."""

import os
from collections.abc import Iterable, Iterator

from bicepvm import graphs, limits
from bicepvm.analysis.built import ArgumentRule, BuildFacts, PathStep
from bicepvm.analysis.template import Template
from bicepvm.binding import symbols
from bicepvm.binding.reuse import arguments_for
from bicepvm.binding.symbols import Module, Resource, Symbol
from bicepvm.build.expressions import Edit
from bicepvm.build.frames import Form, Frame, Scope
from bicepvm.build.spliced import POSITION, BuildError, Pen, Spliced
from bicepvm.build.values import SWITCH, ValueWriter, comment_above
from bicepvm.catalog.schema import VERSION
from bicepvm.diagnostics import build_codes as codes
from bicepvm.diagnostics.source_map import NAME_JOINT, BuiltSource, CallSite
from bicepvm.model.strings import quote
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import span_of
from bicepvm.text import Span


def lower(root: Template, parts: list[Template]) -> tuple[BuiltSource, BuildFacts]:
    """No file may have an error. Raises `BuildError` if the template grows past a limit."""
    lowering = _Lowering(root, parts)
    segments = lowering.whole_text().segments()
    secrets = {each.source: each.secrets for each in parts}
    if not segments:
        segments = lowering.root.pen.add(Span(0, 0), "\n").segments()
    return BuiltSource(segments, root.source, secrets), lowering.facts()


class _Lowering(ValueWriter):
    def __init__(self, root: Template, parts: list[Template]) -> None:
        super().__init__(root, parts)
        self.root = Frame(root, "", Pen(root.source, None, self.work))
        self._declarations_left = limits.BUILT_DECLARATIONS
        self._rules: list[ArgumentRule] = []
        self._paths: dict[str, tuple[PathStep, ...]] = {}
        self._awaited: dict[Frame, list[str]] = {}
        self._contents: dict[Frame, list[str]] = {}
        self._add_modules(self.root)

    def _add_modules(self, frame: Frame) -> None:
        """Make every frame below this one, and name their resources."""
        for symbol in frame.bindings.symbols:
            if isinstance(symbol, Module):
                frame.children[symbol] = self._frame_for(symbol, frame)
                self._add_modules(frame.children[symbol])
            elif isinstance(symbol, Resource) and frame.is_root:
                frame.names[symbol] = symbol.label
            elif isinstance(symbol, Resource):
                frame.names[symbol] = self.names.new(frame.prefix, symbol.label.replace("::", "_"))

    def _frame_for(self, module: Module, parent: Frame) -> Frame:
        assert module.file is not None
        template = self.parts[module.file.bindings]
        self._declarations_left -= 1 + len(template.bindings.symbols)
        if self._declarations_left < 0:
            limit = f"{limits.BUILT_DECLARATIONS:,} declarations"
            raise BuildError(codes.TOO_LARGE.at(module.node, limit=limit), parent.pen.source)
        arguments = {
            name: span_of(given[0].node)
            for name in module.declared(symbols.PARAMETER)
            if (given := arguments_for(parent.bindings, module, name))
        }
        site = CallSite(parent.pen.source, arguments, parent.site)
        prefix = module.name if parent.is_root else f"{parent.prefix}{NAME_JOINT}{module.name}"
        return Frame(template, prefix, Pen(template.source, site, self.work), parent, module, site)

    def facts(self) -> BuildFacts:
        parameters = {
            each.name: each.type for each in self.root.bindings.of_kind(symbols.PARAMETER)
        }
        return BuildFacts(self._rules, parameters, self._paths, frozenset(self.names.made))

    def whole_text(self) -> Spliced:
        root, pen = self.root, self.root.pen
        edits: list[Edit] = []
        for statement in root.bindings.file.statements:
            edits += self._root_edits(statement)
        # All is written before it is put together, as any of it may add a variable to any frame.
        resources = {
            frame: {
                symbol: self._resource_text(symbol, frame)
                for symbol in frame.names
                if isinstance(symbol, Resource)
            }
            for frame in root.with_children()
            if not frame.is_root
        }
        for frame in resources:
            self._add_rules(frame)
        for module, frame in root.children.items():
            assert module.declaration is not None
            edits.append((module.declaration, self._module_text(frame, resources)))
        imported = [
            pen.add(Span(0, 0), f"\n// Imported from {self._path_of(frame)}\n", *frame.variables)
            for frame in self.imports.values()
            if frame.variables
        ]
        text = pen.splice(root.bindings.file, edits)
        return pen.add(Span(0, 0), text, "\n" if imported else "", *imported)

    def _path_of(self, frame: Frame) -> str:
        """The same on every machine, as a saved plan has the text's digest."""
        folder = os.path.dirname(os.path.abspath(self.root.pen.source.path))
        return quote(os.path.relpath(frame.pen.source.path, folder).replace(os.sep, "/"))

    def _module_text(
        self, frame: Frame, resources: dict[Frame, dict[Resource, Spliced]]
    ) -> Spliced:
        assert frame.module is not None and frame.parent is not None
        parts: list[str | Spliced] = []
        for symbol in frame.bindings.symbols:
            if isinstance(symbol, Module):
                parts += ["\n", self._module_text(frame.children[symbol], resources)]
            elif isinstance(symbol, Resource):
                parts += ["\n", resources[frame][symbol]]
        heading = f"// Module {frame.prefix}, from {self._path_of(frame)}\n"
        return frame.parent.pen.add(frame.module.node, heading, *frame.variables, *parts)

    def _add_rules(self, frame: Frame) -> None:
        """Keep each parameter's type, which its variable does not have."""
        switch = self.value_of(SWITCH, frame) if frame.is_conditional else None
        if switch is not None:
            self.declare(switch, frame)
        for parameter in frame.bindings.of_kind(symbols.PARAMETER):
            value = self.value_of(parameter, frame)
            self.declare(value, frame)
            if value.form is Form.INLINE or (switch and switch.form is Form.INLINE):
                continue
            items = self.loop_around(frame).items if frame.is_looped else None
            is_array = value.form is Form.ARRAY
            self._rules.append(
                ArgumentRule(
                    parameter.name,
                    parameter.type,
                    value.name,
                    is_array,
                    items,
                    switch.name if switch else None,
                )
            )

    # The root's own declarations stay where they are.

    def _root_edits(self, statement: tree.Node) -> Iterator[Edit]:
        if not isinstance(statement, tree.Declaration) or statement.keyword == "func":
            yield statement, self.root.pen.add(statement)
            return
        symbol = self.root.bindings.targets.get(statement.name or statement)
        if symbol is None or isinstance(symbol, Module):
            return
        is_constant = symbol.kind in (symbols.PARAMETER, symbols.METADATA)
        scope = Scope(self.root, may_loop=True, is_constant=is_constant)
        if isinstance(symbol, Resource):
            yield from self._root_resource_edits(symbol, scope)
            return
        yield from self.decorator_edits(symbol, scope)
        if statement.type is not None:
            yield statement.type, self.text(statement.type, scope._replace(is_constant=True))
        if statement.value is not None:
            yield statement.value, self.text(statement.value, scope)

    def _root_resource_edits(self, symbol: Resource, scope: Scope) -> Iterator[Edit]:
        yield from self.decorator_edits(symbol, scope)
        if symbol.loop is not None:
            yield symbol.loop.source, self.text(symbol.loop.source, scope)
            scope, renamed = self.with_locals(symbol.loop.variables, scope)
            yield from renamed
        if symbol.condition is not None:
            yield symbol.condition, self.text(symbol.condition, scope)
        yield from self._body_edits(symbol, scope)
        for child in symbol.children.values():
            assert isinstance(child, Resource)
            yield from self._root_resource_edits(child, scope)

    # A module's resources are each written at the top level.

    def _resource_text(self, symbol: Resource, frame: Frame) -> Spliced:
        declaration, body, pen = symbol.declaration, symbol.body, frame.pen
        assert declaration and declaration.type and body and symbol.resource_type
        scope, loop_head = self._resource_loop(symbol, frame)
        conditions = [] if symbol.loop else self.guards(symbol, scope)
        if symbol.condition is not None:
            conditions.append(self.text(symbol.condition, scope))
        condition = pen.listed(symbol.node, conditions, " && ")
        if len(conditions) != 1 or symbol.condition is None:
            condition = pen.add(symbol.node, "(", condition, ")")
        edits = list(self._body_edits(symbol, scope._replace(may_loop=True)))
        edits += [(each, pen.add(each)) for each in body.extras]
        if symbol.enclosing is not None:
            parent = self.declared(symbol.enclosing, symbol.node, scope)
            edits.append(
                (Span(body.start + 1, body.start + 1), pen.add(body, "\nparent: ", parent, "\n"))
            )
        self._paths[frame.names[symbol]] = self._path_to(symbol, frame)
        return pen.add(
            symbol.node,
            comment_above(declaration, frame),
            "resource ",
            pen.reword(symbol.node, frame.names[symbol]),
            " ",
            pen.reword(declaration.type, f"'{symbol.resource_type.name}@{VERSION}'"),
            " existing = " if symbol.existing else " = ",
            loop_head,
            *(("if ", condition, " ") if conditions else ()),
            pen.splice(body, edits),
            "]\n" if loop_head.size else "\n",
        )

    def _resource_loop(self, symbol: Resource, frame: Frame) -> tuple[Scope, Spliced]:
        """The scope of a resource's body, and the start of its loop, which may be empty."""
        loop, pen = symbol.loop, frame.pen
        if loop is None:
            return self.each_pass(frame, pen, symbol.node)
        if frame.is_looped:
            name = self.names.local("pass", frozenset())
            entry = pen.add(loop.source, name, reads=POSITION)
            scope = self.in_pass(loop, entry, None, Scope(frame, bound=frozenset([name])))
            return scope, pen.add(
                loop.source, f"[for {name} in {self.loop_of(symbol, frame).items}: "
            )
        scope, renamed = self.with_locals(loop.variables, Scope(frame))
        variables = pen.listed(loop, [text for _, text in renamed])
        if len(renamed) > 1:
            variables = pen.add(loop, "(", variables, ")")
        source = self.loop_source(symbol, Scope(frame))
        return scope, pen.add(loop.source, "[for ", variables, " in ", source, ": ")

    def _path_to(self, symbol: Resource, frame: Frame) -> tuple[PathStep, ...]:
        entries = self.loop_of(symbol, frame).items if symbol.loop and frame.is_looped else None
        own = PathStep(symbol.label, symbol.loop is not None, entries)
        if frame.module is None or frame.parent is None:
            return (own,)
        return *self._path_to(frame.module, frame.parent), own

    # Order.

    def _body_edits(self, symbol: Resource, scope: Scope) -> Iterator[Edit]:
        """The body's values, and a `dependsOn` with all of each module that it waits for."""
        frame, pen, written = scope.frame, scope.frame.pen, symbol.field("dependsOn")
        modules = [each for each in _reached(symbol.uses) if isinstance(each, Module)]
        names = [*self._awaited_by(frame), *self._names_of(modules, frame)]
        keeps_list = frame.is_root and not modules
        for key, each in symbol.fields.items():
            if key != "dependsOn" or keeps_list:
                yield each.value, self.text(each.value, scope)
        if keeps_list or not (names or written):
            return
        if written is not None:
            mentioned = (frame.bindings.targets.get(each) for each in written.walk())
            names += self._names_of(_reached(filter(None, mentioned)), frame)
        listed = f"[{', '.join(dict.fromkeys(names))}]"
        if written is not None:
            yield written, pen.add(written, listed)
        elif symbol.body is not None and symbol.body.properties:
            end = symbol.body.properties[-1].end
            yield Span(end, end), pen.add(symbol.node, f"\ndependsOn: {listed}")

    def _names_of(self, awaited: Iterable[Resource], frame: Frame) -> list[str]:
        names = []
        for each in awaited:
            names += (
                self._contents_of(frame.children[each])
                if each in frame.children
                else [frame.names[each]]
            )
        return names

    def _awaited_by(self, frame: Frame) -> list[str]:
        """The resources that a whole module waits for."""
        if frame.module is None or frame.parent is None:
            return []
        if frame not in self._awaited:
            own = self._names_of(_reached(frame.module.uses), frame.parent)
            self._awaited[frame] = list(dict.fromkeys([*self._awaited_by(frame.parent), *own]))
        return self._awaited[frame]

    def _contents_of(self, frame: Frame) -> list[str]:
        """What to wait for in a module. One without resources hands on its own waits."""
        if frame not in self._contents:
            names = [name for each in frame.with_children() for name in each.names.values()]
            self._contents[frame] = names or self._awaited_by(frame)
        return self._contents[frame]


def _reached(used: Iterable[Symbol]) -> list[Resource]:
    """The resources and modules among these symbols, and behind the variables among them."""
    behind = graphs.reachable(used, lambda each: () if isinstance(each, Resource) else each.uses)
    return [each for each in behind if isinstance(each, Resource)]
