"""The rows that every kind of Pokédex file becomes, and notes on them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice

from kaijudex.errors import FileRefused
from kaijudex.formats import limits
from kaijudex.formats.decoding import Row, drop_empty_end
from kaijudex.formats.limits import POKEDEX_FILE, over_limit
from kaijudex.language import Message, _, lazy, lazy_pgettext
from kaijudex.rules.long_lists import some_of
from kaijudex.rules.names import identity
from kaijudex.rules.safe_text import quoted

MAX_TITLE_ROWS = 20
MAX_SHEET_ROWS = limits.MAX_POKEDEX_ROWS + MAX_TITLE_ROWS + 1
_WIKI_LINK = re.compile(r"""(?<!\[)\[\[(?!["'])(?:([^\[\]|]+)\|)?([^\[\]]+)\]\](?!\])""")
_WIKI_FILE = re.compile("(?:File|Image):([^|]+)", re.IGNORECASE)
_POSITIONS = {
    "line": lazy_pgettext("in a file", "line {number}"),
    "row": lazy_pgettext("in a file", "row {number}"),
    "record": lazy_pgettext("in a file", "record {number}"),
}


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]
    unit: str = "line"
    """What a message calls a row."""
    has_header: bool = False
    """Whether the format itself marks the first row as a header, as JSON and Markdown do."""
    name: str | None = None
    names: tuple[str, ...] = ()
    """The names of all the sheets in the file."""
    notes: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()
    """Where sheets were joined, the sheet of each row below the header."""
    unread: tuple[str, ...] = ()
    """Notes on cells that could not be read. They may explain an incomplete row."""

    @property
    def is_workbook(self) -> bool:
        return self.unit == "row"

    @property
    def cited(self) -> str | None:
        """Returns the sheet's name, if a refusal should give it."""
        return self.name if (self.is_workbook or self.names[1:]) and not self.origins else None

    def position(self, line: int, origin: str = "") -> str:
        if origin:
            return _("row {number} of {sheet}", number=str(line), sheet=quoted(origin))
        return _POSITIONS[self.unit](number=str(line))


def in_sheet(name: str | None) -> str:
    return "" if name is None else _("That is in the sheet {sheet}.", sheet=quoted(name))


@contextmanager
def located(where: str) -> Iterator[None]:
    """Adds to a refusal any sentence that says which sheet or file it is about."""
    try:
        yield
    except FileRefused as refusal:
        raise FileRefused(f"{refusal.cause}\n{where}".strip(), refusal.next_step) from None


def bounded(rows: Iterable[Row]) -> list[Row]:
    """Keeps the rows that hold anything, and refuses them if as CSV they would pass a limit."""
    return counted(_measured(rows))


def counted(rows: Iterable[Row]) -> list[Row]:
    """Lists the rows, with wiki links as their labels. Refuses too many rows or columns."""
    kept: list[Row] = []
    shared: dict[str, str] = {}  # Equal cells share one string.
    for row in rows:
        if len(kept) == MAX_SHEET_ROWS:
            raise too_many_rows()
        if len(row.cells) > limits.MAX_COLUMNS:
            raise too_many_columns()
        texts = [_WIKI_LINK.sub(_label_of, cell) if "[[" in cell else cell for cell in row.cells]
        row.cells[:] = map(shared.setdefault, texts, texts)
        kept.append(row)
    return kept


def _label_of(link: re.Match[str]) -> str:
    """Returns the label of `[[Page|Label]]`. A link to a picture gives the file's name."""
    file = _WIKI_FILE.match(link[1] or link[2])
    return file[1] if file else link[2]


def _measured(rows: Iterable[Row]) -> Iterator[Row]:
    room = POKEDEX_FILE.max_bytes
    for row in rows:
        drop_empty_end(row.cells)
        if (room := room - len(",".join(row.cells).encode(errors="replace"))) < 0:
            cause = lazy("That file is over the limit of {limit} MiB of text for a Pokédex file.")
            raise over_limit(cause(limit=POKEDEX_FILE.max_bytes // limits.MIB))
        if row.cells:
            yield row


def filled_columns(rows: Iterable[Row]) -> defaultdict[int, list[str]]:
    """Returns each column's cells that hold anything, by the column's index."""
    columns = defaultdict(list)
    for row in rows:
        for index, cell in enumerate(row.cells):
            if cell.strip():
                columns[index].append(cell)
    return columns


def too_many_rows() -> FileRefused:
    cause = lazy("That file is over the limit of {limit} rows for a Pokédex file.")
    return over_limit(cause(limit=limits.MAX_POKEDEX_ROWS))


def too_many_columns() -> FileRefused:
    cause = lazy("That file is over the limit of {limit} columns for a Pokédex file.")
    return over_limit(cause(limit=limits.MAX_COLUMNS))


def sheet_called(wanted: str, names: Sequence[str]) -> str:
    for name in sorted(names, key=lambda name: name != wanted):
        if identity(name) == identity(wanted):
            return name
    name, sheets = quoted(wanted), quoted_list(names, 25)
    raise FileRefused(
        _("That file has no sheet called {name}. It has {sheets}.", name=name, sheets=sheets)
        if names
        else _("That file has no sheet called {name}. It is a single table.", name=name)
    )


def quoted_list(texts: Collection[str], most: int) -> str:
    return some_of([*map(quoted, islice(texts, most))], most, len(texts))


class Notes:
    """One note for each kind of thing, with a few examples."""

    def __init__(self) -> None:
        self._notes: dict[str, tuple[Message, dict[str, None]]] = {}

    def add(self, note: Message, example: str, **fields: object) -> None:
        """Adds an example to a note, which is a sentence with the placeholder `{examples}`."""
        if (kind := note(examples="", **fields)) not in self._notes:
            self._notes[kind] = partial(note, **fields), {}
        self._notes[kind][1][example] = None

    def sentences(self) -> list[str]:
        return [note(examples=quoted_list(found, 3)) for note, found in self._notes.values()]
