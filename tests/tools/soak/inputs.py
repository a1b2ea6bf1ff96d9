"""What members type and attach, where the bot suggests nothing."""

from tests.support.data import BEATEN, LOST, OWNERS_POKEDEX, ROOT

NAMES = [
    *("Rex", "rex", "Mégalon", "ゴジラ", "Nidoran♀", "pikachu", "Asia", "fire", "slash", "rare"),
    *("**bold** @everyone <@1>", "`code` [a](b)", "=1+1", "a, b", "🐉" * 30, "x" * 300, "0", "-"),
]
LINES = ["Gigan\nGodzilla", "Gigan\nVaran\nMothra\nGodzilla\nRodan", "Godzilla", "Asia, Europe"]

_NOT_USABLE = [b"", b"\x89PNG\r\n\x1a\n\x00\x00", b"\n\n", b"one,two\n"]
_BATTLES = [BEATEN, LOST, b"Gigan\nVaran\nGodzilla\n" * 200, "Mégalon\nMothra\n".encode("utf-16")]
_POKEDEXES = [
    (ROOT / "data/pokedex.txt").read_bytes(),
    OWNERS_POKEDEX,
    b"weedle,bug,Asia\nkakuna,bug,Asai\nbeedrill,bug,Asia\nzubat,poison,Asia",
    b"Name;Type;Where;Evolves from\nEmber;fire;Hills;\nBlaze;fire;Hills;Ember\nDrip;water;;",
    b"Alpha,Beta,Gamma\nMoss,grass,Bog\nFern,grass,Bog\nNewt,water,Pond",
    *(path.read_bytes() for path in sorted((ROOT / "tests/fixtures").rglob("*.xlsx"))),
]


def file_for(command, rng):
    fitting = _POKEDEXES if "pokedex" in command else _BATTLES
    return rng.choice(fitting if rng.random() < 0.9 else _NOT_USABLE + _BATTLES + _POKEDEXES)
