"""/today: what a member can still do, each thing with its button."""

from typing import NamedTuple

from discord import ButtonStyle
from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import MAX_BUTTONS_IN_A_ROW, Button, button
from kaijudex.discord_ui.framework.text import GAP, command, mention, plain
from kaijudex.discord_ui.shared import buttons
from kaijudex.discord_ui.shared.boards import attacks_used, progress_of, when_to_retreat
from kaijudex.discord_ui.shared.cards import brief_continent, card
from kaijudex.discord_ui.shared.fights import fights_for_exp, train_button
from kaijudex.discord_ui.shared.monsters import evolve_buttons, name_of, type_names
from kaijudex.language import _, format_list, ngettext, pgettext
from kaijudex.rules.invasion.state import Panel
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.showing import first_lines
from kaijudex.services import today as todays
from kaijudex.services.sightings import Chance
from kaijudex.services.today import ContinentGoal, Today
from kaijudex.wording.pokedex import continent_name

_LONGEST_CLUE = 120


class _Item(NamedTuple):
    line: str
    button: Button | None = None


@slash_command("today", ReplyMode.PRIVATE)
@control(buttons.SharedAction.TODAY, ReplyMode.PRIVATE)
async def today(request: Request) -> Reply:
    """What is left for you to do today"""
    day = await request.read(todays.look)
    groups = [  # Each has a row of buttons, and a message holds five.
        [_catches(day), _fights(day), *_goal(day)],
        [_sighting(one, n, len(day.sightings)) for n, one in enumerate(day.sightings, 1)],
        [_invasion_to_start()] if day.may_start_rewarded else list(map(_invasion, day.invasions)),
        [_evolution(monster) for monster in day.roster if monster.can_evolve],
        _offers_and_challenges(day, request.actor.user_id),
    ]
    lines, rows = [], []
    for group in groups:
        lines += first_lines([item.line for item in group], MAX_BUTTONS_IN_A_ROW)
        rows.append([item.button for item in group[:MAX_BUTTONS_IN_A_ROW] if item.button])
    if request.actor.is_manager and not day.is_daily_on:
        rows[0].append(buttons.every_day_button())
    hint = _("Look a wild creature up with {command}.", command=command("pokedex type"))
    new_day = _("A new day begins {when}.", when=format_dt(day.ends_at, "R"))
    notes = [hint, new_day] if day.sightings else [new_day]
    return Reply(card(_("Your day"), *lines, GAP, *notes), rows)


def _catches(day: Today) -> _Item:
    if not (left := day.catches_left):
        return _Item("✅ " + _("No catches are left."))
    line = ngettext("**{count} catch** is left.", "**{count} catches** are left.", left)
    return _Item(f"🎯 {line}", buttons.catch_button(pgettext("button", "Catch")))


def _fights(day: Today) -> _Item:
    line = fights_for_exp(day.rewarded_fights_left)
    if not day.rewarded_fights_left:
        return _Item(f"✅ {line}")
    return _Item(f"🥊 {line}", train_button(day.trainee))


def _goal(day: Today) -> list[_Item]:
    """Names the nearest goal, with a button if one can work towards it today."""
    if (goal := day.goal) is None:
        return []
    if isinstance(goal, ContinentGoal):
        line = ngettext(
            "Next goal: {count} more species completes **{continent}**.",
            "Next goal: {count} more species complete **{continent}**.",
            goal.lacking,
            continent=brief_continent(goal.name),
        )
        return [
            _Item(f"🏁 {line}", buttons.catch_in_button(goal.name) if day.catches_left else None)
        ]
    facts = {"name": name_of(goal), "exp": goal.exp_to_next_star}
    if goal.evolves_at == goal.next_star_at:
        line = _("Next goal: **{name}** can evolve after {exp} more exp.", **facts)
    else:
        line = _("Next goal: **{name}** gains a star after {exp} more exp.", **facts)
    needs_button = day.rewarded_fights_left and goal != day.trainee
    return [_Item(f"🏁 {line}", train_button(goal) if needs_button else None)]


