"""/history"""

import discord
from discord import app_commands

from kaijudex.actor import MAX_ID, Actor
from kaijudex.discord_ui.actions.battle import BattleAction
from kaijudex.discord_ui.framework.autocomplete import suggesting
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens import battle, fight
from kaijudex.discord_ui.screens import history as screens
from kaijudex.pictures.outcomes import outcomes
from kaijudex.services import history
from kaijudex.services.fights import FightResult
from kaijudex.storage.store import Store
from kaijudex.wording.battle_excerpt import excerpt_stored

_USUAL_NAME_BYTES = 10


@suggesting
def _entries(store: Store, actor: Actor, typed: str) -> dict[int, str]:
    """The newest entries, or those from the typed number down."""
    digits = typed.strip("# ")[:18]
    before = int(digits) + 1 if digits.isdecimal() else MAX_ID
    page = history.page(store, actor, before=before, size=MAX_OPTIONS)
    return {entry.number: screens.describe_briefly(entry) for entry in page.entries}


@app_commands.command(name="list")
@app_commands.describe(member="Only this member's")
@answered()
async def list_entries(request: Request, member: discord.User | None = None) -> Reply:
    """Past battles, invasions and fights, newest first"""
    return await turn_page(request, member.id if member else 0, before=0, after=0)


async def turn_page(request: Request, member_id: int, before: int, after: int) -> Reply:
    page = await request.read(history.page, member_id or None, before, after)
    return screens.listing(page, member_id or None)


@app_commands.command()
@app_commands.describe(id="Its number in the list")
@app_commands.autocomplete(id=_entries)
@answered()
async def show(request: Request, id: int) -> Reply:
    """One battle in full, with its file of arrivals"""
    entry, packed = await request.read(history.show, id)
    if isinstance(entry, FightResult):
        return fight.result(entry)
    excerpt = await request.parse(excerpt_stored, packed, size=entry.arrivals * _USUAL_NAME_BYTES)
    return battle.result(entry, excerpt, screens.origin(entry))


@app_commands.command()
@answered()
async def stats(request: Request) -> Reply:
    """Totals, and the monsters defeated most"""
    stats = await request.run_slowly(history.stats)
    chart = await request.workers.slow.run(
        outcomes, stats.guardians_won, stats.space_monsters_won, stats.most_defeated
    )
    return screens.statistics(stats, chart)


@app_commands.command()
@app_commands.describe(id="Its number in the list")
@app_commands.autocomplete(id=_entries)
@answered()
async def delete(request: Request, id: int) -> Reply:
    """Remove an entry of yours, or as a manager, anyone's"""
    return screens.deleted(await request.write(history.remove, id))


COMMANDS: list[SlashCommand] = [list_entries, show, stats, delete]
CONTROLS = [Control(BattleAction.HISTORY_PAGE, turn_page)]
