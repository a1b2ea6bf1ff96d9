"""A battle and its steps in words, as both Discord and the command line give them."""

from collections.abc import Callable

from kaijudex.language import _, ngettext, pgettext
from kaijudex.rules.battle import GUARDIANS, BattleResult, Step, guardian_named
from kaijudex.rules.invasion.line import SPACE_MONSTERS


def headline(first_in_line: str | None) -> str:
    if first_in_line is None:
        return _("The space monsters were beaten!")
    return _("Oh no! The space monsters won thanks to {invader}", invader=first_in_line)


def invasion_headline(any_invader: str, first_in_line: str | None) -> str:
    """A line is all space monsters or all the world's own, so any one invader tells which."""
    if any(any_invader == monster.name for monster in SPACE_MONSTERS):
        return headline(first_in_line)
    if first_in_line is None:
        return _("The invaders were beaten!")
    return _("Oh no! The invaders won thanks to {invader}", invader=first_in_line)


def arrivals_count(count: int) -> str:
    # Translators: an arrival is one name in a battle's list: a space monster or a guardian.
    return ngettext("{count} arrival", "{count} arrivals", count)


def defeated_count(count: int) -> str:
    # Translators: counts monsters.
    return ngettext("{count} defeated", "{count} defeated", count)


def defeats(result: BattleResult) -> dict[str, list[str]]:
    return dict(zip(GUARDIANS, (result.godzilla, result.mothra), strict=True))


def full_report(result: BattleResult) -> str:
    """Give the headline, and everyone whom each guardian defeated."""
    nobody = pgettext("was defeated", "nobody")
    lines = (
        _("{guardian} defeated: {names}", guardian=guardian, names=", ".join(names) or nobody)
        for guardian, names in defeats(result).items()
    )
    return "\n".join([headline(result.first_in_line), *lines])


def battle_report(result: BattleResult) -> str:
    """The classic form, in which a lost battle names only the first in line."""
    return headline(result.first_in_line) if result.first_in_line else full_report(result)


def what_happened(step: Step, name: Callable[[str], str] = str) -> str:
    if not (guardian := guardian_named(step.arrival)):
        return _("{invader} joins the back of the line.", invader=name(step.arrival))
    if step.defeated is None:
        return _("{guardian} finds the line empty, and does nothing.", guardian=name(guardian))
    return _(
        "{guardian} defeats {invader}, the first in line.",
        guardian=name(guardian),
        invader=name(step.defeated),
    )
