"""A fight blow by blow, when it is fought and in history."""

from collections.abc import Sequence

from discord import ButtonStyle

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.discord_ui.framework.drawing import Drawing
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.shared.buttons import (
    ACTIVE,
    SharedAction,
    choose_attacks_button,
    spar_button,
)
from kaijudex.discord_ui.shared.cards import BLUE, GREEN, RED, SHORT_NAME, add_list, card
from kaijudex.discord_ui.shared.rewards import evolve_buttons, reward_line
from kaijudex.pictures.scenes import Figure, fight_scene
from kaijudex.rules.elements import has_edge
from kaijudex.rules.fight import EDGE_BONUS, RESULTS_A_DAY, Bout
from kaijudex.rules.fight_result import FightResult
from kaijudex.rules.monster import WAIT, attack_title
from kaijudex.rules.owned_monster import Reward
from kaijudex.rules.species import capitalised
from kaijudex.wording.counts import counted

_NO_EXP = f"no exp (only a day's first {RESULTS_A_DAY} fights give any)"
_CORNERS = ("🔴", "🔵")
_MAX_BLOWS_SHOWN = 20


def fight_card(fight: FightResult, rewards: Sequence[Reward] = ()) -> Reply:
    bout = fight.bout
    if bout.winner is None:
        title, colour = "A draw: neither can hurt the other", BLUE
    else:
        winner = f"{_CORNERS[bout.winner]} {plain(fight.sides[bout.winner].shown_name)}"
        title = f"{winner} wins in {counted(bout.rounds, 'round')}"
        colour = RED if fight.is_spar and bout.winner else GREEN
    embed = card(
        title,
        *_corner(fight, 0),
        *_corner(fight, 1),
        colour=colour,
        footer=[f"Fight #{fight.number}"],
    )
    add_list(embed, "Blow by blow", _log(bout))
    add_list(embed, "Exp", [_gain(reward) for reward in rewards])
    figures = (
        Figure(side.look, left, hp, side.shown_name, f"Level {side.level:,}" if side.level else "")
        for side, left, hp in zip(fight.sides, bout.hp_left, bout.hp, strict=True)
    )
    rows = [evolve_buttons(reward.monster for reward in rewards), _next_steps(fight)]
    return Reply(embed, rows, image=Drawing(fight_scene, *figures), image_name="fight.png")


def _corner(fight: FightResult, index: int) -> list[str]:
    side, other = fight.sides[index], fight.sides[1 - index]
    owner = "Wild" if fight.is_wild(side) else f"{mention(side.user_id)}'s"
    level = f" · level\u00a0{side.level:,}" if side.level else ""
    types = "/".join(plain(capitalised(type), SHORT_NAME) for type in side.types)
    facts = f"↳ {types} · {fight.bout.hp[index]}\u00a0HP"
    # A stored fight with no levels was fought under rules that had no edge.
    if side.level and has_edge(side.types, other.types):
        facts += f" · **edge\u00a0+{EDGE_BONUS}**"
    # The log leaves these out, so the other side would seem to strike out of turn.
    if waits := sum(blow.side == index and blow.attack == WAIT for blow in fight.bout.blows):
        facts += f" · waited\u00a0{counted(waits, 'turn')}"
    return [f"{_CORNERS[index]} {owner} **{plain(side.shown_name, SHORT_NAME)}**{level}", facts]


def _log(bout: Bout) -> list[str]:
    """A line for each blow, as they fell. Waits are left out, as is the middle of a long fight."""
    lines = []
    for count, (side, attack, damage) in enumerate(bout.blows, 1):
        left = bout.hp_after(count)[1 - side]
        target = f"{_CORNERS[1 - side]}\u00a0{left or 'out'}"
        effect = f"**−{damage}** → {target}" if damage else "· no effect"
        if attack != WAIT:
            lines.append(f"{_CORNERS[side]} {attack_title(attack)} {effect}")
    if len(lines) > _MAX_BLOWS_SHOWN:
        ends = _MAX_BLOWS_SHOWN // 2 - 1
        lines[ends:-ends] = [f"*…{len(lines) - 2 * ends} more blows…*"]
    return lines


def _gain(reward: Reward) -> str:
    if reward.exp:
        return reward_line(reward)
    return f"{mention(reward.user_id)}'s {plain(reward.monster.shown_name)}: {_NO_EXP}"


def _next_steps(fight: FightResult) -> list[Button]:
    one, other = fight.sides
    if fight.is_spar:
        id = one.monster_id or ACTIVE
        return [spar_button(id, "Spar again"), choose_attacks_button(id)]
    if not (one.user_id and other.user_id):
        return [spar_button()]
    members = (one.user_id, other.user_id)
    rematch = button("Rematch", SharedAction.REMATCH, *members, style=ButtonStyle.primary)
    return [rematch, choose_attacks_button()]
