"""What a server's managers see."""

from collections.abc import Sequence
from datetime import datetime

from discord.utils import format_dt

from kaijudex.discord_ui.actions.general import GeneralAction, confirmation
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import command, mention, plain
from kaijudex.discord_ui.shared.cards import AMBER, BLUE, GREEN, RED, add_list, card, notice
from kaijudex.rules.server_settings import Starters
from kaijudex.services.manage.settings import Overview
from kaijudex.wording.server_settings import why_daily_is_off

_BLOCKED_SHOWN = 20
_STARTERS = {
    Starters.EVERYONE: "Anyone may start an invasion",
    Starters.MANAGERS: "Only managers start invasions",
}
_QUIET = {
    True: "Lookups, monsters, catches and spars are private",
    False: "Lookups, monsters, catches and spars are public",
}


def settings(
    overview: Overview,
    now: datetime,
    *,
    is_changed: bool,
    missing_permissions: Sequence[str] = (),
) -> Reply:
    """Each setting stands under the name of the option that changes it."""
    current, blocked = overview.settings, overview.blocked
    warnings = []
    if missing_permissions:
        warnings.append(
            f"I lack **{', '.join(missing_permissions)}** in this channel. "
            "Allow that, or the daily invasion may not appear."
        )
    if current.daily_problem:
        warnings.append(f"{why_daily_is_off(current.daily_problem)} Turn it on where it belongs.")
    embed = card(
        "Settings saved" if is_changed else "Settings",
        *(f"⚠️ {warning}" for warning in warnings),
        f"Change any as an option of {command('manage settings')}.",
        colour=AMBER if warnings else GREEN if is_changed else BLUE,
        footer=["To limit commands to some channels or roles, use Server Settings → Integrations"],
    )
    today = current.day_of(now)
    home = f"Posted in <#{current.home_channel_id}>"
    if overview.is_daily_paused:
        home += ". Paused until someone strikes in an invasion, or a setting is saved"
    for name, value, meaning in (
        (
            "daily",
            _on_or_off(current.daily),
            home if current.daily else "Turn it on in a channel for an invasion there each day",
        ),
        (
            "hour",
            current.hour,
            f"When it is posted: {format_dt(current.daily_invasion_on(today), 't')} for you",
        ),
        ("time_zone", current.time_zone, f"The day ends {format_dt(current.end_of(today), 'R')}"),
        ("catches", current.catches, "For each member, each day"),
        ("starters", current.starters, _STARTERS[current.starters]),
        ("quiet", _on_or_off(current.quiet), _QUIET[current.quiet]),
    ):
        add_list(embed, plain(f"{name}: {value}"), [meaning])
    more = [f"and {len(blocked) - _BLOCKED_SHOWN:,} more"] if len(blocked) > _BLOCKED_SHOWN else []
    add_list(embed, "Blocked", [*map(mention, blocked[:_BLOCKED_SHOWN]), *more], ", ")
    return Reply(embed)


def renamed(member_id: int, name: str) -> Reply:
    return notice(
        f"{mention(member_id)}'s monster is now **{plain(name)}**, in history and in any open game "
        "too. Messages already posted stay as they are."
    )


def blocked(member_id: int) -> Reply:
    return notice(
        f"{mention(member_id)} is blocked, and off the leaderboard. They keep their monsters, "
        f"and can use only {command('privacy export')} and {command('privacy delete')}. "
        f"Lift it with {command('manage unblock')}."
    )


def unblocked(member_id: int) -> Reply:
    return notice(f"{mention(member_id)} can play again.")


def confirm_reset(member_id: int) -> Reply:
    embed = card(
        "Reset this member?",
        f"{mention(member_id)}'s monsters, catches and scores go for good. History stays.",
        colour=RED,
    )
    return Reply(embed, [confirmation("Reset", GeneralAction.RESET_MEMBER, member_id)])


def was_reset(member_id: int) -> Reply:
    return notice(f"{mention(member_id)} starts afresh, with no monsters or scores.")


def _on_or_off(is_on: bool) -> str:
    return "on" if is_on else "off"
