"""A sighting's message, while it is open and once it has closed."""

import discord
from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.reply import Drawing
from kaijudex.discord_ui.framework.text import command, plain
from kaijudex.discord_ui.shared.buttons import name_it_button
from kaijudex.discord_ui.shared.cards import (
    AMBER,
    BLUE,
    add_list,
    brief_capitalised,
    card,
    thumbnail,
    type_label,
)
from kaijudex.language import _, ngettext
from kaijudex.pictures.portraits import silhouette
from kaijudex.rules.sightings import Sighting
from kaijudex.rules.species import MAX_DESCRIPTION_LENGTH, capitalised


def puzzle(sighting: Sighting, title: str, *lines: str) -> Reply:
    """The clues and the button. Nothing in it may give away the name."""
    hint = _("Look it up with {command}.", command=command("pokedex continent"))
    return Reply(
        _with_clues(card(title, *lines, hint, colour=AMBER), sighting),
        [[name_it_button(sighting.id)]],
        thumbnail=Drawing(silhouette, sighting.look) if sighting.look else None,
    )


def open_post(sighting: Sighting) -> Reply:
    when = format_dt(sighting.closes_at, "R")
    reply = puzzle(
        sighting,
        _("A wild creature appears!"),
        _("Everyone who names it catches one. It leaves {when}.", when=when),
    )
    count = ngettext("{count} member has named it", "{count} members have named it", sighting.named)
    reply.embed.set_footer(text=count if sighting.named else _("Nobody has named it yet"))
    return reply


def closed_post(sighting: Sighting) -> Reply:
    name = sighting.look.name if sighting.look else capitalised(sighting.species)
    count = ngettext("{count} member caught one.", "{count} members caught one.", sighting.named)
    line = count if sighting.named else _("It left before anyone named it.")
    embed = _with_clues(card(_("It was {name}!", name=plain(name)), line, colour=BLUE), sighting)
    return Reply(embed, thumbnail=thumbnail(sighting.look) if sighting.look else None)


def _with_clues(embed: discord.Embed, sighting: Sighting) -> discord.Embed:
    add_list(embed, _("Type"), [type_label(*sighting.types)])
    add_list(embed, _("Lives in"), [*map(brief_capitalised, sighting.continents)], ", ")
    if sighting.description:
        add_list(embed, _("Description"), [plain(sighting.description, MAX_DESCRIPTION_LENGTH)])
    return embed
