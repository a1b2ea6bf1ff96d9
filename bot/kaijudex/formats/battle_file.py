"""Reads and writes a battle file: the names of monsters in order of arrival."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse, islice
from typing import NamedTuple

from kaijudex.errors import FileRefused
from kaijudex.formats import battle_lists
from kaijudex.formats.decoding import DELIMITERS, EMPTY_FILE, Text, decode, is_json, line_number
from kaijudex.formats.limits import BATTLE_FILE, MAX_BATTLE_NAMES
from kaijudex.language import Message, _, lazy, ngettext
from kaijudex.rules.battles import GUARDIANS, guardian_named
from kaijudex.rules.names import MAX_NAME_LENGTH, is_tidy, lookup_key, tidy
from kaijudex.rules.showing import quoted

AS_WRITTEN = "# Names, exactly as written"
"""Below this first line, nothing is taken for a heading, a list or a table."""

_FILLED_LINE = re.compile(f"[^\\s{DELIMITERS}][^\n]*")

MAX_NEAR_MISSES = 10
_TRANSLATED = {
    **{lookup_key(name): guardian for name, guardian in battle_lists.IN_JAPANESE.items()},
    **dict.fromkeys(map(lookup_key, ["哥斯拉", "哥吉拉", "고질라", "годзилла"]), "Godzilla"),
    **dict.fromkeys(map(lookup_key, ["摩斯拉", "魔斯拉", "모스라", "мотра"]), "Mothra"),
}
# Any name that could get a note holds one of these, and only such names are examined.
_MAY_BE_A_SLIP = re.compile(
    f"god|zil|illa|mo[thr]|hra|[{battle_lists.SEPARATORS}&ａ-ｚラらﾗ拉라]| and | vs|годз|мотр"
)
_GUARDIAN_WORD = re.compile(
    rf"\b({'|'.join([*GUARDIANS, *battle_lists.IN_JAPANESE])})\b", re.IGNORECASE
)
_QUALIFIER = re.compile(r"(?<=\w)\W*?([(（\[:/]| [-–—] | ?[x×#]?\d).*")
# "Ghidorah, the Three-Headed Monster" and "Kong, King of Apes" are one name each.
_EPITHET = r" ?((the|an?|jr|sr)\b|(king|queen|lord)( of\b|$)|\d)"
_SEVERAL_NAMES = re.compile(
    rf"[{battle_lists.SEPARATORS}](?!{_EPITHET})| (and|&|vs\.?) ", re.IGNORECASE
)


@dataclass(frozen=True)
class Arrivals:
    """What was read from a battle file."""

    names: list[str]
    notes: tuple[str, ...]


class _Origin(NamedTuple):
    """How refusals speak of where the names came from."""

    is_empty: Message
    advice: Message


_FILE = _Origin(EMPTY_FILE, lazy("A battle file has one name a line."))
_FORM = _Origin(lazy("What you typed is empty: it lists no names."), lazy("Type one name a line."))


def read_battle(data: bytes, encoding: str | None = None) -> Arrivals:
    """Reads a battle file. `encoding` is that of one which is not Unicode, if it is known."""
    return _read(_plain_text(data, encoding), _FILE)


def read_typed_battle(data: bytes) -> Arrivals:
    """Reads the names that were typed into a form. The refusals speak of no file."""
    try:
        text = _plain_text(data, None)
    except FileRefused:
        cause = _("That looks like code or data, and not names.")
        raise FileRefused(f"{cause} {_FORM.advice()}") from None
    return _read(text, _FORM)


def write_battle(names: list[str]) -> bytes:
    """Returns a file that reads back as these very names, even if the first is `Monster`."""
    plain = "\n".join([*names, ""]).encode()
    del names  # A million of them need not be in memory twice.
    with suppress(FileRefused):
        if "\n".join([*read_battle(plain).names, ""]).encode() == plain:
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
    are_bare = _are_bare(content)  # It copies the text, so it goes before the split.
    names = content.split("\n")
    if names[0] == AS_WRITTEN:
        names = battle_lists.renamed(names[1:], tidy)
    else:
        if not are_bare:
            names = battle_lists.one_name_each(
                names, text.delimiter or battle_lists.SEPARATORS, notes, source.advice()
            )
        names = _with_guardians(battle_lists.without_markup(names, content, notes), notes)
    if not names:
        raise FileRefused(f"{source.is_empty()} {source.advice()}")
    if len(names) > MAX_BATTLE_NAMES:
        raise battle_lists.too_many_names()
    if max(map(len, names)) > MAX_NAME_LENGTH:
        raise _name_too_long(names, text.content, source)
    return Arrivals(names, (*notes, *_notes_on_slips(names, text.content)))


def _with_guardians(names: list[str], notes: list[str]) -> list[str]:
    """Spells the guardians as the battle's rule knows them, so that a stored battle replays."""
    others = dict.fromkeys(filterfalse(str.isascii, names))
    meant = {name: guardian for name in others if (guardian := battle_lists.guardian_in(name))}
    for guardian, name in {guardian: name for name, guardian in meant.items()}.items():
        notes.append(_("Read {name} as {guardian}.", name=quoted(name), guardian=guardian))
    return [meant.get(name, name) for name in names] if meant else names


