"""A member's private panel in an invasion: choosing whom to send, then striking."""

from collections.abc import Sequence

from discord import ButtonStyle, Embed, SelectOption

from kaijudex.discord_ui.features.invasion import ending
from kaijudex.discord_ui.features.invasion.ids import InvasionAction
from kaijudex.discord_ui.features.invasion.line import add_line, hit_news, progress
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, Button, button, menu, option
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import command, plain
from kaijudex.discord_ui.shared.buttons import ATTACK_BITS, bits_of
from kaijudex.discord_ui.shared.cards import AMBER, add_list, card, page_of
from kaijudex.rules.elements import factor
from kaijudex.rules.invasion.defenders import HOME_BONUS, Candidate, Defender, strike_damage
from kaijudex.rules.invasion.line import Invader
from kaijudex.rules.invasion.panel import Aftermath, Miss, Panel
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, WAIT, attack_title, strongest_first

_INVADERS_SHOWN = 4
_ROW_MARKS = ("1️⃣", "2️⃣", "3️⃣")
_MISSES = {
    Miss.ALREADY_USED: "That attack is already used.",
    Miss.TARGET_FELL: "That invader had already fallen, so your attack is not spent.",
    Miss.LEARNED_SINCE: "That monster has learned an attack meanwhile, so look again.",
}
_PRACTICE = (
    "🎯 Practice: you have had today's paid invasion, so no exp, prize or leaderboard count."
)


def panel(state: Panel | Aftermath) -> Reply:
    """Whatever the member can do next."""
    if isinstance(state, Aftermath):
        return ending.for_one_member(state)
    if state.ready:
        return _strikes(state)
    return draft(state) if state.candidates else _spent(state)


