from random import Random

import pytest

from benchmarks.fights import SUGGESTED, Kind, measure, win_rate
from kaijudex.rules.fights import Contender, even_fight


def test_every_target_of_fair_fights_is_met():
    assert [(row.work, row.against, row.result) for row in measure(None) if not row.is_met] == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (Kind(("bug",), 1), Kind(("normal",), 3)),
        (Kind(("water",), 2), Kind(("fire", "flying"), 4)),
    ],
)
def test_the_benchmarks_odds_agree_with_fighting_it_out(one, other):
    rng, pair = Random(1), [Contender(*kind, SUGGESTED[0]) for kind in (one, other)]
    wins = sum(even_fight(*pair, rng).winner == 0 for _ in range(2000))
    assert wins / 20 == pytest.approx(win_rate(one, other, SUGGESTED), abs=3)
