"""Why a name cannot be looked up or taken, in the same words for every tenant."""

from collections.abc import Sequence

from bicepvm.deploy.tenant import Address, OperationError
from bicepvm.diagnostics import content_codes, refusal_codes
from bicepvm.model.conformance import brief
from bicepvm.model.values import reveal_all


def name_shared(address: Address, ids: Sequence[str]) -> OperationError:
    return OperationError(
        refusal_codes.NAME_SHARED.id,
        f"{len(ids)} {address.type.noun}s are named {brief(address.name)} (ids {', '.join(ids)}).",
        advice="Rename all but one.",
    )


def is_reviewed(address: Address) -> bool:
    """A child's commit is left pending with its pipeline's."""
    pipeline = address.parent.address if address.parent else address
    return reveal_all(pipeline.directives.get("review")) is True


def refuse_if_reserved(
    address: Address, commit_id: str, author: str, *, is_stale: bool, is_own: bool
) -> None:
    """The commit is pending on this pipeline or child, which does not exist yet."""
    if is_stale and is_reviewed(address):
        state, advice = "stale", "Reject it, or deploy without review: true, which does."
    elif not is_stale and not is_own:
        state, advice = "pending", "Merge or reject it first."
    else:
        return
    raise OperationError(
        content_codes.NAME_RESERVED.id,
        f"The {address.type.noun} name {brief(address.name)} is reserved by the {state} commit "
        f"{commit_id}, made by {author}. {advice}",
    )
