"""/help, and the Cancel button of every confirmation."""

from discord import app_commands

from kaijudex.discord_ui.actions.general import GeneralAction
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens.guide import guide
from kaijudex.discord_ui.shared.cards import notice
from kaijudex.services import admission


@app_commands.command()
@answered(ReplyMode.PRIVATE)
async def help(request: Request) -> Reply:
    """What Kaijudex can do"""
    return guide(is_manager=request.actor.is_manager)


async def cancel(request: Request) -> Reply:
    await request.read(admission.admit, even_if_blocked=True)
    return notice("Cancelled. Nothing was changed.")


COMMANDS: list[SlashCommand] = [help]
CONTROLS = [Control(GeneralAction.CANCEL, cancel)]
