"""What an invasion's board and panel share: their controls, the line, strikes and rewards."""

from collections.abc import Sequence
from enum import StrEnum
from math import ceil

from discord import Embed

from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.shared.cards import add_list, brief, type_label
from kaijudex.discord_ui.shared.monsters import (
    evolve_buttons,
    exp_line,
    level_detail,
    see_button,
    with_owner,
)
from kaijudex.language import _, ngettext, pgettext
from kaijudex.rules.elements import attacks_that_hurt
from kaijudex.rules.invasion.line import Defender, Hit, Invader, guardian_for
from kaijudex.rules.invasion.state import Front, Invasion
from kaijudex.rules.monster import attack_title
from kaijudex.rules.owned_monster import MAX_MONSTERS, OwnedMonster
from kaijudex.rules.quantities import and_more


class InvasionAction(StrEnum):
    DEFEND = "invasion.defend"
    REFRESH_BOARD = "invasion.board"
    REFRESH_PANEL = "invasion.panel"
    DRAFT = "invasion.draft"
    PICK_DEFENDER = "invasion.monster"
    PICK_ATTACKS = "invasion.attacks"
    SEND = "invasion.send"
    STRIKE = "invasion.strike"
    SHOW = "invasion.show"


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


def progress_of(front: Front) -> str:
    """Says how far it has come: in invaders, or in waves for the daily one, which has no end."""
    if front.is_daily:
        return ngettext(
            "{count} wave beaten (goal {goal})",
            "{count} waves beaten (goal {goal})",
            front.waves_beaten,
            goal=front.goal,
        )
    # Translators: counts invaders.
    return ngettext(
        "{count} of {total} defeated",
        "{count} of {total} defeated",
        front.fallen,
        total=front.total,
    )


def record_line(invasion: Invasion) -> str:
    if invasion.waves_beaten > invasion.record:
        return _("🌊 A new record for this server!")
    return ngettext(
        "🌊 The server's record is {count} wave.",
        "🌊 The server's record is {count} waves.",
        invasion.record,
    )


def to_the_other(invasion: Invasion) -> list[Button]:
    """A button that posts the board of the other invasion, if one is open."""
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


def exp_lines(defenders: Sequence[Defender], roster: Sequence[OwnedMonster]) -> list[str]:
    levels = {m.id: level_detail(m.level) for m in roster}
    lines = []
    for defender in defenders:
        if exp := defender.exp_gained:
            gain = exp_line(plain(defender.name), exp)
            lines.append(" · ".join(filter(None, [gain, levels.get(defender.monster_id or 0)])))
    return lines or [_("No exp, since only your own monsters earn it.")]


def prize_lines(prize: str | None, roster: Sequence[OwnedMonster]) -> list[str]:
    lines = [_("🎁 You won **{species}**!", species=plain(prize))] if prize else []
    if prize and len(roster) >= MAX_MONSTERS and not prize_button(prize, roster):
        lines.append(_("It counts as caught, but your roster had no room for it."))
    return lines


def prize_button(prize: str | None, roster: Sequence[OwnedMonster]) -> list[Button]:
    """A button for the member's newest monster of the species that they won, if they have one."""
    return [see_button(m) for m in roster if prize and m.shown_species == prize][-1:]


def evolve_row(defenders: Sequence[Defender], roster: Sequence[OwnedMonster]) -> list[Button]:
    sent = {defender.monster_id for defender in defenders}
    return evolve_buttons(monster for monster in roster if monster.id in sent)
