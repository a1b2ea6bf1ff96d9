"""Finds a sheet's header, and gives its columns their roles.

A role comes from a known heading, from the manager's choice, or, with no header, from the order
`name,type,continent`. Whatever those leave open is marked in the layout, to be asked about.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count, takewhile

from kaijudex.errors import FileRefused
from kaijudex.formats.decoding import Row
from kaijudex.formats.limits import MAX_COLUMNS
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.choices import USUAL_DEFAULTS, Choices, Column, Layout, overruled
from kaijudex.formats.pokedex.fields import TRAITS
from kaijudex.formats.pokedex.roles import (
    REQUIRED_ROLES,
    Meaning,
    Role,
    is_heading,
    is_sure_heading,
    meaning_of,
    role_of,
)
from kaijudex.formats.pokedex.sheet import MAX_TITLE_ROWS, Sheet, filled_columns, quoted_list
from kaijudex.formats.words import standard_type
from kaijudex.language import _
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.names import MAX_NAME_LENGTH, identity, loose
from kaijudex.rules.showing import quoted, shorten

_ROWS_TO_JUDGE_BY = 200
_MAX_HEADINGS_JUDGED = 100
_EXAMPLES = 3
_EXAMPLE_LENGTH = 30
_DATA_TYPE = re.compile(r"(str|string|text|int|integer|float|number|bool|boolean)(\[\])?")
_PEOPLE = re.compile("(artist|author|creator|designer|owner|credit)s?|(art|drawn|made|created)by")
_SENTENCE = re.compile(r"(?:[^\s,;|]+ ){6}")
_ADDRESS_OR_FLAG = re.compile(r"https?://\S+|true|false", re.IGNORECASE)


def find_header(sheet: Sheet, choices: Choices) -> int | None:
    """Returns the index of the row that was chosen as the header, or that has known headings."""
    top = sheet.rows[:MAX_TITLE_ROWS]
    if sheet.origins:  # Each of the joined sheets has been judged already.
        return 0 if sheet.has_header else None
    if choices.header_row:
        return _index_of_row(choices.header_row, sheet.rows)
    if choices.has_header is False or not top:
        return None
    if sheet.has_header:
        return 0
    first_full = next((i for i, row in enumerate(top) if _filled(row) >= 3), len(top))
    width = max(map(_filled, top))
    searches: list[tuple[Callable[[Row], bool], int]] = [
        (lambda row: _has_chosen_headings(row, choices), len(top)),
        (_heads_name_and_type, first_full + 3),  # A title with commas looks like a full row.
        (_has_known_headings, first_full + 1),
        (lambda row: _filled(row) == width < 3 and _has_only_headings(row), 3),
    ]
    found = (at for test, end in searches for at, row in enumerate(top[:end]) if test(row))
    return next(found, count_titles(sheet.rows) if choices.has_header else None)


def count_titles(rows: Sequence[Row]) -> int:
    """Counts the short rows at the top. A short row that is plainly a species is no title."""
    top = rows[:MAX_TITLE_ROWS]
    full = min(3, max(map(_filled, top), default=0))
    is_species = _species_test(rows, (1,), range(2, MAX_COLUMNS))
    return next((i for i, row in enumerate(top) if _filled(row) >= full or is_species(row)), 0)


def _heads_name_and_type(row: Row) -> bool:
    meanings = filter(None, map(meaning_of, row.cells[:_MAX_HEADINGS_JUDGED]))
    surest_only = not any(map(is_sure_heading, row.cells[:_MAX_HEADINGS_JUDGED]))
    roles = {meaning.role for meaning in meanings if not (surest_only and meaning.rank)}
    return {Role.NAME, Role.TYPE} <= roles


def continues_header(header: Row, row: Row) -> bool:
    """Says whether the row below a header gives it in another language, or gives its data types."""
    pairs = zip(map(role_of, header.cells), map(role_of, row.cells), strict=False)
    is_translation = {Role.NAME, Role.TYPE} <= {role for role, same in pairs if role is same}
    return is_translation or (bool(row.cells[1:]) and all(map(_DATA_TYPE.fullmatch, row.cells)))


def find_layout(
    sheet: Sheet, header: Row | None, body: Sequence[Row], choices: Choices
) -> tuple[Layout, list[str]]:
    """Gives the columns their roles, and says in notes what was assumed or skipped."""
    table = _Table(header, body)
    if header:
        table.match_headings(are_paths=sheet.unit == "record")
    else:
        table.match_positions()
    chosen = {role: table.find(role, names) for role, names in choices.columns.items()}
    known = [role for role in REQUIRED_ROLES if role in {*chosen, *(table.roles if header else ())}]
    if header and Role.NAME not in known and (choices.says_header or len(known) == 2):
        table.guess_name()
    roles = overruled(table.roles, chosen)
    layout = Layout(
        table.columns,
        roles,
        has_header=bool(header),
        guessed=tuple(role for role in table.unsure if roles[role] and role not in chosen),
        sheet=sheet.name,
        sheets=sheet.names,
        is_workbook=sheet.is_workbook,
        joins_sheets=bool(sheet.origins),
        defaults=choices.defaults,
        top_rows=_top_rows(sheet),
    )
    is_a_list = (Role.NAME in known and bool(known[1:] or sheet.origins)) or (
        choices.says_header and len(layout.columns) > 1
    )
    usual = {
        role: default
        for role, default in USUAL_DEFAULTS.items()
        if role in layout.missing and roles[Role.NAME] and (is_a_list or role in chosen)
    }
    layout = replace(layout, defaults={**choices.defaults, **usual})
    return layout, [*_role_notes(layout, choices), *_unused_notes(layout)]


def doubt_first_row(layout: Layout, sheet: Sheet) -> tuple[bool, bool]:
    """Says whether a sheet with no known header is in doubt, and whether it has a title."""
    rows, types, places = sheet.rows, layout.roles[Role.TYPE], layout.roles[Role.CONTINENT]
    is_species = _species_test(rows, types, set(places))
    if count_titles(rows):
        return True, True
    firsts = dict(zip(reversed(sheet.origins), reversed(rows), strict=False)).values()
    if all(map(is_species, firsts or rows[:1])):
        return False, False
    # A title may be as wide as the header below it. Then two odd rows stand above the species.
    return True, len(rows) > 4 and not is_species(rows[1]) and all(map(is_species, rows[2:6]))


def _species_test(
    rows: Sequence[Row], types: Container[int], places: Container[int]
) -> Callable[[Row], bool]:
    """Makes a test for a row whose type is standard, or whose type or a place comes again."""

    @cache
    def words_in(cell: str) -> list[str]:
        items = cells.types_in(cell[: 10 * MAX_NAME_LENGTH])
        return [identity(item) for item in items if not cells.says_nothing(item)]

    def facts_of(row: Sequence[str]) -> set[tuple[bool, str]]:
        used = ((at, cell) for at, cell in enumerate(row) if at in types or at in places)
        return {(at in types, word) for at, cell in used for word in words_in(cell)}

    @cache
    def uses() -> Counter[tuple[bool, str]]:
        # A header may be repeated further down.
        different = {tuple(map(str.lower, row.cells)) for row in rows}
        return Counter(fact for row in different for fact in facts_of(row))

    def is_species(row: Row) -> bool:
        facts = facts_of(row.cells)
        is_standard = any(is_type and standard_type(word) for is_type, word in facts)
        return is_standard or any(uses()[fact] > 1 for fact in facts)

    return is_species


def _index_of_row(number: int, rows: Sequence[Row]) -> int:
    for index, row in enumerate(rows):
        if row.line == number:
            return index
    raise FileRefused(
        _("Row {number} is empty, so it cannot be the header. Choose another.", number=str(number))
    )


def _filled(row: Row) -> int:
    return sum(1 for cell in row.cells if cell.strip())


def _has_chosen_headings(row: Row, choices: Choices) -> bool:
    typed = (name for names in choices.columns.values() for name in names if isinstance(name, str))
    wanted = {identity(name) for name in typed if not name.strip().isdecimal()}
    return bool(wanted) and wanted <= {identity(cells.text_of(cell)) for cell in row.cells}


def _has_known_headings(row: Row) -> bool:
    """Says whether it has two known headings where usual, or a sure one and a second sign."""
    roles = [role_of(cell) if cell.strip().isalpha() else None for cell in row.cells[:3]]
    if roles[1:] == [Role.TYPE, Role.CONTINENT] or roles[:2] == [Role.NAME, Role.CONTINENT]:
        return True
    headings = list(filter(is_heading, row.cells[:_MAX_HEADINGS_JUDGED]))
    sure = list(filter(is_sure_heading, headings))
    return bool(sure and headings[1:]) or (Role.NAME in map(role_of, sure) and _filled(row) >= 3)


def _has_only_headings(row: Row) -> bool:
    """Says whether the row is like `Monster,Zone`, or like `Name` above names alone."""
    roles = [role_of(cell) for cell in row.cells if cell.strip()]
    return Role.NAME in roles and all(roles)


def _top_rows(sheet: Sheet) -> tuple[tuple[int, str], ...]:
    """Lists the number and start of each row that could be the header. JSON's keys are no row."""
    starts: dict[int, str] = {}
    for row in sheet.rows[:MAX_TITLE_ROWS]:
        if row.line > max(starts, default=0):
            starts[row.line] = ", ".join(_examples([cell for cell in row.cells if cell.strip()]))
    return tuple(starts.items())


