"""How a request can fail. Every message is scrubbed already, and names the cause and the fix."""

from bicepvm.deploy.tenant import TenantError


class UnreachableError(TenantError):
    """No whole answer came, and nothing was changed."""


class LostReplyError(TenantError):
    """A write may or may not have arrived. Look before sending it again.

    `may_still_arrive`: someone gave up waiting, so the server may be at work on it yet.
    """

    def __init__(self, text: str, *, may_still_arrive: bool = False) -> None:
        super().__init__(text)
        self.may_still_arrive = may_still_arrive


class ReplyError(TenantError):
    """An answer that cannot be used. `problem` is the message without the advice to run doctor."""

    def __init__(self, problem: str, *, suggest_doctor: bool = False) -> None:
        advice = " To compare the wire profile with this tenant, run: bicepvm doctor"
        super().__init__(problem + advice if suggest_doctor else problem)
        self.problem = problem


class UnexpectedReplyError(ReplyError):
    """An answer that the wire profile does not expect. It never means "not found"."""


class StatusError(ReplyError):
    """A status that is no success, such as a gateway's 404 or a redirect."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text, suggest_doctor=status in (404, 405))
        self.status = status


class RefusedError(StatusError):
    """The API's own error envelope. `message` is the tenant's; `str()` adds the cause and fix."""

    def __init__(self, status: int, code: str, message: str, text: str = "") -> None:
        super().__init__(status, text or message)
        self.code = code
        self.message = message
