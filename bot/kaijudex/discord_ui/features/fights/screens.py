"""A challenge from its offer to its answer, and attacks for a monster that cannot fight yet."""

from enum import StrEnum

from discord import ButtonStyle
from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, button, menu, option, pager
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.shared.buttons import ACTIVE, choose_attacks_button, spar_button
from kaijudex.discord_ui.shared.cards import AMBER, card, page_of
from kaijudex.discord_ui.shared.fight_result import fight_label
from kaijudex.discord_ui.shared.monsters import attack_line, attack_names, level_label, type_names
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.language import _, pgettext, speaking
from kaijudex.rules.challenge import OpenChallenge
from kaijudex.rules.fight import suggested_attacks
from kaijudex.rules.fight_result import FightResult
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.services.fights import Challenged, KnowsOnlyWait


class FightAction(StrEnum):
    ACCEPT = "fight.accept"
    DECLINE = "fight.decline"
    WITHDRAW = "fight.withdraw"
    FIGHTER_PAGE = "fight.page"
    PICK_FIGHTER = "fight.pick"
    LEARN_AND_SPAR = "fight.learn_spar"
    LEARN_AND_TRAIN = "fight.learn_train"
    LEARN_AND_CHALLENGE = "fight.learn_challenge"
    LEARN_AND_ACCEPT = "fight.learn_accept"


def challenge(made: Challenged) -> Reply:
    with speaking(made.challenge.language):
        return _offer_card(made)


def _offer_card(made: Challenged) -> Reply:
    offer = made.challenge
    was_pinged = made.is_new and not made.may_ping
    embed = card(
        _("A challenge!") if made.is_new else _("A challenge still stands"),
        _("{challenger} challenges {opponent} with a hidden monster.", **_members(offer)),
        _("The offer ends {when}.", when=format_dt(offer.expires_at, "R")),
        colour=AMBER,
        footer=[_("No second ping today") if was_pinged else ""],
    )
    buttons = [
        button(
            pgettext("button", "Accept"), FightAction.ACCEPT, offer.id, style=ButtonStyle.success
        ),
        button(pgettext("button", "Decline"), FightAction.DECLINE, offer.id),
        button(pgettext("button", "Withdraw"), FightAction.WITHDRAW, offer.id),
    ]
    return Reply(embed, [buttons], ping=offer.opponent_id if made.may_ping else None)


def picker(monsters: list[OwnedMonster], challenge_id: int, message_id: int, number: int) -> Reply:
    page = page_of(monsters, number, MAX_OPTIONS)
    options = [option(m.shown_name, m.id, _summary(m)) for m in page.items]
    state = (challenge_id, message_id)
    rows = [
        [menu(_("Choose a monster"), options, FightAction.PICK_FIGHTER, *state)],
        pager(page.number, page.count, FightAction.FIGHTER_PAGE, *state),
    ]
    warning = _("The fight starts as soon as you choose.")
    return Reply(card(_("Who fights for you?"), warning, footer=[str(page)]), rows)


def accepted(fight: FightResult) -> Reply:
    one, other = (mention(side.user_id) for side in fight.sides)
    news = _("{one} and {other} fought it out.", one=one, other=other)
    return Reply(card(_("Challenge accepted"), news, footer=[fight_label(fight)]))


def declined(offer: OpenChallenge) -> Reply:
    with speaking(offer.language):
        news = _("{opponent} will not fight {challenger} this time.", **_members(offer))
        return _called_off(_("Challenge declined"), news)


def withdrawn(offer: OpenChallenge) -> Reply:
    with speaking(offer.language):
        news = _("{challenger} no longer challenges {opponent}.", **_members(offer))
        return _called_off(_("Challenge withdrawn"), news)


def _called_off(title: str, news: str) -> Reply:
    return Reply(card(title, news), [[spar_button(label=pgettext("button", "Spar instead"))]])


def offer_attacks(unready: KnowsOnlyWait, label: str, action: FightAction, *state: int) -> Reply:
    """For a monster that knows only Wait. The action's handler gets `state`, then its id."""
    monster = unready.monster
    name = plain(monster.shown_name)
    embed = card(
        _("{name} needs attacks first", name=name),
        _("You have no monster yet, so {name} will join you.", name=name)
        if unready.is_starter
        else "",
        _("It knows only Wait, so it cannot win. These four are a good start:"),
        *map(attack_line, suggested_attacks()),
        colour=AMBER,
    )
    id = ACTIVE if unready.is_starter else monster.id
    learn = button(label, action, *state, id, style=ButtonStyle.success)
    rows = [[learn, choose_attacks_button(id)]]
    return Reply(embed, rows, thumbnail=thumbnail(monster.look), force_private=True)


def _summary(monster: OwnedMonster) -> str:
    return f"{level_label(monster.level)} · {type_names(monster.types)} · {attack_names(monster)}"


def _members(offer: OpenChallenge) -> dict[str, str]:
    return {"challenger": mention(offer.challenger_id), "opponent": mention(offer.opponent_id)}
