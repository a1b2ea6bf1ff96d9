"""Stored art, which takes the place of a drawn portrait. A `Look` holds only its key."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from PIL import Image, ImageOps

from kaijudex.rules.species import Look

Loader = Callable[[str], bytes | None]

_load: ContextVar[Loader] = ContextVar("load")


@contextmanager
def art_from(load: Loader) -> Iterator[None]:
    """Whatever is drawn in the block finds its art through `load`."""
    token = _load.set(load)
    try:
        yield
    finally:
        _load.reset(token)


def stored_art(look: Look) -> Image.Image | None:
    """RGBA only if it has clear parts. None also if it has since been replaced or removed."""
    file = _load.get()(look.art) if look.art else None
    return Image.open(io.BytesIO(file), formats=("PNG", "JPEG")) if file else None


def as_sprite(art: Image.Image, size: int, is_out: bool) -> Image.Image:
    """At the bottom of a clear square. It is never mirrored: nobody knows which way it faces."""
    fitted = ImageOps.contain(art, (size, size), Image.Resampling.BILINEAR)
    if is_out:
        fitted = fitted.convert("LA")
    square = Image.new("RGBA", (size, size))
    square.paste(fitted, ((size - fitted.width) // 2, size - fitted.height))
    return square.convert("RGBa")
