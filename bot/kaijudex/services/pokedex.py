"""Looking things up in a server's world: species, groups, the album, routes and exports."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from kaijudex.actor import Actor
from kaijudex.errors import NextStep, Refusal
from kaijudex.formats.pokedex.fields import write_pokedex
from kaijudex.formats.words import standard_continent, standard_type
from kaijudex.formats.world_zip import write_zip
from kaijudex.language import _, lazy
from kaijudex.rules.elements import Type, plays_as, types_with_edge
from kaijudex.rules.names import DETAIL_SEPARATOR, NameIndex, fingerprint, identity, tidy
from kaijudex.rules.shortest_route import Route, plan_route
from kaijudex.rules.showing import Paging, quoted
from kaijudex.rules.species import Look, Species, SpeciesNames
from kaijudex.rules.world import Group, Progress, World
from kaijudex.services import worlds
from kaijudex.storage import catching, gate, pokedex
from kaijudex.storage.store import Store
from kaijudex.wording.pokedex import continent_name
from kaijudex.wording.types import type_name
from kaijudex.wording.unknown_names import CONTINENT, POKEMON, TYPE, NameKind
from kaijudex_db.models import ArtFile, Monster, SpeciesArt

NEAR_MISSES = 3
ALBUM_PAGE_SIZE = 60
_MAX_STEPS_SHOWN = 3
_MAX_BRANCHES_SHOWN = 10
MAX_NAMES = 200
MAX_UNCAUGHT_IN_A_ROUTE = 2000
_UNKNOWN_WITH_SUGGESTIONS = 5
# A few milliseconds of work each, which a thread may do without holding up the others.
_QUICK_HABITATS = 1000
_QUICK_STEPS = 20_000
_SPRITE = select(ArtFile.sprite).where(ArtFile.key == bindparam("key"))


class Collection(NamedTuple):
    """A world, and the species in it that one member has caught."""

    world: World
    caught: Sequence[Species]


@dataclass(frozen=True)
class Profile:
    """One species, with all that its screen shows."""

    species: Species
    local_name: str | None
    """In the reader's language, if that has another."""
    look: Look
    stars: int
    line: Sequence[Sequence[str]]
    """Shown names, stage by stage: those it comes from, itself, and those it can become."""
    place_in_line: int
    odds: Mapping[str, float]
    """For each of its continents, the chance that a catch there is this species."""
    is_caught: bool
    weak_to: Sequence[Type]
    """The world's types that have the edge over it."""


class AlbumPage(NamedTuple):
    continent: str | None
    """None for the whole world."""
    slots: tuple[tuple[Look, bool], ...]
    """Each species, and whether it is caught. It is shiny while the member owns a shiny one."""
    progress: Progress
    paging: Paging
    continents: Sequence[str]


def find_species(world: World, typed: str) -> Species:
    """Returns the one species that was meant. No match, or several, is refused with suggestions."""
    if species := world.species(typed):
        return species
    if len(matches := world.names.matches(typed)) != 1:
        raise _not_found(world, typed)
    return world.by_identity[identity(matches[0])]


def _not_found(world: World, typed: str) -> Refusal:
    """Words the refusal of a name that fits no species, or several."""
    matches = list(map(world.names.label, world.names.matches(typed)))
    near_misses = [] if matches else world.names.suggest(typed, NEAR_MISSES)
    return POKEMON.refusal(typed, matches, [_label(world.names, name) for name in near_misses])


def find_continent(world: World, wanted: str | int) -> Group:
    return _find_group(world.continents, wanted, CONTINENT, standard_continent, continent_name)


def find_type(world: World, wanted: str | int) -> Group:
    return _find_group(world.types, wanted, TYPE, standard_type, type_name)


def _find_group(
    groups: Mapping[str, Group],
    wanted: str | int,
    kind: NameKind,
    in_english: Callable[[str], str | None],
    shown: Callable[[str], str],
) -> Group:
    """Finds a group by a button's fingerprint, by its own name, or else by a translation."""
    if isinstance(wanted, int):
        return _with_fingerprint(groups, wanted)
    if wanted in groups:
        return groups[wanted]
    if (names := NameIndex(groups)).matches(wanted):
        return groups[kind.find(names, wanted)]
    standard = names.get(in_english(wanted) or wanted)
    return groups[standard or kind.find(NameIndex(groups, shown), wanted, shown)]


def _with_fingerprint(groups: Mapping[str, Group], wanted: int) -> Group:
    for name, group in groups.items():
        if fingerprint(name) == wanted:
            return group
    raise Refusal(
        _("That is no longer in this server's Pokédex."),
        NextStep(lazy("See what the Pokédex holds with {command}."), "pokedex world"),
    )


