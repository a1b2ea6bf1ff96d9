"""A member's monsters into tables and out again."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules import monster as rules
from kaijudex.rules.monster_names import Named, checked_name
from kaijudex.rules.names import identity
from kaijudex.rules.owned_monster import OwnedMonster, Reward
from kaijudex.rules.species import Species
from kaijudex.storage import leaderboard, pokedex
from kaijudex_db.models import Attack, Monster, Pokedex, Pokemon

# Statements on busy paths are built once: building one costs more than running it.
_IS_OWNED = (Monster.server_id == bindparam("server_id"), Monster.user_id == bindparam("user_id"))
_OWNED = (
    select(Monster, Attack.name.label("attack"), Attack.damage)
    .join(Monster.attacks)
    .where(*_IS_OWNED)
    .order_by(Monster.id, Attack.slot)
)
_ACTIVE = _OWNED.where(Monster.is_active)
_BY_ID = _OWNED.where(Monster.id == bindparam("id"))
_ID_IN_USE = select(Pokedex.id).where(pokedex.IS_IN_USE).scalar_subquery()
# The join saves autocomplete a second statement, to find which world is in use.
_NAMES = (
    select(Monster.id, Monster.name, Monster.species, Pokemon.shown_as)
    .outerjoin(
        Pokemon, (Pokemon.pokedex_id == _ID_IN_USE) & (Pokemon.identity == Monster.species_identity)
    )
    .where(*_IS_OWNED)
    .order_by(Monster.id)
)
_ADD = insert(Monster).returning(Monster.id)
_ADD_WAIT = insert(Attack).values(slot=0, name=rules.WAIT, damage=0)
_CHANGE = update(Monster).where(Monster.id == bindparam("monster_id"))


def all_of(db: Connection, actor: Actor) -> list[OwnedMonster]:
    return _monsters(db, db.execute(_OWNED, actor.ids).all())


def names_of(db: Connection, actor: Actor, besides: Named | None = None) -> list[Named]:
    """Reads only the names of a member's monsters, which costs far less than `all_of`."""
    return [
        Named(id, name, species=species, shown_as=shown_as)
        for id, name, species, shown_as in db.execute(_NAMES, actor.ids).all()
        if besides is None or id != besides.id
    ]


def active(db: Connection, actor: Actor) -> OwnedMonster | None:
    """Reads the active monster. It is None only if the member has no monster."""
    return next(iter(_monsters(db, db.execute(_ACTIVE, actor.ids).all())), None)


def by_id(db: Connection, actor: Actor, id: int | None) -> OwnedMonster | None:
    return next(iter(_monsters(db, db.execute(_BY_ID, {**actor.ids, "id": id}).all())), None)


def require(db: Connection, actor: Actor, id: int | None) -> OwnedMonster:
    if (monster := by_id(db, actor, id)) is None:
        raise Refusal(
            _("You do not have that monster. It is another member's, or it has left you."),
            NextStep(lazy("See yours with {command}."), "monster list"),
        )
    return monster


def add(
    db: Connection, owner: Actor, name: str, hp: int = rules.DEFAULT_HP, *, is_active: bool
) -> OwnedMonster:
    """Stores a monster that has no species. Like every new one, it knows only Wait."""
    row = {"type": rules.DEFAULT_TYPE, "max_hp": hp, "exp": 0, "is_active": is_active}
    id = db.execute(_ADD, owner.ids | row | name_columns(name)).scalar_one()
    db.execute(_ADD_WAIT, {"monster_id": id})
    return OwnedMonster(id, name, rules.DEFAULT_TYPE, hp, 0, is_active, {rules.WAIT: 0})


def set_species(
    db: Connection, owner: Actor, monster: OwnedMonster, species: Species, name: str
) -> OwnedMonster:
    types = {"type": species.type, "second_type": species.second_type}
    kind = {"species": species.name, "species_identity": identity(species.name)}
    change(db, monster, name_columns(name) | kind | types)
    return require(db, owner, monster.id)


def remove(db: Connection, monster: OwnedMonster) -> None:
    """Deletes a monster. If it was active, the caller activates another."""
    db.execute(delete(Monster).filter_by(id=monster.id))


def change(db: Connection, monster: OwnedMonster, columns: Mapping[str, object]) -> None:
    db.execute(_CHANGE, {"monster_id": monster.id, **columns})


def name_columns(name: str) -> dict[str, str]:
    return {"name": name, "name_identity": identity(name)}


def give_exp(db: Connection, owner: Actor, monster: OwnedMonster, exp: int) -> Reward:
    """Adds exp to a monster and to its owner's score."""
    if exp:
        change(db, monster, {"exp": monster.exp + exp})
        leaderboard.add_exp(db, owner, exp)
    return Reward(owner.user_id, monster, replace(monster, exp=monster.exp + exp))


def rename(db: Connection, owner: Actor, monster: OwnedMonster, typed: str) -> OwnedMonster:
    """Renames a monster. Refuses a name that is unfit, or that another of the owner's has."""
    name = checked_name(typed, names_of(db, owner, besides=monster))
    change(db, monster, name_columns(name))
    return replace(monster, name=name)


def activate(db: Connection, actor: Actor, monster: OwnedMonster) -> OwnedMonster:
    db.execute(update(Monster).filter_by(**actor.ids, is_active=True).values(is_active=False))
    change(db, monster, {"is_active": True})
    return replace(monster, is_active=True)


def _monsters(db: Connection, rows: Iterable[Row[*tuple[Any, ...]]]) -> list[OwnedMonster]:
    """Builds monsters from their rows, one for each attack."""
    monsters = []
    for _id, group in groupby(rows, key=lambda row: row.id):
        row, *_ = own = list(group)
        world = pokedex.in_use(db, row.server_id)
        species = world.by_identity.get(row.species_identity)
        monster = OwnedMonster(
            *(row.id, row.name, row.type, row.max_hp, row.exp, row.is_active),
            attacks={one.attack: one.damage for one in own},
            second_type=row.second_type,
            is_shiny=row.is_shiny,
            species=row.species,
            shown_as=species.shown_as if species else None,
            species_look=world.look(species) if species else None,
            species_stars=world.stars(species) if species else 1,
            evolved_stars=world.evolved_stars(species) if species else 0,
            plays_as=world.plays_as,
        )
        monsters.append(monster)
    return monsters
