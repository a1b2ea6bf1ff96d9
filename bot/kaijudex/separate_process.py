"""Runs one function in a process of its own. Internal.

A thread would not do for long work: it shares Python's lock with the event loop, and a single
call such as `str.split` on a large file keeps that lock until it returns. `multiprocessing`
would run the main script again in the child.
"""

import faulthandler
import io
import os
import pickle
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from kaijudex.errors import Refusal, Unavailable
from kaijudex.language import _, current_language, speaking

T = TypeVar("T")

MAX_SECONDS = 60

_SERVE = f"from {__name__} import _serve_parent; _serve_parent()"
_OUT_OF_MEMORY = re.compile(rb"MemoryError|memory allocation|allocate memory")
_running: set[subprocess.Popen[bytes]] = set()
_is_child = False


class OverCap(Exception):
    """The work needed more memory or processor time than it was given."""


def call(function: Callable[[], T], seconds: int | None = None) -> T:
    """Returns the function's result, or raises its refusal here."""
    return next(_run(partial(_only, function), seconds or MAX_SECONDS))


def call_capped(function: Callable[[], T], max_bytes: int, cpu_seconds: int) -> T:
    """Calls a function that a file could make endless or enormous."""
    return next(each_capped(partial(_only, function), max_bytes, cpu_seconds))


def each_capped(
    generate: Callable[[], Iterable[T]], max_bytes: int, cpu_seconds: int
) -> Iterator[T]:
    """Yields what the function gave within the caps, then raises `OverCap` if it passed one.

    Time on the clock may be lost to a busy machine, so running out of that is `Unavailable`.
    """
    try:
        capped = partial(_with_caps, generate, max_bytes, cpu_seconds)
        yield from _run(capped, cpu_seconds * 3 // 2, stderr=subprocess.PIPE)
    except subprocess.CalledProcessError as error:
        # Python names the error and Rust the allocation. The system's own killer says nothing.
        if _OUT_OF_MEMORY.search(error.stderr) or not error.stderr:
            raise OverCap from None
        error.add_note(error.stderr.decode(errors="replace"))
        raise


def end_all() -> None:
    """Kills every child, so that a shutdown leaves no process, and no thread waiting for one."""
    for child in _running.copy():
        _running.discard(child)
        _kill(child)


def _only(function: Callable[[], T]) -> list[T]:
    return [function()]


def _run(
    generate: Callable[[], Iterable[T]], seconds: float, stderr: int | None = None
) -> Iterator[T]:
    """Runs a child to its end. Yields the results that it sent, then raises what stopped it."""
    request, is_late = pickle.dumps((generate, seconds, current_language())), False
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _SERVE],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        # Ctrl-C asks the bot to finish its work, so it must not stop this. A child's own child
        # stays in its group, and is killed with it.
        start_new_session=not _is_child,
    ) as child:
        _running.add(child)
        try:
            output, errors = child.communicate(request, seconds)
            if child not in _running:
                raise Unavailable(_("I am restarting, so I did nothing. Try again in a minute."))
        except subprocess.TimeoutExpired:
            is_late = True
            _kill(child)
            output, errors = child.communicate()
        finally:
            _running.discard(child)
            _kill(child)
    sent = io.BytesIO(output)
    with suppress(EOFError, pickle.UnpicklingError):  # The end, or a result that was cut short.
        while not isinstance(outcome := pickle.load(sent), Refusal):
            yield outcome
        raise outcome
    if is_late:
        raise Unavailable(
            _(
                "That took over {seconds} seconds, so I stopped and changed nothing. "
                "Try again later, or with something shorter.",
                seconds=seconds,
            )
        )
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args, stderr=errors)


def _kill(child: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32" and child.returncode is None:
        with suppress(ProcessLookupError, PermissionError):  # It has ended, or leads no group.
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()


def _with_caps(function: Callable[[], T], max_bytes: int, cpu_seconds: int) -> T:
    if sys.platform == "win32":
        _join_capped_job(max_bytes)
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # The host's cap is lower.
            resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
        with suppress(ValueError, OSError):  # The host's cap is lower, or macOS has none to give.
            resource.setrlimit(resource.RLIMIT_AS, (max_bytes, max_bytes))
    return function()


if sys.platform == "win32":

    def _join_capped_job(max_bytes: int) -> None:
        import ctypes
        import struct
        from ctypes.wintypes import HANDLE

        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = HANDLE
        job, this_process = HANDLE(kernel.CreateJobObjectW(None, None)), HANDLE(-1)
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, class 9, with LimitFlags and ProcessMemoryLimit set.
        limit_process_memory, die_without_a_dialog = 0x100, 0x400
        flags = limit_process_memory | die_without_a_dialog
        limits = struct.pack("16xI0N2NINII0q48xN3N", flags, *[0] * 6, max_bytes, 0, 0, 0)
        if not (
            kernel.SetInformationJobObject(job, 9, limits, len(limits))
            and kernel.AssignProcessToJobObject(job, this_process)
        ):
            raise ctypes.WinError(ctypes.get_last_error())


def _serve_parent() -> None:
    global _is_child
    _is_child = True
    if hasattr(os, "nice"):
        os.nice(10)
    generate, seconds, language = pickle.load(sys.stdin.buffer)
    # If the parent is killed, nobody else would end this. The timer needs no interpreter lock.
    faulthandler.dump_traceback_later(seconds + 5, exit=True)
    try:
        with speaking(language):
            for outcome in generate():
                pickle.dump(outcome, sys.stdout.buffer)
                sys.stdout.buffer.flush()
    except Refusal as refusal:
        pickle.dump(refusal, sys.stdout.buffer)
