import os

import pytest

from tests.support.host import hosting

# These stop the bot with signals, which Windows lacks.
collect_ignore = ["test_crashes.py", "test_outages.py", "test_process.py"] * (os.name == "nt")


@pytest.fixture
async def host():
    async with hosting() as host:
        yield host


@pytest.fixture
def discord(host):
    return host.discord
