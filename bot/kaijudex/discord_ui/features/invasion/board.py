"""An invasion's board, which the whole server shares, and its result once it is over."""

from discord import ButtonStyle, Embed
from discord.utils import format_dt

from kaijudex.discord_ui.features.invasion.parts import (
    InvasionAction,
    add_line,
    evolve_row,
    exp_lines,
    hit_news,
    prize_button,
    prize_lines,
    progress_of,
    record_line,
    to_the_other,
)
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.discord_ui.framework.reply import Drawing
from kaijudex.discord_ui.framework.text import command, mention, plain, unbroken
from kaijudex.discord_ui.shared.buttons import invasion_button, start_button
from kaijudex.discord_ui.shared.cards import AMBER, GREEN, RED, SHORT_NAME, add_list, card, notice
from kaijudex.discord_ui.shared.monsters import exp_gain
from kaijudex.language import _, format_list, lazy, ngettext, pgettext, speaking
from kaijudex.pictures.scenes import MAX_IN_LINE, line_scene
from kaijudex.rules.invasion.line import Invader
from kaijudex.rules.invasion.state import Aftermath, Contribution, Invasion
from kaijudex.rules.quantities import first_lines
from kaijudex.rules.species import Look
from kaijudex.wording.battles import invasion_headline
from kaijudex.wording.fights import damage_count

_INVADERS_LISTED = 6
_HITS_SHOWN = 3
_FIERCE_STAGE = 2
# Each name may cost a request to Discord. Any member can see their own part privately.
MAX_MEMBERS_NAMED = 10

# Each pair is for a member's invasion, then for the daily one.
_WON = (
    # Translators: {progress} is such as "3 of 4 defeated" or "2 waves beaten (goal 3)".
    lazy("The invasion of {continent} is over: {progress}."),
    lazy("The daily invasion of {continent} is over: {progress}."),
)
_TIMED_OUT = (
    lazy("The invasion of {continent} ran out of time: {progress}."),
    lazy("The daily invasion of {continent} ran out of time: {progress}."),
)
_RETREATED = (
    lazy("The invasion of {continent} ended in a retreat: {progress}."),
    lazy("The daily invasion of {continent} ended in a retreat: {progress}."),
)


def board(invasion: Invasion | None) -> Reply:
    """Shows an invasion as the whole server sees it: under way, over or gone."""
    if invasion is None:
        return notice(
            _(
                "This invasion was called off, or deleted from history. "
                "See the latest with {command}.",
                command=command("invasion show"),
            )
        )
    with speaking(invasion.language):
        return _open_board(invasion) if invasion.is_open else _result(invasion)


def _open_board(invasion: Invasion) -> Reply:
    standing, continent = invasion.line, plain(invasion.continent)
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
    """Tells a member that their change is saved, but that the board cannot be edited."""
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


def _result(invasion: Invasion) -> Reply:
    embed = _card(invasion)
    parts = invasion.contributions
    lines = [_contribution(part) for part in parts[:MAX_MEMBERS_NAMED]]
    add_list(embed, _("Defenders"), first_lines(lines, MAX_MEMBERS_NAMED, len(parts)))
    mine = [invasion_button(pgettext("button", "My reward"), invasion.id)] if parts else []
    return Reply(
        embed, [mine + _again(invasion, may_start=invasion.may_start_another(is_manager=False))]
    )


def for_one_member(result: Aftermath) -> Reply:
    if (invasion := result.invasion) is None:
        return board(None)
    embed = _card(invasion, hit_news(result.hit, name_member=False) if result.hit else "")
    again, roster = _again(invasion, may_start=result.may_start), result.roster
    if (part := result.part) is None:
        add_list(embed, _("Your part"), [_("You did not strike in this one.")])
        return Reply(embed, [again])
    lines = [*exp_lines(part.defenders, roster), *prize_lines(part.prize, roster)]
    if not part.is_paid:
        lines = [_("This one was practice for you, so it pays nothing.")]
    elif invasion.is_won and not part.prize:
        lines.append(_("No prize: you had already won that day's, or had every species."))
    add_list(
        embed,
        ngettext("Your part: {count} damage", "Your part: {count} damage", part.damage),
        lines,
    )
    evolve = evolve_row(part.defenders, roster)
    return Reply(embed, [evolve, again + prize_button(part.prize, roster)])


def _card(invasion: Invasion, news: str = "") -> Embed:
    first = None if invasion.is_won else invasion.first_in_line
    how = (_RETREATED if invasion.is_retreat else _TIMED_OUT if first else _WON)[invasion.is_daily]
    lines = [news, how(continent=plain(invasion.continent), progress=progress_of(invasion))]
    if (before := invasion.threat) is not None:
        if invasion.waves_beaten:
            lines.append(record_line(invasion))
        after = before.after(is_won=invasion.is_won)
        level = f"{before.level} → **{after.level}**" if after != before else after.level
        lines.append(
            _("🔥 Threat {level} · a new best!", level=level)
            if after.best > before.best
            else _("🔥 Threat {level} · best {best}", level=level, best=after.best)
        )
    return card(
        _("The defenders retreated")
        if invasion.is_retreat
        else invasion_headline(invasion.invaders[0].name, plain(first.name) if first else None),
        *lines,
        colour=RED if first else GREEN,
        footer=[_("Invasion #{number}", number=str(invasion.battle_number))],
    )


def _again(invasion: Invasion, *, may_start: bool) -> list[Button]:
    """Buttons for where to play next: a newer daily invasion if one is open, as only that pays."""
    if invasion.is_daily and invasion.open_daily_id:
        label = pgettext("button", "Today's invasion")
        return [button(label, InvasionAction.SHOW, invasion.open_daily_id)]
    size = 1 if invasion.is_daily else invasion.goal
    start = [start_button(pgettext("button", "Start another"), size)] if may_start else []
    return start + to_the_other(invasion)


def _contribution(part: Contribution) -> str:
    line = f"{mention(part.user_id)} · {unbroken(damage_count(part.damage))}"
    if not part.is_paid:
        return " · ".join([line, pgettext("an unpaid invasion", "practice")])
    gains = [exp_gain(part.exp)] if part.exp else []
    if part.prize:
        gains.append(f"🎁\u00a0{plain(part.prize, SHORT_NAME // 2)}")
    return f"{line}\n↳ {' · '.join(gains)}" if gains else line
