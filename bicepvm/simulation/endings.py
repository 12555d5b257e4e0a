"""The ways in which a step can end other than by success."""


class StepError(Exception):
    """The step fails as it would in the product, so `on_failure` and `ignore_failure` apply."""


class MissingFieldError(StepError):
    """The failure that `ignore_missing` is for."""

    def __init__(self, field: str) -> None:
        super().__init__(f"the event has no field {field}")


class CannotTellError(Exception):
    """What the product would do is not known. The message says why."""


class CannotRunError(Exception):
    """The input is broken, or past one of our limits."""


class Dropped(Exception):  # noqa: N818 - no error
    """The event is dropped on purpose."""


class Finished(Exception):  # noqa: N818 - no error
    """`final`: no more steps run, in any pipeline."""


class LeftBlock(Exception):  # noqa: N818 - no error
    """`return` or, if `is_continue`, `continue`."""

    def __init__(self, *, is_continue: bool) -> None:
        self.is_continue = is_continue
