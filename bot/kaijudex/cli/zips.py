"""A zip, as `pokedex import` takes it."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from kaijudex.cli import terminal
from kaijudex.cli.session import Session
from kaijudex.cli.terminal import STANDARD_STREAM, Output
from kaijudex.formats.limits import MAX_EXPORT_BYTES, POKEDEX_FILE
from kaijudex.formats.pokedex.choices import Draft
from kaijudex.formats.world_zip import UPLOADED_ZIP, WorldZip, open_zip
from kaijudex.services.pokedex import art_import, zips
from kaijudex.wording.imports import art_lines

# Less than a preview lasts.
_MAX_SECONDS = 600


@contextmanager
def opened(path: Path) -> Iterator[tuple[bytes | None, WorldZip | None]]:
    """The sheet, unless there are only pictures, and the zip if the file is one."""
    with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else path.open("rb") as stream:
        if not stream.seekable():
            is_zip = (start := stream.read(2)) == b"PK"
            most = UPLOADED_ZIP.max_bytes if is_zip else MAX_EXPORT_BYTES
            stream = io.BytesIO(data := start + stream.read(most))
            UPLOADED_ZIP.check_size(len(data))
        archive = open_zip(stream, _MAX_SECONDS)
        stream.seek(0)
        yield (archive.sheet if archive else POKEDEX_FILE.read(stream)), archive


@contextmanager
def held(session: Session, archive: WorldZip | None) -> Iterator[int | None]:
    """Its pictures go at the end, unless they were imported."""
    if archive is None:
        yield None
        return
    file_id = session.read(zips.hold, archive, Draft())
    try:
        with terminal.progress("Reading pictures", archive.total) as advance:
            while (done := archive.done) < archive.total:
                session.read(zips.hold_more, archive, file_id)
                advance(archive.done - done)
        yield file_id
    finally:
        session.read(zips.drop, file_id)


def import_pictures(session: Session, file_id: int | None, *, yes: bool, dry_run: bool) -> Output:
    plan = session.read(art_import.plan, file_id, None)
    terminal.note(*plan.notes, *art_lines(plan.keys, plan.replaced, plan.lost))
    if not dry_run:
        if not yes:
            terminal.confirm(f"Add these pictures to {session.whose}?")
        session.write(art_import.import_pictures, file_id, plan)
    facts = {"imported": not dry_run, "pictures": len(plan.keys), "notes": plan.notes}
    return Output(facts, ["Nothing was changed." if dry_run else "Imported."])
