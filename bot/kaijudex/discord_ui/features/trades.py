"""/monster trade: the picking is private, and the offer and its answer are public."""

from dataclasses import replace

import discord
from discord import ButtonStyle, app_commands
from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, button, menu, pager
from kaijudex.discord_ui.framework.reply import Drawing, Row
from kaijudex.discord_ui.framework.text import FIELD, GAP, command, mention, plain
from kaijudex.discord_ui.shared import monsters
from kaijudex.discord_ui.shared.buttons import SharedAction
from kaijudex.discord_ui.shared.cards import AMBER, GREEN, card, notice, page_label, page_of
from kaijudex.errors import Refusal
from kaijudex.language import _, ngettext, pgettext, speaking
from kaijudex.pictures.scenes import trade_scene
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.services import trades
from kaijudex.services.trades import CalledOff, Deal, Offer, Received
from kaijudex.wording.monsters import offer_ended

NOT_PICKED = 0
"""In place of the offered monster's id."""


@slash_command("monster trade", ReplyMode.PRIVATE)
@app_commands.describe(member="Whom to trade with")
async def trade(request: Request, member: discord.Member | discord.User) -> Reply:
    """Offer one of your monsters for one of another member's"""
    if member.bot or not isinstance(member, discord.Member):
        raise Refusal(_("Only a person in this server can trade. Choose another member."))
    return await turn_page(request, member.id, NOT_PICKED, 0)


@control("trade.page")
async def turn_page(request: Request, partner_id: int, offered_id: int, number: int) -> Reply:
    """Lists the member's own monsters, and once one is offered, the partner's."""
    choices = await request.read(trades.choices, partner_id, theirs=offered_id != NOT_PICKED)
    by_name = sorted(choices.free, key=lambda monster: monster.shown_name.casefold())
    shown, page = page_of(by_name, number, MAX_OPTIONS)
    partner = mention(partner_id)
    if offered_id == NOT_PICKED:
        step, prompt = 1, _("Your monster")
        question = _("Which monster do you offer {member}?", member=partner)
        back = []
    else:
        step, prompt = 2, _("Their monster")
        question = _("Which monster do you want from {member}?", member=partner)
        back = [button(pgettext("button", "Back"), turn_page, partner_id, NOT_PICKED, 0)]
    state = (partner_id, offered_id)
    rows: list[Row] = [
        [menu(prompt, list(map(monsters.monster_option, shown)), pick, *state)],
        [*back, *pager(page, turn_page, *state)],
    ]
    left_out = ngettext(
        "{count} monster is left out, as it is in an open invasion or challenge.",
        "{count} monsters are left out, as they are in an open invasion or challenge.",
        choices.busy,
    )
    title = _("Trade: step {step} of 2", step=step)
    embed = card(title, question, left_out if choices.busy else "", footer=[page_label(page)])
    return Reply(embed, rows)


@control("trade.pick")
async def pick(request: Request, partner_id: int, offered_id: int, picked_id: int) -> Reply:
    if offered_id == NOT_PICKED:
        return await turn_page(request, partner_id, picked_id, 0)
    deal, replaces_an_offer = await request.read(trades.preview, partner_id, offered_id, picked_id)
    state = (partner_id, offered_id, picked_id, deal.terms)
    buttons = [
        button(pgettext("button", "Send offer"), send_offer, *state, style=ButtonStyle.success),
        button(pgettext("button", "Back"), turn_page, partner_id, offered_id, 0),
        button(pgettext("button", "Cancel"), SharedAction.CANCEL),
    ]
    note = _("This replaces your open offer.") if replaces_an_offer else ""
    return _deal_card(_("Offer this trade?"), deal, note, buttons)


@control("trade.send")
async def send_offer(
    request: Request, partner_id: int, offered_id: int, wanted_id: int, terms: int
) -> Reply:
    made = await request.write(trades.offer, partner_id, offered_id, wanted_id, terms)
    return replace(notice(_("Your offer is posted.")), announcement=_offer_card(made))


@control(SharedAction.SHOW_OFFER, ReplyMode.PUBLIC)
async def show(request: Request, offer_id: int) -> Reply:
    return _offer_card(await request.read(trades.show, offer_id))


@control("trade.accept")
async def accept(request: Request, offer_id: int) -> Reply:
    result = await request.write(trades.accept, offer_id)
    with speaking((result if isinstance(result, CalledOff) else result[0]).language):
        return _traded_card(result)


@control("trade.close")
async def close(request: Request, offer_id: int) -> Reply:
    proposer_id, partner_id, language = await request.write(trades.close, offer_id)
    members = {"proposer": mention(proposer_id), "partner": mention(partner_id)}
    with speaking(language):
        if request.actor.user_id == proposer_id:
            news = _("{proposer} took back the offer to {partner}.", **members)
            return Reply(card(_("Offer withdrawn"), news))
        news = _("{partner} turned down {proposer}'s offer.", **members)
        return Reply(card(_("Offer declined"), news))


def _offer_card(offer: Offer) -> Reply:
    with speaking(offer.language):
        buttons = [
            button(pgettext("button", "Accept"), accept, offer.id, style=ButtonStyle.success),
            button(pgettext("button", "Call it off"), close, offer.id),
        ]
        ends = _("The offer ends {when}.", when=format_dt(offer.expires_at, "R"))
        reply = _deal_card(_("A trade offer"), offer.deal, ends, buttons)
    return replace(reply, ping=offer.deal.partner_id if offer.may_ping else None)


def _traded_card(halves: list[Received] | CalledOff) -> Reply:
    if isinstance(halves, CalledOff):
        news = plain(halves.reason, FIELD)
        again = _(
            "Nothing was traded. Make a new offer with {command}.", command=command("monster trade")
        )
        return Reply(card(_("The trade is off"), news, again, colour=AMBER))
    lines = [
        _(
            "{member} now has **{name}**.",
            member=mention(half.user_id),
            name=monsters.name_of(half.monster),
        )
        + (" ✨\u00a0" + pgettext("species", "New!") if half.is_new_species else "")
        for half in halves
    ]
    lines += [offer_ended(monsters.name_of(half.monster)) for half in halves if half.ends_an_offer]
    scene = Drawing(trade_scene, *(half.monster.look for half in halves))
    buttons = [monsters.see_button(half.monster) for half in halves]
    return Reply(card(_("Traded!"), *lines, colour=GREEN), [buttons], image=scene)


def _deal_card(title: str, deal: Deal, last_line: str, buttons: Row) -> Reply:
    lines = [*_half(deal.proposer_id, deal.offered), GAP, *_half(deal.partner_id, deal.wanted)]
    embed = card(title, *lines, GAP if last_line else "", last_line, colour=AMBER)
    return Reply(embed, [buttons], image=Drawing(trade_scene, deal.offered.look, deal.wanted.look))


def _half(owner_id: int, monster: OwnedMonster) -> list[str]:
    return [
        _("{member} gives **{name}**", member=mention(owner_id), name=monsters.name_of(monster)),
        f"{monsters.kind_line(monster)} · {monsters.rank_label(monster)}",
        monsters.attack_names(monster),
    ]
