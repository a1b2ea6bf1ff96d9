"""/history: past battles, invasions and fights."""

import re
from functools import partial

import discord
from discord import app_commands
from discord.utils import format_dt

from kaijudex.actor import Actor
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, Store, control, slash_command
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, Button, button, menu, option
from kaijudex.discord_ui.framework.dispatcher import suggesting
from kaijudex.discord_ui.framework.reply import Drawing, Row
from kaijudex.discord_ui.framework.request import MAX_LIGHT_FILE_BYTES
from kaijudex.discord_ui.framework.text import command, mention, plain, unbroken
from kaijudex.discord_ui.shared import battles
from kaijudex.discord_ui.shared.buttons import confirmation, meaning_of
from kaijudex.discord_ui.shared.cards import GREEN, RED, add_list, brief, card, counts, notice
from kaijudex.discord_ui.shared.fights import fight_card
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, format_list, lazy, lazy_pgettext, ngettext, pgettext
from kaijudex.pictures.history import outcomes
from kaijudex.rules.battles import GUARDIANS
from kaijudex.rules.fights import FightResult
from kaijudex.rules.history import (
    BattleSummary,
    EntryKind,
    HistoryEntry,
    HistoryPage,
    InvasionSummary,
    Stats,
)
from kaijudex.rules.names import DETAIL_SEPARATOR
from kaijudex.rules.showing import visible
from kaijudex.services import history
from kaijudex.wording import fights
from kaijudex.wording.battles import (
    Excerpt,
    arrivals_count,
    defeated_count,
    excerpt_stored,
    invasion_headline,
)
from kaijudex.wording.fights import damage_count
from kaijudex.wording.history import invasion_figures, outcome, who_won

_LEADING_NUMBER = re.compile(r"\s*#?(\d{1,18})")
_KIND_CHOICES = [
    app_commands.Choice(name=kind.capitalize(), value=kind.value) for kind in EntryKind
]
_KINDS = (None, EntryKind.BATTLES, EntryKind.INVASIONS, EntryKind.FIGHTS)
"""A button holds a kind as its place here."""
_STARTS = {
    EntryKind.BATTLES: "battle",
    EntryKind.FIGHTS: "monster fight",
    EntryKind.INVASIONS: "invasion start",
}
_TITLES = {
    None: lazy_pgettext("heading", "History"),
    EntryKind.BATTLES: lazy("History: battles"),
    EntryKind.INVASIONS: lazy("History: invasions"),
    EntryKind.FIGHTS: lazy("History: fights"),
}
_MAX_OUTCOME_LENGTH = 120


@suggesting
def _entries(store: Store, actor: Actor, typed: str) -> dict[int, str]:
    """Suggests the newest entries but for spars, or all from the typed number down."""
    found = _LEADING_NUMBER.match(typed)
    before = int(found[1]) + 1 if found else 0
    page = history.page(store, actor, before=before, size=MAX_OPTIONS, with_spars=bool(found))
    return {entry.number: _label(entry) for entry in page.entries}


def _number(id: int | str) -> int:
    """Reads an entry's number. Discord's apps may send a label, such as `#12 · Battle won`."""
    if isinstance(id, int):
        return id
    if found := _LEADING_NUMBER.match(id):
        return int(found[1])
    raise Refusal(
        _("Give the entry's number."), NextStep(lazy("Find it with {command}."), "history list")
    )


@slash_command("history list", ReplyMode.PERSONAL)
@app_commands.describe(member="Only this member's", kind="Only battles, invasions or fights")
@app_commands.choices(kind=_KIND_CHOICES)
async def list_entries(
    request: Request, member: discord.User | None = None, kind: str | None = None
) -> Reply:
    """Past battles, invasions and fights, newest first"""
    kind_number = _KINDS.index(EntryKind(kind) if kind else None)
    return await turn_page(request, member.id if member else 0, 0, 0, kind_number)


@control("history.page")
async def turn_page(request: Request, member_id: int, before: int, after: int, kind: int) -> Reply:
    whose, wanted = member_id or None, meaning_of(kind, _KINDS)
    read = partial(history.page, kind=wanted, with_spars=wanted is EntryKind.FIGHTS)
    page = await request.read(read, whose, before, after)
    if before and not page.entries:  # They were deleted after the button was made.
        page = await request.read(read, whose)
    return _listing(page, whose, wanted)


@slash_command("history show", ReplyMode.PERSONAL)
@app_commands.describe(id="Its number in the list")
@app_commands.autocomplete(id=_entries)
async def show(request: Request, id: int) -> Reply:
    """One battle, invasion or fight in full"""
    return await open_entry(request, _number(id))


@control("history.entry", ReplyMode.PRIVATE)
async def open_entry(request: Request, number: int) -> Reply:
    entry, packed = await request.read(history.show, number, MAX_LIGHT_FILE_BYTES)
    if isinstance(entry, FightResult):
        return fight_card(entry)
    excerpt = await battles.parse_stored(request, excerpt_stored, number, packed)
    if entry.invasion:
        return _invasion_card(entry, entry.invasion, excerpt)
    return battles.battle_result(entry, excerpt, _origin(entry))


