"""Runs the project's programs: the command line in this process, or anything in another."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

from kaijudex.cli import main
from tests.support import warm_start
from tests.support.data import ROOT


class Outcome(NamedTuple):
    code: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode().replace(os.linesep, "\n")

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.raw)


def kaijudex(*arguments, stdin=b"", url=None):
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["kaijudex", *map(str, arguments)]),
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), "utf-8")),
        mock.patch.dict(os.environ, {"DATABASE_URL": url} if url else {}),
        mock.patch("gc.freeze"),  # Hypothesis cannot see what frozen objects refer to, and warns.
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as exit:
            return Outcome(exit.code or 0, out.buffer.getvalue(), err.getvalue())
    raise AssertionError("main() always exits")


def start_python(*arguments, url=None, cwd=None, **variables):
    environment = os.environ | ({"DATABASE_URL": url} if url else {}) | variables
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def finish(process):
    out, err = process.communicate(timeout=120)
    return Outcome(process.returncode, out, err.decode(errors="replace").replace(os.linesep, "\n"))


def python(*arguments, **options):
    return finish(start_python(*arguments, **options))


def alembic(*arguments, url=None):
    return _run_module("alembic", "-c", ROOT / "pyproject.toml", *arguments, url=url)


def interrupted(mishap, last_statement, *arguments, url):
    """The command line, which is made to `fail`, or gets a `kill`, after that SQL statement."""
    return _run_module("tests.support.interrupted", mishap, last_statement, *arguments, url=url)


def _run_module(*command, url):
    if not warm_start.IS_AVAILABLE:
        return python("-m", *command, url=url, PYTHONIOENCODING="utf-8", PYTHONPATH=str(ROOT))
    environment = os.environ | ({"DATABASE_URL": url} if url else {})
    code, out, err = warm_start.run_module(*command, env=environment)
    return Outcome(code, out, err.decode())
