"""A file as plain text, and that text as rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from kaijudex.errors import FileRefused
from kaijudex.formats.limits import POKEDEX_EXPECTED, FileKind
from kaijudex.language import _, lazy
from kaijudex.rules.showing import quoted

DELIMITERS = "\t;,"
_OTHER_LINE_ENDS = "\r\v\f\x85\u2028\u2029"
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
_HAS_CONTROL = lazy(
    "That file is not plain text: line {number} holds a control character. "
    "Copy the names into a text editor and save them as a .txt file."
)
EMPTY_FILE = lazy("That file is empty: it lists no names.")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_USUAL = ("cp1252", "cp1251", "cp932", "cp949", "gb18030", "big5", "cp1253", "cp1255", "cp1256")
_LANGUAGES = {
    "cp1250": "cs hr hu pl ro",
    "cp1251": "bg ru uk",
    "cp1252": "da de es es-419 es-ES fi fr id it nl no pt-BR sv-SE",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1257": "lt",
    "cp1258": "vi",
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
    "gb18030": "zh-CN",
    "big5": "zh-TW",
}
_DOS_PAGES = {
    "cp1250": "cp852",
    "cp1251": "cp866",
    "cp1252": "cp850",
    "cp1253": "cp737",
    "cp1254": "cp857",
    "cp1257": "cp775",
}
_CALLED = {"cp932": "Shift JIS", "shift_jis_2004": "Shift JIS", "mac-roman": "Mac Roman"}
_NOT_TEXT = {
    "spreadsheet": lazy(
        "That file is an Excel or other spreadsheet, not plain text. "
        "Open it, choose Save As or Download, and pick CSV."
    ),
    "wordprocessing|opendocument": lazy(
        "That file is a Word or other office document, not plain text. "
        "Open it, choose Save As or Download, and pick Plain Text (.txt)."
    ),
    "zip|rar|x-7z|x-xz|x-tar|zstd": lazy(
        "That file is an archive, not plain text. Unpack it and use the text file inside."
    ),
    "pdf": lazy(
        "That file is a PDF, not plain text. "
        "Copy the names into a text editor and save them as a .txt file."
    ),
    "image": lazy(
        "That file is an image, not plain text. "
        "Type the names into a text editor and save them as a .txt file."
    ),
    "": lazy(
        "That file is binary data, not plain text. "
        "If it is an older Word or Excel document, save it as Plain Text or CSV."
    ),
}

# Where Excel splits at semicolons, a formula can also start after one.
_FORMULA_START = "(?='*[=+\\-@＝＋－＠])"
_NEEDS_GUARD = re.compile(f"(^|; ?){_FORMULA_START}")
_GUARD = re.compile(f"(^|; ?)'{_FORMULA_START}")
_CURLY_LIST = re.compile(
    f'"[^"\\n]*"|([{DELIMITERS}] *)“([^“”"\\n,]*,[^“”"\\n]*)”(?=[{DELIMITERS} ]*$)', re.MULTILINE
)
_LINES_TO_JUDGE_BY = 200


@dataclass(frozen=True)
class Text:
    """A decoded file."""

    content: str
    """Lines end in a newline alone, and keep their numbers."""
    delimiter: str | None
    """What a spreadsheet's `sep=` line declared. That line is left blank."""
    notes: tuple[str, ...]


def decode(data: bytes, kind: FileKind, encoding: str | None = None) -> Text:
    """Turns a file into text with plain line ends. Refuses markup and anything that is not text."""
    kind.check_size(len(data), data)
    content, notes = to_unicode(data, encoding)
    content = content.removeprefix("\ufeff").replace("\r\n", "\n")
    for line_end in _OTHER_LINE_ENDS:
        content = content.replace(line_end, "\n")
    if found := _CONTROL.search(content):
        raise FileRefused(_HAS_CONTROL(number=str(line_number(content, found.start()))))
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


def code_page_of(*languages: str | None) -> str | None:
    """Returns Windows' code page for the first of these languages that has one.

    English has none, since people everywhere use Discord in it.
    """
    pages = {language: page for page, used in _LANGUAGES.items() for language in used.split()}
    return next((pages[language] for language in languages if language in pages), None)


def dos_page_of(encoding: str | None) -> str:
    """Returns the code page of a zip's file names, on a Windows that saves text in this one."""
    page = (encoding or "cp1252").lower().replace("windows-", "cp")
    return _DOS_PAGES.get(page, page)


