"""What one cell says: a text, or a list of them."""

import json
import re
from collections.abc import Collection, Sequence
from contextlib import suppress

from kaijudex.formats.words import words_for
from kaijudex.rules.names import tidy

_SEPARATORS = ",;|\t\n"
# What stands in parentheses after a word belongs to it: `Forest (north, south)`.
_REMARK = r"(?<=\w) ?\([^()\n]*\)"
_ITEM = re.compile(f"(?:[^{_SEPARATORS} (]++|{_REMARK}|[^{_SEPARATORS}])++")
_TYPE = re.compile(f"(?:[^/ (]++|{_REMARK}|[^/])++")
_TUPLE_OR_SET = re.compile(r"\((?=[^()]*,)[^()]*\)|\{[^{}]*\}")
_BRACKETED_ITEM = re.compile(
    rf""" *(?:("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+') *(?=[{_SEPARATORS}]|$)|([^{_SEPARATORS}]+))"""
)
_UNSTORABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_NUMBER = re.compile(r"[#+-]?\d[\d.,]*%?")
_QUANTITY = re.compile(
    _NUMBER.pattern + r" ?(kg|g|t|tons?|lbs?|k?m|cm|ft|in|hp)?\.?", re.IGNORECASE
)
_RANGE = re.compile(
    r"((lv|lvl|level)\.? ?)?\d[\d.,]*( ?([-–—~〜/]|to) ?\d[\d.,]*|\+)?", re.IGNORECASE
)
_NO_DETAIL = frozenset(["NA", "?", "0", "(none)"])


def text_of(cell: str) -> str:
    """Returns the tidy text of a cell, without the characters that no database takes."""
    if cell.isascii() and cell.isalnum():
        return cell
    return tidy(cell if cell.isprintable() else _UNSTORABLE.sub(" ", cell))


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def is_quantity(cell: str) -> bool:
    return _QUANTITY.fullmatch(cell.strip()) is not None


def is_number_or_range(cell: str) -> bool:
    return is_quantity(cell) or _RANGE.fullmatch(cell.strip()) is not None


def is_yes(cell: str) -> bool:
    return cell.strip().lower() in words_for("yes")


def is_yes_or_no(cell: str) -> bool:
    return is_yes(cell) or not (text := cell.strip()) or _is_no(text) or is_placeholder(text)


def are_ticks(column: Collection[str]) -> bool:
    return any(map(is_yes, column)) and all(map(is_yes_or_no, column))


def is_placeholder(text: str) -> bool:
    """Says whether the text, such as a dash or `none`, says that its cell is empty."""
    return text.lower() in words_for("none")


def says_nothing(text: str) -> bool:
    """Says whether an optional cell is empty. `NA` counts here, though it can name a place."""
    return text in _NO_DETAIL or is_placeholder(text)


def says_no(text: str) -> bool:
    """Says whether a cell that holds no free text, such as a second type, is empty or says no."""
    return says_nothing(text) or _is_no(text)


def items_of(cell: str) -> list[str]:
    """Returns the items of `a, b`, `['a', 'b']`, `('a', 'b')` or `{a,b}`."""
    if _is_bracketed(whole := text_of(cell)):
        inside = cell[cell.index(whole[0]) + 1 : cell.rindex(whole[-1])]
        parts = [bare or _unquoted(text) for text, bare in _BRACKETED_ITEM.findall(inside)]
    else:
        parts = _ITEM.findall(cell.replace(", and ", ", "))
    return [item for item in map(text_of, parts) if item]


def places_in(cell: str) -> list[str]:
    """Lists the places in a cell. Nested lists are flattened, so that an export reads back."""
    parts = (part for item in items_of(cell) for part in _ITEM.findall(item))
    return [place for place in map(_unbracketed, parts) if place]


def types_in(cell: str) -> list[str]:
    items = places_in(cell)
    parts = (
        part for item in items for part in ([item] if is_placeholder(item) else _TYPE.findall(item))
    )
    return [type for type in map(_unbracketed, parts) if type]


def list_cell(items: Sequence[str]) -> str:
    """Returns the plainest cell that `items_of` reads as these."""
    plain = ", ".join(items)
    return plain if items_of(plain) == list(items) else json.dumps(items, ensure_ascii=False)


def _is_no(text: str) -> bool:
    return text.lower() in words_for("no")


def _is_bracketed(text: str) -> bool:
    """Says whether brackets enclose the whole text, as they do not in `[Old] Town [North]`."""
    if not (text.startswith("[") and text.endswith("]")):
        return _TUPLE_OR_SET.fullmatch(text) is not None
    return text[1] in "\"'[ " or "]" not in text[:-1]


def _unbracketed(text: str) -> str:
    text = text_of(text)
    return text_of(re.sub(r"[\[\]{}\"]", "", text)) if _is_bracketed(text) else text


def _unquoted(text: str) -> str:
    with suppress(ValueError):
        return str(json.loads(text))
    return text[1:-1].replace("\\'", "'")
