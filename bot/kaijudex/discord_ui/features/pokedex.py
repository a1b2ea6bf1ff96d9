"""/pokedex: looking things up, and the album."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import cast
from weakref import ref

import discord
from discord import app_commands

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command, text
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, menu, option, pager
from kaijudex.discord_ui.framework.delivery import ROOM_IN_A_MESSAGE
from kaijudex.discord_ui.framework.reply import Drawing, File, Row
from kaijudex.discord_ui.shared import autocomplete, cards
from kaijudex.discord_ui.shared.buttons import (
    ANYWHERE,
    SharedAction,
    album_button,
    catch_button,
    catch_in_button,
)
from kaijudex.discord_ui.shared.cards import counts
from kaijudex.language import _, current_language, format_number, lazy, ngettext, pgettext
from kaijudex.pictures.album import album_page
from kaijudex.pictures.world_map import MAX_CONTINENTS, census, world_map
from kaijudex.rules.elements import Type, attacks_that_hurt
from kaijudex.rules.monster import attack_title
from kaijudex.rules.names import fingerprint, identity
from kaijudex.rules.shortest_route import Route, plan_route
from kaijudex.rules.showing import Paging
from kaijudex.rules.species import MAX_DESCRIPTION_LENGTH
from kaijudex.rules.world import Group, World
from kaijudex.services import pokedex
from kaijudex.services.pokedex import AlbumPage, Collection, Profile, Wanted
from kaijudex.wording import pokedex as wording
from kaijudex.wording.monsters import star_row
from kaijudex.wording.pokedex import continent_name
from kaijudex.wording.types import rarity_name, type_name

_NAMES = "Species, with commas between them"
_MOST_ON_A_SCREEN = 450
_RESIDENTS_A_PAGE = 50
_OF_A_TYPE_A_PAGE = 20
_CONTINENTS_A_PAGE = 8
_HOMES_OF_A_TYPE = 8
_OTHER_TYPE_WIDTH = 12
_BAR_LENGTH = 8
_ROOM_FOR_NAMES = text.DESCRIPTION - 300
# A page of long names is made to fit by cutting them shorter. The last width always fits.
_WIDTHS = (cards.SHORT_NAME, 24, 16, 10)
_TICK = "\u00a0✅"


@slash_command("pokedex continent", ReplyMode.PERSONAL)
@app_commands.describe(name="The continent, such as Asia")
@app_commands.autocomplete(name=autocomplete.continents)
async def continent(request: Request, name: str) -> Reply:
    """Who lives on a continent, with the total and the type counts"""
    return _continent(await request.read(pokedex.collection), name, 0, request.actor.user_id)


@control("pokedex.continent")
async def continent_page(request: Request, member_id: int, fingerprint: int, page: int) -> Reply:
    found = await request.read(pokedex.collection, member_id)
    return _continent(found, fingerprint, page, member_id)


@control("pokedex.visit")
async def visit(request: Request, member_id: int, fingerprint: int) -> Reply:
    """Shows the chosen continent. Anyone but the member who asked gets a screen of their own."""
    reply = await continent_page(request, request.actor.user_id, fingerprint, 0)
    return replace(reply, force_private=request.actor.user_id != member_id)


@slash_command("pokedex pokemon", ReplyMode.PERSONAL)
@app_commands.describe(name="The species")
@app_commands.autocomplete(name=autocomplete.pokemon)
async def pokemon(request: Request, name: str) -> Reply:
    """One species: its types, its evolutions, and where to catch it"""
    return _profile(await request.read(pokedex.pokemon, name), request.actor.user_id)


@slash_command("pokedex type", ReplyMode.PERSONAL)
@app_commands.describe(name="The type, such as fire")
@app_commands.autocomplete(name=autocomplete.types)
async def of_type(request: Request, name: str) -> Reply:
    """All species of a type, and where they live"""
    return _of_type(await request.read(pokedex.collection), name, 0, request.actor.user_id)


@control("pokedex.type")
async def type_page(request: Request, member_id: int, fingerprint: int, page: int) -> Reply:
    return _of_type(await request.read(pokedex.collection, member_id), fingerprint, page, member_id)


@control(SharedAction.LOOK_UP, ReplyMode.PRIVATE)
async def look_up(request: Request, fingerprint: int) -> Reply:
    return await type_page(request, request.actor.user_id, fingerprint, 0)


@slash_command("pokedex world", ReplyMode.PERSONAL)
async def world(request: Request) -> Reply:
    """Every continent's total and type counts, with a heat map"""
    return await world_page(request, request.actor.user_id, 0)


