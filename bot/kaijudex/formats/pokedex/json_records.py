"""JSON records as rows, under a header made of their keys."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from kaijudex.errors import FileRefused
from kaijudex.formats.limits import MAX_COLUMNS
from kaijudex.formats.pokedex.cells import list_cell, text_of
from kaijudex.formats.pokedex.known_headings import role_of
from kaijudex.formats.pokedex.roles import REQUIRED_ROLES, Role
from kaijudex.formats.pokedex.sheet import (
    MAX_SHEET_ROWS,
    Sheet,
    bounded,
    chosen_or_longest,
    too_many_columns,
    too_many_rows,
)
from kaijudex.formats.table import Row
from kaijudex.rules.names import MAX_NAME_LENGTH

_EXPECTED = 'A Pokédex in JSON is a list such as [{"name": …, "type": …, "continents": […]}].'
# Numbers stay as they were written.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)


def read_json(content: str, wanted: str | None) -> Sheet:
    try:
        tables = _joined(_tables(_parse(content), ""))
        if not tables:
            raise FileRefused(f"That JSON holds no records. {_EXPECTED}")
        name = chosen_or_longest(tables, wanted)
        records = tables[name]
        if len(records) > MAX_SHEET_ROWS:
            raise too_many_rows()
        has_keys = isinstance(records[0], dict)
        rows = bounded(_keyed_rows(records) if has_keys else _plain_rows(records))
    except RecursionError:
        raise FileRefused(f"That JSON is nested too deeply. {_EXPECTED}") from None
    return Sheet(rows, "record", has_keys or None, name, tuple(tables))


def _parse(content: str) -> Any:
    try:
        return _DECODER.decode(content)
    except json.JSONDecodeError as error:
        line, problem = error.lineno, error.msg
    if problem == "Extra data":  # JSON Lines has a record on each line.
        records = []
        try:
            for line, text in enumerate(content.split("\n"), 1):  # noqa: B007
                records += [_DECODER.decode(text)] if text.strip() else []
            return records
        except json.JSONDecodeError as error:
            problem = error.msg
    raise FileRefused(f"Line {line} is not valid JSON ({problem}). Correct it and try again.")


def _tables(value: Any, path: str) -> Iterator[tuple[str, list[Any]]]:
    """Each list of records, however it is wrapped, under the key that leads to it."""
    name = text_of(path[-MAX_NAME_LENGTH:]) or "records"
    if isinstance(value, list):
        records = [item for item in value if item is not None]
        if set(map(type, records)) in ({dict}, {list}):
            yield name, records
    elif isinstance(value, dict):
        if value and all(map(_is_record, value.values())):
            keys = {key for record in value.values() for key in record}
            heading = "key" if Role.NAME in map(role_of, keys) else "name"
            yield name, [{heading: key, **record} for key, record in value.items()]
        else:
            for key, inner in value.items():
                yield from _tables(inner, f"{name}.{key}" if path else key)


def _joined(tables: Iterable[tuple[str, list[Any]]]) -> dict[str, list[Any]]:
    """Lists whose records have the same keys, such as one for each generation, are one table."""
    alike: dict[object, tuple[str, list[Any]]] = {}
    for name, records in tables:
        keys = frozenset(records[0]) if isinstance(records[0], dict) else name
        alike.setdefault(keys, (name, []))[1].extend(records)
    return dict(alike.values())


def _is_record(value: Any) -> bool:
    return isinstance(value, dict) and any(role_of(key) is Role.TYPE for key in value)


def _keyed_rows(records: list[dict[str, Any]]) -> Iterator[Row]:
    flat = [dict(_fields(record, "")) for record in records]
    header = list(dict.fromkeys(chain.from_iterable(flat)))
    if len(header) > MAX_COLUMNS:
        raise too_many_columns()
    yield Row(0, list(header))
    for number, fields in enumerate(flat, 1):
        yield Row(number, [fields.get(heading, "") for heading in header])


def _plain_rows(records: list[list[Any]]) -> Iterator[Row]:
    return (Row(number, list(map(_cell, cells))) for number, cells in enumerate(records, 1))


def _fields(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    """`{"name": {"en": …}}` gives the column `name.en`."""
    for key, value in record.items():
        heading = (prefix + key)[:MAX_NAME_LENGTH]
        if isinstance(value, dict) and not isinstance(value.get("name"), str):
            yield from _fields(value, f"{heading}.")
        else:
            yield heading, _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    texts = [text for text in map(text_of, _texts(value)) if text]
    return list_cell(texts) if isinstance(value, list) else ", ".join(texts)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, dict) and value:
        # Such as {"slot": 1, "type": {"name": "grass"}}, which stands for grass.
        key = min(value, key=lambda key: (key != "name", role_of(key) not in REQUIRED_ROLES))
        yield from _texts(value[key])
    elif isinstance(value, str | bool):
        yield str(value)
