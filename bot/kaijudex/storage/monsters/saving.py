"""Adding, changing and removing a member's monsters."""

from collections.abc import Collection, Mapping, Sized
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, Monster
from kaijudex.rules.names import identity
from kaijudex.rules.owned_monster import (
    MAX_MONSTERS,
    STARTER_NAME,
    OwnedMonster,
    checked_name,
    default_name,
)
from kaijudex.rules.species import Species
from kaijudex.storage.monsters.loading import active, besides, require, roster_of
from kaijudex_db import models
from kaijudex_db.models import Attack

_CHANGE = update(models.Monster).where(models.Monster.id == bindparam("monster_id"))
_ADD_MONSTER = insert(models.Monster).returning(models.Monster.id)
_ADD_ATTACKS = insert(Attack)
_SWAP_ATTACK = update(Attack).where(
    Attack.monster_id == bindparam("id"), Attack.name == bindparam("old")
)
_CLEAR_ATTACKS = delete(Attack).where(Attack.monster_id == bindparam("id"))


def require_room(owned: Sized) -> None:
    if len(owned) >= MAX_MONSTERS:
        raise Refusal(
            f"You have the limit of {MAX_MONSTERS} monsters.",
            NextStep("Make room with", "monster release"),
        )


def add(db: Connection, actor: Actor, monster: Monster, *, is_active: bool) -> OwnedMonster:
    """Store a monster that has no species."""
    columns: dict[str, Any] = {
        "name": monster.name,
        "type": monster.type,
        "second_type": None,
        "species": None,
        "max_hp": monster.max_hp,
        "exp": monster.exp,
        "is_active": is_active,
    }
    id = db.execute(_ADD_MONSTER, actor.ids | columns | name_columns(monster.name)).scalar_one()
    _add_attacks(db, id, monster.attacks)
    return OwnedMonster(id=id, attacks=monster.attacks, **columns)


def add_wild(
    db: Connection, owner: Actor, species: Species, others: Collection[OwnedMonster]
) -> OwnedMonster:
    """Store a new monster of the species. `others` is the owner's roster."""
    wild = Monster(default_name(species.name, others, species.shown_name))
    columns = {"max_hp": wild.max_hp, "exp": wild.exp, "is_active": not others}
    row = {**owner.ids, **columns, **name_columns(wild.name), **_species_columns(species)}
    id = db.execute(_ADD_MONSTER, row).scalar_one()
    _add_attacks(db, id, wild.attacks)
    return require(db, owner, id)


def remove(db: Connection, monster: OwnedMonster) -> None:
    """If it was active, the caller activates another."""
    db.execute(delete(models.Monster).filter_by(id=monster.id))


def change(db: Connection, monster: OwnedMonster, columns: Mapping[str, object]) -> None:
    db.execute(_CHANGE, {"monster_id": monster.id, **columns})


def name_columns(name: str) -> dict[str, str]:
    return {"name": name, "name_identity": identity(name)}


def active_or_starter(db: Connection, actor: Actor) -> OwnedMonster:
    return active(db, actor) or add(db, actor, Monster(STARTER_NAME), is_active=True)


def save(db: Connection, stored: OwnedMonster, monster: Monster) -> OwnedMonster:
    """Store what the rules did to a monster's copy."""
    gone = stored.attacks.items() - monster.attacks.items()
    new = monster.attacks.items() - stored.attacks.items()
    if len(gone) == len(new) == 1:  # The usual lesson, in one statement.
        (dropped, _), (name, damage) = gone.pop(), new.pop()
        db.execute(_SWAP_ATTACK, {"id": stored.id, "old": dropped, "name": name, "damage": damage})
    elif gone or new:
        db.execute(_CLEAR_ATTACKS, {"id": stored.id})
        _add_attacks(db, stored.id, monster.attacks)
    if monster.exp != stored.exp:
        change(db, stored, {"exp": monster.exp, "max_hp": monster.max_hp})
    return replace(stored, attacks=monster.attacks, exp=monster.exp, max_hp=monster.max_hp)


def set_attacks(db: Connection, stored: OwnedMonster, attacks: Collection[str]) -> OwnedMonster:
    """It then knows just these. Look at `growth_lost` first: a dropped attack's growth is gone."""
    if not (1 <= len(set(attacks)) <= MAX_ATTACKS and set(attacks) <= BASE_DAMAGE.keys()):
        raise Refusal(f"A monster knows 1 to {MAX_ATTACKS} attacks. Choose again.")
    monster = stored.as_monster()
    monster.retrain(attacks)
    return save(db, stored, monster)


def rename(db: Connection, owner: Actor, monster: OwnedMonster, typed: str) -> OwnedMonster:
    """Refuses a name that is unfit, or that another of the owner's monsters has."""
    name = checked_name(typed, besides(db, owner, monster))
    change(db, monster, name_columns(name))
    return replace(monster, name=name)


def evolve(db: Connection, owner: Actor, monster: OwnedMonster, into: Species) -> OwnedMonster:
    name = monster.name_as(into.name, besides(db, owner, monster), into.shown_name)
    change(db, monster, {**name_columns(name), **_species_columns(into)})
    return require(db, owner, monster.id)


def rename_species(db: Connection, server_id: int, old: str, new: str) -> None:
    """Follow a species' new name. A monster that was called after it is renamed too."""
    of_species = {"server_id": server_id, "species_identity": identity(old)}
    found = select(models.Monster.id, models.Monster.user_id).filter_by(**of_species)
    for id, user_id in db.execute(found.order_by(models.Monster.id)).all():
        roster = {monster.id: monster for monster in roster_of(db, server_id, user_id)}
        monster = roster.pop(id)
        species = {"species": new, "species_identity": identity(new)}
        change(db, monster, name_columns(monster.name_as(new, roster.values())) | species)


def activate(db: Connection, actor: Actor, monster: OwnedMonster) -> OwnedMonster:
    owned = update(models.Monster).filter_by(**actor.ids)
    db.execute(owned.where(models.Monster.is_active).values(is_active=False))
    db.execute(owned.filter_by(id=monster.id).values(is_active=True))
    return replace(monster, is_active=True)


def _species_columns(species: Species) -> dict[str, str | None]:
    return {
        "species": species.name,
        "species_identity": identity(species.name),
        "type": species.type,
        "second_type": species.second_type,
    }


def _add_attacks(db: Connection, id: int, attacks: Mapping[str, int]) -> None:
    rows = [
        {"monster_id": id, "slot": slot, "name": name, "damage": damage}
        for slot, (name, damage) in enumerate(attacks.items())
    ]
    db.execute(_ADD_ATTACKS, rows)
