"""Finds the names in a battle file that is laid out as a list or a table."""

import csv
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import islice, zip_longest

from kaijudex.errors import FileRefused, NextStep
from kaijudex.formats.decoding import DELIMITERS
from kaijudex.formats.limits import MAX_BATTLE_NAMES, over_limit
from kaijudex.formats.words import heads_names, is_word_for_monster
from kaijudex.language import _, lazy
from kaijudex.rules.battles import guardian_named
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.names import identity, tidy
from kaijudex.rules.showing import quoted

LINES_TO_JUDGE_BY = 200
MAX_TITLES = 4
SEPARATORS = f"{DELIMITERS}、，､；"
IN_JAPANESE = {"ゴジラ": "Godzilla", "モスラ": "Mothra"}

LIST_MARK = re.compile(
    r"[(（]?\d+[.):．）：](?!\d) ?|[-*+] \[[ xX]\] |[-*+>–—] |[•◦‣▪●·・･◆◇■□○①-⑳\uf0b7] ?"
)
_BARE_NUMBER = re.compile(r"#?(\d{1,18})(?: [-–])? ")
_RULE = re.compile(r"([-*_=])( ?\1){2,200}")
_MARKDOWN_HEADING = re.compile(r"#{1,6} ")
_TITLE_AND_RULE_SIGNS = (":", "：", "# ", "---", "***", "___", "===", "- - -", "* * *")
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,2}|`)([^*_`].*)\1")
_SKIPPED_TITLE = lazy("Skipped the title {title}.")

_CELL_SYNTAX = f'{SEPARATORS}"|'
_MAX_COLUMNS = 20
_MARKDOWN_RULE = re.compile(r"[|: ]*-[|: -]*")
_NUMBER = re.compile(r"#?(\d{1,18})(\.0*)?")
_REMARKS = re.compile(
    r"(notes?|comments?|remarks?|time(stamp)?|date|notas?|メモ|備考)", re.IGNORECASE
)
_NUMBERING = re.compile(
    r"#|№|id|n[or°º]\.?|num(ber|mer|[eé]ro)|número|order|index|turn|step|round|arrival|番号|順番",
    re.IGNORECASE,
)


def guardian_in(name: str) -> str | None:
    """Finds the guardian that a file means by a name, also in katakana or full-width letters."""
    plain = unicodedata.normalize("NFKC", name[:20])
    return IN_JAPANESE.get(plain) or guardian_named(plain)


def renamed(lines: list[str], name_in: Callable[[str], str]) -> list[str]:
    """Returns the name in each line that has one. Lines that repeat share one string."""
    return list(filter(None, map(lru_cache(8192)(name_in), lines)))


def too_many_names() -> FileRefused:
    return over_limit(
        _("That file is over the limit of {limit} names for a battle file.", limit=MAX_BATTLE_NAMES)
    )


def without_markup(lines: list[str], text: str, notes: list[str]) -> list[str]:
    """Returns the names without titles, heading, bullets or emphasis. `text` is the whole file."""
    if any(sign in text for sign in _TITLE_AND_RULE_SIGNS):
        lines = _without_headings(_without_rules(lines, notes), notes)
    if skipped := _heading_and_titles(lines):
        alone = lazy("Skipped the heading {heading}.")
        with_title = lazy("Skipped the heading {heading} and the title above it.")
        notes.append((with_title if skipped > 1 else alone)(heading=quoted(lines[skipped - 1])))
        lines = lines[skipped:]
    if mark := _list_mark(lines[:LINES_TO_JUDGE_BY]):
        notes.append(_("Read as a list, leaving out its numbers or bullets."))
        if not mark.match(lines[0]) and not guardian_in(lines[0]):
            lines = _without_title(lines, notes)
        lines = _unmarked(lines, mark)
    first = lines[:LINES_TO_JUDGE_BY]
    if any(map(_EMPHASIS.fullmatch, first)) if mark else _are_most(_EMPHASIS, first):
        notes.append(_("Left out the marks for bold, italics or code."))
        lines = renamed(lines, _without_emphasis)
    return lines


def _without_rules(lines: list[str], notes: list[str]) -> list[str]:
    kept = renamed(lines, lambda line: "" if _RULE.fullmatch(line) else line)
    if len(kept) < len(lines):
        rule = next(filter(_RULE.fullmatch, lines))
        notes.append(_("Skipped the dividing line {line}.", line=quoted(rule)))
    return kept


