"""/pokedex reset."""

from kaijudex.discord_ui.features.imports.ids import ImportAction
from kaijudex.discord_ui.features.imports.preview import announced
from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.text import command, mention
from kaijudex.discord_ui.shared.buttons import confirmation
from kaijudex.discord_ui.shared.cards import AMBER, card
from kaijudex.language import _, ngettext, pgettext
from kaijudex.services.pokedex import art, replacing
from kaijudex.wording.imports import art_lost


@slash_command("pokedex reset", ReplyMode.PRIVATE)
async def reset(request: Request) -> Reply:
    """Go back to the bundled Pokédex. Needs Manage Server"""
    size, version = await request.read(replacing.own_pokedex)
    pictures = await request.read(art.count)
    embed = card(
        _("Go back to the bundled Pokédex?"),
        ngettext(
            "This removes the server's own {count} species. To keep a copy, use {command} first.",
            "This removes the server's own {count} species. To keep a copy, use {command} first.",
            size,
            command=command("pokedex export") + (" `art:True`" if pictures else ""),
        ),
        f"⚠️ {art_lost(pictures)}" if pictures else "",
        colour=AMBER,
        footer=[_("Members keep their monsters")],
    )
    return Reply(
        embed, [confirmation(pgettext("button", "Reset"), ImportAction.RESET_POKEDEX, version)]
    )


@control(ImportAction.RESET_POKEDEX)
async def confirm_reset(request: Request, replaces: int) -> Reply:
    await request.run_slowly(replacing.reset, replaces)
    news = _("{member} reset the Pokédex.", member=mention(request.actor.user_id))
    return announced(pgettext("the Pokédex", "Reset."), _("The bundled Pokédex is back"), news)
