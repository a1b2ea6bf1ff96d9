"""How large each kind of file may be."""

from dataclasses import dataclass, replace
from typing import BinaryIO

from kaijudex.errors import FileRefused
from kaijudex.language import _, lazy

MIB = 1024 * 1024
MAX_BATTLE_NAMES = 1_000_000
MAX_POKEDEX_ROWS = 50_000
MAX_CONTINENTS = 500
MAX_TYPES = 200
MAX_EVOLUTIONS = 500
"""For one species, since an export puts them all in one cell."""
MAX_COLUMNS = 1_000
MAX_UNPACKED_BYTES = 100 * MIB
MAX_EXPORT_BYTES = 8 * MIB
"""The limit for an export, which is larger than its source and must still import back."""


@dataclass(frozen=True)
class FileKind:
    """A kind of upload, and its size limit."""

    max_bytes: int
    export_start: bytes | None = None
    """How Kaijudex's own exports of this kind begin."""

    def check_size(self, size: int, start: bytes = b"") -> None:
        if size <= (limit := self._limit_for(start)):
            return
        if limit == self.max_bytes:
            raise over_limit(_("That file is over the limit of {limit} MiB.", limit=limit // MIB))
        raise over_limit(
            _(
                "That file is over the limit of {limit} MiB for an export, and of "
                "{usual} MiB for any other Pokédex file.",
                limit=limit // MIB,
                usual=self.max_bytes // MIB,
            )
        )

    def read(self, stream: BinaryIO) -> bytes:
        """Returns the stream's bytes, without ever holding more than the limit."""
        data = stream.read(self.max_bytes + 1)
        if len(data) > self.max_bytes:
            data += stream.read(self._limit_for(data) - self.max_bytes)
        self.check_size(len(data), data)
        return data

    def _limit_for(self, start: bytes) -> int:
        is_export = self.export_start is not None and start.startswith(self.export_start)
        return MAX_EXPORT_BYTES if is_export else self.max_bytes


def over_limit(cause: str) -> FileRefused:
    return FileRefused(" ".join([cause, _("Shorten it and try again.")]))


BATTLE_FILE = FileKind(16 * MIB)
POKEDEX_EXPECTED = lazy("A Pokédex has one species a line: name,type,continent[,continent...].")
POKEDEX_FILE = FileKind(4 * MIB, export_start="name,type,".encode("utf-8-sig"))
POKEDEX_EXPORT = replace(POKEDEX_FILE, export_start=b"")
"""For a check by size alone, of a file that may turn out to be an export."""
