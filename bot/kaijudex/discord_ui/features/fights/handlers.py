"""/monster fight: spars, and challenges from the offer to the result."""

from dataclasses import replace

import discord
from discord import app_commands

from kaijudex.discord_ui.features.fights import screens
from kaijudex.discord_ui.features.fights.screens import FightAction, offer_attacks
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.channels import access_for
from kaijudex.discord_ui.shared.buttons import ACTIVE, SharedAction
from kaijudex.discord_ui.shared.fight_result import just_fought, trained
from kaijudex.errors import NextStep, Refusal
from kaijudex.language import _, lazy, pgettext, speaking
from kaijudex.services import fights
from kaijudex.services.fights import KnowsOnlyWait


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
    return await _challenge(request, opponent.id)


@control(SharedAction.SPAR, ReplyMode.PERSONAL)
async def spar(request: Request, monster_id: int) -> Reply:
    try:
        return just_fought(await request.write(fights.spar, monster_id))
    except KnowsOnlyWait as unready:
        return offer_attacks(
            unready, pgettext("button", "Learn these and spar"), FightAction.LEARN_AND_SPAR
        )


@control(FightAction.LEARN_AND_SPAR, ReplyMode.PERSONAL)
async def learn_and_spar(request: Request, monster_id: int) -> Reply:
    return just_fought(await request.write(fights.spar, monster_id, teach=True))


@control(SharedAction.TRAIN, ReplyMode.PERSONAL)
async def train(request: Request) -> Reply:
    try:
        return trained(await request.write(fights.train))
    except KnowsOnlyWait as unready:
        label = pgettext("button", "Learn these and train")
        return offer_attacks(unready, label, FightAction.LEARN_AND_TRAIN)


@control(FightAction.LEARN_AND_TRAIN, ReplyMode.PERSONAL)
async def learn_and_train(request: Request, monster_id: int) -> Reply:
    return trained(await request.write(fights.train, monster_id, teach=True))


@control(SharedAction.SHOW_CHALLENGE, ReplyMode.PUBLIC)
async def show_challenge(request: Request, challenge_id: int) -> Reply:
    return screens.challenge(await request.read(fights.show_challenge, challenge_id))


@control(SharedAction.REMATCH, ReplyMode.PUBLIC)
async def rematch(request: Request, one_id: int, other_id: int) -> Reply:
    if request.actor.user_id not in (one_id, other_id):
        raise Refusal(
            _("A rematch is for the two who fought."),
            NextStep(lazy("Challenge one of them with {command}."), "monster fight"),
        )
    return await _challenge(request, other_id if request.actor.user_id == one_id else one_id)


@control(FightAction.LEARN_AND_CHALLENGE, ReplyMode.PUBLIC)
async def learn_and_challenge(request: Request, opponent_id: int, monster_id: int) -> Reply:
    made = await request.write(fights.challenge, opponent_id, monster_id, teach=True)
    return screens.challenge(made)


@control(FightAction.ACCEPT)
async def accept(request: Request, challenge_id: int) -> Reply:
    monsters = await request.read(fights.choices, challenge_id)
    message_id = request.interaction.message.id if request.interaction.message else 0
    if len(monsters) > 1:
        return replace(screens.picker(monsters, challenge_id, message_id, 0), force_private=True)
    try:
        fought = await request.write(fights.accept, challenge_id, ACTIVE)
    except KnowsOnlyWait as unready:
        return _offer_attacks_to_accept(unready, challenge_id, message_id)
    with speaking(fought.language):
        return just_fought(fought)


@control(FightAction.FIGHTER_PAGE)
async def turn_page(request: Request, challenge_id: int, message_id: int, page: int) -> Reply:
    if not (monsters := await request.read(fights.choices, challenge_id)):
        raise Refusal(_("You have no monster left. Press Accept again to fight with a starter."))
    return screens.picker(monsters, challenge_id, message_id, page)


@control(FightAction.PICK_FIGHTER)
async def pick(request: Request, challenge_id: int, message_id: int, monster_id: int) -> Reply:
    try:
        fought = await request.write(fights.accept, challenge_id, monster_id)
    except KnowsOnlyWait as unready:
        offer = _offer_attacks_to_accept(unready, challenge_id, message_id)
        return replace(offer, force_private=False)  # It takes the private picker's place.
    return _announce(request, fought, message_id)


@control(FightAction.LEARN_AND_ACCEPT)
async def learn_and_accept(
    request: Request, challenge_id: int, message_id: int, monster_id: int
) -> Reply:
    fought = await request.write(fights.accept, challenge_id, monster_id, teach=True)
    return _announce(request, fought, message_id)


@control(FightAction.DECLINE)
async def decline(request: Request, challenge_id: int) -> Reply:
    return screens.declined(await request.write(fights.decline, challenge_id))


@control(FightAction.WITHDRAW)
async def withdraw(request: Request, challenge_id: int) -> Reply:
    return screens.withdrawn(await request.write(fights.withdraw, challenge_id))


async def _challenge(request: Request, opponent_id: int) -> Reply:
    try:
        return screens.challenge(await request.write(fights.challenge, opponent_id))
    except KnowsOnlyWait as unready:
        label = pgettext("button", "Learn these and challenge")
        return offer_attacks(unready, label, FightAction.LEARN_AND_CHALLENGE, opponent_id)


def _offer_attacks_to_accept(unready: KnowsOnlyWait, challenge_id: int, message_id: int) -> Reply:
    label = pgettext("button", "Learn these and fight")
    return offer_attacks(unready, label, FightAction.LEARN_AND_ACCEPT, challenge_id, message_id)


def _announce(request: Request, fought: fights.Fought, message_id: int) -> Reply:
    """Answers a private click, posts the result as a public follow-up, and closes the offer."""
    interaction = request.interaction
    with speaking(fought.language):
        closed, result = screens.accepted(fought.fight), just_fought(fought)

    async def close_the_offer(_reply_id: int | None) -> None:
        # Where the bot may not edit it, its buttons stay, and say that the challenge is over.
        if not access_for(interaction).missing:
            await request.edit_elsewhere(interaction.channel_id or 0, message_id, closed)

    return replace(screens.accepted(fought.fight), announcement=result, then=close_the_offer)
