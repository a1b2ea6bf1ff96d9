"""What a member reads, and the host's log says, when a request is refused or fails."""

import logging
import secrets
from functools import partial

from discord import Embed
from discord.utils import format_dt

from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES, Delivery
from kaijudex.discord_ui.framework.reply import Reply
from kaijudex.discord_ui.framework.text import DESCRIPTION, command, plain
from kaijudex.errors import Refusal, Unavailable, unavailable
from kaijudex.language import _, lazy, pgettext

log = logging.getLogger(__name__)

_AMBER = 0xE0A030
_UNKNOWN_INTERACTION = 10062
_MAX_CAUSE_LENGTH = DESCRIPTION // 2 - 150  # Escaping may double it, and the next step follows.


def refusal(error: Refusal, reference: str | None = None) -> Reply:
    text = error.worded(
        command, partial(format_dt, style="R"), partial(plain, width=_MAX_CAUSE_LENGTH)
    )
    embed = Embed(description=text, colour=_AMBER)
    if reference:
        embed.set_footer(text=pgettext("of an error", "Reference {reference}", reference=reference))
    return Reply(embed, force_private=True)


def explain(error: Exception, name: str) -> tuple[str, Reply]:
    """The outcome for the metrics, and the reply."""
    if isinstance(error, TimeoutError):
        error = unavailable(
            lazy("That is taking too long. It may still happen, so check before a retry.")
        )
    if isinstance(error, Unavailable):
        cause = " ".join(getattr(error, "__notes__", [str(error)]))
        reference = _log(logging.WARNING, f"{name} could not be served: {cause}")
        return "unavailable", refusal(error, reference)
    if isinstance(error, Refusal):
        return "refused", refusal(error)
    reference = _log(logging.ERROR, f"{name} failed", error)
    message = _("Something went wrong on my side. Try again; if it keeps happening, tell the host.")
    return "failed", refusal(Refusal(message), reference)


async def apologise(error: Exception, name: str, delivery: Delivery) -> None:
    """For when Discord did not take the answer."""
    if getattr(error, "code", None) == _UNKNOWN_INTERACTION:
        _log(logging.WARNING, f"{name} was handled, but Discord no longer knows the interaction")
        return
    reference = _log(logging.ERROR, f"Discord did not take the answer to {name}", error)
    message = _("Discord did not take all of my answer. Any change was saved, so check first.")
    try:
        await delivery.send(refusal(Refusal(message), reference))
    except DISCORD_FAILURES as second_error:
        log.warning("Nor did it take the apology: %s", second_error, extra={"reference": reference})


def _log(level: int, message: str, error: Exception | None = None) -> str:
    """Returns the reference by which the host finds the line."""
    reference = secrets.token_hex(4)
    log.log(level, "%s", message, exc_info=error, extra={"reference": reference})
    return reference
