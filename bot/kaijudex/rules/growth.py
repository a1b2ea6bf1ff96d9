"""Levels and evolution."""

EXP_PER_LEVEL = 10
FIRST_EVOLUTION_LEVEL = 5
LATER_EVOLUTION_LEVEL = 10
REPEAT_CATCH_EXP = 5
"""For giving up a repeat catch."""
GIVE_UPS_A_DAY = 3


def level_of(exp: int) -> int:
    return 1 + exp // EXP_PER_LEVEL


def exp_at_level(level: int) -> int:
    return (level - 1) * EXP_PER_LEVEL


def evolution_level(stage: int) -> int:
    """The level at which a species can evolve. A family's first species is at stage 0."""
    return LATER_EVOLUTION_LEVEL if stage else FIRST_EVOLUTION_LEVEL
