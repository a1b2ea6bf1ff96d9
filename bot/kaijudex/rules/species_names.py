"""How a typed name finds a species, which goes by its name and by the name that it is shown as."""

from collections.abc import Iterable

from kaijudex.rules.name_search import NameIndex, loose
from kaijudex.rules.names import identity
from kaijudex.rules.species import shown_name

# A few letters decompose into many, and PostgreSQL limits the size of an index's entries.
_MAX_KEY_LENGTH = 200


def search_key(name: str) -> str:
    """What a database compares, to find the names that are worth a closer look."""
    return loose(name)[:_MAX_KEY_LENGTH]


class SpeciesNames:
    """Made from pairs of `name` and `shown_as`. Whichever was typed, it answers with `name`."""

    def __init__(self, pairs: Iterable[tuple[str, str | None]]) -> None:
        self._shown_as = dict(pairs)
        self._aliases: dict[str, list[str]] = {}
        for name, shown_as in self._shown_as.items():
            if shown_as:
                self._aliases.setdefault(identity(shown_as), []).append(name)
        # A species' own name wins over what another is shown as.
        self._bearers = self._aliases | {identity(name): [name] for name in self._shown_as}
        self._spellings = NameIndex([*self._shown_as, *filter(None, self._shown_as.values())])

    def __len__(self) -> int:
        return len(self._shown_as)

    def __contains__(self, spelling: str) -> bool:
        return spelling in self._spellings

    def matches(self, typed: str) -> list[str]:
        return self._names(self._spellings.matches(typed))

    def bearing(self, spelling: str) -> list[str]:
        """All that are called this or shown as this, including those that `matches` passes over."""
        key = identity(spelling)
        return [*dict.fromkeys(self._bearers.get(key, []) + self._aliases.get(key, []))]

    def suggest(self, typed: str, limit: int) -> list[str]:
        return self._names(self._spellings.suggest(typed, 2 * limit))[:limit]

    def label(self, name: str) -> str:
        """The species as shown, unless typing that would not find it alone."""
        label = shown_name(name, self._shown_as[name])
        return label if self.matches(label) == [name] else name

    def _names(self, spellings: Iterable[str]) -> list[str]:
        names = (name for spelling in spellings for name in self._bearers[identity(spelling)])
        return list(dict.fromkeys(names))
