"""/pokedex: looking things up."""

from dataclasses import replace

from discord import app_commands

from kaijudex.discord_ui.features.pokedex import continents
from kaijudex.discord_ui.features.pokedex import lookups as screens
from kaijudex.discord_ui.features.pokedex.ids import PokedexAction
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.attachments import ROOM_IN_A_MESSAGE
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.pictures.world_map import MAX_CONTINENTS
from kaijudex.rules.shortest_route import plan_route
from kaijudex.services.pokedex import counts_and_routes, lookups, whole_lists
from kaijudex.services.pokedex.art import export_with_art

_NAMES = "Species, with commas between them"


@slash_command("pokedex continent", ReplyMode.PERSONAL)
@app_commands.describe(name="The continent, such as Asia")
@app_commands.autocomplete(name=autocomplete.continents)
async def continent(request: Request, name: str) -> Reply:
    """Who lives on a continent, with the total and the type counts"""
    return continents.continent(await request.read(lookups.continent, name), request.actor.user_id)


@control(PokedexAction.CONTINENT_PAGE)
async def continent_page(request: Request, member_id: int, fingerprint: int, page: int) -> Reply:
    found = await request.read(lookups.continent, fingerprint, page, member_id)
    return continents.continent(found, member_id)


@control(PokedexAction.VISIT)
async def visit(request: Request, member_id: int, fingerprint: int) -> Reply:
    """Anyone but the member who asked gets a screen of their own, with their own catches."""
    reply = await continent_page(request, request.actor.user_id, fingerprint, 0)
    return replace(reply, force_private=request.actor.user_id != member_id)


@slash_command("pokedex pokemon", ReplyMode.PERSONAL)
@app_commands.describe(name="The species")
@app_commands.autocomplete(name=autocomplete.pokemon)
async def pokemon(request: Request, name: str) -> Reply:
    """One species: its types, its evolutions, and where to catch it"""
    return screens.pokemon(await request.read(lookups.pokemon, name), request.actor.user_id)


@slash_command("pokedex type", ReplyMode.PERSONAL)
@app_commands.describe(name="The type, such as fire")
@app_commands.autocomplete(name=autocomplete.types)
async def of_type(request: Request, name: str) -> Reply:
    """All species of a type, and where they live"""
    return screens.of_type(await request.read(lookups.of_type, name), request.actor.user_id)


@control(PokedexAction.TYPE_PAGE)
async def type_page(request: Request, member_id: int, fingerprint: int, page: int) -> Reply:
    found = await request.read(lookups.of_type, fingerprint, page, member_id)
    return screens.of_type(found, member_id)


@slash_command("pokedex world", ReplyMode.PERSONAL)
async def world(request: Request) -> Reply:
    """Every continent's total and type counts, with a heat map"""
    return await world_page(request, request.actor.user_id, 0)


@control(PokedexAction.WORLD_PAGE)
async def world_page(request: Request, member_id: int, page: int) -> Reply:
    return continents.world(
        await request.read(lookups.world, MAX_CONTINENTS, page, member_id), member_id
    )


@slash_command("pokedex count", ReplyMode.PERSONAL)
@app_commands.describe(names=_NAMES)
@app_commands.autocomplete(names=autocomplete.pokemon_list)
async def count(request: Request, names: str) -> Reply:
    """Count the types among some species"""
    return screens.type_counts(*await request.read(counts_and_routes.count, [names]))


@slash_command("pokedex route", ReplyMode.PERSONAL)
@app_commands.describe(names=f"{_NAMES}. Default: those that you have not caught")
@app_commands.autocomplete(names=autocomplete.pokemon_list)
async def route(request: Request, names: str | None = None) -> Reply:
    """The fewest continents on which to catch them all"""
    texts = [] if names is None else [names]
    if quick := await request.read(counts_and_routes.quick_route, texts):
        wanted, plan = quick
    else:
        wanted = await request.run_slowly(counts_and_routes.wanted, texts)
        plan = await request.run_in_process(plan_route, wanted.homes)
    return screens.route(wanted, plan, request.actor.user_id)


@slash_command("pokedex export", ReplyMode.PERSONAL)
@app_commands.describe(art="A zip with the pictures too")
async def export(request: Request, art: bool = False) -> Reply:
    """Download this server's Pokédex as a spreadsheet"""
    if art:
        limit = min(request.interaction.filesize_limit, ROOM_IN_A_MESSAGE)
        return screens.export_with_art(await request.run_slowly(export_with_art, limit))
    return screens.export(await request.run_slowly(whole_lists.export))
