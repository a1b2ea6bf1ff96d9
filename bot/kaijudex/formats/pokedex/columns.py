"""Finds a sheet's header, and gives its columns their roles."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, takewhile

from kaijudex.errors import FileRefused
from kaijudex.formats.decoding import Row
from kaijudex.formats.limits import MAX_TYPES
from kaijudex.formats.pokedex import cells
from kaijudex.formats.pokedex.cells import is_quantity, text_of, types_in
from kaijudex.formats.pokedex.choices import USUAL_DEFAULTS, Choices, Column, Layout, overruled
from kaijudex.formats.pokedex.fields import TRAITS
from kaijudex.formats.pokedex.roles import (
    REQUIRED_ROLES,
    Meaning,
    Role,
    is_heading,
    is_sure_heading,
    meaning_of,
    mentions_a_place,
    role_of,
)
from kaijudex.formats.pokedex.sheet import MAX_TITLE_ROWS, Sheet, filled_columns, quoted_list
from kaijudex.formats.words import standard_type
from kaijudex.language import _
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.name_search import loose
from kaijudex.rules.names import MAX_NAME_LENGTH, identity
from kaijudex.rules.safe_text import quoted, shorten

ROWS_TO_JUDGE_BY = 200
_MAX_HEADINGS_JUDGED = 100

_EXAMPLES = 3
_EXAMPLE_LENGTH = 30
_ADDRESS_OR_FLAG = re.compile(r"https?://\S+|true|false", re.IGNORECASE)


def find_layout(
    sheet: Sheet, header: Row | None, body: Sequence[Row], choices: Choices
) -> tuple[Layout, list[str]]:
    """The layout, and notes on it."""
    guess = ColumnGuess(header, body)
    if header:
        guess.by_headings(are_paths=sheet.unit == "record")
    headed = set(guess.roles)
    if not header or (choices.says_header and headed.isdisjoint(REQUIRED_ROLES)):
        guess.by_position()
    elif not sheet.origins or Role.CONTINENT in headed:
        guess.fill_gap()
    chosen = {role: guess.find(role, names) for role, names in choices.columns.items()}
    roles = overruled(guess.roles, chosen)
    layout = Layout(
        guess.columns,
        roles,
        has_header=bool(header),
        guessed=tuple(role for role in guess.unsure if roles[role] and role not in chosen),
        sheet=sheet.name,
        sheets=sheet.names,
        is_workbook=sheet.is_workbook,
        joins_sheets=bool(sheet.origins),
        defaults=choices.defaults,
        # JSON's keys are no row of the file, so they have no number to be chosen by.
        top_rows=tuple((r.line, start_of(r)) for r in sheet.rows[:MAX_TITLE_ROWS] if r.line),
    )
    sure = [role for role in REQUIRED_ROLES if roles[role] and role in {*headed, *chosen}]
    if Role.NAME in sure and (sure[1:] or sheet.origins):
        usual = {role: USUAL_DEFAULTS[role] for role in layout.missing}
        layout = replace(layout, defaults={**choices.defaults, **usual})
    notes = [*_guess_notes(layout, choices), *_default_notes(layout)]
    may_doubt = not (sheet.has_header or layout.missing or choices.has_header is False)
    if may_doubt and Role.NAME in headed:
        if doubt := second_heading(body, roles[Role.NAME][0]):
            notes.append(_doubt_note(sheet, *doubt))
    elif may_doubt and not choices.header_row and (doubt := doubtful_heading(layout, body)):
        layout = replace(layout, doubtful_row=doubt[0])
        notes.append(_doubt_note(sheet, *doubt))
    return layout, [*notes, *_unused_notes(layout)]


def _guess_notes(layout: Layout, choices: Choices) -> Iterator[str]:
    for role in layout.guessed:
        yield _(
            "Took {column} as the {role}. That is a guess, from where it stands.",
            column=layout.columns_of(role)[0].cited,
            role=role.label,
        )
    second = layout.columns_of(Role.SECOND_TYPE)
    if second and not layout.has_header and not choices.columns:
        yield _("Read {column} as the second type, since it holds types.", column=second[0].cited)


def _default_notes(layout: Layout) -> Iterator[str]:
    if not layout.roles[Role.TYPE] and (type := layout.defaults.get(Role.TYPE)):
        yield _("No column gives a type, so every species is {type}.", type=quoted(type))
    if layout.roles[Role.CONTINENT]:
        return
    if layout.joins_sheets:
        yield _("No column gives a place, so each sheet's name is the place of its species.")
    elif place := layout.defaults.get(Role.CONTINENT):
        yield _("No column gives a place, so every species lives in {place}.", place=quoted(place))


def _doubt_note(sheet: Sheet, line: int, cell: str) -> str:
    if line == sheet.rows[0].line:
        return _(
            "Read the first row as a species, though {cell} could be a heading.", cell=quoted(cell)
        )
    return _(
        "Read row {number} as a species, though {cell} could be a heading.",
        number=str(line),
        cell=quoted(cell),
    )


def _unused_notes(layout: Layout) -> Iterator[str]:
    used = {index + 1 for indexes in layout.roles.values() for index in indexes}
    unused = [c for c in layout.columns if c.number not in used and (c.heading or c.examples)]
    if not layout.has_header and [column.number for column in unused] == [1]:
        yield _("Skipped the first column.")
    elif unused:
        names = [column.heading or column.cited for column in unused]
        yield _("Skipped these columns: {columns}.", columns=quoted_list(names, 10))


def find_header(sheet: Sheet, choices: Choices) -> int | None:
    """Its index among the rows."""
    rows = sheet.rows[:ROWS_TO_JUDGE_BY]
    if sheet.origins:  # Each of the joined sheets has been judged already.
        return 0 if sheet.has_header else None
    if choices.header_row:
        return _index_of_row(choices.header_row, sheet.rows)
    if choices.has_header is False or not rows:
        return None
    if sheet.has_header:
        return 0
    top = rows[:MAX_TITLE_ROWS]
    first_full = next((i for i, row in enumerate(top) if _filled(row) >= 3), len(top))
    for index, row in enumerate(top):
        if _has_chosen_headings(row, choices):
            return index
    # A title with commas looks like a full row, so look a little below the first of those.
    for index, row in enumerate(top[: first_full + 3]):
        if _heads_name_and_type(row):
            return index
    for index, row in enumerate(top[: first_full + 1]):
        if _stands_out(row, rows[index + 1 :]):
            return index
    if first_full == len(top):  # With under three columns, only headings can give roles.
        for index, row in enumerate(top[:3]):
            if _has_only_headings(row, top[index + 1 :]):
                return index
    if choices.has_header:
        return next((i for i, row in enumerate(top) if _filled(row) >= 2), 0)
    return None


def doubtful_heading(layout: Layout, body: Sequence[Row]) -> tuple[int, str] | None:
    """The number of the first complete row, and a cell of it, if that could be a heading."""
    indexes = [layout.roles[role][0] for role in REQUIRED_ROLES if layout.roles[role]]
    complete = (row for row in body[:MAX_TITLE_ROWS] if all(_cell(row, i) for i in indexes))
    if (first := next(complete, None)) is None:
        return None
    if known := _sure_headings(first):
        return first.line, known[0]
    name, *others = (text_of(_cell(first, index)) for index in indexes)
    if layout.roles[Role.TYPE] and any(map(standard_type, types_in(others[0]))):
        return None
    if not others or role_of(name) is Role.NAME:
        return first.line, name
    # In any language, types and places repeat, and their headings do not.
    repeat = False
    for index, heading in zip(indexes[1:], others, strict=True):
        column = [_cell(row, index).casefold() for row in body if row is not first]
        own = set(types_in(heading.casefold()))
        if any(word in cell and word in types_in(cell) for cell in set(column) for word in own):
            return None
        items = [item for cell in column[:ROWS_TO_JUDGE_BY] for item in types_in(cell)]
        repeat |= len(set(items)) < len(items) or all(map(standard_type, items or [""]))
    return (first.line, others[0]) if repeat else None


def second_heading(body: Sequence[Row], name_index: int) -> tuple[int, str] | None:
    """The number and name cell of a row that may translate the header or give its units."""
    if (
        body
        and (name := _cell(body[0], name_index))
        and _stands_out(body[0], body[1:ROWS_TO_JUDGE_BY])
    ):
        return body[0].line, text_of(name)
    return None


def _cell(row: Row, index: int) -> str:
    return row.cells[index][:MAX_NAME_LENGTH].strip() if index < len(row.cells) else ""


def _index_of_row(number: int, rows: Sequence[Row]) -> int:
    for index, row in enumerate(rows):
        if row.line == number:
            return index
    raise FileRefused(
        _("Row {number} is empty, so it cannot be the header. Choose another.", number=str(number))
    )


def _has_only_headings(row: Row, below: Sequence[Row]) -> bool:
    """Such as `Monster,Zone`, or `Name` above names alone."""
    roles = [role_of(cell) for cell in row.cells if cell.strip()]
    return Role.NAME in roles and all(roles) and len(roles) >= max(map(_filled, below), default=0)


def _sure_headings(row: Row) -> list[str]:
    return [text_of(cell) for cell in row.cells[:_MAX_HEADINGS_JUDGED] if is_sure_heading(cell)]


def _filled(row: Row) -> int:
    return sum(1 for cell in row.cells if cell.strip())


def _has_chosen_headings(row: Row, choices: Choices) -> bool:
    typed = (name for names in choices.columns.values() for name in names if isinstance(name, str))
    wanted = {identity(name) for name in typed if not name.strip().isdecimal()}
    return bool(wanted) and wanted <= {identity(text_of(cell)) for cell in row.cells}


def _heads_name_and_type(row: Row) -> bool:
    meanings = filter(None, map(meaning_of, row.cells[:_MAX_HEADINGS_JUDGED]))
    surest_only = not _sure_headings(row)
    roles = {meaning.role for meaning in meanings if not (surest_only and meaning.rank)}
    return {Role.NAME, Role.TYPE} <= roles


def _stands_out(row: Row, below: Sequence[Row]) -> bool:
    """True if it has two usual headings, or a word above a column of numbers."""
    roles = [role_of(cell) for cell in row.cells[1:3] if cell.strip().isalpha()]
    if roles == [Role.TYPE, Role.CONTINENT]:
        return True
    if list(map(role_of, filter(str.isalpha, row.cells[:2]))) == [Role.NAME, Role.CONTINENT]:
        return True
    if _sure_headings(row) and sum(map(is_heading, row.cells[:_MAX_HEADINGS_JUDGED])) >= 2:
        return True
    if _filled(row) < 3:
        return False
    columns = filled_columns(other for other in below if other.cells != row.cells)
    return any(
        len(columns[index]) >= 2 and all(map(is_quantity, columns[index]))
        for index, cell in enumerate(row.cells[:_MAX_HEADINGS_JUDGED])
        if cell.strip() and not any(map(str.isdigit, cell))
    )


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
