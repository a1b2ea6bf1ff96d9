import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import sleep

import pytest

from kaijudex import separate_process
from kaijudex.errors import Unavailable


def test_time_lost_to_a_busy_machine_is_not_held_against_the_work():
    with pytest.raises(Unavailable, match="Try again later"):
        separate_process.call_capped(partial(sleep, 60), 2**30, 1)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has only the clock's limit")
def test_endless_work_passes_its_cap():
    endless = partial(separate_process._with_caps, partial(sum, range(10**15)), 2**30, 1)
    with pytest.raises(separate_process.OverCap):
        separate_process.call_capped(endless, 2**30, 60)


def test_work_past_the_deadline_is_stopped(monkeypatch):
    monkeypatch.setattr(separate_process, "MAX_SECONDS", 0.1)
    with pytest.raises(Unavailable, match=r"took over 0\.1 seconds"):
        separate_process.call(partial(sleep, 60))


@pytest.mark.skipif(sys.platform == "win32", reason="There, the inner one ends at its deadline")
def test_shutdown_ends_a_process_and_the_one_that_it_started():
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as threads:
        server.settimeout(20)
        hold_a_line = f"import socket; socket.create_connection({server.getsockname()}).recv(1)"
        inner = partial(separate_process.call, partial(exec, hold_a_line, {}))
        outcome = threads.submit(separate_process.call, inner)
        with server.accept()[0] as line:
            line.settimeout(20)
            separate_process.end_all()
            assert line.recv(1) == b""
        with pytest.raises(Unavailable, match="restarting"):
            outcome.result()
