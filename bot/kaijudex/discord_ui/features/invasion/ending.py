"""An invasion that is over."""

from discord import Embed

from kaijudex.discord_ui.features.invasion import rewards
from kaijudex.discord_ui.features.invasion.ids import InvasionAction
from kaijudex.discord_ui.features.invasion.line import (
    hit_news,
    progress_of,
    record_line,
    to_the_other,
)
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.discord_ui.framework.text import command, mention, plain, unbroken
from kaijudex.discord_ui.shared.buttons import invasion_button, start_button
from kaijudex.discord_ui.shared.cards import GREEN, RED, SHORT_NAME, add_list, card, notice
from kaijudex.discord_ui.shared.monsters import exp_gain
from kaijudex.language import _, lazy, ngettext, pgettext, speaking
from kaijudex.rules.invasion.panel import Aftermath
from kaijudex.rules.invasion.state import Contribution, Invasion
from kaijudex.rules.quantities import first_lines
from kaijudex.wording.battles import invasion_headline
from kaijudex.wording.fights import damage_count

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
_DOUBLED_EXP = (2, 10)
"""What a team's loss and win paid before there were waves."""


def for_everyone(invasion: Invasion | None) -> Reply:
    if invasion is None:
        return notice(
            _(
                "This invasion was called off, or deleted from history. "
                "See the latest with {command}.",
                command=command("invasion show"),
            )
        )
    with speaking(invasion.language):
        return _result(invasion)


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
        return for_everyone(None)
    embed = _card(invasion, hit_news(result.hit, name_member=False) if result.hit else "")
    again, roster = _again(invasion, may_start=result.may_start), result.roster
    if (part := result.part) is None:
        add_list(embed, _("Your part"), [_("You did not strike in this one.")])
        return Reply(embed, [again])
    lines = [*rewards.exp_lines(part.defenders, roster), *rewards.prize_lines(part.prize, roster)]
    if not part.is_paid:
        lines = [_("This one was practice for you, so it pays nothing.")]
    elif invasion.is_won and not part.prize:
        lines.append(_("No prize: you had already won that day's, or had every species."))
    add_list(
        embed,
        ngettext("Your part: {count} damage", "Your part: {count} damage", part.damage),
        lines,
    )
    evolve = rewards.evolve_row(part.defenders, roster)
    return Reply(embed, [evolve, again + rewards.prize_button(part.prize, roster)])


def _card(invasion: Invasion, news: str = "") -> Embed:
    first = None if invasion.is_won else invasion.first_in_line
    how = (_RETREATED if invasion.is_retreat else _TIMED_OUT if first else _WON)[invasion.is_daily]
    lines = [news, how(continent=plain(invasion.continent), progress=progress_of(invasion))]
    if (before := invasion.threat) is not None:
        if invasion.waves_beaten and not invasion.predates_waves:
            lines.append(record_line(invasion))
        after = before.after(is_won=invasion.is_won)
        level = f"{before.level} → **{after.level}**" if after != before else after.level
        lines.append(
            _("🔥 Threat {level} · a new best!", level=level)
            if after.best > before.best
            else _("🔥 Threat {level} · best {best}", level=level, best=after.best)
        )
    if invasion.predates_waves and any(d.exp_gained in _DOUBLED_EXP for d in invasion.defenders):
        lines.append(_("👥 Exp was doubled for teamwork."))
    return card(
        _("The defenders retreated")
        if invasion.is_retreat
        else invasion_headline(invasion.invaders[0].name, plain(first.name) if first else None),
        *lines,
        colour=RED if first else GREEN,
        footer=[_("Invasion #{number}", number=str(invasion.battle_number))],
    )


def _again(invasion: Invasion, *, may_start: bool) -> list[Button]:
    """Where to play next: a newer daily invasion if one is open, since only that one pays."""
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
