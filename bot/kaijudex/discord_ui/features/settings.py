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
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, Store, slash_command
from kaijudex.discord_ui.framework.channels import (
    may_ping,
    missing_permissions,
    require_no_closed_thread,
)
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS
from kaijudex.discord_ui.framework.dispatcher import suggesting
from kaijudex.discord_ui.framework.text import command, mention, plain
from kaijudex.discord_ui.shared.cards import AMBER, BLUE, GREEN, add_list, card
from kaijudex.language import _, format_list, languages, lazy, own_name, pgettext, translated
from kaijudex.rules import settings as rules
from kaijudex.rules.settings import MAX_SIGHTINGS
from kaijudex.rules.showing import first_lines
from kaijudex.services import settings as server_settings
from kaijudex.services import time_zones
from kaijudex.services.settings import Changes, Overview
from kaijudex.wording.settings import why_turned_off, zone_name

_BLOCKED_SHOWN = 20
_STARTERS = {
    rules.Starters.EVERYONE: lazy("Anyone may start an invasion"),
    rules.Starters.MANAGERS: lazy("Only managers start invasions"),
}
_QUIET = {
    True: lazy("Lookups, monsters, catches and spars are private"),
    False: lazy("Lookups, monsters, catches and spars are public"),
}


def _language_name(language: str) -> str:
    return translated("command", rules.AUTO) if language == rules.AUTO else own_name(language)


@suggesting
def _time_zones(_store: Store, actor: Actor, typed: str) -> dict[str, str]:
    return time_zones.suggest(typed, actor.now, MAX_OPTIONS)


@slash_command("manage settings", ReplyMode.PRIVATE)
@app_commands.describe(
    daily="Post an invasion each day, in this channel",
    hour=f"The hour of the daily invasion, from 0 to {rules.LAST_HOUR}",
    time_zone="Sets when the day ends. Type a country, a zone's city or an offset",
    catches="Catches a day for each member",
    starters="Who may start an invasion",
    quiet="Make members' lookups, monsters, catches and spars private",
    sightings=f"Wild creatures posted each day for members to name, from 0 to {MAX_SIGHTINGS}",
    language="One language for everyone, or auto for each member's own",
    role="A role for the daily invasion to ping. Choose @everyone to ping nobody",
)
@app_commands.choices(
    language=[
        app_commands.Choice(name=_language_name(language), value=language)
        for language in (rules.AUTO, *languages())
    ]
)
@app_commands.autocomplete(time_zone=_time_zones)
async def settings(
    request: Request,
    daily: bool | None = None,
    hour: Range[int, 0, rules.LAST_HOUR] | None = None,
    time_zone: str | None = None,
    catches: Range[int, 1, rules.MAX_CATCHES] | None = None,
    starters: Literal["everyone", "managers"] | None = None,
    quiet: bool | None = None,
    sightings: Range[int, 0, MAX_SIGHTINGS] | None = None,
    language: str | None = None,
    role: discord.Role | None = None,
) -> Reply:
    """Show this server's settings, and change those that you give"""
    interaction = request.interaction
    is_new_home = daily
    if sightings and not daily:
        before = (await request.read(server_settings.show)).settings
        is_new_home = not before.posts_at_home
    if is_new_home:
        require_no_closed_thread(interaction)
    home = interaction.channel_id if is_new_home else None
    who = rules.Starters(starters) if starters else None
    changes = Changes(daily, hour, time_zone, catches, who, quiet, home, sightings, language)
    changes = replace(changes, role=role.id if role else None)
    if is_changed := changes != Changes():
        changes = replace(changes, managers_language=request.members_language)
        await request.write(server_settings.change, changes)
    overview = await request.read(server_settings.show)
    warnings = _warnings(overview.settings, interaction)
    return _settings_card(overview, request.actor.now, warnings, is_changed=is_changed)


def _warnings(current: rules.ServerSettings, interaction: discord.Interaction) -> list[str]:
    """Words each thing that stops a post or its ping."""
    warnings, guild = why_turned_off(current), interaction.guild
    if guild and current.posts_at_home and current.home_channel_id == interaction.channel_id:
        in_thread = isinstance(interaction.channel, discord.Thread)
        if missing := missing_permissions(interaction.app_permissions, in_thread=in_thread):
            lack = lazy(
                "I lack **{permissions}** in this channel. Allow that, or my posts may not appear."
            )
            warnings.append(lack(permissions=format_list(missing)))
    if guild and current.role and not guild.get_role(current.role):
        warnings.append(_("The chosen role was deleted, so nobody is pinged. Choose another."))
    elif guild and current.role and not may_ping(guild, current.role, current.home_channel_id):
        silent = lazy("I may not ping {role}. In that role's settings, allow anyone to mention it.")
        warnings.append(silent(role=f"<@&{current.role}>"))
    return warnings


def _settings_card(
    overview: Overview, now: datetime, warnings: Sequence[str], *, is_changed: bool
) -> Reply:
    """Shows each setting under the name of the option that changes it."""
    current, blocked = overview.settings, overview.blocked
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
    daily = _("Turn it on in a channel for an invasion there each day")
    if current.daily:
        daily = _where_posted(current, is_paused=overview.is_daily_paused)
    sightings = _("Wild creatures a day, for members to name and catch")
    if current.sightings:
        sightings = _where_posted(current, is_paused=overview.are_sightings_paused)
    language = _("For everyone here")
    if current.language == rules.AUTO:
        own = lazy("Members read their own. The daily invasion and sightings use: {language}")
        language = own(language=own_name(current.home_language))
    role = _("Choose a role for the daily invasion to ping")
    if current.role:
        pings = lazy("The daily invasion pings {role}. Choose @everyone to stop that")
        role = pings(role=f"<@&{current.role}>")
    for name, value, meaning in (
        ("daily", _on_or_off(current.daily), daily),
        ("hour", current.hour, _("When it is posted: {time} for you", time=hour)),
        ("time_zone", zone_name(current.time_zone), _("The day ends {when}", when=midnight)),
        ("catches", current.catches, _("For each member, each day")),
        ("starters", translated("command", current.starters), _STARTERS[current.starters]()),
        ("quiet", _on_or_off(current.quiet), _QUIET[current.quiet]()),
        ("sightings", current.sightings, sightings),
        ("language", _language_name(current.language), language),
        ("role", _on_or_off(bool(current.role)), role),
    ):
        add_list(embed, plain(f"{name}: {value}"), [meaning])
    add_list(embed, _("Blocked"), first_lines([*map(mention, blocked)], _BLOCKED_SHOWN), ", ")
    return Reply(embed)


def _where_posted(current: rules.ServerSettings, *, is_paused: bool) -> str:
    paused = lazy(
        "Posted in {channel}. Paused until someone strikes in an invasion, or a setting is saved"
    )
    sentence = paused if is_paused else lazy("Posted in {channel}")
    return sentence(channel=f"<#{current.home_channel_id}>")


def _on_or_off(is_on: bool) -> str:
    return pgettext("setting", "on") if is_on else pgettext("setting", "off")
