"""/leaderboard"""

from discord import app_commands

from kaijudex.discord_ui.actions.general import GeneralAction
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered, out_of_date
from kaijudex.discord_ui.screens.leaderboard import ranking
from kaijudex.services.leaderboard import MEASURES, rank


@app_commands.command()
@answered(ReplyMode.PERSONAL)
async def leaderboard(request: Request) -> Reply:
    """Members ranked by exp, species caught and invaders felled"""
    return ranking(await request.read(rank))


async def turn_page(request: Request, measure: int, page: int = 0) -> Reply:
    if measure >= len(MEASURES):
        raise out_of_date()
    return ranking(await request.read(rank, measure, page))


COMMANDS: list[SlashCommand] = [leaderboard]
CONTROLS = [
    Control(GeneralAction.LEADERBOARD_MEASURE, turn_page),
    Control(GeneralAction.LEADERBOARD_PAGE, turn_page),
]