@control("pokedex.world")
async def world_page(request: Request, member_id: int, page: int) -> Reply:
    return _world(await request.read(pokedex.collection, member_id), page, member_id)


@slash_command("pokedex count", ReplyMode.PERSONAL)
@app_commands.describe(names=_NAMES)
@app_commands.autocomplete(names=autocomplete.pokemon_list)
async def count(request: Request, names: str) -> Reply:
    """Count the types among some species"""
    return _type_counts(*await request.read(pokedex.count, [names]))


@slash_command("pokedex route", ReplyMode.PERSONAL)
@app_commands.describe(names=f"{_NAMES}. Default: those that you have not caught")
@app_commands.autocomplete(names=autocomplete.pokemon_list)
async def route(request: Request, names: str | None = None) -> Reply:
    """The fewest continents on which to catch them all"""
    wanted, plan = await request.read(pokedex.wanted, [] if names is None else [names])
    plan = plan or await request.run_in_process(plan_route, wanted.homes)
    return _route(wanted, plan, request.actor.user_id)


@slash_command("pokedex export", ReplyMode.PERSONAL)
@app_commands.describe(art="A zip with the pictures too")
async def export(request: Request, art: bool = False) -> Reply:
    """Download this server's Pokédex as a spreadsheet"""
    if art:
        limit = min(request.interaction.filesize_limit, ROOM_IN_A_MESSAGE)
        file = File("pokedex.zip", await request.run_slowly(pokedex.export_with_art, limit))
        hint = lazy("Any server gets this world with {command}.")
    else:
        file = File("pokedex.csv", await request.run_slowly(pokedex.export))
        hint = lazy("A manager can change it in a spreadsheet, then use {command}.")
    embed = cards.card(_("This server's Pokédex"), hint(command=text.command("pokedex import")))
    return Reply(embed, files=[file])


def _continent(found: Collection, wanted: str | int, number: int, member_id: int) -> Reply:
    world, place = found.world, pokedex.find_continent(found.world, wanted)
    caught = {one.name for one in found.caught if place.name in one.continents}
    paging = Paging(0, 1, len(place))
    lines = _by_type(world, place, caught, paging) if len(place) <= _MOST_ON_A_SCREEN else []
    if not lines:
        paging = Paging.within(len(place), _RESIDENTS_A_PAGE, number)
        lines = next(filter(None, (_by_type(world, place, caught, paging, w) for w in _WIDTHS)))
    embed = cards.card(
        text.plain(continent_name(place.name)),
        _summary(len(place), ngettext("{count} type", "{count} types", len(place.types))),
        _progress(len(caught), len(place), member_id),
        text.GAP,
        *lines,
        footer=[cards.page_label(paging)],
    )
    pages = pager(paging, continent_page, member_id, fingerprint(place.name))
    others = list(world.continents.values())
    del others[at := others.index(place)]
    catch = catch_button(pgettext("button", "Catch here"), place.name)
    buttons = [catch, album_button(place.name, place.species[0].name), *pages]
    return Reply(embed, [_menu(_("Another continent"), others, at, member_id), buttons])


