"""A member's monsters as a list: their own or another's, of one type, in some order."""

import re
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

from kaijudex.actor import Actor
from kaijudex.errors import Refusal
from kaijudex.language import _
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.name_search import loose
from kaijudex.rules.names import identity
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.services.pokedex import find_type
from kaijudex.storage import gate, monsters, pokedex
from kaijudex.storage.store import Store


class Order(IntEnum):
    """Posted buttons hold these numbers."""

    ACTIVE_FIRST = 0
    LEVEL = 1
    NAME = 2
    NEWEST = 3


class Roster(NamedTuple):
    monsters: list[OwnedMonster]
    type: str | None
    """The one that was asked for."""


_SORT_KEYS: dict[Order, Callable[[OwnedMonster], Any]] = {
    Order.ACTIVE_FIRST: lambda monster: (not monster.is_active, -monster.exp),
    Order.LEVEL: lambda monster: -monster.exp,
    Order.NAME: lambda monster: _natural(monster.shown_name),
    Order.NEWEST: lambda monster: -monster.id,
}


def of_member(
    store: Store,
    actor: Actor,
    owner_id: int,
    type: str | int | None = None,
    order: Order = Order.ACTIVE_FIRST,
) -> Roster:
    """`type` is a name as typed or its fingerprint, and fits a first or a second type."""
    owner = actor.other_member(owner_id)
    with store.reading(actor) as db:
        if owner_id != actor.user_id and gate.look(db, owner).is_blocked:
            raise Refusal(_("That member is blocked here, so their monsters are not shown."))
        owned = sorted(monsters.all_of(db, owner), key=_SORT_KEYS[order])
        if type is None:
            return Roster(owned, None)
        # A monster keeps its types even when the Pokédex no longer has them.
        held = {fingerprint(name): name for monster in owned for name in monster.types}
        name = held.get(fingerprint(type) if isinstance(type, str) else type)
        name = name or find_type(pokedex.in_use(db, actor.server_id), type).name
    return Roster([one for one in owned if identity(name) in map(identity, one.types)], name)


def _natural(name: str) -> list[str | int]:
    """A sort key that puts `Weedle 2` before `Weedle 10`."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", loose(name))]
