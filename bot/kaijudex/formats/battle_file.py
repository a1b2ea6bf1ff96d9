"""Reads and writes a battle file: the names of monsters in order of arrival."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from kaijudex.errors import FileRefused
from kaijudex.formats.battle_lists import (
    MAX_TITLES,
    Survey,
    has_cells,
    one_name_each,
    renamed,
    survey,
    too_many_names,
    without_markup,
)
from kaijudex.formats.decoding import DELIMITERS, EMPTY_FILE, Text, decode, is_json, line_number
from kaijudex.formats.limits import BATTLE_FILE, MAX_BATTLE_NAMES
from kaijudex.language import Message, _, lazy, ngettext
from kaijudex.rules.battle import GUARDIANS, guardian_named
from kaijudex.rules.name_search import lookup_key
from kaijudex.rules.names import MAX_NAME_LENGTH, is_tidy, tidy
from kaijudex.rules.safe_text import quoted

AS_WRITTEN = "# Names, exactly as written"
"""Below this first line, nothing is taken for a heading, a list or a table."""

_FILLED_LINE = re.compile(f"[^\\s{DELIMITERS}][^\n]*")

MAX_NEAR_MISSES = 10

# A slip or two leaves one of these whole. Searching for them is far quicker than comparing names.
_HINTS = ("god", "zil", "illa", "mo[thr]", "hra")
_KANA_HINTS = ("ゴジラ", "ごじら", "ｺﾞｼﾞﾗ", "モスラ", "もすら", "ﾓｽﾗ")
_IN_JAPANESE = dict(zip(map(lookup_key, ("ゴジラ", "モスラ")), GUARDIANS, strict=True))
_GUARDIAN_WORD = re.compile(rf"\b({'|'.join(GUARDIANS)})\b", re.IGNORECASE)
_GUARDIAN_LINE = re.compile(f"\n(?:{'|'.join(GUARDIANS).casefold()})$", re.MULTILINE)
_QUALIFIER = re.compile(r"(?<=\w)\W*?([(（\[:/]| [-–—] | ?[x×#]?\d).*")
_JOINERS = (" and ", " & ", " vs")
# "Ghidorah, the Three-Headed Monster" and "Kong, King of Apes" are one name each.
_EPITHET = r" ?((the|an?|jr|sr)\b|(king|queen|lord)( of\b|$)|\d)"
_SEVERAL_NAMES = re.compile(rf"[{DELIMITERS}](?!{_EPITHET})| (and|&|vs\.?) ", re.IGNORECASE)


@dataclass(frozen=True)
class Arrivals:
    """What was read from a battle file."""

    names: list[str]
    notes: tuple[str, ...]
    text: str
    """The names, one a line."""


class _Origin(NamedTuple):
    """How refusals speak of where the names came from."""

    is_empty: Message
    advice: Message


_FILE = _Origin(EMPTY_FILE, lazy("A battle file has one name a line."))
_FORM = _Origin(lazy("What you typed is empty: it lists no names."), lazy("Type one name a line."))


def read_battle(data: bytes, encoding: str | None = None) -> Arrivals:
    return _read(_plain_text(data, encoding), _FILE)


def read_typed_battle(data: bytes) -> Arrivals:
    """The same, for what was typed into a form. Its refusals speak of no file."""
    try:
        text = _plain_text(data, None)
    except FileRefused:
        cause = _("That looks like code or data, and not names.")
        raise FileRefused(f"{cause} {_FORM.advice()}") from None
    return _read(text, _FORM)


def write_battle(names: list[str]) -> bytes:
    """A file that reads back as these very names, even if the first is `Monster`."""
    plain = "\n".join([*names, ""]).encode()
    with suppress(FileRefused):
        if read_battle(plain).names == names:
            return plain
    return f"{AS_WRITTEN}\n".encode() + plain


def _plain_text(data: bytes, encoding: str | None) -> Text:
    text = decode(data, BATTLE_FILE, encoding)
    if is_json(text.content):
        raise FileRefused(" ".join([_("That file is JSON, not plain text."), _FILE.advice()]))
    return text


def _read(text: Text, source: _Origin) -> Arrivals:
    notes = list(text.notes)
    content = _few_enough_lines(text.content)
    lines = content.split("\n")
    found = survey(lines)
    if lines[0] == AS_WRITTEN:
        names = renamed(lines[1:], tidy)
    else:
        names = lines
        if not _are_bare(found):
            names = one_name_each(lines, text.delimiter or DELIMITERS, notes, source.advice())
        names = without_markup(names, found.text, notes)
    if names is not lines:
        found = survey(names)
    if not names:
        raise FileRefused(f"{source.is_empty()} {source.advice()}")
    if len(names) > MAX_BATTLE_NAMES:
        raise too_many_names()
    if found.longest > MAX_NAME_LENGTH:
        raise _name_too_long(names, text.content, source)
    notes += notes_on_slips(found.text, text.content)
    return Arrivals(names, tuple(notes), content if names is lines else "\n".join(names))


def _few_enough_lines(content: str) -> str:
    """Checked before the text is split, so that a refusal takes little memory."""
    most = MAX_BATTLE_NAMES + MAX_TITLES + 1  # Titles and a heading are not names.
    if content.count("\n") <= most:
        return content.rstrip("\n")
    if next(islice(_FILLED_LINE.finditer(content), most, None), None):
        raise too_many_names()
    return "\n".join(_FILLED_LINE.findall(content))


def _are_bare(lines: Survey) -> bool:
    """Whether no line is blank, untidy or divided into cells."""
    text = lines.text.replace("\n", " ")
    return bool(text) and is_tidy(text) and not has_cells(text)


def _name_too_long(names: Iterable[str], content: str, source: _Origin) -> FileRefused:
    name = next(name for name in names if len(name) > MAX_NAME_LENGTH)
    long_line = re.search(f"^.{{{MAX_NAME_LENGTH + 1}}}", content, re.MULTILINE)
    fields = {"limit": MAX_NAME_LENGTH, "name": quoted(name)}
    if long_line:
        number = str(line_number(content, long_line.start()))
        cause = _(
            "Line {number} has a name over the limit of {limit} characters: {name}.",
            number=number,
            **fields,
        )
    else:
        cause = _("{name} is over the limit of {limit} characters.", **fields)
    return FileRefused(f"{cause} {source.advice()}")


def notes_on_slips(names: str, content: str) -> list[str]:
    """`names` has one a line, in any order. `content` gives the lines' numbers."""
    others, guardians = _GUARDIAN_LINE.subn("", f"\n{names}".casefold())
    hints = [hint for hint in _HINTS + _KANA_HINTS if re.search(hint, others)]
    lookalikes = _containing(hints, names)
    misses = {name: meant for name in lookalikes if (meant := _guardian_meant(name))}
    divided = _containing([mark for mark in (*DELIMITERS, *_JOINERS) if mark in others], names)
    crowded = [name for name in divided if _SEVERAL_NAMES.search(name)]
    crowded += filter(_GUARDIAN_WORD.search, divided if guardians else lookalikes)
    crowded += [name for name in lookalikes if len(_GUARDIAN_WORD.findall(name)) > 1]
    first_crowded = next((name for name in crowded if name not in misses), None)
    return _near_misses(misses) + ([_read_as_one(first_crowded, content)] if first_crowded else [])


