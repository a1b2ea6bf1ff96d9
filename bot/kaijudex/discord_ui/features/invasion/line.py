"""The line and the strikes on it, as both the board and a panel show them."""

from collections.abc import Sequence
from math import ceil

from discord import Embed

from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.shared.cards import add_list, type_label
from kaijudex.rules.elements import attacks_that_hurt
from kaijudex.rules.invasion.defenders import Hit
from kaijudex.rules.invasion.line import Invader, guardian_for
from kaijudex.rules.monster import attack_title
from kaijudex.rules.quantities import and_more

_BAR_LENGTH = 8


def add_line(embed: Embed, shown: Sequence[Invader], total: int) -> None:
    """The first in line with what works on it, then the others, of `total` that lined up."""
    first, *rest = shown
    filled = ceil(_BAR_LENGTH * first.hp / first.max_hp)
    weak_to = ", ".join(map(attack_title, attacks_that_hurt(first.type)))
    front = [
        f"{'🟥' * filled}{'⬜' * (_BAR_LENGTH - filled)} **{first.hp}**/{first.max_hp} HP",
        f"Weak to {weak_to}" if weak_to else "No weakness",
    ]
    add_list(embed, f"First in line: {first.name} · {type_label(first.type)}", front)
    others = [f"{other.name} · {type_label(other.type)} · {other.hp} HP" for other in rest]
    if unseen := total - shown[-1].position:
        others.append(and_more(unseen))
    add_list(embed, "Then", others)


def progress(defeated: int, total: int) -> str:
    return f"{defeated} of {total} defeated"


def hit_news(hit: Hit, *, name_member: bool) -> str:
    defender, target = hit.defender, hit.target
    monster, attack = plain(defender.name), attack_title(hit.attack)
    if name_member:
        monster = f"{mention(defender.user_id)}'s {monster}"
    if target.hp:
        return f"💥 {monster} used {attack}: **{hit.damage}** damage to {target.name}."
    guardian = guardian_for(target)
    if hit.excess:
        return (
            f"💥 {monster} used {attack} for **{hit.damage + hit.excess}** damage, but "
            f"{target.name} had only **{hit.damage}**\u00a0HP left. **{guardian} defeats it!**"
        )
    return (
        f"💥 {monster} used {attack}: {target.name}'s last **{hit.damage}**\u00a0HP. "
        f"**{guardian} defeats it!**"
    )
