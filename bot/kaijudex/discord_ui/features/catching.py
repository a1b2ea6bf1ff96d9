"""/catch, and giving up a repeat."""

from discord import app_commands

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.discord_ui.shared import monsters as monster_parts
from kaijudex.discord_ui.shared.buttons import ANYWHERE, SharedAction
from kaijudex.discord_ui.shared.cards import GREEN
from kaijudex.language import _
from kaijudex.services import catching


@slash_command("catch", ReplyMode.PERSONAL)
@app_commands.describe(continent="Where to look")
@app_commands.autocomplete(continent=autocomplete.continents)
async def catch(request: Request, continent: str) -> Reply:
    """Catch one of the species that live on a continent"""
    return monster_parts.catch_card(await request.write(catching.catch, continent))


@control(SharedAction.CATCH, ReplyMode.PERSONAL)
async def catch_there(request: Request, continent: int) -> Reply:
    where = None if continent == ANYWHERE else continent
    return monster_parts.catch_card(await request.write(catching.catch, where))


@control(SharedAction.GIVE_UP)
async def give_up(request: Request, spare_id: int, keeper_id: int, continent: int) -> Reply:
    result = await request.write(catching.give_up, spare_id, keeper_id)
    keeper = result.reward.monster
    return monster_parts.monster_card(
        keeper,
        _("{name} went back to the wild", name=monster_parts.name_of(result.spare)),
        monster_parts.reward_line(result.reward),
        colour=GREEN,
        rows=[monster_parts.after_a_catch(keeper, continent, result.catches_left)],
    )
