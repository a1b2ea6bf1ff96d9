"""Makes a reply's files fit what Discord will take."""

import io
import zipfile
from dataclasses import replace

from kaijudex.discord_ui.framework.reply import File, Reply
from kaijudex.discord_ui.framework.workers import WorkerPool
from kaijudex.formats.limits import MIB
from kaijudex.language import _

# Discord takes 25 MiB in one request, of which the message needs a little.
ROOM_IN_A_MESSAGE = 24 * MIB


async def fit_files(reply: Reply, limit: int, pool: WorkerPool) -> Reply:
    """Zip each file that is over the limit. One that is still over is left out, with a note."""
    limit = min(limit, ROOM_IN_A_MESSAGE // len(reply.files))
    files = []
    for file in reply.files:
        fitted = file if len(file.data) <= limit else await pool.run(_zipped, file)
        if len(fitted.data) <= limit:
            files.append(fitted)
        else:
            reply.embed.add_field(
                name=_("{file} is too large for Discord", file=file.name),
                value=_(
                    "Even a zip is too large. The host can get it with the `kaijudex` command line."
                ),
                inline=False,
            )
    return replace(reply, files=files)


def _zipped(file: File) -> File:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as output:
        output.writestr(file.name, file.data)
    return File(f"{file.name}.zip", archive.getvalue())
