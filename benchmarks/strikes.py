"""Strikes in a daily invasion with 500 defenders: their CPU, and the one that reaches the goal."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count, cycle, islice
from time import perf_counter, process_time

from sqlalchemy import case, update

from benchmarks.measuring import Row, as_time, opened, ratios
from kaijudex.discord_ui.features.invasion.handlers import panel
from kaijudex.discord_ui.features.monsters import lesson_card
from kaijudex.rules.invasion.line import MONSTERS_PER_MEMBER, WAVE_SIZE
from kaijudex.rules.invasion.state import DURATION, MAX_DAILY_GOAL
from kaijudex.services import catching, monsters
from kaijudex.services.invasion import defence, start_and_end
from kaijudex_db.models import Invader
from tests.support.data import MEMBER, NOON, SERVER
from tests.support.scenes.invasions import send_next, strike_once

DEFENDERS = 500
RUNS, MEMBERS_A_RUN = 5, 6
# Beside three stronger attacks, each of these drops the other.
LESSONS = ("slash", "sneak_attack")


def cpu(service, screen, *arguments):
    """The service's result, and the seconds that it and its reply took."""
    started = process_time()
    result = service(*arguments)
    reply = screen(result)
    reply.embed.to_dict(), reply.view().to_components()
    return result, process_time() - started


def enrol(store, pupil):
    for attack in ("tornado", "double_hit", "fire_storm"):
        monsters.learn(store, pupil, attack)
    return pupil


def longest_write_during(store, work):
    """Another server learns attacks all the while. Also gives how long the work took."""
    pupil, lessons, waits = enrol(store, replace(MEMBER, server_id=SERVER + 2)), cycle(LESSONS), []
    with ThreadPoolExecutor(1) as thread:
        began, working = perf_counter(), thread.submit(work)
        while not waits or not working.done():
            started = perf_counter()
            monsters.learn(store, pupil, next(lessons))
            waits.append(perf_counter() - started)
        working.result()
    return max(waits), perf_counter() - began


def measure(folder):
    interactions = count(1)

    def asking(member):
        return replace(member, interaction_id=next(interactions))

    def take_turn(member):
        """All of a member's strikes, each followed by a lesson. Gives both times for each."""
        for _ in range(MONSTERS_PER_MEMBER):
            catching.catch(store, member, "Asia")
        pupil = enrol(store, replace(member, server_id=SERVER + 1))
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

    def cpu_row(when):
        runs = []
        for _ in range(RUNS):
            pairs = [pair for _ in range(MEMBERS_A_RUN) for pair in take_turn(next(members))]
            runs.append([sum(times) / len(pairs) for times in zip(*pairs, strict=True)])
        return Row(
            f"CPU of a strike among {DEFENDERS} defenders, {when}, without the board's redraw",
            "`/monster learn`, without its portrait",
            *ratios(runs, as_time),
            at_most=2,
        )

    def reach_the_goal():
        assert strike_once(store, next(members), id).prize

    members = (replace(MEMBER, user_id=user_id) for user_id in count(1))
    with opened(f"sqlite:///{folder}/strikes.sqlite3") as store:
        with store.writing_locked(SERVER) as db:
            id = start_and_end.launch(db, SERVER, MAX_DAILY_GOAL, 0, NOON, NOON + DURATION).id
        for member in islice(members, DEFENDERS):
            catching.catch(store, member, "Asia")
            strike_once(store, member, id)
        yield cpu_row("before the goal")

        with store.writing_locked(SERVER) as db:
            is_last = Invader.position == WAVE_SIZE * MAX_DAILY_GOAL
            db.execute(update(Invader).values(hp=case((is_last, 1), else_=0)))
        wait, seconds = longest_write_during(store, reach_the_goal)
        work = "Another server's longest write during the strike that wins them all a prize"
        yield Row(work, "", [wait], f"The strike takes {as_time(seconds)}", at_most=2, unit=" s")
        yield cpu_row("after it")
