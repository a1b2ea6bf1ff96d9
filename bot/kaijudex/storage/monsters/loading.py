"""Reading a member's monsters."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, select

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.name_search import NameIndex
from kaijudex.rules.owned_monster import Entry, OwnedMonster
from kaijudex.storage.pokedex import ID_IN_USE
from kaijudex.wording.unknown_names import OWN_MONSTER
from kaijudex_db import models
from kaijudex_db.models import Attack, Pokemon

# Statements on busy paths are built once: building one costs more than running it.
_OWNED = (
    models.Monster.server_id == bindparam("server_id"),
    models.Monster.user_id == bindparam("user_id"),
)
_ALL = (
    select(
        models.Monster.id,
        models.Monster.name,
        models.Monster.type,
        models.Monster.second_type,
        models.Monster.species,
        models.Monster.max_hp,
        models.Monster.exp,
        models.Monster.is_active,
        Pokemon.shown_as,
        Pokemon.family,
        func.coalesce(Pokemon.stage, 0),
        Pokemon.picture,
        Pokemon.evolves_into.is_not(None),
        Attack.name.label("attack"),
        Attack.damage,
    )
    .select_from(models.Monster)
    .join(Attack)
    # The species' entry comes along, so that a portrait costs no statement of its own.
    .outerjoin(
        Pokemon,
        (Pokemon.identity == models.Monster.species_identity) & (Pokemon.pokedex_id == ID_IN_USE),
    )
    .where(*_OWNED)
    .order_by(models.Monster.id, Attack.slot)
)
_ACTIVE = _ALL.where(models.Monster.is_active)
_BY_ID = _ALL.where(models.Monster.id == bindparam("id"))


def all_of(db: Connection, actor: Actor) -> list[OwnedMonster]:
    return roster_of(db, actor.server_id, actor.user_id)


def roster_of(db: Connection, server_id: int, user_id: int) -> list[OwnedMonster]:
    return _monsters(db.execute(_ALL, {"server_id": server_id, "user_id": user_id}).all())


def besides(db: Connection, actor: Actor, monster: OwnedMonster) -> list[OwnedMonster]:
    return [other for other in all_of(db, actor) if other.id != monster.id]


def active(db: Connection, actor: Actor) -> OwnedMonster | None:
    """None only if the member has no monster."""
    return next(iter(_monsters(db.execute(_ACTIVE, actor.ids).all())), None)


def by_id(db: Connection, actor: Actor, id: int | None) -> OwnedMonster | None:
    return next(iter(_monsters(db.execute(_BY_ID, {**actor.ids, "id": id}).all())), None)


def require(db: Connection, actor: Actor, id: int) -> OwnedMonster:
    if (monster := by_id(db, actor, id)) is None:
        raise Refusal(
            "You do not have that monster. It is another member's, or it has left you.",
            NextStep("See yours with", "monster list"),
        )
    return monster


def index(monsters: Iterable[OwnedMonster]) -> NameIndex:
    return NameIndex(monster.shown_name for monster in monsters)


def named(db: Connection, actor: Actor, typed: str) -> OwnedMonster:
    """By the name that Discord shows, or else by the stored one, which the command line shows."""
    monsters = all_of(db, actor)
    shown, stored = index(monsters), NameIndex(monster.name for monster in monsters)
    if typed in stored or (not shown.matches(typed) and stored.matches(typed)):
        name = OWN_MONSTER.find(stored, typed)
        return next(monster for monster in monsters if monster.name == name)
    name = OWN_MONSTER.find(shown, typed)
    return next(monster for monster in monsters if monster.shown_name == name)


def named_or_active(db: Connection, actor: Actor, typed: str | None) -> OwnedMonster:
    if (monster := active(db, actor) if typed is None else named(db, actor, typed)) is None:
        raise Refusal(
            "You have no monster yet.", NextStep("Get one with", "monster learn", "slash")
        )
    return monster


def _monsters(rows: Iterable[Row[*tuple[Any, ...]]]) -> list[OwnedMonster]:
    """Each row is a monster's columns, its entry's, and one attack's name and damage."""
    monsters = []
    for columns, group in groupby(rows, key=lambda row: row[:-2]):
        own, entry = columns[: -len(Entry._fields)], columns[-len(Entry._fields) :]
        values: tuple[Any, ...] = (*own, {row[-2]: row[-1] for row in group}, Entry(*entry))
        monsters.append(OwnedMonster(*values))
    return monsters
