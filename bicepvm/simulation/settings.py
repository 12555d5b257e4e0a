"""A processor's settings, as its code reads them."""

import re
from collections.abc import Callable
from typing import Any

from bicepvm.embedded.languages.problem import LanguageError
from bicepvm.embedded.languages.templates import Tag, parse_template
from bicepvm.embedded.languages.tokens import has_token
from bicepvm.embedded.yaml_nodes import OPAQUE, PLACEHOLDER, STAND_IN, YamlNode
from bicepvm.embedded.yaml_values import scalar_of
from bicepvm.simulation.endings import CannotTellError, MissingFieldError, StepError
from bicepvm.simulation.results import Doubtful
from bicepvm.simulation.state import MISSING, State

# A setting that may have `{{ }}` in it.
Text = Callable[[State], str]
Value = Callable[[State], Any]
# Some engines escape these in `{{ }}`.
_ESCAPED = r"""[&<>"'\\\x00-\x1f]"""


def require_final(text: str, *, may_have_tokens: bool = False) -> str:
    """Raise `CannotTellError` for text into which something is yet to be filled."""
    if STAND_IN in text:
        raise CannotTellError("it has a value that is secret, or known only at deployment")
    if re.search(PLACEHOLDER, text):
        raise CannotTellError(
            "it has a placeholder. Run it through the template that fills that in"
        )
    if not may_have_tokens and has_token(text):
        raise CannotTellError("it has a variable or a secret that only the director knows")
    return text


class Settings:
    """A map from YAML, whose scalars are still nodes. `unread` has the keys not asked for yet."""

    def __init__(self, written: Any) -> None:
        if _is_null(written):
            written = {}
        if not isinstance(written, dict):
            raise CannotTellError("its settings are not a map")
        self._written = {key: each for key, each in written.items() if not _is_null(each)}
        self.unread = set(self._written)

    def __contains__(self, key: str) -> bool:
        return key in self._written

    def raw(self, key: str) -> Any:
        if key not in self._written:
            raise CannotTellError(f"it lacks the setting {key}")
        self.unread.discard(key)
        return self._written[key]

    def written(self, key: str, default: str | None = None) -> str:
        """A scalar's text, of which the caller must see that it is final."""
        if key not in self and default is not None:
            return default
        return _text_of(self.raw(key), key)

    def plain(self, key: str, default: str | None = None) -> str:
        return require_final(self.written(key, default))

    def plain_list(self, key: str) -> list[str]:
        """Empty if the setting is left out. One text counts as a list of one."""
        written = self.raw(key) if key in self else []
        listed = written if isinstance(written, list) else [written]
        return [require_final(_text_of(each, key)) for each in listed]

    def plain_map(self, key: str) -> dict[str, str]:
        inner = Settings(self.raw(key) if key in self else {})
        return {name: inner.plain(name) for name in list(inner.unread)}

    def maps(self, key: str) -> "list[Settings]":
        written = self.raw(key)
        return [Settings(each) for each in (written if isinstance(written, list) else [written])]

    def flag(self, key: str, *, default: bool = False) -> bool:
        value = self._scalar(key, default)
        if not isinstance(value, bool):
            raise CannotTellError(f"its {key} is neither true nor false")
        return value

    def number(self, key: str, default: int) -> int:
        value = self._scalar(key, default)
        if type(value) is not int or value < 0:
            raise CannotTellError(f"its {key} is not a whole number")
        return value

    def _scalar(self, key: str, default: object) -> object:
        written = self.raw(key) if key in self else default
        return scalar_of(written) if isinstance(written, YamlNode) else written

    def text(self, key: str, default: str | None = None) -> Text:
        return template(self.plain(key, default))

    def value(self, key: str) -> Value:
        return _value(self.raw(key))

    def target(self) -> Text:
        """Where the result goes: to `target_field`, or back to `field`."""
        return self.text("target_field" if "target_field" in self else "field")


def _is_null(written: Any) -> bool:
    return isinstance(written, YamlNode) and written.is_null


def _text_of(written: Any, key: str) -> str:
    if not isinstance(written, YamlNode) or written.kind == OPAQUE:
        raise CannotTellError(f"its {key} is not plain text")
    return written.text


def _value(written: Any) -> Value:
    if isinstance(written, list):
        items = list(map(_value, written))
        return lambda state: [each(state) for each in items]
    if isinstance(written, dict):
        entries = {require_final(key): _value(each) for key, each in written.items()}
        return lambda state: {key: each(state) for key, each in entries.items()}
    text, scalar = require_final(_text_of(written, "value")), scalar_of(written)
    return template(text) if isinstance(scalar, str) else lambda _: scalar


def template(text: str) -> Text:
    if "{{" not in text:
        return lambda _: text
    try:
        parts = parse_template(text)
    except LanguageError as error:
        raise StepError(f"it has a template that is not valid. {error}") from None

    def filled(state: State) -> str:
        texts = [each if isinstance(each, str) else _filled(each, state) for each in parts]
        state.trace.spend(sum(map(len, texts)))
        doubt = next((each.reason for each in texts if isinstance(each, Doubtful)), "")
        return Doubtful("".join(texts), doubt) if doubt else "".join(texts)

    return filled


def _filled(tag: Tag, state: State) -> str:
    if tag.field is None:
        raise CannotTellError("a template with more than a field's name in it is not simulated")
    value = state.get(tag.field)
    if value is MISSING:
        if tag.field.partition(".")[0] in ("ctx", "logEntry", "service", "device"):
            raise CannotTellError(f"the docs disagree on what {tag.field} names in a template")
        raise MissingFieldError(tag.field)
    if isinstance(value, bool | int):
        return str(value).lower()
    if not isinstance(value, str):
        raise CannotTellError(f"the docs do not say how a template writes a value like {tag.field}")
    if not tag.is_raw and not isinstance(value, Doubtful) and re.search(_ESCAPED, value):
        raise CannotTellError(
            f"{tag.field} has a character that {{{{ }}}} may escape. Three braces escape nothing"
        )
    return value
