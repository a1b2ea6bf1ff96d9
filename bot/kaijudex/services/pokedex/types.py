"""What a world's types play as, and a manager's changes to that."""

from collections.abc import Iterable, Mapping

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.formats.words import standard_type
from kaijudex.language import _, format_list
from kaijudex.rules.elements import STANDARD_TYPES, OwnType, plays_as
from kaijudex.rules.name_search import NameIndex
from kaijudex.rules.names import identity
from kaijudex.rules.safe_text import quoted
from kaijudex.services.pokedex.replacing import require_permission
from kaijudex.storage.pokedex import editing, in_use, totals
from kaijudex.storage.store import Store
from kaijudex.wording.types import type_name


def all_types(store: Store, actor: Actor) -> list[str]:
    with store.reading(actor) as db:
        return list(totals.types(in_use(db, actor.server_id)).by_name)


def find(store: Store, actor: Actor, typed: str) -> str:
    with store.reading(actor) as db:
        return totals.find_type(in_use(db, actor.server_id), typed).name


def as_json(types: Iterable[str]) -> dict[str, dict[str, str]]:
    return {"types": {type.lower(): plays_as(type) for type in types}}


def change(store: Store, actor: Actor, wanted: Mapping[str, str]) -> list[str]:
    """From each typed type to what it should play as. Returns those types, as they now are."""
    require_permission(actor)
    with store.writing_once(actor) as db:
        pokedex = in_use(db, actor.server_id)
        changes = {
            totals.find_type(pokedex, typed).name: _standard(to) for typed, to in wanted.items()
        }
        changed = {type: to for type, to in changes.items() if plays_as(type) != to}
        if standard := [type for type in changed if not isinstance(type, OwnType)]:
            raise Refusal(
                _(
                    "{type} is a standard type, so it always plays as itself. "
                    "Only this world's own types can be changed.",
                    type=quoted(type_name(standard[0])),
                )
            )
        if changed:
            new = {identity(type): to for type, to in changed.items()}
            editing.mark_changed(pokedex, actor.server_id, plays_as={**pokedex.plays_as, **new})
        return [OwnType(type, to) if type in changed else type for type, to in changes.items()]


def _standard(typed: str) -> str:
    types = NameIndex(STANDARD_TYPES, type_name)
    if found := next(iter(types.matches(typed)), standard_type(typed)):
        return found
    near = types.suggest(typed, 3) or STANDARD_TYPES
    choices = format_list(list(map(type_name, near)), "or")
    raise Refusal(
        _("{value} is not a standard type. Try {choices}.", value=quoted(typed), choices=choices)
    )