def _world(found: Collection, number: int, member_id: int) -> Reply:
    world, continents = found.world, list(found.world.continents.values())
    shown, paging = cards.page_of(continents, number, _CONTINENTS_A_PAGE)
    embed = cards.card(
        _("The world"),
        _summary(len(world), ngettext("{count} continent", "{count} continents", len(continents))),
        _progress(len(found.caught), len(world), member_id),
        footer=[cards.page_label(paging)],
    )
    for place in shown:
        heading = [cards.brief_continent(place.name), _species_count(len(place))]
        if count := sum(place.name in one.continents for one in found.caught):
            heading.append(ngettext("{count} caught", "{count} caught", count))
        types = {type_name(type): total for type, total in place.types.items()}
        cards.add_list(embed, " · ".join(heading), counts(types, cards.brief), ", ", room=400)
    largest = sorted(continents, key=len, reverse=True)[:MAX_CONTINENTS]
    chart = census({place.name: place.types for place in largest})._replace(
        continents_in_all=len(continents),
        types_in_all=sum(bool(type.species) for type in world.types.values()),
    )
    rows = [
        _menu(_("Visit a continent"), continents, paging.start, member_id),
        pager(paging, world_page, member_id),
    ]
    return Reply(embed, rows, image=Drawing(world_map, chart), image_name="world.png")


def _by_type(
    world: World, place: Group, caught: set[str], paging: Paging, width: int = cards.SHORT_NAME
) -> list[str]:
    """Words one page of a continent's residents, a line for each type, if it fits."""
    page = _unticked(ref(world), place.name, paging, width, current_language())
    lines = [
        start + ", ".join([shown + _TICK * (name in caught) for name, shown in names.items()])
        for start, names in page
    ]
    return lines if text.length("\n".join(lines)) <= _ROOM_FOR_NAMES else []


@lru_cache(64)
def _unticked(
    world_ref: ref[World], continent: str, paging: Paging, width: int, _language: str
) -> list[tuple[str, dict[str, str]]]:
    """Words what all members see alike: each line's start, and its species by their names.

    The reference is weak, so that this cache keeps no world in memory.
    """
    world = cast(World, world_ref())
    place, start, end = world.continents[continent], paging.start, paging.start + paging.size
    lines, before = [], 0
    for type, total in place.types.items():
        if residents := place.by_type[max(before, start) : min(before + total, end)]:
            name = text.plain(type_name(type), width)
            heading = (
                _("{type}, continued", type=name)
                if before < start
                else f"{name} {format_number(total)}"
            )
            names = {one.name: text.plain(one.shown_name, width) for one in residents}
            lines.append((f"{cards.type_icon(world.type(type))} **{heading}** · ", names))
            if before + total > end:
                lines.append((_("*{type} continues on the next page.*", type=name), {}))
        before += total
    return lines


def _menu(prompt: str, continents: Sequence[Group], near: int, member_id: int) -> Row:
    sizes = {place.name: len(place) for place in cards.options_around(continents, near)}
    options = [
        option(continent_name(name, sizes), fingerprint(name), _species_count(size))
        for name, size in sizes.items()
    ]
    return [menu(prompt, options, visit, member_id)] if options else []


def _profile(profile: Profile, member_id: int) -> Reply:
    species, stars = profile.species, star_row(profile.stars)
    embed = cards.card(
        " · ".join(map(text.plain, filter(None, [species.shown_name, profile.local_name]))),
        f"{cards.type_label(*profile.look.types)} · {rarity_name(species.rarity)} {stars}",
        _("👾 It invades this server, and can be caught too.") if species.invader else "",
        _("✅ Caught by {member}", member=text.mention(member_id)) if profile.is_caught else "",
        text.GAP if species.description else "",
        text.plain(species.shown_description, 2 * MAX_DESCRIPTION_LENGTH),
    )
    if len(profile.line) > 1:
        stages = [" / ".join(map(cards.brief, names)) for names in profile.line]
        stages[profile.place_in_line] = f"**{stages[profile.place_in_line]}**"
        cards.add_list(embed, _("Evolution"), stages, " → ")
    weak_to = (
        [text.fit(list(map(cards.type_label, profile.weak_to)), 800, ", ")]
        if profile.weak_to
        else []
    )
    if attacks := ", ".join(map(attack_title, attacks_that_hurt(*profile.look.types))):
        weak_to.append(_("Double damage from {attacks}", attacks=attacks))
    cards.add_list(embed, pgettext("heading", "Weak to"), weak_to)
    best_first = sorted(profile.odds, key=lambda name: -profile.odds[name])
    odds = [f"{cards.brief_continent(name)} · {_chance(profile.odds[name])}" for name in best_first]
    cards.add_list(embed, pgettext("heading", "Lives in"), odds)
    return Reply(embed, [[catch_in_button(best_first[0])]], thumbnail=cards.thumbnail(profile.look))


