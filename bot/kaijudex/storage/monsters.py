"""A member's monsters into tables and out again."""

from collections.abc import Collection, Iterable, Mapping, Sized
from dataclasses import replace
from itertools import groupby
from typing import Any

from sqlalchemy import func, Connection, Row, bindparam, delete, func, insert, select, update

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, Monster
from kaijudex.rules.name_search import NameIndex
from kaijudex.rules.names import identity
from kaijudex.rules.owned_monster import STARTER_NAME, Entry, checked_name
from kaijudex.rules.owned_monster import OwnedMonster as OwnedMonster
from kaijudex.rules.species import Species
from kaijudex.storage.pokedex import ID_IN_USE
from kaijudex.wording.unknown_names import OWN_MONSTER
from kaijudex_db import models
from kaijudex_db.models import Attack, Pokemon

MAX_MONSTERS = 200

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
_CHANGE = update(models.Monster).where(models.Monster.id == bindparam("monster_id"))
_ADD_MONSTER = insert(models.Monster).returning(models.Monster.id)
_ADD_ATTACKS = insert(Attack)
_CLEAR_ATTACKS = delete(Attack).where(Attack.monster_id == bindparam("id"))


def all_of(db: Connection, actor: Actor) -> list[OwnedMonster]:
    return _monsters(db.execute(_ALL, actor.ids).all())


def besides(db: Connection, actor: Actor, monster: OwnedMonster) -> list[OwnedMonster]:
    return [other for other in all_of(db, actor) if other.id != monster.id]


def active_first(db: Connection, actor: Actor) -> list[OwnedMonster]:
    return sorted(all_of(db, actor), key=lambda monster: not monster.is_active)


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
        raise Refusal("You have no monster yet.", NextStep("Get one with", "monster learn", "slash"))
    return monster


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
    wild = Monster(default_name(species.name, others))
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
    if monster.attacks != stored.attacks:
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
    name = monster.name_as(into.name, besides(db, owner, monster))
    change(db, monster, {**name_columns(name), **_species_columns(into)})
    return require(db, owner, monster.id)


def rename_species(db: Connection, server_id: int, old: str, new: str) -> None:
    """Follow a species' new name. A monster that was called after it is renamed too."""
    of_species = {"server_id": server_id, "species_identity": identity(old)}
    found = select(models.Monster.id, models.Monster.user_id).filter_by(**of_species)
    for id, user_id in db.execute(found.order_by(models.Monster.id)).all():
        owned = _monsters(db.execute(_ALL, {"server_id": server_id, "user_id": user_id}).all())
        monster = next(monster for monster in owned if monster.id == id)
        name = monster.name_as(new, [other for other in owned if other is not monster])
        species = {"species": new, "species_identity": identity(new)}
        change(db, monster, name_columns(name) | species)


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


def _monsters(rows: Iterable[Row[*tuple[Any, ...]]]) -> list[OwnedMonster]:
    """Each row is a monster's columns, its entry's, and one attack's name and damage."""
    entry = -len(Entry._fields)
    return [
        OwnedMonster(*columns[:entry], dict(row[-2:] for row in attacks), Entry(*columns[entry:]))
        for columns, attacks in groupby(rows, key=lambda row: row[:-2])
    ]
