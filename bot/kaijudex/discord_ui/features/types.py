"""/pokedex types: what each of a world's types plays as."""

from collections.abc import Sequence

from discord import app_commands

from kaijudex.discord_ui.framework import Reply, ReplyMode, Request, control, slash_command
from kaijudex.discord_ui.framework.controls import pager
from kaijudex.discord_ui.framework.text import GAP, command
from kaijudex.discord_ui.shared import autocomplete
from kaijudex.discord_ui.shared.cards import GREEN, add_list, card, page_label, page_of, type_label
from kaijudex.errors import Refusal
from kaijudex.language import _
from kaijudex.rules import elements
from kaijudex.rules.elements import STANDARD_TYPES, Type, TypeInWorld
from kaijudex.services import types, worlds
from kaijudex.services.pokedex import find_type
from kaijudex.wording.types import type_name

_A_PAGE = 20
_CHOICES = [app_commands.Choice(name=type_name(type), value=type) for type in STANDARD_TYPES]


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
        world = await request.write(types.change, {type: plays_as})
        return Reply(card(_("Saved"), _line(world.type(find_type(world, type).name)), colour=GREEN))
    if plays_as:
        raise Refusal(_("Also choose the type to change, in the option “type”."))
    if type:
        world = await request.read(worlds.current)
        found = world.type(find_type(world, type).name)
        return Reply(card(_line(found), _hint([found])))
    return await types_page(request, 0)


@control("pokedex.types")
async def types_page(request: Request, number: int) -> Reply:
    world = await request.read(worlds.current)
    found = list(map(world.type, world.types))
    own = [type for type in found if isinstance(type, TypeInWorld)]
    shown, page = page_of(own, number, _A_PAGE)
    lines = [*map(_line, shown), GAP, _hint(found)] if shown else []
    embed = card(_("This world's types"), *lines, footer=[page_label(page)])
    standard = [type_label(type) for type in found if not isinstance(type, TypeInWorld)]
    add_list(embed, _("Standard types, which play as themselves"), standard, ", ")
    return Reply(embed, [pager(page, types_page)])


def _line(type: Type) -> str:
    standard = type_name(elements.plays_as(type))
    return _("**{type}** plays as {standard}", type=type_label(type), standard=standard)


def _hint(shown: Sequence[Type]) -> str:
    if not any(isinstance(type, TypeInWorld) for type in shown):
        return ""
    return _(
        "That decides damage, the edge, HP and colour. A manager can change it with {command}.",
        command=command("pokedex types"),
    )
