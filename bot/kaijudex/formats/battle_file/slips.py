"""Notes on names that were read as written, but were probably meant otherwise."""

import re

from kaijudex.formats.decoding import DELIMITERS, line_number
from kaijudex.rules.battle import GUARDIANS, guardian_named
from kaijudex.rules.name_search import loose
from kaijudex.rules.safe_text import quoted

MAX_NEAR_MISSES = 10

# A slip or two leaves one of these whole. Searching for them is far quicker than comparing names.
_HINTS = ("god", "zil", "illa", "mot", "moh", "mor", "hra")
_GUARDIAN_WORD = re.compile(rf"\b({'|'.join(GUARDIANS)})\b", re.IGNORECASE)
_GUARDIAN_LINE = re.compile(f"\n(?:{'|'.join(GUARDIANS).casefold()})$", re.MULTILINE)
_QUALIFIER = re.compile(r"(?<=\w)\W*?([(\[:/]| [-–—] | ?[x×#]?\d).*")
# "Ghidorah, the Three-Headed Monster" is one name.
_SEVERAL_NAMES = re.compile(f"[{DELIMITERS}](?! ?(the|an?|jr|sr|king|queen|lord)\\b| ?\\d)", re.I)


def notes_on_slips(names: list[str], content: str) -> list[str]:
    """`names` may be in any order, with repeats. `content` gives the lines' numbers."""
    text = "\n" + "\n".join(names).casefold()
    others = _GUARDIAN_LINE.sub("", text)
    hints = [hint for hint in _HINTS if hint in others]
    lookalikes = _containing("|".join(hints), names) if hints else []
    misses = {name: meant for name in lookalikes if (meant := _guardian_meant(name))}
    notes = [
        f"{quoted(name)} fought as a space monster. Did you mean {meant}?"
        for name, meant in list(misses.items())[:MAX_NEAR_MISSES]
    ]
    if len(misses) > MAX_NEAR_MISSES:
        notes.append(f"So did {len(misses) - MAX_NEAR_MISSES:,} more that look like a guardian.")

    crowded = []
    if any(delimiter in others for delimiter in DELIMITERS):
        crowded += _containing(f"[{DELIMITERS}]", names)
    crowded = [n for n in crowded if _SEVERAL_NAMES.search(n) or _GUARDIAN_WORD.search(n)]
    if others == text:  # No guardian has a line of its own.
        crowded += filter(_GUARDIAN_WORD.search, lookalikes)
    if name := next((name for name in crowded if name not in misses), None):
        offset = content.find(name)
        where = f"line {line_number(content, offset)}, {quoted(name)}," if offset >= 0 else ""
        notes.append(f"Read {where or quoted(name)} as one space monster. Put one name a line.")
    return notes


def _containing(pattern: str, names: list[str]) -> list[str]:
    found = set(filter(re.compile(pattern, re.IGNORECASE).search, names))
    return sorted(name for name in found if not guardian_named(name))


def _guardian_meant(name: str) -> str | None:
    """For `Godzila`, `Mortha`, `**Godzilla**` and `Mothra (larva)`, but not `Godzilla Junior`."""
    from rapidfuzz.distance import OSA  # Imported late, to keep `import kaijudex` quick.

    letters = "".join(filter(str.isalpha, loose(_QUALIFIER.sub("", name))))
    for guardian in GUARDIANS:
        wanted = guardian.casefold()
        is_alike = set(letters) <= set(wanted) or letters[:3] == wanted[:3]
        if OSA.distance(letters, wanted) <= (2 if is_alike else 1):
            return guardian
    return None
