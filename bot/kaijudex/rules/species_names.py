"""How a typed name finds a species, which goes by its name and by the name that it is shown as."""

from collections.abc import Iterable

from kaijudex.rules.name_search import NameIndex
from kaijudex.rules.names import identity
from kaijudex.rules.species import shown_name


class SpeciesNames:
    """Finds a species' `name` from a typed `name` or `shown_as`. It is made from pairs of those."""

    def __init__(self, pairs: Iterable[tuple[str, str | None]]) -> None:
        self._shown_as = dict(pairs)
        self._aliases: dict[str, list[str]] = {}
        for name, shown_as in self._shown_as.items():
            if shown_as:
                self._aliases.setdefault(identity(shown_as), []).append(name)
        # The names come again at the end, since a species' own wins over what another is shown as.
        shown = list(filter(None, self._shown_as.values()))
        self._spellings = NameIndex([*self._shown_as, *shown, *(self._shown_as if shown else ())])

    def __contains__(self, spelling: str) -> bool:
        return spelling in self._spellings

    def matches(self, typed: str) -> list[str]:
        return self._names(self._spellings.matches(typed))

    def suggest(self, typed: str, limit: int) -> list[str]:
        return self._names(self._spellings.suggest(typed, 2 * limit))[:limit]

    def label(self, name: str) -> str:
        """Returns the species as shown, unless typing that would not find it alone."""
        label = shown_name(name, self._shown_as[name])
        return label if self.matches(label) == [name] else name

    def _names(self, spellings: Iterable[str]) -> list[str]:
        bearers = ([s] if s in self._shown_as else self._aliases[identity(s)] for s in spellings)
        return list(dict.fromkeys(name for names in bearers for name in names))
