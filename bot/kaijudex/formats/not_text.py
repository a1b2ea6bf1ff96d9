"""Recognises files that are not plain text, to say what they are and how to convert them."""

import re

from kaijudex.errors import FileRefused

_AS_CSV = "Open it, choose Save As or Download, and pick CSV."
_AS_TEXT = "Open it, choose Save As or Download, and pick Plain Text (.txt)."
_COPY_OUT = "Copy the names into a text editor and save them as a .txt file."
_RETYPE = "Type the names into a text editor and save them as a .txt file."
_UNPACK = "Unpack it and use the text file inside."

_ZIPPED_WORKBOOK = rb"PK\x03\x04.*?(xl/|opendocument\.spreadsheet)"
_OLDER_OFFICE = b"\xd0\xcf\x11\xe0"
_SIGNATURES = [
    (_ZIPPED_WORKBOOK, "an Excel or other spreadsheet", _AS_CSV),
    (rb"PK\x03\x04.*?(word/|opendocument\.text)", "a Word or other office document", _AS_TEXT),
    (_OLDER_OFFICE, "an older Word or Excel document", "Save it as Plain Text or CSV."),
    (rb"PK[\x03\x05]|\x1f\x8b|7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ", "an archive", _UNPACK),
    (rb".{257}ustar[\x00 ]", "an archive", _UNPACK),
    (rb"%PDF-", "a PDF", _COPY_OUT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*", "an image", _RETYPE),
    (rb"BM....\x00{4}|\x00...ftyp(hei|avi|mif)", "an image", _RETYPE),
]
_MARKUP = [
    (r"\{\\rtf", "an RTF (rich text) document", _AS_TEXT),
    (r"<(!doctype|html|head|body|meta|table|div|ul|ol|p)\b[^<]*>", "an HTML page", _COPY_OUT),
    (r"<\?xml|<svg\b", "an XML document", _COPY_OUT),
]
_JSON = re.compile(r'\{\s*("[^"\n]*"\s*:|\}\s*\Z)|\[\s*([{\[]\s*"|"[^"\n]*"\s*[,\]]|\]\s*\Z)')


def is_workbook(data: bytes) -> bool:
    """An encrypted workbook and an older Word document begin as an older workbook does."""
    if data.startswith(b"PK\x03\x04") and b"content.xml" in data:
        return b"opendocument.text" not in data
    return data.startswith(_OLDER_OFFICE) or bool(re.match(_ZIPPED_WORKBOOK, data, re.DOTALL))


def is_json(text: str) -> bool:
    return _JSON.match(text[:4096].lstrip()) is not None


def refuse_binary_formats(data: bytes) -> None:
    for signature, kind, advice in _SIGNATURES:
        if re.match(signature, data, re.DOTALL):
            raise not_plain_text(kind, advice)


def refuse_markup(text: str) -> None:
    start = text[:4096].lstrip()
    for opening, kind, advice in _MARKUP:
        if re.match(opening, start, re.IGNORECASE):
            raise not_plain_text(kind, advice)


def not_plain_text(kind: str, advice: str = _COPY_OUT) -> FileRefused:
    return FileRefused(f"That file is {kind}, not plain text. {advice}")
