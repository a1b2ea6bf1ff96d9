"""What a manager can do about one member."""

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.name_search import NameIndex
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.storage import fights, members, monsters
from kaijudex.storage.invasion import members as invasion_members
from kaijudex.storage.store import Store
from kaijudex.wording.unknown_names import MEMBERS_MONSTER


def monsters_of(store: Store, actor: Actor, member_id: int) -> NameIndex:
    require_permission(actor)
    with store.reading(actor) as db:
        return monsters.index(monsters.all_of(db, actor.other_member(member_id)))


def rename(store: Store, actor: Actor, member_id: int, name: str, new_name: str) -> OwnedMonster:
    """Unlike its owner's renaming, this reaches wherever the name was stored."""
    require_permission(actor)
    owner = actor.other_member(member_id)
    with store.writing_once(actor) as db:
        theirs = monsters.index(monsters.all_of(db, owner))
        before = monsters.named(db, owner, MEMBERS_MONSTER.find(theirs, name))
        after = monsters.rename(db, owner, before, new_name)
        fights.rename_monster(db, owner, before.id, before.name, after.shown_name)
        invasion_members.rename_monster(db, before.id, after.shown_name)
        return after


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


def reset(store: Store, actor: Actor, member_id: int) -> None:
    require_permission(actor)
    with store.writing_once(actor) as db:
        members.clear_progress(db, actor.other_member(member_id))


def require_permission(actor: Actor) -> None:
    actor.require_manager("moderate members")
