"""Previewing and confirming a change of Pokédex."""

from dataclasses import replace

from discord import ButtonStyle

from kaijudex.discord_ui.actions.general import confirmation
from kaijudex.discord_ui.actions.imports import ImportAction
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import mention, plain
from kaijudex.discord_ui.screens.common import AMBER, GREEN, SHORT_NAME, add_notes, card, notice
from kaijudex.services.pokedex.imports import PREVIEW_MINUTES, Preview
from kaijudex.wording.reports import some_of

_NAMES_SHOWN = 8


def preview(found: Preview, file_id: int, *, is_afresh: bool = False) -> Reply:
    embed = card(
        "Replace this server's Pokédex?",
        *(["⚠️ The Pokédex changed meanwhile, so look again."] if is_afresh else []),
        f"The file has **{found.size}**.",
        colour=AMBER,
        footer=["Members keep their monsters", f"Decide within {PREVIEW_MINUTES} minutes"],
    )
    for change, names in vars(found.difference).items():
        shown = [plain(name, SHORT_NAME) for name in names[:_NAMES_SHOWN]]
        embed.add_field(
            name=f"{change.title()}: {len(names):,}",
            value=some_of(shown, _NAMES_SHOWN, len(names)) or "none",
            inline=False,
        )
    state = (file_id, found.replaces)
    buttons = [button("Import", ImportAction.IMPORT, *state, 0, style=ButtonStyle.primary)]
    if found.reading.offers_fixes:
        buttons.append(
            button("Import with fixes", ImportAction.IMPORT, *state, 1, style=ButtonStyle.success)
        )
    buttons.append(button("Cancel", ImportAction.CANCEL_IMPORT, file_id))
    return Reply(embed, [buttons], add_notes(embed, found.reading.notes))


def imported(pokemon: int, manager_id: int) -> Reply:
    news = f"{mention(manager_id)} imported **{pokemon:,} Pokémon**."
    return _announced("Imported.", "A new Pokédex", news)


def confirm_reset(size: int, version: int) -> Reply:
    embed = card(
        "Go back to the bundled Pokédex?",
        f"This removes the server's own {size:,} Pokémon. "
        "To keep a copy, use `/pokedex export` first.",
        colour=AMBER,
        footer=["Members keep their monsters"],
    )
    return Reply(embed, [confirmation("Reset", ImportAction.RESET_POKEDEX, version)])


def was_reset(manager_id: int) -> Reply:
    return _announced("Reset.", "The bundled Pokédex is back", f"{mention(manager_id)} reset it.")


def _announced(receipt: str, title: str, news: str) -> Reply:
    embed = card(title, news, colour=GREEN, footer=["Explore it with /pokedex world"])
    return replace(notice(receipt), announcement=Reply(embed))
