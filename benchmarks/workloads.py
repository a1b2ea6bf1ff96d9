"""Seeded files to measure with."""

from random import Random

_SPACE_MONSTERS = [
    f"{kind}{name}"
    for kind in ("", "King ", "Mecha", "Baby ")
    for name in ("Gezora", "Moguera", "Varan", "Hedorah", "Baragon", "Gigan", "Megalon", "Orga")
]


def battle_names(count, *, all_different=False):
    """Half are guardians, at random. The rest have 32 names between them, or each its own."""
    rng = Random(1)
    return [
        rng.choice(["Godzilla", "Mothra"])
        if rng.random() < 0.5
        else (f"Kaiju {number}" if all_different else rng.choice(_SPACE_MONSTERS))
        for number in range(count)
    ]


def battle_file(count, **options):
    return "\n".join(battle_names(count, **options)).encode()


def pokedex_file(rows, homes=3):
    """Continents and types grow with the rows, to the limits at 50,000."""
    rng = Random(1)

    def word():
        return "".join(rng.choice("bdgkmnprstz") + rng.choice("aeiou") for _ in range(4))

    continents, types = [word() for _ in range(rows // 100)], [word() for _ in range(rows // 250)]
    return "".join(
        f"{word()} {number},{rng.choice(types)},{','.join(rng.sample(continents, homes))}\n"
        for number in range(rows)
    ).encode()


def tangled_pokedex_file():
    """200 species on 60 continents, at random: the shortest route for them all is hard to find."""
    rng = Random(1)
    places = [f"Route {number}" for number in range(60)]
    rows = (f"kaiju{number},bug,{','.join(rng.sample(places, 4))}\n" for number in range(200))
    return "".join(rows).encode()
