"""Coverage-guided fuzzing of both readers. It needs `pip install atheris`.

python -m tests.tools.fuzz NEW_CORPUS_FOLDER data -max_total_time=600 -max_len=600
"""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["kaijudex"]):
    from kaijudex import FileRefused
    from kaijudex.formats.pokedex.reader import read_pokedex, write_pokedex
    from kaijudex.wording.battle_excerpt import excerpt_stored, excerpt_upload


def try_both_readers(data):
    with suppress(FileRefused):
        record, excerpt = excerpt_upload(data)
        assert excerpt_stored(record.packed).defeats == excerpt.defeats
    try:
        records = read_pokedex(data, fix_typos=len(data) % 2).records
    except FileRefused:
        return
    assert read_pokedex(write_pokedex(records)).records == records


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_both_readers)
    atheris.Fuzz()
