"""/monster fight: spars, and challenges from the offer to the result."""

from dataclasses import replace

import discord
from discord import ButtonStyle, app_commands
from discord.utils import format_dt

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.channels import access_for
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, button, menu, option, pager
from kaijudex.discord_ui.framework.text import mention
from kaijudex.discord_ui.shared.buttons import ACTIVE, SharedAction, spar_button
from kaijudex.discord_ui.shared.cards import AMBER, card, page_label, page_of
from kaijudex.discord_ui.shared.fights import fight_label, just_fought, trained
from kaijudex.discord_ui.shared.monsters import attack_names, rank_label, type_names
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy, pgettext, speaking
from kaijudex.rules.fights import FightResult
from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.services import fights
from kaijudex.services.fights import Challenged, OpenChallenge


@slash_command(
    "monster fight", lambda opponent=None: ReplyMode.PUBLIC if opponent else ReplyMode.PERSONAL
)
@app_commands.describe(opponent="The member to challenge. Leave it out to spar")
async def fight(request: Request, opponent: discord.Member | discord.User | None = None) -> Reply:
    """Challenge a member with your active monster, or spar with a wild one"""
    if opponent is None:
        return await spar(request, ACTIVE)
    if opponent.bot or not isinstance(opponent, discord.Member):
        raise Refusal(_("Only a person in this server can answer. Leave out the opponent to spar."))
    return _challenge_card(await request.write(fights.challenge, opponent.id))


@control(SharedAction.SPAR, ReplyMode.PERSONAL)
async def spar(request: Request, monster_id: int) -> Reply:
    return just_fought(await request.write(fights.spar, monster_id))


@control(SharedAction.TRAIN, ReplyMode.PERSONAL)
async def train(request: Request, monster_id: int) -> Reply:
    return trained(await request.write(fights.train, monster_id))


@control(SharedAction.SHOW_CHALLENGE, ReplyMode.PUBLIC)
async def show_challenge(request: Request, challenge_id: int) -> Reply:
    return _challenge_card(await request.read(fights.show_challenge, challenge_id))


@control(SharedAction.REMATCH, ReplyMode.PUBLIC)
async def rematch(request: Request, one_id: int, other_id: int) -> Reply:
    if request.actor.user_id not in (one_id, other_id):
        raise Refusal(
            _("A rematch is for the two who fought."),
            NextStep(lazy("Challenge one of them with {command}."), "monster fight"),
        )
    opponent_id = other_id if request.actor.user_id == one_id else one_id
    return _challenge_card(await request.write(fights.challenge, opponent_id))


@control("fight.accept")
async def accept(request: Request, challenge_id: int) -> Reply:
    monsters = await request.read(fights.choices, challenge_id)
    message_id = request.interaction.message.id if request.interaction.message else 0
    if len(monsters) > 1:
        return replace(_picker(monsters, challenge_id, message_id, 0), force_private=True)
    fought = await request.write(fights.accept, challenge_id, ACTIVE)
    with speaking(fought.language):
        return just_fought(fought)


@control("fight.page")
async def turn_page(request: Request, challenge_id: int, message_id: int, page: int) -> Reply:
    if not (monsters := await request.read(fights.choices, challenge_id)):
        raise Refusal(_("You have no monster left. Press Accept again to fight with a starter."))
    return _picker(monsters, challenge_id, message_id, page)


@control("fight.pick")
async def pick(request: Request, challenge_id: int, message_id: int, monster_id: int) -> Reply:
    """Answers the private picker, posts the result as a public follow-up, and closes the offer."""
    fought = await request.write(fights.accept, challenge_id, monster_id)
    interaction = request.interaction
    with speaking(fought.language):
        closed, result = _accepted_card(fought.fight), just_fought(fought)

    async def close_the_offer(_reply_id: int | None) -> None:
        # Where the bot may not edit it, its buttons stay, and say that the challenge is over.
        if not access_for(interaction).missing:
            await request.edit_elsewhere(interaction.channel_id or 0, message_id, closed)

    return replace(_accepted_card(fought.fight), announcement=result, then=close_the_offer)


@control("fight.decline")
async def decline(request: Request, challenge_id: int) -> Reply:
    offer = await request.write(fights.decline, challenge_id)
    with speaking(offer.language):
        news = _("{opponent} will not fight {challenger} this time.", **_members(offer))
        return _called_off(_("Challenge declined"), news)


@control("fight.withdraw")
async def withdraw(request: Request, challenge_id: int) -> Reply:
    offer = await request.write(fights.withdraw, challenge_id)
    with speaking(offer.language):
        news = _("{challenger} no longer challenges {opponent}.", **_members(offer))
        return _called_off(_("Challenge withdrawn"), news)


def _challenge_card(made: Challenged) -> Reply:
    offer = made.challenge
    with speaking(offer.language):
        was_pinged = made.is_new and not made.may_ping
        embed = card(
            _("A challenge!") if made.is_new else _("A challenge still stands"),
            _("{challenger} challenges {opponent} with a hidden monster.", **_members(offer)),
            _("The offer ends {when}.", when=format_dt(offer.expires_at, "R")),
            colour=AMBER,
            footer=[_("No second ping today") if was_pinged else ""],
        )
        buttons = [
            button(pgettext("button", "Accept"), accept, offer.id, style=ButtonStyle.success),
            button(pgettext("button", "Decline"), decline, offer.id),
            button(pgettext("button", "Withdraw"), withdraw, offer.id),
        ]
        return Reply(embed, [buttons], ping=offer.opponent_id if made.may_ping else None)


def _picker(monsters: list[OwnedMonster], challenge_id: int, message_id: int, number: int) -> Reply:
    shown, page = page_of(monsters, number, MAX_OPTIONS)
    options = [option(m.shown_name, m.id, _summary(m)) for m in shown]
    state = (challenge_id, message_id)
    rows = [
        [menu(_("Choose a monster"), options, pick, *state)],
        pager(page, turn_page, *state),
    ]
    warning = _("The fight starts as soon as you choose.")
    return Reply(card(_("Who fights for you?"), warning, footer=[page_label(page)]), rows)


def _accepted_card(fight: FightResult) -> Reply:
    one, other = (mention(side.user_id) for side in fight.sides)
    news = _("{one} and {other} fought it out.", one=one, other=other)
    return Reply(card(_("Challenge accepted"), news, footer=[fight_label(fight)]))


def _called_off(title: str, news: str) -> Reply:
    return Reply(card(title, news), [[spar_button(label=pgettext("button", "Spar instead"))]])


def _summary(monster: OwnedMonster) -> str:
    return f"{rank_label(monster)} · {type_names(monster.types)} · {attack_names(monster)}"


def _members(offer: OpenChallenge) -> dict[str, str]:
    return {"challenger": mention(offer.challenger_id), "opponent": mention(offer.opponent_id)}
