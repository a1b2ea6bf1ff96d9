"""The controls that catch, train and trade monsters."""

from collections.abc import Iterable
from enum import StrEnum

from discord import ButtonStyle

from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.monster import BASE_DAMAGE


class MonsterAction(StrEnum):
    ROSTER_PAGE = "monster.page"
    RELEASE = "monster.release"
    CATCH = "monster.catch"
    CHOOSE_ATTACKS = "monster.attacks"
    SET_ATTACKS = "monster.set_attacks"
    SET_ATTACKS_ANYWAY = "monster.set_attacks_anyway"
    KEEP_ATTACKS = "monster.keep_attacks"
    GOOD_SET = "monster.good_set"
    SHOW = "monster.show"
    MAKE_ACTIVE = "monster.select"
    GIVE_UP = "monster.give_up"
    EVOLVE = "monster.evolve"
    EVOLVE_INTO = "monster.evolve_into"
    EVOLUTION_PAGE = "monster.evolution_page"


class TradeAction(StrEnum):
    PAGE = "trade.page"
    PICK = "trade.pick"
    OFFER = "trade.offer"
    ACCEPT = "trade.accept"
    CLOSE = "trade.close"


ANYWHERE = 0
"""In place of a continent's fingerprint."""
ACTIVE = 0
"""In place of a monster's id: the active monster of whoever presses."""
ATTACK_BITS = {attack: 1 << place for place, attack in enumerate(BASE_DAMAGE)}
"""How a control's id holds attacks. Posted buttons rely on these numbers."""


def attacks_in(bits: int) -> list[str]:
    return [attack for attack, bit in ATTACK_BITS.items() if bits & bit]


def bits_of(attacks: Iterable[str]) -> int:
    return sum(ATTACK_BITS[attack] for attack in attacks)


def catch_button(label: str, continent: str | int = ANYWHERE) -> Button:
    """The continent is given by its name or its fingerprint."""
    where = fingerprint(continent) if isinstance(continent, str) else continent
    return button(label, MonsterAction.CATCH, where, style=ButtonStyle.success)


def choose_attacks_button(monster_id: int = ACTIVE) -> Button:
    return button("Choose attacks", MonsterAction.CHOOSE_ATTACKS, monster_id)
