"""Runs service calls at the same moment, from several threads in each of two processes."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

from sqlalchemy import Engine, event

from kaijudex.errors import Refusal
from kaijudex.rules.invasion.state import Panel
from kaijudex.services import open_store
from kaijudex.services.invasion import defence
from kaijudex.settings import Settings

_SPAWN = multiprocessing.get_context("spawn")
_start_line = None


class Racers:
    def __init__(self):
        self._pool = ProcessPoolExecutor(2, _SPAWN, _remember, (_SPAWN.Barrier(2),))

    def race(self, url, calls):
        """Each call is (function, actor, *arguments). Returns each one's result or refusal."""
        halves = [self._pool.submit(_run, url, calls[start::2]) for start in (0, 1)]
        return [outcome for half in halves for outcome in half.result(timeout=120)]

    def close(self):
        self._pool.shutdown()


def _remember(barrier):
    global _start_line
    _start_line = barrier


def _run(url, calls):
    def attempt(call):
        function, *arguments = call
        try:
            return function(store, *arguments)
        except Refusal as refusal:
            return refusal

    with (
        closing(open_store(Settings(database_url=url))) as store,
        ThreadPoolExecutor(10) as threads,
    ):
        _start_line.wait(timeout=60)
        return list(threads.map(attempt, calls))


def succeeded(outcomes):
    return [outcome for outcome in outcomes if not isinstance(outcome, Refusal)]


def after_dying_at_each_statement(service, *arguments):
    """Cuts the call off at its first statement, then its second, and so on until it returns."""

    def die(*_):
        nonlocal statements_left
        statements_left -= 1
        if statements_left < 0:
            raise InterruptedError

    event.listen(Engine, "before_cursor_execute", die)
    try:
        for allowed in count():
            statements_left = allowed
            with suppress(InterruptedError):
                result = service(*arguments)
                assert allowed > 5
                return result
    finally:
        event.remove(Engine, "before_cursor_execute", die)


def strike_until_spent(store, actor, invasion_id):
    """Strike as a member would, again whenever the target fell first. Returns how many landed."""
    landed = 0
    panel = defence.panel(store, actor, invasion_id)
    while isinstance(panel, Panel) and (defender := panel.defenders[0]).unused:
        aim = (defender.id, defender.unused[0], panel.front.line[0].position)
        panel = defence.strike(store, actor, invasion_id, *aim)
        landed += panel.hit is not None
    return landed
