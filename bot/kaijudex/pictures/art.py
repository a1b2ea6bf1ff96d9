"""Stored art, which takes the place of a drawn portrait. A `Look` holds only its key."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from PIL import Image

from kaijudex.rules.species import Look

Loader = Callable[[str], bytes | None]

_load: ContextVar[Loader] = ContextVar("load")


@contextmanager
def art_from(load: Loader) -> Iterator[None]:
    """Makes whatever is drawn in the block find its art through `load`."""
    token = _load.set(load)
    try:
        yield
    finally:
        _load.reset(token)


def stored_art(look: Look) -> Image.Image | None:
    """Opens the look's art, or gives None if it has none or that has been removed."""
    file = _load.get()(look.art) if look.art else None
    return Image.open(io.BytesIO(file), formats=("PNG", "JPEG", "TGA")) if file else None


def as_sprite(art: Image.Image, size: int, is_out: bool) -> Image.Image:
    """Fits the art at the bottom of a clear square, unmirrored, as it may face either way."""
    clear = (art.convert("LA") if is_out else art).convert("RGBA").convert("RGBa")
    width, height = (max(size * side // max(art.size), 1) for side in art.size)
    fitted = clear.resize((width, height), Image.Resampling.BILINEAR)
    square = Image.new("RGBa", (size, size))
    square.paste(fitted, ((size - fitted.width) // 2, size - fitted.height))
    return square
