from contextlib import closing

import pytest

from tests.support.races import Racers


@pytest.fixture(scope="session")
def racers():
    with closing(Racers()) as racers:
        yield racers