def collection(store: Store, actor: Actor, member_id: int | None = None) -> Collection:
    """Reads the world with a member's catches: by default, the actor's."""
    member = actor if member_id is None else actor.other_member(member_id)
    with store.reading(actor) as db:
        world = pokedex.in_use(db, actor.server_id)
        return Collection(world, world.caught_species(catching.identities(db, member)))


def pokemon(store: Store, actor: Actor, typed: str) -> Profile:
    world, caught = collection(store, actor)
    species = find_species(world, typed)
    earlier, weight = _earlier(world, species), species.rarity.weight
    return Profile(
        species,
        world.names.local(species.name),
        world.look(species),
        world.stars(species),
        [*earlier, [species.shown_name], *_later(world, species)],
        len(earlier),
        {name: weight / world.continents[name].weight for name in species.continents},
        species in caught,
        types_with_edge(*world.types_of(species), among=map(world.type, world.types)),
    )


def album(
    store: Store,
    actor: Actor,
    owner_id: int,
    where: str | int | None,
    number: int = 0,
    showing: int = 0,
) -> AlbumPage:
    """Reads the page with that number, or the one with the species of the fingerprint `showing`."""
    owner = actor.other_member(owner_id)
    with store.reading(actor) as db:
        if owner_id != actor.user_id and gate.look(db, owner).is_blocked:
            raise Refusal(_("That member is blocked here, so their monsters are not shown."))
        world, caught = pokedex.in_use(db, actor.server_id), catching.identities(db, owner)
        shiny = select(Monster.species_identity).filter_by(is_shiny=True, **owner.ids)
        shinies = caught.intersection(db.scalars(shiny))
    place = find_continent(world, where) if where else None
    species = place.species if place else world.all_species
    if showing:
        found = (at for at, one in enumerate(species) if fingerprint(one.name) == showing)
        number = next(found, 0) // ALBUM_PAGE_SIZE
    paging = Paging.within(len(species), ALBUM_PAGE_SIZE, number)
    shown = {
        identity(one.name): one for one in species[paging.start : paging.start + ALBUM_PAGE_SIZE]
    }
    slots = tuple(
        (world.look(one)._replace(is_shiny=key in shinies), key in caught)
        for key, one in shown.items()
    )
    count = sum(not place or place.name in one.continents for one in world.caught_species(caught))
    name = place.name if place else None
    return AlbumPage(name, slots, Progress(count, len(species)), paging, list(world.continents))


def export(store: Store, actor: Actor) -> bytes:
    return write_pokedex(worlds.current(store, actor).all_species)


def suggest_pokemon(store: Store, actor: Actor, typed: str, limit: int) -> dict[str, str]:
    """Returns the nearest names, each with a label that finds it."""
    names = worlds.current(store, actor).names
    return {name: _label(names, name) for name in names.suggest(typed, limit)}


def _label(names: SpeciesNames, name: str) -> str:
    return DETAIL_SEPARATOR.join(filter(None, [names.label(name), names.local(name)]))


def suggest_continents(store: Store, actor: Actor, typed: str, limit: int) -> dict[str, str]:
    names = NameIndex(places := worlds.current(store, actor).continents, continent_name)
    found = names.suggest(typed, limit) or names.matches(standard_continent(typed) or typed)
    return {name: continent_name(name, places) for name in found}


def suggest_types(store: Store, actor: Actor, typed: str, limit: int) -> dict[str, str]:
    names = NameIndex(worlds.current(store, actor).types, type_name)
    return {type: type_name(type) for type in names.suggest(typed, limit)}


def _earlier(world: World, species: Species) -> list[list[str]]:
    stages: list[list[str]] = []
    while len(stages) < _MAX_STEPS_SHOWN and (parent := world.lineage(species).evolves_from):
        species = world.by_identity[identity(parent)]
        stages.insert(0, [species.shown_name])
    return stages


def _later(world: World, species: Species) -> list[list[str]]:
    stages: list[list[str]] = []
    names: Sequence[str] = species.evolves_into
    while names and len(stages) < _MAX_STEPS_SHOWN:
        shown = world.species_among(names[:_MAX_BRANCHES_SHOWN]).values()
        stages.append([one.shown_name for one in shown] + ["…"] * bool(names[_MAX_BRANCHES_SHOWN:]))
        names = [name for one in shown for name in one.evolves_into]
    return stages


def export_with_art(store: Store, actor: Actor, max_bytes: int | None = None) -> bytes:
    """Writes a zip of the sheet, the pictures and types.json."""
    theirs = select(SpeciesArt.identity, ArtFile.picture).join(ArtFile)
    theirs = theirs.where(SpeciesArt.server_id == actor.server_id)
    total = theirs.with_only_columns(func.sum(func.length(ArtFile.picture)))
    with store.reading(actor) as db:
        if max_bytes and (db.scalar(total) or 0) > max_bytes:
            raise Refusal(
                _(
                    "This world is too large to send through Discord. "
                    "The host can export it with the kaijudex command line."
                )
            )
        world = pokedex.in_use(db, actor.server_id)
        pictures = db.execute(theirs.order_by(SpeciesArt.identity).execution_options(yield_per=20))
        return write_zip(world.all_species, pictures, types_json(world))


