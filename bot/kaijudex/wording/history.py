"""History's entries in words, as both Discord and the command line give them."""

from kaijudex.rules.fight_result import FightResult
from kaijudex.rules.history import BattleSummary, Entry, InvasionSummary
from kaijudex.wording import fights
from kaijudex.wording.counts import counted


def outcome(entry: Entry) -> str:
    """Such as "Battle lost to Gigan"."""
    if isinstance(entry, FightResult):
        return fights.outcome(entry)
    if invasion := entry.invasion:
        event = f"{'Daily invasion' if invasion.is_daily else 'Invasion'} of {invasion.continent}"
        if invasion.is_retreat:
            return f"{event} ended in a retreat"
        if entry.first_in_line:
            return f"{event} lost to {entry.first_in_line}"
        return f"{event} beaten"
    if entry.first_in_line:
        return f"Battle lost to {entry.first_in_line}"
    return f"Battle won, {entry.defeated:,} defeated"


def invasion_figures(battle: BattleSummary, invasion: InvasionSummary) -> list[str]:
    return [
        f"{battle.defeated:,} of {counted(battle.invaders, 'invader')} defeated",
        counted(invasion.defenders, "defender"),
        f"{invasion.damage:,} damage",
    ]


def outcome_with_figures(entry: Entry) -> str:
    if isinstance(entry, BattleSummary) and entry.invasion:
        return f"{outcome(entry)}: {', '.join(invasion_figures(entry, entry.invasion))}"
    return outcome(entry)
