"""Which of a zip's pictures belongs to which species."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import accumulate

from kaijudex.language import lazy
from kaijudex.rules.names import identity, lookup_key, tidy
from kaijudex.rules.showing import some_of, visible
from kaijudex.rules.species import Species

_NAMES_SHOWN = 5
_MAX_WORDS = 16
_WORD = re.compile(r"\d+|[^\W\d_](?:(?!(?<=[a-z])[A-Z])[^\W\d_])*|[^\w\s.,()-]")
_VARIANTS = {"shiny", "back", "female", "icon", "icons", "thumb", "thumbs", "thumbnails", "old"}
_NUMBERED = re.compile(r"(?:#|no\.? ?)?(\D*)(\d{1,9})(\D*)", re.IGNORECASE)
_STRAYS = lazy("These pictures match no single species: {names}. Name each after its species.")
_SECONDS = lazy("Left out these pictures, since another fits their species better: {names}.")
_MISSING = lazy("The sheet names pictures that did not come with it in a zip: {names}.")


class Fit(IntEnum):
    """What ties a picture to a species, from the closest tie to the loosest."""

    CELL = 0
    NAME = 1
    WORDS = 2
    FOLDER = 3
    NUMBER = 4


def named(files: Sequence[str]) -> str:
    """Lists some files for a message. A long path loses its start."""
    shown = [f"“{'…' * (len(file) > 60)}{visible(file[-60:])}”" for file in files[:_NAMES_SHOWN]]
    return some_of(shown, _NAMES_SHOWN, len(files))


def match_pictures(
    files: Sequence[str],
    species: Sequence[Species],
    cells: Mapping[str, str],
    numbers: Mapping[int, str],
) -> tuple[dict[str, tuple[int, Fit]], list[str]]:
    """Finds each species' file, by index, with notes. `cells` has the files that a sheet names."""
    # The usual view comes before a shiny or a back, and a shorter path before a longer.
    variants = [sum(word.lower() in _VARIANTS for word in _WORD.findall(file)) for file in files]
    order = sorted(range(len(files)), key=lambda index: (variants[index], len(files[index])))
    by_ending: dict[tuple[str, ...], int] = {}
    for index in reversed(order if cells else []):
        for path in (files[index], files[index].rpartition(".")[0]):
            by_ending.update(dict.fromkeys(_endings(path), index))
    chosen = {}
    for name, cell in cells.items():
        if ending := next(filter(by_ending.__contains__, _endings(cell)), None):
            chosen[name] = by_ending[ending], Fit.CELL
    taken = {index for index, _fit in chosen.values()}
    owners, fits, strays = _Owners(files, species if files else (), numbers), [], []
    for index in (index for index in order if index not in taken):
        fit, owner = owners.of(files[index])
        if owner:
            fits.append((index, fit, owner))
        else:
            strays.append(files[index])
    seconds = []
    for index, fit, name in sorted(fits, key=lambda one: (variants[one[0]], one[1])):
        if chosen.setdefault(name, (index, fit))[0] != index:
            seconds.append(files[index])
    missing = [cell for name, cell in cells.items() if name not in chosen]
    missing = [cell for cell in missing if not (files and cell.lower().endswith(".svg"))]
    notes = {_STRAYS: strays, _SECONDS: seconds, _MISSING: list(dict.fromkeys(missing))}
    sentences = [note(names=named(names)) for note, names in notes.items() if names]
    return dict(sorted(chosen.items())), sentences


class _Owners:
    """Finds the species that a file's name points to, by look-ups alone."""

    def __init__(
        self, files: Sequence[str], species: Sequence[Species], numbers: Mapping[int, str]
    ) -> None:
        self._by_identity = {identity(one.name): one.name for one in species}
        self._by_key: dict[str, str | None] = {}  # None marks a key that several species share.
        for one in species:
            for key in filter(None, map(lookup_key, (one.name, one.shown_as or ""))):
                is_shared = self._by_key.get(key, one.name) != one.name
                self._by_key[key] = None if is_shared else one.name
        self._numbers = numbers
        # `mon_025_front` is a number only in a series, unlike `icon-192` among other pictures.
        numbered = filter(None, (_NUMBERED.fullmatch(_folder_and_stem(file)[1]) for file in files))
        uses = Counter(found.group(1, 3) for found in numbered)
        self._series = {("", ""), *(text for text in uses if uses[text] >= max(2, len(files) / 5))}

    def of(self, file: str) -> tuple[Fit, str | None]:
        folder, stem = _folder_and_stem(file)
        if name := self._by_identity.get(identity(stem)) or self._by_key.get(lookup_key(stem)):
            return Fit.NAME, name
        words = [*filter(None, map(lookup_key, _WORD.findall(tidy(stem))))][:_MAX_WORDS]
        runs = (run for start in range(len(words)) for run in accumulate(words[start:]))
        if keys := sorted(filter(self._by_key.__contains__, runs), key=len):
            longest = {self._by_key[key] for key in keys if len(key) == len(keys[-1])}
            return Fit.WORDS, longest.pop() if len(longest) == 1 else None
        if name := self._by_key.get(lookup_key(folder)):
            return Fit.FOLDER, name
        if (found := _NUMBERED.fullmatch(stem)) and found.group(1, 3) in self._series:
            name = self._numbers.get(int(found[2]))
        return Fit.NUMBER, name


def _folder_and_stem(file: str) -> list[str]:
    return f"/{file.rpartition('.')[0]}".split("/")[-2:]


def _endings(path: str) -> list[tuple[str, ...]]:
    """Lists the path's endings, longest first, since a cell may have more or fewer folders."""
    parts = identity(path).replace("\\", "/").split("/")[-4:]
    return [tuple(parts[start:]) for start in range(len(parts))]
