"""A manager's view of one species, and the forms that change it."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

import discord
from discord import ButtonStyle

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import FormField, button, form
from kaijudex.discord_ui.framework.text import FIELD, GAP, clip, fit, length, plain
from kaijudex.discord_ui.shared.buttons import confirmation
from kaijudex.discord_ui.shared.cards import (
    AMBER,
    BLUE,
    GREEN,
    add_notes,
    card,
    notice,
    short,
    type_label,
)
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.formats.pokedex.cells import text_of
from kaijudex.formats.pokedex.fields import texts_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.language import _, pgettext
from kaijudex.rules.names import MAX_NAME_LENGTH
from kaijudex.rules.species import BODY_NAMES, MAX_DESCRIPTION_LENGTH, Rarity, Species
from kaijudex.services.pokedex.editing import Editable, SpeciesEdit, Unknown
from kaijudex.wording.pokedex import AFTER_A_REMOVAL, edit_report

_BASICS = (
    FormField(Role.NAME, "Name", hint="Catches and monsters follow a new name"),
    FormField(Role.SHOWN_AS, "Shown as", hint="If it differs from the name", is_required=False),
    FormField(Role.TYPE, "Type", placeholder="Fire"),
    FormField(Role.SECOND_TYPE, "Second type", is_required=False),
    FormField(Role.CONTINENT, "Continents", hint="With commas between them", is_long=True),
)
_DETAILS = (
    FormField(Role.RARITY, "Rarity", hint=", ".join(Rarity).capitalize(), is_required=False),
    FormField(
        Role.DESCRIPTION,
        "Description",
        hint=f"Up to {MAX_DESCRIPTION_LENGTH} characters",
        is_required=False,
        is_long=True,
    ),
    FormField(Role.PICTURE, "Picture", hint="An https address", is_required=False),
    FormField(
        Role.EVOLVES_INTO, "Evolves into", hint="With commas between them", is_required=False
    ),
)
_NOT_SET = "*not set*"


class EditAction(StrEnum):
    EDIT = "pokedex.edit"
    OPEN_FORM = "pokedex.form"
    SAVE = "pokedex.save"
    OPEN_ADD_FORM = "pokedex.new"
    ADD = "pokedex.add"
    ASK_TO_REMOVE = "pokedex.ask_remove"
    REMOVE = "pokedex.remove"


def editor(found: Editable, *news: str, notes: Sequence[str] = ()) -> Reply:
    species = found.species
    embed = card(f"Edit {plain(species.shown_name)}", *news, colour=GREEN if news else BLUE)
    basics = {
        "Name": plain(species.name),
        "Shown as": plain(species.shown_name),
        "Types": type_label(*species.types),
        "Continents": fit(list(map(short, species.continents)), 350, ", "),
    }
    details = {
        "Rarity": species.rarity.title(),
        "Description": plain(species.description or "", 200),
        "Picture": plain(species.picture or "", 60),
        "Evolves into": fit(list(map(short, species.evolves_into)), 300, ", "),
    }
    traits = {
        pgettext("role", "Body"): species.body or "",
        pgettext("role", "Colour"): species.colour or "",
        pgettext("role", "Invader"): _("Yes") if species.invader else _("No"),
    }
    for name, values in (("Basics", basics), ("Details", details), (_("Traits"), traits)):
        lines = [f"**{label}:** {value or _NOT_SET}" for label, value in values.items()]
        embed.add_field(name=name, value=fit(lines, FIELD), inline=False)
    buttons = [
        button("Edit basics", EditAction.OPEN_FORM, *found.reference, 0, style=ButtonStyle.primary),
        button("Edit details", EditAction.OPEN_FORM, *found.reference, 1),
        button(pgettext("button", "Edit traits"), EditAction.OPEN_FORM, *found.reference, 2),
        button("Remove", EditAction.ASK_TO_REMOVE, *found.reference, style=ButtonStyle.danger),
    ]
    return Reply(embed, [buttons], add_notes(embed, notes), thumbnail=thumbnail(found.look))


def saved(edit: SpeciesEdit) -> Reply:
    news = plain(edit_report(edit.before, edit.after.species), 200)
    return editor(edit.after, f"✅ {news}", notes=edit.notes)


def offer_to_add(unknown: Unknown) -> Reply:
    question = "Add it, or edit one that is spelt nearly the same." if unknown.near_misses else ""
    embed = card("Not in this Pokédex", question, colour=AMBER)
    # A button's id has no room for a name, so `offered_name` reads it back from here.
    embed.set_author(name=clip(text_of(unknown.typed), 2 * MAX_NAME_LENGTH) or GAP)
    add = button("Add it", EditAction.OPEN_ADD_FORM, style=ButtonStyle.primary)
    near = [
        button(f"Edit {one.species.shown_name}", EditAction.EDIT, *one.reference)
        for one in unknown.near_misses
    ]
    return Reply(embed, [[add, *near]])


def offered_name(message: discord.Message | None) -> str:
    return text_of(message.embeds[0].author.name or "") if message and message.embeds else ""


def add_form(name: str) -> discord.ui.Modal:
    return form(_("Add a species"), _filled(_BASICS, {Role.NAME: name}), EditAction.ADD)


def edit_form(found: Editable, part: int) -> discord.ui.Modal:
    parts = {0: _BASICS, 2: _trait_fields()}
    fields = _filled(parts.get(part, _DETAILS), texts_of(found.species))
    return form(f"Edit {found.species.shown_name}", fields, EditAction.SAVE, *found.reference)


def confirm_removal(found: Editable) -> Reply:
    title = f"Remove {plain(found.species.shown_name)} from the Pokédex?"
    buttons = confirmation("Remove", EditAction.REMOVE, *found.reference)
    embed = card(title, AFTER_A_REMOVAL, colour=AMBER)
    return Reply(embed, [buttons], thumbnail=thumbnail(found.look))


def removed(species: Species) -> Reply:
    return notice(f"Removed **{plain(species.shown_name)}**. {AFTER_A_REMOVAL}")


def _trait_fields() -> list[FormField]:
    fields = (
        (Role.BODY, pgettext("role", "Body"), ", ".join(BODY_NAMES)),
        (Role.COLOUR, pgettext("role", "Colour"), _("A CSS name such as teal, or #rrggbb")),
        (Role.INVADER, pgettext("role", "Invader"), _("Yes, if it invades this server")),
    )
    return [FormField(role, label, hint=hint, is_required=False) for role, label, hint in fields]


def _filled(fields: Sequence[FormField], texts: Mapping[Role, str]) -> list[FormField]:
    """A list too long for a form is left off it, and so stays as it is."""
    filled = (field._replace(value=texts.get(Role(field.name), "")) for field in fields)
    return [field for field in filled if length(field.value) <= field.max_length]
