"""Drawing an invasion: where it lands, and who lines up."""

from datetime import datetime
from random import Random

from kaijudex.rules.invasion.daily import DailyState
from kaijudex.rules.invasion.line import WAVE_SIZE, Invader, extra_hp, line_up
from kaijudex.rules.invasion.state import Front, Invasion
from kaijudex.storage import Connection, pokedex
from kaijudex.storage.invasion import daily, loading, saving


def launch(
    db: Connection,
    server_id: int,
    goal: int,
    seed: int,
    deadline: datetime,
    starter_id: int | None = None,
) -> Invasion:
    """With the waves up to its goal. Without a starter, it is the daily one."""
    rng = Random(seed)
    world = pokedex.in_use(db, server_id)
    continent = rng.choice(world.continent_names())
    so_far = daily.state_of(db, server_id) if starter_id is None else DailyState()
    id = saving.add_invasion(db, server_id, continent, goal, seed, deadline, starter_id, so_far)
    saving.add_invaders(db, id, line_up(goal, rng, so_far.threat.level, world.possible_invaders))
    return loading.require(db, server_id, id)


def add_wave(db: Connection, server_id: int, front: Front) -> list[Invader]:
    """The daily invasion's next, once all before it have fallen."""
    wave = front.total // WAVE_SIZE + 1
    rng, extra = Random(f"{front.seed} {wave}"), extra_hp(wave, front.goal, front.threat)
    invaders = line_up(
        1, rng, extra, pokedex.in_use(db, server_id).possible_invaders, after=front.total
    )
    saving.add_invaders(db, front.id, invaders)
    return invaders
