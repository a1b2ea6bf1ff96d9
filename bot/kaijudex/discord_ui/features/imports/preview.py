"""The preview of an import, and the news of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from discord import ButtonStyle, Embed

from kaijudex.discord_ui.features.imports.questions import (
    ImportAction,
    add_roles,
    cancel_button,
    defaults_button,
)
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import MAX_OPTIONS, Button, button, menu, option
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import command, fit, mention, plain
from kaijudex.discord_ui.shared.cards import (
    AMBER,
    GREEN,
    add_list,
    add_notes,
    brief,
    brief_capitalised,
    card,
    notice,
)
from kaijudex.formats.pokedex.choices import Draft
from kaijudex.formats.pokedex.reader import PokedexReading
from kaijudex.language import _, lazy, lazy_pgettext, ngettext, pgettext
from kaijudex.rules.long_lists import some_of
from kaijudex.services.imports import PREVIEW_MINUTES, Proposal
from kaijudex.wording.imports import FIRST_SPECIES_SHOWN, art_lines, size_of, species_line
from kaijudex.wording.types import with_standard

POKEDEX_CHANGED = lazy("The Pokédex changed meanwhile, so look again.")
CHOICES_CHANGED = lazy("Your choices changed meanwhile, so look again.")

_CHANGES = {
    "added": lazy_pgettext("species", "Added: {count}"),
    "changed": lazy_pgettext("species", "Changed: {count}"),
    "removed": lazy_pgettext("species", "Removed: {count}"),
}
_NAMES_SHOWN = 4
_MAX_FIX_MENUS = 4
# With the roles and the notes, five fields of this size stay within Discord's 6,000 characters.
_FIELD_ROOM = 750
_LINE_LENGTH = 160
_add_field = partial(add_list, room=_FIELD_ROOM)


def preview(
    reading: PokedexReading, found: Proposal, file_id: int, draft: Draft, warning: str = ""
) -> Reply:
    embed = card(
        _("Not ready to import") if reading.obstacle else _("Replace this server's Pokédex?"),
        f"⚠️ {warning}" if warning else "",
        _summary(reading),
        colour=AMBER,
        footer=[
            _("Members keep their monsters"),
            ngettext(
                "Decide within {count} minute", "Decide within {count} minutes", PREVIEW_MINUTES
            ),
        ],
    )
    bad_rows = [plain(line, _LINE_LENGTH) for line in reading.bad_rows]
    _add_field(embed, _bad_rows_heading(reading), bad_rows)
    add_roles(embed, reading.layout)
    first = [
        plain(species_line(one), _LINE_LENGTH) for one in reading.species[:FIRST_SPECIES_SHOWN]
    ]
    _add_field(embed, _("The first species"), first)
    types = [with_standard(t, found.world.plays_as, brief(t)) for t in reading.types]
    if found.world.plays_as:
        hint = _("{command} can change what each plays as later.", command=command("pokedex types"))
        _add_field(embed, _("Types"), [fit(types, _FIELD_ROOM - len(hint) - 1, ", "), hint])
    else:
        _add_field(embed, _("Types"), types, ", ")
    _add_field(embed, _("Continents"), [*map(brief, reading.continents)], ", ")
    if invaders := [one.shown_name for one in reading.species if one.invader]:
        _add_field(embed, _("Invaders"), [_some_names(invaders, brief)])
    if not reading.obstacle:
        changes = vars(found.difference).items()
        _add_field(embed, _("Changes"), [_change(what, names) for what, names in changes])
        _add_art(embed, found)
    rows = [*_fix_menus(reading, file_id), _buttons(reading, found.replaces, file_id, draft)]
    return Reply(embed, rows, add_notes(embed, found.notes))


def preview_pictures(found: Proposal, file_id: int, warning: str = "") -> Reply:
    """Previews a zip that has pictures alone."""
    title = _("Add these pictures to the Pokédex?")
    embed = card(title, f"⚠️ {warning}" if warning else "", colour=AMBER)
    _add_art(embed, found)
    state = (ImportAction.IMPORT_PICTURES, file_id, found.replaces)
    accept = button(pgettext("button", "Import"), *state, style=ButtonStyle.primary)
    return Reply(embed, [[accept, cancel_button(file_id)]], add_notes(embed, found.notes))


def _add_art(embed: Embed, found: Proposal) -> None:
    lines = art_lines(found.pictured, found.pictures_replaced, found.pictures_lost)
    _add_field(embed, _("Pictures"), [plain(line, 250) for line in lines])


def _summary(reading: PokedexReading) -> str:
    if not reading.obstacle:
        # Translators: {size} is such as "30 species, 4 continents and 9 types".
        return _("The file has **{size}**.", size=size_of(reading))
    if reading.can_skip_rows:
        return _(
            "Correct these rows in the file, or leave them out and keep **{size}**.",
            size=size_of(reading),
        )
    cause = _("No row is complete.") if reading.bad_rows else plain(reading.obstacle, 200)
    return " ".join([cause, _("Check the columns, or correct the file.")])


def _bad_rows_heading(reading: PokedexReading) -> str:
    count = reading.bad_row_count
    if reading.obstacle:
        return ngettext(
            "Incomplete or conflicting: {count} row",
            "Incomplete or conflicting: {count} rows",
            count,
        )
    return ngettext("Left out: {count} row", "Left out: {count} rows", count)


def _some_names(names: Sequence[str], shown: Callable[[str], str]) -> str:
    return some_of([*map(shown, names[:_NAMES_SHOWN])], _NAMES_SHOWN, len(names))


def _change(what: str, names: Sequence[str]) -> str:
    shown = _some_names(names, brief_capitalised)
    return f"**{_CHANGES[what](count=len(names))}**" + (f" ({shown})" if names else "")


def _fix_menus(reading: PokedexReading, file_id: int) -> list[Row]:
    options = [
        option(
            typo.written,
            number,
            _("Change to {name}", name=typo.fix),
            is_chosen=typo in reading.fixed,
        )
        for number, typo in enumerate(reading.typos[: _MAX_FIX_MENUS * MAX_OPTIONS])
    ]
    menus: list[Row] = []
    for first in range(0, len(options), MAX_OPTIONS):
        some = options[first : first + MAX_OPTIONS]
        state = (ImportAction.CHOOSE_FIXES, file_id, first)
        menus.append(
            [menu(_("Choose typos to fix"), some, *state, min_values=0, max_values=len(some))]
        )
    return menus


def _buttons(reading: PokedexReading, replaces: int, file_id: int, draft: Draft) -> Row:
    buttons = []

    def import_button(label: str, fix_all: int, style: ButtonStyle) -> Button:
        state = (file_id, replaces, fix_all, draft.fingerprint)
        return button(label, ImportAction.IMPORT, *state, style=style)

    if not reading.obstacle:
        buttons.append(import_button(pgettext("button", "Import"), 0, ButtonStyle.primary))
        if reading.offers_fixes:
            label = (
                pgettext("button", "Import with all fixes")
                if reading.fixed
                else pgettext("button", "Import with fixes")
            )
            buttons.append(import_button(label, 1, ButtonStyle.success))
    elif reading.can_skip_rows:
        label = ngettext("Leave out {count} row", "Leave out {count} rows", reading.bad_row_count)
        buttons.append(button(label, ImportAction.SKIP_ROWS, file_id, style=ButtonStyle.primary))
    if reading.gaps:
        buttons.append(defaults_button(file_id))
    change = (
        pgettext("button", "Change sheet or columns")
        if reading.layout.sheets[1:]
        else pgettext("button", "Change columns")
    )
    return [*buttons, button(change, ImportAction.SHOW_ROLE, file_id, 0), cancel_button(file_id)]


def imported(pokemon: int, manager_id: int) -> Reply:
    news = ngettext(
        "{member} imported **{count} species**.",
        "{member} imported **{count} species**.",
        pokemon,
        member=mention(manager_id),
    )
    return announced(pgettext("the Pokédex", "Imported."), _("A new Pokédex"), news)


def announced(receipt: str, title: str, news: str) -> Reply:
    explore = _("Explore it with {command}.", command=command("pokedex world"))
    embed = card(title, f"{news} {explore}", colour=GREEN)
    return replace(notice(receipt), announcement=Reply(embed))
