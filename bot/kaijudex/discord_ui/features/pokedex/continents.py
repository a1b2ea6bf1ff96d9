"""A continent, and the world."""

from collections.abc import Sequence

from kaijudex.discord_ui.features.pokedex.ids import PokedexAction
from kaijudex.discord_ui.features.pokedex.parts import progress, species_count, summary, ticked
from kaijudex.discord_ui.framework import Reply
from kaijudex.discord_ui.framework.controls import menu, option, pager
from kaijudex.discord_ui.framework.drawing import Drawing
from kaijudex.discord_ui.framework.reply import Row
from kaijudex.discord_ui.framework.text import DESCRIPTION, GAP, length, plain
from kaijudex.discord_ui.shared.buttons import catch_button
from kaijudex.discord_ui.shared.cards import (
    SHORT_NAME,
    add_list,
    card,
    counts,
    options_around,
    page_label,
    short,
    type_icon,
)
from kaijudex.language import _, format_number, ngettext, pgettext
from kaijudex.pictures.world_map import census, world_map
from kaijudex.rules.fingerprints import fingerprint
from kaijudex.rules.pokedex import SpeciesGroup
from kaijudex.rules.species import ListedSpecies, capitalised
from kaijudex.services.pokedex.lookups import ContinentPage, WorldPage
from kaijudex.wording.types import type_name

_ROOM_FOR_NAMES = DESCRIPTION - 300
# A page of long names is made to fit by cutting them shorter. The last width always fits.
_WIDTHS = (SHORT_NAME, 24, 16, 10)


def continent(page: ContinentPage, member_id: int) -> Reply:
    place, paging = page.continent, page.paging
    lines = _by_type(page, page.residents, 0, SHORT_NAME)
    if len(page.residents) == place.total and _fits(lines):
        paging = paging._replace(number=0, pages=1)
    else:
        tries = (_by_type(page, _on_this_page(page), paging.start, width) for width in _WIDTHS)
        lines = next(filter(_fits, tries))
    embed = card(
        plain(capitalised(place.name)),
        summary(place.total, ngettext("{count} type", "{count} types", len(page.types))),
        progress(page.caught_here, place.total, member_id),
        GAP,
        *lines,
        footer=[page_label(paging)],
    )
    state = (member_id, fingerprint(place.name))
    pages = pager(paging.number, paging.pages, PokedexAction.CONTINENT_PAGE, *state)
    at = page.continents.index(place)
    others = [*page.continents[:at], *page.continents[at + 1 :]]
    catch = catch_button(pgettext("button", "Catch here"), place.name)
    return Reply(embed, [_menu(_("Another continent"), others, at, member_id), [catch, *pages]])


def world(page: WorldPage, member_id: int) -> Reply:
    paging, (caught, total) = page.paging, page.progress
    embed = card(
        _("The world"),
        summary(total, ngettext("{count} continent", "{count} continents", len(page.continents))),
        progress(caught, total, member_id),
        footer=[page_label(paging)],
    )
    for place in page.continents[paging.start : paging.start + paging.size]:
        heading = [short(place.name), species_count(place.total)]
        if count := page.caught.get(place.number):
            heading.append(ngettext("{count} caught", "{count} caught", count))
        types = {type_name(type): total for type, total in page.types[place.name].items()}
        add_list(embed, " · ".join(heading), counts(types, short), ", ", room=400)
    largest = census(page.types)._replace(
        continents_in_all=len(page.continents), types_in_all=page.types_in_all
    )
    rows = [
        _menu(_("Visit a continent"), page.continents, paging.start, member_id),
        pager(paging.number, paging.pages, PokedexAction.WORLD_PAGE, member_id),
    ]
    return Reply(embed, rows, image=Drawing(world_map, largest), image_name="world.png")


def _on_this_page(page: ContinentPage) -> Sequence[ListedSpecies]:
    if len(page.residents) < page.continent.total:
        return page.residents
    rank = {type: rank for rank, type in enumerate(page.types)}
    ordered = sorted(page.residents, key=lambda entry: rank[entry.type])
    return ordered[page.paging.start : page.paging.start + page.paging.size]


def _by_type(
    page: ContinentPage, residents: Sequence[ListedSpecies], start: int, width: int
) -> list[str]:
    """`start` is how many residents are on earlier pages."""
    names: dict[str, list[str]] = {}
    for entry in residents:
        names.setdefault(entry.type, []).append(ticked(entry, page.caught, width))
    lines, before = [], 0
    for type, total in page.types.items():
        if type in names:
            name = plain(type_name(type), width)
            heading = (
                _("{type}, continued", type=name)
                if before < start
                else f"{name} {format_number(total)}"
            )
            lines.append(f"{type_icon(type)} **{heading}** · {', '.join(names[type])}")
            if before + total > start + len(residents):
                lines.append(_("*{type} continues on the next page.*", type=name))
        before += total
    return lines


def _fits(lines: list[str]) -> bool:
    return length("\n".join(lines)) <= _ROOM_FOR_NAMES


def _menu(prompt: str, continents: Sequence[SpeciesGroup], near: int, member_id: int) -> Row:
    options = [
        option(capitalised(place.name), fingerprint(place.name), species_count(place.total))
        for place in options_around(continents, near)
    ]
    return [menu(prompt, options, PokedexAction.VISIT, member_id)] if options else []
