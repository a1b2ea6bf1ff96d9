"""/invasion: the board, and each member's panel."""

from discord import app_commands
from discord.app_commands import Range

from kaijudex.discord_ui.actions.invasion import InvasionAction
from kaijudex.discord_ui.commands.invasion.live_board import as_the_board, updating_the_board
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered, out_of_date
from kaijudex.discord_ui.screens.invasion import panel as screens
from kaijudex.discord_ui.screens.invasion.board import board
from kaijudex.rules.invasion import MAX_SIZE
from kaijudex.services.invasion import defence, start_and_end


@app_commands.command()
@app_commands.describe(size="How many members it should take. Default: 1")
@answered()
async def start(request: Request, size: Range[int, 1, MAX_SIZE] = 1) -> Reply:
    """Line up space monsters for this server to beat within a day"""
    return as_the_board(request, await request.write(start_and_end.start, size))


@app_commands.command()
@answered()
async def show(request: Request) -> Reply:
    """Post the board again"""
    return as_the_board(request, await request.read(start_and_end.show))


@app_commands.command()
@answered()
async def retreat(request: Request) -> Reply:
    """Give up the invasion. For its starter or a manager"""
    invasion = await request.write(start_and_end.retreat)
    return updating_the_board(request, invasion, board(invasion))


async def refresh_board(request: Request, invasion_id: int) -> Reply:
    return as_the_board(request, await request.read(start_and_end.show, invasion_id))


async def show_panel(request: Request, invasion_id: int) -> Reply:
    state = await request.read(defence.panel, invasion_id)
    reply = screens.panel(state)
    # The board of an invasion that ran out of time still has its buttons.
    return reply if state.invasion.is_open else updating_the_board(request, state.invasion, reply)


async def draft(
    request: Request, invasion_id: int, monster_id: int | None = None, *bits: int
) -> Reply:
    state = await request.read(defence.panel, invasion_id)
    return screens.draft(state, monster_id, screens.attacks_in(sum(set(bits))))


async def send(
    request: Request, invasion_id: int, sends_left: int, monster_id: int, bits: int, known_bits: int
) -> Reply:
    attacks, known = screens.attacks_in(bits), screens.attacks_in(known_bits)
    state = await request.write(defence.send, invasion_id, sends_left, monster_id, attacks, known)
    if state.outcome is defence.Outcome.LEARNED_SINCE:
        return screens.draft(state, monster_id, attacks)
    return screens.panel(state)


async def strike(
    request: Request, invasion_id: int, defender_id: int, bit: int, target: int
) -> Reply:
    if len(attacks := screens.attacks_in(bit)) != 1:
        raise out_of_date()
    state = await request.write(defence.strike, invasion_id, defender_id, attacks[0], target)
    return updating_the_board(request, state.invasion, screens.panel(state))


COMMANDS: list[SlashCommand] = [start, show, retreat]
CONTROLS = [
    Control(InvasionAction.REFRESH_BOARD, refresh_board),
    Control(InvasionAction.DEFEND, show_panel, ReplyMode.PRIVATE),
    Control(InvasionAction.REFRESH_PANEL, show_panel),
    Control(InvasionAction.DRAFT, draft),
    Control(InvasionAction.PICK_DEFENDER, draft),
    Control(InvasionAction.PICK_ATTACKS, draft),
    Control(InvasionAction.SEND, send),
    Control(InvasionAction.STRIKE, strike),
]
