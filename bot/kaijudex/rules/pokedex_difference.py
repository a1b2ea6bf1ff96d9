"""How one Pokédex differs from another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kaijudex.rules.names import identity
from kaijudex.rules.species import Species


@dataclass(frozen=True)
class Difference:
    """Each list holds names of species."""

    added: list[str]
    changed: list[str]
    removed: list[str]


def compare(old: Iterable[Species], new: Iterable[Species]) -> Difference:
    """The old ones are gone through once and not kept, so they may come from a stream."""
    unmatched = {identity(species.name): species for species in new}
    order = {species.name: position for position, species in enumerate(unmatched.values())}
    changed, removed = [], []
    for before in old:
        if (after := unmatched.pop(identity(before.name), None)) is None:
            removed.append(before.name)
        elif after != before and _facts(after) != _facts(before):
            changed.append(after.name)
    added = [species.name for species in unmatched.values()]
    return Difference(added, sorted(changed, key=order.__getitem__), removed)


def _facts(species: Species) -> tuple[object, ...]:
    """All but the order of its lists and the letter case of what they name."""
    return (
        list(map(identity, species.types)),
        set(map(identity, species.continents)),
        set(map(identity, species.evolves_into)),
        replace(species, name="", type="", second_type=None, continents=(), evolves_into=()),
    )
