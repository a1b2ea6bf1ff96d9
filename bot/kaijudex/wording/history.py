"""History's entries in words, as both Discord and the command line give them."""

from kaijudex.language import _, lazy, ngettext
from kaijudex.rules.fights import FightResult
from kaijudex.rules.history import BattleSummary, HistoryEntry, InvasionSummary, Stats
from kaijudex.wording import fights
from kaijudex.wording.pokedex import continent_name


def outcome(entry: HistoryEntry) -> str:
    """Says how it ended, as in "Battle lost to Gigan"."""
    if isinstance(entry, FightResult):
        return fights.outcome(entry)
    if entry.invasion:
        return _invasion_outcome(entry.invasion, entry.first_in_line)
    if entry.first_in_line:
        return _("Battle lost to {invader}", invader=entry.first_in_line)
    return ngettext("Battle won, {count} defeated", "Battle won, {count} defeated", entry.defeated)


def _invasion_outcome(invasion: InvasionSummary, first_in_line: str | None) -> str:
    if invasion.is_retreat:
        daily = lazy("Daily invasion of {continent} ended in a retreat")
        other = lazy("Invasion of {continent} ended in a retreat")
    elif first_in_line:
        daily = lazy("Daily invasion of {continent} lost to {invader}")
        other = lazy("Invasion of {continent} lost to {invader}")
    else:
        daily = lazy("Daily invasion of {continent} beaten")
        other = lazy("Invasion of {continent} beaten")
    message = daily if invasion.is_daily else other
    return message(continent=continent_name(invasion.continent), invader=first_in_line)


def invasion_figures(battle: BattleSummary, invasion: InvasionSummary) -> list[str]:
    return [
        ngettext(
            "{defeated} of {count} invader defeated",
            "{defeated} of {count} invaders defeated",
            battle.invaders,
            defeated=battle.defeated,
        ),
        ngettext("{count} defender", "{count} defenders", invasion.defenders),
        fights.damage_count(invasion.damage),
    ]


def outcome_with_figures(entry: HistoryEntry) -> str:
    if isinstance(entry, BattleSummary) and entry.invasion:
        return f"{outcome(entry)}: {', '.join(invasion_figures(entry, entry.invasion))}"
    return outcome(entry)


def who_won(stats: Stats) -> list[str]:
    """Says who won the battles, and the invasions if there were any."""
    battles, invasions = stats.battles, stats.invasions
    lines = [
        ngettext(
            "{count} battle: the guardians won {won} and the space monsters {lost}.",
            "{count} battles: the guardians won {won} and the space monsters {lost}.",
            sum(battles),
            won=battles.guardians,
            lost=battles.space_monsters,
        )
    ]
    if any(invasions):
        lines.append(
            ngettext(
                "{count} invasion: the defenders won {won} and the invaders {lost}.",
                "{count} invasions: the defenders won {won} and the invaders {lost}.",
                sum(invasions),
                won=invasions.guardians,
                lost=invasions.space_monsters,
            )
        )
    return lines
