"""Importing a zip of photographs, and drawing with stored art."""

import io
import os
import zipfile
from dataclasses import replace
from functools import partial
from itertools import count
from random import Random
from time import perf_counter, process_time, sleep

from PIL import Image, ImageDraw

from benchmarks.limits import resident_mib
from benchmarks.measuring import Row, as_size, as_time, opened, ratios
from benchmarks.pictures import new_looks
from kaijudex.formats.picture_file import Upload
from kaijudex.formats.picture_names import match_pictures
from kaijudex.formats.pokedex.choices import Choices
from kaijudex.formats.pokedex.reader import read_pokedex
from kaijudex.formats.world_zip import likeliest
from kaijudex.pictures.portraits import art_from, portrait
from kaijudex.pictures.scenes import MAX_IN_LINE, line_scene
from kaijudex.services import admission, editing, pokedex
from tests.support.data import ELSEWHERE, MANAGER
from tests.support.programs import start_python

_SIZE = (1600, 1200)
_DIFFERENT_PHOTOGRAPHS = 10
_BARE_LOOP = """
import io, sys, zipfile
from PIL import Image
with zipfile.ZipFile(sys.argv[1]) as archive:
    for name in archive.namelist()[1:]:
        image = Image.open(io.BytesIO(archive.read(name)))
        image.thumbnail((512, 512))
        image.save(io.BytesIO(), "JPEG", quality=88)
"""


def photograph(seed):
    """Noise with detail at every scale, as a photograph has, and about as large in bytes."""
    rng, image = Random(seed), Image.new("RGB", _SIZE)
    for octave, width in enumerate((4, 16, 64, 256, 800), 1):
        size = (width, width * 3 // 4)
        layer = Image.frombytes("RGB", size, rng.randbytes(3 * size[0] * size[1]))
        image = Image.blend(image, layer.resize(_SIZE), 1 / octave**1.3)
    return image


def saved(image, format):
    image.save(file := io.BytesIO(), format, quality=90)
    return file.getvalue()


def cut_out(image):
    mask = Image.new("L", image.size)
    ImageDraw.Draw(mask).ellipse((200, 0, 1400, 1200), 255)
    return Image.composite(image.convert("RGBA"), Image.new("RGBA", image.size), mask)


def _zip_of(folder, files, total):
    with zipfile.ZipFile(path := folder / f"{total}.zip", "w") as archive:
        rows = "".join(f"Beast {n},Fire,Isle\n" for n in range(total))
        archive.writestr("world.csv", f"Name,Type,Place\n{rows}")
        for number in range(total):
            archive.writestr(f"art/Beast {number}.jpg", files[number % len(files)])
    return path


def _run(*arguments, url=None, meanwhile=lambda: None):
    """Its processor seconds, with its children's, and its peak memory."""
    before, peak = sum(os.times()[2:4]), 0
    with start_python(*arguments, url=url) as process:
        while process.poll() is None:
            peak = max(peak, resident_mib(process.pid))
            meanwhile()
            sleep(0.02)
        assert process.returncode == 0, process.stderr.read()
    return sum(os.times()[2:4]) - before, peak


def measure(folder):
    with opened(url := f"sqlite:///{folder}/art.sqlite3") as store:
        yield from _drawing(store)
        yield from _matching()
        files = [saved(photograph(seed), "JPEG") for seed in range(_DIFFERENT_PHOTOGRAPHS)]
        whole, tenth = _zip_of(folder, files, 500), _zip_of(folder, files, 50)
        waits = []

        def write_elsewhere():
            started = perf_counter()
            admission.count_upload(store, replace(ELSEWHERE, user_id=len(waits) + 1))
            waits.append(perf_counter() - started)

        importing = partial(_run, "-m", "kaijudex", "pokedex", "import", "-y", url=url)
        small, _ = importing(tenth)
        ours, peak = importing(whole, meanwhile=write_elsewhere)
        bare, _ = _run("-c", _BARE_LOOP, whole)
    work = "A zip of 500 photographs: CPU"
    yield Row(work, "A bare Pillow loop", *ratios([(ours, bare)], as_time), at_most=2)
    yield Row(work, "A tenth of it", *ratios([(ours, small)], as_time), at_most=12)
    size = f"A zip of {as_size(whole.stat().st_size)}"
    yield Row("Its peak memory, with its child's", "", [peak], size, at_most=300, unit=" MiB")
    longest = f"The longest of {len(waits)}"
    yield Row("Another server's write meanwhile", "", [max(waits)], longest, at_most=2, unit=" s")


def _matching():
    def cpu(total):
        names = [f"Beast {n}" for n in range(total)]
        rows = "".join(f"{n},{name},Fire,Isle\n" for n, name in enumerate(names))
        dex = f"No.,Name,Type,Place\n{rows}".encode()
        sheets = {"moves.csv": dex.replace(b"Beast", b"Move"), "dex.csv": dex}
        files = [f"S2-{name}_front.png" if n % 3 else f"{n:05}.png" for n, name in enumerate(names)]
        reading, started = read_pokedex(dex), process_time()
        assert likeliest(sheets, files, Choices())[0] == ["dex.csv"]
        chosen = process_time()
        assert len(match_pictures(files, reading.species, {}, reading.numbers)[0]) == total
        return chosen - started, process_time() - chosen

    runs = [(cpu(10_000), cpu(1000)) for _ in range(5)]
    for step, work in enumerate(("Choosing the sheet for", "Matching species to")):
        pairs = [(whole[step], tenth[step]) for whole, tenth in runs]
        yield Row(f"{work} 10,000 pictures: CPU", "A tenth", *ratios(pairs, as_time), at_most=12)


def _drawing(store):
    """With nothing cached, and with the read from the database."""
    numbers = count(1000)

    def cpu(draw, key):
        batches = [new_looks(next(numbers), MAX_IN_LINE) for _ in range(18)]
        started = process_time()
        with art_from(partial(pokedex.sprite, store)):
            for looks in batches:
                draw(tuple(look._replace(art=key) for look in looks))
        return (process_time() - started) / len(batches)

    photo = photograph(0)
    kinds = {"a photograph": saved(photo, "JPEG"), "a cut-out": saved(cut_out(photo), "PNG")}
    draws = {"card": lambda looks: portrait(looks[0]), "board": lambda looks: line_scene(looks, 9)}
    for kind, file in kinds.items():
        editing.set_picture(store, MANAGER, "mew", Upload("mew", file))
        key = pokedex.pokemon(store, MANAGER, "mew").look.art
        for what, draw in draws.items():
            pairs = [(cpu(draw, key), cpu(draw, None)) for _ in range(4)]
            work = f"A {what} with {kind}: CPU"
            yield Row(work, "Drawn portraits", *ratios(pairs[1:], as_time), at_most=1)
