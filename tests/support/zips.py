"""Pictures and zips, as people's programs make them."""

import io
import zipfile

from PIL import Image

from tests.support.data import ROOT

RED, BLUE = (220, 20, 20), (20, 20, 220)


def picture(colour=RED, size=(200, 200), format="PNG", **options):
    file = io.BytesIO()
    Image.new("RGBA" if len(colour) == 4 else "RGB", size, colour).save(file, format, **options)
    return file.getvalue()


def shows(file, colour):
    """Whether a patch of the picture has about that colour."""
    image = Image.open(io.BytesIO(file)).convert("RGB").reduce(16)
    return any(
        all(abs(ours - theirs) < 12 for ours, theirs in zip(found, colour, strict=True))
        for _, found in image.getcolors(1 << 20)
    )


def sample_zip(name):
    return (ROOT / "tests/fixtures/worlds" / f"{name}.zip").read_bytes()


def zipped(files, names_in=None, compression=zipfile.ZIP_DEFLATED):
    """With `names_in`, the names are in that encoding, and no flag says so."""

    class Entry(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(names_in), self.flag_bits

    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            entry = (Entry if names_in else zipfile.ZipInfo)()
            entry.filename = name
            archive.writestr(entry, data, compression)
    return output.getvalue()
