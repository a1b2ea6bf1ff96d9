"""A file as plain text: with plain line ends, and refused if it is markup or data."""

import re
from dataclasses import dataclass

from kaijudex.errors import FileRefused
from kaijudex.formats.charsets import to_unicode
from kaijudex.formats.limits import POKEDEX_EXPECTED, FileKind
from kaijudex.language import _, lazy

DELIMITERS = "\t;,"
_OTHER_LINE_ENDS = "\r\v\f\x85\u2028\u2029"
_ASCII_CONTROLS = [chr(code) for code in (*range(9), *range(14, 32), 127)]
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_SEP_LINE = re.compile(r'\s*"?sep=([^\n])"?[\t;, ]*(?=\n|\Z)', re.IGNORECASE)
_CODE_FENCE = re.compile(r"^ *```\w* *$", re.MULTILINE)
_JSON = re.compile(r'\{\s*("[^"\n]*"\s*:|\}\s*\Z)|\[\s*([{\[]\s*"|"[^"\n]*"\s*[,\]]|\]\s*\Z)')
_MARKUP = {
    r"\{\\rtf": lazy(
        "That file is an RTF (rich text) document, not plain text. "
        "Open it, choose Save As or Download, and pick Plain Text (.txt)."
    ),
    r"<(!doctype|html|head|body|meta|table|div|ul|ol|p)\b[^<]*>|<\?xml|<svg\b": lazy(
        "That file is HTML or XML, not plain text. "
        "Copy the names into a text editor and save them as a .txt file."
    ),
}
EMPTY_FILE = lazy("That file is empty: it lists no names.")


@dataclass(frozen=True)
class Text:
    """A decoded file."""

    content: str
    """Lines end in a newline alone, and keep their numbers."""
    delimiter: str | None
    """What a spreadsheet's `sep=` line declared. That line is left blank."""
    notes: tuple[str, ...]


def decode(data: bytes, kind: FileKind, encoding: str | None = None) -> Text:
    kind.check_size(len(data), data)
    content, notes = to_unicode(data, encoding)
    content = content.removeprefix("\ufeff")
    if "\r" in content:
        content = content.replace("\r\n", "\n")
    for line_end in _OTHER_LINE_ENDS:
        content = content.replace(line_end, "\n")
    _refuse_control_characters(content)
    if content.lstrip().startswith("```"):  # Copied from a chat, with its code fence.
        content = _CODE_FENCE.sub("", content)
    for opening, refusal in _MARKUP.items():
        if re.match(opening, content[:4096].lstrip(), re.IGNORECASE):
            raise FileRefused(refusal())
    if declared := _SEP_LINE.match(content):
        blank_lines = "\n" * declared[0].count("\n")
        return Text(blank_lines + content[declared.end() :], declared[1], notes)
    return Text(content, None, notes)


def is_json(text: str) -> bool:
    return _JSON.match(text[:4096].lstrip()) is not None


def line_number(content: str, offset: int) -> int:
    return content.count("\n", 0, offset) + 1


def empty_pokedex() -> FileRefused:
    return FileRefused(f"{EMPTY_FILE()} {POKEDEX_EXPECTED()}")


def _refuse_control_characters(content: str) -> None:
    # Thirty searches for one character each are many times quicker than the pattern.
    if content.isascii() and not any(control in content for control in _ASCII_CONTROLS):
        return
    if found := _CONTROL.search(content):
        raise FileRefused(
            _(
                "That file is not plain text: line {number} holds a control character. "
                "Copy the names into a text editor and save them as a .txt file.",
                number=str(line_number(content, found.start())),
            )
        )
