"""What a manager can do about one member."""

from sqlalchemy import Connection, delete, insert, select, union, update

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.monster_names import checked_name
from kaijudex.rules.names import NameIndex, identity
from kaijudex.rules.owned_monster import MAX_MONSTERS
from kaijudex.services import catching, offers
from kaijudex.services.pokedex import find_species
from kaijudex.services.privacy import NAME_COPIES, clear_progress, in_server
from kaijudex.storage import monsters, pokedex
from kaijudex.storage.store import Store
from kaijudex.wording.unknown_names import MEMBERS_MONSTER
from kaijudex_db.models import Block


def monsters_of(store: Store, actor: Actor, member_id: int) -> NameIndex:
    """Indexes the names that `rename` can reach."""
    require_permission(actor)
    owner = actor.other_member(member_id)
    with store.reading(actor) as db:
        owned = [monster.shown_name for monster in monsters.names_of(db, owner)]
        return NameIndex(_names_used(db, owner) + owned)


def rename(store: Store, actor: Actor, member_id: int, name: str, new_name: str) -> str:
    """Renames a member's monster in history too, even after the monster has gone."""
    require_permission(actor)
    owner = actor.other_member(member_id)
    with store.writing_once(actor) as db:
        owned = {monster.shown_name: monster for monster in monsters.all_of(db, owner)}
        used = _names_used(db, owner)
        name = MEMBERS_MONSTER.find(NameIndex([*used, *owned]), name)
        if monster := owned.get(name):
            new_name = monsters.rename(db, owner, monster, new_name).shown_name
        else:
            new_name = checked_name(new_name, [])
        spellings = [each for each in used if identity(each) == identity(name)]
        for table, copy, monster_id, user_id in NAME_COPIES:
            is_meant = (user_id == member_id) & copy.in_(spellings)
            if monster:  # Also under its earlier owners, unless they have erased their data.
                is_meant |= (monster_id == monster.id) & user_id.is_not(None)
            games = update(table).where(in_server(table, owner), is_meant)
            db.execute(games.values({copy: new_name}))
        return new_name


def give(
    store: Store, actor: Actor, member_id: int, name: str, *, is_shiny: bool = False
) -> catching.Caught:
    """Gives a member a monster of a species. It counts as caught, but uses no daily catch."""
    actor.require_manager(lazy("You need the Manage Server permission to give monsters."))
    owner = actor.other_member(member_id)
    with store.writing_once(actor) as db:
        species = find_species(pokedex.in_use(db, actor.server_id), name)
        offers.require_can_answer(db, owner)
        if len(monsters.names_of(db, owner)) >= MAX_MONSTERS:
            raise Refusal(
                _(
                    "That member has the limit of {limit} monsters. Ask them to release one first.",
                    limit=MAX_MONSTERS,
                )
            )
        return catching.add_catch(db, owner, species, species.continents[0], is_shiny=is_shiny)


def block(store: Store, actor: Actor, member_id: int, *, is_a_manager: bool = False) -> None:
    require_permission(actor)
    if is_a_manager or member_id == actor.user_id:
        raise Refusal(
            _(
                "A manager cannot be blocked, as they could lift it themselves. "
                "Take Manage Server from them first."
            )
        )
    with store.writing_once(actor) as db:
        member = actor.other_member(member_id)
        if db.scalar(select(Block.user_id).filter_by(**member.ids)) is not None:
            raise Refusal(
                _("That member is blocked already."),
                NextStep(lazy("Lift the block with {command}."), "manage unblock"),
            )
        db.execute(insert(Block), member.ids)
        clear_progress(db, member, only=["challenges", "trades"])


def unblock(store: Store, actor: Actor, member_id: int) -> None:
    require_permission(actor)
    with store.writing_once(actor) as db:
        if not db.execute(delete(Block).filter_by(**actor.other_member(member_id).ids)).rowcount:
            raise Refusal(
                _("That member is not blocked."),
                NextStep(lazy("See who is blocked in {command}."), "manage settings"),
            )


def reset(store: Store, actor: Actor, member_id: int) -> None:
    require_permission(actor)
    with store.writing_once(actor) as db:
        clear_progress(db, actor.other_member(member_id))


def require_permission(actor: Actor) -> None:
    actor.require_manager(lazy("You need the Manage Server permission to moderate members."))


def _names_used(db: Connection, member: Actor) -> list[str]:
    """Lists the names under which the member's monsters have fought or defended."""
    queries = (
        select(name).where(in_server(table, member), user == member.user_id)
        for table, name, _, user in NAME_COPIES
    )
    return sorted(db.scalars(union(*queries)))
