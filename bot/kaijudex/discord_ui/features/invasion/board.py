"""An invasion's board: the one message that the whole server shares."""

from discord import ButtonStyle
from discord.utils import format_dt

from kaijudex.discord_ui.features.invasion import ending
from kaijudex.discord_ui.features.invasion.ids import InvasionAction
from kaijudex.discord_ui.features.invasion.line import add_line, hit_news, progress
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.drawing import Drawing
from kaijudex.discord_ui.framework.text import command, plain
from kaijudex.discord_ui.shared.cards import AMBER, add_list, card, notice
from kaijudex.pictures.scenes import MAX_IN_LINE, line_scene
from kaijudex.rules.invasion.line import Invader
from kaijudex.rules.invasion.pay import TEAM_SIZE
from kaijudex.rules.invasion.state import Invasion
from kaijudex.rules.species import Look
from kaijudex.wording.counts import counted

_INVADERS_LISTED = 6
_HITS_SHOWN = 3
_FIERCE_STAGE = 2


def board(invasion: Invasion | None) -> Reply:
    if invasion is None or not invasion.is_open:
        return ending.for_everyone(invasion)
    standing, total = invasion.standing, len(invasion.invaders)
    kind = "Daily invasion" if invasion.is_daily else "Invasion"
    embed = card(
        f"👾 {kind} of {plain(invasion.continent)}",
        f"**{progress(total - len(standing), total)}** · ends {format_dt(invasion.deadline, 'R')}",
        *_stakes(invasion),
        colour=AMBER,
        footer=["Press Defend to join, even with no monster"],
    )
    add_line(embed, standing[:_INVADERS_LISTED], total)
    latest = reversed(invasion.hits[-_HITS_SHOWN:])
    add_list(embed, "Latest", [hit_news(hit, name_member=True) for hit in latest])
    buttons = [
        button("Defend", InvasionAction.DEFEND, invasion.id, style=ButtonStyle.primary, emoji="🛡️"),
        button("Refresh", InvasionAction.REFRESH_BOARD, invasion.id),
    ]
    looks = tuple(map(_look, standing[:MAX_IN_LINE]))
    return Reply(embed, [buttons], image=Drawing(line_scene, looks, len(standing) - len(looks)))


def moved(invasion: Invasion) -> Reply:
    """What is left of a board once a newer one has taken its place."""
    embed = notice(f"The board for the invasion of {plain(invasion.continent)} has moved.").embed
    return Reply(embed, [[button("Show it here", InvasionAction.REFRESH_BOARD, invasion.id)]])


def lost_board(missing_permissions: list[str]) -> Reply:
    """For the member whose change found that the board cannot be edited."""
    if not missing_permissions:
        return notice(
            "That is saved, but I can no longer update the board. "
            f"Post another with {command('invasion show')}."
        )
    return notice(
        f"That is saved, but I need {' and '.join(missing_permissions)} in the board's "
        "channel to update it. Press Refresh on it, or ask a manager to allow that."
    )


def _stakes(invasion: Invasion) -> list[str]:
    struck = len(invasion.strikers)
    team = (
        f"{struck} struck: double exp!"
        if struck >= TEAM_SIZE
        else f"double exp if {TEAM_SIZE} strike"
    )
    lines = [
        f"👥 For {counted(invasion.size, 'member')} · {team}",
        "🎁 A win brings a species that you lack",
    ]
    if (threat := invasion.threat) is not None:
        effect = f"+{threat.level} HP each" if threat.level else "a win raises it"
        lines.append(f"🔥 Threat {threat.level} (best {threat.best}) · {effect}")
    return lines


def _look(invader: Invader) -> Look:
    return Look(invader.name, (invader.type,), invader.name, _FIERCE_STAGE)
