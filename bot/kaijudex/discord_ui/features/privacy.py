"""/privacy"""

from discord import app_commands

from kaijudex.discord_ui.actions.general import GeneralAction
from kaijudex.discord_ui.features.invasion.live_board import updating_boards
from kaijudex.discord_ui.framework.delivery import ReplyMode
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.request import Request
from kaijudex.discord_ui.framework.routing import Control, SlashCommand, answered
from kaijudex.discord_ui.screens import privacy as screens
from kaijudex.discord_ui.shared.cards import notice
from kaijudex.errors import NextStep, Refusal
from kaijudex.services import admission, privacy


@app_commands.command()
@answered(ReplyMode.PRIVATE)
async def export(request: Request) -> Reply:
    """Download all that is kept about you in this server"""
    return screens.export(await request.run_slowly(privacy.export))


@app_commands.command()
@answered(ReplyMode.PRIVATE)
async def delete(request: Request) -> Reply:
    """Delete your data in this server. Asks first"""
    await request.read(admission.admit, even_if_blocked=True)
    return screens.confirm_delete(request.actor.user_id)


async def confirm_delete(request: Request, member_id: int) -> Reply:
    if member_id != request.actor.user_id:
        raise Refusal(
            "That button is another member's.", NextStep("For your own data, use", "privacy delete")
        )
    await request.write(privacy.erase)
    return updating_boards(request, notice("Your data in this server is deleted."))


COMMANDS: list[SlashCommand] = [export, delete]
CONTROLS = [Control(GeneralAction.ERASE, confirm_delete)]
