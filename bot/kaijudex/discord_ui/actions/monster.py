"""The controls that catch, train and trade monsters."""

from enum import StrEnum

from discord import ButtonStyle

from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.rules.fingerprints import fingerprint


class MonsterAction(StrEnum):
    ROSTER_PAGE = "monster.page"
    RELEASE = "monster.release"
    CATCH = "monster.catch"
    CHOOSE_ATTACKS = "monster.attacks"
    EVOLVE = "monster.evolve"


ANYWHERE = 0
"""In place of a continent's fingerprint."""
ACTIVE = 0
"""In place of a monster's id: the active monster of whoever presses."""


def catch_button(label: str, continent: str | None = None) -> Button:
    where = ANYWHERE if continent is None else fingerprint(continent)
    return button(label, MonsterAction.CATCH, where, style=ButtonStyle.success)


def choose_attacks_button(monster_id: int = ACTIVE) -> Button:
    return button("Choose attacks", MonsterAction.CHOOSE_ATTACKS, monster_id)
