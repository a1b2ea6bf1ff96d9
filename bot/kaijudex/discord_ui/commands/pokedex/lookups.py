"""/pokedex: looking things up."""

from discord import app_commands

from kaijudex.discord_ui.actions.pokedex import PokedexAction
from kaijudex.discord_ui.commands.pokedex import suggestions
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens.pokedex import lookups as screens
from kaijudex.pictures.heat_map import heat_map
from kaijudex.services.pokedex import lookups

_NAMES = "Pokémon, with commas between them"


@app_commands.command()
@app_commands.describe(name="The continent, such as Asia")
@app_commands.autocomplete(name=suggestions.continents)
@answered()
async def continent(request: Request, name: str) -> Reply:
    """Who lives on a continent, with the total and the type counts"""
    place, collection = await request.read(lookups.continent, name)
    return screens.continent(place, collection, request.actor.user_id, 0)


async def continent_page(request: Request, member_id: int, fingerprint: int, page: int) -> Reply:
    name = await request.read(lookups.name_with, fingerprint)
    place, collection = await request.about(member_id).read(lookups.continent, name)
    return screens.continent(place, collection, member_id, page)


@app_commands.command()
@app_commands.describe(name="The Pokémon")
@app_commands.autocomplete(name=suggestions.pokemon)
@answered()
async def pokemon(request: Request, name: str) -> Reply:
    """One Pokémon's type, and where it lives"""
    return screens.pokemon(*await request.read(lookups.pokemon, name))


@app_commands.command(name="type")
@app_commands.describe(name="The type, such as fire")
@app_commands.autocomplete(name=suggestions.types)
@answered()
async def of_type(request: Request, name: str) -> Reply:
    """All Pokémon of a type, and where they live"""
    type, collection = await request.read(lookups.of_type, name)
    return screens.of_type(type, collection, request.actor.user_id, 0)


async def type_page(request: Request, member_id: int, fingerprint: int, page: int) -> Reply:
    name = await request.read(lookups.name_with, fingerprint)
    type, collection = await request.about(member_id).read(lookups.of_type, name)
    return screens.of_type(type, collection, member_id, page)


@app_commands.command()
@answered()
async def world(request: Request) -> Reply:
    """Every continent's total and type counts, with a heat map"""
    return await world_page(request, request.actor.user_id, 0)


async def world_page(request: Request, member_id: int, page: int) -> Reply:
    continents, collection = await request.about(member_id).read(lookups.world)
    chart = await request.workers.slow.run(heat_map, collection.pokedex)
    return screens.world(continents, collection, chart, member_id, page)


@app_commands.command()
@app_commands.describe(names=_NAMES)
@app_commands.autocomplete(names=suggestions.pokemon_list)
@answered()
async def count(request: Request, names: str) -> Reply:
    """Count the types among some Pokémon"""
    return screens.type_counts(await request.read(lookups.count, [names]))


@app_commands.command()
@app_commands.describe(names=_NAMES)
@app_commands.autocomplete(names=suggestions.pokemon_list)
@answered()
async def route(request: Request, names: str) -> Reply:
    """The fewest continents on which to catch them all"""
    return screens.route(await request.run_slowly(lookups.route, [names]))


@app_commands.command()
@answered()
async def export(request: Request) -> Reply:
    """Download this server's Pokédex as a spreadsheet"""
    return screens.export(await request.run_slowly(lookups.export))


COMMANDS: list[SlashCommand] = [continent, pokemon, of_type, world, count, route, export]
CONTROLS = [
    Control(PokedexAction.CONTINENT_PAGE, continent_page),
    Control(PokedexAction.TYPE_PAGE, type_page),
    Control(PokedexAction.WORLD_PAGE, world_page),
]
