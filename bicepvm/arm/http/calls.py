"""A request and its answer as the routes see them, and paging."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote, urlencode

from bicepvm.arm.errors import ArmError, Json, bad_request
from bicepvm.arm.shapes import read_object
from bicepvm.model.budget import EvaluationError
from bicepvm.model.values import Object

_PAGE_SIZE = 1_000


class Reply(NamedTuple):
    status: int
    body: object = None
    headers: Mapping[str, str] = {}


class MethodNotAllowedError(ArmError):
    def __init__(self, method: str, allowed: str) -> None:
        super().__init__(405, "MethodNotAllowed", f"This path takes {allowed}, not {method}.")
        self.allowed = allowed


class ApiCall(NamedTuple):
    """A request to the API.

    `origin` is the server as the client reached it. The keys of `query` are in lower case.
    """

    method: str
    origin: str
    path: str
    query: Mapping[str, str]
    content: bytes
    tenant_id: str

    def body(self) -> Object:
        try:
            return read_object(self.content)
        except EvaluationError as error:
            raise bad_request(f"The request's content cannot be used. {error}") from None

    def url(self, path: str, query: Mapping[str, str]) -> str:
        suffix = f"?{urlencode(query, quote_via=quote, safe='$')}" if query else ""
        return f"{self.origin}{quote(path)}{suffix}"

    def allow(self, *methods: str) -> None:
        """Refuse the request unless it has one of these methods."""
        if self.method not in methods:
            raise MethodNotAllowedError(self.method, ", ".join(methods))

    def paged(self, fetch: Callable[[int, int], Sequence[tuple[int, object]]]) -> Reply:
        """One page of a list.

        `fetch(after, most)` gives the items that follow a position, each with its own.
        """
        size = min(self._number("$top", least=1) or _PAGE_SIZE, _PAGE_SIZE)
        found = fetch(self._number("$skiptoken", least=0), size + 1)
        page: Json = {"value": [each for _, each in found[:size]]}
        if len(found) > size:
            following = {**self.query, "$skiptoken": str(found[size - 1][0])}
            page["nextLink"] = self.url(self.path, following)
        return Reply(200, page)

    def filter_on(self, *names: str) -> list[str]:
        """What `$filter=name eq 'value' and …` says of each name; empty where it is silent."""
        text = self.query.get("$filter", "").strip()
        found = dict.fromkeys(map(str.lower, names), "")
        clauses = re.split(r"(?i)(?<=')\s++and\s", text) if text else []
        for clause in clauses:
            match = re.fullmatch(r"(?i)\s*+(\w++)\s++eq\s++'([^']*+)'", clause)
            if match is None or match[1].lower() not in found:
                supported = " and ".join(f"{each} eq '…'" for each in names) or "none"
                message = f"The filters supported here are: {supported}."
                raise ArmError(400, "InvalidFilterInQueryString", message)
            found[match[1].lower()] = match[2]
        return list(found.values())

    def _number(self, name: str, *, least: int) -> int:
        text = self.query.get(name, "")
        if text and not (re.fullmatch("[0-9]{1,18}", text) and int(text) >= least):
            message = f"{name} must be a whole number, at least {least}."
            raise ArmError(400, "InvalidQueryParameterValue", message)
        return int(text or 0)
