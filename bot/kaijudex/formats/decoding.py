"""The one decoder: the bytes of any ordinarily saved file to text with plain line ends."""

import codecs
import re
from dataclasses import dataclass

from kaijudex.errors import FileRefused
from kaijudex.formats.legacy_encodings import decode_legacy, non_ascii_lines
from kaijudex.formats.limits import FileKind
from kaijudex.formats.not_text import is_json, not_plain_text, refuse_binary_formats, refuse_markup

DELIMITERS = "\t;,"

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
_OTHER_LINE_ENDS = "\r\v\f\x85\u2028\u2029"
_ASCII_CONTROLS = [chr(code) for code in (*range(9), *range(14, 32), 127)]
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_SEP_LINE = re.compile(r'\s*"?sep=([^\n])"?[\t;, ]*(?=\n|\Z)', re.IGNORECASE)
_CODE_FENCE = re.compile(r"^ *```\w* *$", re.MULTILINE)
_RESAVE = "Save it again with the encoding UTF-8."


@dataclass(frozen=True)
class Text:
    """A decoded file."""

    content: str
    """Lines end in a newline alone, and keep their numbers."""
    delimiter: str | None
    """What a spreadsheet's `sep=` line declared. That line is left blank."""
    notes: tuple[str, ...]


def decode(data: bytes, kind: FileKind, *, allow_json: bool = False) -> Text:
    kind.check_size(len(data), data)
    refuse_binary_formats(data)
    content, notes = _to_unicode(data)
    content = content.removeprefix("\ufeff").rstrip("\x1a")  # Old editors end files with Ctrl-Z.
    if "\r" in content:
        content = content.replace("\r\n", "\n")
    for line_end in _OTHER_LINE_ENDS:
        content = content.replace(line_end, "\n")
    _refuse_control_characters(content)
    if content.lstrip().startswith("```"):  # Copied from a chat, with its code fence.
        content = _CODE_FENCE.sub("", content)
    refuse_markup(content)
    if is_json(content) and not allow_json:
        raise not_plain_text("JSON")
    if declared := _SEP_LINE.match(content):
        blank_lines = "\n" * declared[0].count("\n")
        return Text(blank_lines + content[declared.end() :], declared[1], notes)
    return Text(content, None, notes)


def line_number(content: str, offset: int) -> int:
    return content.count("\n", 0, offset) + 1


def empty_file(kind: FileKind) -> FileRefused:
    return FileRefused(f"That file is empty: it lists no names. {kind.expected}")


def _to_unicode(data: bytes) -> tuple[str, tuple[str, ...]]:
    if wide := _wide_encoding(data):
        try:
            return data.decode(wide), ()
        except UnicodeDecodeError:
            raise not_plain_text("binary data or damaged Unicode", _RESAVE) from None
    try:
        return data.decode(), ()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    if b"\x00" in data:
        raise not_plain_text("binary data")
    if data.startswith(codecs.BOM_UTF8) or _is_partly_utf8(data):
        raise FileRefused(
            f"Line {line} is not UTF-8, though other parts of the file are. Retype that line. "
            + _RESAVE
        )
    if (legacy := decode_legacy(data)) is None:
        raise FileRefused(f"Line {line} is in an encoding that I cannot recognise. {_RESAVE}")
    content, encoding = legacy
    return content, (f"Read as {encoding}. If letters look wrong, save the file as UTF-8.",)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of its ASCII characters.
    even, odd = data[0:4096:2].count(0), data[1:4096:2].count(0)
    if len(data) % 2 == 0 and max(even, odd) > max(4 * min(even, odd), len(data[:4096]) // 32):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_partly_utf8(data: bytes) -> bool:
    lines = non_ascii_lines(data)
    valid = sum("\ufffd" not in line.decode(errors="replace") for line in lines)
    return 2 * valid >= len(lines)


def _refuse_control_characters(content: str) -> None:
    # Thirty searches for one character each are many times quicker than the pattern.
    if content.isascii() and not any(control in content for control in _ASCII_CONTROLS):
        return
    if found := _CONTROL.search(content):
        line = line_number(content, found.start())
        raise not_plain_text(f"binary data (line {line} holds a control character)")
