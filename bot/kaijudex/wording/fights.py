"""Fights in words, as both Discord and the command line give them."""

from collections.abc import Callable

from kaijudex.language import _, ngettext
from kaijudex.rules.fights import FightResult, Side
from kaijudex.rules.monster import attack_title
from kaijudex.rules.species import capitalised


def outcome(fight: FightResult, name: Callable[[Side], str] = lambda side: side.monster) -> str:
    """Such as "Rex beat Minilla"."""
    first, second = map(name, fight.sides_winner_first)
    if fight.bout.winner is None:
        return _("{one} drew with {other}", one=first, other=second)
    return _("{winner} beat {loser}", winner=first, loser=second)


def outcome_with_members(
    fight: FightResult, member: Callable[[int | None], str], escape: Callable[[str], str] = str
) -> str:
    """Such as "Ann's Minilla beat a wild Onix", for wherever two monsters could share a name."""

    def name(side: Side) -> str:
        if fight.is_wild(side):
            # Translators: a {winner} or {loser}. Its first letter is raised to start a sentence.
            return _("a wild {name}", name=escape(side.shown_name))
        return owned_by(member(side.user_id), escape(side.shown_name))

    sentence = outcome(fight, name)
    return capitalised(sentence) if fight.is_wild(fight.sides_winner_first[0]) else sentence


def owned_by(member: str, name: str) -> str:
    return _("{member}'s {name}", member=member, name=name)


def damage_count(damage: int) -> str:
    return ngettext("{count} damage", "{count} damage", damage)


def blows(fight: FightResult) -> list[str]:
    return [
        f"{fight.sides[blow.side].monster}: {attack_title(blow.attack)}, {blow.damage} damage"
        for blow in fight.bout.blows
    ]
