"""The schedule's job for sightings: it posts each one, and keeps its message up to date."""

import logging
from dataclasses import replace
from datetime import datetime

import discord

from kaijudex.discord_ui.features.sightings.screens import closed_post, open_post
from kaijudex.discord_ui.framework import channels
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.shared import home_channel
from kaijudex.language import speaking
from kaijudex.rules.server_settings import DailyProblem
from kaijudex.rules.sightings import Sighting
from kaijudex.services.sightings import posts

log = logging.getLogger(__name__)


async def tend_sightings(dispatcher: Dispatcher) -> None:
    await home_channel.tend_each(dispatcher, posts.servers_due, _tend_server)


async def _tend_server(dispatcher: Dispatcher, server_id: int) -> None:
    write, store = dispatcher.workers.writes.run, dispatcher.store
    now, seed = discord.utils.utcnow(), dispatcher.rng.getrandbits(63)
    with channels.failures_logged(f"The sightings of server {server_id}"):
        for sighting in await write(posts.claim, store, server_id, now, seed):
            await dispatcher.background.pace(home_channel.REQUESTS_A_POST)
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
        reply = open_post(sighting) if sighting.is_open(now) else closed_post(sighting)
    if not sighting.message_id:
        nonce = f"sighting-{sighting.id}"
        where = (server_id, sighting.channel_id)
        return await home_channel.post(dispatcher, *where, reply, access, nonce)
    channel = dispatcher.client.get_partial_messageable(sighting.channel_id)
    edit = channel.get_partial_message(sighting.message_id).edit
    await channels.deliver(dispatcher, server_id, reply, access, lambda it: edit(**it.as_edit()))
    return sighting.message_id
