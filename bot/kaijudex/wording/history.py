"""History's entries in words, as both Discord and the command line give them."""

from kaijudex.rules.fight_result import FightResult
from kaijudex.rules.history import BattleSummary, HistoryEntry, InvasionSummary, Stats
from kaijudex.wording import fights
from kaijudex.wording.counts import counted


def outcome(entry: HistoryEntry) -> str:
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


def outcome_with_figures(entry: HistoryEntry) -> str:
    if isinstance(entry, BattleSummary) and entry.invasion:
        return f"{outcome(entry)}: {', '.join(invasion_figures(entry, entry.invasion))}"
    return outcome(entry)


def who_won(stats: Stats) -> list[str]:
    """Who won the battles, and the invasions if there were any."""
    battles, invasions = stats.battles, stats.invasions
    lines = [
        f"{counted(sum(battles), 'battle')}: the guardians won {battles.guardians:,} "
        f"and the space monsters {battles.space_monsters:,}."
    ]
    if any(invasions):
        lines.append(
            f"{counted(sum(invasions), 'invasion')}: the defenders won {invasions.guardians:,} "
            f"and the invaders {invasions.space_monsters:,}."
        )
    return lines
