"""A fight blow by blow, when it is fought and in history, and a run of spars."""

from collections.abc import Sequence
from dataclasses import replace

from discord import ButtonStyle, Embed

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import Button, button
from kaijudex.discord_ui.framework.reply import Drawing
from kaijudex.discord_ui.framework.text import plain, unbroken
from kaijudex.discord_ui.shared.buttons import (
    ACTIVE,
    SharedAction,
    choose_attacks_button,
    spar_button,
    today_button,
)
from kaijudex.discord_ui.shared.cards import BLUE, GREEN, RED, add_list, brief, card, thumbnail
from kaijudex.discord_ui.shared.monsters import (
    attack_names,
    evolve_buttons,
    exp_gain,
    level_detail,
    level_label,
    owned_name,
    reward_line,
    with_owner,
)
from kaijudex.language import _, ngettext, pgettext
from kaijudex.pictures.scenes import Figure, fight_scene
from kaijudex.rules.elements import has_edge
from kaijudex.rules.fights import EDGE_BONUS, Bout, FightResult
from kaijudex.rules.monster import WAIT, attack_title
from kaijudex.rules.owned_monster import OwnedMonster, Reward
from kaijudex.services.fights import Fought
from kaijudex.wording.monsters import star_row
from kaijudex.wording.types import type_name

_CORNERS = ("🔴", "🔵")
_MAX_BLOWS_SHOWN = 20


def fight_card(fight: FightResult) -> Reply:
    bout = fight.bout
    if bout.winner is None:
        title, colour = _("A draw: neither can hurt the other"), BLUE
    else:
        winner = f"{_CORNERS[bout.winner]} {plain(fight.sides[bout.winner].shown_name)}"
        title = ngettext(
            "{name} wins in {count} round",
            "{name} wins in {count} rounds",
            bout.rounds,
            name=winner,
        )
        colour = RED if fight.is_spar and bout.winner else GREEN
    embed = card(
        title, *_corner(fight, 0), *_corner(fight, 1), colour=colour, footer=[fight_label(fight)]
    )
    add_list(embed, _("Blow by blow"), _log(bout))
    figures = (
        Figure(side.look, left, hp, side.shown_name, level_label(side.level) if side.level else "")
        for side, left, hp in zip(fight.sides, bout.hp_left, bout.hp, strict=True)
    )
    scene = Drawing(fight_scene, *figures)
    return Reply(embed, [_next_steps(fight)], image=scene, image_name="fight.png")


def just_fought(fought: Fought) -> Reply:
    reply, rewards, left = fight_card(fought.fight), fought.rewards, fought.rewarded_left
    gains = [line for reward in rewards for line in _gain(reward, left[reward.user_id])]
    add_list(reply.embed, pgettext("heading", "Exp"), gains)
    _add_lessons(reply.embed, rewards)
    onward = [train_button(rewards[0].monster) if any(left.values()) else today_button()]
    rows = [
        evolve_buttons(reward.monster for reward in rewards),
        _offer_to_fill_slots(reply.embed, [fought.fight], rewards),
        _next_steps(fought.fight) + (onward if fought.fight.is_spar else []),
    ]
    return replace(reply, rows=rows)


def trained(spars: Sequence[Fought]) -> Reply:
    fights = [spar.fight for spar in spars]
    total = replace(spars[-1].rewards[0], before=spars[0].rewards[0].before)
    monster = total.monster
    title = ngettext(
        "{name} won {wins} of {count} spar",
        "{name} won {wins} of {count} spars",
        len(spars),
        name=plain(monster.shown_name),
        wins=sum(fight.bout.winner == 0 for fight in fights),
    )
    embed = card(title, *map(_spar_line, spars), colour=GREEN)
    add_list(embed, pgettext("heading", "Exp"), _gain(total, fights_left=0))
    _add_lessons(embed, [total])
    rows = [
        evolve_buttons([monster]),
        _offer_to_fill_slots(embed, fights, [total]),
        [today_button(), choose_attacks_button(monster.id)],
    ]
    return Reply(embed, rows, thumbnail=thumbnail(monster.look))


def train_button(monster: OwnedMonster | None) -> Button:
    """Makes the button that trains this monster, or for a member who has none yet, their first."""
    if monster is None:
        label, id = pgettext("button", "Train"), ACTIVE
    else:
        label, id = pgettext("button", "Train {name}", name=monster.shown_name), monster.id
    return button(label, SharedAction.TRAIN, id, style=ButtonStyle.success)


def fights_for_exp(left: int) -> str:
    if not left:
        return _("No more fights give exp today.")
    return ngettext(
        "**{count} fight** still gives exp today.", "**{count} fights** still give exp today.", left
    )


