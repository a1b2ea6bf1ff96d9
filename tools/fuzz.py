"""Fuzzes a reader. It needs `pip install atheris`.

    python -m tools.fuzz pokedex results FOLDER data tests/fixtures/sheets -max_total_time=600
    python -m tools.fuzz pokedex time FOLDER -max_total_time=600

The other reader is `battle`. `results` follows coverage, and checks that what is read can be
written and read back. `time` repeats a part of each input to 64 KiB, follows CPU time, and saves
the slowest file. Run it second, on the folder that the first has filled.
"""

import sys
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from random import Random
from time import process_time

import atheris

_, READER, GOAL, *OPTIONS = sys.argv
SIZE = 64 * 1024

# Instruments would distort the times.
with atheris.instrument_imports(include=["kaijudex"]) if GOAL == "results" else nullcontext():
    from kaijudex import FileRefused
    from kaijudex.formats.battle_file import read_battle, write_battle
    from kaijudex.formats.battle_record import stored_names
    from kaijudex.formats.decoding import Row
    from kaijudex.formats.pokedex.choices import Choices
    from kaijudex.formats.pokedex.columns import continues_header
    from kaijudex.formats.pokedex.fields import write_pokedex
    from kaijudex.formats.pokedex.reader import is_workbook, read_pokedex
    from kaijudex.wording.battles import excerpt_stored, excerpt_upload


def try_battle(data):
    record, excerpt = excerpt_upload(data)
    with must_not_refuse():
        assert excerpt_stored(record.packed).defeats == excerpt.defeats
        names = stored_names(record.packed)
        assert read_battle(write_battle(names)).names == names


def try_pokedex(data):
    choices = Choices(
        has_header=[None, None, None, True, False][len(data) % 5],
        skip_incomplete=len(data) % 3 > 0,
        fix_all=len(data) % 2 > 0,
    )
    species = read_pokedex(data, choices).species
    first = Row(2, [species[0].name, species[0].type, *species[0].continents])
    if continues_header(Row(1, ["name", "type"]), first):
        return  # A header that was read as a species is rightly taken for a header again.
    with must_not_refuse():
        assert read_pokedex(write_pokedex(species)).species == species


@contextmanager
def must_not_refuse():
    try:
        yield
    except FileRefused as refusal:
        raise AssertionError("Kaijudex refused what it wrote itself") from refusal


def check_results(data):
    if not is_workbook(data):  # It is opened in another process, where coverage does not reach.
        with suppress(FileRefused):
            {"battle": try_battle, "pokedex": try_pokedex}[READER](data)


def stretched(data):
    """The input with one or two short parts repeated, so that a slow step shows."""
    rng, text = Random(data), data.decode(errors="ignore")
    times = rng.choice([1, 2])
    for start in sorted((rng.randint(0, len(text)) for _ in range(times)), reverse=True):
        part = text[start : start + rng.choice([1, 1, 2, 3, 5, 8, 20])] or " "
        repeats = (SIZE - len(data)) // times // len(part.encode())
        text = text[:start] + part * repeats + text[start:]
    return text.encode()


@atheris.instrument_func
def reward(seconds):
    """libFuzzer keeps an input that makes a loop run more often than any before it."""
    for _ in range(min(int(seconds * 200), 255)):
        pass


def score_time(data):
    global slowest
    if is_workbook(data := stretched(data)):
        return
    started = process_time()
    with suppress(FileRefused):
        {"battle": excerpt_upload, "pokedex": read_pokedex}[READER](data)
    reward(seconds := process_time() - started)
    if seconds > slowest:
        slowest = seconds
        Path(f"slowest-{READER}").write_bytes(data)
        print(f"{seconds:.3f} s of CPU: saved as slowest-{READER}", file=sys.stderr)


if __name__ == "__main__":
    slowest = 0
    target = {"results": check_results, "time": score_time}[GOAL]
    atheris.Setup([sys.argv[0], "-max_len=600", *OPTIONS], target)
    atheris.Fuzz()
