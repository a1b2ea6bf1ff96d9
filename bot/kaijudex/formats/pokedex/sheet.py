"""The rows that every Pokédex file becomes, and how JSON, Markdown and delimited text give them."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import Any

from kaijudex.errors import FileRefused
from kaijudex.formats.decoding import Row, decode, drop_empty_end, is_json, read_rows, unguarded
from kaijudex.formats.limits import MAX_COLUMNS, MAX_POKEDEX_ROWS, MIB, POKEDEX_FILE, over_limit
from kaijudex.formats.pokedex.cells import list_cell, text_of
from kaijudex.formats.pokedex.choices import Choices
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role, role_of
from kaijudex.language import Message, _, lazy, lazy_pgettext, pgettext
from kaijudex.rules.names import MAX_NAME_LENGTH, identity
from kaijudex.rules.showing import quoted, some_of

MAX_TITLE_ROWS = 20
MAX_SHEET_ROWS = MAX_POKEDEX_ROWS + MAX_TITLE_ROWS + 1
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
        if len(row.cells) > MAX_COLUMNS:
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
            raise over_limit(cause(limit=POKEDEX_FILE.max_bytes // MIB))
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
    return over_limit(cause(limit=MAX_POKEDEX_ROWS))


def too_many_columns() -> FileRefused:
    cause = lazy("That file is over the limit of {limit} columns for a Pokédex file.")
    return over_limit(cause(limit=MAX_COLUMNS))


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


_EXAMPLE = '[{"name": …, "type": …, "continents": […]}]'
_NO_RECORDS = lazy("That JSON holds no records. A Pokédex in JSON is a list such as {example}.")
_TOO_DEEP = lazy("That JSON is nested too deeply. A Pokédex in JSON is a list such as {example}.")
_TOO_SPARSE = lazy(
    "That JSON's records have too few keys in common to make a table. "
    "Remove the keys that the Pokédex does not need, and try again."
)
_COMMENT = re.compile(r"(//|#).*|/\*(?s:.*?)(\*/|\Z)")
# A record with one key can fill a thousand cells, nearly all of them empty.
_MAX_CELLS_PER_CHARACTER = 8
# Numbers stay as they were written.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)

_RULE = re.compile(r"^(?=[^\n]*\|)(?=[^\n]*-)[-|: \t]+$", re.MULTILINE)
_BAR = re.compile(r"(?<!\\)\|")
_IMAGE = re.compile(r"!\[(?P<label>[^\[\]]*)\]\((?P<address>[^()\s]*+)[^()]*\)")
_MAY_BE_MARKUP = re.compile(r"[\[*_`<&\\]")
_MARKUP: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(r"\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*+\)"), itemgetter(1)),
    (re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3}|`)([^*_`\\]+)\1(?!\w)"), itemgetter(2)),
    (re.compile(r"<br ?/?>", re.IGNORECASE), "\n"),
    (re.compile(r"(?<!\\)</?(a|b|i|em|strong|span)( [^<>]*)?>", re.IGNORECASE), ""),
    (re.compile(r"\\([^\w\s])"), itemgetter(1)),
    (re.compile(r"&#?\w{1,8};"), lambda entity: html.unescape(entity[0])),
]


def read_text(data: bytes, choices: Choices) -> Sheet:
    """Reads the chosen table of a file that is no workbook, or else its longest."""
    text, wanted = decode(data, POKEDEX_FILE, choices.encoding), choices.sheet
    # A file that starts with comments may still have been meant as JSON.
    if is_json(text.content) or is_json(_COMMENT.sub("", text.content[:4096])):
        return replace(_read_json(text.content, wanted), notes=text.notes)
    if table := _read_markdown(text.content, wanted):
        return replace(table, notes=text.notes)
    if wanted is not None:
        sheet_called(wanted, [])
    rows = (row._replace(cells=list(map(unguarded, row.cells))) for row in read_rows(text))
    return Sheet(counted(rows), notes=text.notes)


def _read_json(content: str, wanted: str | None) -> Sheet:
    try:
        tables = _joined(_tables(whole := _parse(content), "") or _keyed_by_name(whole, "records"))
        if not tables:
            raise FileRefused(_NO_RECORDS(example=_EXAMPLE))
        name = _chosen_or_longest(tables, wanted)
        records = tables[name]
        if len(records) > MAX_SHEET_ROWS:
            raise too_many_rows()
        if has_keys := isinstance(records[0], dict):
            rows = bounded(_keyed_rows(records, len(content)))
        else:
            rows = bounded(Row(n, list(map(_cell, cells))) for n, cells in enumerate(records, 1))
    except RecursionError:
        raise FileRefused(_TOO_DEEP(example=_EXAMPLE)) from None
    return Sheet(rows, "record", has_keys, name, tuple(tables))


def _parse(content: str) -> Any:
    try:
        return _DECODER.decode(content)
    except json.JSONDecodeError as error:
        line, fault = error.lineno, error
    if fault.msg == "Extra data":  # JSON Lines has a record on each line.
        records = []
        try:
            for line, text in enumerate(content.split("\n"), 1):  # noqa: B007
                records += [_DECODER.decode(text)] if text.strip() else []
                if len(records) > MAX_SHEET_ROWS:
                    raise too_many_rows()
            return records
        except json.JSONDecodeError as error:
            fault = error
    if _COMMENT.match(fault.doc, fault.pos):
        cause = lazy(
            "Line {number} has a comment, which JSON cannot hold. Remove it and try again."
        )
    else:
        cause = lazy(
            "Line {number} is not valid JSON at character {position}. Correct it and try again."
        )
    raise FileRefused(cause(number=str(line), position=str(fault.colno)))


def _tables(value: Any, path: str) -> list[tuple[str, list[Any]]]:
    """Returns each list of records, however it is wrapped, under the key that leads to it."""
    name = text_of(path[-MAX_NAME_LENGTH:]) or "records"
    if isinstance(value, list):
        records = [item for item in value if item is not None]
        return [(name, records)] if set(map(type, records)) in ({dict}, {list}) else []
    if not isinstance(value, dict) or not value:
        return []
    if all(map(_is_record, value.values())):
        return _keyed_by_name(value, name)
    tables = []
    for key, inner in value.items():
        tables += _tables(inner, f"{name}.{key}" if path else key)
        if len(tables) > MAX_SHEET_ROWS:
            raise too_many_rows()
    return tables


def _keyed_by_name(value: Any, name: str) -> list[tuple[str, list[Any]]]:
    if not isinstance(value, dict) or set(map(type, value.values())) != {dict}:
        return []
    roles = {role_of(key) for record in value.values() for key in record}
    if roles.isdisjoint(REQUIRED_ROLES):
        return []
    heading = "key" if Role.NAME in roles else "name"
    return [(name, [{heading: key, **record} for key, record in value.items()])]


def _joined(tables: Iterable[tuple[str, list[Any]]]) -> dict[str, list[Any]]:
    """Joins the lists whose records have the same keys, such as one for each generation."""
    alike: dict[object, tuple[str, list[Any]]] = {}
    for name, records in tables:
        keys = frozenset(records[0]) if isinstance(records[0], dict) else name
        alike.setdefault(keys, (name, []))[1].extend(records)
    return dict(alike.values())


def _is_record(value: Any) -> bool:
    return isinstance(value, dict) and any(role_of(key) is Role.TYPE for key in value)


def _keyed_rows(records: list[dict[str, Any]], file_length: int) -> Iterator[Row]:
    columns: dict[str, int] = {}
    rows = []
    for record in records:
        fields = _fields(record, "", {})
        rows.append({columns.setdefault(key, len(columns)): cell for key, cell in fields.items()})
        if len(columns) > MAX_COLUMNS:
            raise too_many_columns()
    if sum(max(filled, default=0) for filled in rows) > _MAX_CELLS_PER_CHARACTER * file_length:
        raise FileRefused(_TOO_SPARSE())
    yield Row(0, list(columns))
    for number, filled in enumerate(rows, 1):
        cells = [""] * (max(filled, default=-1) + 1)
        for index, cell in filled.items():
            cells[index] = cell
        yield Row(number, cells)


def _fields(record: dict[str, Any], prefix: str, fields: dict[str, str]) -> dict[str, str]:
    """Adds the record's cells to `fields`. `{"name": {"en": …}}` gives the column `name.en`."""
    for key, value in record.items():
        heading = (prefix + key)[:MAX_NAME_LENGTH]
        if isinstance(value, dict) and not isinstance(value.get("name"), str):
            _fields(value, f"{heading}.", fields)
        elif isinstance(value, list) and role_of(key) is Role.DESCRIPTION:
            fields[heading] = " ".join(_texts(value))  # Paragraphs, and not a list of items.
        else:
            fields[heading] = _cell(value)
    return fields


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    texts = [text for text in map(text_of, _texts(value)) if text]
    return list_cell(texts) if isinstance(value, list) else ", ".join(texts)


