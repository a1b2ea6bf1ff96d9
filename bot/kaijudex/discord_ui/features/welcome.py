"""The first day: the welcome, /help, and the button that turns on the shared game."""

import discord
from discord import ButtonStyle
from discord.utils import format_dt

from kaijudex.discord_ui.framework import (
    Reply,
    ReplyMode,
    Request,
    channels,
    control,
    slash_command,
)
from kaijudex.discord_ui.framework.controls import FormField, button, form
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.framework.reply import Drawing
from kaijudex.discord_ui.framework.text import GAP, command, plain
from kaijudex.discord_ui.shared import buttons
from kaijudex.discord_ui.shared.cards import GREEN, add_list, card
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, format_list, language_for, lazy, lazy_pgettext, pgettext, speaking
from kaijudex.pictures.scenes import line_scene
from kaijudex.rules.names import MAX_NAME_LENGTH
from kaijudex.rules.settings import AUTO, ServerSettings
from kaijudex.rules.species import Look
from kaijudex.services import settings, welcome
from kaijudex.wording.settings import zone_name

_ON_THE_POSTER = {"Ghidorah": "electric", "Gigan": "fire", "Gezora": "water", "Hedorah": "poison"}
_SECTIONS = {
    lazy_pgettext("heading", "Start here"): {
        "battle": lazy("your list against Godzilla"),
        "pokedex continent": lazy("who lives where"),
        "monster learn": lazy("teach an attack"),
    },
    lazy_pgettext("heading", "Play"): {
        "today": lazy("what is left, and sightings to name"),
        "catch": lazy("a monster, a few each day"),
        "monster fight": lazy("spar, or challenge"),
        "invasion show": lazy("hold the line together"),
        "monster list": lazy("yours, to evolve or trade"),
        "leaderboard": lazy("who leads"),
    },
    lazy_pgettext("heading", "Look back"): {
        "history list": lazy("past battles and fights"),
        "privacy export": lazy("your own data"),
    },
}
_FOR_MANAGERS = {
    lazy_pgettext("heading", "For managers"): {
        "manage settings": lazy("daily invasions and sightings"),
        "pokedex import": lazy("your own world"),
        "pokedex edit": lazy("change or add a species"),
        "manage give": lazy("reward a member"),
        "manage rename": lazy("replace an offensive name"),
        "manage block": lazy("bar a member"),
        "manage reset": lazy("start a member afresh"),
        "history delete": lazy("remove any entry"),
    },
}


async def welcome_servers(dispatcher: Dispatcher) -> None:
    """Posts the welcomes that are still owed, as when the database was down at an invitation."""
    for guild in dispatcher.client.guilds:
        await welcome_if_new(dispatcher, guild)


async def welcome_if_new(dispatcher: Dispatcher, guild: discord.Guild) -> None:
    """Posts the welcome if the bot's invitation is recent and has not had one."""
    joined_at = guild.me and guild.me.joined_at
    if not joined_at or discord.utils.utcnow() - joined_at > welcome.OWED_FOR:
        return
    with channels.failures_logged(f"The welcome of server {guild.id}"):
        write = dispatcher.workers.writes.run
        if not (language := await write(welcome.claim, dispatcher.store, guild.id, joined_at)):
            return
        locale = guild.preferred_locale.value
        with speaking(language_for(locale) if language == AUTO else language):
            reply, nonce = _welcome(), f"welcome-{joined_at.timestamp():.3f}"
        for channel in filter(None, [guild.system_channel, *guild.text_channels]):
            access = channels.Access.given(channel.permissions_for(guild.me), channel)
            if not access.missing:
                await channels.post(dispatcher, guild.id, channel.id, reply, access, nonce)
                return


def _welcome() -> Reply:
    embed = card(
        _("The space monsters are coming!"),
        _("Catch monsters, train them, and hold the line together, in a few minutes a day."),
        GAP,
        _(
            "A manager can bring a daily invasion and wild creatures to this channel with "
            "**Play here every day**, or to any other from {command}.",
            command=command("help"),
        ),
    )
    label = pgettext("button", "Start playing")
    start = button(label, buttons.SharedAction.TODAY, style=ButtonStyle.success)
    looks = tuple(Look(name, (type,), name, stage=2) for name, type in _ON_THE_POSTER.items())
    return Reply(embed, [[start, buttons.every_day_button()]], image=Drawing(line_scene, looks, 0))


@control(buttons.SharedAction.PLAY_EVERY_DAY, ReplyMode.PRIVATE)
async def ask_for_the_time_zone(request: Request) -> discord.ui.Modal:
    zone = (await request.read(settings.before_playing_every_day)).time_zone
    _require_a_place_to_post(request.interaction)
    field = FormField(
        "time_zone",
        _("Your server's time zone"),
        "" if zone == ServerSettings.time_zone else zone_name(zone),
        hint=_("It sets when a day ends, and when the invasion comes"),
        placeholder=_("Japan, New York or UTC+2"),
        max_length=MAX_NAME_LENGTH,
    )
    return form(pgettext("button", "Play here every day"), [field], play_every_day)


@control("welcome.time_zone", ReplyMode.PRIVATE)
async def play_every_day(request: Request) -> Reply:
    interaction = request.interaction
    _require_a_place_to_post(interaction)
    changes = settings.Changes(
        time_zone=request.form.get("time_zone", ""),
        home_channel_id=interaction.channel_id,
        managers_language=request.members_language,
    )
    first = await request.write(settings.play_every_day, changes)
    embed = card(
        _("The game is on"),
        _("The first invasion starts now, in this channel.")
        if first.has_started
        else _("This server has had today's invasion already."),
        _(
            "The next comes {when}, and then one each day. Wild creatures appear at random times.",
            when=format_dt(first.next_at, "R"),
        ),
        GAP,
        _(
            "The time zone is {zone}. Change that or the hour, or choose a role to ping, "
            "with {command}.",
            zone=plain(zone_name(first.time_zone)),
            command=command("manage settings"),
        ),
        colour=GREEN,
    )

    async def post_now(_: int | None) -> None:
        interaction.client.dispatch("posts_due")

    return Reply(embed, then=post_now)


def _require_a_place_to_post(interaction: discord.Interaction) -> None:
    channels.require_no_closed_thread(interaction)
    if missing := channels.access_for(interaction).missing:
        step = lazy("Allow that and try again, or use {command} in another channel.")
        cause = lazy("I cannot post in this channel without: {permissions}.")
        raise Refusal(cause(permissions=format_list(missing)), NextStep(step, "help"))


@slash_command("help", ReplyMode.PRIVATE)
async def help(request: Request) -> Reply:
    """What Kaijudex can do"""
    sections = _SECTIONS | _FOR_MANAGERS if request.actor.is_manager else _SECTIONS
    embed = card("Kaijudex", _("Catch monsters, train them, and hold off the space monsters."))
    for name, uses in sections.items():
        add_list(embed, name(), [f"{command(typed)} {use()}" for typed, use in uses.items()])
    row = [buttons.catch_button(pgettext("button", "Catch a monster")), buttons.today_button()]
    if request.actor.is_manager and not (await request.read(settings.show)).settings.daily:
        row.append(buttons.every_day_button())
    return Reply(embed, [row])
