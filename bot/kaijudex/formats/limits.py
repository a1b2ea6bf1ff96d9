"""How large each kind of file may be."""

from dataclasses import dataclass
from typing import BinaryIO

from kaijudex.errors import FileRefused

MIB = 1024 * 1024
MAX_BATTLE_NAMES = 1_000_000
MAX_POKEDEX_ROWS = 50_000
MAX_CONTINENTS = 500
MAX_TYPES = 200


@dataclass(frozen=True)
class FileKind:
    name: str
    max_bytes: int
    expected: str
    """The sentence that tells someone what such a file holds."""

    def check_size(self, size: int) -> None:
        if size > self.max_bytes:
            raise self.over_limit(f"{self.max_bytes // MIB} MiB")

    def over_limit(self, limit: str) -> FileRefused:
        return FileRefused(
            f"That file is over the limit of {limit} for a {self.name} file. "
            "Shorten it and try again."
        )

    def read(self, stream: BinaryIO) -> bytes:
        """The stream's bytes, without ever holding more than the limit."""
        data = stream.read(self.max_bytes + 1)
        self.check_size(len(data))
        return data


BATTLE_FILE = FileKind("battle", 16 * MIB, "A battle file has one name a line.")
POKEDEX_FILE = FileKind(
    "Pokédex", 4 * MIB, "A Pokédex has one Pokémon a line: name,type,continent[,continent...]."
)
