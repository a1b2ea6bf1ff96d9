"""Fights in words, as both Discord and the command line give them."""

from collections.abc import Callable

from kaijudex.language import _, ngettext
from kaijudex.rules.fights import FightResult, Side
from kaijudex.rules.monster import attack_title


def outcome(fight: FightResult, name: Callable[[Side], str] = lambda side: side.shown_name) -> str:
    """Says who won, as in "Rex beat Minilla"."""
    first, second = map(name, fight.sides_winner_first)
    if fight.bout.winner is None:
        return _("{one} drew with {other}", one=first, other=second)
    return _("{winner} beat {loser}", winner=first, loser=second)


def outcome_with_members(
    fight: FightResult, member: Callable[[int | None], str], escape: Callable[[str], str] = str
) -> str:
    """Says who won and whose it is, as in "Ann's Minilla beat a wild Onix"."""

    def name(side: Side) -> str:
        if fight.is_wild(side):
            # Translators: a {winner} or {loser}. Its first letter is raised to start a sentence.
            return _("a wild {name}", name=escape(side.shown_name))
        return owned_by(side.user_id, escape(side.shown_name), member)

    sentence = outcome(fight, name)
    return as_sentence(sentence) if fight.sides_winner_first[0].user_id is None else sentence


def owned_by(user_id: int | None, name: str, member: Callable[[int], str]) -> str:
    """Names a monster with its owner. Both names are gone once a member deletes their data."""
    if user_id is None:
        # Translators: its first letter is raised to start a sentence.
        return _("a former member's monster")
    return _("{member}'s {name}", member=member(user_id), name=name)


def as_sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def damage_count(damage: int) -> str:
    return ngettext("{count} damage", "{count} damage", damage)


def blows(fight: FightResult) -> list[str]:
    return [
        f"{fight.sides[blow.side].monster}: {attack_title(blow.attack)}, {blow.damage} damage"
        for blow in fight.bout.blows
    ]
