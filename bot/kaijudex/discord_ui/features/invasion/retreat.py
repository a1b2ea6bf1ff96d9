"""/invasion retreat"""

from dataclasses import replace

from kaijudex.discord_ui.features.invasion.ending import for_everyone
from kaijudex.discord_ui.features.invasion.line import (
    progress_of,
    to_the_other,
)
from kaijudex.discord_ui.framework import Reply, Request, control, slash_command
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.shared.boards import RETREAT, retreat_button, updating_boards
from kaijudex.discord_ui.shared.buttons import confirmation, invasion_button
from kaijudex.discord_ui.shared.cards import AMBER, card, notice
from kaijudex.language import _, lazy, ngettext, pgettext
from kaijudex.rules.invasion.state import Invasion
from kaijudex.services.invasion import start_and_end

# Each pair is for a member's invasion, then for the daily one.
_CALLED_BY = (
    lazy("The invasion of {continent} ended in a retreat, called by {member}."),
    lazy("The daily invasion of {continent} ended in a retreat, called by {member}."),
)
_QUESTION = (
    lazy("Retreat from the member's invasion of {continent}?"),
    lazy("End the daily invasion of {continent}?"),
)


@slash_command("invasion retreat")
async def retreat(request: Request) -> Reply:
    """End a member's invasion, or if there is none, the daily one"""
    return await retreat_from(request, None, False)


@control(RETREAT)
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
    """If the invasion has a board, that shows the result, and this is only a short notice."""
    if invasion.board is None:
        return for_everyone(invasion)
    ended_early = lazy("{member} ended the daily invasion of {continent}. The day is won.")
    sentence = ended_early if invasion.is_won else _CALLED_BY[invasion.is_daily]
    news = sentence(continent=plain(invasion.continent), member=mention(user_id))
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
    title = _QUESTION[invasion.is_daily](continent=plain(invasion.continent))
    row = confirmation(pgettext("button", "Retreat"), RETREAT, invasion.id, 1)
    others = to_the_other(invasion)
    if is_manager and invasion.other_id and not invasion.is_daily:
        label = pgettext("button", "End the daily one instead")
        others = [retreat_button(invasion.other_id, label)]
    return Reply(card(title, struck, *costs, colour=AMBER), [[*row, *others]], force_private=True)
