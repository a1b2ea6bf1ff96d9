"""/monster trade: the picking is private, and the offer and its answer are public."""

import discord
from discord import app_commands

from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens.monster import trades as screens
from kaijudex.discord_ui.shared.buttons import TradeAction
from kaijudex.errors import Refusal
from kaijudex.services import trades


@app_commands.command()
@app_commands.describe(member="Whom to trade with")
@answered(ReplyMode.PRIVATE)
async def trade(request: Request, member: discord.Member | discord.User) -> Reply:
    """Offer one of your monsters for one of another member's"""
    if member.bot or not isinstance(member, discord.Member):
        raise Refusal("Only a person in this server can trade. Choose another member.")
    return await turn_page(request, member.id, screens.NOT_PICKED, 0)


async def turn_page(request: Request, partner_id: int, offered_id: int, page: int) -> Reply:
    theirs = offered_id != screens.NOT_PICKED
    choices = await request.read(trades.choices, partner_id, theirs=theirs)
    return screens.picker(choices, partner_id, offered_id, page)


async def pick(request: Request, partner_id: int, offered_id: int, picked_id: int) -> Reply:
    if offered_id == screens.NOT_PICKED:
        return await turn_page(request, partner_id, picked_id, 0)
    return screens.preview(await request.read(trades.preview, partner_id, offered_id, picked_id))


async def offer(
    request: Request, partner_id: int, offered_id: int, wanted_id: int, terms: int
) -> Reply:
    made = await request.write(trades.offer, partner_id, offered_id, wanted_id, terms)
    return screens.offered(made)


async def accept(request: Request, offer_id: int) -> Reply:
    return screens.traded(await request.write(trades.accept, offer_id))


async def close(request: Request, offer_id: int) -> Reply:
    return screens.closed(await request.write(trades.close, offer_id), request.actor.user_id)


COMMANDS: list[SlashCommand] = [trade]
CONTROLS = [
    Control(TradeAction.PAGE, turn_page),
    Control(TradeAction.PICK, pick),
    Control(TradeAction.OFFER, offer),
    Control(TradeAction.ACCEPT, accept),
    Control(TradeAction.CLOSE, close),
]
