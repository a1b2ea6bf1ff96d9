from dataclasses import astuple
from itertools import cycle, islice, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex import Queue, battle_steps, simulate_battle
from kaijudex.rules.battles import MAX_FRONT_SHOWN, MAX_READINGS, frames, outline_battle
from tests.support.data import BEATEN, LOST


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (BEATEN.decode().split(), ("guardians", ["Moguera"], ["Gezora", "Varan"], None)),
        (LOST.decode().split(), ("space_monsters", ["Hedorah"], ["Baragon"], "Mechagodzilla")),
        (["Godzilla", "Gigan"], ("space_monsters", [], [], "Gigan")),
        (["Mothra"], ("guardians", [], [], None)),
        (["Orga", "Orga", " GODZILLA\n", "", "mothra"], ("guardians", ["Orga"], ["Orga"], None)),
        (["Godzilla Junior", "Godzila"], ("space_monsters", [], [], "Godzilla Junior")),
    ],
)
def test_examples(names, expected):
    assert astuple(simulate_battle(names))[:4] == expected


ARRIVALS = st.lists(
    st.sampled_from(["Godzilla", "MOTHRA", "mothra", "Gigan", "Orga", "Varan", "Mechagodzilla"]),
    max_size=60,
)


def by_counting(names):
    """A model with no queue: the nth guardian that finds anyone defeats the nth space monster."""
    invaders, victors, moments = [], [], []
    for name in names:
        fallen = None
        if name.lower() not in ("godzilla", "mothra"):
            invaders.append(name)
        elif len(victors) < len(invaders):
            fallen = invaders[len(victors)]
            victors.append(name.lower())
        moments.append((name, fallen, invaders[len(victors) :]))
    return list(zip(invaders, victors, strict=False)), moments


@given(ARRIVALS)
def test_the_result_and_the_steps_agree_with_a_model_that_only_counts(names):
    fallen, moments = by_counting(names)
    result, steps = simulate_battle(iter(names)), list(battle_steps(iter(names)))

    assert result.godzilla == [name for name, victor in fallen if victor == "godzilla"]
    assert result.mothra == [name for name, victor in fallen if victor == "mothra"]
    assert result.waiting == (moments[-1][2] if moments else [])
    assert result.first_in_line == next(iter(result.waiting), None)
    assert steps == [(name, defeated, len(line)) for name, defeated, line in moments]
    by_godzilla = [s.defeated for s in steps if s.defeated and s.arrival == "Godzilla"]
    assert by_godzilla == result.godzilla


@given(ARRIVALS, st.integers(0, 60))
def test_a_replays_frames_show_the_models_line_from_any_start(names, skipped):
    expected = [
        (position, (name, defeated, len(line)), tuple(line[:MAX_FRONT_SHOWN]), [None, *line][-1])
        for position, (name, defeated, line) in enumerate(by_counting(names)[1], 1)
    ]
    assert list(frames(names, skipped)) == expected[skipped:]


@given(ARRIVALS.filter(bool), st.sampled_from([1, 7, 30]))
def test_pausing_to_measure_the_line_changes_nothing(names, repeats):
    names *= repeats
    result, outline = outline_battle(names)
    waiting = [0, *(step.waiting for step in battle_steps(names))]
    assert vars(result) == vars(simulate_battle(names))
    for before, after in pairwise(outline.readings):
        assert after.waiting == waiting[after.arrived]
        assert after.peak == max(waiting[before.arrived : after.arrived + 1])
    assert outline.readings[-1].arrived == len(names)
    assert len(outline.readings) <= MAX_READINGS + 1


def test_steps_are_lazy_and_leave_out_blanks():
    steps = battle_steps(cycle([" Gigan\n", "", "Mothra"]))
    assert [step._asdict() for step in islice(steps, 2)] == [
        {"arrival": "Gigan", "defeated": None, "waiting": 1},
        {"arrival": "Mothra", "defeated": "Gigan", "waiting": 0},
    ]


def test_a_result_holds_the_whole_line_that_is_left():
    assert simulate_battle(["Gigan", "Orga"]).waiting == ["Gigan", "Orga"]


@pytest.mark.parametrize("fight", [simulate_battle, lambda names: list(battle_steps(names))])
def test_every_space_monster_goes_through_the_queue(monkeypatch, fight):
    seen, enqueue = [], Queue.enqueue
    monkeypatch.setattr(
        Queue, "enqueue", lambda line, name: (seen.append(name), enqueue(line, name))
    )
    fight(["Gigan", "Godzilla", "Orga"])
    assert seen == ["Gigan", "Orga"]


@pytest.mark.parametrize("fight", [simulate_battle, battle_steps])
def test_one_string_is_not_taken_for_a_list_of_letters(fight):
    with pytest.raises(TypeError, match="list of names"):
        fight("Gigan")
