"""What one member has earned in an invasion, as their panel and its result show it."""

from collections.abc import Sequence

from kaijudex.discord_ui.framework.controls import Button
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.shared.monsters import evolve_buttons, exp_line, level_detail, see_button
from kaijudex.language import _
from kaijudex.rules.invasion.defenders import Defender
from kaijudex.rules.owned_monster import MAX_MONSTERS, OwnedMonster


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
    """For the member's newest monster of the species that they won, if they have one."""
    return [see_button(m) for m in roster if prize and m.shown_species == prize][-1:]


def evolve_row(defenders: Sequence[Defender], roster: Sequence[OwnedMonster]) -> list[Button]:
    sent = {defender.monster_id for defender in defenders}
    return evolve_buttons(monster for monster in roster if monster.id in sent)
