"""Names as people list them: under a heading, numbered, bulleted or in Markdown."""

import re

from kaijudex.formats.battle_file.lines import LINES_TO_JUDGE_BY, MAX_TITLES, renamed
from kaijudex.language import _, lazy
from kaijudex.rules.battle import guardian_named
from kaijudex.rules.names import tidy
from kaijudex.rules.safe_text import quoted

HEADING = re.compile(
    r"((space )?monsters?|kaijus?)([ _]?(names?|list))?:?"
    r"|(names?|arrivals?|column ?1|nom|nombre|nome|naam|名前|名称|имя|이름):?",
    re.IGNORECASE,
)
LIST_MARK = re.compile(r"\(?\d+[.):](?!\d) ?|[-*+] \[[ xX]\] |[-*+>–—] |[•◦‣▪●·\uf0b7] ?")
_BARE_NUMBER = re.compile(r"#?\d+(?: [-–])? ")
_RULE = re.compile(r"([-*_=])( ?\1){2,200}")
_MARKDOWN_HEADING = re.compile(r"#{1,6} ")
_TITLE_AND_RULE_SIGNS = (":\n", "# ", "---", "***", "___", "===", "- - -", "* * *")
_EMPHASIS = re.compile(r"(\*{1,3}|_{1,2}|`)([^*_`].*)\1")
_SKIPPED_TITLE = lazy("Skipped the title {title}.")


def without_markup(lines: list[str], text: str, notes: list[str]) -> list[str]:
    """The bare names: the very list that was given, if it has no markup. `text` has every line."""
    if text.endswith(":") or any(s[0] in text and s in text for s in _TITLE_AND_RULE_SIGNS):
        lines = _without_headings(_without_rules(lines, notes), notes)
    if skipped := _heading_and_titles(lines):
        alone = lazy("Skipped the heading {heading}.")
        with_title = lazy("Skipped the heading {heading} and the title above it.")
        notes.append((with_title if skipped > 1 else alone)(heading=quoted(lines[skipped - 1])))
        lines = lines[skipped:]
    if mark := _list_mark(lines[:LINES_TO_JUDGE_BY]):
        notes.append(_("Read as a list, leaving out its numbers or bullets."))
        if not mark.match(lines[0]) and not guardian_named(lines[0]):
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
    """Markdown's headings are the names if most lines are, and otherwise titles among the names."""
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
    """Such as `## Wave 2` and `Wave 2:`. A column's heading is left for `_heading_and_titles`."""
    is_label = line.endswith(":") and not HEADING.fullmatch(line) and not LIST_MARK.match(line)
    return (is_label or bool(_MARKDOWN_HEADING.match(line))) and not _holds_guardian(line)


def _holds_guardian(line: str) -> bool:
    return bool(guardian_named(line.strip("#: ")))


def _without_title(lines: list[str], notes: list[str]) -> list[str]:
    notes.append(_SKIPPED_TITLE(title=quoted(lines[0])))
    return lines[1:]


def _heading_and_titles(lines: list[str]) -> int:
    """How many lines come before the names. Below the first line, `Monster` could be one."""
    for above, line in enumerate(lines[: MAX_TITLES + 1]):
        if HEADING.fullmatch(line) and (not above or "name" in line.casefold()):
            return above + 1
        if guardian_named(line):
            break
    return 0


def _list_mark(lines: list[str]) -> re.Pattern[str] | None:
    """The pattern of the marks, if these lines are a list."""
    if _are_most(LIST_MARK, lines):
        return LIST_MARK
    # "20000 Fathoms" is a name, so bare numbers must count up from one.
    numbers = [line.lstrip("#0").partition(" ")[0] for line in lines if _BARE_NUMBER.match(line)]
    counts_up = numbers == [str(number + 1) for number in range(len(numbers))]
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
