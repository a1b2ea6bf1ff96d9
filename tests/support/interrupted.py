"""The command line, cut short after a statement: interrupted.py kill|fail STATEMENT ARGUMENT…

STATEMENT is how it starts, or its number among those that write.
"""

import os
import sys
from itertools import count

from sqlalchemy import Engine, event

from kaijudex.cli import main

if __name__ == "__main__":
    _, mishap, last_statement, *arguments = sys.argv
    writes = count(1)

    @event.listens_for(Engine, "after_cursor_execute")
    def interrupt(_connection, _cursor, statement, *_):
        number = next(writes) if statement.split()[0] in ("INSERT", "UPDATE", "DELETE") else None
        if statement.lstrip().startswith(last_statement) or str(number) == last_statement:
            if mishap == "fail":
                raise RuntimeError("A mishap")
            os.kill(os.getpid(), 9)

    sys.argv[1:] = arguments
    main()
