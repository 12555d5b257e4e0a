"""Writes what the names of a module stand for: its parameters, variables, resources and outputs."""

from bisect import bisect_left

from bicepvm.analysis.template import Template
from bicepvm.binding import symbols
from bicepvm.binding.decorators import DECORATORS
from bicepvm.binding.reuse import arguments_for, once_only_call
from bicepvm.binding.symbols import Bindings, Imported, Module, Resource, Symbol
from bicepvm.build.expressions import Edit, ExpressionWriter
from bicepvm.build.frames import Form, Frame, FrameValue, Loop, Names, Scope, prefix_for
from bicepvm.build.spliced import POSITION, RESOURCE, Pen, Spliced, Work
from bicepvm.model import kinds
from bicepvm.model.strings import key_text, quote
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import Span

# The keys of a frame's values that have no symbol.
SWITCH, NAME = "on", "name"


class ValueWriter(ExpressionWriter):
    """Writes each value as a variable when it is first read. `imports` has their frames."""

    def __init__(self, root: Template, parts: list[Template]) -> None:
        super().__init__(Names(root, parts))
        self.parts = {each.bindings: each for each in parts}
        self.work = Work()
        self.imports: dict[Bindings, Frame] = {}
        self._reads_resource: dict[Symbol, bool] = {}
        for each in root.bindings.ordered:
            is_behind = any(self._reads_resource.get(used) for used in each.uses)
            self._reads_resource[each] = isinstance(each, Resource) or is_behind

    def frame_of(self, symbol: Symbol, scope: Scope) -> Frame:
        if not isinstance(symbol, Imported):
            return scope.frame
        bindings = symbol.file.bindings
        if bindings not in self.imports:
            source = bindings.file.source
            pen = Pen(source, None, self.work)
            self.imports[bindings] = Frame(self.parts[bindings], prefix_for(source.path), pen)
        return self.imports[bindings]

    def declared(self, symbol: Symbol, node: Node, scope: Scope) -> Spliced:
        frame, pen = self.frame_of(symbol, scope), scope.frame.pen
        symbol = symbol.original if isinstance(symbol, Imported) else symbol
        if isinstance(symbol, Module):
            return self._module_access(symbol, [], node, scope)
        if frame.is_root and not (scope.is_constant and symbol.kind == symbols.VARIABLE):
            return pen.copy(node, RESOURCE if self._reads_resource.get(symbol) else 0)
        if isinstance(symbol, Resource):
            return self._resource(symbol, [], node, scope)
        if symbol.kind == symbols.TYPE:
            return pen.reword(node, self._type_name(symbol, frame))
        position = scope.position if frame is scope.frame else None
        return self.read(self.value_of(symbol, frame), scope.moved_to(frame, position), pen, node)

    # Values.

    def value_of(self, key: Symbol | str, frame: Frame) -> FrameValue:
        if key not in frame.values:
            frame.values[key] = self._new_value(key, frame)
        return frame.values[key]

    def _new_value(self, key: Symbol | str, frame: Frame) -> FrameValue:
        if isinstance(key, Symbol) and key.kind != symbols.PARAMETER:
            written = key.value
            assert written is not None and key.declaration is not None
            name = f"out_{key.name}" if key.kind == symbols.OUTPUT else key.name
            value = FrameValue(name, frame.pen, written, lambda scope: self.text(written, scope))
            value.comment = comment_above(key.declaration, frame)
            return value
        module, parent = frame.module, frame.parent
        assert module is not None and parent is not None
        if isinstance(key, Symbol):
            given = arguments_for(parent.bindings, module, key.name)
            pen, origin = (
                (parent.pen, given[0].node) if given else (frame.pen, key.value or key.node)
            )
            return FrameValue(key.name, pen, origin, lambda scope: self._argument(key, scope))
        write = self._switch if key == SWITCH else self._name
        return FrameValue(key, parent.pen, module.node, write)

    def read(self, value: FrameValue, scope: Scope, pen: Pen, use: Node) -> Spliced:
        """A use of one of the values of the scope's frame."""
        if not scope.is_constant:
            self.declare(value, scope.frame)
        if value.form is Form.INLINE or scope.is_constant:
            return pen.add(use, "(", value.write(scope), ")")
        name = pen.reword(use, value.name, value.reads & RESOURCE)
        if value.form is Form.VARIABLE:
            return name
        assert scope.position is not None
        return pen.add(use, name, "[", scope.position, "]")

    def declare(self, value: FrameValue, frame: Frame) -> None:
        """Choose its form, and write its variable."""
        if value.form is not None:
            return
        pen, origin = value.pen, value.origin
        scope, head = self.each_pass(frame, pen, origin)
        text = value.write(scope)
        if text.reads & POSITION:
            if frame.is_conditional and value is not frame.values.get(SWITCH):
                text = pen.add(origin, self.switch(scope, pen, origin), " ? ", text, " : null")
            value.form = Form.INLINE if text.reads & RESOURCE else Form.ARRAY
            text = pen.add(origin, head, text, "]")
        else:
            value.form = Form.VARIABLE
        value.reads = text.reads
        if value.form is not Form.INLINE:
            value.name = self.variable(frame, value.name, pen.add(origin, text), value.comment)

    def variable(self, frame: Frame, hint: str, text: Spliced, comment: str | Spliced = "") -> str:
        name, origin = self.names.new(frame.prefix, hint), Span(0, 0)
        frame.variables.append(frame.pen.add(origin, comment, f"var {name} = ", text, "\n"))
        return name

    def each_pass(self, frame: Frame, pen: Pen, origin: Node) -> tuple[Scope, Spliced]:
        """The scope in a loop over the frame's passes, and that loop's start, up to its body."""
        if not frame.is_looped:
            return Scope(frame), pen.add(origin)
        item, index = self.names.local("pass", frozenset()), self.names.local("at", frozenset())
        scope = Scope(frame, pen.add(origin, index, reads=POSITION), bound=frozenset((item, index)))
        return scope, pen.add(
            origin, f"[for ({item}, {index}) in {self.loop_around(frame).items}: "
        )

    def switch(self, scope: Scope, pen: Pen, origin: Node) -> Spliced:
        """Whether the scope's frame, which must be conditional, deploys."""
        inside = scope.moved_to(scope.frame, scope.position)
        return self.read(self.value_of(SWITCH, scope.frame), inside, pen, origin)

    def _switch(self, scope: Scope) -> Spliced:
        module, outer = scope.frame.module, self._at_call(scope)
        assert module is not None
        pen, parts = outer.frame.pen, []
        if outer.frame.is_conditional:
            parts.append(self.switch(outer, pen, module.node))
        if module.condition is not None:
            parts.append(self.text(module.condition, outer))
        return pen.listed(module.node, parts, " && ")

    def _name(self, scope: Scope) -> Spliced:
        module, outer = scope.frame.module, self._at_call(scope)
        assert module is not None
        name = module.field("name")
        return (
            self.text(name, outer)
            if name
            else outer.frame.pen.reword(module.node, quote(module.name))
        )

    def deployment_name(self, node: Node, scope: Scope) -> Spliced:
        inside = scope.moved_to(scope.frame, scope.position)
        return self.read(self.value_of(NAME, scope.frame), inside, scope.frame.pen, node)

    def _argument(self, parameter: Symbol, scope: Scope) -> Spliced:
        """A parameter's value: what it is given, or else its default. Null takes the default."""
        module, outer = scope.frame.module, self._at_call(scope)
        assert module is not None
        given, pen = arguments_for(outer.frame.bindings, module, parameter.name), outer.frame.pen
        default = None if once_only_call(parameter) else parameter.value
        if not given:
            return self.text(default, scope) if default else pen.add(module.node, "null")
        *earlier, (last, is_exact) = given
        key, is_optional = quote(parameter.name), default or parameter.type.kinds & kinds.NULL
        may_be_null = (
            earlier or not is_exact or outer.frame.template.typing.of(last).kinds & kinds.NULL
        )
        if is_exact:
            text = self.text(last, outer)
        else:
            text = pen.add(
                last, self.operand(last, outer), f"[?{key}]" if is_optional else f"[{key}]"
            )
        for node, _ in reversed(earlier):
            holder = self.operand(node, outer)
            text = pen.add(
                node,
                self.call(node, outer, "contains", holder, key),
                " ? ",
                holder,
                f"[{key}] : ",
                text,
            )
        if default is None or not may_be_null:
            return text
        return pen.add(last, "(", text, ") ?? ", self.operand(default, scope))

    # Loops.

    def loop_around(self, frame: Frame) -> Loop:
        """The innermost loop of modules around a looped frame."""
        assert frame.parent is not None and frame.module is not None
        if frame.module.loop is None:
            return self.loop_around(frame.parent)
        return self.loop_of(frame.module, frame.parent)

    def loop_of(self, symbol: Resource, frame: Frame) -> Loop:
        """The variables for a loop of the frame: a module's, or a resource's inside a module's."""
        if symbol in frame.loops:
            return frame.loops[symbol]
        assert symbol.loop is not None
        pen, source = frame.pen, symbol.loop.source
        scope, head = self.each_pass(frame, pen, source)
        array = self.loop_source(symbol, scope)
        owner = frame.children.get(symbol, frame)
        hint = "" if symbol in frame.children else f"{symbol.name}_"
        if not frame.is_looped:
            frame.loops[symbol] = Loop(self.variable(owner, "items", array))
            return frame.loops[symbol]
        lists = self.variable(owner, f"{hint}lists", pen.add(source, head, array, "]"))
        one, outer, index = (
            self.names.local(each, frozenset()) for each in ("list", "outer", "index")
        )
        f = self.names.built_in
        each_list, size = f"[for ({one}, {outer}) in {lists}: ", f"{f('length')}({one})"
        entry = f"{{ outer: {outer}, index: {index}, item: {one}[{index}] }}"
        rows = f"{each_list}{f('map')}({f('range')}(0, {size}), {index} => {entry})]"
        before = f"{f('length')}({f('flatten')}({f('take')}({lists}, {outer})))"
        rows_name = self.variable(owner, f"{hint}rows", pen.add(source, rows))
        frame.loops[symbol] = Loop(
            self.variable(owner, f"{hint}items", pen.add(source, f"{f('flatten')}({rows_name})")),
            self.variable(
                owner,
                f"{hint}positions",
                pen.add(source, f"{each_list}{f('range')}({before}, {size})]"),
            ),
        )
        return frame.loops[symbol]

    def loop_source(self, symbol: Resource, scope: Scope) -> Spliced:
        """A loop's array, which is empty where what is around the loop does not deploy."""
        assert symbol.loop is not None
        pen, source = scope.frame.pen, symbol.loop.source
        guards = self.guards(symbol, scope)
        if not guards:
            return self.text(source, scope)
        return pen.add(
            source,
            "(",
            pen.listed(source, guards, " && "),
            " ? ",
            self.text(source, scope),
            " : [])",
        )

    def guards(self, symbol: Resource, scope: Scope) -> list[Spliced]:
        """The conditions of all that is around a declaration, outermost first."""
        if symbol.enclosing is None:
            is_conditional = scope.frame.is_conditional
            return [self.switch(scope, scope.frame.pen, symbol.node)] if is_conditional else []
        own = symbol.enclosing.condition
        return [*self.guards(symbol.enclosing, scope), *([self.text(own, scope)] if own else [])]

    def in_pass(
        self, loop: tree.Loop, entry: Spliced, index: Spliced | None, scope: Scope
    ) -> Scope:
        """The scope in a pass of a loop. With no `index`, `entry` is `{ outer, index, item }`."""
        pen = scope.frame.pen
        values = [entry, index]
        if index is None:
            values = [pen.add(loop.source, entry, f".{key}") for key in ("item", "index")]
            scope = scope._replace(position=pen.add(loop.source, entry, ".outer"))
        targets = scope.frame.bindings.targets
        known = {
            targets[name]: text for name, text in zip(loop.variables, values, strict=False) if text
        }
        return scope._replace(locals=known)

    def _at_call(self, scope: Scope) -> Scope:
        """The scope of a module's declaration, in the pass that the module's own scope is in."""
        module, parent = scope.frame.module, scope.frame.parent
        assert module is not None and parent is not None
        if module.loop is None:
            return scope.moved_to(parent, scope.position)
        assert scope.position is not None
        items = self.loop_of(module, parent).items
        entry = parent.pen.add(module.loop.source, f"{items}[", scope.position, "]")
        index = None if parent.is_looped else scope.position
        return self.in_pass(module.loop, entry, index, scope.moved_to(parent))

    def _position(self, symbol: Resource, step: tree.Step, scope: Scope) -> Spliced:
        """Where the item that a step picks from a loop stands in the built loop."""
        assert step.key is not None
        index = self.operand(step.key, scope._replace(on_one_line=True))
        if not scope.frame.is_looped:
            return index
        assert scope.position is not None
        row = (f"{self.loop_of(symbol, scope.frame).positions}[", scope.position, "]")
        if step.safe:
            return scope.frame.pen.add(step, "(", *row, "[?", index, "] ?? -1)")
        return scope.frame.pen.add(step, *row, "[", index, "]")

    # Resources and modules.

    def resource_access(self, node: tree.Access, scope: Scope) -> Spliced | None:
        resource, steps = scope.frame.bindings.resource_at(node)
        assert resource is not None
        if isinstance(resource, Module):
            return self._module_access(
                resource, [s for s in steps if s.operator != "!"], node, scope
            )
        return None if scope.frame.is_root else self._resource(resource, steps, node, scope)

    def _resource(
        self, symbol: Resource, steps: list[tree.Step], node: Node, scope: Scope
    ) -> Spliced:
        pen = scope.frame.pen
        written = Span(node.start, steps[0].start if steps else node.end)
        text = pen.reword(written, scope.frame.names[symbol], RESOURCE)
        if scope.position is not None and symbol.loop is None:
            text = pen.add(written, text, "[", scope.position, "]")
        elif scope.position is not None and steps:
            first, *steps = steps
            opener = "[?" if first.safe else "["
            text = pen.add(first, text, opener, self._position(symbol, first, scope), "]")
        return self.followed(text, steps, node, scope)

    def _module_access(
        self, module: Module, steps: list[tree.Step], node: Node, scope: Scope
    ) -> Spliced:
        pen, frame, position = scope.frame.pen, scope.frame.children[module], scope.position
        tests, is_safe = [], False
        if module.loop is not None:
            first, *steps = steps
            position, is_safe = self._position(module, first, scope), first.safe
            size = self.call(node, scope, "length", self.loop_of(module, scope.frame).items)
            if is_safe:
                tests.append(pen.add(node, position, " >= 0 && ", position, " < ", size))
        inside = scope.moved_to(frame, position)
        is_name = bool(steps) and steps[0].property_name == "name"
        if module.condition is not None and (not is_name or steps[0].safe):
            tests.append(self.switch(inside, pen, node))
            is_safe = steps[0].safe if steps else True
        text, rest = self._module_member(module, steps, node, inside, pen)
        if not tests:
            return self.followed(text, rest, node, scope)
        test = pen.listed(node, tests, " && ")
        if is_safe:
            return pen.add(
                node, "(", test, " ? ", self.followed(text, rest, node, scope), " : null)"
            )
        # Reading a module that is not deployed fails, as reading such a resource does.
        failing = pen.add(node, "(", test, " ? { outputs: ", text, " } : null).outputs")
        return self.followed(failing, rest, node, scope)

    def _module_member(
        self, module: Module, steps: list[tree.Step], node: Node, inside: Scope, pen: Pen
    ) -> tuple[Spliced, list[tree.Step]]:
        """The least of a module that the steps need, and the steps that are left."""
        outputs = module.declared(symbols.OUTPUT)
        first = steps[0].property_name if steps else None
        second = steps[1].property_name if len(steps) > 1 else None

        def value(key: Symbol | str) -> Spliced:
            return self.read(self.value_of(key, inside.frame), inside, pen, node)

        if first == "name":
            return value(NAME), steps[1:]
        if first == "outputs" and second in outputs:
            return value(outputs[second]), steps[2:]
        entries = [
            pen.add(node, f"{key_text(name)}: ", value(each)) for name, each in outputs.items()
        ]
        whole = pen.add(node, "{ ", pen.listed(node, entries), " }")
        if first == "outputs":
            return whole, steps[1:]
        return pen.add(node, "{ name: ", value(NAME), ", outputs: ", whole, " }"), steps

    # Types and decorators.

    def _type_name(self, symbol: Symbol, frame: Frame) -> str:
        """Copy an imported type, which a parameter or an output of the root needs."""
        if symbol not in frame.names:
            declaration, pen = symbol.declaration, frame.pen
            assert declaration is not None and declaration.type is not None
            # Named first, as it may hold itself.
            name = frame.names[symbol] = self.names.new(frame.prefix, symbol.name)
            scope = Scope(frame, is_constant=True)
            edits = [
                *self.decorator_edits(symbol, scope),
                (symbol.node, pen.reword(symbol.node, name)),
                (declaration.type, self.text(declaration.type, scope)),
            ]
            frame.variables.append(pen.add(declaration, pen.splice(declaration, edits), "\n"))
        return frame.names[symbol]

    def decorator_edits(self, symbol: Symbol, scope: Scope) -> list[Edit]:
        """The edits of a declaration's decorators. Those that the backend would refuse go."""
        assert symbol.declaration is not None
        decorators = symbol.declaration.decorators
        edits: list[Edit] = []
        following = [*(each.start for each in decorators[1:]), symbol.declaration.keyword_start]
        for each, end in zip(decorators, following, strict=False):
            if symbol.kind in DECORATORS[each.call.name.text].built_places:
                edits.append((Span(each.start, end), scope.frame.pen.add(each)))
            else:
                edits += self.edits(each, scope._replace(is_constant=True))
        return edits


def comment_above(declaration: tree.Declaration, frame: Frame) -> Spliced:
    """The comments on the lines directly above a declaration."""
    source, comments = frame.pen.source, frame.bindings.file.comments
    line, lines = source.line_of(declaration.start), []
    for at in reversed(range(bisect_left(comments, (declaration.start,)))):
        comment = comments[at]
        start = source.line_starts[source.line_of(comment.start)]
        if source.line_of(comment.end) != line - 1 or source.text[start : comment.start].strip():
            break
        lines.append(frame.pen.add(comment, frame.pen.copy(comment), "\n"))
        line = source.line_of(comment.start)
    return frame.pen.add(declaration, *reversed(lines))
