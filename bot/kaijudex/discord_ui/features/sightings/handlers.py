"""Name it: the form, and its answers."""

from enum import StrEnum

import discord
from discord.utils import format_dt

from kaijudex.discord_ui.features.sightings.screens import puzzle
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control
from kaijudex.discord_ui.framework.controls import FormField, form
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.shared.buttons import SharedAction
from kaijudex.discord_ui.shared.cards import RED, card, type_label
from kaijudex.discord_ui.shared.catching import catch_card
from kaijudex.discord_ui.shared.monsters import type_names
from kaijudex.language import _, format_list, ngettext
from kaijudex.rules.names import MAX_NAME_LENGTH
from kaijudex.rules.species import capitalised
from kaijudex.services.sightings import naming
from kaijudex.services.sightings.naming import Guess


class SightingAction(StrEnum):
    ANSWER = "sighting.answer"


@control(SharedAction.NAME_IT, ReplyMode.PRIVATE)
async def name_it(request: Request, sighting_id: int) -> discord.ui.Modal:
    sighting, left = await request.read(naming.chance, sighting_id)
    clues = _(
        "{types}, from {continents}",
        types=type_names(sighting.types),
        continents=format_list([*map(capitalised, sighting.continents)]),
    )
    label = ngettext("Its name ({count} try left)", "Its name ({count} tries left)", left)
    field = FormField("name", label, hint=clues, max_length=MAX_NAME_LENGTH)
    return form(_("Which species is it?"), [field], SightingAction.ANSWER, sighting_id, left)


@control(SightingAction.ANSWER, ReplyMode.PRIVATE)
async def answer(request: Request, sighting_id: int, tries_left: int) -> Reply:
    pressed = request.interaction.message
    post_id = pressed.id if pressed and not pressed.flags.ephemeral else None
    typed = request.form.get("name", "")
    guess = await request.write(naming.guess, sighting_id, tries_left, typed, post_id)
    if not guess.caught:
        return _wrong(guess)
    is_first = not guess.chance.sighting.named
    news = [_("You are the first to name it!") if is_first else _("You named it!")]
    if guess.answer.name != guess.caught.species.name:
        name = plain(guess.answer.shown_name)
        news.append(_("{name} fits the clues too, so that counts.", name=name))
    return catch_card(guess.caught, " ".join(news))


def _what_differs(guess: Guess) -> str:
    name = plain(guess.answer.shown_name)
    if guess.chance.sighting.has_types_of(guess.answer):
        return _("{name} has the right types, but not the same continents.", name=name)
    return _("{name} is {types}.", name=name, types=type_label(*guess.answer.types))


def _wrong(guess: Guess) -> Reply:
    sighting, left = guess.chance
    title = _("It is not {name}", name=plain(guess.answer.shown_name))
    if left:
        tries = ngettext("You have {count} try left.", "You have {count} tries left.", left)
        return puzzle(sighting, title, _what_differs(guess), tries)
    when = format_dt(sighting.closes_at, "R")
    last = _("That was your last try. Its post will show the name {when}.", when=when)
    return Reply(card(title, last, colour=RED))
