"""Runs one function in a process of its own. Internal.

A thread would not do for long work: it shares Python's lock with the event loop, and a single
call such as `str.split` on a large file keeps that lock until it returns. `multiprocessing`
would run the main script again in the child.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar

from kaijudex.errors import Refusal

T = TypeVar("T")


def call(function: Callable[[], T]) -> T:
    """The function's result, or its refusal raised here."""
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps(function),
        stdout=subprocess.PIPE,
        check=True,
        start_new_session=True,  # Ctrl-C asks the bot to finish its work, so it must not stop this.
    )
    outcome: T | Refusal = pickle.loads(child.stdout)
    if isinstance(outcome, Refusal):
        raise outcome
    return outcome


def _serve_parent() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    function = pickle.load(sys.stdin.buffer)
    try:
        outcome = function()
    except Refusal as refusal:
        outcome = refusal
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _serve_parent()
