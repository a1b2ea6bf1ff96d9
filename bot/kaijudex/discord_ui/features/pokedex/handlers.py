"""/pokedex: looking things up."""

from dataclasses import replace

from discord import app_commands

from kaijudex.discord_ui.commands.pokedex import autocomplete
from kaijudex.discord_ui.features.pokedex import continents
from kaijudex.discord_ui.features.pokedex import lookups as screens
from kaijudex.discord_ui.features.pokedex.ids import PokedexAction
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.pictures.canvas import MAX_SHOWN
from kaijudex.rules.shortest_route import plan_route
from kaijudex.services.pokedex import counts_and_routes, lookups, whole_lists

_NAMES = "Pokémon, with commas between them"


@app_commands.command()
@app_commands.describe(name="The continent, such as Asia")
@app_commands.autocomplete(name=autocomplete.continents)
@answered(ReplyMode.PERSONAL)
async def continent(request: Request, name: str) -> Reply:
    """Who lives on a continent, with the total and the type counts"""
    return continents.continent(await request.read(lookups.continent, name), request.actor.user_id)


async def continent_page(request: Request, member_id: int, fingerprint: int, page: int) -> Reply:
    found = await request.read(lookups.continent, fingerprint, page, member_id)
    return continents.continent(found, member_id)


async def visit(request: Request, member_id: int, fingerprint: int) -> Reply:
    """Anyone but the member who asked gets a screen of their own, with their own catches."""
    reply = await continent_page(request, request.actor.user_id, fingerprint, 0)
    return replace(reply, force_private=request.actor.user_id != member_id)


@app_commands.command()
@app_commands.describe(name="The Pokémon")
@app_commands.autocomplete(name=autocomplete.pokemon)
@answered(ReplyMode.PERSONAL)
async def pokemon(request: Request, name: str) -> Reply:
    """One Pokémon: its types, its evolutions, and where to catch it"""
    return screens.pokemon(await request.read(lookups.pokemon, name), request.actor.user_id)


@app_commands.command(name="type")
@app_commands.describe(name="The type, such as fire")
@app_commands.autocomplete(name=autocomplete.types)
@answered(ReplyMode.PERSONAL)
async def of_type(request: Request, name: str) -> Reply:
    """All Pokémon of a type, and where they live"""
    return screens.of_type(await request.read(lookups.of_type, name), request.actor.user_id)


async def type_page(request: Request, member_id: int, fingerprint: int, page: int) -> Reply:
    found = await request.read(lookups.of_type, fingerprint, page, member_id)
    return screens.of_type(found, member_id)


@app_commands.command()
@answered(ReplyMode.PERSONAL)
async def world(request: Request) -> Reply:
    """Every continent's total and type counts, with a heat map"""
    return await world_page(request, request.actor.user_id, 0)


async def world_page(request: Request, member_id: int, page: int) -> Reply:
    return continents.world(
        await request.read(lookups.world, MAX_SHOWN, page, member_id), member_id
    )


@app_commands.command()
@app_commands.describe(names=_NAMES)
@app_commands.autocomplete(names=autocomplete.pokemon_list)
@answered(ReplyMode.PERSONAL)
async def count(request: Request, names: str) -> Reply:
    """Count the types among some Pokémon"""
    return screens.type_counts(await request.read(counts_and_routes.count, [names]))


@app_commands.command()
@app_commands.describe(names=f"{_NAMES}. Default: those that you have not caught")
@app_commands.autocomplete(names=autocomplete.pokemon_list)
@answered(ReplyMode.PERSONAL)
async def route(request: Request, names: str | None = None) -> Reply:
    """The fewest continents on which to catch them all"""
    texts = [] if names is None else [names]
    if quick := await request.read(counts_and_routes.quick_route, texts):
        wanted, plan = quick
    else:
        wanted = await request.run_slowly(counts_and_routes.wanted, texts)
        plan = await request.run_in_process(plan_route, wanted.homes)
    return screens.route(wanted, plan, request.actor.user_id)


@app_commands.command()
@answered(ReplyMode.PERSONAL)
async def export(request: Request) -> Reply:
    """Download this server's Pokédex as a spreadsheet"""
    return screens.export(await request.run_slowly(whole_lists.export))


COMMANDS: list[SlashCommand] = [continent, pokemon, of_type, world, count, route, export]
CONTROLS = [
    Control(PokedexAction.CONTINENT_PAGE, continent_page),
    Control(PokedexAction.VISIT, visit),
    Control(PokedexAction.TYPE_PAGE, type_page),
    Control(PokedexAction.WORLD_PAGE, world_page),
]
