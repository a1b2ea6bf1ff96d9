"""/pokedex edit, remove and types. The services check for a manager at every step."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import discord
from discord import ButtonStyle, app_commands

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import FormField, button, form, pager
from kaijudex.discord_ui.framework.text import GAP, clip, command, fit, length, plain
from kaijudex.discord_ui.shared import autocomplete, cards
from kaijudex.discord_ui.shared.buttons import confirmation, meaning_of, undo_button
from kaijudex.errors import Refusal
from kaijudex.formats.picture_file import PICTURE_FILE, Upload
from kaijudex.formats.pokedex.cells import text_of
from kaijudex.formats.pokedex.fields import YES, texts_of
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role
from kaijudex.language import _, pgettext
from kaijudex.rules import elements
from kaijudex.rules.elements import STANDARD_TYPES, Type, TypeInWorld
from kaijudex.rules.names import MAX_NAME_LENGTH, fingerprint, identity
from kaijudex.rules.species import BODY_NAMES, MAX_DESCRIPTION_LENGTH, Rarity, capitalised
from kaijudex.services import editing, worlds
from kaijudex.services.editing import Editable, Reference, SpeciesEdit, Unknown
from kaijudex.services.pokedex import find_type
from kaijudex.wording.imports import art_leaves
from kaijudex.wording.pokedex import after_a_removal, edit_report
from kaijudex.wording.types import rarity_name, type_name

_MAX_FIXES = 4
_TYPES_A_PAGE = 20
_CHOICES = [app_commands.Choice(name=type_name(type), value=type) for type in STANDARD_TYPES]
_BASICS = (Role.NAME, Role.SHOWN_AS, Role.TYPE, Role.SECOND_TYPE, Role.CONTINENT)
_DETAILS = (Role.RARITY, Role.DESCRIPTION, Role.PICTURE, Role.EVOLVES_INTO)
_TRAITS = (Role.BODY, Role.COLOUR, Role.INVADER)


@slash_command("pokedex edit", ReplyMode.PRIVATE)
@app_commands.describe(
    name="The species, or the name of a new one",
    picture="Its new picture: PNG, JPEG, WebP, AVIF or GIF",
)
@app_commands.autocomplete(name=autocomplete.pokemon)
async def edit(request: Request, name: str, picture: discord.Attachment | None = None) -> Reply:
    """Correct or add one species. Needs Manage Server"""
    if picture:
        name = (await request.read(editing.get, name)).species.name
        async with request.download(picture, PICTURE_FILE) as data:
            await request.run_slowly(editing.set_picture, name, Upload(picture.filename, data))
        return _editor(await request.read(editing.get, name), _("✅ Saved the picture."))
    found = await request.read(editing.find, name)
    return _offer_to_add(found) if isinstance(found, Unknown) else _editor(found)


@control("editing.edit")
async def edit_instead(request: Request, species: int, checksum: int) -> Reply:
    return _editor(await request.read(editing.get, Reference(species, checksum)))


@control("editing.remove_picture")
async def remove_picture(request: Request, species: int, checksum: int) -> Reply:
    name = (await request.read(editing.get, Reference(species, checksum))).species.name
    await request.run_slowly(editing.set_picture, name, None)
    return _editor(await request.read(editing.get, name), _("✅ Removed the picture."))


@control("editing.form")
async def open_form(request: Request, species: int, checksum: int, part: int) -> discord.ui.Modal:
    """Opens the form of a species' basics (part 0), details (1) or traits (2)."""
    found = await request.read(editing.get, Reference(species, checksum))
    texts = texts_of(found.species)
    for (role, stored), shown in _form_words().items():
        if texts[role] == stored:
            texts[role] = shown
    fields = _fields(meaning_of(part, (_BASICS, _DETAILS, _TRAITS)), texts)
    return form(_("Edit {name}", name=found.species.shown_name), fields, save, *found.reference)


@control("editing.save")
async def save(request: Request, species: int, checksum: int) -> Reply:
    texts = _texts_from(request.form)
    return _saved(await request.write(editing.save, Reference(species, checksum), texts))


@control("editing.fix_typo")
async def fix_typo(request: Request, species: int, checksum: int, written: int) -> Reply:
    reference = Reference(species, checksum)
    return _saved(await request.write(editing.fix_typo, reference, written))


