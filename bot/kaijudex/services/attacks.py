"""The four-attack cap. Every change of a monster's attacks, in any use case, goes through here."""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import Connection, bindparam, delete, insert, update

from kaijudex.errors import Refusal
from kaijudex.language import _
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex_db.models import Attack

_ADD = insert(Attack)
_CLEAR = delete(Attack).where(Attack.monster_id == bindparam("id"))
_SWAP = update(Attack).where(Attack.monster_id == bindparam("id"), Attack.name == bindparam("old"))


def enforce_attack_cap(names: Collection[str]) -> None:
    """Refuses anything but one to four real attacks. The table's four slots are only a backstop."""
    if not (1 <= len(set(names)) <= MAX_ATTACKS and set(names) <= BASE_DAMAGE.keys()):
        raise Refusal(_("A monster knows 1 to {limit} attacks. Choose again.", limit=MAX_ATTACKS))


def teach_only(db: Connection, monster: OwnedMonster, names: Collection[str]) -> OwnedMonster:
    """Makes these a monster's only attacks."""
    enforce_attack_cap(names)
    attacks = {name: BASE_DAMAGE[name] for name in names}
    gone, new = monster.attacks.keys() - attacks.keys(), attacks.keys() - monster.attacks.keys()
    if len(gone) == len(new) == 1:  # The usual lesson, in one statement.
        (old,), (name,) = gone, new
        db.execute(_SWAP, {"id": monster.id, "old": old, "name": name, "damage": attacks[name]})
    elif gone or new:
        rows = [
            {"monster_id": monster.id, "slot": slot, "name": name, "damage": damage}
            for slot, (name, damage) in enumerate(attacks.items())
        ]
        db.execute(_CLEAR, {"id": monster.id})
        db.execute(_ADD, rows)
    return replace(monster, attacks=attacks)
