"""What a world's types play as, and a manager's changes to that."""

from collections.abc import Mapping

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.formats.words import standard_type
from kaijudex.language import _, format_list
from kaijudex.rules.elements import STANDARD_TYPES, plays_as
from kaijudex.rules.name_search import NameIndex
from kaijudex.rules.names import identity
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.world import World
from kaijudex.services import worlds
from kaijudex.services.pokedex import find_type
from kaijudex.storage.store import Store
from kaijudex.wording.types import type_name


def as_json(world: World) -> dict[str, dict[str, str]]:
    return {"types": {name.lower(): plays_as(world.type(name)) for name in world.types}}


def change(store: Store, actor: Actor, wanted: Mapping[str, str]) -> World:
    """Has each typed type play as the standard type given for it. Returns the new world."""
    with worlds.changing(store, actor) as (db, old):
        asked = {find_type(old, typed).name: _standard(to) for typed, to in wanted.items()}
        changes = {name: to for name, to in asked.items() if plays_as(old.type(name)) != to}
        if standard := [name for name in changes if identity(name) in STANDARD_TYPES]:
            raise Refusal(
                _(
                    "{type} is a standard type, so it always plays as itself. "
                    "Only this world's own types can be changed.",
                    type=quoted(type_name(standard[0])),
                )
            )
        new = worlds.revised(old, old.all_species, {identity(n): to for n, to in changes.items()})
        if changes:
            worlds.replace(db, actor, old, new)
        return new


def _standard(typed: str) -> str:
    types = NameIndex(STANDARD_TYPES, type_name)
    if found := next(iter(types.matches(typed)), standard_type(typed)):
        return found
    near = types.suggest(typed, 3) or STANDARD_TYPES
    choices = format_list(list(map(type_name, near)), "or")
    raise Refusal(
        _("{value} is not a standard type. Try {choices}.", value=quoted(typed), choices=choices)
    )
