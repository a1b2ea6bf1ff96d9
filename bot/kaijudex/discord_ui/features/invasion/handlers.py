"""/invasion: the board, each member's panel, and a retreat."""

from dataclasses import replace

from discord import app_commands
from discord.app_commands import Range

from kaijudex.discord_ui.features.invasion import panel as screens
from kaijudex.discord_ui.features.invasion.board import (
    InvasionAction,
    board,
    progress_of,
    to_the_other,
)
from kaijudex.discord_ui.features.invasion.posts import as_the_board
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.channels import access_for
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.discord_ui.shared.boards import updating_boards
from kaijudex.discord_ui.shared.buttons import (
    ATTACK_BITS,
    SharedAction,
    attacks_in,
    confirmation,
    invasion_button,
    meaning_of,
    retreat_button,
)
from kaijudex.discord_ui.shared.cards import AMBER, card, notice
from kaijudex.language import _, lazy, ngettext, pgettext
from kaijudex.rules.invasion.line import MAX_SIZE
from kaijudex.rules.invasion.state import Aftermath, Invasion
from kaijudex.services.invasion import defence, start_and_end
from kaijudex.wording.pokedex import continent_name

# Each pair is for a member's invasion, then for the daily one.
_CALLED_BY = (
    lazy("The invasion of {continent} ended in a retreat, called by {member}."),
    lazy("The daily invasion of {continent} ended in a retreat, called by {member}."),
)
_QUESTION = (
    lazy("Retreat from the member's invasion of {continent}?"),
    lazy("End the daily invasion of {continent}?"),
)


@slash_command("invasion start")
@app_commands.describe(
    size="How many waves of four: about one for each member. Default: 1, or more for a boss",
    boss="For managers: a species that comes last, and is the prize",
)
@app_commands.autocomplete(boss=autocomplete.pokemon)
async def start(
    request: Request, size: Range[int, 1, MAX_SIZE] | None = None, boss: str | None = None
) -> Reply:
    """Line up invaders for this server to beat within a day"""
    try:
        return as_the_board(request, await request.write(start_and_end.start, size, boss))
    except start_and_end.AlreadyUnderWay as refusal:
        return screens.under_way(refusal.invasion, request.actor)


@control(SharedAction.START_INVASION, ReplyMode.PUBLIC)
async def start_by_button(request: Request, size: int) -> Reply:
    return await start(request, size)


@slash_command("invasion show")
async def show(request: Request) -> Reply:
    """Post an invasion's board again"""
    return as_the_board(request, await request.read(start_and_end.show))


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
    """Opens the panel privately, or closes a board that missed its invasion's end."""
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
    request: Request, invasion_id: int, sends_left: int, monster_id: int, bits: int
) -> Reply:
    state = await request.write(defence.send, invasion_id, sends_left, monster_id, attacks_in(bits))
    return screens.panel(state)


@control(InvasionAction.STRIKE)
async def strike(
    request: Request, invasion_id: int, defender_id: int, bit: int, target: int
) -> Reply:
    attack = meaning_of(bit, {number: attack for attack, number in ATTACK_BITS.items()})
    state = await request.write(defence.strike, invasion_id, defender_id, attack, target)
    reply = screens.panel(state)
    return updating_boards(request, reply) if state.hit else reply


@slash_command("invasion retreat")
async def retreat(request: Request) -> Reply:
    """End a member's invasion, or if there is none, the daily one"""
    return await retreat_from(request, None, False)


@control(SharedAction.RETREAT)
async def retreat_from(request: Request, invasion_id: int | None, is_confirmed: int) -> Reply:
    try:
        invasion = await request.write(
            start_and_end.retreat, invasion_id, is_confirmed=bool(is_confirmed)
        )
    except start_and_end.RetreatNeedsConfirming as question:
        return _ask_before_retreat(question.invasion, is_manager=request.actor.is_manager)
    reply = _retreated(invasion, request.actor.user_id)
    if is_confirmed:  # The question was private, and the others must hear of it.
        reply = replace(notice(_("You ended the invasion.")), announcement=reply)
    return updating_boards(request, reply)


def _retreated(invasion: Invasion, user_id: int) -> Reply:
    """Announces a retreat: briefly if a board shows the result, or else with the result."""
    if invasion.board is None:
        return board(invasion)
    ended_early = lazy("{member} ended the daily invasion of {continent}. The day is won.")
    sentence = ended_early if invasion.is_won else _CALLED_BY[invasion.is_daily]
    news = sentence(continent=plain(continent_name(invasion.continent)), member=mention(user_id))
    see = invasion_button(pgettext("button", "See the result"), invasion.id)
    return notice(news, [see, *to_the_other(invasion)])


def _ask_before_retreat(invasion: Invasion, *, is_manager: bool) -> Reply:
    struck = ngettext(
        "{count} member has struck: {progress}.",
        "{count} members have struck: {progress}.",
        len(invasion.strikers),
        progress=progress_of(invasion),
    )
    if invasion.is_won:
        costs = [_("The day stays won, but nobody else can join it.")]
    else:
        costs = [_("It ends as a loss, with no prize. The waves beaten still count for exp.")]
        if (threat := invasion.threat) and threat.level:
            costs.append(_("The threat falls to {level}.", level=threat.after(is_won=False).level))
    title = _QUESTION[invasion.is_daily](continent=plain(continent_name(invasion.continent)))
    row = confirmation(pgettext("button", "Retreat"), SharedAction.RETREAT, invasion.id, 1)
    others = to_the_other(invasion)
    if is_manager and invasion.other_id and not invasion.is_daily:
        label = pgettext("button", "End the daily one instead")
        others = [retreat_button(invasion.other_id, label)]
    return Reply(card(title, struck, *costs, colour=AMBER), [[*row, *others]], force_private=True)
