"""A challenge, from the offer to its answer."""

from discord import ButtonStyle
from discord.utils import format_dt

from kaijudex.discord_ui.actions.fight import FightAction, spar_button
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, button, menu, option, pager
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import mention
from kaijudex.discord_ui.shared.cards import AMBER, card, page_of
from kaijudex.discord_ui.shared.monsters import attack_names, type_names
from kaijudex.rules.fight_result import FightResult
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.services.fights import Challenged
from kaijudex.storage.challenges import OpenChallenge


def challenge(made: Challenged) -> Reply:
    offer = made.challenge
    lines = [
        f"{mention(offer.challenger_id)} challenges {mention(offer.opponent_id)} "
        f"with a hidden monster{'' if made.is_new else ', as it is now'}.",
        f"The offer ends {format_dt(offer.expires_at, 'R')}.",
    ]
    was_pinged = made.is_new and not made.may_ping
    embed = card(
        "A challenge!" if made.is_new else "A challenge still stands",
        *lines,
        colour=AMBER,
        footer=["No second ping today" if was_pinged else ""],
    )
    buttons = [
        button("Accept", FightAction.ACCEPT, offer.id, style=ButtonStyle.success),
        button("Decline", FightAction.DECLINE, offer.id),
        button("Withdraw", FightAction.WITHDRAW, offer.id),
    ]
    return Reply(embed, [buttons], ping=offer.opponent_id if made.may_ping else None)


def picker(monsters: list[OwnedMonster], challenge_id: int, message_id: int, number: int) -> Reply:
    page = page_of(monsters, number, MAX_OPTIONS)
    options = [option(m.shown_name, m.id, _summary(m)) for m in page.items]
    state = (challenge_id, message_id)
    return Reply(
        card("Who fights for you?", "The fight starts as soon as you choose.", footer=[str(page)]),
        [
            [menu("Choose a monster", options, FightAction.PICK_FIGHTER, *state)],
            pager(page.number, page.count, FightAction.FIGHTER_PAGE, *state),
        ],
    )


def accepted(fight: FightResult) -> Reply:
    members = " and ".join(mention(side.user_id) for side in fight.sides)
    news = f"{members} fought it out."
    return Reply(card("Challenge accepted", news, footer=[f"Fight #{fight.number}"]))


def declined(offer: OpenChallenge) -> Reply:
    news = f"{mention(offer.opponent_id)} will not fight {mention(offer.challenger_id)} this time."
    return Reply(card("Challenge declined", news), [[spar_button(label="Spar instead")]])


def withdrawn(offer: OpenChallenge) -> Reply:
    news = f"{mention(offer.challenger_id)} no longer challenges {mention(offer.opponent_id)}."
    return Reply(card("Challenge withdrawn", news), [[spar_button(label="Spar instead")]])


def _summary(monster: OwnedMonster) -> str:
    return f"Level {monster.level:,} · {type_names(monster.types)} · {attack_names(monster)}"
