"""A world's own types, each of which plays as one of the 18."""

from collections import Counter
from collections.abc import Callable, Mapping

from kaijudex.rules.elements import STANDARD_TYPES, Type, TypeInWorld
from kaijudex.rules.names import identity

PlaysAs = Mapping[str, str]
"""From the identity of each of a world's own types, to a standard type."""


def in_world(name: str, world: PlaysAs) -> Type:
    """Pairs a world's own type with what it plays as. Any other stays a bare name."""
    return TypeInWorld(name, standard) if (standard := world.get(identity(name))) else name


def types_in_world(first: str, second: str | None, world: PlaysAs) -> tuple[Type, ...]:
    return tuple(in_world(name, world) for name in (first, second) if name)


def assign(
    uses: Mapping[str, int],
    settled: PlaysAs,
    original_of: Callable[[str], str | None] = lambda name: None,
) -> dict[str, str]:
    """Decides what each own type plays as. `uses` counts each type's species, in file order.

    One that is not settled plays as its original if it is a translation, and otherwise as the
    standard type that the fewest species play as so far.
    """
    keys = {name: identity(name) for name in uses}
    originals = {keys[name]: type for name in uses if (type := original_of(name))}
    known = {**originals, **settled, **{type: type for type in STANDARD_TYPES}}
    played = Counter[str]()
    for name in sorted(uses, key=lambda name: keys[name] not in known):
        standard = known.setdefault(keys[name], min(STANDARD_TYPES, key=played.__getitem__))
        played[standard] += uses[name]
    return {key: known[key] for key in keys.values() if key not in STANDARD_TYPES}
