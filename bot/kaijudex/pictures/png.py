"""Images as small files, since each is uploaded with its reply."""

import io

from PIL import Image


def as_png(image: Image.Image) -> bytes:
    """With a palette, a flat drawing takes a third of the bytes and less time."""
    file = io.BytesIO()
    image.quantize(256, Image.Quantize.FASTOCTREE).save(file, "PNG", compress_level=3)
    return file.getvalue()
