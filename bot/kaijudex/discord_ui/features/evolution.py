"""/monster evolve"""

from discord import app_commands

from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens.monster import evolution as screens
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.discord_ui.shared.autocomplete import YOURS_OR_ACTIVE
from kaijudex.discord_ui.shared.buttons import MonsterAction
from kaijudex.services import evolution


@app_commands.command()
@app_commands.describe(monster=YOURS_OR_ACTIVE)
@app_commands.autocomplete(monster=autocomplete.ready_to_evolve)
@answered(ReplyMode.PERSONAL)
async def evolve(request: Request, monster: str | None = None) -> Reply:
    """Evolve a monster whose level is high enough"""
    return screens.outcome(await request.write(evolution.evolve, monster))


async def evolve_by_id(
    request: Request, monster_id: int, was: int, into: int | None = None
) -> Reply:
    return screens.outcome(await request.write(evolution.evolve_by_id, monster_id, was, into))


async def turn_page(request: Request, monster_id: int, page: int) -> Reply:
    return screens.ways(await request.read(evolution.choice, monster_id), page)


COMMANDS: list[SlashCommand] = [evolve]
CONTROLS = [
    Control(MonsterAction.EVOLVE, evolve_by_id, ReplyMode.PERSONAL),
    Control(MonsterAction.EVOLVE_INTO, evolve_by_id),
    Control(MonsterAction.EVOLUTION_PAGE, turn_page),
]
