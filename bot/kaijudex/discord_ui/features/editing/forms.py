"""The forms that add or change a species, and what was typed into them."""

from collections.abc import Mapping, Sequence

import discord

from kaijudex.discord_ui.features.editing.screens import EditAction
from kaijudex.discord_ui.framework.controls import FormField, form
from kaijudex.discord_ui.framework.text import length
from kaijudex.discord_ui.shared.buttons import meaning_of
from kaijudex.formats.pokedex.fields import YES, texts_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.language import _
from kaijudex.rules.names import identity
from kaijudex.rules.species import BODY_NAMES, MAX_DESCRIPTION_LENGTH, Rarity
from kaijudex.services.pokedex.editing import Editable
from kaijudex.wording.types import rarity_name, type_name


def add_form(name: str) -> discord.ui.Modal:
    return form(_("Add a species"), _filled(_basic_fields(), {Role.NAME: name}), EditAction.ADD)


def edit_form(found: Editable, part: int) -> discord.ui.Modal:
    """`part` is the number in the editor's button: basics, details or traits."""
    part_fields = meaning_of(part, (_basic_fields, _detail_fields, _trait_fields))
    texts = texts_of(found.species)
    for (role, stored), shown in _form_words().items():
        if texts[role] == stored:
            texts[role] = shown
    fields = _filled(part_fields(), texts)
    return form(
        _("Edit {name}", name=found.species.shown_name), fields, EditAction.SAVE, *found.reference
    )


def _form_words() -> dict[tuple[Role, str], str]:
    """The stored values that a form shows, and takes back, in the reader's language."""
    rarities = {(Role.RARITY, rarity.value): rarity_name(rarity) for rarity in Rarity}
    return {**rarities, (Role.INVADER, YES): _("Yes")}


def texts_from(typed: Mapping[str, str]) -> dict[Role, str]:
    texts = {role: typed[role] for role in Role if role in typed}
    for (role, stored), shown in _form_words().items():
        if identity(texts.get(role, "")) == identity(shown):
            texts[role] = stored
    return texts


def _basic_fields() -> list[FormField]:
    with_commas, if_different = _("With commas between them"), _("If it differs from the name")
    return [
        FormField(Role.NAME, Role.NAME.heading, hint=_("Catches and monsters follow a new name")),
        FormField(Role.SHOWN_AS, Role.SHOWN_AS.heading, hint=if_different, is_required=False),
        FormField(Role.TYPE, Role.TYPE.heading, placeholder=type_name("fire")),
        FormField(Role.SECOND_TYPE, Role.SECOND_TYPE.heading, is_required=False),
        FormField(Role.CONTINENT, _("Continents"), hint=with_commas, is_long=True),
    ]


def _detail_fields() -> list[FormField]:
    room = _("Up to {limit} characters", limit=MAX_DESCRIPTION_LENGTH)
    fields = (
        (Role.RARITY, ", ".join(map(rarity_name, Rarity))),
        (Role.DESCRIPTION, room),
        (Role.PICTURE, _("An https address")),
        (Role.EVOLVES_INTO, _("With commas between them")),
    )
    return [
        FormField(
            role, role.heading, hint=hint, is_required=False, is_long=role is Role.DESCRIPTION
        )
        for role, hint in fields
    ]


def _trait_fields() -> list[FormField]:
    fields = (
        (Role.BODY, ", ".join(BODY_NAMES)),
        (Role.COLOUR, _("A CSS name such as teal, or #rrggbb")),
        (Role.INVADER, _("Yes, if it invades this server")),
    )
    return [FormField(role, role.heading, hint=hint, is_required=False) for role, hint in fields]


def _filled(fields: Sequence[FormField], texts: Mapping[Role, str]) -> list[FormField]:
    """A list too long for a form is left off it, and so stays as it is."""
    filled = (field._replace(value=texts.get(Role(field.name), "")) for field in fields)
    return [field for field in filled if length(field.value) <= field.max_length]
