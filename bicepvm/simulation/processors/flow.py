"""The processors that decide which steps run, and where the event goes."""

from bicepvm.embedded.languages.templates import called_pipeline
from bicepvm.simulation.endings import CannotTellError, Dropped, Finished, LeftBlock, StepError
from bicepvm.simulation.registry import Action, Host, processor
from bicepvm.simulation.settings import Settings
from bicepvm.simulation.state import State

# These tell a target where to put an event, and change neither the event nor its target.
_PLACES = (
    *("source", "table", "index", "schema", "bucket", "container", "stream", "topic", "log_type"),
    "namespace",
)


def _raising(ending: type[Exception], **arguments: bool) -> Action:
    def run(state: State) -> None:
        raise ending(**arguments)

    return run


processor("drop")(lambda settings, host: _raising(Dropped))
processor("final")(lambda settings, host: _raising(Finished))
processor("return")(lambda settings, host: _raising(LeftBlock, is_continue=False))
processor("continue")(lambda settings, host: _raising(LeftBlock, is_continue=True))


@processor("fail")
def fail(settings: Settings, host: Host) -> Action:
    message = settings.text("message")

    def run(state: State) -> None:
        raise StepError(message(state))

    return run


@processor("recover")
def recover(settings: Settings, host: Host) -> Action:
    def run(state: State) -> None:
        state.is_recovered = True

    return run


def run_scope(block: Action, state: State) -> None:
    """Run what `return` leaves. Inside a `foreach`, `continue` leaves more."""
    try:
        block(state)
    except LeftBlock as left:
        if left.is_continue and "_value" in state.ingest:
            raise


@processor("group")
def group(settings: Settings, host: Host) -> Action:
    name, parent = settings.plain("name", ""), settings.plain("parent_group", "")
    block = host.block(settings.raw("processors"))

    def run(state: State) -> None:
        if parent and parent != state.last_group:
            state.step.outcome = "skipped"
            state.note("its parent_group was not the last to run")
            return
        run_scope(block, state)
        state.last_group = name

    return run


@processor("pipeline")
def pipeline(settings: Settings, host: Host) -> Action:
    name = called_pipeline(settings.plain("name"))
    computed = settings.text("name") if name is None else None
    # A pipeline that the template lacks may be in the tenant, so none is known to be missing.
    settings.flag("ignore_missing_pipeline")
    return lambda state: host.call(computed(state) if computed else name or "", state)


@processor("foreach")
def foreach(settings: Settings, host: Host) -> Action:
    field = settings.text("field")
    block = host.block(settings.raw("processors" if "processors" in settings else "processor"))
    goes_on = settings.flag("ignore_failure")
    has_own_handler = goes_on and "on_failure" in settings
    handler = host.block(settings.raw("on_failure")) if has_own_handler else None

    def run_item(state: State) -> None:
        try:
            block(state)
        except LeftBlock:
            return
        except StepError:
            if not goes_on:
                raise
            if handler:
                handler(state)

    def run(state: State) -> None:
        path, step = field(state), state.step
        items = state.trace.copy(state.need(path))
        if not isinstance(items, list | dict):
            raise StepError(f"{path} is neither a list nor a map")
        outer = state.ingest
        try:
            for key in list(items) if isinstance(items, dict) else range(len(items)):
                state.ingest = outer | {"_value": items[key], "_key": key}
                try:
                    run_item(state)
                finally:
                    items[key] = state.ingest.get("_value")
        finally:
            state.ingest, state.step = outer, step
            state.put(path, items)

    return run


@processor("reroute")
def reroute(settings: Settings, host: Host) -> Action:
    destination = settings.text("target" if "target" in settings else "destination", "")
    places = [settings.text(each) for each in _PLACES if each in settings]
    is_staged, is_clone = settings.flag("staging"), settings.flag("clone")

    def run(state: State) -> None:
        for place in places:
            place(state)
        target = destination(state)
        if not target:
            if is_staged or is_clone:
                raise CannotTellError("the docs do not say where it sends without a destination")
        elif is_staged:
            state.staged[target] = state.trace.copy(state.event)
            state.note(f"staged for {target}")
        else:
            state.rerouted.append((target, state.trace.copy(state.event), is_clone))
            state.note(f"sent to {target}")

    return run


@processor("commit")
def commit(settings: Settings, host: Host) -> Action:
    destination = settings.text("destination", "")

    def run(state: State) -> None:
        target = destination(state)
        if target and target not in state.staged:
            raise StepError(f"nothing is staged for {target}")
        for each in [target] if target else list(state.staged):
            state.rerouted.append((each, state.staged.pop(each), False))
            state.note(f"sent to {each}")

    return run
