"""An invasion's board: the one message that the whole server shares."""

from discord import ButtonStyle
from discord.utils import format_dt

from kaijudex.discord_ui.features.invasion import ending
from kaijudex.discord_ui.features.invasion.ids import InvasionAction
from kaijudex.discord_ui.features.invasion.line import (
    add_line,
    hit_news,
    progress_of,
    record_line,
    to_the_other,
)
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.reply import Drawing
from kaijudex.discord_ui.framework.text import command, mention, plain
from kaijudex.discord_ui.shared.cards import AMBER, GREEN, add_list, card, notice
from kaijudex.language import _, format_list, ngettext, pgettext, speaking
from kaijudex.pictures.scenes import MAX_IN_LINE, line_scene
from kaijudex.rules.invasion.line import Invader
from kaijudex.rules.invasion.state import Invasion
from kaijudex.rules.species import Look

_INVADERS_LISTED = 6
_HITS_SHOWN = 3
_FIERCE_STAGE = 2


def board(invasion: Invasion | None) -> Reply:
    if invasion is None or not invasion.is_open:
        return ending.for_everyone(invasion)
    with speaking(invasion.language):
        return _open_board(invasion)


def _open_board(invasion: Invasion) -> Reply:
    standing, continent = invasion.standing, plain(invasion.continent)
    ends = pgettext("invasion", "ends {when}", when=format_dt(invasion.deadline, "R"))
    embed = card(
        _("👾 Daily invasion of {continent}", continent=continent)
        if invasion.is_daily
        else _("👾 Invasion of {continent}", continent=continent),
        f"**{progress_of(invasion)}** · {ends}",
        *_stakes(invasion),
        colour=GREEN if invasion.is_won else AMBER,
        footer=[_("Press Defend to join, even with no monster")],
    )
    add_line(embed, standing[:_INVADERS_LISTED], len(invasion.invaders))
    latest = [hit_news(hit, name_member=True) for hit in reversed(invasion.hits[-_HITS_SHOWN:])]
    add_list(embed, pgettext("strikes", "Latest"), latest)
    defend, id = pgettext("button", "Defend"), invasion.id
    buttons = [
        button(defend, InvasionAction.DEFEND, id, style=ButtonStyle.primary, emoji="🛡️"),
        button(pgettext("button", "Refresh"), InvasionAction.REFRESH_BOARD, id),
        *to_the_other(invasion),
    ]
    looks = tuple(invasion.looks.get(one.name) or _look(one) for one in standing[:MAX_IN_LINE])
    return Reply(embed, [buttons], image=Drawing(line_scene, looks, len(standing) - len(looks)))


def moved(invasion: Invasion) -> Reply:
    """What is left of a board once a newer one has taken its place."""
    continent, id = plain(invasion.continent), invasion.id
    with speaking(invasion.language):
        news = _("The board for the invasion of {continent} has moved.", continent=continent)
        show = button(pgettext("button", "Show it here"), InvasionAction.REFRESH_BOARD, id)
        return notice(news, [show])


def lost_board(missing_permissions: list[str]) -> Reply:
    """For the member whose change found that the board cannot be edited."""
    if not missing_permissions:
        return notice(
            _(
                "That is saved, but I can no longer update the board. Post another with {command}.",
                command=command("invasion show"),
            )
        )
    return notice(
        _(
            "That is saved, but I need {permissions} in the board's channel to update it. "
            "Press Refresh on it, or ask a manager to allow that.",
            permissions=format_list(missing_permissions),
        )
    )


def _stakes(invasion: Invasion) -> list[str]:
    """What is at stake for the whole server. Each member's own rewards are on their panel."""
    if (threat := invasion.threat) is None:
        size = ngettext(
            "👥 A member's invasion of {count} wave, started by {member}.",
            "👥 A member's invasion of {count} waves, started by {member}.",
            invasion.goal,
            member=mention(invasion.starter_id),
        )
        practice = _("🎯 While the daily invasion is open, you join this one for practice.")
        return [size, practice] if invasion.other_id else [size]
    lines = [
        _("🏆 **The day is won!** You can still join: tougher waves keep coming.")
        if invasion.is_won
        else _("🎁 Reach the goal to win the day. Its prize is a species that you lack.")
    ]
    if invasion.record or invasion.waves_beaten:
        lines.append(record_line(invasion))
    if threat.level:
        lines.append(_("🔥 Threat {level} (best {best}) · +{level} HP each", **threat._asdict()))
    return lines


def _look(invader: Invader) -> Look:
    return Look(invader.name, invader.types, invader.name, _FIERCE_STAGE)
