"""Guesses the role of each column from its heading, its position and its cells."""

import re
from collections.abc import Callable, Sequence
from itertools import count, takewhile

from kaijudex.errors import FileRefused
from kaijudex.formats.limits import MAX_TYPES
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.header_row import ROWS_TO_JUDGE_BY
from kaijudex.formats.pokedex.known_headings import (
    Meaning,
    is_sure_heading,
    meaning_of,
    mentions_a_place,
    role_of,
)
from kaijudex.formats.pokedex.layout import Column
from kaijudex.formats.pokedex.notes import quoted_list
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role
from kaijudex.formats.pokedex.sheet import filled_columns
from kaijudex.formats.pokedex.traits import TRAITS
from kaijudex.formats.table import Row
from kaijudex.language import _
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.name_search import loose
from kaijudex.rules.names import MAX_NAME_LENGTH, identity
from kaijudex.rules.safe_text import quoted, shorten

_EXAMPLES = 3
_EXAMPLE_LENGTH = 30
_ADDRESS_OR_FLAG = re.compile(r"https?://\S+|true|false", re.IGNORECASE)


class ColumnGuess:
    """A role with no safe guess gets no column, so that the manager is asked."""

    def __init__(self, header: Row | None, body: Sequence[Row]) -> None:
        self._rows = body[:ROWS_TO_JUDGE_BY]
        self._body = body
        self._has_header = header is not None
        headings = [cells.text_of(c[:MAX_NAME_LENGTH]) for c in header.cells] if header else []
        width = max([len(headings), *(len(row.cells) for row in body)])
        columns = filled_columns(self._rows)
        self._values = [columns[index] for index in range(width)]
        self._headings = headings + [""] * (width - len(headings))
        self.columns = tuple(
            Column(index + 1, heading, _examples(self._values[index]))
            for index, heading in enumerate(self._headings)
        )
        self.roles: dict[Role, tuple[int, ...]] = {}
        self.unsure: list[Role] = []

    def by_headings(self, *, are_paths: bool) -> None:
        self._match(self._headings)
        if are_paths:  # `General.Type1` is a type, where no whole heading is.
            whole = dict(self.roles)
            self._match([heading.rpartition(".")[2] for heading in self._headings])
            self.roles |= whole

    def _match(self, headings: Sequence[str]) -> None:
        candidates: dict[Role, list[tuple[Meaning, int]]] = {}
        for index, heading in enumerate(headings):
            is_name_again = role_of(heading) is Role.NAME and self._headings.index(heading) < index
            if is_name_again and candidates.keys() >= set(REQUIRED_ROLES):
                break  # A second table stands beside the first.
            if (meaning := meaning_of(heading)) and self._suits(index, meaning):
                candidates.setdefault(meaning.role, []).append((meaning, index))
        for role, found in candidates.items():
            # Numbers can be names, but a column of them is more often an id.
            first = min(found, key=lambda one: (self._mostly(one[1], cells.is_number), one))[1]
            alike = [one[1] for one in found if self._stem(one[1]) == self._stem(first)]
            if role is Role.CONTINENT:
                sure = [index for meaning, index in found if meaning.rank == 0]
                self.roles[role] = self._running_on(sure or alike)
            else:
                self.roles[role] = (first,)
            if role is Role.TYPE and alike[1:]:
                self.roles.setdefault(Role.SECOND_TYPE, (alike[1],))

    def by_position(self) -> None:
        """Name, type and continents, perhaps after empty columns or a column of numbers."""
        name = next((index for index, values in enumerate(self._values) if values), None)
        if name is None:
            return
        if len(self.columns) > name + 3 and all(map(cells.is_number, self._values[name])):
            name += 1
        self.roles = {Role.NAME: (name,)}
        others = list(range(name + 1, len(self.columns)))
        if not others or self._is_table_of_stats(others):
            return
        if self._may_be_types(type := others.pop(0)):
            self.roles[Role.TYPE] = (type,)
        if self._holds_second_types(name + 2):
            self.roles[Role.SECOND_TYPE] = (others.pop(0),)
        self.roles[Role.CONTINENT] = tuple(others)
        if self._has_header:
            self.unsure += REQUIRED_ROLES
        elif not self._holds_types(name + 1) and any(map(self._holds_types, (name, *others))):
            self.unsure.append(Role.TYPE)

    def find(self, role: Role, names: Sequence[str | int]) -> tuple[int, ...]:
        indexes = list(dict.fromkeys(map(self._index_of, names)))
        if role is Role.CONTINENT and self._has_header and str in map(type, names):
            return self._running_on(indexes)
        if role is not Role.CONTINENT and len(indexes) > 1:
            raise FileRefused(_("Only one column can be the {role}. Choose one.", role=role.label))
        return tuple(indexes)

    def _index_of(self, name: str | int) -> int:
        typed = str(name + 1) if isinstance(name, int) else name.strip()
        for key in (str, identity, loose) if isinstance(name, str) else ():
            if key(typed) and key(typed) in (keys := list(map(key, self._headings))):
                return keys.index(key(typed))
        if typed in (numbers := [str(column.number) for column in self.columns]):
            return numbers.index(typed)
        known = quoted_list([column.name for column in self.columns], 50)
        raise FileRefused(
            _(
                "There is no column {name}. Choose among {columns}.",
                name=quoted(typed),
                columns=known,
            )
        )

    def fill_gap(self) -> None:
        """With two main headings known, the third is found by position: Critter, Type, Region."""
        used = {index for indexes in self.roles.values() for index in indexes}
        free = [index for index in range(len(self.columns)) if index not in used]
        firsts = {role: self.roles[role][0] for role in REQUIRED_ROLES if role in self.roles}
        if len(firsts) != 2:
            return
        (role,) = set(REQUIRED_ROLES) - set(firsts)
        if role is Role.CONTINENT:
            after = [index for index in free if index > max(firsts.values())]
            after = [index for index in after if mentions_a_place(self._headings[index])] or after
            if not after or any(self._headings[after[0] + 1 :]):
                return
            indexes = self._running_on(after[:1])
        elif all(REQUIRED_ROLES.index(known) == index for known, index in firsts.items()):
            indexes = (REQUIRED_ROLES.index(role),)
        else:
            return
        if indexes[0] not in free or self._mostly(indexes[0], _is_no_word):
            return
        if role is not Role.TYPE or self._may_be_types(indexes[0]):
            self.roles[role] = indexes
            self.unsure.append(role)

    def _may_be_types(self, index: int) -> bool:
        if self._mostly(index, cells.is_number_or_range):
            return False
        types: set[str] = set()
        # With no header the column stays the type, and too many types are refused later.
        rows = self._body if self._has_header else ()
        for cell in {row.cells[index] for row in rows if index < len(row.cells)}:
            types.update(map(identity, cells.types_in(cell)[:2]))
            if len(types) > MAX_TYPES:
                return False
        return True

    def _running_on(self, indexes: Sequence[int]) -> tuple[int, ...]:
        """Continents run on into the columns with no heading that follow theirs, up to a gap."""
        untitled = {index for index, heading in enumerate(self._headings) if not heading}
        last = max((index for index, values in enumerate(self._values) if values), default=0)
        untitled -= {index for index in range(last) if not self._values[index]}
        runs = ([index, *takewhile(untitled.__contains__, count(index + 1))] for index in indexes)
        return tuple(dict.fromkeys(index for run in runs for index in run))

    def _suits(self, index: int, meaning: Meaning) -> bool:
        if meaning.role is Role.CONTINENT and cells.are_ticks(self._values[index]):
            return is_sure_heading(self._headings[index])  # "Found" can head a checklist.
        if trait := TRAITS.get(meaning.role):
            return not self._values[index] or self._mostly(index, trait.accepts)
        is_a_stage = meaning.role is Role.EVOLVES_INTO and meaning.rank > 0
        if is_a_stage or meaning.role in (Role.TYPE, Role.SECOND_TYPE, Role.CONTINENT):
            return not self._mostly(index, cells.is_number)
        if meaning.role is Role.RARITY and meaning.rank:
            return all(map(cells.is_yes_or_no, self._values[index]))
        return True

    def _is_table_of_stats(self, indexes: Sequence[int]) -> bool:
        odd = [any(_is_no_word(cell) for cell in row.cells[indexes[0] :]) for row in self._rows]
        return 2 * sum(odd) > len(odd)

    def _holds_types(self, index: int) -> bool:
        return self._mostly(index, lambda cell: identity(cell.partition("/")[0]) in STANDARD_TYPES)

    def _holds_second_types(self, index: int) -> bool:
        if not all(len(row.cells) > index + 1 for row in self._rows if len(row.cells) > index):
            return False
        types = set(map(identity, self._values[index - 1]))
        if self._holds_types(index - 1):
            types.update(STANDARD_TYPES)
        return index < len(self.columns) and self._mostly(
            index, lambda cell: identity(cell) in types or cells.is_placeholder(cell.strip())
        )

    def _mostly(self, index: int, test: Callable[[str], bool]) -> bool:
        return 2 * sum(map(test, self._values[index])) > len(self._values[index])

    def _stem(self, index: int) -> str:
        return loose(self._headings[index]).rstrip("0123456789")


def _is_no_word(cell: str) -> bool:
    return cells.is_quantity(cell) or _ADDRESS_OR_FLAG.fullmatch(cell.strip()) is not None


def start_of(row: Row) -> str:
    return ", ".join(_examples([cell for cell in row.cells if cell.strip()]))


def _examples(values: Sequence[str]) -> tuple[str, ...]:
    distinct = list(dict.fromkeys(values))[:_EXAMPLES]
    texts = (cells.text_of(value[:MAX_NAME_LENGTH]) for value in distinct)
    return tuple(shorten(text, _EXAMPLE_LENGTH) for text in texts if text)
