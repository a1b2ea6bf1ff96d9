"""/invasion: starting one, each member's private panel, and a retreat."""

from collections.abc import Sequence
from dataclasses import replace

from discord import ButtonStyle, Embed, SelectOption, app_commands
from discord.app_commands import Range

from kaijudex.actor import Actor
from kaijudex.discord_ui.features.invasion import board as screens
from kaijudex.discord_ui.features.invasion.posts import as_the_board
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.channels import access_for
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, Button, button, menu, option
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import clip, command, mention, plain
from kaijudex.discord_ui.shared import autocomplete, boards
from kaijudex.discord_ui.shared.buttons import (
    ATTACK_BITS,
    SharedAction,
    attacks_in,
    bits_of,
    confirmation,
    invasion_button,
    meaning_of,
    retreat_button,
    today_button,
)
from kaijudex.discord_ui.shared.cards import AMBER, add_list, brief, card, notice, page_of
from kaijudex.discord_ui.shared.monsters import level_label, reward_line
from kaijudex.language import _, lazy, lazy_pgettext, ngettext, pgettext
from kaijudex.rules.elements import STRONG, factor
from kaijudex.rules.fights import EDGE_BONUS
from kaijudex.rules.invasion.line import MAX_SIZE, Candidate, Defender, Invader, edge, strike_damage
from kaijudex.rules.invasion.state import (
    EXP_A_WAVE,
    FIRST_STRIKE_EXP,
    MAX_WAVES_REWARDED,
    Aftermath,
    Invasion,
    Panel,
    Practice,
)
from kaijudex.rules.monster import BASE_DAMAGE, MAX_ATTACKS, WAIT, attack_title, strongest_first
from kaijudex.services.invasion import defence, start_and_end
from kaijudex.wording.monsters import star_row

_INVADERS_SHOWN = 4
_NAME_IN_A_MENU = 18
_ROW_MARKS = ("1️⃣", "2️⃣", "3️⃣")
_STYLES: dict[float, ButtonStyle] = {STRONG: ButtonStyle.success, 1: ButtonStyle.primary}
_PRACTICE = {
    Practice.DAILY_IS_ON: lazy(
        "🎯 Practice: in this server, the daily invasion gives the rewards."
    ),
    Practice.HAD_THAT_DAYS: lazy("🎯 Practice: another invasion gave you that day's rewards."),
    Practice.DELETED_DATA: lazy("🎯 Practice: you deleted your data after joining this invasion."),
}


@slash_command("invasion start")
@app_commands.describe(
    size="How many waves of four: about one for each member. Default: 1, or more for a boss",
    boss="For managers: a species that comes last, and is the prize",
)
@app_commands.autocomplete(boss=autocomplete.pokemon)
async def start(
    request: Request, size: Range[int, 1, MAX_SIZE] | None = None, boss: str | None = None
) -> Reply:
    """Line up invaders for this server to beat within a day"""
    try:
        return as_the_board(request, await request.write(start_and_end.start, size, boss))
    except start_and_end.AlreadyUnderWay as refusal:
        return under_way(refusal.invasion, request.actor)


@control(SharedAction.START_INVASION, ReplyMode.PUBLIC)
async def start_by_button(request: Request, size: int) -> Reply:
    return await start(request, size)


@slash_command("invasion show")
async def show(request: Request) -> Reply:
    """Post an invasion's board again"""
    return as_the_board(request, await request.read(start_and_end.show))


@control(screens.InvasionAction.REFRESH_BOARD)
@control(screens.InvasionAction.SHOW, ReplyMode.PUBLIC)
async def refresh_board(request: Request, invasion_id: int) -> Reply:
    invasion = await request.read(start_and_end.find, invasion_id)
    # A board that the bot may not edit is not adopted, or each strike would warn of it again.
    if invasion is None or access_for(request.interaction).missing:
        return screens.board(invasion)
    return as_the_board(request, invasion)


@control(screens.InvasionAction.DEFEND)
async def defend(request: Request, invasion_id: int) -> Reply:
    """Opens the panel privately, or closes a board that missed its invasion's end."""
    state = await request.read(defence.panel, invasion_id)
    if isinstance(state, Aftermath):
        return screens.board(state.invasion)
    return replace(panel(state), force_private=True)


@control(screens.InvasionAction.REFRESH_PANEL)
@control(SharedAction.INVASION_PANEL, ReplyMode.PRIVATE)
async def show_panel(request: Request, invasion_id: int) -> Reply:
    return panel(await request.read(defence.panel, invasion_id))


@control(screens.InvasionAction.DRAFT)
@control(screens.InvasionAction.PICK_DEFENDER)
@control(screens.InvasionAction.PICK_ATTACKS)
async def change_plan(
    request: Request, invasion_id: int, monster_id: int | None = None, *bits: int
) -> Reply:
    state = await request.read(defence.panel, invasion_id, is_drafting=True)
    return draft(state, monster_id, attacks_in(*bits))