def draft(
    state: Panel | Aftermath, monster_id: int | None = None, attacks: Sequence[str] = ()
) -> Reply:
    """The choice of a monster and its attacks. Nothing is stored until it is sent."""
    if isinstance(state, Aftermath) or not state.candidates:
        return panel(state)
    place = next((i for i, c in enumerate(state.candidates) if c.id == monster_id), 0)
    chosen, id, line = state.candidates[place], state.front.id, state.front.line[:_INVADERS_SHOWN]
    attacks = attacks or chosen.default_plan
    hint = "Each attack strikes once. The menu shows its damage"
    embed = _card(state, f"Send a monster ({state.sends_left} left)", hint)
    add_list(embed, "Your plan", _plan(chosen, attacks, line))

    page = page_of(state.candidates, place // MAX_OPTIONS, MAX_OPTIONS)
    monsters = [_candidate_option(candidate, line, candidate is chosen) for candidate in page.items]
    options = [
        _attack_option(attack, chosen, line, attack in attacks)
        for attack in strongest_first(BASE_DAMAGE)
        if attack != WAIT
    ]
    send = (id, state.sends_left, chosen.id, bits_of(attacks), bits_of(chosen.known))
    buttons = [button(f"Send {chosen.name}", InvasionAction.SEND, *send, style=ButtonStyle.success)]
    if page.count > 1:
        following = state.candidates[(page.number + 1) % page.count * MAX_OPTIONS]
        buttons.append(button("More monsters", InvasionAction.DRAFT, id, following.id))
    if state.ready:
        buttons.append(button("Back", InvasionAction.REFRESH_PANEL, id))
    pick_monster = menu("Monster", monsters, InvasionAction.PICK_DEFENDER, id)
    pick_attacks = menu(
        "Attacks", options, InvasionAction.PICK_ATTACKS, id, chosen.id, max_values=MAX_ATTACKS
    )
    return Reply(
        embed, [[pick_monster] if len(state.candidates) > 1 else [], [pick_attacks], buttons]
    )


def _strikes(state: Panel) -> Reply:
    id, target = state.front.id, state.front.line[0]
    # A monster keeps its number when an earlier one has used all its attacks.
    marks = _ROW_MARKS if len(state.defenders) > 1 else ("",)
    ready = [(mark, d) for mark, d in zip(marks, state.defenders, strict=False) if d.unused]
    embed = _card(state, "Strike!", "A button's number is the damage it does now")
    add_list(embed, "Ready to strike", [_readiness(mark, d, target) for mark, d in ready])
    rows = [_attack_row(id, defender, target, mark) for mark, defender in ready]
    more = [button(f"Send another ({state.sends_left} left)", InvasionAction.DRAFT, id)]
    return Reply(embed, [*rows, [*(more if state.sends_left else []), _refresh(id)]])


def _spent(state: Panel) -> Reply:
    embed = _card(state, "You have done your part")
    steps = ["Your attacks are all used."]
    if state.has_company:
        steps.append("Others can finish it by pressing Defend on the board.")
    buttons = [_refresh(state.front.id)]
    if state.may_retreat:
        steps.append("A retreat ends it as a loss.")
        buttons.append(button("Retreat", InvasionAction.RETREAT, state.front.id))
    add_list(embed, "What now?", steps, " ")
    return Reply(embed, [buttons])


def _card(state: Panel, title: str, hint: str = "") -> Embed:
    front, lines = state.front, []
    if state.hit:
        lines.append(hit_news(state.hit, name_member=False))
    if state.miss:
        lines.append(_MISSES[state.miss])
    if not state.is_paid:
        lines.append(_PRACTICE)
    footer = [progress(front.line[0].position - 1, front.total), hint]
    embed = card(title, *lines, colour=AMBER, footer=footer)
    add_line(embed, front.line[:_INVADERS_SHOWN], front.total)
    return embed


def _refresh(invasion_id: int) -> Button:
    return button("Refresh", InvasionAction.REFRESH_PANEL, invasion_id)


def _readiness(mark: str, defender: Defender, target: Invader) -> str:
    facts = [f"{mark} {plain(defender.name)}".lstrip()]
    if edge := defender.edge.against(target):
        facts.append(f"⚔️ +{edge} edge over {target.name}")
    if defender.has_home_bonus:
        facts.append(f"🏠 +{HOME_BONUS} at home, once")
    return " · ".join(facts)


def _attack_row(invasion_id: int, defender: Defender, target: Invader, mark: str) -> Row:
    bonus = defender.bonus(target)
    damage = {attack: strike_damage(attack, target, bonus) for attack in defender.unused}
    return [
        button(
            f"{attack_title(attack)} · {damage[attack]}",
            InvasionAction.STRIKE,
            *(invasion_id, defender.id, ATTACK_BITS[attack], target.position),
            style=_style(factor(attack, target.type)),
            emoji=mark or None,
        )
        for attack in strongest_first(damage)
    ]


def _style(effect: float) -> ButtonStyle:
    if effect == 1:
        return ButtonStyle.primary
    return ButtonStyle.success if effect > 1 else ButtonStyle.secondary


def _plan(candidate: Candidate, attacks: Sequence[str], line: Sequence[Invader]) -> list[str]:
    titles = ", ".join(attack_title(attack) for attack in attacks if attack != WAIT)
    lines = [f"**{plain(candidate.name)}** will bring {titles}."]
    if candidate.monster is None:
        lines.append(f"Lent to you, so it earns no exp. Get your own with {command('catch')}.")
    elif not candidate.is_retrained_by(attacks):
        lines.append("Only for this invasion: it keeps the attacks that it has grown.")
    elif forgotten := [attack for attack in candidate.known if attack not in (*attacks, WAIT)]:
        lines.append(f"It will forget {', '.join(map(attack_title, forgotten))}.")
    if outmatched := _outmatched(candidate, line):
        lines.append(f"⚔️ Its type has the edge: +{candidate.edge.bonus} a strike on {outmatched}.")
    if candidate.is_at_home:
        lines.append(f"🏠 It lives here: +{HOME_BONUS} more on its first strike.")
    return lines


def _outmatched(candidate: Candidate, line: Sequence[Invader]) -> str:
    return ", ".join(invader.name for invader in line if candidate.edge.against(invader))


def _candidate_option(
    candidate: Candidate, line: Sequence[Invader], is_chosen: bool
) -> SelectOption:
    facts = [f"Level {candidate.monster.level:,}"] if candidate.monster else []
    if outmatched := _outmatched(candidate, line):
        facts.append(f"+{candidate.edge.bonus} on {outmatched}")
    if candidate.is_at_home:
        facts.append("At home")
    return option(candidate.name, candidate.id, " · ".join(facts), is_chosen=is_chosen)


def _attack_option(
    attack: str, candidate: Candidate, line: Sequence[Invader], is_chosen: bool
) -> SelectOption:
    hits = (f"{i.name} {strike_damage(attack, i, candidate.edge.against(i))}" for i in line)
    return option(attack_title(attack), ATTACK_BITS[attack], " · ".join(hits), is_chosen=is_chosen)
