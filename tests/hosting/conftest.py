import pytest

from tests.support import warm_start
from tests.support.host import hosting, start_cold


@pytest.fixture
async def host():
    async with hosting(warm_start.start_module if warm_start.IS_AVAILABLE else start_cold) as host:
        yield host


@pytest.fixture
def discord(host):
    return host.discord
