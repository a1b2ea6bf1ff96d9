"""Links to pictures that were attached to a Discord message."""

import re

_ATTACHMENT = re.compile(
    r"https://(cdn|media)\.discordapp\.(com|net)/(?P<ephemeral>ephemeral-)?attachments/[^?#]*",
    re.IGNORECASE,
)


def lasting_link(address: str) -> str | None:
    """The address in a form that does not expire, or None if it has none.

    An attachment's link expires with the signature in its query, but Discord renews one that is
    given with no query. The files of private replies and of command options are soon deleted.
    """
    if not (attachment := _ATTACHMENT.match(address)):
        return address
    return None if attachment["ephemeral"] else attachment[0]
