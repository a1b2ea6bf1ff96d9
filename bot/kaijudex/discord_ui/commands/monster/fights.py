"""/monster fight: spars, and challenges from the offer to the result."""

from dataclasses import replace

import discord
from discord import app_commands

from kaijudex.discord_ui.actions.fight import FightAction
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens import fight as screens
from kaijudex.errors import Refusal
from kaijudex.services import fights


@app_commands.command()
@app_commands.describe(opponent="The member to challenge. Leave it out to spar")
@answered()
async def fight(request: Request, opponent: discord.Member | discord.User | None = None) -> Reply:
    """Challenge a member with your active monster, or spar with a wild Pokémon"""
    if opponent is None:
        return screens.result(await request.write(fights.spar))
    if opponent.bot or not isinstance(opponent, discord.Member):
        raise Refusal("Only a person in this server can answer. Leave out the opponent to spar.")
    return screens.challenge(await request.write(fights.challenge, opponent.id))


async def accept(request: Request, challenge_id: int) -> Reply:
    monsters = await request.read(fights.choices, challenge_id)
    if len(monsters) <= 1:
        return screens.result(await request.write(fights.accept, challenge_id, None))
    message_id = request.interaction.message.id if request.interaction.message else 0
    return replace(screens.picker(monsters, challenge_id, message_id, 0), force_private=True)


async def turn_page(request: Request, challenge_id: int, message_id: int, page: int) -> Reply:
    if not (monsters := await request.read(fights.choices, challenge_id)):
        raise Refusal("You have no monster left. Press Accept again to fight with a starter.")
    return screens.picker(monsters, challenge_id, message_id, page)


async def pick(request: Request, challenge_id: int, message_id: int, monster_id: int) -> Reply:
    fight = await request.write(fights.accept, challenge_id, monster_id)
    closed = screens.answered(fight)

    async def close_the_offer(_: int | None) -> None:
        await request.edit_elsewhere(request.interaction.channel_id or 0, message_id, closed)

    return replace(closed, announcement=screens.result(fight), then=close_the_offer)


async def decline(request: Request, challenge_id: int) -> Reply:
    return screens.declined(await request.write(fights.decline, challenge_id))


COMMANDS: list[SlashCommand] = [fight]
CONTROLS = [
    Control(FightAction.ACCEPT, accept),
    Control(FightAction.FIGHTER_PAGE, turn_page),
    Control(FightAction.PICK_FIGHTER, pick),
    Control(FightAction.DECLINE, decline),
]
