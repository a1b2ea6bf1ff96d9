"""The odds of a shiny monster, which differs only in its look."""

from random import Random

ONE_IN = 50
FIRST_TO_NAME_ONE_IN = 10
"""For the first to name a sighting."""


def is_shiny(rng: Random, one_in: int = ONE_IN) -> bool:
    return rng.randrange(one_in) == 0