@control("editing.new")
async def open_add_form(request: Request) -> discord.ui.Modal:
    worlds.require_permission(request.actor)
    offer = request.interaction.message
    name = text_of(offer.embeds[0].author.name or "") if offer and offer.embeds else ""
    return form(_("Add a species"), _fields(_BASICS, {Role.NAME: name}), add)


@control("editing.add")
async def add(request: Request) -> Reply:
    return _saved(await request.write(editing.save, None, _texts_from(request.form)))


@slash_command("pokedex remove", ReplyMode.PRIVATE)
@app_commands.describe(name="The species")
@app_commands.autocomplete(name=autocomplete.pokemon)
async def remove(request: Request, name: str) -> Reply:
    """Remove one species from this server's Pokédex. Needs Manage Server"""
    return _confirm_removal(await request.read(editing.get, name))


@control("editing.ask_remove")
async def ask_to_remove(request: Request, species: int, checksum: int) -> Reply:
    return _confirm_removal(await request.read(editing.get, Reference(species, checksum)))


@control("editing.remove")
async def remove_confirmed(request: Request, species: int, checksum: int) -> Reply:
    removed = await request.write(editing.remove, Reference(species, checksum))
    done = _("Removed **{name}**.", name=plain(removed.shown_name))
    return cards.notice(f"{done} {after_a_removal()}", [undo_button()])


