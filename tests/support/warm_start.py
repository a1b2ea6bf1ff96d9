"""Starts Python programs by forking a process that has imported the project already.

Imports are nine tenths of a bot's start. The fork is a process like any other, with its own
environment, output, signals and exit code. What Python reads only as it starts, such as
PYTHONPATH, is the pytest process's. This needs Linux.
"""

import asyncio
import atexit
import gc
import json
import os
import pkgutil
import runpy
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile

from kaijudex.formats.decoding import to_unicode
from kaijudex.language import format_list

IS_AVAILABLE = sys.platform == "linux"
_PRELOADED = ("kaijudex.cli", "kaijudex.discord_ui.runtime.process", "alembic.config", "psycopg")


class WarmProcess:
    """The part of asyncio's `Process` that the tests use."""

    def __init__(self, pid, stdout, reports):
        self.pid, self.stdout, self.returncode = pid, stdout, None
        self._ended = asyncio.create_task(self._read_exit_code(reports))

    async def wait(self):
        await self._ended
        return self.returncode

    def kill(self):
        self._signal(signal.SIGKILL)

    def terminate(self):
        self._signal(signal.SIGTERM)

    def _signal(self, number):
        with suppress(ProcessLookupError):
            os.kill(self.pid, number)

    async def _read_exit_code(self, reports):
        self.returncode = int(await reports.read())


async def start_module(*arguments, env):
    """As `python -m MODULE ARGUMENT…`, with standard error joined to standard output."""
    (reports, reporter), (stdout, printer) = await _pipe(), await _pipe()
    _request(arguments, env, reporter, printer, printer)
    os.close(reporter)
    os.close(printer)
    return WarmProcess(int(await reports.readline()), stdout, reports)


def run_module(*arguments, env):
    """The same, to its end. Gives the exit code, standard output and standard error."""
    reports, reporter = os.pipe()
    with os.fdopen(reports) as reported, TemporaryFile() as out, TemporaryFile() as err:
        _request(arguments, env, reporter, out.fileno(), err.fileno())
        os.close(reporter)
        _pid, code = reported
        out.seek(0)
        err.seek(0)
        return int(code), out.read(), err.read()


async def _pipe():
    (read_end, write_end), reader = os.pipe(), asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(read_end, "rb")
    )
    return reader, write_end


def _request(arguments, env, *files):
    request = {"argv": list(map(str, arguments)), "env": env, "cwd": str(Path.cwd())}
    socket.send_fds(_fork_server(), [json.dumps(request).encode()], files)


@cache
def _fork_server():
    """The socket that it reads. It ends when that closes."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        server = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            stdin=theirs,
            stdout=subprocess.PIPE,  # Or `sys.stdout` would take a fork's pipe to be seekable.
            stderr=subprocess.STDOUT,
        )
    atexit.register(lambda: sys.stderr.write(server.communicate()[0].decode()))
    atexit.register(ours.close)
    return ours


def _serve():
    """Returns only in a new process, with the request that it is to carry out."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(fileno=os.dup(0)) as requests:
        while True:
            request, files, *_ = socket.recv_fds(requests, 2**20, 3)
            if not request:
                sys.exit()
            if os.fork() == 0:
                _fork_and_report(*files)
                return json.loads(request)
            for file in files:
                os.close(file)


def _fork_and_report(reporter, stdout, stderr):
    """Only a parent learns a process's exit code, so each gets a parent that passes it on."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if pid := os.fork():
        os.close(stdout)
        os.close(stderr)
        os.write(reporter, b"%d\n" % pid)
        os.write(reporter, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        os._exit(0)
    os.close(reporter)
    for target, file in enumerate([os.open(os.devnull, os.O_RDONLY), stdout, stderr]):
        os.dup2(file, target)
        os.close(file)


if __name__ == "__main__":
    gc.disable()
    for name in _PRELOADED:
        pkgutil.resolve_name(name)
    to_unicode(b"Gigan", None)  # The first call loads chardet's models.
    pkgutil.resolve_name("sqlalchemy.orm:configure_mappers")()
    pkgutil.resolve_name("kaijudex.admin.schema:latest")()  # It loads the migrations.
    format_list(["Gigan", "Orga"])  # It loads Babel's English.
    gc.freeze()
    gc.enable()

    request = _serve()
    os.chdir(request["cwd"])
    os.environ.clear()
    os.environ.update(request["env"])
    sys.argv = request["argv"]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
