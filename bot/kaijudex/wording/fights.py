"""Fights in words, as both Discord and the command line give them."""

from collections.abc import Callable

from kaijudex.rules.fight_result import FightResult, Side
from kaijudex.rules.monster import attack_title


def outcome(fight: FightResult, name: Callable[[Side], str] = lambda side: side.monster) -> str:
    """Such as "Rex beat Minilla"."""
    first, second = map(name, fight.sides_winner_first)
    return f"{first} {'drew with' if fight.bout.winner is None else 'beat'} {second}"


def outcome_with_members(
    fight: FightResult, member: Callable[[int | None], str], escape: Callable[[str], str] = str
) -> str:
    """Such as "Ann's Minilla beat a wild Onix", for wherever two monsters could share a name."""

    def name(side: Side) -> str:
        if fight.is_wild(side):
            return f"a wild {escape(side.shown_name)}"
        return f"{member(side.user_id)}'s {escape(side.shown_name)}"

    sentence = outcome(fight, name)
    return f"A{sentence[1:]}" if sentence.startswith("a ") else sentence


def blows(fight: FightResult) -> list[str]:
    return [
        f"{fight.sides[blow.side].monster}: {attack_title(blow.attack)}, {blow.damage} damage"
        for blow in fight.bout.blows
    ]
