"""/manage settings"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Range
from discord.utils import format_dt

from kaijudex.actor import Actor
from kaijudex.catalogues import languages
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, Store, slash_command
from kaijudex.discord_ui.framework.channels import is_in_a_closed_thread, missing_permissions
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.discord_ui.framework.routing import suggesting
from kaijudex.discord_ui.framework.text import command, mention, plain
from kaijudex.discord_ui.shared.cards import AMBER, BLUE, GREEN, add_list, card
from kaijudex.errors import Refusal
from kaijudex.language import _, format_list, lazy, own_name, pgettext, translated
from kaijudex.rules.long_lists import first_lines
from kaijudex.rules.settings import (
    AUTO,
    LAST_HOUR,
    MAX_CATCHES,
    MAX_SIGHTINGS,
    ServerSettings,
    Starters,
)
from kaijudex.services import settings as server_settings
from kaijudex.services import time_zones
from kaijudex.services.settings import Changes, Overview
from kaijudex.wording.settings import why_turned_off, zone_name

_BLOCKED_SHOWN = 20
_STARTERS = {
    Starters.EVERYONE: lazy("Anyone may start an invasion"),
    Starters.MANAGERS: lazy("Only managers start invasions"),
}
_QUIET = {
    True: lazy("Lookups, monsters, catches and spars are private"),
    False: lazy("Lookups, monsters, catches and spars are public"),
}


def _language_name(language: str) -> str:
    return translated("command", AUTO) if language == AUTO else own_name(language)


@suggesting
def _time_zones(_store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return time_zones.suggest(typed, actor.now, MAX_OPTIONS)


@slash_command("manage settings", ReplyMode.PRIVATE)
@app_commands.describe(
    daily="Post an invasion each day, in this channel",
    hour=f"The hour of the daily invasion, from 0 to {LAST_HOUR}",
    time_zone="Sets when the day ends. Type a country, a zone's city or an offset",
    catches="Catches a day for each member",
    starters="Who may start an invasion",
    quiet="Make members' lookups, monsters, catches and spars private",
    sightings=f"Wild creatures posted each day for members to name, from 0 to {MAX_SIGHTINGS}",
    language="One language for everyone, or auto for each member's own",
)
@app_commands.choices(
    language=[
        app_commands.Choice(name=_language_name(language), value=language)
        for language in (AUTO, *languages())
    ]
)
@app_commands.autocomplete(time_zone=_time_zones)
async def settings(
    request: Request,
    daily: bool | None = None,
    hour: Range[int, 0, LAST_HOUR] | None = None,
    time_zone: str | None = None,
    catches: Range[int, 1, MAX_CATCHES] | None = None,
    starters: Literal["everyone", "managers"] | None = None,
    quiet: bool | None = None,
    sightings: Range[int, 0, MAX_SIGHTINGS] | None = None,
    language: str | None = None,
) -> Reply:
    """Show this server's settings, and change those that you give"""
    interaction = request.interaction
    is_new_home = daily
    if sightings and not daily:
        before = (await request.read(server_settings.show)).settings
        is_new_home = not before.posts_at_home
    if is_new_home and is_in_a_closed_thread(interaction):
        raise Refusal(
            _(
                "I cannot post in this private thread, so nothing was saved. Mention me here to "
                "add me and try again, or do this in another channel."
            )
        )
    home = interaction.channel_id if is_new_home else None
    who = Starters(starters) if starters else None
    changes = Changes(daily, hour, time_zone, catches, who, quiet, home, sightings, language)
    if is_changed := changes != Changes():
        changes = replace(changes, managers_language=request.members_language)
        await request.write(server_settings.change, changes)
    overview = await request.read(server_settings.show)
    current, missing = overview.settings, []
    is_at_home = current.posts_at_home and current.home_channel_id == interaction.channel_id
    if interaction.guild_id and is_at_home:
        in_thread = isinstance(interaction.channel, discord.Thread)
        missing = missing_permissions(interaction.app_permissions, in_thread=in_thread)
    return _settings_card(overview, request.actor.now, missing, is_changed=is_changed)


def _settings_card(
    overview: Overview, now: datetime, missing_permissions: Sequence[str], *, is_changed: bool
) -> Reply:
    """Shows each setting under the name of the option that changes it."""
    current, blocked = overview.settings, overview.blocked
    warnings = why_turned_off(current)
    if missing_permissions:
        warnings.append(
            _(
                "I lack **{permissions}** in this channel. Allow that, or my posts may not appear.",
                permissions=format_list(missing_permissions),
            )
        )
    embed = card(
        _("Settings saved") if is_changed else _("Settings"),
        *(f"⚠️ {warning}" for warning in warnings),
        _("Change any as an option of {command}.", command=command("manage settings")),
        colour=AMBER if warnings else GREEN if is_changed else BLUE,
        footer=[
            _("To limit commands to some channels or roles, use Server Settings → Integrations")
        ],
    )
    today = current.day_of(now)
    hour = format_dt(current.daily_invasion_on(today), "t")
    midnight = format_dt(current.end_of(today), "R")
    daily, sightings = _where_posted(overview)
    for name, value, meaning in (
        ("daily", _on_or_off(current.daily), daily),
        ("hour", current.hour, _("When it is posted: {time} for you", time=hour)),
        ("time_zone", zone_name(current.time_zone), _("The day ends {when}", when=midnight)),
        ("catches", current.catches, _("For each member, each day")),
        ("starters", translated("command", current.starters), _STARTERS[current.starters]()),
        ("quiet", _on_or_off(current.quiet), _QUIET[current.quiet]()),
        ("sightings", current.sightings, sightings),
        ("language", _language_name(current.language), _who_reads_what(current)),
    ):
        add_list(embed, plain(f"{name}: {value}"), [meaning])
    add_list(embed, _("Blocked"), first_lines([*map(mention, blocked)], _BLOCKED_SHOWN), ", ")
    return Reply(embed)


def _where_posted(overview: Overview) -> tuple[str, str]:
    """Words a line about the daily invasion, and one about sightings."""
    current = overview.settings
    home = f"<#{current.home_channel_id}>"
    posted = _("Posted in {channel}", channel=home)
    paused = _(
        "Posted in {channel}. Paused until someone strikes in an invasion, or a setting is saved",
        channel=home,
    )
    daily = paused if overview.is_daily_paused else posted
    sightings = paused if overview.are_sightings_paused else posted
    return (
        daily if current.daily else _("Turn it on in a channel for an invasion there each day"),
        sightings
        if current.sightings
        else _("Wild creatures a day, for members to name and catch"),
    )


def _who_reads_what(current: ServerSettings) -> str:
    if current.language != AUTO:
        return _("For everyone here")
    return _(
        "Members read their own. The daily invasion and sightings use: {language}",
        language=own_name(current.home_language),
    )


def _on_or_off(is_on: bool) -> str:
    return pgettext("setting", "on") if is_on else pgettext("setting", "off")
