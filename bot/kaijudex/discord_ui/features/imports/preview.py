"""The preview of an import, and the news of it."""

from dataclasses import replace
from functools import partial
from itertools import chain, islice

from discord import ButtonStyle, Embed

from kaijudex.discord_ui.features.imports import questions
from kaijudex.discord_ui.features.imports.questions import ImportAction, cancel_button
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import (
    MAX_BUTTONS_IN_A_ROW,
    MAX_OPTIONS,
    button,
    menu,
    option,
)
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import clip, command, fit, length, plain
from kaijudex.discord_ui.shared import cards
from kaijudex.discord_ui.shared.buttons import undo_button
from kaijudex.formats.pokedex.choices import Draft
from kaijudex.formats.pokedex.reader import PokedexReading
from kaijudex.language import _, lazy, ngettext, pgettext
from kaijudex.rules.names import fingerprint, identity
from kaijudex.rules.showing import some_of
from kaijudex.rules.world import Change
from kaijudex.services.imports import PREVIEW_MINUTES, Proposal
from kaijudex.wording import imports
from kaijudex.wording.types import with_standard

POKEDEX_CHANGED = lazy("The Pokédex changed meanwhile, so look again.")
CHOICES_CHANGED = lazy("Your choices changed meanwhile, so look again.")

_NAMES_SHOWN = 4
_MAX_ROWS = 5
# These keep a preview, with its notes, within Discord's 6,000 characters.
_ROOM_BEFORE_CONTENTS = 3000
_FIELD_ROOM = 600
_LINE_LENGTH = 160
_add_field = partial(cards.add_list, room=_FIELD_ROOM)


def preview(
    reading: PokedexReading, found: Proposal, file_id: int, draft: Draft, warning: str = ""
) -> Reply:
    embed = cards.card(
        _title(reading, found),
        f"⚠️ {warning}" if warning else "",
        _summary(reading),
        _add_or_replace(found) if found.difference.removed and not reading.obstacle else "",
        colour=cards.AMBER,
        footer=[
            _("Members keep their monsters"),
            ngettext(
                "Decide within {count} minute", "Decide within {count} minutes", PREVIEW_MINUTES
            ),
        ],
    )
    bad_rows = [plain(line, _LINE_LENGTH) for line in reading.bad_rows]
    _add_field(embed, _bad_rows_heading(reading), bad_rows)
    if not reading.obstacle:
        if found.likely_renames:
            hint = _("A renamed species keeps its picture, and members' catches and monsters.")
            pairs = f"**{imports.arrows(found.likely_renames, cards.brief)}**"
            _add_field(embed, _("Are these new names?"), [pairs, hint])
        add_changes(embed, _("If you replace") if found.difference.removed else _("Changes"), found)
        _add_art(embed, found)
    # A manager who revises their own sheet knows what is in it, and how it is read.
    is_new = found.old.is_bundled or 2 * len(found.difference.added) > len(reading.species)
    if is_new or reading.obstacle or draft.choices.columns or not reading.layout.has_header:
        questions.add_roles(embed, reading.layout, " · ")
    _add_types(embed, reading, found)
    if is_new and len(embed) <= _ROOM_BEFORE_CONTENTS:
        _add_contents(embed, reading)
    rows = [] if reading.obstacle else [_rename_menu(found, file_id), _type_menu(found, file_id)]
    decisions, others = _decisions(reading, found, file_id, draft), _others(reading, found, file_id)
    fit_one_row = len(decisions) + len(others) <= MAX_BUTTONS_IN_A_ROW
    rows += [[*decisions, *others]] if fit_one_row else [decisions, others]
    rows = [row for row in rows if row]
    rows[:0] = _fix_menus(reading, file_id)[: _MAX_ROWS - len(rows)]
    return Reply(embed, rows, cards.add_notes(embed, found.notes))


def _title(reading: PokedexReading, found: Proposal) -> str:
    if reading.obstacle:
        return _("Not ready to import")
    if found.removes_most:
        return _("Add to this server's Pokédex, or replace it?")
    return _("Replace this server's Pokédex?")


def _add_or_replace(found: Proposal) -> str:
    return ngettext(
        "**Add** keeps the {count} species that the file lacks. **Replace** removes it.",
        "**Add** keeps the {count} species that the file lacks. **Replace** removes them.",
        len(found.difference.removed),
    )


def add_changes(embed: Embed, heading: str, change: Change) -> None:
    noticed = [f"⚠️ {plain(line, 250)}" for line in imports.what_members_notice(change)]
    cards.add_list(
        embed, heading, [*noticed, *imports.change_lines(change, "**{}**", cards.brief_capitalised)]
    )


def _add_types(embed: Embed, reading: PokedexReading, found: Proposal) -> None:
    """Lists the own types that are new or that the manager changed, or in a new world, all."""
    types = []
    for type in dict.fromkeys([*found.arbitrary_types, *reading.types, *found.world.types]):
        key = identity(type)
        if found.old.is_bundled or found.old.plays_as.get(key) != found.world.plays_as.get(key):
            mark = "🎲 " if type in found.arbitrary_types else ""
            types.append(mark + with_standard(type, found.world.plays_as, cards.brief(type)))
    hint = [_("🎲 marks my own pick, which you can change below.")] if found.arbitrary_types else []
    if types:
        room = _FIELD_ROOM - sum(map(length, hint)) - 1
        _add_field(embed, _("Types"), [fit(types, room, ", "), *hint])


def _add_contents(embed: Embed, reading: PokedexReading) -> None:
    first = reading.species[: imports.FIRST_SPECIES_SHOWN]
    _add_field(
        embed, _("The first species"), [plain(imports.species_line(s), _LINE_LENGTH) for s in first]
    )
    _add_field(embed, _("Continents"), [*map(cards.brief, reading.continents)], ", ")
    if invaders := [one.shown_name for one in reading.species if one.invader]:
        _add_field(embed, _("Invaders"), [some_of([*map(cards.brief, invaders)], _NAMES_SHOWN)])