def _role_notes(layout: Layout, choices: Choices) -> Iterator[str]:
    for role in layout.guessed:
        yield _(
            "Took {column} as the {role}. That is a guess, from where it stands.",
            column=layout.columns_of(role)[0].cited,
            role=role.label,
        )
    second = layout.columns_of(Role.SECOND_TYPE)
    if second and not layout.has_header and not choices.columns:
        yield _("Read {column} as the second type, since it holds types.", column=second[0].cited)
    if not layout.roles[Role.TYPE] and (type := layout.defaults.get(Role.TYPE)):
        yield _("No column gives a type, so every species is {type}.", type=quoted(type))
    if layout.roles[Role.CONTINENT]:
        return
    if layout.joins_sheets:
        yield _("No column gives a place, so each sheet's name is the place of its species.")
    elif place := layout.defaults.get(Role.CONTINENT):
        yield _("No column gives a place, so every species lives in {place}.", place=quoted(place))


def _unused_notes(layout: Layout) -> Iterator[str]:
    used = {index + 1 for indexes in layout.roles.values() for index in indexes}
    unused = [c for c in layout.columns if c.number not in used and (c.heading or c.examples)]
    if not layout.has_header and [column.number for column in unused] == [1]:
        yield _("Skipped the first column.")
    elif unused:
        names = [column.heading or column.cited for column in unused]
        yield _("Skipped these columns: {columns}.", columns=quoted_list(names, 10))