def _sighting(chance: Chance, number: int, among: int) -> _Item:
    """Describes an open sighting. Several are numbered, because two may have the same types."""
    mark = f"{number}\ufe0f\u20e3" if among > 1 else "👀"
    sighting = chance.sighting
    types = type_names(sighting.types)
    continents = format_list([*map(continent_name, sighting.continents)])
    line = _(
        "A **wild creature**: {types}, from {continents}. It leaves {when}.",
        types=plain(types),
        continents=plain(continents, _LONGEST_CLUE),
        when=format_dt(sighting.closes_at, "R"),
    )
    label = pgettext("button", "Name it: {types}", types=types)
    name_it = buttons.name_it_button(sighting.id, label)
    name_it.emoji = mark
    return _Item(f"{mark} {line}", name_it)


def _invasion(panel: Panel) -> _Item:
    front = panel.front
    facts = {"continent": brief_continent(front.continent), "progress": progress_of(front)}
    if front.is_daily:
        line = _("The **daily invasion** of {continent}: {progress}.", **facts)
    elif boss := front.boss:
        facts["boss"] = plain(boss.shown_name)
        line = _("**{boss}** invades {continent}. Beat this **boss** to win one.", **facts)
    else:
        line = _("A **member's invasion** of {continent}: {progress}.", **facts)
    if panel.is_spent:
        line = f"✅ {line} {attacks_used(front.deadline)}"
        if front.is_daily:
            return _Item(line)
        retreat = buttons.retreat_button(front.id) if panel.retreat.is_allowed else None
        return _Item(f"{line} {when_to_retreat(panel.retreat)}".rstrip(), retreat)
    if not panel.is_rewarded:
        line += " " + _("It is practice for you.")
    elif front.is_won and panel.may_win_prize:
        line += " " + _("🎁 Your first strike wins you a species that you lack.")
    label = pgettext("button", "Defend {continent}", continent=continent_name(front.continent))
    defend = buttons.invasion_button(label, front.id)
    defend.style = ButtonStyle.primary if panel.is_rewarded else ButtonStyle.secondary
    return _Item(f"🛡️ {line}", defend)


def _invasion_to_start() -> _Item:
    line = _("Your first **invasion** today gives rewards. Start one, and anyone can join.")
    return _Item(f"🛡️ {line}", buttons.start_button(pgettext("button", "Start an invasion")))


def _evolution(monster: OwnedMonster) -> _Item:
    line = _("**{name}** can evolve.", name=name_of(monster))
    return _Item(f"✨ {line}", *evolve_buttons([monster]))


def _offers_and_challenges(day: Today, user_id: int) -> list[_Item]:
    waiting = []
    for id, deal in day.offers.items():
        names = {"offered": name_of(deal.offered), "wanted": name_of(deal.wanted)}
        if deal.partner_id == user_id:
            names["member"] = mention(deal.proposer_id)
            text = _("{member} offers you **{offered}** for {wanted}.", **names)
        else:
            names["member"] = mention(deal.partner_id)
            text = _("You offer {member} {offered} for **{wanted}**.", **names)
        waiting.append((text, buttons.SharedAction.SHOW_OFFER, id))
    for offer in day.challenges:
        if offer.opponent_id == user_id:
            text = _("{member} **challenges** you.", member=mention(offer.challenger_id))
        else:
            text = _("You **challenge** {member}.", member=mention(offer.opponent_id))
        waiting.append((text, buttons.SharedAction.SHOW_CHALLENGE, offer.id))
    # A label cannot name a member, so numbers tie each button to its line.
    return [
        _Item(f"📨 {n}. {text}", button(pgettext("button", "Show {number}", number=n), action, id))
        for n, (text, action, id) in enumerate(waiting, 1)
    ]
