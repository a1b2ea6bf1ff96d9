"""Where each species stands in its family."""

from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple


class Lineage(NamedTuple):
    """A species' place in its family."""

    family: str
    """The name of the family's first species."""
    stage: int = 0
    evolves_from: str | None = None


def lineages(evolutions: Mapping[str, Sequence[str]]) -> dict[str, Lineage]:
    """Places each species that is evolved into. One with several parents follows the first.

    Raises `graphlib.CycleError` if a species could evolve back into itself.
    """
    parents = _parents(evolutions)
    found: dict[str, Lineage] = {}
    for name in TopologicalSorter(parents).static_order():
        if name in parents:
            parent = parents[name][0]
            family, stage, _ = found.get(parent) or Lineage(parent)
            found[name] = Lineage(family, stage + 1, parent)
    return found


def ancestors(evolutions: Mapping[str, Sequence[str]], name: str) -> set[str]:
    """Finds all that can become this species, in one evolution or several."""
    parents, found, waiting = _parents(evolutions), set[str](), [name]
    while waiting:
        new = set(parents.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def _parents(evolutions: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    parents: dict[str, list[str]] = {}
    for parent, children in evolutions.items():
        for child in children:
            parents.setdefault(child, []).append(parent)
    return parents
