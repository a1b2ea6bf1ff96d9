"""The command line, cut short after a statement: interrupted.py kill|fail STATEMENT ARGUMENT…"""

import os
import sys

from sqlalchemy import Engine, event

from kaijudex.cli import main
from kaijudex.storage.pokedex import staging

if __name__ == "__main__":
    _, mishap, last_statement, *arguments = sys.argv
    staging.BATCH_SECONDS = staging.PAUSE_SECONDS = 0  # So that a small import commits in batches.

    @event.listens_for(Engine, "after_cursor_execute")
    def interrupt(_connection, _cursor, statement, *_):
        if statement.lstrip().startswith(last_statement):
            if mishap == "fail":
                raise RuntimeError("A mishap")
            os.kill(os.getpid(), 9)

    sys.argv[1:] = arguments
    main()
