import pytest

from tests.support.host import hosting


@pytest.fixture
async def host():
    async with hosting() as host:
        yield host


@pytest.fixture
def discord(host):
    return host.discord
