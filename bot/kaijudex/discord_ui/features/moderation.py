"""/manage give, rename, block, unblock and reset."""

from dataclasses import replace

import discord
from discord import app_commands
from discord.app_commands import Choice

from kaijudex.actor import Actor
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, Store, control, slash_command
from kaijudex.discord_ui.framework.dispatcher import nearest_names, suggesting
from kaijudex.discord_ui.framework.text import command, mention, plain
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.discord_ui.shared.boards import updating_boards
from kaijudex.discord_ui.shared.buttons import confirmation
from kaijudex.discord_ui.shared.cards import GREEN, RED, card, notice, thumbnail
from kaijudex.discord_ui.shared.monsters import kind_line, see_button
from kaijudex.errors import Refusal
from kaijudex.language import _, lazy, pgettext
from kaijudex.services import moderation

Person = discord.Member | discord.User
"""Someone who has left the server is a plain user."""


async def _their_monsters(interaction: discord.Interaction, typed: str) -> list[Choice[str]]:
    def find(store: Store, actor: Actor, typed: str) -> dict[str, str]:
        member = interaction.namespace.member
        return (
            nearest_names(moderation.monsters_of(store, actor, member.id), typed) if member else {}
        )

    return await suggesting(find)(interaction, typed)


@slash_command("manage give", ReplyMode.PERSONAL)
@app_commands.describe(member="Who gets it", species="Its species", shiny="Make it shiny")
@app_commands.autocomplete(species=autocomplete.pokemon)
async def give(request: Request, member: Person, species: str, shiny: bool = False) -> Reply:
    """Give a member a monster of any species"""
    actor = request.actor
    if member.bot or not (isinstance(member, discord.Member) or member.id == actor.user_id):
        raise Refusal(
            _("Only a person in this server can be given a monster. Choose another member.")
        )
    gift = await request.write(moderation.give, member.id, species, is_shiny=shiny)
    name, is_quiet = plain(gift.species.shown_name), actor.admission.is_quiet
    title = _("A gift: a shiny {name}!", name=name) if shiny else _("A gift: {name}!", name=name)
    news = lazy("{manager} gives it to {member}. It counts as caught.")
    giver, taker = mention(actor.user_id), mention(member.id)
    lines = [kind_line(gift.monster), news(manager=giver, member=taker)]
    if is_quiet:
        lines.append(_("This server is quiet, so only you see this. Tell them yourself."))
    embed = card(f"🎁 {title}", *lines, colour=GREEN)
    reply = Reply(embed, thumbnail=thumbnail(gift.monster.look))
    return reply if is_quiet else replace(reply, rows=[[see_button(gift.monster)]], ping=member.id)


@slash_command("manage rename", ReplyMode.PRIVATE)
@app_commands.describe(
    member="Its owner", monster="A name that they use or have used", name="Its new name"
)
@app_commands.autocomplete(monster=_their_monsters)
async def rename(request: Request, member: Person, monster: str, name: str) -> Reply:
    """Rename a member's monster, in history too"""
    renamed = await request.write(moderation.rename, member.id, monster, name)
    news = lazy(
        "{member}'s monster is now **{name}**, in history and "
        "in any open game too. Messages already posted stay as they are."
    )
    return updating_boards(request, notice(news(member=mention(member.id), name=plain(renamed))))


@slash_command("manage block", ReplyMode.PRIVATE)
@app_commands.describe(member="Whom to block")
async def block(request: Request, member: Person) -> Reply:
    """Stop a member's commands and buttons, and take them off the leaderboard"""
    is_a_manager = (
        isinstance(member, discord.Member)
        and (member.resolved_permissions or member.guild_permissions).manage_guild
    )
    await request.write(moderation.block, member.id, is_a_manager=is_a_manager)
    return notice(
        _(
            "{member} is blocked, and off the leaderboard. They keep their monsters, "
            "and can use only {export} and {delete}. Lift the block with {unblock}.",
            member=mention(member.id),
            export=command("privacy export"),
            delete=command("privacy delete"),
            unblock=command("manage unblock"),
        )
    )


@slash_command("manage unblock", ReplyMode.PRIVATE)
@app_commands.describe(member="Whom to let back in")
async def unblock(request: Request, member: Person) -> Reply:
    """Let a blocked member play again"""
    await request.write(moderation.unblock, member.id)
    return notice(_("{member} can play again.", member=mention(member.id)))


@slash_command("manage reset", ReplyMode.PRIVATE)
@app_commands.describe(member="Whom to reset")
async def reset(request: Request, member: Person) -> Reply:
    """Clear a member's monsters and scores. Asks first"""
    moderation.require_permission(request.actor)
    cost = lazy("{member}'s monsters, catches and scores go for good. History stays.")
    embed = card(_("Reset this member?"), cost(member=mention(member.id)), colour=RED)
    return Reply(embed, [confirmation(pgettext("button", "Reset"), confirm_reset, member.id)])


@control("manage.reset")
async def confirm_reset(request: Request, member_id: int) -> Reply:
    await request.write(moderation.reset, member_id)
    news = _("{member} starts afresh, with no monsters or scores.", member=mention(member_id))
    return notice(news)
