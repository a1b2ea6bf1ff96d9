"""The four-attack cap. Every change of a monster's attacks, in any use case, goes through here."""

from collections.abc import Collection
from dataclasses import replace

from kaijudex.errors import Refusal
from kaijudex.language import _
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.storage import Connection, attacks


def enforce_attack_cap(names: Collection[str]) -> None:
    """The table's four slots are only a backstop."""
    if not (1 <= len(set(names)) <= MAX_ATTACKS and set(names) <= BASE_DAMAGE.keys()):
        raise Refusal(_("A monster knows 1 to {limit} attacks. Choose again.", limit=MAX_ATTACKS))


def teach_only(db: Connection, monster: OwnedMonster, names: Collection[str]) -> OwnedMonster:
    """It then knows just these. A dropped attack's growth is gone."""
    enforce_attack_cap(names)
    taught = monster.as_monster()
    taught.retrain(names)
    attacks.save(db, monster, taught.attacks)
    return replace(monster, attacks=taught.attacks)
