"""A battle and its steps in words, as both Discord and the command line give them."""

from collections.abc import Callable

from kaijudex.language import _
from kaijudex.rules.battle import GUARDIANS, BattleResult, Step, guardian_named
from kaijudex.rules.invasion.line import SPACE_MONSTERS


def headline(first_in_line: str | None) -> str:
    if first_in_line is None:
        return "The space monsters were beaten!"
    return f"Oh no! The space monsters won thanks to {first_in_line}"


def invasion_headline(any_invader: str, first_in_line: str | None) -> str:
    """One invader's name tells whether the space monsters came, or the world's own."""
    if any(any_invader == monster.name for monster in SPACE_MONSTERS):
        return headline(first_in_line)
    if first_in_line is None:
        return _("The invaders were beaten!")
    return _("Oh no! The invaders won thanks to {invader}", invader=first_in_line)


def defeats(result: BattleResult) -> dict[str, list[str]]:
    return dict(zip(GUARDIANS, (result.godzilla, result.mothra), strict=True))


def full_report(result: BattleResult) -> str:
    lines = (
        f"{guardian} defeated: {', '.join(names) or 'nobody'}"
        for guardian, names in defeats(result).items()
    )
    return "\n".join([headline(result.first_in_line), *lines])


def battle_report(result: BattleResult) -> str:
    """The classic form, in which a lost battle names only the first in line."""
    return headline(result.first_in_line) if result.first_in_line else full_report(result)


def what_happened(step: Step, name: Callable[[str], str] = str) -> str:
    if not (guardian := guardian_named(step.arrival)):
        return f"{name(step.arrival)} joins the back of the line."
    if step.defeated is None:
        return f"{name(guardian)} finds the line empty, and does nothing."
    return f"{name(guardian)} defeats {name(step.defeated)}, the first in line."
