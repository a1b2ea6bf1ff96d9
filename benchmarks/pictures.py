"""The processor time that a picture takes when none of it is cached."""

from time import process_time

from benchmarks.measuring import Row
from kaijudex.pictures.portraits import portrait
from kaijudex.pictures.scenes import MAX_IN_LINE, Figure, fight_scene, line_scene
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.species import Look

_RUNS = 7


def _look(number):
    """At the last stage and with two types, so with the most to draw."""
    types = (STANDARD_TYPES[number % 18], STANDARD_TYPES[(number + 5) % 18])
    return Look(f"Monster {number}", types, f"Family {number}", stage=2)


def new_looks(number, count):
    return tuple(_look(count * number + place) for place in range(count))


def _fight(number):
    return fight_scene(*(Figure(look, 7, 12, look.name) for look in new_looks(number, 2)))


def _row(work, draw, at_most):
    """Each run draws a picture for each type."""
    milliseconds = []
    for run in range(_RUNS + 1):
        started = process_time()
        sizes = [len(draw(18 * run + number).content) for number in range(18)]
        milliseconds.append(1000 * (process_time() - started) / 18)
    detail = f"at most {max(sizes) / 1024:.0f} KiB"
    return Row(work, "CPU time", milliseconds[1:], detail, at_most=at_most, unit=" ms")


def measure(folder):
    yield _row("A new portrait", lambda number: portrait(_look(number)), 10)
    yield _row(
        f"A board's picture, {MAX_IN_LINE} new invaders",
        lambda number: line_scene(new_looks(number, MAX_IN_LINE), 12),
        25,
    )
    yield _row("A fight's picture", _fight, 25)
