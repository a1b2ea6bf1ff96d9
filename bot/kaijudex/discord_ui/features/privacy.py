"""/privacy"""

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.reply import File
from kaijudex.discord_ui.shared.boards import updating_boards
from kaijudex.discord_ui.shared.buttons import confirmation
from kaijudex.discord_ui.shared.cards import RED, card, notice
from kaijudex.errors import NextStep, Refusal
from kaijudex.formats.limits import MIB
from kaijudex.language import _, lazy, ngettext, pgettext
from kaijudex.services import privacy

_MAX_EXPORT_BYTES = 100 * MIB


@slash_command("privacy export", ReplyMode.PRIVATE)
async def export(request: Request) -> Reply:
    """Download all that is kept about you in this server"""
    data = await request.run_slowly(privacy.export, _MAX_EXPORT_BYTES)
    embed = card(
        _("Your data in this server"),
        _("The file holds all that I keep about you here. To remove it, use `/privacy delete`."),
    )
    return Reply(embed, files=[File("kaijudex-data.json", data)])


@slash_command("privacy delete", ReplyMode.PRIVATE)
async def delete(request: Request) -> Reply:
    """Delete your data in this server. Asks first"""
    days = await request.read(privacy.days_in_backups)
    in_backups = ngettext(
        "A copy stays in the daily backups for {count} day.",
        "A copy stays in the daily backups for {count} days.",
        days,
    )
    embed = card(
        _("Delete your data in this server?"),
        _(
            "Your monsters, catches, scores and uploaded battles go for good. "
            "Fights and invasions that you shared stay, without your name."
        ),
        in_backups if days else "",
        _("A copy made for an upgrade stays for about a week.") if days else "",
        _("Any other backup stays until the bot's host deletes it."),
        colour=RED,
        footer=[_("Today's limits are not reset"), _("Get a copy first with /privacy export")],
    )
    label = pgettext("button", "Delete my data")
    return Reply(embed, [confirmation(label, confirm_delete, request.actor.user_id)])


@control("privacy.delete")
async def confirm_delete(request: Request, member_id: int) -> Reply:
    if member_id != request.actor.user_id:
        raise Refusal(
            _("That button is another member's."),
            NextStep(lazy("For your own data, use {command}."), "privacy delete"),
        )
    await request.write(privacy.erase)
    return updating_boards(request, notice(_("Your data in this server is deleted.")))
