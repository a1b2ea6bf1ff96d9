"""What a manager can do about one member."""

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.storage import members
from kaijudex.storage.store import Store


def block(store: Store, actor: Actor, member_id: int, *, is_a_manager: bool = False) -> None:
    require_permission(actor)
    if is_a_manager or member_id == actor.user_id:
        raise Refusal(
            "A manager cannot be blocked, as they could lift it themselves. "
            "Take Manage Server from them first."
        )
    with store.writing_once(actor) as db:
        if not members.block(db, actor.other_member(member_id)):
            raise Refusal(
                "That member is blocked already.", NextStep("Lift it with", "manage unblock")
            )


def unblock(store: Store, actor: Actor, member_id: int) -> None:
    require_permission(actor)
    with store.writing_once(actor) as db:
        if not members.unblock(db, actor.other_member(member_id)):
            raise Refusal(
                "That member is not blocked.", NextStep("See who is in", "manage settings")
            )


def blocked(store: Store, actor: Actor) -> list[int]:
    require_permission(actor)
    with store.reading(actor) as db:
        return members.blocked_in(db, actor.server_id)


def reset(store: Store, actor: Actor, member_id: int) -> None:
    require_permission(actor)
    with store.writing_once(actor) as db:
        members.clear_progress(db, actor.other_member(member_id))


def require_permission(actor: Actor) -> None:
    actor.require_manager("moderate members")
