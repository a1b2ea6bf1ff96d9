"""Bytes to text. chardet chooses between Unicode and the code pages that it is told to expect."""

import re

from kaijudex.errors import FileRefused
from kaijudex.language import _, lazy
from kaijudex.rules.safe_text import quoted

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_USUAL = ("cp1252", "cp1251", "cp932", "cp949", "gb18030", "big5", "cp1253", "cp1255", "cp1256")
_LANGUAGES = {
    "cp1250": "cs hr hu pl ro",
    "cp1251": "bg ru uk",
    "cp1252": "da de es-419 es-ES fi fr id it nl no pt-BR sv-SE",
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


def code_page_of(language: str) -> str | None:
    """The one in which Windows saves text, for one of Discord's languages.

    English has none, since people everywhere use Discord in it.
    """
    return next((page for page, used in _LANGUAGES.items() if language in used.split()), None)


def to_unicode(data: bytes, encoding: str | None) -> tuple[str, tuple[str, ...]]:
    """The text, and a note if it was not Unicode. `encoding` is what it then is, if known."""
    import chardet  # Imported late: most commands read no file.

    code_pages = (encoding.replace(" ", "-"),) if encoding else _USUAL
    try:
        found = chardet.detect(
            data.removesuffix(b"\x1a"),  # Old editors end files with Ctrl-Z.
            include_encodings=[*_UNICODE, *code_pages],
            no_match_encoding=code_pages[0],
            max_bytes=len(data) + 1,
            compat_names=False,
        )
    except ValueError:
        raise FileRefused(
            _(
                "No encoding is called {name}. Give a name such as windows-1250.",
                name=quoted(code_pages[0]),
            )
        ) from None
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
