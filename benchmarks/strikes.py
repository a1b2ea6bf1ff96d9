"""A strike's CPU in a 50-member invasion, from the service to the message that Discord is sent."""

from dataclasses import replace
from itertools import count, cycle
from time import process_time

from benchmarks.measuring import Row, as_time, opened, ratios
from kaijudex.discord_ui.features.invasion.panel import panel
from kaijudex.discord_ui.features.training import lesson_card
from kaijudex.rules.invasion.daily import MAX_DAILY_SIZE, Threat
from kaijudex.rules.invasion.defenders import MONSTERS_PER_MEMBER
from kaijudex.rules.invasion.state import DURATION
from kaijudex.services import catching, monsters
from kaijudex.services.invasion import defence
from kaijudex.storage.invasion import saving
from tests.support.data import MEMBER, NOON, SERVER
from tests.support.scenes.invasions import send_next

# Enough that the line outlasts everyone's attacks.
THREAT = Threat(5, 5)
MEMBERS_A_RUN = 10
# Beside three stronger attacks, each of these drops the other.
LESSONS = ("slash", "sneak_attack")


def cpu(service, screen, *arguments):
    """The service's result, and the seconds that it and its reply took."""
    started = process_time()
    result = service(*arguments)
    reply = screen(result)
    reply.embed.to_dict(), reply.view().to_components()
    return result, process_time() - started


def measure(folder):
    interactions = count(1)

    def asking(member):
        return replace(member, interaction_id=next(interactions))

    def take_turn(member):
        """All of a member's strikes, each followed by a lesson. Gives both times for each."""
        for _ in range(MONSTERS_PER_MEMBER):
            catching.catch(store, member, "Asia")
        pupil = replace(member, server_id=SERVER + 1)
        for attack in ("tornado", "double_hit", "fire_storm"):
            monsters.learn(store, pupil, attack)
        lessons = cycle(LESSONS)
        for _ in range(MONSTERS_PER_MEMBER):
            defender = send_next(store, member, id)
            state = defence.panel(store, member, id)
            for attack in defender.unused:
                aim = (id, defender.id, attack, state.front.line[0].position)
                state, strike = cpu(defence.strike, panel, store, asking(member), *aim)
                assert state.hit
                yield (
                    strike,
                    cpu(monsters.learn, lesson_card, store, asking(pupil), next(lessons))[1],
                )

    with opened(f"sqlite:///{folder}/strikes.sqlite3") as store:
        with store.writing_locked(SERVER) as db:
            id = saving.add_invasion(
                db, SERVER, MAX_DAILY_SIZE, 0, NOON + DURATION, threat=THREAT
            ).id
        members = [replace(MEMBER, user_id=n + 1) for n in range(MAX_DAILY_SIZE)]
        runs = []
        for first in range(0, MAX_DAILY_SIZE, MEMBERS_A_RUN):
            pairs = [pair for m in members[first : first + MEMBERS_A_RUN] for pair in take_turn(m)]
            runs.append([sum(times) / len(pairs) for times in zip(*pairs, strict=True)])
    yield Row(
        "CPU of a strike in a 50-member invasion, without the board's redraw",
        "`/monster learn`, without its portrait",
        *ratios(runs, as_time),
        at_most=2,
    )
