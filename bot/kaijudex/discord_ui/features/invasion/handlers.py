"""/invasion: the board, and each member's panel."""

from dataclasses import replace

from discord import app_commands
from discord.app_commands import Range

from kaijudex.discord_ui.features.invasion import panel as screens
from kaijudex.discord_ui.features.invasion.board import board
from kaijudex.discord_ui.features.invasion.ids import InvasionAction
from kaijudex.discord_ui.features.invasion.live_board import as_the_board
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.channels import access_for
from kaijudex.discord_ui.shared.boards import updating_boards
from kaijudex.discord_ui.shared.buttons import ATTACK_BITS, SharedAction, attacks_in, meaning_of
from kaijudex.rules.invasion.line import MAX_SIZE
from kaijudex.rules.invasion.panel import Aftermath, Miss, Panel
from kaijudex.services.invasion import defence, start_and_end


@slash_command("invasion start")
@app_commands.describe(size="How many waves of four: about one for each member. Default: 1")
async def start(request: Request, size: Range[int, 1, MAX_SIZE] = 1) -> Reply:
    """Line up invaders for this server to beat within a day"""
    return await start_another(request, size)


@slash_command("invasion show")
async def show(request: Request) -> Reply:
    """Post an invasion's board again"""
    return as_the_board(request, await request.read(start_and_end.show))


@control(SharedAction.START_INVASION, ReplyMode.PUBLIC)
async def start_another(request: Request, size: int) -> Reply:
    try:
        return as_the_board(request, await request.write(start_and_end.start, size))
    except start_and_end.AlreadyUnderWay as refusal:
        return screens.under_way(refusal.invasion, request.actor)


@control(InvasionAction.REFRESH_BOARD)
@control(InvasionAction.SHOW, ReplyMode.PUBLIC)
async def refresh_board(request: Request, invasion_id: int) -> Reply:
    invasion = await request.read(start_and_end.find, invasion_id)
    # A board that the bot may not edit is not adopted, or each strike would warn of it again.
    if invasion is None or access_for(request.interaction).missing:
        return board(invasion)
    return as_the_board(request, invasion)


@control(InvasionAction.DEFEND)
async def defend(request: Request, invasion_id: int) -> Reply:
    """The panel opens privately. A board that missed its invasion's end is closed by this click."""
    state = await request.read(defence.panel, invasion_id)
    if isinstance(state, Aftermath):
        return board(state.invasion)
    return replace(screens.panel(state), force_private=True)


@control(InvasionAction.REFRESH_PANEL)
@control(SharedAction.INVASION_PANEL, ReplyMode.PRIVATE)
async def show_panel(request: Request, invasion_id: int) -> Reply:
    return screens.panel(await request.read(defence.panel, invasion_id))


@control(InvasionAction.DRAFT)
@control(InvasionAction.PICK_DEFENDER)
@control(InvasionAction.PICK_ATTACKS)
async def draft(
    request: Request, invasion_id: int, monster_id: int | None = None, *bits: int
) -> Reply:
    state = await request.read(defence.panel, invasion_id, is_drafting=True)
    return screens.draft(state, monster_id, attacks_in(*bits))


@control(InvasionAction.SEND)
async def send(
    request: Request, invasion_id: int, sends_left: int, monster_id: int, bits: int, known_bits: int
) -> Reply:
    attacks, known = attacks_in(bits), attacks_in(known_bits)
    state = await request.write(defence.send, invasion_id, sends_left, monster_id, attacks, known)
    if isinstance(state, Panel) and state.miss is Miss.LEARNED_SINCE:
        return screens.draft(state, monster_id, attacks)
    return screens.panel(state)


@control(InvasionAction.STRIKE)
async def strike(
    request: Request, invasion_id: int, defender_id: int, bit: int, target: int
) -> Reply:
    attack = meaning_of(bit, {number: attack for attack, number in ATTACK_BITS.items()})
    state = await request.write(defence.strike, invasion_id, defender_id, attack, target)
    reply = screens.panel(state)
    return updating_boards(request, reply) if state.hit else reply
