"""/catch, and giving up a repeat."""

from discord import app_commands

from kaijudex.discord_ui.commands.pokedex.autocomplete import continents
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, answered
from kaijudex.discord_ui.screens.monster import catching as screens
from kaijudex.discord_ui.shared.buttons import ANYWHERE, MonsterAction
from kaijudex.services import catching


@app_commands.command()
@app_commands.describe(continent="Where to look")
@app_commands.autocomplete(continent=continents)
@answered(ReplyMode.PERSONAL)
async def catch(request: Request, continent: str) -> Reply:
    """Catch one of the Pokémon that live on a continent"""
    return screens.catch(await request.write(catching.catch, continent))


async def catch_there(request: Request, continent: int) -> Reply:
    where = None if continent == ANYWHERE else continent
    return screens.catch(await request.write(catching.catch, where))


async def give_up(request: Request, spare_id: int, keeper_id: int, continent: int) -> Reply:
    return screens.given_up(await request.write(catching.give_up, spare_id, keeper_id), continent)


CONTROLS = [
    Control(MonsterAction.CATCH, catch_there, ReplyMode.PERSONAL),
    Control(MonsterAction.GIVE_UP, give_up),
]
