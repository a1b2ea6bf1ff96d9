"""Coverage-guided fuzzing of both readers. It needs `pip install atheris`.

python -m tools.fuzz NEW_FOLDER data tests/fixtures/sheets -max_total_time=600 -max_len=600
"""

import sys
from contextlib import contextmanager, suppress

import atheris

with atheris.instrument_imports(include=["kaijudex"]):
    from kaijudex import FileRefused
    from kaijudex.formats.battle_file import read_battle, write_battle
    from kaijudex.formats.battle_record import stored_names
    from kaijudex.formats.pokedex.choices import Choices
    from kaijudex.formats.pokedex.reader import read_pokedex
    from kaijudex.formats.pokedex.sources import is_workbook
    from kaijudex.formats.pokedex.writer import write_pokedex
    from kaijudex.wording.battle_excerpt import excerpt_stored, excerpt_upload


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
    with must_not_refuse():
        assert read_pokedex(write_pokedex(species)).species == species


@contextmanager
def must_not_refuse():
    try:
        yield
    except FileRefused as refusal:
        raise AssertionError("Kaijudex refused what it wrote itself") from refusal


def try_both_readers(data):
    if is_workbook(data):  # It is opened in another process, where coverage does not reach.
        return
    for attempt in (try_battle, try_pokedex):
        with suppress(FileRefused):
            attempt(data)


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_both_readers)
    atheris.Fuzz()
