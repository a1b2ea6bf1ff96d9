"""A trade, from picking the two monsters to the swap."""

from discord import ButtonStyle, Embed
from discord.utils import format_dt

from kaijudex.discord_ui.actions.general import GeneralAction
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, button, menu, pager
from kaijudex.discord_ui.framework.drawing import Drawing
from kaijudex.discord_ui.framework.reply import Reply, Row
from kaijudex.discord_ui.framework.text import GAP, command, mention
from kaijudex.discord_ui.shared.buttons import TradeAction
from kaijudex.discord_ui.shared.cards import AMBER, GREEN, card, notice, page_of
from kaijudex.discord_ui.shared.monsters import (
    attack_names,
    card_button,
    kind_line,
    monster_option,
    name_of,
)
from kaijudex.pictures.scenes import trade_scene
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.rules.trade import Deal
from kaijudex.services.trades import Offer, Preview, Received
from kaijudex.storage.trades import StoredOffer

NOT_PICKED = 0
"""In place of the offered monster's id."""


def picker(monsters: list[OwnedMonster], partner_id: int, offered_id: int, number: int) -> Reply:
    """First the member's own monsters, and once one is offered, the partner's."""
    page = page_of(sorted(monsters, key=lambda m: m.shown_name.casefold()), number, MAX_OPTIONS)
    partner = mention(partner_id)
    if offered_id == NOT_PICKED:
        step, prompt, question = 1, "Your monster", f"Which monster do you offer {partner}?"
        back = []
    else:
        step, prompt, question = 2, "Their monster", f"Which monster do you want from {partner}?"
        back = [button("Back", TradeAction.PAGE, partner_id, NOT_PICKED, 0)]
    state = (partner_id, offered_id)
    rows: list[Row] = [
        [menu(prompt, list(map(monster_option, page.items)), TradeAction.PICK, *state)],
        [*back, *pager(page.number, page.count, TradeAction.PAGE, *state)],
    ]
    return Reply(card(f"Trade: step {step} of 2", question, footer=[str(page)]), rows)


def preview(draft: Preview) -> Reply:
    deal = draft.deal
    note = "This replaces your open offer." if draft.replaces_an_offer else ""
    state = (deal.partner_id, deal.offered.id, deal.wanted.id, deal.terms)
    buttons = [
        button("Send offer", TradeAction.OFFER, *state, style=ButtonStyle.success),
        button("Back", TradeAction.PAGE, deal.partner_id, deal.offered.id, 0),
        button("Cancel", GeneralAction.CANCEL),
    ]
    embed = _deal_card("Offer this trade?", deal, note)
    return Reply(embed, [buttons], image=Drawing(trade_scene, deal.offered.look, deal.wanted.look))


def offered(offer: Offer) -> Reply:
    """A private line, and then the offer in public."""
    deal = offer.deal
    buttons = [
        button("Accept", TradeAction.ACCEPT, offer.id, style=ButtonStyle.success),
        button("Call it off", TradeAction.CLOSE, offer.id),
    ]
    ends = f"The offer ends {format_dt(offer.expires_at, 'R')}."
    public = Reply(
        _deal_card("A trade offer", deal, ends),
        [buttons],
        image=Drawing(trade_scene, deal.offered.look, deal.wanted.look),
        ping=deal.partner_id if offer.may_ping else None,
    )
    return Reply(notice("Your offer is posted.").embed, announcement=public)


def traded(halves: list[Received] | None) -> Reply:
    if halves is None:
        news = "One of the two monsters has changed since the offer, so nothing was traded."
        again = f"Make a new offer with {command('monster trade')}."
        return Reply(card("The trade is off", news, again, colour=AMBER))
    lines = [
        f"{mention(half.user_id)} now has **{name_of(half.monster)}**."
        + (" ✨\u00a0New!" if half.is_new_species else "")
        for half in halves
    ]
    first, second = (half.monster.look for half in halves)
    buttons = [card_button(half.monster) for half in halves]
    return Reply(
        card("Traded!", *lines, colour=GREEN), [buttons], image=Drawing(trade_scene, first, second)
    )


def closed(offer: StoredOffer, by_id: int) -> Reply:
    proposer, partner = mention(offer.proposer_id), mention(offer.partner_id)
    if by_id == offer.proposer_id:
        return Reply(card("Offer withdrawn", f"{proposer} took back the offer to {partner}."))
    return Reply(card("Offer declined", f"{partner} turned down {proposer}'s offer."))


def _deal_card(title: str, deal: Deal, last_line: str) -> Embed:
    lines = [*_half(deal.proposer_id, deal.offered), GAP, *_half(deal.partner_id, deal.wanted)]
    return card(title, *lines, *((GAP, last_line) if last_line else ()), colour=AMBER)


def _half(owner_id: int, monster: OwnedMonster) -> list[str]:
    return [
        f"{mention(owner_id)} gives **{name_of(monster)}**",
        f"{kind_line(monster)} · level\u00a0{monster.level:,}",
        attack_names(monster),
    ]