def _without_headings(lines: list[str], notes: list[str]) -> list[str]:
    """Drops titles among the names. If most lines are Markdown headings, those are the names."""
    if _are_most(_MARKDOWN_HEADING, lines[:LINES_TO_JUDGE_BY]):
        notes.append(_("Read the headings as names, leaving out their # marks."))
        levels = [line.partition(" ")[0] for line in lines[:LINES_TO_JUDGE_BY]]
        if len(levels) > 2 and levels.count(levels[0]) == 1 and not _holds_guardian(lines[0]):
            lines = _without_title(lines, notes)
        return _unmarked(lines, _MARKDOWN_HEADING)
    if titles := list(filter(_is_title, lines)):
        several = lazy("Skipped the title {title} and those like it.")
        notes.append((several if len(titles) > 1 else _SKIPPED_TITLE)(title=quoted(titles[0])))
    return renamed(lines, lambda line: "" if _is_title(line) else line)


def _is_title(line: str) -> bool:
    """Says whether the line is like `## Wave 2` or `Wave 2:`, and not a heading for the names."""
    is_label = line.endswith((":", "：")) and not _is_heading(line) and not LIST_MARK.match(line)
    return (is_label or bool(_MARKDOWN_HEADING.match(line))) and not _holds_guardian(line)


def _is_heading(line: str) -> bool:
    return not LIST_MARK.match(line) and heads_names(line)


def _holds_guardian(line: str) -> bool:
    return bool(guardian_in(line.strip("#:： ")))


def _without_title(lines: list[str], notes: list[str]) -> list[str]:
    notes.append(_SKIPPED_TITLE(title=quoted(lines[0])))
    return lines[1:]


def _heading_and_titles(lines: list[str]) -> int:
    """Counts the lines before the names. Below the first line, `Monster` is taken as a name."""
    for above, line in enumerate(lines[: MAX_TITLES + 1]):
        may_be_a_name = above and (is_word_for_monster(line) or above + 1 == len(lines))
        if _is_heading(line) and not may_be_a_name:
            return above + 1
        if guardian_in(line):
            break
    return 0


def _list_mark(lines: list[str]) -> re.Pattern[str] | None:
    """Returns the pattern of the marks, if these lines are a list."""
    if _are_most(LIST_MARK, lines):
        return LIST_MARK
    # "20000 Fathoms" is a name, so bare numbers must count up from one.
    numbers = [int(found[1]) for found in map(_BARE_NUMBER.match, lines) if found]
    counts_up = numbers == list(range(1, len(numbers) + 1))
    return _BARE_NUMBER if counts_up and len(numbers) >= max(2, len(lines) - 1) else None


def _are_most(mark: re.Pattern[str], lines: list[str]) -> bool:
    return 2 * len(list(filter(mark.match, lines))) > len(lines)


def _unmarked(lines: list[str], mark: re.Pattern[str]) -> list[str]:
    def name_in(line: str) -> str:
        found = mark.match(line + " ")
        return tidy(line[found.end() :]) if found else line

    return renamed(lines, name_in)


def _without_emphasis(line: str) -> str:
    found = _EMPHASIS.fullmatch(line)
    return tidy(found[2]) if found else line


def has_cells(text: str) -> bool:
    return any(mark in text for mark in _CELL_SYNTAX)


def one_name_each(lines: list[str], delimiters: str, notes: list[str], advice: str) -> list[str]:
    """Returns each arrival's tidy text. Refuses a table unless one column plainly has them."""
    sample = list(islice(filter(str.strip, lines), LINES_TO_JUDGE_BY))
    if any("|" in line and _MARKDOWN_RULE.fullmatch(line.strip()) for line in sample):
        notes.append(_("Read as a Markdown table."))
        lines, sample = renamed(lines, _markdown_row), renamed(sample, _markdown_row)
        delimiters = "|"
    elif _most_have_three_cells(sample, "|"):
        delimiters = "|"
    rows = [row for line in sample if (row := _filled_cells(line, delimiters))]
    has_header = bool(rows) and _is_header(rows[0])
    if not has_header and _is_one_row_of_names(rows):
        notes.append(_("Read the line as a list of names, split at its separators."))
        *names, last = [cell for row in rows for cell in row]
        return [*names, last.removeprefix("and ")]
    wide = [row for row in rows if len(row) > 1 and not _is_numbered_name(row)]
    if not has_header and 2 * len(wide) <= len(rows):
        return renamed(lines, lambda line: _whole_line(line, delimiters))
    if column := _one_column(lines, sample, delimiters, notes):
        return column
    if not has_header and _are_names_with_commas(sample, wide):
        return renamed(lines, lambda line: _whole_line(line, delimiters))
    raise _refusal_of(wide, advice)


def _most_have_three_cells(lines: list[str], delimiter: str) -> bool:
    return 2 * sum(line.strip(f" {delimiter}").count(delimiter) >= 2 for line in lines) > len(lines)