def _near_misses(meant: dict[str, str]) -> list[str]:
    notes = [
        _(
            "{name} fought as a space monster. Did you mean {guardian}?",
            name=quoted(name),
            guardian=guardian,
        )
        for name, guardian in islice(meant.items(), MAX_NEAR_MISSES)
    ]
    if more := len(meant) - len(notes):
        # Translators: these too fought as space monsters. The guardians are Godzilla and Mothra.
        notes.append(
            ngettext(
                "So did {count} more that looks like a guardian.",
                "So did {count} more that look like a guardian.",
                more,
            )
        )
    return notes


def _read_as_one(name: str, content: str) -> str:
    offset = content.find(name)  # Tidying may have changed it.
    if offset < 0:
        return _("Read {name} as one space monster. Put one name a line.", name=quoted(name))
    return _(
        "Read line {number}, {name}, as one space monster. Put one name a line.",
        number=str(line_number(content, offset)),
        name=quoted(name),
    )


def _containing(parts: list[str], names: str) -> list[str]:
    """The space monsters that hold any of these."""
    if not parts:
        return []
    found = filter(re.compile("|".join(parts), re.IGNORECASE).search, set(names.split("\n")))
    return sorted(name for name in found if not guardian_named(name))


def _guardian_meant(name: str) -> str | None:
    """For `Gotzila`, `Mortha`, `**Godzilla**` and `Mothra (larva)`, but not `Godzilla Junior`."""
    from rapidfuzz.distance import OSA  # Imported late, to keep `import kaijudex` quick.

    key = lookup_key(_QUALIFIER.sub("", name))
    if key in _IN_JAPANESE:
        return _IN_JAPANESE[key]
    letters = "".join(filter(str.isalpha, key))
    for guardian in GUARDIANS:
        wanted = guardian.casefold()
        keeps_part = letters[:1] == wanted[0] and (wanted[:3] in letters or wanted[3:6] in letters)
        is_alike = keeps_part or set(letters) <= set(wanted)
        if OSA.distance(letters, wanted) <= (2 if is_alike else 1):
            return guardian
    return None
