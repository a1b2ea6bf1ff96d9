"""An invasion's board: the one message that the whole server shares."""

from math import ceil

from discord import ButtonStyle, Embed
from discord.utils import format_dt

from kaijudex.discord_ui.actions.invasion import InvasionAction
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.screens.common import AMBER, GREEN, RED, add_list, card, type_label
from kaijudex.discord_ui.screens.fight import NO_EXP
from kaijudex.rules.elements import ELEMENT_OF, factor
from kaijudex.rules.invasion import Invader, guardian_for
from kaijudex.rules.monster import attack_title
from kaijudex.storage.invasion.loading import Defender, Invasion, Strike
from kaijudex.wording.reports import headline

_BAR_LENGTH = 8
_INVADERS_A_FIELD = 20
_STRIKES_SHOWN = 3


def board(invasion: Invasion) -> Reply:
    if not invasion.is_open:
        return Reply(ending(invasion))
    embed = card(
        f"👾 Invasion of {plain(invasion.continent)}",
        f"{_progress(invasion)} · ends {format_dt(invasion.deadline, 'R')}",
        colour=AMBER,
        footer=["Press Defend to join, even with no monster"],
    )
    add_line(embed, invasion.standing)
    latest = invasion.strikes[-_STRIKES_SHOWN:]
    add_list(embed, "Latest", [strike_news(invasion, *strike) for strike in reversed(latest)])
    buttons = [
        button("Defend", InvasionAction.DEFEND, invasion.id, style=ButtonStyle.primary, emoji="🛡️"),
        button("Refresh", InvasionAction.REFRESH_BOARD, invasion.id),
    ]
    return Reply(embed, [buttons])


def ending(invasion: Invasion) -> Embed:
    first = invasion.first_in_line
    embed = card(
        headline(first.name if first else None),
        f"The invasion of {plain(invasion.continent)} is over. {_progress(invasion)}.",
        colour=RED if first else GREEN,
        footer=[f"Invasion #{invasion.battle_number}", "Go again with /invasion start"],
    )
    members: dict[int | None, list[Defender]] = {}
    for defender in invasion.defenders:
        if defender.strikes:
            members.setdefault(defender.user_id, []).append(defender)
    ranked = sorted(members.items(), key=lambda member: -_damage(member[1]))
    add_list(embed, "Defenders", [_contribution(*member) for member in ranked])
    return embed


def add_line(embed: Embed, line: list[Invader]) -> None:
    """The first in line with what works on it, then the others."""
    first, *rest = line
    filled = ceil(_BAR_LENGTH * first.hp / first.max_hp)
    weak_to = [attack_title(attack) for attack in ELEMENT_OF if factor(attack, first.type) > 1]
    front = [
        f"{'🟥' * filled}{'⬜' * (_BAR_LENGTH - filled)} **{first.hp}**/{first.max_hp} HP",
        f"Weak to {', '.join(weak_to)}" if weak_to else "No weakness",
    ]
    add_list(embed, f"First in line: {first.name} · {type_label(first.type)}", front)
    others = [f"{other.name} · {type_label(other.type)} · {other.hp} HP" for other in rest]
    add_list(embed, "Then", others[:_INVADERS_A_FIELD])
    add_list(embed, "And then", others[_INVADERS_A_FIELD:])


def strike_news(invasion: Invasion, defender: Defender, strike: Strike) -> str:
    target = invasion.invaders[strike.target_position - 1]
    news = (
        f"{plain(defender.name)}'s {attack_title(strike.attack)}: "
        f"**{strike.damage}** damage to {target.name}."
    )
    return f"{news} **{guardian_for(target)} defeats it!**" if invasion.felled(strike) else news


def _progress(invasion: Invasion) -> str:
    total = len(invasion.invaders)
    return f"{total - len(invasion.standing)} of {total} defeated"


def _damage(defenders: list[Defender]) -> int:
    return sum(strike.damage for defender in defenders for strike in defender.strikes)


def _contribution(user_id: int | None, defenders: list[Defender]) -> str:
    gains = [defender.exp_gained for defender in defenders if defender.exp_gained is not None]
    exp = f" · {f'+{sum(gains)} exp' if any(gains) else NO_EXP}" if gains else ""
    return f"{mention(user_id)} · {_damage(defenders)} damage{exp}"
