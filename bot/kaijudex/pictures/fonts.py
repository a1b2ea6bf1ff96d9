"""The bundled font, and the host's own, which draw the letters that it lacks."""

import io
from functools import cache, lru_cache

from PIL import ImageFont

NOTO_SANS_CJK = "NotoSansCJK-{weight}.ttc"

Face = ImageFont.FreeTypeFont

_named = ""


def name_font(name: str) -> None:
    """Try this font before the system's, for the rest of the process."""
    global _named
    _named = name
    _spare_files.cache_clear()
    spare_faces.cache_clear()


@lru_cache(maxsize=2)  # Each holds a copy of the whole font.
def bundled_face(size: int, bold: bool) -> Face:
    """Noto Sans, which has Latin, Greek and Cyrillic."""
    import pymupdf_fonts

    return _open(io.BytesIO(pymupdf_fonts.myfont("notosbo" if bold else "notos")), size)


@lru_cache(maxsize=2)
def spare_faces(size: int, bold: bool) -> list[Face]:
    return [_open(file, size) for file in _spare_files(bold)]


def find_font(name: str) -> str | None:
    """The path of a font that can be read. Pillow looks for a bare name among the system's."""
    try:
        return str(ImageFont.truetype(name).path)
    except OSError:
        return None


def system_font(bold: bool = False) -> str | None:
    regular = find_font(NOTO_SANS_CJK.format(weight="Regular"))
    return (bold and find_font(NOTO_SANS_CJK.format(weight="Bold"))) or regular


@cache
def _spare_files(bold: bool) -> list[str]:
    return list(filter(None, [_named and find_font(_named), system_font(bold)]))


def _open(file: str | io.BytesIO, size: int) -> Face:
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