@control(screens.InvasionAction.SEND)
async def send(
    request: Request, invasion_id: int, sends_left: int, monster_id: int, bits: int
) -> Reply:
    state = await request.write(defence.send, invasion_id, sends_left, monster_id, attacks_in(bits))
    return panel(state)


@control(screens.InvasionAction.STRIKE)
async def strike(
    request: Request, invasion_id: int, defender_id: int, bit: int, target: int
) -> Reply:
    attack = meaning_of(bit, {number: attack for attack, number in ATTACK_BITS.items()})
    state = await request.write(defence.strike, invasion_id, defender_id, attack, target)
    reply = panel(state)
    return boards.updating_boards(request, reply) if state.hit else reply


@slash_command("invasion retreat")
async def retreat(request: Request) -> Reply:
    """End a member's invasion, or if there is none, the daily one"""
    return await retreat_from(request, None, False)


@control(SharedAction.RETREAT)
async def retreat_from(request: Request, invasion_id: int | None, is_confirmed: int) -> Reply:
    try:
        invasion = await request.write(
            start_and_end.retreat, invasion_id, is_confirmed=bool(is_confirmed)
        )
    except start_and_end.RetreatNeedsConfirming as question:
        return _ask_before_retreat(question.invasion, is_manager=request.actor.is_manager)
    reply = _retreated(invasion, request.actor.user_id)
    if is_confirmed:  # The question was private, and the others must hear of it.
        reply = replace(notice(_("You ended the invasion.")), announcement=reply)
    return boards.updating_boards(request, reply)


def _retreated(invasion: Invasion, user_id: int) -> Reply:
    """Announces a retreat: briefly if a board shows the result, or else with the result."""
    if invasion.board is None:
        return screens.board(invasion)
    ended_early = lazy("{member} ended the daily invasion of {continent}. The day is won.")
    retreated = lazy("The invasion of {continent} ended in a retreat, called by {member}.")
    sentence = ended_early if invasion.is_won else retreated
    news = sentence(continent=screens.place_of(invasion), member=mention(user_id))
    see = invasion_button(pgettext("button", "See the result"), invasion.id)
    return notice(news, [see, *screens.to_the_other(invasion)])


def _ask_before_retreat(invasion: Invasion, *, is_manager: bool) -> Reply:
    struck = ngettext(
        "{count} member has struck: {progress}.",
        "{count} members have struck: {progress}.",
        len(invasion.strikers),
        progress=boards.progress_of(invasion),
    )
    if invasion.is_won:
        costs = [_("The day stays won, but nobody else can join it.")]
    else:
        costs = [_("It ends as a loss, with no prize. The waves beaten still count for exp.")]
        if (threat := invasion.threat) and threat.level:
            costs.append(_("The threat falls to {level}.", level=threat.after(is_won=False).level))
    title = _(
        "Retreat from the member's invasion of {continent}?", continent=screens.place_of(invasion)
    )
    if invasion.is_daily:
        title = _("End the daily invasion of {continent}?", continent=screens.place_of(invasion))
    row = confirmation(pgettext("button", "Retreat"), SharedAction.RETREAT, invasion.id, 1)
    others = screens.to_the_other(invasion)
    if is_manager and invasion.other_id and not invasion.is_daily:
        label = pgettext("button", "End the daily one instead")
        others = [retreat_button(invasion.other_id, label)]
    return Reply(card(title, struck, *costs, colour=AMBER), [[*row, *others]], force_private=True)


