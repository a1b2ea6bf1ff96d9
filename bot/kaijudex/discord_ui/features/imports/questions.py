"""What a file leaves open: whether a row is its header, and what fills its gaps."""

import discord
from discord import ButtonStyle

from kaijudex.discord_ui.features.imports.ids import ImportAction
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import Button, FormField, button, form
from kaijudex.discord_ui.framework.text import command, plain
from kaijudex.discord_ui.shared.cards import AMBER, card
from kaijudex.formats.pokedex.choices import USUAL_DEFAULTS, Draft
from kaijudex.formats.pokedex.reader import TO_BATTLE
from kaijudex.formats.pokedex.roles import Role
from kaijudex.language import _, pgettext
from kaijudex.rules.names import MAX_NAME_LENGTH

NO_HEADER = 0


def ask_about_header(file_id: int, row: int, start: str) -> Reply:
    number, action = str(row), ImportAction.CHOOSE_HEADER_ROW
    embed = card(
        _("Is row {number} a header?", number=number),
        f"**{plain(start)}**",
        _("If it is not, it becomes a species."),
        colour=AMBER,
    )
    yes, no = pgettext("button", "It is a header"), pgettext("button", "It is a species")
    buttons = [
        button(yes, action, file_id, row, style=ButtonStyle.primary),
        button(no, action, file_id, NO_HEADER),
        cancel_button(file_id),
    ]
    return Reply(embed, [buttons])


def ask_about_names(file_id: int) -> Reply:
    embed = card(
        _("Are these species?"),
        _("That looks like a battle file, with one name a line."),
        TO_BATTLE.sentence(command(TO_BATTLE.command)),
        _("To import the names as species, give them all a type and a place."),
        colour=AMBER,
    )
    label = pgettext("button", "Give a type and a place")
    give = button(label, ImportAction.OPEN_DEFAULTS, file_id, style=ButtonStyle.primary)
    return Reply(embed, [[give, cancel_button(file_id)]])


def defaults_form(draft: Draft, file_id: int) -> discord.ui.Modal:
    texts = {
        Role.TYPE: (_("Default type"), _("For every species that has no type")),
        Role.CONTINENT: (_("Default place"), _("For every species that has no place")),
    }
    # Only a standard type's English name is stored as that type.
    usuals = USUAL_DEFAULTS | {Role.CONTINENT: pgettext("a continent's name", "Everywhere")}
    fields = [
        FormField(
            role,
            label,
            draft.choices.defaults.get(role, "" if role in draft.layout.filled else usuals[role]),
            hint,
            placeholder=usuals[role],
            is_required=False,
            max_length=MAX_NAME_LENGTH,
        )
        for role, (label, hint) in texts.items()
    ]
    # Translators: at most 45 characters.
    return form(_("Fill what the file leaves empty"), fields, ImportAction.SET_DEFAULTS, file_id)


def defaults_button(file_id: int) -> Button:
    return button(pgettext("button", "Default type or place"), ImportAction.OPEN_DEFAULTS, file_id)


def cancel_button(file_id: int) -> Button:
    return button(pgettext("button", "Cancel"), ImportAction.CANCEL_IMPORT, file_id)
