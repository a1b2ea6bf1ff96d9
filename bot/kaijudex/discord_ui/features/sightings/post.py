"""A sighting's message, and the schedule's job that posts and edits it."""

import logging
from dataclasses import replace
from datetime import datetime

import discord
from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply, channels
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.framework.drawing import Drawing
from kaijudex.discord_ui.framework.text import command, plain
from kaijudex.discord_ui.shared import home_channel
from kaijudex.discord_ui.shared.buttons import name_it_button
from kaijudex.discord_ui.shared.cards import AMBER, BLUE, add_list, card, short, type_label
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.language import _, ngettext, speaking
from kaijudex.pictures.portraits.silhouette import silhouette
from kaijudex.rules.server_settings import DailyProblem
from kaijudex.rules.sightings import Sighting
from kaijudex.rules.species import MAX_DESCRIPTION_LENGTH, capitalised
from kaijudex.services.sightings import posts

log = logging.getLogger(__name__)


def puzzle(sighting: Sighting, title: str, *lines: str) -> Reply:
    """The clues, and the way to answer. It must hold nothing else of the species."""
    hint = _("Look it up with {command}.", command=command("pokedex continent"))
    return Reply(
        _with_clues(card(title, *lines, hint, colour=AMBER), sighting),
        [[name_it_button(sighting.id)]],
        thumbnail=Drawing(silhouette, sighting.look) if sighting.look else None,
    )


def _open_post(sighting: Sighting) -> Reply:
    when = format_dt(sighting.closes_at, "R")
    reply = puzzle(
        sighting,
        _("A wild creature appears!"),
        _("Everyone who names it catches one. It leaves {when}.", when=when),
    )
    count = ngettext("{count} member has named it", "{count} members have named it", sighting.named)
    reply.embed.set_footer(text=count if sighting.named else _("Nobody has named it yet"))
    return reply


def _closed_post(sighting: Sighting) -> Reply:
    name = sighting.look.name if sighting.look else capitalised(sighting.species)
    count = ngettext("{count} member caught one.", "{count} members caught one.", sighting.named)
    line = count if sighting.named else _("It left before anyone named it.")
    embed = _with_clues(card(_("It was {name}!", name=plain(name)), line, colour=BLUE), sighting)
    return Reply(embed, thumbnail=thumbnail(sighting.look) if sighting.look else None)


def _with_clues(embed: discord.Embed, sighting: Sighting) -> discord.Embed:
    add_list(embed, _("Type"), [type_label(*sighting.types)])
    add_list(embed, _("Lives in"), [*map(short, sighting.continents)], ", ")
    if sighting.description:
        add_list(embed, _("Description"), [plain(sighting.description, MAX_DESCRIPTION_LENGTH)])
    return embed


async def tend_sightings(dispatcher: Dispatcher) -> None:
    write, store = dispatcher.workers.writes.run, dispatcher.store
    async for server_id in home_channel.own_servers(dispatcher, posts.servers_due):
        now, seed = discord.utils.utcnow(), dispatcher.rng.getrandbits(63)
        with channels.failures_logged(f"The sightings of server {server_id}"):
            for sighting in await write(posts.claim, store, server_id, now, seed):
                await _tend(dispatcher, server_id, sighting, now)


async def _tend(dispatcher: Dispatcher, server_id: int, sighting: Sighting, now: datetime) -> None:
    write, store = dispatcher.workers.writes.run, dispatcher.store
    problem = DailyProblem.FORBIDDEN
    try:
        sighting = replace(sighting, message_id=await _show(dispatcher, server_id, sighting, now))
    except discord.HTTPException as error:
        problem = home_channel.problem_from(error)
    if sighting.message_id:
        await write(posts.shown, store, server_id, sighting, now)
    else:
        log.info("Server %d's sightings are turned off: %s", server_id, problem)
        await write(posts.turn_off, store, server_id, sighting, problem, now)


async def _show(
    dispatcher: Dispatcher, server_id: int, sighting: Sighting, now: datetime
) -> int | None:
    """Gives the message's id, or None if it may not be posted."""
    if (access := await channels.access_to(dispatcher.client, sighting.channel_id)).missing:
        return sighting.message_id
    with speaking(sighting.language):
        reply = _open_post(sighting) if sighting.is_open(now) else _closed_post(sighting)
    if not sighting.message_id:
        nonce = f"sighting-{sighting.id}"
        where = (server_id, sighting.channel_id)
        return await home_channel.post(dispatcher, *where, reply, access, nonce)
    channel = dispatcher.client.get_partial_messageable(sighting.channel_id)
    edit = channel.get_partial_message(sighting.message_id).edit
    await channels.deliver(dispatcher, server_id, reply, access, lambda it: edit(**it.as_edit()))
    return sighting.message_id