def _are_names_with_commas(lines: list[str], wide: list[list[str]]) -> bool:
    """Says whether commas belong to the names, as in `Drake, Ashen` above `Godzilla`."""
    return (
        len(wide) <= sum("," in line or "、" in line for line in lines) < len(lines)
        and not any(_most_have_three_cells(lines, comma) for comma in ",、")
        and not any(map(_is_heading, wide[0]))
    )


def _markdown_row(line: str) -> str:
    line = line.strip()
    return "" if _MARKDOWN_RULE.fullmatch(line) else line.removeprefix("|").removesuffix("|")


def _cells(line: str, delimiter: str) -> list[str]:
    if line.count(delimiter) > MAX_BATTLE_NAMES:
        raise too_many_names()
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    except (csv.Error, ValueError):  # Quotes that no spreadsheet wrote are part of the name.
        cells = line.split(delimiter)
    return [tidy(cell) for cell in cells]


def _filled_cells(line: str, delimiters: str) -> list[str]:
    line = line.strip().strip(delimiters)
    return list(filter(None, _cells(line, max(delimiters, key=line.count))))


def _whole_line(line: str, delimiters: str) -> str:
    if not has_cells(line):
        return tidy(line)
    cells = _filled_cells(line, delimiters)
    return "".join(cells) if len(cells) <= 1 else tidy(line.strip().strip(delimiters))


def _is_header(row: list[str]) -> bool:
    """Says whether the row heads one column of names and some asides, as `Monster, Notes` does."""
    asides = [cell for cell in row if _NUMBERING.fullmatch(cell) or _REMARKS.fullmatch(cell)]
    return len(asides) == len(row) - 1 > 0 and any(map(_is_heading, row))


def _is_one_row_of_names(rows: list[list[str]]) -> bool:
    if rows and len(rows[0]) == 1 and _is_heading(rows[0][0]):
        rows = rows[1:]
    if len(rows) != 1 or len(row := rows[0]) == 1 or _is_numbered_name(row):
        return False
    is_a_pokemon = len(row) > 2 and identity(row[1]) in STANDARD_TYPES
    return not is_a_pokemon or any(map(guardian_in, row))


def _is_numbered_name(row: list[str]) -> bool:
    """Says whether the row is a list's mark and a name, which word processors part with a tab."""
    return len(row) == 2 and bool(LIST_MARK.fullmatch(row[0] + " "))


def _one_column(
    lines: list[str], sample: list[str], delimiters: str, notes: list[str]
) -> list[str] | None:
    """Returns the names, if each of the other columns only numbers the rows or remarks on them."""
    delimiter = max(delimiters, key="".join(sample).count)
    rows = [row for line in sample if any(row := _cells(line.rstrip(delimiter), delimiter))]
    if not 0 < max(map(len, rows), default=0) <= _MAX_COLUMNS:
        return None
    # Titles fill one cell. The first wider row is the header, unless it holds a number.
    above = next((n for n, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    if not any(map(_NUMBER.fullmatch, rows[above])):
        above += 1
    if above > MAX_TITLES + 1 or any(guardian_in(cell) for row in rows[:above] for cell in row):
        return None
    header = rows[above - 1] if above else []
    columns = zip_longest(header, zip_longest(*rows[above:], fillvalue=""), fillvalue="")
    others = [_is_aside(n, heading, list(cells)) for n, (heading, cells) in enumerate(columns)]
    if others.count(False) != 1:
        return None
    column = others.index(False)
    heading = header[column] if column < len(header) else ""
    notes.append(
        _("Read the names from column {column}.", column=quoted(heading) if heading else column + 1)
    )
    filled = filter(any, (_cells(line, delimiter) for line in lines))
    return [row[column] for row in islice(filled, above, None) if any(row[column : column + 1])]


def _is_aside(column: int, heading: str, cells: list[str]) -> bool:
    """Says whether a column is empty, holds remarks, or numbers the rows in the order they have."""
    filled = list(filter(None, cells))
    if not filled or _REMARKS.fullmatch(heading):
        return True
    numbers = [int(found[1]) for cell in filled if (found := _NUMBER.fullmatch(cell))]
    may_number = _NUMBERING.fullmatch(heading) if heading else column == 0
    return bool(may_number) and len(numbers) == len(filled) and numbers == sorted(numbers)


def _refusal_of(rows: list[list[str]], advice: str) -> FileRefused:
    cells = [cell for row in rows for cell in row]
    if any(map(guardian_in, cells)) or any(map(str.isdigit, cells)) or min(map(len, rows)) == 2:
        row = quoted(", ".join(rows[0]))
        cause = _("That looks like a table with several columns, such as {row}.", row=row)
        return FileRefused(" ".join([cause, advice, _("Keep only the names.")]))
    return FileRefused(
        " ".join([_("That looks like a Pokédex (name, type, continents)."), advice]),
        next_step=NextStep(lazy("To load a Pokédex, use {command}."), "pokedex import"),
    )