def _few_enough_lines(content: str) -> str:
    """Returns the text, unless it has too many lines. Refusing before the split saves memory."""
    most = MAX_BATTLE_NAMES + battle_lists.MAX_TITLES + 1  # Titles and a heading are not names.
    if content.count("\n") <= most:
        return content.rstrip("\n")
    if next(islice(_FILLED_LINE.finditer(content), most, None), None):
        raise battle_lists.too_many_names()
    return "\n".join(_FILLED_LINE.findall(content))


def _are_bare(content: str) -> bool:
    """Says whether no line is blank, untidy or divided into cells."""
    text = content.replace("\n", " ")
    return bool(text) and is_tidy(text) and not battle_lists.has_cells(text)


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


def _notes_on_slips(names: list[str], content: str) -> list[str]:
    """Notes on the names that were probably meant as a guardian, or as several monsters."""
    suspects = [name for name in dict.fromkeys(names) if _MAY_BE_A_SLIP.search(name.casefold())]
    monsters = list(filterfalse(guardian_named, suspects))
    misses = {name: meant for name in monsters if (meant := _guardian_meant(name))}
    notes, has_guardians = _near_misses(misses), len(monsters) < len(suspects)
    for name in monsters:
        if name not in misses and _may_be_several(name, has_guardians):
            return [*notes, _read_as_one(name, content)]
    return notes


def _may_be_several(name: str, has_guardians: bool) -> bool:
    """Says whether the line may list several. Beside real guardians, `Godzilla Junior` is one."""
    allowed = 1 if has_guardians and not battle_lists.has_cells(name) else 0
    return bool(_SEVERAL_NAMES.search(name)) or len(_GUARDIAN_WORD.findall(name)) > allowed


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


def _guardian_meant(name: str) -> str | None:
    """Finds the guardian meant by `Gotzila` or `Mothra (larva)`. `Godzilla Junior` means none."""
    from rapidfuzz.distance import OSA  # Imported late, to keep `import kaijudex` quick.

    key = lookup_key(_QUALIFIER.sub("", name))
    if key in _TRANSLATED:
        return _TRANSLATED[key]
    letters = "".join(filter(str.isalpha, key))
    for guardian in GUARDIANS:
        wanted = guardian.casefold()
        keeps_part = letters[:1] == wanted[0] and (wanted[:3] in letters or wanted[3:6] in letters)
        is_alike = keeps_part or set(letters) <= set(wanted)
        if OSA.distance(letters, wanted) <= (2 if is_alike else 1):
            return guardian
    return None
