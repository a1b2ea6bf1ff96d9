"""/today: what a member can still do, each thing with its button."""

from typing import NamedTuple

from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import MAX_BUTTONS_IN_A_ROW, Button, button
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.shared.buttons import (
    SharedAction,
    catch_button,
    invasion_button,
    train_button,
)
from kaijudex.discord_ui.shared.cards import SHORT_NAME, card
from kaijudex.discord_ui.shared.monsters import name_of
from kaijudex.discord_ui.shared.rewards import evolve_buttons
from kaijudex.language import _, ngettext, pgettext
from kaijudex.rules.challenge import OpenChallenge
from kaijudex.rules.invasion.panel import Panel
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.quantities import first_lines
from kaijudex.rules.trade import Deal
from kaijudex.services import today as todays
from kaijudex.services.today import Today


class _Item(NamedTuple):
    line: str
    button: Button | None = None


@slash_command("today", ReplyMode.PRIVATE)
@control(SharedAction.TODAY, ReplyMode.PRIVATE)
async def today(request: Request) -> Reply:
    """What is left for you to do today"""
    day = await request.read(todays.look)
    groups = [  # Each has a row of buttons, and a message holds five.
        [_catches(day), _fights(day)],
        list(map(_invasion, day.invasions)),
        [_evolution(monster) for monster in day.roster if monster.can_evolve],
        [*map(_challenge, day.challenges), *(_offer(*one) for one in day.offers.items())],
    ]
    lines, rows = [], []
    for group in groups:
        lines += first_lines([item.line for item in group], MAX_BUTTONS_IN_A_ROW)
        rows.append([item.button for item in group[:MAX_BUTTONS_IN_A_ROW] if item.button])
    new_day = _("A new day begins {when}.", when=format_dt(day.ends_at, "R"))
    return Reply(card(_("Your day"), *lines, "", new_day), rows)


def _catches(day: Today) -> _Item:
    if not (left := day.catches_left):
        return _Item("✅ " + _("No catches are left."))
    line = ngettext("**{count} catch** is left.", "**{count} catches** are left.", left)
    return _Item(f"🎯 {line}", catch_button(pgettext("button", "Catch")))


def _fights(day: Today) -> _Item:
    if not (left := day.paid_fights_left):
        return _Item("✅ " + _("No paid fights are left."))
    line = ngettext("**{count} paid fight** is left.", "**{count} paid fights** are left.", left)
    if active := next((monster for monster in day.roster if monster.is_active), None):
        line += " " + _("Train spars with {name}.", name=name_of(active))
    return _Item(f"🥊 {line}", train_button())


def _invasion(panel: Panel) -> _Item:
    front = panel.front
    facts = {
        "continent": plain(front.continent, SHORT_NAME),
        "beaten": front.waves_beaten,
        "goal": front.goal,
    }
    if front.is_daily:
        line = _(
            "The **daily invasion** of {continent}: waves beaten {beaten}, goal {goal}.", **facts
        )
    else:
        line = _(
            "A **member's invasion** of {continent}: waves beaten {beaten}, goal {goal}.", **facts
        )
    if panel.is_spent:
        return _Item(f"✅ {line} " + _("You have used all your attacks."))
    if not panel.is_paid:
        line += " " + _("It is practice for you.")
    label = pgettext("button", "Defend {continent}", continent=front.continent)
    return _Item(f"🛡️ {line}", invasion_button(label, front.id))


def _evolution(monster: OwnedMonster) -> _Item:
    return _Item(
        "✨ " + _("**{name}** can evolve.", name=name_of(monster)), *evolve_buttons([monster])
    )


def _challenge(offer: OpenChallenge) -> _Item:
    members = {"challenger": mention(offer.challenger_id), "opponent": mention(offer.opponent_id)}
    number = str(offer.id)
    line = _("**Challenge {number}**: {challenger} waits for {opponent}.", number=number, **members)
    label = pgettext("button", "See challenge {number}", number=number)
    return _Item(f"⚔️ {line}", button(label, SharedAction.SHOW_CHALLENGE, offer.id))


def _offer(id: int, deal: Deal) -> _Item:
    line = _(
        "{proposer} offers {partner} **{offered}** for {wanted}.",
        proposer=mention(deal.proposer_id),
        partner=mention(deal.partner_id),
        offered=name_of(deal.offered),
        wanted=name_of(deal.wanted),
    )
    label = pgettext("button", "See the offer of {name}", name=deal.offered.shown_name)
    return _Item(f"🔁 {line}", button(label, SharedAction.SHOW_OFFER, id))
