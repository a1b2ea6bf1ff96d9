"""Notes on names that were read as written, but were probably meant otherwise."""

import re
from itertools import islice

from kaijudex.formats.decoding import DELIMITERS, line_number
from kaijudex.language import _, ngettext
from kaijudex.rules.battle import GUARDIANS, guardian_named
from kaijudex.rules.name_search import lookup_key
from kaijudex.rules.safe_text import quoted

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
