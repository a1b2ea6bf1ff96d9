"""A manager's view of one species."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

import discord
from discord import ButtonStyle

from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import button
from kaijudex.discord_ui.framework.text import GAP, clip, fit, plain
from kaijudex.discord_ui.shared.buttons import confirmation
from kaijudex.discord_ui.shared.cards import (
    AMBER,
    BLUE,
    GREEN,
    add_list,
    add_notes,
    card,
    notice,
    short,
    type_label,
)
from kaijudex.discord_ui.shared.portraits import thumbnail
from kaijudex.formats.pokedex.cells import text_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.language import _, pgettext
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.names import MAX_NAME_LENGTH
from kaijudex.rules.species import Species, capitalised
from kaijudex.services.pokedex.editing import Editable, SpeciesEdit, Unknown
from kaijudex.wording.imports import art_lost
from kaijudex.wording.pokedex import after_a_removal, edit_report
from kaijudex.wording.types import rarity_name

_MAX_FIXES = 4


class EditAction(StrEnum):
    EDIT = "pokedex.edit"
    OPEN_FORM = "pokedex.form"
    SAVE = "pokedex.save"
    FIX_TYPO = "pokedex.fix_typo"
    OPEN_ADD_FORM = "pokedex.new"
    ADD = "pokedex.add"
    ASK_TO_REMOVE = "pokedex.ask_remove"
    REMOVE_PICTURE = "pokedex.remove_picture"
    REMOVE = "pokedex.remove"


def editor(found: Editable, *news: str, notes: Sequence[str] = ()) -> Reply:
    species = found.species
    embed = card(
        _("Edit {name}", name=plain(species.shown_name)), *news, colour=GREEN if news else BLUE
    )
    basics = {
        Role.NAME.heading: plain(species.name),
        Role.SHOWN_AS.heading: plain(species.shown_name),
        _("Types"): type_label(*species.types),
        _("Continents"): fit(list(map(short, species.continents)), 350, ", "),
    }
    details = {
        Role.RARITY.heading: rarity_name(species.rarity),
        Role.DESCRIPTION.heading: plain(species.description or "", 200),
        Role.PICTURE.heading: pgettext("picture", "Uploaded")
        if found.look.art
        else plain(species.picture or "", 60),
        Role.EVOLVES_INTO.heading: fit(list(map(short, species.evolves_into)), 300, ", "),
    }
    traits = {
        Role.BODY.heading: species.body or "",
        Role.COLOUR.heading: species.colour or "",
        Role.INVADER.heading: _("Yes") if species.invader else _("No"),
    }
    for name, values in (
        (pgettext("of a species", "Basics"), basics),
        (pgettext("of a species", "Details"), details),
        (pgettext("of a species", "Traits"), traits),
    ):
        lines = [
            _("**{label}:** {value}", label=label, value=value or _("*not set*"))
            for label, value in values.items()
        ]
        add_list(embed, name, lines)
    opens = (EditAction.OPEN_FORM, *found.reference)
    buttons = [
        button(pgettext("button", "Edit basics"), *opens, 0, style=ButtonStyle.primary),
        button(pgettext("button", "Edit details"), *opens, 1),
        button(pgettext("button", "Edit traits"), *opens, 2),
    ]
    if found.look.art:
        label = pgettext("button", "Remove picture")
        buttons.append(button(label, EditAction.REMOVE_PICTURE, *found.reference))
    label = pgettext("button", "Remove species")
    buttons.append(
        button(label, EditAction.ASK_TO_REMOVE, *found.reference, style=ButtonStyle.danger)
    )
    return Reply(embed, [buttons], add_notes(embed, notes), thumbnail=thumbnail(found.look))


def saved(edit: SpeciesEdit) -> Reply:
    news = plain(edit_report(edit.before, edit.after.species), 200)
    typos = edit.typos[:_MAX_FIXES]
    questions = [f"⚠️ {plain(typo.note(is_fixed=False), 300)}" for typo in typos]
    reply = editor(edit.after, f"✅ {news}", *questions, notes=edit.notes)
    fixes = [
        button(
            _("Change to {name}", name=capitalised(typo.fix)),
            EditAction.FIX_TYPO,
            *edit.after.reference,
            fingerprint(typo.written),
            style=ButtonStyle.success,
        )
        for typo in typos
    ]
    return replace(reply, rows=[fixes, *reply.rows])


def offer_to_add(unknown: Unknown) -> Reply:
    question = (
        _("Add it, or edit one that is spelt nearly the same.") if unknown.near_misses else ""
    )
    embed = card(_("Not in this Pokédex"), question, colour=AMBER)
    # A button's id has no room for a name, so `offered_name` reads it back from here.
    embed.set_author(name=clip(text_of(unknown.typed), 2 * MAX_NAME_LENGTH) or GAP)
    add = button(pgettext("button", "Add it"), EditAction.OPEN_ADD_FORM, style=ButtonStyle.primary)
    near = [
        button(_("Edit {name}", name=one.species.shown_name), EditAction.EDIT, *one.reference)
        for one in unknown.near_misses
    ]
    return Reply(embed, [[add, *near]])


def offered_name(message: discord.Message | None) -> str:
    return text_of(message.embeds[0].author.name or "") if message and message.embeds else ""


def confirm_removal(found: Editable) -> Reply:
    title = _("Remove {name} from the Pokédex?", name=plain(found.species.shown_name))
    buttons = confirmation(pgettext("button", "Remove"), EditAction.REMOVE, *found.reference)
    warning = f"⚠️ {art_lost(1)}" if found.look.art else ""
    embed = card(title, after_a_removal(), warning, colour=AMBER)
    return Reply(embed, [buttons], thumbnail=thumbnail(found.look))


def removed(species: Species) -> Reply:
    done = _("Removed **{name}**.", name=plain(species.shown_name))
    return notice(f"{done} {after_a_removal()}")