class _Table:
    """A sheet's columns, and the roles that have been found for them so far."""

    def __init__(self, header: Row | None, body: Sequence[Row]) -> None:
        self._rows = body[:_ROWS_TO_JUDGE_BY]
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

    def match_headings(self, *, are_paths: bool) -> None:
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

    def match_positions(self) -> None:
        """Takes name, type and continents in order, after any empty or numbering column."""
        name = next((index for index, values in enumerate(self._values) if values), None)
        if name is None:
            return
        if len(self.columns) > name + 3 and all(map(cells.is_number, self._values[name])):
            name += 1
        self.roles = {Role.NAME: (name,)}
        others = list(range(name + 1, len(self.columns)))
        if not others or self._is_table_of_stats(others):
            return
        if not self._mostly(type := others.pop(0), cells.is_number_or_range):
            self.roles[Role.TYPE] = (type,)
        if self._holds_second_types(name + 2):
            self.roles[Role.SECOND_TYPE] = (others.pop(0),)
        self.roles[Role.CONTINENT] = tuple(others)
        if not self._holds_types(name + 1) and any(map(self._holds_types, (name, *others))):
            self.unsure.append(Role.TYPE)

    def find(self, role: Role, names: Sequence[str | int]) -> tuple[int, ...]:
        """Returns the indexes of the columns that the manager chose, by heading or by number."""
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

    def guess_name(self) -> None:
        """Takes the first column of words for the names, if it has no role and few repeats."""
        filled = (at for at, values in enumerate(self._values) if values)
        words = (at for at in filled if not _PEOPLE.fullmatch(loose(self._headings[at])))
        first = next((at for at in words if not self._mostly(at, _is_no_word)), None)
        if first is None or any(first in indexes for indexes in self.roles.values()):
            return
        if Role.TYPE in self.roles or 2 * len(set(self._values[first])) > len(self._values[first]):
            self.roles[Role.NAME] = (first,)
            self.unsure.append(Role.NAME)

    def _running_on(self, indexes: Sequence[int]) -> tuple[int, ...]:
        """Adds the columns with no heading that come straight after these, up to an empty one."""
        untitled = {index for index, heading in enumerate(self._headings) if not heading}
        last = max((index for index, values in enumerate(self._values) if values), default=0)
        untitled -= {index for index in range(last) if not self._values[index]}
        runs = ([index, *takewhile(untitled.__contains__, count(index + 1))] for index in indexes)
        return tuple(dict.fromkeys(index for run in runs for index in run))

    def _suits(self, index: int, meaning: Meaning) -> bool:
        if meaning.role is Role.CONTINENT and cells.are_ticks(self._values[index]):
            return is_sure_heading(self._headings[index])  # "Found" can head a checklist.
        if meaning.role is Role.CONTINENT and meaning.rank and self._mostly(index, _is_sentence):
            return False  # "Origin" can head a blurb.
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


def _is_sentence(cell: str) -> bool:
    return _SENTENCE.match(cell) is not None


def _is_no_word(cell: str) -> bool:
    return cells.is_quantity(cell) or _ADDRESS_OR_FLAG.fullmatch(cell.strip()) is not None


def _examples(values: Sequence[str]) -> tuple[str, ...]:
    distinct = list(dict.fromkeys(values))[:_EXAMPLES]
    texts = (cells.text_of(value[:MAX_NAME_LENGTH]) for value in distinct)
    return tuple(shorten(text, _EXAMPLE_LENGTH) for text in texts if text)
