"""Sightings: their posts in the home channel, and the form that catches one by its name."""

import logging
from dataclasses import replace
from datetime import datetime

import discord
from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, channels, control
from kaijudex.discord_ui.framework.controls import FormField, button, form
from kaijudex.discord_ui.framework.dispatcher import Dispatcher
from kaijudex.discord_ui.framework.reply import Drawing
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.shared import cards
from kaijudex.discord_ui.shared.buttons import SharedAction, name_it_button
from kaijudex.discord_ui.shared.monsters import catch_card, type_names
from kaijudex.language import _, format_list, ngettext, pgettext, speaking
from kaijudex.pictures.portraits import silhouette
from kaijudex.rules.names import MAX_NAME_LENGTH, fingerprint
from kaijudex.rules.settings import ChannelProblem
from kaijudex.rules.sightings import Sighting
from kaijudex.rules.species import MAX_DESCRIPTION_LENGTH, capitalised
from kaijudex.services import sightings
from kaijudex.services.sightings import Guess
from kaijudex.wording.pokedex import continent_name

log = logging.getLogger(__name__)


def puzzle(sighting: Sighting, title: str, *lines: str) -> Reply:
    """Shows the clues and the buttons. Nothing in it may give away the name."""
    type = fingerprint(str(sighting.types[0]))
    look_up = button(pgettext("button", "Look it up"), SharedAction.LOOK_UP, type)
    return Reply(
        _with_clues(cards.card(title, *lines, colour=cards.AMBER), sighting),
        [[name_it_button(sighting.id), look_up]],
        thumbnail=Drawing(silhouette, sighting.look) if sighting.look else None,
    )


def open_post(sighting: Sighting) -> Reply:
    when = format_dt(sighting.closes_at, "R")
    news = _("Everyone who names it catches one. It leaves {when}.", when=when)
    reply = puzzle(sighting, _("A wild creature appears!"), news)
    count = ngettext("{count} member has named it", "{count} members have named it", sighting.named)
    reply.embed.set_footer(text=count if sighting.named else _("Nobody has named it yet"))
    return reply


def closed_post(sighting: Sighting) -> Reply:
    name = sighting.look.name if sighting.look else capitalised(sighting.species)
    count = ngettext("{count} member caught one.", "{count} members caught one.", sighting.named)
    line = count if sighting.named else _("It left before anyone named it.")
    embed = _with_clues(
        cards.card(_("It was {name}!", name=plain(name)), line, colour=cards.BLUE), sighting
    )
    return Reply(embed, thumbnail=cards.thumbnail(sighting.look) if sighting.look else None)


def _with_clues(embed: discord.Embed, sighting: Sighting) -> discord.Embed:
    cards.add_list(embed, _("Type"), [cards.type_label(*sighting.types)])
    cards.add_list(embed, _("Lives in"), [*map(cards.brief_continent, sighting.continents)], ", ")
    if sighting.description:
        cards.add_list(
            embed, _("Description"), [plain(sighting.description, MAX_DESCRIPTION_LENGTH)]
        )
    return embed


@control(SharedAction.NAME_IT, ReplyMode.PRIVATE)
async def name_it(request: Request, sighting_id: int) -> discord.ui.Modal:
    sighting, left = await request.read(sightings.chance, sighting_id)
    clues = _(
        "{types}, from {continents}",
        types=type_names(sighting.types),
        continents=format_list([*map(continent_name, sighting.continents)]),
    )
    label = ngettext("Its name ({count} try left)", "Its name ({count} tries left)", left)
    field = FormField("name", label, hint=clues, max_length=MAX_NAME_LENGTH)
    return form(_("Which species is it?"), [field], answer, sighting_id, left)


@control("sighting.answer", ReplyMode.PRIVATE)
async def answer(request: Request, sighting_id: int, tries_left: int) -> Reply:
    pressed = request.interaction.message
    post_id = pressed.id if pressed and not pressed.flags.ephemeral else None
    typed = request.form.get("name", "")
    guess = await request.write(sightings.guess, sighting_id, tries_left, typed, post_id)
    if not guess.caught:
        return _wrong(guess)
    is_first = not guess.chance.sighting.named
    news = [_("You are the first to name it!") if is_first else _("You named it!")]
    if guess.answer.name != guess.caught.species.name:
        name = plain(guess.answer.shown_name)
        news.append(_("{name} fits the clues too, so that counts.", name=name))
    return catch_card(guess.caught, " ".join(news))


def _wrong(guess: Guess) -> Reply:
    (sighting, left), name = guess.chance, plain(guess.answer.shown_name)
    title = _("It is not {name}", name=name)
    if left:
        clue = _("{name} is {types}.", name=name, types=cards.type_label(*guess.answer_types))
        if sighting.has_types_of(guess.answer):
            clue = _("{name} has the right types, but not the same continents.", name=name)
        tries = ngettext("You have {count} try left.", "You have {count} tries left.", left)
        return puzzle(sighting, title, clue, tries)
    when = format_dt(sighting.closes_at, "R")
    last = _("That was your last try. Its post will show the name {when}.", when=when)
    return Reply(cards.card(title, last, colour=cards.RED))


async def tend_sightings(dispatcher: Dispatcher) -> None:
    await channels.tend_each(dispatcher, sightings.servers_due, _tend_server, "The sightings")


async def _tend_server(dispatcher: Dispatcher, server_id: int) -> None:
    write, store = dispatcher.workers.writes.run, dispatcher.store
    now, seed = discord.utils.utcnow(), dispatcher.rng.getrandbits(63)
    for sighting in await write(sightings.claim, store, server_id, now, seed):
        await dispatcher.background.pace(channels.REQUESTS_A_POST)
        problem = ChannelProblem.FORBIDDEN
        try:
            message_id = await _show(dispatcher, server_id, sighting, now)
            sighting = replace(sighting, message_id=message_id)
        except discord.HTTPException as error:
            problem = channels.problem_from(error)
        if sighting.message_id:
            await write(sightings.shown, store, server_id, sighting, now)
        else:
            log.info("Server %d's sightings are turned off: %s", server_id, problem)
            await write(sightings.turn_off, store, server_id, sighting, problem, now)


async def _show(
    dispatcher: Dispatcher, server_id: int, sighting: Sighting, now: datetime
) -> int | None:
    """Posts or edits the message. Returns its id, or None if it may not be posted."""
    if (access := await channels.access_to(dispatcher.client, sighting.channel_id)).missing:
        return sighting.message_id
    with speaking(sighting.language):
        # The name waits for the hour even if the species has left, as an undo may bring it back.
        reply = open_post(sighting) if now < sighting.closes_at else closed_post(sighting)
    if not sighting.message_id:
        nonce = f"sighting-{sighting.id}"
        where = (server_id, sighting.channel_id)
        return await channels.post(dispatcher, *where, reply, access, nonce)
    channel = dispatcher.client.get_partial_messageable(sighting.channel_id)
    edit = channel.get_partial_message(sighting.message_id).edit
    await channels.deliver(dispatcher, server_id, reply, access, lambda it: edit(**it.as_edit()))
    return sighting.message_id