def _texts(value: Any) -> list[str]:
    if isinstance(value, list):
        texts = []
        for item in value:
            texts += _texts(item)
        return texts
    if isinstance(value, dict) and value:
        # Such as {"slot": 1, "type": {"name": "grass"}}, which stands for grass.
        key = min(value, key=lambda key: (key != "name", role_of(key) not in REQUIRED_ROLES))
        return _texts(value[key])
    return [str(value)] if isinstance(value, str | bool) else []


def _read_markdown(content: str, wanted: str | None) -> Sheet | None:
    """Reads a Markdown table, if there is one. markdown-it-py takes seconds over 64 KiB of `[`."""
    if "|" not in content or not _RULE.search(content):
        return None
    if not (tables := _markdown_tables(content.split("\n"))):
        return None
    name = _chosen_or_longest(tables, wanted)
    roles = map(role_of, _cells(tables[name][0][1]))
    of_words = {index for index, role in enumerate(roles) if role not in (None, Role.PICTURE)}
    rows = bounded(Row(number, _cells(line, of_words)) for number, line in tables[name])
    return Sheet(rows, has_header=True, name=name, names=tuple(tables))


def _markdown_tables(lines: list[str]) -> dict[str, list[tuple[int, str]]]:
    """Returns the numbered lines of each table, under a name such as `Table 1`."""
    by_header: dict[str, list[tuple[int, str]]] = {}
    table: list[tuple[int, str]] | None = None
    count = 0
    for number, line in enumerate(lines, 1):
        if "|" not in line:
            table = None
        elif _RULE.match(line):
            continue
        elif table is not None:
            table.append((number, line))
        elif number < len(lines) and _RULE.match(lines[number]):
            table = by_header.setdefault("".join(line.lower().split()), [(number, line)])
        if (count := count + (table is not None)) > MAX_SHEET_ROWS:
            raise too_many_rows()
    return {
        pgettext("in a Markdown file", "Table {number}", number=number): table
        for number, table in enumerate(by_header.values(), 1)
    }


def _cells(line: str, of_words: Collection[int] = ()) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|"), MAX_COLUMNS)
    if len(cells) > MAX_COLUMNS and cells.pop().strip("| "):
        raise too_many_columns()
    return [
        _without_markup(cell, index in of_words) if _MAY_BE_MARKUP.search(cell) else cell
        for index, cell in enumerate(cells)
    ]


def _without_markup(cell: str, is_words: bool) -> str:
    if "![" not in cell:
        cell = cell.strip() if is_words else cell
    elif is_words:  # An icon stands for its label, or only adorns the text beside it.
        cell = _IMAGE.sub("", cell).strip() or ", ".join(label for label, _ in _IMAGE.findall(cell))
    else:
        cell = _IMAGE.sub(itemgetter("address"), cell)
    for markup, text in _MARKUP:
        cell = markup.sub(text, cell)
    return cell


def _chosen_or_longest(tables: Mapping[str, Sequence[object]], wanted: str | None) -> str:
    """Returns the name of the table to read. Shorter ones are often a legend or an index."""
    if wanted is not None:
        return sheet_called(wanted, list(tables))
    return max(tables, key=lambda name: len(tables[name]))
