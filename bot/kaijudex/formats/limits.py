"""How large each kind of file may be."""

from dataclasses import dataclass, replace
from typing import BinaryIO

from kaijudex.errors import FileRefused

MIB = 1024 * 1024
MAX_BATTLE_NAMES = 1_000_000
MAX_POKEDEX_ROWS = 50_000
MAX_CONTINENTS = 500
MAX_TYPES = 200
MAX_EVOLUTIONS = 500
"""Of one species. More might not fit in the one cell that an export gives them."""
MAX_COLUMNS = 1_000
MAX_UNPACKED_BYTES = 100 * MIB
MAX_EXPORT_BYTES = 8 * MIB
"""An export is larger than the file that it came from, and must still import back."""


@dataclass(frozen=True)
class FileKind:
    """A kind of upload: its size limit, and what it should hold."""

    name: str
    max_bytes: int
    expected: str
    """The sentence that tells someone what such a file holds."""
    export_start: bytes | None = None
    """How Kaijudex's own exports of this kind begin."""

    def check_size(self, size: int, start: bytes = b"") -> None:
        if size <= (limit := self._limit_for(start)):
            return
        if limit == self.max_bytes:
            raise self.over_limit(f"{limit // MIB} MiB")
        raise FileRefused(
            f"That file is over the limit of {limit // MIB} MiB for an export, and of "
            f"{self.max_bytes // MIB} MiB for any other {self.name} file. Shorten it and try again."
        )

    def over_limit(self, limit: str) -> FileRefused:
        return FileRefused(
            f"That file is over the limit of {limit} for a {self.name} file. "
            "Shorten it and try again."
        )

    def read(self, stream: BinaryIO) -> bytes:
        """The stream's bytes, without ever holding more than the limit."""
        data = stream.read(self.max_bytes + 1)
        if len(data) > self.max_bytes:
            data += stream.read(self._limit_for(data) - self.max_bytes)
        self.check_size(len(data), data)
        return data

    def _limit_for(self, start: bytes) -> int:
        is_export = self.export_start is not None and start.startswith(self.export_start)
        return MAX_EXPORT_BYTES if is_export else self.max_bytes


BATTLE_FILE = FileKind("battle", 16 * MIB, "A battle file has one name a line.")
POKEDEX_FILE = FileKind(
    "Pokédex",
    4 * MIB,
    "A Pokédex has one species a line: name,type,continent[,continent...].",
    export_start="name,type,".encode("utf-8-sig"),
)
POKEDEX_EXPORT = replace(POKEDEX_FILE, export_start=b"")
"""For a check by size alone, of a file that may turn out to be an export."""