def _of_type(found: Collection, wanted: str | int, number: int, member_id: int) -> Reply:
    type = pokedex.find_type(found.world, wanted)
    caught = {one.name for one in found.caught if type.name in one.types}
    members, paging = cards.page_of(
        [*type.species, *type.as_second_type], number, _OF_A_TYPE_A_PAGE
    )
    total, more = len(type.species), len(type.as_second_type)
    second = ngettext("{count} more as second type", "{count} more as second type", more)
    homes = counts(dict(islice(type.continents.items(), _HOMES_OF_A_TYPE)), cards.brief_continent)
    lines = [
        _summary(total, second if more else ""),
        _("Most are in: {continents}", continents=text.fit(homes, 400, ", ")) if total else "",
        _progress(len(caught), len(type), member_id),
    ]
    for position, one in enumerate(members, paging.start):
        if position in (paging.start, total):
            lines += [text.GAP, _("**As their second type**")] if position >= total else [text.GAP]
        where = text.fit(list(map(cards.brief_continent, one.continents)), 88, ", ")
        tick = _TICK if one.name in caught else ""
        other = [
            text.plain(type_name(name), _OTHER_TYPE_WIDTH)
            for name in one.types
            if name != type.name
        ]
        name = " + ".join([f"**{cards.brief(one.shown_name)}{tick}**", *other])
        lines.append(f"{name} · {where}")
    embed = cards.card(
        cards.type_label(found.world.type(type.name)), *lines, footer=[cards.page_label(paging)]
    )
    pages = pager(paging, type_page, member_id, fingerprint(type.name))
    richest = next(iter(type.continents), members[0].continents[0])
    return Reply(embed, [[catch_in_button(richest), *pages]])


def _type_counts(types: Mapping[Type, int], repeated: list[str]) -> Reply:
    lines = [
        f"{cards.type_label(type)} · **{format_number(count)}**" for type, count in types.items()
    ]
    if repeated:
        lines += [text.GAP, wording.repeats_note([*map(cards.brief, repeated)])]
    title = ngettext(
        "Types among {count} species", "Types among {count} species", sum(types.values())
    )
    hint = _("Plan the trip with {command}.", command=text.command("pokedex route"))
    return Reply(cards.card(title, *lines, text.GAP, hint))