def panel(state: Panel | Aftermath) -> Reply:
    """Shows whatever the member can do next."""
    if isinstance(state, Aftermath):
        return screens.for_one_member(state)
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
    add_list(embed, _("Your plan"), _plan(state, chosen, attacks))

    shown, page = page_of(state.candidates, place // MAX_OPTIONS, MAX_OPTIONS)
    monsters = [_candidate_option(candidate, line, candidate is chosen) for candidate in shown]
    options = [
        _attack_option(attack, chosen, line, attack in attacks)
        for attack in strongest_first(BASE_DAMAGE)
        if attack != WAIT
    ]
    send = (id, state.sends_left, chosen.id, bits_of(attacks))
    label = pgettext("button", "Send {monster}", monster=chosen.name)
    row = [button(label, screens.InvasionAction.SEND, *send, style=ButtonStyle.success)]
    if page.pages > 1:
        following = state.candidates[(page.number + 1) % page.pages * MAX_OPTIONS]
        label = pgettext("button", "More monsters")
        row.append(button(label, screens.InvasionAction.DRAFT, id, following.id))
    if state.ready:
        row.append(button(pgettext("button", "Back"), screens.InvasionAction.REFRESH_PANEL, id))
    row += _ways_out(state)
    whom = menu(pgettext("menu", "Monster"), monsters, screens.InvasionAction.PICK_DEFENDER, id)
    prompt, action = pgettext("menu", "Attacks"), screens.InvasionAction.PICK_ATTACKS
    with_what = menu(prompt, options, action, id, chosen.id, max_values=MAX_ATTACKS)
    return Reply(embed, [[whom] if len(state.candidates) > 1 else [], [with_what], row])


def under_way(invasion: Invasion, actor: Actor) -> Reply:
    """Refuses a second invasion, and says how to join or end the one that is open."""
    cause = lazy("An invasion of {continent} is already under way.")
    retreat, is_spent = invasion.retreat_for(actor), actor.user_id in invasion.spent_members
    row = [] if is_spent else [invasion_button(pgettext("button", "Defend"), invasion.id)]
    if retreat.is_allowed:
        row.append(retreat_button(invasion.id))
    lines = [
        cause(continent=screens.place_of(invasion)),
        boards.attacks_used(invasion.deadline) if is_spent else _("Press Defend to join it."),
        boards.when_to_retreat(retreat),
    ]
    embed = Embed(description=" ".join(filter(None, lines)), colour=AMBER)
    return Reply(embed, [row], force_private=True)


def _strikes(state: Panel) -> Reply:
    id, target = state.front.id, state.front.line[0]
    # A monster keeps its number when an earlier one has used all its attacks.
    marks = _ROW_MARKS if len(state.defenders) > 1 else ("",)
    ready = [(mark, d) for mark, d in zip(marks, state.defenders, strict=False) if d.unused]
    hint = _("A button's number is the damage it does now")
    embed = _card(state, pgettext("heading", "Strike!"), hint)
    lines = [_readiness(mark, defender, target) for mark, defender in ready]
    add_list(embed, pgettext("heading", "Ready to strike"), lines)
    rows = [_attack_row(id, defender, target, mark) for mark, defender in ready]
    label = ngettext("Send another ({count} left)", "Send another ({count} left)", state.sends_left)
    more = [button(label, screens.InvasionAction.DRAFT, id)] if state.sends_left else []
    return Reply(embed, [*rows, [*more, _refresh(id), *_ways_out(state)]])


def _spent(state: Panel) -> Reply:
    front, own, roster = state.front, state.defenders, state.roster
    embed = _card(state, _("You have done your part"))
    if state.is_rewarded:
        add_list(embed, _("Earned so far"), screens.exp_lines(own, roster))
    steps = [boards.attacks_used(front.deadline)]
    if state.is_rewarded and any(defender.monster_id for defender in own):
        exp = front.wave_exp
        steps.append(_("Each monster then gets its exp for the waves: {exp} so far.", exp=exp))
    if state.has_company:
        steps.append(_("Others can carry on by pressing Defend on the board."))
        steps += _prize_promise(state)
    if not front.is_won:
        steps.append(boards.when_to_retreat(state.retreat))
    add_list(embed, _("What now?"), [*filter(None, steps)], " ")
    row = [_refresh(front.id), *screens.prize_button(state.prize, roster), *_ways_out(state)]
    return Reply(embed, [[*row, today_button()], screens.evolve_row(own, roster)])


def _card(state: Panel, title: str, hint: str = "") -> Embed:
    front = state.front
    lines = [
        screens.hit_news(state.hit, name_member=False) if state.hit else "",
        reward_line(state.reward, name_owner=False) if state.reward else "",
        state.miss,
        _PRACTICE[state.practice]() if state.practice else "",
        _("🏆 The day is won!") if front.is_won else "",
        *screens.prize_lines(state.prize, state.roster),
    ]
    embed = card(title, *lines, colour=AMBER, footer=[boards.progress_of(front), hint])
    screens.add_line(embed, front.line[:_INVADERS_SHOWN], front.total)
    return embed


def _refresh(invasion_id: int) -> Button:
    return button(pgettext("button", "Refresh"), screens.InvasionAction.REFRESH_PANEL, invasion_id)


def _ways_out(state: Panel) -> list[Button]:
    front, row = state.front, []
    if state.practice is Practice.DAILY_IS_ON and front.open_daily_id:
        row.append(invasion_button(pgettext("button", "Daily invasion"), front.open_daily_id))
    if state.retreat.is_allowed:
        row.append(retreat_button(front.id))
    return row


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
            screens.InvasionAction.STRIKE,
            *(invasion_id, defender.id, ATTACK_BITS[attack], target.position),
            style=_STYLES.get(factor(attack, *target.types), ButtonStyle.secondary),
            emoji=mark or None,
        )
        for attack in strongest_first(damage)
    ]


def _plan(state: Panel, candidate: Candidate, attacks: Sequence[str]) -> list[str]:
    name, titles = plain(candidate.name), ", ".join(attack_title(a) for a in attacks if a != WAIT)
    lines = [_("**{monster}** will bring {attacks}.", monster=name, attacks=titles)]
    if candidate.monster is None:
        lent = lazy("Lent to you, so it earns no exp. Get your own with {command}.")
        lines.append(lent(command=command("catch")))
    if stars := candidate.stars:
        lines.append(_("{stars} +{bonus} on its first hit", stars=star_row(stars), bonus=stars))
    if outmatched := _outmatched(candidate, state.front.line[:_INVADERS_SHOWN]):
        has_edge = lazy("⚔️ Its type has the edge: +{bonus} a strike on {invaders}.")
        lines.append(has_edge(bonus=EDGE_BONUS, invaders=plain(outmatched)))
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
