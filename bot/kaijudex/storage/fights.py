"""Fights into history and out again."""

from typing import Any

from sqlalchemy import Connection, Row, and_, bindparam, delete, insert, or_, select

from kaijudex.actor import Actor
from kaijudex.rules.elements import OwnType
from kaijudex.rules.fights import MAX_PRACTICE_FIGHTS, Blow, Bout, FightResult, Side
from kaijudex.rules.names import identity
from kaijudex.rules.own_types import types_in_world
from kaijudex.rules.species import Look
from kaijudex.storage import battles
from kaijudex_db.models import Fight

_BOUT_VERSION = 2

_ADD = insert(Fight)
_IN_SERVER = Fight.server_id == bindparam("server_id")
_PRACTICE_OF_MEMBER = select(Fight.number, Fight.challenger_id, Fight.opponent_id).where(
    # Each half is written out in full, so that it can use its own index.
    or_(
        and_(_IN_SERVER, Fight.challenger_id == bindparam("user_id"), Fight.is_practice),
        and_(_IN_SERVER, Fight.opponent_id == bindparam("user_id"), Fight.is_practice),
    )
)
_REMOVE = delete(Fight).where(_IN_SERVER, Fight.number == bindparam("number"))


def add(
    db: Connection, actor: Actor, sides: tuple[Side, Side], bout: Bout, *, is_practice: bool
) -> FightResult:
    challenger, opponent = sides
    number = battles.next_number(db, actor.server_id)
    fight = FightResult(number, actor.now, opponent.user_id is None, sides, bout)
    row = {
        "server_id": actor.server_id,
        "number": number,
        "fought_at": actor.now,
        "is_spar": fight.is_spar,
        "is_practice": is_practice,
        "challenger_id": challenger.user_id,
        "challenger_monster_id": challenger.monster_id,
        "challenger_monster": challenger.monster,
        "challenger_type": challenger.type,
        "opponent_id": opponent.user_id,
        "opponent_monster_id": opponent.monster_id,
        "opponent_monster": opponent.monster,
        "opponent_type": opponent.type,
        "bout": _as_json(fight),
    }
    db.execute(_ADD, row)
    if is_practice:
        _remove_old_practice(db, actor.server_id, [side.user_id for side in sides])
    return fight


def from_row(row: Row[Any]) -> FightResult:
    """From a row of `select(Fight)`."""
    stored = row.bout if "version" in row.bout else _from_version_1(row.bout)
    first, second = stored["sides"]
    sides = (_side(row, "challenger", first), _side(row, "opponent", second))
    blows = tuple(Blow(blow["side"], blow["attack"], blow["damage"]) for blow in stored["blows"])
    bout = Bout((first["hp"], second["hp"]), blows)
    return FightResult(row.number, row.fought_at, row.is_spar, sides, bout)


def _remove_old_practice(db: Connection, server_id: int, members: list[int | None]) -> None:
    """A fight goes once it is old for everyone in it, so nobody can push out another's."""
    old: dict[int, dict[int, set[int]]] = {}

    def old_for(user_id: int) -> dict[int, set[int]]:
        """The members in each, by its number."""
        if user_id not in old:
            rows = db.execute(_PRACTICE_OF_MEMBER, {"server_id": server_id, "user_id": user_id})
            beyond = sorted(rows, key=lambda row: row.number)[:-MAX_PRACTICE_FIGHTS]
            old[user_id] = {r.number: {r.challenger_id, r.opponent_id} - {None} for r in beyond}
        return old[user_id]

    numbers = {
        number
        for member in members
        if member is not None
        for number, fighters in old_for(member).items()
        if all(number in old_for(fighter) for fighter in fighters)
    }
    if numbers:
        db.execute(_REMOVE, [{"server_id": server_id, "number": number} for number in numbers])


def _as_json(fight: FightResult) -> dict[str, Any]:
    sides = []
    for side, hp in zip(fight.sides, fight.bout.hp, strict=True):
        stored: dict[str, Any] = {"hp": hp, "level": side.level}
        if len(side.types) > 1:
            stored["second_type"] = side.types[1]
        if own := {identity(t): t.plays_as for t in side.types if isinstance(t, OwnType)}:
            stored["plays_as"] = own
        if look := side.species_look:
            stored |= {"species": look.name, "family": look.family, "stage": look.stage}
            stored |= {"body": look.body, "colour": look.colour, "art": look.art}
            stored |= {"is_shiny": True} if look.is_shiny else {}
        sides.append(stored)
    blows = [{"side": b.side, "attack": b.attack, "damage": b.damage} for b in fight.bout.blows]
    return {"version": _BOUT_VERSION, "sides": sides, "blows": blows}


def _from_version_1(bout: dict[str, Any]) -> dict[str, Any]:
    return {
        "sides": [{"hp": hp, "level": None} for hp in bout["hp"]],
        "blows": [{"side": s, "attack": a, "damage": d} for s, a, d in bout["blows"]],
    }


def _side(row: Row[Any], role: str, stored: dict[str, Any]) -> Side:
    """Each side has the same columns, whose names begin with its role."""
    user_id, monster_id, name, type = (
        getattr(row, f"{role}_{column}") for column in ("id", "monster_id", "monster", "type")
    )
    types = types_in_world(type, stored.get("second_type"), stored.get("plays_as", {}))
    species = stored.get("species")
    drawn = {key: stored[key] for key in ("body", "colour", "art", "is_shiny") if key in stored}
    look = Look(species, types, stored["family"], stored["stage"], **drawn) if species else None
    return Side(user_id, name, types, stored["level"], monster_id, look)
