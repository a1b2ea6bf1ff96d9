"""A member's private panel in an invasion: choosing whom to send, then striking."""

from collections.abc import Iterable, Sequence

from discord import ButtonStyle, SelectOption

from kaijudex.discord_ui.actions.invasion import InvasionAction
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, button, menu, option
from kaijudex.discord_ui.framework.reply import Reply, Row
from kaijudex.discord_ui.framework.text import plain
from kaijudex.discord_ui.screens.common import AMBER, add_list, card, page_of
from kaijudex.discord_ui.screens.invasion import board
from kaijudex.rules.elements import factor
from kaijudex.rules.invasion import HOME_BONUS, Invader, strike_damage, suggested_attacks
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, WAIT, attack_title, strongest_first
from kaijudex.services.invasion.defence import LENT, Candidate, Outcome, Panel
from kaijudex.storage.invasion.loading import Defender

# A control's id holds a set of attacks as a number, with these bits. Only ever append to them.
ATTACK_BITS = {attack: 1 << place for place, attack in enumerate(BASE_DAMAGE)}

_INVADERS_SHOWN = 4
_ROW_MARKS = ("1️⃣", "2️⃣", "3️⃣")
_TOO_LATE = {
    Outcome.ALREADY_USED: "That attack is already used.",
    Outcome.TARGET_FELL: "Someone got there first, so your attack is not spent.",
    Outcome.LEARNED_SINCE: "That monster has learned more since, so look again.",
}


def attacks_in(bits: int) -> list[str]:
    return [attack for attack, bit in ATTACK_BITS.items() if bits & bit]


def panel(state: Panel) -> Reply:
    """Whatever the member can do next."""
    if not state.invasion.is_open:
        embed = board.ending(state.invasion)
        embed.description = "\n".join([*_news(state), embed.description or ""])
        return Reply(embed)
    ready = [defender for defender in state.defenders if defender.unused]
    if state.candidates and not ready:
        return draft(state)
    return _strikes(state, ready)


def draft(state: Panel, monster_id: int | None = None, attacks: Sequence[str] = ()) -> Reply:
    """The choice of a monster and its attacks. Nothing is stored until it is sent."""
    if not state.candidates:
        return panel(state)
    place = next((i for i, c in enumerate(state.candidates) if c.id == monster_id), 0)
    chosen = state.candidates[place]
    line = state.invasion.standing[:_INVADERS_SHOWN]
    attacks = attacks or suggested_attacks(chosen.monster.attacks)
    embed = card(
        f"Send a monster ({state.sends_left} left)",
        *_news(state),
        colour=AMBER,
        footer=["Each attack strikes once. The menu shows its damage"],
    )
    board.add_line(embed, line)
    add_list(embed, "Your plan", _plan(chosen, attacks))
    id = state.invasion.id
    options = [
        _attack_option(attack, line, attack in attacks)
        for attack in strongest_first(BASE_DAMAGE)
        if attack != WAIT
    ]
    send = (id, state.sends_left, chosen.id, _bits(attacks), _bits(chosen.monster.attacks))
    buttons = [
        button(f"Send {chosen.monster.name}", InvasionAction.SEND, *send, style=ButtonStyle.success)
    ]
    page = page_of(state.candidates, place // MAX_OPTIONS, MAX_OPTIONS)
    if page.count > 1:
        following = state.candidates[(page.number + 1) % page.count * MAX_OPTIONS]
        buttons.append(button("More monsters", InvasionAction.DRAFT, id, following.id))
    if any(defender.unused for defender in state.defenders):
        buttons.append(button("Back", InvasionAction.REFRESH_PANEL, id))
    monsters = [_candidate_option(candidate, candidate is chosen) for candidate in page.items]
    rows: list[Row] = [
        [menu("Monster", monsters, InvasionAction.PICK_DEFENDER, id)]
        if len(state.candidates) > 1
        else [],
        [
            menu(
                "Attacks",
                options,
                InvasionAction.PICK_ATTACKS,
                id,
                chosen.id,
                max_values=MAX_ATTACKS,
            )
        ],
        buttons,
    ]
    return Reply(embed, rows)


def _strikes(state: Panel, ready: list[Defender]) -> Reply:
    id, target = state.invasion.id, state.invasion.standing[0]
    marks = _ROW_MARKS if len(ready) > 1 else ("",)
    team = [
        f"{mark} {plain(defender.name)}".lstrip()
        + (f" · 🏠 at home, +{HOME_BONUS} on this strike" if defender.has_home_bonus else "")
        for mark, defender in zip(marks, ready, strict=False)
    ]
    embed = card(
        "Strike!" if ready else "You have done your part",
        *_news(state),
        *([] if ready else ["Ask a friend to press Defend, or end it with `/invasion retreat`."]),
        colour=AMBER,
        footer=["A button's number is the damage it does now" if ready else ""],
    )
    board.add_line(embed, state.invasion.standing[:_INVADERS_SHOWN])
    add_list(embed, "Ready to strike", team)
    rows = [_attack_row(id, d, target, mark) for mark, d in zip(marks, ready, strict=False)]
    more = [button(f"Send another ({state.sends_left} left)", InvasionAction.DRAFT, id)]
    refresh = [button("Refresh", InvasionAction.REFRESH_PANEL, id)]
    return Reply(embed, [*rows, more + refresh if state.candidates else refresh])


def _attack_row(invasion_id: int, defender: Defender, target: Invader, mark: str) -> Row:
    damage = {attack: defender.damage(attack, target) for attack in defender.unused}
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


def _news(state: Panel) -> list[str]:
    if state.outcome is Outcome.STRUCK:
        return [f"💥 {board.strike_news(state.invasion, *state.invasion.strikes[-1])}"]
    return [_TOO_LATE[state.outcome]] if state.outcome in _TOO_LATE else []


def _plan(candidate: Candidate, attacks: Sequence[str]) -> list[str]:
    monster = candidate.monster
    titles = ", ".join(attack_title(attack) for attack in attacks if attack != WAIT)
    lines = [f"**{plain(monster.name)}** will bring {titles}."]
    if candidate.id == LENT:
        lines.append("Lent to you, so it earns no exp. Get your own with `/catch`.")
    elif forgotten := [attack for attack in monster.attacks if attack not in attacks]:
        lines.append(f"It will forget {', '.join(map(attack_title, forgotten))}.")
    if candidate.is_at_home:
        lines.append(f"🏠 It lives here: +{HOME_BONUS} on its first strike.")
    return lines


def _candidate_option(candidate: Candidate, is_chosen: bool) -> SelectOption:
    monster = candidate.monster
    home = "At home · " if candidate.is_at_home else ""
    detail = f"{home}{', '.join(map(attack_title, monster.attacks))}"
    return option(monster.name, candidate.id, detail, is_chosen=is_chosen)


def _attack_option(attack: str, line: list[Invader], is_chosen: bool) -> SelectOption:
    hits = (f"{i.name} {strike_damage(attack, i, home_bonus=False)}" for i in line)
    return option(attack_title(attack), ATTACK_BITS[attack], " · ".join(hits), is_chosen=is_chosen)


def _bits(attacks: Iterable[str]) -> int:
    return sum(ATTACK_BITS[attack] for attack in attacks)