def _route(wanted: Wanted, plan: Route, member_id: int) -> Reply:
    stops = {
        stop: sorted((wanted.shown_names[name] for name in names), key=identity)
        for stop, names in plan.stops.items()
    }
    title, lead, first = wording.route_headline(plan), [], next(iter(plan.stops))
    if wanted.uncaught:
        first, odds = next(iter(wanted.odds.items()))
        scope = wording.route_scope(len(wanted.homes), wanted.uncaught, text.mention(member_id))
        lead = [text.GAP, f"**{title}**", scope, text.GAP]
        title = _("Visit {continent} next", continent=cards.brief_continent(first))
        if len(wanted.homes) == wanted.uncaught:  # Or the odds would leave some out.
            percent = max(round(100 * odds), 1)
            lead.insert(0, _("The chance of a new species there is {percent}%.", percent=percent))
    lines, files = _stops(stops, 2 * text.DESCRIPTION), []
    if text.length("\n".join(lead + lines)) > text.DESCRIPTION:
        lines = _stops(stops, max(text.DESCRIPTION // len(stops) - 200, 100))
        report = wording.route_report(replace(plan, stops=stops), continent_name)
        files = [File("route.txt", report.encode())]
    embed = cards.card(title, *lead, *lines)
    return Reply(embed, [[catch_in_button(first)]], files)


def _stops(stops: Mapping[str, list[str]], room: int) -> list[str]:
    return [
        f"📍 **{cards.brief_continent(stop)}** · {format_number(len(names))}\n"
        + text.fit([*map(cards.brief, names)], room, ", ")
        for stop, names in stops.items()
    ]


def _chance(odds: float) -> str:
    """Words the odds. High ones are a percentage, since rounding `1 in 1.4` would mislead."""
    if odds >= 0.1:
        return pgettext("odds", "{percent}% of catches", percent=round(100 * odds))
    return pgettext("odds", "1 catch in {count}", count=round(1 / odds))


def _species_count(total: int) -> str:
    return ngettext("{count} species", "{count} species", total)


def _summary(total: int, detail: str = "") -> str:
    return " · ".join(filter(None, [f"**{_species_count(total)}**", detail]))


def _progress(caught: int, total: int, member_id: int) -> str:
    """Words a line with a bar, which is empty before the first catch."""
    filled = max(_BAR_LENGTH * caught // total, 1)
    bar = "▰" * filled + "▱" * (_BAR_LENGTH - filled)
    theirs = ngettext(
        "{member} has caught {count}",
        "{member} has caught {count}",
        caught,
        member=text.mention(member_id),
    )
    return f"{bar} {theirs}" if caught else ""


@slash_command("pokedex album", ReplyMode.PERSONAL)
@app_commands.describe(
    continent="One continent. Default: the whole world", member="Whose album. Default: yours"
)
@app_commands.autocomplete(continent=autocomplete.continents)
async def album(
    request: Request,
    continent: str | None = None,
    member: discord.Member | discord.User | None = None,
) -> Reply:
    """A picture of the species that you have caught"""
    owner_id = member.id if member else request.actor.user_id
    return _album(await request.read(pokedex.album, owner_id, continent), owner_id)


@control(SharedAction.ALBUM, ReplyMode.PERSONAL)
async def own_album(request: Request, continent: int, species: int) -> Reply:
    owner_id = request.actor.user_id
    return _album(await request.read(pokedex.album, owner_id, continent, showing=species), owner_id)


@control("album.page")
async def turn_album(request: Request, owner_id: int, continent: int, number: int = 0) -> Reply:
    return _album(await request.read(pokedex.album, owner_id, continent, number), owner_id)


def _album(page: AlbumPage, owner_id: int) -> Reply:
    place = continent_name(page.continent, page.continents) if page.continent else _("The world")
    counts = {"member": text.mention(owner_id), **page.progress._asdict()}
    embed = cards.card(
        _("Album: {place}", place=text.plain(place)),
        _("{member} has caught {caught} of {total}.", **counts),
        colour=cards.AMBER,
        footer=[cards.page_label(page.paging)],
    )
    at = page.continents.index(page.continent) if page.continent else 0
    options = [option(_("The world"), ANYWHERE)] + [
        option(continent_name(name, page.continents), fingerprint(name))
        for name in cards.options_around(page.continents, at, MAX_OPTIONS - 1)
    ]
    where = fingerprint(page.continent) if page.continent else ANYWHERE
    catch = [catch_button(pgettext("button", "Catch here"), where)] if page.continent else []
    rows: list[Row] = [
        [menu(_("Another continent"), options, turn_album, owner_id)],
        [*catch, *pager(page.paging, turn_album, owner_id, where)],
    ]
    picture = Drawing(album_page, place, page.slots, page.progress)
    return Reply(embed, rows, image=picture, image_name="album.png")
