"""Which of a zip's pictures belongs to which species."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from kaijudex.language import lazy
from kaijudex.rules.long_lists import some_of
from kaijudex.rules.names import identity
from kaijudex.rules.safe_text import visible
from kaijudex.rules.species import SpeciesNames

_NAMES_SHOWN = 10
_STRAYS = lazy("These pictures match no single species: {names}. Name each after its species.")
_SECONDS = lazy("Left out these pictures, since their species has another: {names}.")
_MISSING = lazy("The sheet names pictures that did not come with it in a zip: {names}.")


def named(files: Sequence[str]) -> str:
    """Lists some files for a message. A long path loses its start."""
    shown = [f"“{'…' * (len(file) > 60)}{visible(file[-60:])}”" for file in files[:_NAMES_SHOWN]]
    return some_of(shown, _NAMES_SHOWN, len(files))


def match_pictures(
    files: Sequence[str], species: SpeciesNames, cells: Mapping[str, str]
) -> tuple[dict[str, int], list[str]]:
    """Finds each species' file, by index, with notes. `cells` has the files that a sheet names."""
    by_ending = defaultdict[tuple[str, ...], list[int]](list)
    for index, file in enumerate(files):
        for ending in {*_endings(file), *_endings(file.rpartition(".")[0])}:
            by_ending[ending].append(index)
    chosen = {}
    for name, cell in cells.items():
        if indexes := next(filter(None, map(by_ending.get, _endings(cell))), None):
            chosen[name] = indexes[0]
    named_in_cells, strays, seconds = set(chosen.values()), [], []
    for index, file in enumerate(files):
        if index in named_in_cells:
            continue
        if len(bearers := species.matches(PurePosixPath(file).stem)) != 1:
            strays.append(file)
        elif chosen.setdefault(bearers[0], index) != index:
            seconds.append(file)
    missing = [cell for name, cell in cells.items() if name not in chosen]
    notes = {_STRAYS: strays, _SECONDS: seconds, _MISSING: missing}
    return chosen, [note(names=named(names)) for note, names in notes.items() if names]


def _endings(path: str) -> list[tuple[str, ...]]:
    """Lists the path's endings, longest first, since a cell may have more or fewer folders."""
    parts = identity(path).replace("\\", "/").split("/")[-4:]
    return [tuple(parts[start:]) for start in range(len(parts))]
