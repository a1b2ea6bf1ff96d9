"""The line and the strikes on it, as both the board and a panel show them."""

from collections.abc import Sequence
from math import ceil

from discord import Embed

from kaijudex.discord_ui.features.invasion.ids import InvasionAction
from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.shared.cards import add_list, brief, type_label
from kaijudex.discord_ui.shared.monsters import with_owner
from kaijudex.language import _, ngettext, pgettext
from kaijudex.rules.elements import attacks_that_hurt
from kaijudex.rules.invasion.defenders import Hit
from kaijudex.rules.invasion.line import Invader, guardian_for
from kaijudex.rules.invasion.state import Invasion
from kaijudex.rules.monster import attack_title
from kaijudex.rules.quantities import and_more

_BAR_LENGTH = 8


def add_line(embed: Embed, shown: Sequence[Invader], total: int) -> None:
    """Adds the first in line with its weaknesses, then the rest. `total` includes the fallen."""
    first, *rest = shown
    filled = ceil(_BAR_LENGTH * first.hp / first.max_hp)
    bar = "🟥" * filled + "⬜" * (_BAR_LENGTH - filled)
    weak_to = ", ".join(map(attack_title, attacks_that_hurt(*first.types)))
    hp = f"**{first.hp}**/{first.max_hp}"
    front = [
        f"{bar} " + _("{hp} HP", hp=hp),
        _("Weak to {attacks}", attacks=weak_to) if weak_to else _("No weakness"),
    ]
    add_list(embed, _("First in line: {invader}", invader=_with_types(first)), front)
    others = [f"{_with_types(one)} · " + _("{hp} HP", hp=one.hp) for one in rest]
    if unseen := total - shown[-1].position:
        others.append(and_more(unseen))
    add_list(embed, pgettext("the rest of the line", "Then"), others)


def progress(defeated: int, total: int) -> str:
    # Translators: counts invaders.
    return ngettext(
        "{count} of {total} defeated", "{count} of {total} defeated", defeated, total=total
    )


def waves_progress(beaten: int, goal: int) -> str:
    return ngettext(
        "{count} wave beaten (goal {goal})", "{count} waves beaten (goal {goal})", beaten, goal=goal
    )


def progress_of(invasion: Invasion) -> str:
    """The daily invasion's line has no end, so it counts waves."""
    if invasion.is_daily and not invasion.predates_waves:
        return waves_progress(invasion.waves_beaten, invasion.goal)
    return progress(invasion.fallen, len(invasion.invaders))


def record_line(invasion: Invasion) -> str:
    if invasion.waves_beaten > invasion.record:
        return _("🌊 A new record for this server!")
    return ngettext(
        "🌊 The server's record is {count} wave.",
        "🌊 The server's record is {count} waves.",
        invasion.record,
    )


def to_the_other(invasion: Invasion) -> list[Button]:
    """It posts the board of the other invasion, if one is open."""
    if invasion.other_id is None:
        return []
    label = (
        pgettext("button", "Member's invasion")
        if invasion.is_daily
        else pgettext("button", "Daily invasion")
    )
    return [button(label, InvasionAction.SHOW, invasion.other_id, emoji="👾")]


def hit_news(hit: Hit, *, name_member: bool) -> str:
    monster = plain(hit.defender.name)
    if name_member:
        monster = with_owner(hit.defender.user_id, monster)
    facts = {
        "monster": monster,
        "attack": attack_title(hit.attack),
        "invader": brief(hit.target.name),
        "hp": hit.damage,
        "guardian": guardian_for(hit.target),
    }
    if hit.target.hp:
        return ngettext(
            "💥 {monster} used {attack}: **{count}** damage to {invader}.",
            "💥 {monster} used {attack}: **{count}** damage to {invader}.",
            hit.damage,
            **facts,
        )
    if not hit.excess:
        return _(
            "💥 {monster} used {attack}: {invader}'s last **{hp}** HP. **{guardian} defeats it!**",
            **facts,
        )
    return _(
        "💥 {monster} used {attack} for **{damage}** damage, but {invader} had only "
        "**{hp}** HP left. **{guardian} defeats it!**",
        damage=hit.damage + hit.excess,
        **facts,
    )


def _with_types(invader: Invader) -> str:
    return f"{brief(invader.name)} · {type_label(*invader.types)}"
