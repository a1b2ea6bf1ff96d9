"""Fights into history and out again."""

from typing import Any

from sqlalchemy import Connection, Row, insert

from kaijudex.actor import Actor
from kaijudex.rules.elements import TypeInWorld
from kaijudex.rules.fights import Blow, Bout, FightResult, Side
from kaijudex.rules.names import identity
from kaijudex.rules.own_types import types_in_world
from kaijudex.rules.species import Look
from kaijudex.storage import battles
from kaijudex_db.models import Fight

_BOUT_VERSION = 2

_ADD = insert(Fight)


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
    return fight


def from_row(row: Row[Any]) -> FightResult:
    """Builds a fight from a row of `select(Fight)`."""
    first, second = row.bout["sides"]
    sides = (_side(row, "challenger", first), _side(row, "opponent", second))
    blows = tuple(Blow(**blow) for blow in row.bout["blows"])
    bout = Bout((first["hp"], second["hp"]), blows)
    return FightResult(row.number, row.fought_at, row.is_spar, sides, bout)


def _as_json(fight: FightResult) -> dict[str, Any]:
    sides = []
    for side, hp in zip(fight.sides, fight.bout.hp, strict=True):
        stored: dict[str, Any] = {"hp": hp, "level": side.level}
        if len(side.types) > 1:
            stored["second_type"] = str(side.types[1])
        if own := {identity(t.name): t.plays_as for t in side.types if isinstance(t, TypeInWorld)}:
            stored["plays_as"] = own
        if look := side.species_look:
            stored |= {"species": look.name, "family": look.family, "stage": look.stage}
            stored |= {"body": look.body, "colour": look.colour, "art": look.art}
            stored |= {"is_shiny": True} if look.is_shiny else {}
        sides.append(stored)
    blows = [blow._asdict() for blow in fight.bout.blows]
    return {"version": _BOUT_VERSION, "sides": sides, "blows": blows}


def _side(row: Row[Any], role: str, stored: dict[str, Any]) -> Side:
    """Builds one side from the columns that begin with its role, and its part of the bout."""
    user_id, monster_id, name, type = (
        getattr(row, f"{role}_{column}") for column in ("id", "monster_id", "monster", "type")
    )
    types = types_in_world(type, stored.get("second_type"), stored.get("plays_as", {}))
    species = stored.get("species")
    drawn = {key: stored[key] for key in ("body", "colour", "art", "is_shiny") if key in stored}
    look = Look(species, types, stored["family"], stored["stage"], **drawn) if species else None
    return Side(user_id, name, types, stored["level"], monster_id, look)
