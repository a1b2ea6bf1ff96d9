"""Past battles, invasions and fights."""

from enum import StrEnum

from discord.utils import format_dt

from kaijudex.discord_ui.features.battles.replay import replay_button
from kaijudex.discord_ui.features.battles.result import add_defeats, files_of
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import Button, button, menu, option
from kaijudex.discord_ui.framework.reply import Drawing, Row
from kaijudex.discord_ui.framework.text import command, mention, plain, unbroken
from kaijudex.discord_ui.shared.buttons import confirmation
from kaijudex.discord_ui.shared.cards import GREEN, RED, add_list, brief, card, counts
from kaijudex.language import _, format_list, lazy, lazy_pgettext, ngettext, pgettext
from kaijudex.pictures.history import outcomes
from kaijudex.rules.battle import GUARDIANS
from kaijudex.rules.fights import FightResult
from kaijudex.rules.history import (
    BattleSummary,
    HistoryEntry,
    HistoryPage,
    InvasionSummary,
    Kind,
    Stats,
)
from kaijudex.rules.name_search import DETAIL_SEPARATOR
from kaijudex.rules.safe_text import visible
from kaijudex.services.battle_excerpts import Excerpt
from kaijudex.wording import fights
from kaijudex.wording.battles import arrivals_count, defeated_count, invasion_headline
from kaijudex.wording.fights import damage_count
from kaijudex.wording.history import invasion_figures, outcome, who_won

KINDS = (None, Kind.BATTLES, Kind.INVASIONS, Kind.FIGHTS)
"""Posted buttons hold a kind's place here, so only add to the end."""

_STARTS = {Kind.BATTLES: "battle", Kind.FIGHTS: "monster fight", Kind.INVASIONS: "invasion start"}
_TITLES = {
    None: lazy_pgettext("heading", "History"),
    Kind.BATTLES: lazy("History: battles"),
    Kind.INVASIONS: lazy("History: invasions"),
    Kind.FIGHTS: lazy("History: fights"),
}
_MAX_OUTCOME_LENGTH = 120


class HistoryAction(StrEnum):
    PAGE = "history.page"
    DELETE = "history.delete"
    ENTRY = "history.entry"


def label(entry: HistoryEntry) -> str:
    """For a menu or a suggestion. It starts with the number, so it works as a typed id too."""
    if isinstance(entry, FightResult):
        what = fights.outcome(entry, lambda side: side.shown_name)
    else:
        what = outcome(entry)
    return f"#{entry.number}{DETAIL_SEPARATOR}{visible(what)}"


def origin(battle: BattleSummary) -> str:
    when = format_dt(battle.fought_at, "R")
    if not battle.invasion:
        return f"{mention(battle.author_id)} · {when}"
    if battle.invasion.is_daily:
        return when
    return " · ".join([_("Started by {member}", member=mention(battle.author_id)), when])


def listing(page: HistoryPage, member_id: int | None, kind: Kind | None) -> Reply:
    title = _TITLES[kind]()
    whose = pgettext("whose history", "Of {member}", member=mention(member_id)) if member_id else ""
    if not page.entries:
        return Reply(card(title, whose, _nothing_yet(kind)))

    def turn(label: str, before: int, after: int, *, is_possible: bool) -> Button:
        numbers = (member_id or 0, before, after, KINDS.index(kind))
        return button(label, HistoryAction.PAGE, *numbers, disabled=not is_possible)

    buttons = [
        turn(pgettext("button", "Newer"), 0, page.entries[0].number, is_possible=page.has_newer),
        turn(pgettext("button", "Older"), page.entries[-1].number, 0, is_possible=page.has_older),
    ]
    options = [option(label(entry), entry.number) for entry in page.entries]
    rows: list[Row] = [
        [menu(pgettext("history menu", "Open one"), options, HistoryAction.ENTRY)],
        buttons if page.has_newer or page.has_older else [],
    ]
    return Reply(card(title, whose, *map(_lines, page.entries)), rows)


def invasion(battle: BattleSummary, invasion: InvasionSummary, excerpt: Excerpt) -> Reply:
    first = battle.first_in_line and plain(battle.first_in_line)
    anyone = battle.first_in_line or excerpt.defeats[GUARDIANS[0]][0][0]
    embed = card(
        plain(outcome(battle), _MAX_OUTCOME_LENGTH),
        _("{invader} was first in line.", invader=first)
        if invasion.is_retreat
        else invasion_headline(anyone, first),
        _figures(battle, invasion),
        origin(battle),
        colour=RED if battle.first_in_line else GREEN,
        footer=[_("Invasion #{number}", number=str(battle.number))],
    )
    struck = [f"{mention(id)} · {damage_count(damage)}" for id, damage in invasion.damage_by_member]
    add_list(embed, _("Defenders"), struck)
    if battle.defeated:
        add_defeats(embed, excerpt)
    return Reply(embed, [[replay_button(battle.number)]], files_of(excerpt))


def statistics(stats: Stats) -> Reply:
    ranked = _("Members are ranked in {command}.", command=command("leaderboard"))
    totals = [
        arrivals_count(stats.arrivals),
        defeated_count(stats.defeated),
        ngettext("{count} monster fight", "{count} monster fights", stats.fights),
    ]
    embed = card(
        pgettext("statistics", "This server's record"),
        *who_won(stats),
        " · ".join(totals),
        ranked if stats.arrivals or stats.fights else _nothing_yet(None),
    )
    heading = pgettext("monsters beaten most often", "Most defeated")
    add_list(embed, heading, counts(dict(stats.most_defeated), brief), ", ")
    return Reply(embed, image=Drawing(outcomes, stats), image_name="stats.png")


def confirm_delete(entry: HistoryEntry) -> Reply:
    embed = card(_("Delete this from history for good?"), _lines(entry), colour=RED)
    return Reply(
        embed, [confirmation(pgettext("button", "Delete"), HistoryAction.DELETE, entry.number)]
    )


def _figures(battle: BattleSummary, invasion: InvasionSummary) -> str:
    return " · ".join(map(unbroken, invasion_figures(battle, invasion)))


def _nothing_yet(kind: Kind | None) -> str:
    starts = [_STARTS[kind]] if kind else [_STARTS[Kind.BATTLES], _STARTS[Kind.FIGHTS]]
    return _(
        "Nothing yet. Start with {commands}.", commands=format_list([*map(command, starts)], "or")
    )


def _lines(entry: HistoryEntry) -> str:
    when = format_dt(entry.fought_at, "R")
    if isinstance(entry, FightResult):
        icon = "🥊"
        what = fights.outcome_with_members(entry, mention, brief)
        kind = (
            pgettext("kind of fight", "Spar")
            if entry.is_spar
            else pgettext("kind of fight", "Challenge")
        )
        details = [kind, when]
    else:
        icon = "👾" if entry.first_in_line else "🛡️" if entry.invasion else "🦖"
        what = plain(outcome(entry), _MAX_OUTCOME_LENGTH)
        details = [_figures(entry, entry.invasion), when] if entry.invasion else [origin(entry)]
    return f"`#{entry.number}` {icon} {what}\n↳ {' · '.join(details)}"
