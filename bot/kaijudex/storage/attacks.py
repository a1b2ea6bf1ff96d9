"""Which attacks a monster knows. Only `services.attacks`, which keeps the cap, may import this."""

from collections.abc import Mapping

from sqlalchemy import Connection, bindparam, delete, insert, update

from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex_db.models import Attack

_ADD = insert(Attack)
_CLEAR = delete(Attack).where(Attack.monster_id == bindparam("id"))
_SWAP = update(Attack).where(Attack.monster_id == bindparam("id"), Attack.name == bindparam("old"))


def save(db: Connection, monster: OwnedMonster, attacks: Mapping[str, int]) -> None:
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