def preview_pictures(found: Proposal, file_id: int, warning: str = "") -> Reply:
    """Previews a zip that has pictures alone."""
    title = _("Add these pictures to the Pokédex?")
    embed = cards.card(title, f"⚠️ {warning}" if warning else "", colour=cards.AMBER)
    _add_art(embed, found)
    state = (ImportAction.IMPORT_PICTURES, file_id, found.replaces)
    accept = button(pgettext("button", "Import"), *state, style=ButtonStyle.primary)
    return Reply(embed, [[accept, cancel_button(file_id)]], cards.add_notes(embed, found.notes))


def _add_art(embed: Embed, found: Proposal) -> None:
    lines = imports.art_lines(found.pictured, found.pictures_replaced, found.pictures_back)
    _add_field(embed, _("Pictures"), [plain(line, 250) for line in lines])


def _summary(reading: PokedexReading) -> str:
    if not reading.obstacle:
        # Translators: {size} is such as "30 species, 4 continents and 9 types".
        return _("The file has **{size}**.", size=imports.size_of(reading))
    if reading.can_skip_rows:
        return _(
            "Correct these rows in the file, or leave them out and keep **{size}**.",
            size=imports.size_of(reading),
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


def _fix_menus(reading: PokedexReading, file_id: int) -> list[Row]:
    options = [
        option(
            typo.written,
            number,
            _("Change to {name}", name=typo.fix),
            is_chosen=typo in reading.fixed,
        )
        for number, typo in enumerate(reading.typos[: _MAX_ROWS * MAX_OPTIONS])
    ]
    menus: list[Row] = []
    for first in range(0, len(options), MAX_OPTIONS):
        some = options[first : first + MAX_OPTIONS]
        state = (ImportAction.CHOOSE_FIXES, file_id, first)
        menus.append(
            [menu(_("Choose typos to fix"), some, *state, min_values=0, max_values=len(some))]
        )
    return menus


def renames_in_menu(found: Proposal) -> dict[int, tuple[str, str]]:
    """Returns the first of the chosen and the likely renames, by the number of their options."""
    pairs = islice(chain(found.renames.items(), found.likely_renames.items()), MAX_OPTIONS)
    return {fingerprint(f"{old}={new}"): (old, new) for old, new in pairs}


def _rename_menu(found: Proposal, file_id: int) -> Row:
    options = [
        option(f"{clip(old, 48)} → {new}", number, is_chosen=old in found.renames)
        for number, (old, new) in renames_in_menu(found).items()
    ]
    if not options:
        return []
    state = (ImportAction.CHOOSE_RENAMES, file_id)
    return [menu(_("Choose the new names"), options, *state, min_values=0, max_values=len(options))]


def _type_menu(found: Proposal, file_id: int) -> Row:
    """Offers the own types, the arbitrary ones first, if any is new."""
    world = found.world
    if world.plays_as.keys() <= found.old.plays_as.keys():
        return []
    own = [t for t in world.types if identity(t) in world.plays_as]
    options = [
        option(with_standard(type, world.plays_as, clip(type, 60)), fingerprint(type))
        for type in list(dict.fromkeys([*found.arbitrary_types, *own]))[:MAX_OPTIONS]
    ]
    return [menu(_("Change what a type plays as"), options, ImportAction.SHOW_TYPE, file_id)]


def _decisions(reading: PokedexReading, found: Proposal, file_id: int, draft: Draft) -> Row:
    """Makes the buttons that go on, with the safest one first."""
    buttons = []
    if not reading.obstacle:
        state = (file_id, found.replaces)
        label = pgettext("button", "Replace")
        buttons.append(button(label, ImportAction.IMPORT, *state, 0, draft.fingerprint))
        if reading.offers_fixes:
            label = (
                pgettext("button", "Replace with all fixes")
                if reading.fixed
                else pgettext("button", "Replace with fixes")
            )
            buttons.append(button(label, ImportAction.IMPORT, *state, 1, draft.fingerprint))
        if found.likely_renames:
            label = pgettext("button", "Yes, rename")
            buttons.insert(0, button(label, ImportAction.ACCEPT_RENAMES, file_id))
        if found.difference.removed:
            add = button(pgettext("button", "Add"), ImportAction.ADD, *state, draft.fingerprint)
            buttons.insert(0 if found.removes_most else len(buttons), add)
    elif reading.can_skip_rows:
        label = ngettext("Leave out {count} row", "Leave out {count} rows", reading.bad_row_count)
        buttons.append(button(label, ImportAction.SKIP_ROWS, file_id))
    if buttons:
        buttons[0].style = ButtonStyle.primary
    return buttons


def _others(reading: PokedexReading, found: Proposal, file_id: int) -> Row:
    buttons = []
    if found.difference.removed and found.difference.added and not reading.obstacle:
        buttons.append(button(_("Rename a species"), questions.open_pair, file_id))
    if reading.gaps:
        buttons.append(questions.defaults_button(file_id))
    change = (
        pgettext("button", "Change sheet or columns")
        if reading.layout.sheets[1:]
        else pgettext("button", "Change columns")
    )
    return [*buttons, button(change, questions.show_role, file_id, 0), cancel_button(file_id)]


def announced(receipt: str, title: str, news: str) -> Reply:
    explore = _("Explore it with {command}.", command=command("pokedex world"))
    embed = cards.card(title, f"{news} {explore}", colour=cards.GREEN)
    return replace(cards.notice(receipt, [undo_button()]), announcement=Reply(embed))
