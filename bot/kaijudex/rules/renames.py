"""Species that change their names: telling which did, and following them."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from kaijudex.rules.names import identity, loose
from kaijudex.rules.species import Species
from kaijudex.rules.world import World

Renames = Mapping[str, str]
"""From old names to new. All happen at once, so they may hold swaps and chains."""

_NEAR_ENOUGH = 0.7
_NEIGHBOURS = 8
_NEAREST = 3


def renamed(world: World, renames: Renames) -> World:
    """Returns the world with the new names in its species, evolutions and pictures."""
    if not renames:
        return world
    species = [
        replace(
            one,
            name=renames.get(one.name, one.name),
            shown_as=None if outgrows_shown_name(one, renames.get(one.name)) else one.shown_as,
            evolves_into=tuple(renames.get(name, name) for name in one.evolves_into),
        )
        for one in world.all_species
    ]
    keys = {identity(old): identity(new) for old, new in renames.items()}
    art = {keys.get(whose, whose): key for whose, key in world.art.items()}
    return replace(world, all_species=species, art=art)


def outgrows_shown_name(species: Species, new_name: str | None) -> bool:
    """Says whether the shown name was the old name written nicely, as `Mr. Mime` is `mr.mime`."""
    in_words = (species.shown_as or "").replace("♀", "female").replace("♂", "male")
    return bool(in_words and new_name and loose(in_words) == loose(species.name) != loose(new_name))


def possible_renames(old: World, file: World, wanted: Renames) -> dict[str, str]:
    """Keeps the renames from a species of `old` to one of the file that no other is called."""
    pairs = [(old.species(before), file.species(after)) for before, after in wanted.items()]
    heirs = {after.name: before.name for before, after in pairs if before and after}
    freed = set(map(identity, heirs.values()))
    return {
        before: after
        for after, before in heirs.items()
        if identity(after) in freed or not old.species(after)
    }


def followed(first: World, trail: Renames, renames: Renames) -> dict[str, str]:
    """Extends a trail, from each renamed species of `first` to its name now, by more renames."""
    origins = {identity(now): name for name, now in trail.items()}
    longer = dict(trail)
    for new in renames.values():
        longer.pop(origins.get(identity(new), ""), None)
    for old, new in renames.items():
        if identity(old) in origins:
            longer[origins[identity(old)]] = new
        elif (species := first.species(old)) and species.name not in trail:
            longer[species.name] = new
    return {name: now for name, now in longer.items() if name != now}


def reversed_renames(renames: Renames) -> dict[str, str]:
    return {new: old for old, new in renames.items()}


def likely_renames(old: World, new: World) -> dict[str, str]:
    """Pairs species that leave with ones that arrive, by a near spelling or the same row."""
    leaving = [one for key, one in old.by_identity.items() if key not in new.by_identity]
    arriving = [one for key, one in new.by_identity.items() if key not in old.by_identity]
    rows = {one.name: _rest_of_row(one) for one in (*leaving, *arriving)}
    alike: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, species in enumerate((leaving, arriving)):
        for one in species:
            alike[rows[one.name]][side].append(one.name)
    scored = [(1.0, a[0], b[0]) for a, b in alike.values() if len(a) == len(b) == 1]
    for nearness, before, after in _near_spellings(leaving, arriving):
        scored.append((nearness + (rows[before] == rows[after]), before, after))
    heirs, taken = dict[str, str](), set[str]()
    for _score, before, after in sorted(scored, key=lambda pair: -pair[0]):
        if before not in heirs and after not in taken:
            heirs[before] = after
            taken.add(after)
    return {one.name: heirs[one.name] for one in leaving if one.name in heirs}


def _rest_of_row(one: Species) -> str:
    """Writes out all but the names, which a rename may change in its evolutions too."""
    details = (one.rarity, one.description, one.picture, one.body, one.colour, one.invader)
    return repr((one.types, sorted(one.continents), details)).casefold()


def _near_spellings(
    leaving: Sequence[Species], arriving: Sequence[Species]
) -> Iterator[tuple[float, str, str]]:
    """Compares each name only with its neighbours by the alphabet, read from either end."""
    from rapidfuzz import process  # Imported late, to keep `import kaijudex` quick.
    from rapidfuzz.distance import OSA

    for step in (1, -1):
        names = {(loose(one.name) or one.name)[::step]: one.name for one in arriving}
        keys = sorted(names)
        for one in leaving:
            at = bisect(keys, key := (loose(one.name) or one.name)[::step])
            neighbours = keys[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]
            scorer = OSA.normalized_similarity
            for near, nearness, _ in process.extract(
                key, neighbours, scorer=scorer, score_cutoff=_NEAR_ENOUGH, limit=_NEAREST
            ):
                yield nearness, one.name, names[near]
