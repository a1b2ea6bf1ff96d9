"""Joins each species to those that it evolves into."""

from collections.abc import Sequence
from dataclasses import replace

from kaijudex.formats.pokedex.cells import says_no
from kaijudex.formats.pokedex.notes import Notes
from kaijudex.language import lazy
from kaijudex.rules.names import identity
from kaijudex.rules.species import Species

_UNKNOWN = lazy("Left out an evolution into a name that is not in the file: {examples}.")
_CIRCLE = lazy("Left out an evolution that makes a circle: {examples}.")


def link_evolutions(species: Sequence[Species], notes: Notes) -> tuple[Species, ...]:
    """The species, evolving only into each other, by their stored names and never in a circle."""
    if not any(one.evolves_into for one in species):
        return tuple(species)
    names = {identity(one.shown_as): one.name for one in species if one.shown_as}
    names |= {identity(one.name): one.name for one in species}
    links = {one.name: _known(one.evolves_into, names, notes) for one in species}
    _break_circles(links, notes)
    linked = ((one, tuple(links[one.name])) for one in species)
    return tuple(
        one if one.evolves_into == into else replace(one, evolves_into=into) for one, into in linked
    )


def _known(written: Sequence[str], names: dict[str, str], notes: Notes) -> dict[str, None]:
    known: dict[str, None] = {}
    if len(written) > 1 and identity(whole := ", ".join(written)) in names:
        # One name with a comma in it, such as "Dragon, Elder".
        written = written if all(identity(part) in names for part in written) else [whole]
    for target in written:
        if name := names.get(identity(target)):
            known[name] = None
        elif not says_no(target):
            notes.add(_UNKNOWN, target)
    return known


def _break_circles(links: dict[str, dict[str, None]], notes: Notes) -> None:
    """A depth-first walk that drops each link back to where it has come from."""
    seen: set[str] = set()
    for start in links:
        if start in seen:
            continue
        seen.add(start)
        path, on_path = [(start, iter(list(links[start])))], {start}
        while path:
            name, targets = path[-1]
            if (target := next(targets, None)) is None:
                on_path.remove(path.pop()[0])
            elif target in on_path:
                del links[name][target]
                notes.add(_CIRCLE, f"{name} → {target}")
            elif target not in seen:
                seen.add(target)
                on_path.add(target)
                path.append((target, iter(list(links[target]))))
