"""What members type and attach, where the bot suggests nothing."""

from string import ascii_lowercase

from tests.support.data import BEATEN, FIXTURES, LOST, OWNERS_POKEDEX, ROOT
from tests.support.stand_in.payloads import Upload
from tests.support.zips import BLUE, picture, zipped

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
LARGE_POKEDEX = "\n".join(
    [
        "Name,Type,Continent,Evolves into",
        "Pod,bug,Isle 0," + ";".join(f"Bug {n}" for n in range(30)),
        *(f"Bug {n},bug,Isle 0," for n in range(460)),
        *(f"Odd {letter},{letter * 5},{letter * 6}," for letter in ascii_lowercase),
    ]
).encode()
_ISLES = """name,type,continent,invader,evolves into
Egg,shell,Nest,,Hatchling
Hatchling,sand,Dune,,
Snuffer,murk,Fogbank,yes,
Wisp,ghost,Fogbank,,
Gloom,dark,Fogbank,,
"""
PICTURE = Upload(picture(), "picture.png")
ISLES_WITH_ART = Upload(zipped({"isles.csv": _ISLES, "Egg.png": picture()}), "isles.zip")
ISLES_RENAMED = _ISLES.replace("Egg,shell", "Eggs,fire").replace("Snuffer", "Snuffler").encode()
ONLY_ART = Upload(zipped({"Snuffer.png": picture(BLUE)}), "art.zip")
RIVAL_SHEETS = Upload(zipped({"1.csv": _ISLES, "2.csv": ISLES_RENAMED}), "rivals.zip")
WITH_A_GAP = f"{_ISLES}Drifter,ice,,,".encode()
WITH_A_TYPO = f"{_ISLES}Shade,dark,Fogbank,,\nSlip,water,Fogbnak,,".encode()
WITH_A_TITLE = f"Our isles\n{_ISLES}".encode()
TWO_TABLES = "\n".join(
    f"|name|type|{place}|\n|-|-|-|\n|Egg|fire|Nest|\n|Wisp|ice|Dune|\n"
    for place in ("continent", "habitat")
).encode()
_POKEDEXES = [
    *[(ROOT / "data/pokedex.txt").read_bytes(), OWNERS_POKEDEX, LARGE_POKEDEX, ISLES_RENAMED] * 3,
    *(Upload(path.read_bytes(), path.name) for path in sorted(FIXTURES.glob("worlds/*"))),
    *(path.read_bytes() for path in sorted(FIXTURES.glob("workbooks/*")) * 2),
    *(path.read_bytes() for path in sorted(FIXTURES.glob("sheets/*"))),
]


def file_for(command, rng):
    fitting = {"pokedex import": _POKEDEXES, "pokedex edit": [PICTURE]}.get(command, _BATTLES)
    return rng.choice(fitting if rng.random() < 0.9 else _NOT_USABLE + _BATTLES + _POKEDEXES)
