"""The species that a manager's texts describe. A slip is refused, so that it wipes nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from kaijudex.errors import Refusal
from kaijudex.formats import limits
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.fields import parse_species, require_valid_traits, texts_of
from kaijudex.formats.pokedex.roles import Role
from kaijudex.formats.pokedex.spellings import Typo, find_typos
from kaijudex.formats.words import rarity_named
from kaijudex.language import _, format_list, lazy
from kaijudex.rules.families import ancestors
from kaijudex.rules.name_search import NameIndex, loose
from kaijudex.rules.names import identity
from kaijudex.rules.pokedex import SpeciesGroup
from kaijudex.rules.safe_text import quoted
from kaijudex.rules.species import Rarity, Species
from kaijudex.storage.pokedex import StoredPokedex, listing, search, totals
from kaijudex.storage.pokedex.totals import Groups
from kaijudex.wording.types import rarity_name

_WOULD_WIPE = {
    Role.PICTURE: lazy(
        "{value} is not an https address that lasts, so the old picture stays. "
        "Post it in a channel, and use that link."
    ),
    Role.SHOWN_AS: lazy("{value} is too long for a shown name. Give a shorter one."),
}


def edited(
    pokedex: StoredPokedex, old: Species | None, texts: Mapping[Role, str]
) -> tuple[Species, list[str]]:
    """The species that the texts describe, spelt as the rest of the Pokédex is."""
    old_texts = texts_of(old) if old else {}
    changed = {role: text for role, text in texts.items() if text != old_texts.get(role)}
    require_valid_traits(changed)
    _require_rarity(_given(changed, Role.RARITY))
    new, notes = parse_species({**old_texts, **changed})
    for role, refusal in _WOULD_WIPE.items():
        if (text := _given(changed, role)) and old_texts.get(role) and not texts_of(new)[role]:
            raise Refusal(refusal(value=quoted(text)))
    if old and Role.SHOWN_AS not in changed and _restates_only(old, new):
        new = replace(new, shown_as=None)
    # An earlier release took `Fire/Flying` as one type. What the manager left alone stays as it is.
    if old and not changed.keys() & {Role.TYPE, Role.SECOND_TYPE}:
        new = replace(new, type=old.type, second_type=old.second_type)
    if old and Role.CONTINENT not in changed:
        new = replace(new, continents=old.continents)
    if (not old or identity(old.name) != identity(new.name)) and pokedex.rows_among([new.name]):
        raise Refusal(
            _(
                "There is already a species called {name}. Choose another name.",
                name=quoted(new.name),
            )
        )

    type, *second = _respelt(totals.types(pokedex), new.types, old.types if old else ())
    homes = _respelt(totals.continents(pokedex), new.continents, old.continents if old else ())
    new = replace(new, type=type, second_type=next(iter(second), None), continents=homes)
    if Role.EVOLVES_INTO in changed:
        new = replace(new, evolves_into=_evolutions(pokedex, (old or new).name, new.evolves_into))
    return new, notes


def likely_typos(pokedex: StoredPokedex, species: Species) -> dict[Typo, Role]:
    """Types and continents that this species alone has, and that are one slip from another."""
    found: dict[Typo, Role] = {}
    for role, groups, has in (
        (Role.TYPE, totals.types(pokedex), species.types),
        (Role.CONTINENT, totals.continents(pokedex), species.continents),
    ):
        uses = {group.name: 1 if _only_has(group, has) else 2 for group in groups}
        if 1 in uses.values():
            found |= dict.fromkeys(find_typos(uses), role)
    return found


def _given(texts: Mapping[Role, str], role: Role) -> str:
    text = cells.text_of(texts.get(role, ""))
    return "" if cells.says_nothing(text) else text


def _require_rarity(text: str) -> None:
    if text and not rarity_named(text):
        near = NameIndex(Rarity, lambda one: rarity_name(Rarity(one))).suggest(text, 1)
        choices = format_list([rarity_name(Rarity(one)) for one in near or Rarity], "or")
        message = (
            lazy("{value} is not a rarity. Did you mean {choices}?")
            if near
            else lazy("{value} is not a rarity. Choose {choices}.")
        )
        raise Refusal(message(value=quoted(text), choices=choices))


def _restates_only(old: Species, new: Species) -> bool:
    """Whether the shown name was the old name written nicely, as `Mr. Mime` is `mr.mime`."""
    in_words = (old.shown_as or "").replace("♀", "female").replace("♂", "male")
    return bool(in_words) and loose(in_words) == loose(old.name) != loose(new.name)


def _respelt(groups: Groups, names: Iterable[str], had: Sequence[str]) -> tuple[str, ...]:
    """A species that alone has a type or a continent may change how it is spelt."""
    found = ((name, groups.get(name)) for name in names)
    return tuple(row.name if row and not _only_has(row, had) else name for name, row in found)


def _only_has(group: SpeciesGroup, had: Sequence[str]) -> bool:
    return group.members == 1 and group.name in had


def _evolutions(pokedex: StoredPokedex, name: str, typed: Sequence[str]) -> tuple[str, ...]:
    names, kept = search.names_like(pokedex, typed), []
    earlier = {name} | ancestors(listing.evolutions(pokedex), name)
    for text in typed:
        if len(matches := names.matches(text)) != 1:
            raise search.not_found(pokedex, text)
        if matches[0] in earlier:
            raise Refusal(
                _("Evolving into {name} would make a circle. Choose another.", name=quoted(text))
            )
        kept += matches
    return tuple(dict.fromkeys(kept))


def require_room(pokedex: StoredPokedex, old: Species | None, new: Species) -> None:
    """The limits of a file, so that an export can be imported again."""

    def after(groups: Groups, had: Sequence[str], has: Sequence[str]) -> int:
        return len({row.name for row in groups if not _only_has(row, had)} | set(has))

    continents = after(totals.continents(pokedex), old.continents if old else (), new.continents)
    types = after(totals.types(pokedex), old.types if old else (), new.types)
    for count, limit, message in (
        (
            pokedex.size + (old is None),
            limits.MAX_POKEDEX_ROWS,
            lazy("That would pass the limit of {limit} species. Remove one first."),
        ),
        (
            continents,
            limits.MAX_CONTINENTS,
            lazy("That would pass the limit of {limit} continents. Remove one first."),
        ),
        (
            types,
            limits.MAX_TYPES,
            lazy("That would pass the limit of {limit} types. Remove one first."),
        ),
    ):
        if count > limit:
            raise Refusal(message(limit=limit))