@slash_command("history stats", ReplyMode.PERSONAL)
async def stats(request: Request) -> Reply:
    """Totals, and the monsters defeated most"""
    return _statistics(await request.read_slowly(history.stats))


@slash_command("history delete", ReplyMode.PRIVATE)
@app_commands.describe(id="Its number in the list")
@app_commands.autocomplete(id=_entries)
async def delete(request: Request, id: int) -> Reply:
    """Remove an entry that is yours alone, or as a manager, any. Asks first"""
    entry = await request.read(history.removable, _number(id))
    embed = card(_("Delete this from history for good?"), _lines(entry), colour=RED)
    return Reply(embed, [confirmation(pgettext("button", "Delete"), confirm_delete, entry.number)])


@control("history.delete")
async def confirm_delete(request: Request, number: int) -> Reply:
    await request.write(history.remove, number)
    return notice(_("Deleted #{number} from history.", number=str(number)))


def _label(entry: HistoryEntry) -> str:
    """Names an entry in a menu or a suggestion. Its number comes first, for `_number` to read."""
    return f"#{entry.number}{DETAIL_SEPARATOR}{visible(outcome(entry))}"


def _origin(battle: BattleSummary) -> str:
    when = format_dt(battle.fought_at, "R")
    if not battle.invasion:
        return f"{mention(battle.author_id)} · {when}"
    if battle.invasion.is_daily:
        return when
    return " · ".join([_("Started by {member}", member=mention(battle.author_id)), when])


def _listing(page: HistoryPage, member_id: int | None, kind: EntryKind | None) -> Reply:
    title = _TITLES[kind]()
    whose = pgettext("whose history", "Of {member}", member=mention(member_id)) if member_id else ""
    footer = [] if kind else [_("Spars are listed under kind:Fights")]
    if not page.entries:
        return Reply(card(title, whose, _nothing_yet(kind), footer=footer))

    def turn(label: str, before: int, after: int, *, is_possible: bool) -> Button:
        numbers = (member_id or 0, before, after, _KINDS.index(kind))
        return button(label, turn_page, *numbers, disabled=not is_possible)

    buttons = [
        turn(pgettext("button", "Newer"), 0, page.entries[0].number, is_possible=page.has_newer),
        turn(pgettext("button", "Older"), page.entries[-1].number, 0, is_possible=page.has_older),
    ]
    options = [option(_label(entry), entry.number) for entry in page.entries]
    rows: list[Row] = [
        [menu(pgettext("history menu", "Open one"), options, open_entry)],
        buttons if page.has_newer or page.has_older else [],
    ]
    return Reply(card(title, whose, *map(_lines, page.entries), footer=footer), rows)


def _invasion_card(battle: BattleSummary, invasion: InvasionSummary, excerpt: Excerpt) -> Reply:
    first = battle.first_in_line and plain(battle.first_in_line)
    anyone = battle.first_in_line or excerpt.defeats[GUARDIANS[0]][0][0]
    embed = card(
        plain(outcome(battle), _MAX_OUTCOME_LENGTH),
        _("{invader} was first in line.", invader=first)
        if invasion.is_retreat
        else invasion_headline(anyone, first),
        _figures(battle, invasion),
        _origin(battle),
        colour=RED if battle.first_in_line else GREEN,
        footer=[_("Invasion #{number}", number=str(battle.number))],
    )
    struck = [f"{mention(id)} · {damage_count(damage)}" for id, damage in invasion.damage_by_member]
    add_list(embed, _("Defenders"), struck)
    if battle.defeated:
        battles.add_defeats(embed, excerpt)
    return Reply(embed, [[battles.replay_button(battle.number)]], battles.files_of(excerpt))


def _statistics(stats: Stats) -> Reply:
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


def _figures(battle: BattleSummary, invasion: InvasionSummary) -> str:
    return " · ".join(map(unbroken, invasion_figures(battle, invasion)))


def _nothing_yet(kind: EntryKind | None) -> str:
    starts = [_STARTS[kind]] if kind else [_STARTS[EntryKind.BATTLES], _STARTS[EntryKind.INVASIONS]]
    return _(
        "Nothing yet. Start with {commands}.", commands=format_list([*map(command, starts)], "or")
    )


def _lines(entry: HistoryEntry) -> str:
    when = format_dt(entry.fought_at, "R")
    if isinstance(entry, FightResult):
        icon = "🥊"
        what = fights.outcome_with_members(entry, mention, brief)
        spar, challenge = pgettext("kind of fight", "Spar"), pgettext("kind of fight", "Challenge")
        details = [spar if entry.is_spar else challenge, when]
    else:
        icon = "👾" if entry.first_in_line else "🛡️" if entry.invasion else "🦖"
        what = plain(outcome(entry), _MAX_OUTCOME_LENGTH)
        details = [_figures(entry, entry.invasion), when] if entry.invasion else [_origin(entry)]
    return f"`#{entry.number}` {icon} {what}\n↳ {' · '.join(details)}"
