"""A challenge from its offer to its answer, and attacks for a monster that cannot fight yet."""

from enum import StrEnum

from discord import ButtonStyle
from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, button, menu, option, pager
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.shared.buttons import ACTIVE, choose_attacks_button, spar_button
from kaijudex.discord_ui.shared.cards import AMBER, card, page_of
from kaijudex.discord_ui.shared.fight_result import fight_card
from kaijudex.discord_ui.shared.monsters import attack_names, type_names
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.rules.challenge import OpenChallenge
from kaijudex.rules.fight import suggested_attacks
from kaijudex.rules.fight_result import FightResult
from kaijudex.rules.monster import BASE_DAMAGE, attack_title
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.services.fights import Challenged, Fought, KnowsOnlyWait


class FightAction(StrEnum):
    ACCEPT = "fight.accept"
    DECLINE = "fight.decline"
    WITHDRAW = "fight.withdraw"
    FIGHTER_PAGE = "fight.page"
    PICK_FIGHTER = "fight.pick"
    LEARN_AND_SPAR = "fight.learn_spar"
    LEARN_AND_CHALLENGE = "fight.learn_challenge"
    LEARN_AND_ACCEPT = "fight.learn_accept"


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


def just_fought(fought: Fought) -> Reply:
    return fight_card(fought.fight, fought.rewards)


def offer_attacks(unready: KnowsOnlyWait, verb: str, action: FightAction, *state: int) -> Reply:
    """The button's handler gets the monster's id after the state."""
    monster = unready.monster
    name = plain(monster.shown_name)
    embed = card(
        f"{name} needs attacks first",
        f"You have no monster yet, so {name} will join you." if unready.is_starter else "",
        "It knows only Wait, so it cannot win. These four are a good start:",
        *(f"**{attack_title(a)}** · {BASE_DAMAGE[a]} damage" for a in suggested_attacks()),
        colour=AMBER,
    )
    id = ACTIVE if unready.is_starter else monster.id
    learn = button(f"Learn these and {verb}", action, *state, id, style=ButtonStyle.success)
    rows = [[learn, choose_attacks_button(id)]]
    return Reply(embed, rows, thumbnail=thumbnail(monster.look), force_private=True)


def _summary(monster: OwnedMonster) -> str:
    return f"Level {monster.level:,} · {type_names(monster.types)} · {attack_names(monster)}"
