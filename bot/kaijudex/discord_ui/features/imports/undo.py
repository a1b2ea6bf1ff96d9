"""/pokedex undo."""

from kaijudex.discord_ui.features.imports.preview import add_changes, announced
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.text import mention
from kaijudex.discord_ui.shared.buttons import SharedAction, confirmation
from kaijudex.discord_ui.shared.cards import AMBER, card
from kaijudex.language import _, pgettext
from kaijudex.services import undo
from kaijudex.wording.imports import undo_summary


@slash_command("pokedex undo", ReplyMode.PRIVATE)
@control(SharedAction.UNDO)
async def ask_to_undo(request: Request) -> Reply:
    """Take back the latest import, reset or removal. Needs Manage Server"""
    change, kept_id = await request.run_slowly(undo.preview)
    embed = card(
        _("Put the earlier Pokédex back?"),
        undo_summary(change.world),
        colour=AMBER,
        footer=[_("Members keep their monsters"), _("A second undo takes this back")],
    )
    add_changes(embed, _("Changes"), change)
    label = pgettext("button", "Put it back")
    return Reply(embed, [confirmation(label, confirm_undo, kept_id, change.replaces)])


@control("import.undo_confirmed")
async def confirm_undo(request: Request, kept_id: int, replaces: int) -> Reply:
    await request.run_slowly(undo.apply, kept_id, replaces)
    news = _("{member} put it back.", member=mention(request.actor.user_id))
    return announced(pgettext("the Pokédex", "Undone."), _("The earlier Pokédex is back"), news)
