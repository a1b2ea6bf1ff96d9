"""/manage"""

from typing import Literal
from zoneinfo import ZoneInfo

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from kaijudex.actor import Actor
from kaijudex.discord_ui.actions.general import GeneralAction
from kaijudex.discord_ui.features.invasion.live_board import updating_boards
from kaijudex.discord_ui.framework.autocomplete import nearest_names, suggesting
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.permissions import missing_permissions
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens import manage as screens
from kaijudex.rules.name_search import DETAIL_SEPARATOR
from kaijudex.rules.server_settings import LAST_HOUR, MAX_CATCHES, Starters
from kaijudex.services.manage import moderation
from kaijudex.services.manage import settings as server_settings
from kaijudex.storage.store import Store

Person = discord.Member | discord.User
"""Someone who has left the server is a plain user."""

_USUAL_TIME_ZONES = """
    UTC America/Los_Angeles America/Chicago America/New_York America/Sao_Paulo Europe/London
    Europe/Berlin Africa/Lagos Asia/Kolkata Asia/Singapore Asia/Tokyo Australia/Sydney
"""


@suggesting
def _time_zones(_: Store, actor: Actor, typed: str) -> dict[str, str]:
    names = server_settings.time_zones()
    zones = list(nearest_names(names, typed)) if typed else _USUAL_TIME_ZONES.split()
    return {
        zone: f"{zone}{DETAIL_SEPARATOR}now {actor.now.astimezone(ZoneInfo(zone)):%H:%M}"
        for zone in zones
    }


@app_commands.command()
@app_commands.describe(
    daily="Post an invasion each day, in this channel",
    hour=f"The hour of the daily invasion, from 0 to {LAST_HOUR}",
    time_zone="Sets when the day ends. Type a city, such as Berlin",
    catches="Catches a day for each member",
    starters="Who may start an invasion",
    quiet="Make members' lookups, monsters, catches and spars private",
)
@app_commands.autocomplete(time_zone=_time_zones)
@answered(ReplyMode.PRIVATE)
async def settings(
    request: Request,
    daily: bool | None = None,
    hour: Range[int, 0, LAST_HOUR] | None = None,
    time_zone: str | None = None,
    catches: Range[int, 1, MAX_CATCHES] | None = None,
    starters: Literal["everyone", "managers"] | None = None,
    quiet: bool | None = None,
) -> Reply:
    """Show this server's settings, and change those that you give"""
    interaction = request.interaction
    home = interaction.channel_id if daily else None
    who = Starters(starters) if starters else None
    changes = server_settings.Changes(daily, hour, time_zone, catches, who, quiet, home)
    if is_changed := changes != server_settings.Changes():
        await request.write(server_settings.change, changes)
    overview = await request.read(server_settings.show)
    current, missing = overview.settings, []
    if interaction.guild_id and current.daily and current.home_channel_id == interaction.channel_id:
        in_thread = isinstance(interaction.channel, discord.Thread)
        missing = missing_permissions(interaction.app_permissions, in_thread=in_thread)
    return screens.settings(
        overview, request.actor.now, is_changed=is_changed, missing_permissions=missing
    )


async def _their_monsters(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
    def find(store: Store, actor: Actor, typed: str) -> dict[str, str]:
        member = interaction.namespace.member
        return (
            nearest_names(moderation.monsters_of(store, actor, member.id), typed) if member else {}
        )

    return await suggesting(find)(interaction, typed)


@app_commands.command()
@app_commands.describe(member="Its owner", monster="One of their monsters", name="Its new name")
@app_commands.autocomplete(monster=_their_monsters)
@answered(ReplyMode.PRIVATE)
async def rename(request: Request, member: Person, monster: str, name: str) -> Reply:
    """Rename a member's monster, in history too"""
    renamed = await request.write(moderation.rename, member.id, monster, name)
    return updating_boards(request, screens.renamed(member.id, renamed.shown_name))


@app_commands.command()
@app_commands.describe(member="Whom to block")
@answered(ReplyMode.PRIVATE)
async def block(request: Request, member: Person) -> Reply:
    """Stop a member's commands and buttons, and take them off the leaderboard"""
    is_a_manager = (
        isinstance(member, discord.Member)
        and (member.resolved_permissions or member.guild_permissions).manage_guild
    )
    await request.write(moderation.block, member.id, is_a_manager=is_a_manager)
    return screens.blocked(member.id)


@app_commands.command()
@app_commands.describe(member="Whom to let back in")
@answered(ReplyMode.PRIVATE)
async def unblock(request: Request, member: Person) -> Reply:
    """Let a blocked member play again"""
    await request.write(moderation.unblock, member.id)
    return screens.unblocked(member.id)


@app_commands.command()
@app_commands.describe(member="Whom to reset")
@answered(ReplyMode.PRIVATE)
async def reset(request: Request, member: Person) -> Reply:
    """Clear a member's monsters and scores. Asks first"""
    moderation.require_permission(request.actor)
    return screens.confirm_reset(member.id)


async def confirm_reset(request: Request, member_id: int) -> Reply:
    await request.write(moderation.reset, member_id)
    return screens.was_reset(member_id)


COMMANDS: list[SlashCommand] = [settings, rename, block, unblock, reset]
CONTROLS = [Control(GeneralAction.RESET_MEMBER, confirm_reset)]
