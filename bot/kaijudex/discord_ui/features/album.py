"""/pokedex album: a picture of what a member has caught."""

import discord
from discord import app_commands

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, menu, option, pager
from kaijudex.discord_ui.framework.reply import Drawing, Row
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.discord_ui.shared.buttons import ANYWHERE, SharedAction, catch_button
from kaijudex.discord_ui.shared.cards import AMBER, card, options_around, page_label
from kaijudex.language import _, pgettext
from kaijudex.pictures.album import album_page
from kaijudex.rules.names import fingerprint
from kaijudex.services.pokedex import AlbumPage, album
from kaijudex.wording.pokedex import continent_name


@slash_command("pokedex album", ReplyMode.PERSONAL)
@app_commands.describe(
    continent="One continent. Default: the whole world", member="Whose album. Default: yours"
)
@app_commands.autocomplete(continent=autocomplete.continents)
async def show(
    request: Request,
    continent: str | None = None,
    member: discord.Member | discord.User | None = None,
) -> Reply:
    """A picture of the species that you have caught"""
    owner_id = member.id if member else request.actor.user_id
    return _screen(await request.read(album, owner_id, continent), owner_id)


@control(SharedAction.ALBUM, ReplyMode.PERSONAL)
async def open_own(request: Request, continent: int, species: int) -> Reply:
    owner_id = request.actor.user_id
    return _screen(await request.read(album, owner_id, continent, showing=species), owner_id)


@control("album.page")
async def turn_to(request: Request, owner_id: int, continent: int, number: int = 0) -> Reply:
    return _screen(await request.read(album, owner_id, continent, number), owner_id)


def _screen(page: AlbumPage, owner_id: int) -> Reply:
    place = continent_name(page.continent) if page.continent else _("The world")
    counts = {"member": mention(owner_id), **page.progress._asdict()}
    embed = card(
        _("Album: {place}", place=plain(place)),
        _("{member} has caught {caught} of {total}.", **counts),
        colour=AMBER,
        footer=[page_label(page.paging)],
    )
    at = page.continents.index(page.continent) if page.continent else 0
    options = [option(_("The world"), ANYWHERE)] + [
        option(continent_name(name), fingerprint(name))
        for name in options_around(page.continents, at, MAX_OPTIONS - 1)
    ]
    where = fingerprint(page.continent) if page.continent else ANYWHERE
    catch = [catch_button(pgettext("button", "Catch here"), where)] if page.continent else []
    rows: list[Row] = [
        [menu(_("Another continent"), options, turn_to, owner_id)],
        [*catch, *pager(page.paging, turn_to, owner_id, where)],
    ]
    picture = Drawing(album_page, place, page.slots, page.progress)
    return Reply(embed, rows, image=picture, image_name="album.png")