def to_unicode(data: bytes, encoding: str | None) -> tuple[str, tuple[str, ...]]:
    """Decodes text, with a note if it was not Unicode. Without `encoding`, guesses a code page."""
    import chardet  # Imported late: most commands read no file.

    code_pages: tuple[str, ...] = (encoding.replace(" ", "-"),) if encoding else _USUAL
    # Mac Roman would misread Windows' apostrophes, so it needs an older Mac's line ends too.
    if "cp1252" in code_pages and b"\r" in data and b"\n" not in data:
        code_pages += ("mac-roman",)
    try:
        found = chardet.detect(
            data.removesuffix(b"\x1a"),  # Old editors end files with Ctrl-Z.
            include_encodings=[*_UNICODE, *code_pages],
            no_match_encoding=code_pages[0],
            max_bytes=len(data) + 1,
            compat_names=False,
        )
    except ValueError:
        if not encoding:
            raise
        unknown = lazy("No encoding is called {name}. Give a name such as windows-1250.")
        raise FileRefused(unknown(name=quoted(code_pages[0]))) from None
    if (codec := found["encoding"]) is None:
        mime_type = found["mime_type"] or ""
        refusal = next(v for kind, v in _NOT_TEXT.items() if re.search(kind, mime_type))
        raise FileRefused(refusal())
    name = _CALLED.get(codec) or codec.upper().replace("CP125", "Windows-125")
    try:
        text = data.decode(codec).rstrip("\x1a")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileRefused(
            _(
                "Line {number} cannot be read as {encoding}. "
                "Save the file again with the encoding UTF-8.",
                number=str(line),
                encoding=name,
            )
        ) from None
    note = _("Read as {encoding}. If letters look wrong, save the file as UTF-8.", encoding=name)
    return text, () if codec in _UNICODE else (note,)


class Row(NamedTuple):
    line: int
    cells: list[str]
    """As written, without the empty ones at the end."""
    width: int = 0
    """How many cells a line of text had, with those."""


def read_rows(text: Text) -> Iterator[Row]:
    """Returns the rows that hold anything, one at a time."""
    delimiter = text.delimiter or _guess_delimiter(text.content)
    content = text.content.replace("\u00a0", " ")  # So that a quote after one still opens a cell.
    content = _CURLY_LIST.sub(_with_straight_quotes, content)  # Word processors curl them.
    line = 1
    try:
        stream, start = io.StringIO(content), 0
        reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
        for cells in reader:
            width = len(cells)
            drop_empty_end(cells)
            if reader.line_num > line and any(_may_hold_a_row(cell, delimiter) for cell in cells):
                # Either a long description or an open quote, which a strict reading refuses.
                written = [content[start : stream.tell()]]
                next(csv.reader(written, reader.dialect, strict=True))
            if len(cells) == 1 and cells[0].count(",") >= 2:
                # A comma file, opened where Excel expects semicolons, is saved as one column.
                cells = next(csv.reader([cells[0].replace("\n", " ")], skipinitialspace=True))
                drop_empty_end(cells)
            if cells:
                yield Row(line, cells, width)
            line, start = reader.line_num + 1, stream.tell()
    except (csv.Error, ValueError):
        raise FileRefused(
            _(
                "Line {number} has a quotation mark that is never closed, or an enormous cell. "
                "Correct that line and try again.",
                number=str(line),
            )
        ) from None


def write_rows(rows: Iterable[Sequence[str]]) -> bytes:
    """Writes CSV that Excel opens with its accents right and no cell run as a formula."""
    output = io.StringIO()
    plain, quoting = csv.writer(output), csv.writer(output, quoting=csv.QUOTE_ALL)
    for row in rows:
        # Outside straight quotes, curly ones would read back as the ends of one cell.
        writer = quoting if "“" in "".join(row) else plain
        writer.writerow([_NEEDS_GUARD.sub(r"\1'", cell) for cell in row])
    return output.getvalue().encode("utf-8-sig")


def unguarded(cell: str) -> str:
    """Returns the cell without the apostrophes that `write_rows` put before formulas."""
    return _GUARD.sub(r"\1", cell) if "'" in cell else cell


def drop_empty_end(cells: list[str]) -> None:
    while cells and not cells[-1].strip():
        cells.pop()


def _with_straight_quotes(found: re.Match[str]) -> str:
    """Straightens the curly quotes round a list, unless its cell is in straight ones."""
    return f'{found[1]}"{found[2]}"' if found[1] else found[0]


def _may_hold_a_row(cell: str, delimiter: str) -> bool:
    return any(max(line.count(delimiter), line.count(",")) >= 2 for line in cell.split("\n")[1:])


def _guess_delimiter(content: str) -> str:
    """Finds the delimiter that splits most lines into three or, in a tie, that comes first."""
    found = islice(re.finditer(f"[^\\s{DELIMITERS}][^\n]{{0,2000}}", content), _LINES_TO_JUDGE_BY)
    lines = [re.sub(r'"[^"]*"|\[\[[^\[\]]*\]\]', "x", line[0]) for line in found]

    def fit(delimiter: str) -> tuple[int, int]:
        rows = [[cell for cell in line.split(delimiter) if cell.strip()] for line in lines]
        return sum(min(len(row), 3) for row in rows), -sum(len(row[0]) for row in rows if row)

    return max(",;\t|", key=fit)
