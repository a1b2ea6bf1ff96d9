import pytest
from hypothesis import given
from hypothesis import strategies as st

from kaijudex import BattleResult, Queue, simulate_battle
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
    assert simulate_battle(names) == BattleResult(*expected)


@given(
    st.lists(st.sampled_from(["Godzilla", "MOTHRA", "mothra", "Gigan", "Orga", "Mechagodzilla"]))
)
def test_it_agrees_with_a_model_that_only_counts(names):
    invaders, victors = [], []
    for name in names:
        if name.lower() not in ("godzilla", "mothra"):
            invaders.append(name)
        elif len(victors) < len(invaders):
            victors.append(name.lower())
    fallen = list(zip(invaders, victors, strict=False))

    result = simulate_battle(iter(names))

    assert result.godzilla == [name for name, victor in fallen if victor == "godzilla"]
    assert result.mothra == [name for name, victor in fallen if victor == "mothra"]
    assert result.first_in_line == next(iter(invaders[len(victors) :]), None)


def test_every_space_monster_goes_through_the_queue(monkeypatch):
    seen, enqueue = [], Queue.enqueue
    monkeypatch.setattr(
        Queue, "enqueue", lambda line, name: (seen.append(name), enqueue(line, name))
    )
    simulate_battle(["Gigan", "Godzilla", "Orga"])
    assert seen == ["Gigan", "Orga"]


def test_one_string_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match="list of names"):
        simulate_battle("Gigan")
