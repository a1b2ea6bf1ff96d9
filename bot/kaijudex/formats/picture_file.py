"""An uploaded picture becomes stored art.

Decoders are where hostile files do their harm, so a picture is only ever opened in a process of
its own, with capped memory and time. What comes back was written by Pillow, from pixels alone.
"""

import io
import struct
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from kaijudex import separate_process
from kaijudex.errors import FileRefused
from kaijudex.formats.limits import MIB, FileKind
from kaijudex.formats.picture_names import named
from kaijudex.language import Message, _, lazy

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = {
    "png": "PNG",
    "jpg": "JPEG",
    "jpeg": "JPEG",
    "jfif": "JPEG",
    "webp": "WEBP",
    "gif": "GIF",
    "avif": "AVIF",
}
MAX_BYTES = 20 * MIB
PICTURE_FILE = FileKind(MAX_BYTES)
MAX_PIXELS = 25_000_000
MAX_JPEG_PIXELS = 50_000_000
"""A JPEG is scaled as it is decoded, so it takes less memory."""
SIDE = 512
_SPRITE_SIDE = 272
_MAX_PIXEL_ART_SIDE = 128
_MAX_MEMORY_BYTES = 512 * MIB
_MAX_SECONDS = 20
_SECONDS_A_TURN = 2
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, IndexError, struct.error)
"""What Pillow raises for a bad file. Any other error is ours, and is passed on."""

PROBLEMS: dict[str, Message] = {
    "kind": lazy("Not a PNG, JPEG, WebP, AVIF or GIF picture: {names}."),
    "damaged": lazy("Damaged, and so left out: {names}."),
    "clear": lazy("Wholly transparent, and so left out: {names}."),
    "bytes": partial(
        lazy("Over the limit of {limit} MiB for a picture: {names}."), limit=MAX_BYTES // MIB
    ),
    "pixels": partial(
        lazy("Over the limit of {limit} pixels, or {jpeg_limit} for a JPEG: {names}."),
        limit=MAX_PIXELS,
        jpeg_limit=MAX_JPEG_PIXELS,
    ),
}


class Upload(NamedTuple):
    name: str
    data: bytes


class Art(NamedTuple):
    name: str
    picture: bytes
    sprite: bytes
    is_misnamed: bool
    """Its extension is that of another format."""

    @property
    def size(self) -> int:
        return len(self.picture) + len(self.sprite)


def extension_of(name: str) -> str:
    return name.rpartition(".")[2].lower()


def scale_some(uploads: Sequence[Upload]) -> list[Art | str]:
    """Scales the first few, and at least one: as many as take a moment.

    Text in place of a picture is a key of `PROBLEMS`.
    """
    work, done = partial(_scale_for_a_turn, uploads), list[Art | str]()
    try:
        done.extend(separate_process.each_capped(work, _MAX_MEMORY_BYTES, _MAX_SECONDS))
    except separate_process.OverCap:
        if len(done) < len(uploads):
            raise FileRefused(
                _(
                    "{name} takes too much time or memory to open. Save it smaller, and try again.",
                    name=named([uploads[len(done)].name]),
                )
            ) from None
    return done


def scale_one(upload: Upload) -> Art:
    if isinstance(art := scale_some([upload])[0], str):
        problem = PROBLEMS[art](names=named([upload.name]))
        raise FileRefused(" ".join([problem, _("Choose another file.")]))
    return art


def _scale_for_a_turn(uploads: Sequence[Upload]) -> Iterator[Art | str]:
    from PIL import AvifImagePlugin, Image

    AvifImagePlugin.DEFAULT_MAX_THREADS = 1  # Each thread's stack would count towards the cap.
    Image.MAX_IMAGE_PIXELS = MAX_JPEG_PIXELS
    warnings.simplefilter("error", Image.DecompressionBombWarning)
    warnings.filterwarnings("error", ".* support not installed")  # That is no fault of the file.
    deadline = time.monotonic() + _SECONDS_A_TURN
    for upload in uploads:
        decoded = _decoded(upload.data)
        if decoded in ("kind", "damaged") and upload.data.startswith(b"\x89PNG"):
            decoded = _decoded(_without_metadata(upload.data))
        yield decoded if isinstance(decoded, str) else _as_art(upload.name, *decoded)
        if time.monotonic() > deadline:
            break