def _editor(found: Editable, *news: str, notes: Sequence[str] = ()) -> Reply:
    species, uploaded = found.species, found.look.art and pgettext("picture", "Uploaded")
    embed = cards.card(
        _("Edit {name}", name=plain(species.shown_name)),
        *news,
        colour=cards.GREEN if news else cards.BLUE,
    )
    basics = {
        Role.NAME.heading: plain(species.name),
        Role.SHOWN_AS.heading: plain(species.shown_name),
        _("Types"): cards.type_label(*found.look.types),
        _("Continents"): fit(list(map(cards.brief_continent, species.continents)), 350, ", "),
    }
    details = {
        Role.RARITY.heading: rarity_name(species.rarity),
        Role.DESCRIPTION.heading: plain(species.description or "", 200),
        Role.PICTURE.heading: uploaded or plain(species.picture or "", 60),
        Role.EVOLVES_INTO.heading: fit(
            [*map(cards.brief_capitalised, species.evolves_into)], 300, ", "
        ),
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
        cards.add_list(embed, name, lines)
    opens = (open_form, *found.reference)
    buttons = [
        button(pgettext("button", "Edit basics"), *opens, 0, style=ButtonStyle.primary),
        button(pgettext("button", "Edit details"), *opens, 1),
        button(pgettext("button", "Edit traits"), *opens, 2),
    ]
    if found.look.art:
        label = pgettext("button", "Remove picture")
        buttons.append(button(label, remove_picture, *found.reference))
    label = pgettext("button", "Remove species")
    buttons.append(button(label, ask_to_remove, *found.reference, style=ButtonStyle.danger))
    return Reply(
        embed, [buttons], cards.add_notes(embed, notes), thumbnail=cards.thumbnail(found.look)
    )


def _saved(edit: SpeciesEdit) -> Reply:
    news = plain(edit_report(edit.before, edit.after.species), 200)
    typos = edit.typos[:_MAX_FIXES]
    questions = [f"⚠️ {plain(typo.note(is_fixed=False), 300)}" for typo in typos]
    reply = _editor(edit.after, f"✅ {news}", *questions, notes=edit.notes)
    fixes = [
        button(
            _("Change to {name}", name=capitalised(typo.fix)),
            fix_typo,
            *edit.after.reference,
            fingerprint(typo.written),
            style=ButtonStyle.success,
        )
        for typo in typos
    ]
    return replace(reply, rows=[fixes, *reply.rows])


def _offer_to_add(unknown: Unknown) -> Reply:
    question = _("Add it, or edit one that is spelt nearly the same.")
    embed = cards.card(
        _("Not in this Pokédex"), question if unknown.near_misses else "", colour=cards.AMBER
    )
    # A button's id has no room for a name, so `open_add_form` reads it back from here.
    embed.set_author(name=clip(text_of(unknown.typed), 2 * MAX_NAME_LENGTH) or GAP)
    add_it = button(pgettext("button", "Add it"), open_add_form, style=ButtonStyle.primary)
    near = [
        button(_("Edit {name}", name=one.species.shown_name), edit_instead, *one.reference)
        for one in unknown.near_misses
    ]
    return Reply(embed, [[add_it, *near]])


def _confirm_removal(found: Editable) -> Reply:
    title = _("Remove {name} from the Pokédex?", name=plain(found.species.shown_name))
    buttons = confirmation(pgettext("button", "Remove"), remove_confirmed, *found.reference)
    warning = plain(art_leaves([found.species.shown_name]), 250) if found.look.art else ""
    embed = cards.card(title, after_a_removal(), warning, colour=cards.AMBER)
    return Reply(embed, [buttons], thumbnail=cards.thumbnail(found.look))


def _form_words() -> dict[tuple[Role, str], str]:
    """Translates the stored values that a form shows and takes back."""
    rarities = {(Role.RARITY, rarity.value): rarity_name(rarity) for rarity in Rarity}
    return {**rarities, (Role.INVADER, YES): _("Yes")}


def _texts_from(typed: Mapping[str, str]) -> dict[Role, str]:
    texts = {role: typed[role] for role in Role if role in typed}
    for (role, stored), shown in _form_words().items():
        if identity(texts.get(role, "")) == identity(shown):
            texts[role] = stored
    return texts


def _fields(roles: Sequence[Role], texts: Mapping[Role, str]) -> list[FormField]:
    """Makes a form's fields. One whose text is too long is left off, and so stays as it is."""
    hints = {
        Role.NAME: _("Catches and monsters follow a new name"),
        Role.SHOWN_AS: _("If it differs from the name"),
        Role.CONTINENT: _("With commas between them"),
        Role.RARITY: ", ".join(map(rarity_name, Rarity)),
        Role.DESCRIPTION: _("Up to {limit} characters", limit=MAX_DESCRIPTION_LENGTH),
        Role.PICTURE: _("An https address"),
        Role.EVOLVES_INTO: _("With commas between them"),
        Role.BODY: ", ".join(BODY_NAMES),
        Role.COLOUR: _("A CSS name such as teal, or #rrggbb"),
        Role.INVADER: _("Yes, if it invades this server"),
    }
    fields = (
        FormField(
            role,
            _("Continents") if role is Role.CONTINENT else role.heading,
            texts.get(role, ""),
            hints.get(role, ""),
            placeholder=type_name("fire") if role is Role.TYPE else "",
            is_required=role in REQUIRED_ROLES,
            is_long=role in (Role.CONTINENT, Role.DESCRIPTION),
        )
        for role in roles
    )
    return [field for field in fields if length(field.value) <= field.max_length]


@slash_command("pokedex types", ReplyMode.PERSONAL)
@app_commands.describe(
    type="One of this world's types", plays_as="What it should play as. Needs Manage Server"
)
@app_commands.autocomplete(type=autocomplete.types)
@app_commands.choices(plays_as=_CHOICES)
async def show_or_change(
    request: Request, type: str | None = None, plays_as: str | None = None
) -> Reply:
    """What each of this world's types plays as in a fight"""
    if type and plays_as:
        world = await request.write(editing.change_types, {type: plays_as})
        return Reply(
            cards.card(
                _("Saved"), _type_line(world.type(find_type(world, type).name)), colour=cards.GREEN
            )
        )
    if plays_as:
        raise Refusal(_("Also choose the type to change, in the option “type”."))
    if type:
        world = await request.read(worlds.current)
        found = world.type(find_type(world, type).name)
        return Reply(cards.card(_type_line(found), _types_hint([found])))
    return await types_page(request, 0)


@control("pokedex.types")
async def types_page(request: Request, number: int) -> Reply:
    world = await request.read(worlds.current)
    found = list(map(world.type, world.types))
    own = [type for type in found if isinstance(type, TypeInWorld)]
    shown, page = cards.page_of(own, number, _TYPES_A_PAGE)
    lines = [*map(_type_line, shown), GAP, _types_hint(found)] if shown else []
    embed = cards.card(_("This world's types"), *lines, footer=[cards.page_label(page)])
    standard = [cards.type_label(type) for type in found if not isinstance(type, TypeInWorld)]
    cards.add_list(embed, _("Standard types, which play as themselves"), standard, ", ")
    return Reply(embed, [pager(page, types_page)])


def _type_line(type: Type) -> str:
    standard = type_name(elements.plays_as(type))
    return _("**{type}** plays as {standard}", type=cards.type_label(type), standard=standard)


def _types_hint(shown: Sequence[Type]) -> str:
    if not any(isinstance(type, TypeInWorld) for type in shown):
        return ""
    return _(
        "That decides damage, the edge, HP and colour. A manager can change it with {command}.",
        command=command("pokedex types"),
    )
