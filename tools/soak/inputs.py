"""What members type and attach, where the bot suggests nothing."""

from tests.support.data import BEATEN, FIXTURES, LOST, OWNERS_POKEDEX, ROOT

NAMES = [
    *("Rex", "rex", "Mégalon", "ゴジラ", "Nidoran♀", "pikachu", "Asia", "fire", "slash", "rare"),
    *("**bold** @everyone <@1>", "`code` [a](b)", "=1+1", "a, b", "🐉" * 30, "x" * 300, "0", "-"),
]
LINES = ["Gigan\nGodzilla", "Gigan\nVaran\nMothra\nGodzilla\nRodan", "Godzilla", "Asia, Europe"]

_NOT_USABLE = [b"", b"\x89PNG\r\n\x1a\n\x00\x00", b"\n\n", b"one,two\n"]
_BATTLES = [
    *(BEATEN, LOST, b"Gigan\nVaran\nGodzilla\n" * 200, "Mégalon\nMothra\n".encode("utf-16")),
    *(path.read_bytes() for path in sorted(FIXTURES.glob("battles/*"))),
]
# Each of its lists has several pages: residents, continents, types and ways to evolve.
_LARGE_POKEDEX = "Name,Type,Continent,Evolves from\nEgg,bug,Isle 0,\n" + "".join(
    f"Bug {n},bug,Isle {n if n < 12 else 0},{'Egg' if n < 30 else ''}\n" for n in range(90)
)
_POKEDEXES = [
    *[(ROOT / "data/pokedex.txt").read_bytes(), OWNERS_POKEDEX, _LARGE_POKEDEX.encode()] * 3,
    *(path.read_bytes() for path in sorted(FIXTURES.glob("workbooks/*")) * 2),
    *(path.read_bytes() for path in sorted(FIXTURES.glob("sheets/*"))),
]


def file_for(command, rng):
    fitting = _POKEDEXES if "pokedex" in command else _BATTLES
    return rng.choice(fitting if rng.random() < 0.9 else _NOT_USABLE + _BATTLES + _POKEDEXES)
