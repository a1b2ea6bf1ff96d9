"""An import's preview, in words."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress, islice

from kaijudex.formats.pokedex.choices import Layout
from kaijudex.formats.pokedex.reader import PokedexReading
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.sheet import quoted_list
from kaijudex.language import format_list, lazy_pgettext, ngettext, pgettext
from kaijudex.rules.showing import shorten, some_of
from kaijudex.rules.species import Rarity, Species
from kaijudex.rules.world import Change, World
from kaijudex.wording.types import rarity_name

FIRST_SPECIES_SHOWN = 3
_DESCRIPTION_SHOWN = 40
_ITEMS_SHOWN = 4
_CHANGES = {
    "added": lazy_pgettext("species", "Added: {count}"),
    "changed": lazy_pgettext("species", "Changed: {count}"),
    "removed": lazy_pgettext("species", "Removed: {count}"),
}


def art_lines(species: Sequence[str], replaced: int, back: Sequence[str]) -> list[str]:
    lines = [
        ngettext(
            "{count} species gets a picture: {names}.",
            "{count} species get a picture: {names}.",
            len(species),
            names=quoted_list(species, _ITEMS_SHOWN),
        ),
        ngettext("That replaces {count} picture.", "That replaces {count} pictures.", replaced),
        ngettext(
            "{count} picture comes back: {names}.",
            "{count} pictures come back: {names}.",
            len(back),
            names=quoted_list(back, _ITEMS_SHOWN),
        ),
    ]
    return list(compress(lines, (species, replaced, back)))


def art_leaves(species: Sequence[str]) -> str:
    return ngettext(
        "{count} picture goes too, and is kept for 30 days: {names}.",
        "{count} pictures go too, and are kept for 30 days: {names}.",
        len(species),
        names=quoted_list(species, _ITEMS_SHOWN),
    )


def what_members_notice(change: Change) -> list[str]:
    owners = ngettext(
        "{count} member owns a species that leaves.",
        "{count} members own a species that leaves.",
        change.owners,
    )
    lines = [owners, art_leaves(change.pictures_leaving)]
    return list(compress(lines, (change.owners, change.pictures_leaving)))


def change_lines(
    change: Change, form: str = "{}", shown: Callable[[str], str] = str, most: int = _ITEMS_SHOWN
) -> list[str]:
    """Counts each kind of change, in that `form`, and names its first few species."""
    count = pgettext("species", "Renamed: {count}", count=len(change.renames))
    lines = [f"{form.format(count)} ({arrows(change.renames, shown)})"] if change.renames else []
    for what, names in vars(change.difference).items():
        count = form.format(_CHANGES[what](count=len(names)))
        some = some_of([*map(shown, names[:most])], most, len(names))
        lines.append(f"{count} ({some})" if names else count)
    return lines


def arrows(renames: Mapping[str, str], shown: Callable[[str], str] = str) -> str:
    """Lists the first few renames, each as `old → new`."""
    first = [f"{shown(old)} → {shown(new)}" for old, new in islice(renames.items(), _ITEMS_SHOWN)]
    return some_of(first, _ITEMS_SHOWN, len(renames))


def undo_summary(world: World) -> str:
    return ngettext(
        "It has {count} species, with its pictures and types. Edits made since then go too.",
        "It has {count} species, with their pictures and types. Edits made since then go too.",
        len(world),
    )


def size_of(reading: PokedexReading) -> str:
    return format_list(
        [
            ngettext("{count} species", "{count} species", len(reading.species)),
            ngettext("{count} continent", "{count} continents", len(reading.continents)),
            ngettext("{count} type", "{count} types", len(reading.types)),
        ]
    )


def columns_for(layout: Layout, role: Role) -> str:
    columns = layout.columns_of(role)
    headed = [column.heading for column in columns if column.heading]
    numbers = [column.name for column in columns if not column.heading]
    parts = [some_of(headed, _ITEMS_SHOWN)] if headed else []
    if which := some_of(numbers, _ITEMS_SHOWN):
        # Translators: {which} is their numbers.
        parts.append(ngettext("column {which}", "columns {which}", len(numbers), which=which))
    return ", ".join(parts)


def species_line(species: Species) -> str:
    """Words all that would be stored of a species, in short."""
    into = some_of(species.evolves_into, 2)
    facts = [
        f"{species.name} ({'/'.join(species.types)}): {some_of(species.continents, _ITEMS_SHOWN)}",
        species.shown_as and pgettext("species", "shown as {name}", name=species.shown_as),
        rarity_name(species.rarity).lower() if species.rarity is not Rarity.COMMON else None,
        into and pgettext("species", "evolves into {names}", names=into),
        pgettext("species", "invader") if species.invader else None,
        species.body,
        species.colour,
        species.picture and pgettext("species", "has a picture"),
        species.description and f"“{shorten(species.description, _DESCRIPTION_SHOWN)}”",
    ]
    return " · ".join(filter(None, facts))
