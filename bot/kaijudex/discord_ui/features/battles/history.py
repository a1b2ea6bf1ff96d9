"""/history"""

import re

import discord
from discord import app_commands

from kaijudex.actor import Actor
from kaijudex.discord_ui.features.battles import history_screens as screens
from kaijudex.discord_ui.features.battles.history_screens import HistoryAction
from kaijudex.discord_ui.features.battles.replay import parse_stored
from kaijudex.discord_ui.features.battles.result import battle_result
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, Store, control, slash_command
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.discord_ui.framework.request import MAX_LIGHT_FILE_BYTES
from kaijudex.discord_ui.framework.routing import suggesting
from kaijudex.discord_ui.shared.buttons import meaning_of
from kaijudex.discord_ui.shared.cards import notice
from kaijudex.discord_ui.shared.fights import fight_card
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy
from kaijudex.rules.fights import FightResult
from kaijudex.rules.history import Kind
from kaijudex.services import history
from kaijudex.services.battle_excerpts import excerpt_stored

_LEADING_NUMBER = re.compile(r"\s*#?(\d{1,18})")
_KIND_CHOICES = [app_commands.Choice(name=kind.capitalize(), value=kind.value) for kind in Kind]


@suggesting
def _entries(store: Store, actor: Actor, typed: str) -> dict[int, str]:
    """The newest entries, or those from the typed number down."""
    found = _LEADING_NUMBER.match(typed)
    page = history.page(store, actor, before=int(found[1]) + 1 if found else 0, size=MAX_OPTIONS)
    return {entry.number: screens.label(entry) for entry in page.entries}


def _number(id: int | str) -> int:
    """Discord's apps sometimes send a suggestion's label, such as `12 · Battle won`."""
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
    kind_number = screens.KINDS.index(Kind(kind) if kind else None)
    return await turn_page(request, member.id if member else 0, 0, 0, kind_number)


@control(HistoryAction.PAGE)
async def turn_page(
    request: Request, member_id: int, before: int, after: int, kind: int = 0
) -> Reply:
    whose, wanted = member_id or None, meaning_of(kind, screens.KINDS)
    page = await request.read(history.page, whose, before, after, kind=wanted)
    if before and not page.entries:  # They were deleted after the button was made.
        page = await request.read(history.page, whose, kind=wanted)
    return screens.listing(page, whose, wanted)


@slash_command("history show", ReplyMode.PERSONAL)
@app_commands.describe(id="Its number in the list")
@app_commands.autocomplete(id=_entries)
async def show(request: Request, id: int) -> Reply:
    """One battle, invasion or fight in full"""
    return await open_entry(request, _number(id))


@control(HistoryAction.ENTRY, ReplyMode.PRIVATE)
async def open_entry(request: Request, number: int) -> Reply:
    entry, packed = await request.read(history.show, number, MAX_LIGHT_FILE_BYTES)
    if isinstance(entry, FightResult):
        return fight_card(entry)
    excerpt = await parse_stored(request, excerpt_stored, number, packed)
    if entry.invasion:
        return screens.invasion(entry, entry.invasion, excerpt)
    return battle_result(entry, excerpt, screens.origin(entry))


@slash_command("history stats", ReplyMode.PERSONAL)
async def stats(request: Request) -> Reply:
    """Totals, and the monsters defeated most"""
    return screens.statistics(await request.read_slowly(history.stats))


@slash_command("history delete", ReplyMode.PRIVATE)
@app_commands.describe(id="Its number in the list")
@app_commands.autocomplete(id=_entries)
async def delete(request: Request, id: int) -> Reply:
    """Remove an entry that is yours alone, or as a manager, any. Asks first"""
    return screens.confirm_delete(await request.read(history.removable, _number(id)))


@control(HistoryAction.DELETE)
async def confirm_delete(request: Request, number: int) -> Reply:
    await request.write(history.remove, number)
    return notice(_("Deleted #{number} from history.", number=str(number)))
