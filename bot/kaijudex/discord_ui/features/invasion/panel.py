"""A member's private panel in an invasion: choosing whom to send, then striking."""

from collections.abc import Sequence

from discord import ButtonStyle, Embed, SelectOption

from kaijudex.actor import Actor
from kaijudex.discord_ui.features.invasion.board import (
    InvasionAction,
    add_line,
    evolve_row,
    exp_lines,
    for_one_member,
    hit_news,
    prize_button,
    prize_lines,
    progress_of,
)
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, Button, button, menu, option
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import clip, command, plain
from kaijudex.discord_ui.shared.boards import attacks_used, when_to_retreat
from kaijudex.discord_ui.shared.buttons import (
    ATTACK_BITS,
    bits_of,
    invasion_button,
    retreat_button,
    today_button,
)
from kaijudex.discord_ui.shared.cards import AMBER, add_list, brief, card, page_of
from kaijudex.discord_ui.shared.monsters import level_label, reward_line
from kaijudex.language import _, lazy, lazy_pgettext, ngettext, pgettext
from kaijudex.rules.elements import factor
from kaijudex.rules.fights import EDGE_BONUS
from kaijudex.rules.invasion.line import Candidate, Defender, Invader, edge, strike_damage
from kaijudex.rules.invasion.state import (
    EXP_A_WAVE,
    FIRST_STRIKE_EXP,
    MAX_WAVES_REWARDED,
    Aftermath,
    Invasion,
    Miss,
    Panel,
    Practice,
)
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, WAIT, attack_title, strongest_first
from kaijudex.wording.monsters import star_row
from kaijudex.wording.pokedex import continent_name

_INVADERS_SHOWN = 4
_NAME_IN_A_MENU = 18
_ROW_MARKS = ("1️⃣", "2️⃣", "3️⃣")
_MISSES = {
    Miss.ALREADY_USED: lazy("That attack is already used."),
    Miss.TARGET_FELL: lazy("That invader had already fallen, so your attack is not spent."),
}
_PRACTICE = {
    Practice.DAILY_IS_ON: lazy(
        "🎯 Practice: in this server, the daily invasion gives the rewards."
    ),
    Practice.HAD_THAT_DAYS: lazy("🎯 Practice: another invasion gave you that day's rewards."),
    Practice.DELETED_DATA: lazy("🎯 Practice: you deleted your data after joining this invasion."),
}


def panel(state: Panel | Aftermath) -> Reply:
    """Shows whatever the member can do next."""
    if isinstance(state, Aftermath):
        return for_one_member(state)
    if state.ready:
        return _strikes(state)
    return draft(state) if state.candidates else _spent(state)