def fight_label(fight: FightResult) -> str:
    return _("Fight #{number}", number=str(fight.number))


def _spar_line(spar: Fought) -> str:
    fight, wild = spar.fight, spar.fight.sides[1]
    name = brief(wild.shown_name)
    if fight.bout.winner == 0:
        outcome = "✅ " + pgettext("what a monster did", "Beat a wild **{name}**", name=name)
    else:
        outcome = "❌ " + pgettext("what a monster did", "Lost to a wild **{name}**", name=name)
    return f"{outcome} {star_row(wild.stars)} · {exp_gain(spar.rewards[0].exp)} · #{fight.number}"


def _corner(fight: FightResult, index: int) -> list[str]:
    side, other = fight.sides[index], fight.sides[1 - index]
    name = f"**{brief(side.shown_name)}**"
    who = _("Wild {name}", name=name) if fight.is_wild(side) else with_owner(side.user_id, name)
    if side.stars:
        who += " " + star_row(side.stars)
    if side.level:
        who += " · " + level_detail(side.level)
    types = "/".join(brief(type_name(type)) for type in side.types)
    facts = [types, unbroken(_("{hp} HP", hp=fight.bout.hp[index]))]
    # A stored fight with no levels was fought under rules that had no edge.
    if side.level and has_edge(side.types, other.types):
        facts.append(unbroken(pgettext("type advantage", "**edge +{bonus}**", bonus=EDGE_BONUS)))
    # The log omits waits. Without this, the other side would seem to strike out of turn.
    if waits := fight.bout.waits(index):
        facts.append(unbroken(ngettext("waited {count} turn", "waited {count} turns", waits)))
    return [f"{_CORNERS[index]} {who}", f"↳ {' · '.join(facts)}"]


def _log(bout: Bout) -> list[str]:
    """Lists the blows as they fell. Waits are left out, as is the middle of a long fight."""
    lines = []
    for count, (side, attack, damage) in enumerate(bout.blows, 1):
        left = bout.hp_after(count)[1 - side]
        target = f"{_CORNERS[1 - side]}\u00a0" + str(left or pgettext("no HP left", "out"))
        effect = f"**−{damage}** → {target}" if damage else "· " + _("no effect")
        if attack != WAIT:
            lines.append(f"{_CORNERS[side]} {attack_title(attack)} {effect}")
    if len(lines) > _MAX_BLOWS_SHOWN:
        ends = _MAX_BLOWS_SHOWN // 2 - 1
        hidden = len(lines) - 2 * ends
        lines[ends:-ends] = [ngettext("*…{count} more blow…*", "*…{count} more blows…*", hidden)]
    return lines


def _gain(reward: Reward, fights_left: int) -> list[str]:
    if not reward.exp:
        return [_("{name}: no more exp from fights today", name=owned_name(reward))]
    return [reward_line(reward), f"↳ {fights_for_exp(fights_left)}"]


def _add_lessons(embed: Embed, rewards: Sequence[Reward]) -> None:
    lines = [
        _(
            "{name} knew only Wait, so it learned {attacks}.",
            name=owned_name(reward),
            attacks=attack_names(reward.monster),
        )
        for reward in rewards
        if reward.before.knows_only_wait
    ]
    add_list(embed, _("Attacks"), lines)


def _offer_to_fill_slots(
    embed: Embed, fights: Sequence[FightResult], rewards: Sequence[Reward]
) -> list[Button]:
    """Says whose empty slots cost turns, and returns a button for each."""
    lines, row = [], []
    for reward in rewards:
        monster = reward.monster
        side = [side.monster_id for side in fights[0].sides].index(monster.id)
        if monster.empty_slots and (turns := sum(fight.bout.waits(side) for fight in fights)):
            lines.append(
                ngettext(
                    "{name} lost {count} turn to empty slots.",
                    "{name} lost {count} turns to empty slots.",
                    turns,
                    name=owned_name(reward),
                )
            )
            label = pgettext("button", "Fill {name}'s slots", name=monster.shown_name)
            row.append(
                button(label, SharedAction.FILL_SLOTS, monster.id, style=ButtonStyle.success)
            )
    add_list(embed, _("Empty slots"), lines)
    return row


def _next_steps(fight: FightResult) -> list[Button]:
    one, other = fight.sides
    if fight.is_spar:
        id = one.monster_id or ACTIVE
        return [spar_button(id, pgettext("button", "Spar again")), choose_attacks_button(id)]
    if not (one.user_id and other.user_id):
        return [spar_button()]
    members = (one.user_id, other.user_id)
    rematch = button(
        pgettext("button", "Rematch"), SharedAction.REMATCH, *members, style=ButtonStyle.primary
    )
    return [rematch, choose_attacks_button()]
