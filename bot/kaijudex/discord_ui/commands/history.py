"""/history"""

import discord
from discord import app_commands

from kaijudex.discord_ui.commands import suggestions
from kaijudex.discord_ui.framework.controls import Action
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import answered, on
from kaijudex.discord_ui.screens import battle, fight
from kaijudex.discord_ui.screens import history as screens
from kaijudex.pictures.outcomes import outcomes
from kaijudex.services import history
from kaijudex.services.fights import FightResult
from kaijudex.wording.battle_excerpt import excerpt_stored

_USUAL_NAME_BYTES = 10

group = app_commands.Group(name="history", description="Past battles, invasions and fights")


@group.command(name="list")
@app_commands.describe(member="Only this member's")
@answered()
async def list_entries(request: Request, member: discord.User | None = None) -> Reply:
    """Past battles, invasions and fights, newest first"""
    return await turn_page(request, member.id if member else 0, before=0, after=0)


@on(Action.HISTORY_PAGE)
async def turn_page(request: Request, member_id: int, before: int, after: int) -> Reply:
    page = await request.read(history.page, member_id or None, before, after)
    return screens.listing(page, member_id or None)


@group.command()
@app_commands.describe(id="Its number in the list")
@app_commands.autocomplete(id=suggestions.history_entries)
@answered()
async def show(request: Request, id: int) -> Reply:
    """One battle in full, with its file of arrivals"""
    entry, packed = await request.read(history.show, id)
    if isinstance(entry, FightResult):
        return fight.result(entry)
    excerpt = await request.parse(excerpt_stored, packed, size=entry.arrivals * _USUAL_NAME_BYTES)
    return battle.result(entry, excerpt, screens.origin(entry))


@group.command()
@answered()
async def stats(request: Request) -> Reply:
    """Totals, and the monsters defeated most"""
    stats = await request.read_slowly(history.stats)
    chart = await request.workers.slow.run(
        outcomes, stats.guardians_won, stats.space_monsters_won, stats.most_defeated
    )
    return screens.statistics(stats, chart)


@group.command()
@app_commands.describe(id="Its number in the list")
@app_commands.autocomplete(id=suggestions.history_entries)
@answered()
async def delete(request: Request, id: int) -> Reply:
    """Remove an entry of yours, or as a manager, anyone's"""
    return screens.deleted(await request.write(history.remove, id))