def draft(
    state: Panel | Aftermath, monster_id: int | None = None, attacks: Sequence[str] = ()
) -> Reply:
    """Offers the choice of a monster and its attacks. Nothing is stored until it is sent."""
    if isinstance(state, Aftermath) or not state.candidates:
        return panel(state)
    place = next((i for i, c in enumerate(state.candidates) if c.id == monster_id), 0)
    chosen, id, line = state.candidates[place], state.front.id, state.front.line[:_INVADERS_SHOWN]
    attacks = attacks or chosen.default_plan
    title = ngettext(
        "Send a monster ({count} left)", "Send a monster ({count} left)", state.sends_left
    )
    embed = _card(state, title, _("Each attack strikes once. The menu shows its damage"))
    add_list(embed, _("Your plan"), [*_plan(chosen, attacks, line), *_promises(state, chosen)])

    shown, page = page_of(state.candidates, place // MAX_OPTIONS, MAX_OPTIONS)
    monsters = [_candidate_option(candidate, line, candidate is chosen) for candidate in shown]
    options = [
        _attack_option(attack, chosen, line, attack in attacks)
        for attack in strongest_first(BASE_DAMAGE)
        if attack != WAIT
    ]
    send = (id, state.sends_left, chosen.id, bits_of(attacks))
    label = pgettext("button", "Send {monster}", monster=chosen.name)
    buttons = [button(label, InvasionAction.SEND, *send, style=ButtonStyle.success)]
    if page.pages > 1:
        following = state.candidates[(page.number + 1) % page.pages * MAX_OPTIONS]
        label = pgettext("button", "More monsters")
        buttons.append(button(label, InvasionAction.DRAFT, id, following.id))
    if state.ready:
        buttons.append(button(pgettext("button", "Back"), InvasionAction.REFRESH_PANEL, id))
    buttons += _ways_out(state)
    pick_monster = menu(pgettext("menu", "Monster"), monsters, InvasionAction.PICK_DEFENDER, id)
    prompt = pgettext("menu", "Attacks")
    pick_attacks = menu(
        prompt, options, InvasionAction.PICK_ATTACKS, id, chosen.id, max_values=MAX_ATTACKS
    )
    return Reply(
        embed, [[pick_monster] if len(state.candidates) > 1 else [], [pick_attacks], buttons]
    )


def under_way(invasion: Invasion, actor: Actor) -> Reply:
    """Refuses a second invasion, and says how to join or end the one that is open."""
    cause = lazy("An invasion of {continent} is already under way.")
    retreat, is_spent = invasion.retreat_for(actor), actor.user_id in invasion.spent_members
    buttons = [] if is_spent else [invasion_button(pgettext("button", "Defend"), invasion.id)]
    if retreat.is_allowed:
        buttons.append(retreat_button(invasion.id))
    lines = [
        cause(continent=plain(continent_name(invasion.continent))),
        attacks_used(invasion.deadline) if is_spent else _("Press Defend to join it."),
        when_to_retreat(retreat),
    ]
    embed = Embed(description=" ".join(filter(None, lines)), colour=AMBER)
    return Reply(embed, [buttons], force_private=True)


def _strikes(state: Panel) -> Reply:
    id, target = state.front.id, state.front.line[0]
    # A monster keeps its number when an earlier one has used all its attacks.
    marks = _ROW_MARKS if len(state.defenders) > 1 else ("",)
    ready = [(mark, d) for mark, d in zip(marks, state.defenders, strict=False) if d.unused]
    embed = _card(
        state, pgettext("heading", "Strike!"), _("A button's number is the damage it does now")
    )
    lines = [_readiness(mark, defender, target) for mark, defender in ready]
    add_list(embed, pgettext("heading", "Ready to strike"), lines)
    rows = [_attack_row(id, defender, target, mark) for mark, defender in ready]
    label = ngettext("Send another ({count} left)", "Send another ({count} left)", state.sends_left)
    more = [button(label, InvasionAction.DRAFT, id)] if state.sends_left else []
    return Reply(embed, [*rows, [*more, _refresh(id), *_ways_out(state)]])


def _spent(state: Panel) -> Reply:
    front, own, roster = state.front, state.defenders, state.roster
    embed = _card(state, _("You have done your part"))
    if state.is_rewarded:
        add_list(embed, _("Earned so far"), exp_lines(own, roster))
    steps = [attacks_used(front.deadline)]
    if state.is_rewarded and any(defender.monster_id for defender in own):
        exp = front.wave_exp
        steps.append(_("Each monster then gets its exp for the waves: {exp} so far.", exp=exp))
    if state.has_company:
        steps.append(_("Others can carry on by pressing Defend on the board."))
        steps += _prize_promise(state)
    if not front.is_won:
        steps.append(when_to_retreat(state.retreat))
    add_list(embed, _("What now?"), [*filter(None, steps)], " ")
    buttons = [_refresh(front.id), *prize_button(state.prize, roster), *_ways_out(state)]
    return Reply(embed, [[*buttons, today_button()], evolve_row(own, roster)])


def _card(state: Panel, title: str, hint: str = "") -> Embed:
    front = state.front
    lines = [
        hit_news(state.hit, name_member=False) if state.hit else "",
        reward_line(state.reward, name_owner=False) if state.reward else "",
        _MISSES[state.miss]() if state.miss else "",
        _PRACTICE[state.practice]() if state.practice else "",
        _("🏆 The day is won!") if front.is_won else "",
        *prize_lines(state.prize, state.roster),
    ]
    embed = card(title, *lines, colour=AMBER, footer=[progress_of(front), hint])
    add_line(embed, front.line[:_INVADERS_SHOWN], front.total)
    return embed


def _refresh(invasion_id: int) -> Button:
    return button(pgettext("button", "Refresh"), InvasionAction.REFRESH_PANEL, invasion_id)


def _ways_out(state: Panel) -> list[Button]:
    front, buttons = state.front, []
    if state.practice is Practice.DAILY_IS_ON and front.open_daily_id:
        buttons.append(invasion_button(pgettext("button", "Daily invasion"), front.open_daily_id))
    if state.retreat.is_allowed:
        buttons.append(retreat_button(front.id))
    return buttons


def _readiness(mark: str, defender: Defender, target: Invader) -> str:
    facts = [f"{mark} {plain(defender.name)}".lstrip()]
    if bonus := edge(defender.types, target):
        facts.append(_("⚔️ +{bonus} edge over {invader}", bonus=bonus, invader=brief(target.name)))
    if stars := defender.star_bonus:
        facts.append(_("{stars} +{bonus} on its first hit", stars=star_row(stars), bonus=stars))
    return " · ".join(facts)


def _attack_row(invasion_id: int, defender: Defender, target: Invader, mark: str) -> Row:
    damage = {attack: defender.damage(attack, target) for attack in defender.unused}
    return [
        button(
            f"{attack_title(attack)} · {damage[attack]}",
            InvasionAction.STRIKE,
            *(invasion_id, defender.id, ATTACK_BITS[attack], target.position),
            style=_style(factor(attack, *target.types)),
            emoji=mark or None,
        )
        for attack in strongest_first(damage)
    ]


def _style(effect: float) -> ButtonStyle:
    if effect == 1:
        return ButtonStyle.primary
    return ButtonStyle.success if effect > 1 else ButtonStyle.secondary


def _plan(candidate: Candidate, attacks: Sequence[str], line: Sequence[Invader]) -> list[str]:
    name, titles = plain(candidate.name), ", ".join(attack_title(a) for a in attacks if a != WAIT)
    lines = [_("**{monster}** will bring {attacks}.", monster=name, attacks=titles)]
    if candidate.monster is None:
        lent = lazy("Lent to you, so it earns no exp. Get your own with {command}.")
        lines.append(lent(command=command("catch")))
    if stars := candidate.stars:
        lines.append(_("{stars} +{bonus} on its first hit", stars=star_row(stars), bonus=stars))
    if outmatched := _outmatched(candidate, line):
        has_edge = lazy("⚔️ Its type has the edge: +{bonus} a strike on {invaders}.")
        lines.append(has_edge(bonus=EDGE_BONUS, invaders=plain(outmatched)))
    return lines


def _promises(state: Panel, candidate: Candidate) -> list[str]:
    lines = []
    if state.is_rewarded and candidate.monster:
        gain = lazy("📈 Striking earns it {exp} exp, plus {each} a wave for up to {most} waves.")
        lines.append(gain(exp=FIRST_STRIKE_EXP, each=EXP_A_WAVE, most=MAX_WAVES_REWARDED))
    return lines + _prize_promise(state)


def _prize_promise(state: Panel) -> list[str]:
    if not state.may_win_prize:
        return []
    if boss := state.front.boss:
        return [_("🎁 If the boss falls, you win **{species}**.", species=plain(boss.shown_name))]
    if state.front.is_won:
        return [_("🎁 Your first strike wins you a species that you lack.")]
    return [_("🎁 If the goal is reached, you win a species that you lack.")]


def _outmatched(candidate: Candidate, line: Sequence[Invader]) -> str:
    names = dict.fromkeys(invader.name for invader in line if edge(candidate.types, invader))
    return ", ".join(clip(name, _NAME_IN_A_MENU) for name in names)


def _candidate_option(
    candidate: Candidate, line: Sequence[Invader], is_chosen: bool
) -> SelectOption:
    monster = candidate.monster
    facts = [level_label(monster.level), star_row(monster.stars)] if monster else []
    if outmatched := _outmatched(candidate, line):
        extra = lazy_pgettext("extra damage", "+{bonus} on {invaders}")
        facts.append(extra(bonus=EDGE_BONUS, invaders=outmatched))
    return option(candidate.name, candidate.id, " · ".join(facts), is_chosen=is_chosen)


def _attack_option(
    attack: str, candidate: Candidate, line: Sequence[Invader], is_chosen: bool
) -> SelectOption:
    hits = (
        f"{clip(i.name, _NAME_IN_A_MENU)} {strike_damage(attack, i, edge(candidate.types, i))}"
        for i in line
    )
    return option(attack_title(attack), ATTACK_BITS[attack], " · ".join(hits), is_chosen=is_chosen)