def types_json(world: World) -> dict[str, dict[str, str]]:
    return {"types": {name.lower(): plays_as(world.type(name)) for name in world.types}}


def sprite(store: Store, key: str) -> bytes | None:
    """Reads a picture's small copy, for a reply whose request has already passed the gate."""
    with store.reading_ungated() as db:
        return db.scalar(_SPRITE, {"key": key})


@dataclass(frozen=True)
class Wanted:
    """The species that a route is to catch, by name."""

    homes: dict[str, tuple[str, ...]]
    shown_names: dict[str, str]
    uncaught: int | None
    """How many the member lacks in all, if they named none."""
    odds: dict[str, float]
    """For each continent, the chance that a catch there is one of them. The best is first."""


def count(store: Store, actor: Actor, names: Sequence[str]) -> tuple[dict[Type, int], list[str]]:
    """Returns how many have each type, and the shown names of those named more than once."""
    world = worlds.current(store, actor)
    named = _named(world, names)
    repeated = [one.shown_name for one, times in Counter(named).items() if times > 1]
    return dict(Counter(world.type(one.type) for one in named).most_common()), repeated


def wanted(store: Store, actor: Actor, names: Sequence[str]) -> tuple[Wanted, Route | None]:
    """Finds those named, or with no names, those that the member has not caught.

    Their route comes too, if it takes little work to find it and to prove it shortest.
    """
    world, caught = collection(store, actor)
    ticked = {one.name for one in caught}
    lacking = [] if names else [one for one in world.all_species if one.name not in ticked]
    chosen = dict.fromkeys(_named(world, names) if names else lacking[:MAX_UNCAUGHT_IN_A_ROUTE])
    if not chosen:
        raise Refusal(
            _("You have caught them all, so there is nowhere left to go."),
            NextStep(lazy("See where that puts you on {command}."), "leaderboard"),
        )
    weights: Counter[str] = Counter()
    for one in chosen:
        weights.update(dict.fromkeys(one.continents, one.rarity.weight))
    odds = [(name, total / world.continents[name].weight) for name, total in weights.most_common()]
    found = Wanted(
        {one.name: one.continents for one in chosen},
        {one.name: one.shown_name for one in chosen},
        len(lacking) or None,
        dict(sorted(odds, key=lambda place: -place[1])),
    )
    is_small = sum(map(len, found.homes.values())) <= _QUICK_HABITATS
    route = plan_route(found.homes, _QUICK_STEPS) if is_small else None
    return found, route if route and route.proven_shortest else None


def _named(world: World, texts: Sequence[str]) -> list[Species]:
    """Finds the species in some texts, each of one name or several with commas between them."""
    known, pieces = world.names, (list(filter(identity, text.split(","))) for text in texts)
    whole = (name for some in pieces for name in _rejoined(some, known))
    typed = [
        one for name in whole for one in ([name] if known.matches(name) else _split_wide(name))
    ]
    if not typed:
        raise Refusal(_("Name at least one species, with commas between them."))
    if len(typed) > MAX_NAMES:
        raise Refusal(_("That is over the limit of {limit} names. Give fewer.", limit=MAX_NAMES))
    if unknown := [text for text in dict.fromkeys(typed) if len(known.matches(text)) != 1]:
        raise _refusal(world, unknown)
    return [find_species(world, text) for text in typed]


def _split_wide(text: str) -> list[str]:
    """Splits at the commas that Japanese and Chinese keyboards type."""
    return [tidy(name) for name in re.split("[、\uff0c]", text) if identity(name)]


def _rejoined(pieces: Sequence[str], known: SpeciesNames) -> list[str]:
    """Joins two pieces that make a known name, since a name may itself hold a comma."""
    names: list[str] = []
    for piece in pieces:
        if names and f"{names[-1]},{piece}" in known:
            names[-1] += f",{piece}"
        else:
            names.append(piece)
    return [tidy(name) for name in names]


def _refusal(world: World, unknown: Sequence[str]) -> Refusal:
    refusals = [_not_found(world, text) for text in unknown[:_UNKNOWN_WITH_SUGGESTIONS]]
    lines = [refusal.cause for refusal in refusals]
    if others := unknown[_UNKNOWN_WITH_SUGGESTIONS:]:
        lines.append(_("Also not found: {names}.", names=", ".join(map(quoted, others))))
    return Refusal("\n".join(lines), next(filter(None, (r.next_step for r in refusals)), None))
