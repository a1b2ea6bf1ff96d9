"""What the bot needs in a channel to post or edit a message there. Replies need none of it."""

from discord import Permissions

from kaijudex.language import lazy_pgettext

_TO_SHOW_A_CARD = {
    "view_channel": lazy_pgettext("Discord permission", "View Channel"),
    "embed_links": lazy_pgettext("Discord permission", "Embed Links"),
    "attach_files": lazy_pgettext("Discord permission", "Attach Files"),
}
# Without the one that applies, Discord denies Embed Links and Attach Files too.
_IN_A_CHANNEL = {"send_messages": lazy_pgettext("Discord permission", "Send Messages")}
_IN_A_THREAD = {
    "send_messages_in_threads": lazy_pgettext("Discord permission", "Send Messages in Threads")
}

NEEDED = {**_TO_SHOW_A_CARD, **_IN_A_CHANNEL, **_IN_A_THREAD}
"""Each flag, and its name in Discord's settings."""

INVITE_PERMISSIONS = Permissions(**dict.fromkeys(NEEDED, True))


def missing_permissions(granted: Permissions, *, in_thread: bool) -> list[str]:
    needed = _TO_SHOW_A_CARD | (_IN_A_THREAD if in_thread else _IN_A_CHANNEL)
    return [name() for flag, name in needed.items() if not getattr(granted, flag)]