def _decoded(data: bytes) -> "tuple[Image, str | None] | str":
    """Returns the picture, upright and at most `SIDE` across, with its format; or its problem."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=list(set(FORMATS.values())))
        kind = "JPEG" if image.format == "MPO" else image.format  # What many cameras write.
        if kind != "JPEG" and image.width * image.height > MAX_PIXELS:
            return "pixels"
        if image.mode == "I;16":
            image = image.point(lambda value: value / 256).convert("L")
        elif kind != "JPEG":
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        image.thumbnail((SIDE, SIDE))  # This has a JPEG's decoder skip most of its pixels.
        image.load()
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        return "pixels"
    except UnidentifiedImageError:
        return "kind"
    except _DAMAGE:
        return "damaged"
    except RuntimeError as error:  # AVIF's decoder has no error of its own.
        if "Failed to decode" not in str(error) or "memory" in str(error):
            raise
        return "damaged"
    with suppress(*_DAMAGE, TypeError, AttributeError):  # Broken metadata spoils no pixels.
        ImageOps.exif_transpose(image, in_place=True)
    return _in_srgb(image), kind


def _without_metadata(png: bytes) -> bytes:
    """Keeps only the chunks that hold pixels, since Pillow refuses a PNG for a fault in any."""
    chunks, at = [png[:8]], 8
    while at < len(png):
        end = at + 12 + int.from_bytes(png[at : at + 4])
        if png[at + 4 : at + 8] in (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"):
            chunks.append(png[at:end])
        at = end
    return b"".join(chunks)


def _in_srgb(image: "Image") -> "Image":
    """Converts the colours from the picture's profile, if it has a sound one."""
    from PIL import ImageCms

    with suppress(*_DAMAGE, KeyError, TypeError, ImageCms.PyCMSError):
        own = ImageCms.ImageCmsProfile(io.BytesIO(image.info["icc_profile"]))
        mode = {"GRAY": "L", "CMYK": "CMYK"}.get(own.profile.xcolor_space, "RGB")
        change = ImageCms.buildTransform(own, ImageCms.createProfile("sRGB"), mode, "RGB")
        converted = change.apply(image.convert(mode))
        if image.mode == "RGBA":
            converted.putalpha(image.getchannel("A"))
        return converted
    return image


def _as_art(name: str, image: "Image", kind: str | None) -> Art | str:
    from PIL import Image

    if image.mode != "RGBA" or image.getchannel("A").getextrema()[0] == 255:
        image = image.convert("RGB")
    image.info.clear()
    if not (box := image.getbbox() if image.mode == "RGBA" else (0, 0, *image.size)):
        return "clear"
    sprite = image.crop(box)
    scale = _SPRITE_SIDE / max(sprite.size)
    size = (max(round(sprite.width * scale), 1), max(round(sprite.height * scale), 1))
    is_pixel_art = max(image.size) <= _MAX_PIXEL_ART_SIDE
    sprite = sprite.resize(size, Image.Resampling.NEAREST if is_pixel_art else None)
    is_exact = image.mode == "RGBA" or (kind != "JPEG" and image.getcolors() is not None)
    # PNG keeps clear parts and flat colours. For the rest, JPEG takes a tenth of the room.
    format = "PNG" if is_exact else "JPEG"
    # A sprite is read for each reply, and a shaded one is ten times quicker as TGA than as PNG.
    sprite_file = _saved(sprite, "TGA" if sprite.mode == "RGBA" else format)
    is_misnamed = FORMATS.get(extension_of(name)) != kind
    return Art(name, _saved(image, format), sprite_file, is_misnamed)


def _saved(image: "Image", format: str) -> bytes:
    file = io.BytesIO()
    image.save(file, format, compress_level=3, quality=88, rle=True)
    return file.getvalue()
