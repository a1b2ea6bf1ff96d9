"""The migrations that are installed, and the mistakes that they can hold."""

import re
import sqlite3
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import TopologicalSorter
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from kaijudex.errors import Refusal
from kaijudex.resources import MIGRATIONS
from kaijudex.storage.connection import cause_of, is_outage, is_permission_denied


class Migration(NamedTuple):
    revision: str
    parents: list[str]
    file: Path


def _ids_assigned_to(name: str, source: str) -> list[str]:
    value = re.search(rf"^{name}\b[^=\n]*=\s*(\([^)]*\)|[^#\n]*)", source, re.MULTILINE)
    return re.findall(r"""["']([^"']+)["']""", value[1]) if value else []


def read_migrations() -> list[Migration]:
    """As text, because importing Alembic would double a command's start-up time."""
    files = sorted(MIGRATIONS.glob("versions/[!.]*.py"))
    sources = {file: file.read_text(encoding="utf-8", errors="replace") for file in files}
    return [
        Migration(revision, _ids_assigned_to("down_revision", source), file)
        for file, source in sources.items()
        for revision in _ids_assigned_to("revision", source)
    ]


INSTALLED = read_migrations()
# A renumbered file may still name itself as its parent. `require_one_history` reports that.
_PARENTS = {revision: set(parents) - {revision} for revision, parents, _ in INSTALLED}
REVISIONS = list(TopologicalSorter(_PARENTS).static_order())
"""Oldest first."""
LATEST = REVISIONS[-1]


def next_number() -> str:
    highest = max(int(revision) for revision in REVISIONS if re.fullmatch(r"\d{4}", revision))
    return f"{highest + 1:04}"


def require_one_history() -> None:
    """Migrations that were written side by side must be put in order before any of them runs."""
    for first, second in combinations(INSTALLED, 2):
        if first.revision == second.revision:
            raise Refusal(
                f"{first.file.name} and {second.file.name} are both revision {first.revision}. "
                "Give the one that is not released a new revision and down_revision."
            )
    known = {migration.revision for migration in INSTALLED}
    for revision, parents, file in INSTALLED:
        if revision in parents or not known.issuperset(parents):
            raise Refusal(f"{file.name} follows no earlier revision. Correct its down_revision.")
    heads = known.difference(*(migration.parents for migration in INSTALLED))
    if len(heads) > 1:
        raise Refusal(
            f"The migrations end in several revisions: {', '.join(sorted(heads))}. "
            "Join them with: alembic merge heads"
        )


@contextmanager
def mistakes_explained() -> Iterator[None]:
    """Names the migration that raised an error, unless the database is at fault."""
    try:
        yield
    except Exception as error:
        place = _place_in_a_migration(error)
        if place is None or _is_the_databases_fault(error):
            raise
        migration, line = place
        kind = type(getattr(error, "orig", error)).__name__
        raise Refusal(
            f"Revision {migration.revision} failed at line {line} of {migration.file}, "
            f"with {kind}: {cause_of(error).rstrip('.')}. "
            "The database is as it was. Correct the migration and run the command again."
        ) from None


def _place_in_a_migration(error: Exception) -> tuple[Migration, int | None] | None:
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    by_file = {migration.file.resolve(): migration for migration in INSTALLED}
    for name, line in reversed(places):
        if migration := by_file.get(Path(name).resolve()):
            return migration, line
    return None


def _is_the_databases_fault(error: Exception) -> bool:
    # SQLite raises OperationalError for wrong SQL too, but with the code of a generic error.
    code = getattr(getattr(error, "orig", error), "sqlite_errorcode", None)
    return is_permission_denied(error) or (is_outage(error) and code != sqlite3.SQLITE_ERROR)
