from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.fights import LEVELS, Kind, builds, measure, win_rate
from kaijudex.rules.elements import STANDARD_TYPES
from kaijudex.rules.fights import even_fight

any_kind = st.builds(
    Kind,
    st.lists(st.sampled_from(STANDARD_TYPES), min_size=1, max_size=2, unique=True).map(tuple),
    st.integers(1, 12),
)


def test_every_target_of_fair_fights_is_met():
    assert [(row.work, row.result) for row in measure(None, LEVELS) if not row.is_met] == []


@settings(max_examples=25)
@given(any_kind, any_kind)
def test_the_benchmarks_shortcut_agrees_with_fighting_it_out(one, other):
    fights = list(product(builds(one), builds(other), (0, 1)))
    wins = sum(even_fight(*fight).winner == 0 for fight in fights)
    assert round(win_rate(one, other) * len(fights) / 100) == wins
