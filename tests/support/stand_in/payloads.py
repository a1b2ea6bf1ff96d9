"""The least that discord.py needs of each of Discord's objects."""

from typing import NamedTuple

from discord import Permissions

APPLICATION = 700_000_000_000_000_001
FIRST_ID = 1_450_000_000_000_000_000
EPHEMERAL = 64
GRANTED = Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)
"""What the bot may do wherever a test denies it nothing."""

_MOMENT = "2026-01-01T00:00:00+00:00"
_MANAGE_SERVER = "32"
_STANDING = {"roles": [], "joined_at": _MOMENT, "flags": 0}
_PLAIN_OPTION_TYPES = {str: 3, int: 4, bool: 5, float: 10}
_BLANK_MESSAGE = {
    **{key: [] for key in ("attachments", "embeds", "mentions", "mention_roles")},
    **{"tts": False, "pinned": False, "mention_everyone": False, "type": 0, "content": ""},
    **{"timestamp": _MOMENT, "edited_timestamp": None},
}


class User(NamedTuple):
    """A member, as an option's value."""

    id: int
    is_bot: bool = False


class Role(NamedTuple):
    """A role, as an option's value."""

    id: int


class Upload(NamedTuple):
    """An attached file, as an option's value."""

    data: bytes
    name: str = "file.txt"
    seconds: float = 0
    """How long its download takes."""


def user(id, *, is_bot=False):
    names = {"username": f"user{id}", "discriminator": "0"}
    return {"id": str(id), **names, "avatar": None, "bot": is_bot}


def member(id, nickname=None):
    return {"user": user(id), "nick": nickname, **_STANDING}


def application(*, is_public):
    blanks = {"name": "Kaijudex", "description": "", "icon": None, "verify_key": ""}
    flags = {"bot_public": is_public, "bot_require_code_grant": False}
    return {"id": str(APPLICATION), "owner": user(1), **blanks, **flags}


def ready(address, shard, servers):
    return {
        "user": user(APPLICATION, is_bot=True),
        "guilds": [{"id": str(id), "unavailable": True} for id in servers],
        "session_id": "session",
        "resume_gateway_url": f"ws://{address}/gateway",
        "application": {"id": str(APPLICATION), "flags": 0},
        "shard": shard,
    }


def server_in_a_list(id, permissions):
    return {"id": str(id), "name": f"Server {id}", "permissions": str(permissions.value)}


def whole_server(id, permissions, channels, joined_at=None):
    everyone = {"id": str(id), "name": "@everyone", "permissions": str(permissions.value)}
    return server_in_a_list(id, permissions) | {
        "unavailable": False,
        "owner_id": "1",
        "member_count": 1,
        "roles": [everyone],
        "members": [member(APPLICATION) | {"joined_at": joined_at or _MOMENT}],
        "channels": [channel(each) for each in channels if not each.is_thread],
    }


def channel(place):
    common = {"id": str(place.id), "guild_id": str(place.server), "name": "kaiju", "position": 0}
    if place.is_thread:
        times = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": _MOMENT}
        counts = {"message_count": 0, "member_count": 0, "thread_metadata": times}
        kind = 12 if place.is_private else 11
        return {**common, "type": kind, "parent_id": "1", "owner_id": "1", **counts}
    if not place.denied:
        return {**common, "type": 0}
    denied = Permissions(**dict.fromkeys(place.denied, True))
    overwrite = {"id": str(APPLICATION), "type": 1, "allow": "0", "deny": str(denied.value)}
    return {**common, "type": 0, "permission_overwrites": [overwrite]}


def as_registered(command, id):
    """With what Discord adds, and in its spelling: permissions are a string."""
    permissions = command.get("default_member_permissions")
    return _without_repeats(command) | {
        "id": str(id),
        "application_id": str(APPLICATION),
        "version": "1",
        "default_member_permissions": None if permissions is None else str(permissions),
        "integration_types": command.get("integration_types") or [0],
    }


def _without_repeats(part):
    """Discord ignores a translation that equals the default."""
    kept = dict(part)
    for field in ("name", "description"):
        if translations := part.get(key := f"{field}_localizations"):
            kept[key] = {code: text for code, text in translations.items() if text != part[field]}
    for key in {"options", "choices"} & part.keys():
        kept[key] = [*map(_without_repeats, part[key])]
    return kept


def message(shown):
    where = {"id": str(shown.id), "channel_id": str(shown.channel.id)}
    flags = shown.body.get("flags", 0)
    return {**_BLANK_MESSAGE, **where, "author": user(APPLICATION), "flags": flags}


def callback_response(interaction, original):
    about = {"id": interaction["id"], "type": interaction["type"]}
    if original:
        about |= {
            "response_message_id": str(original.id),
            "response_message_loading": original.is_loading,
            "response_message_ephemeral": original.is_private,
        }
    return {"interaction": about}


def command(name, values, url_of, focused=None):
    """`url_of` gives the address from which an upload can be fetched."""
    options, resolved = [], {}
    for option, value in values.items():
        kind, sent = _resolve(value, resolved, url_of)
        options.append({"type": kind, "name": option, "value": sent, "focused": option == focused})
    top, *below = name.split()
    for depth, part in enumerate(reversed(below), 1):  # A subcommand is type 1, its group type 2.
        options = [{"type": depth, "name": part, "options": options}]
    return {"id": "1", "type": 1, "name": top, "options": options, "resolved": resolved}


def _resolve(value, resolved, url_of):
    """An option's type and value. An object is sent as its id, and described in `resolved`."""
    if kind := _PLAIN_OPTION_TYPES.get(type(value)):
        return kind, value
    if isinstance(value, Upload):
        files, url = resolved.setdefault("attachments", {}), url_of(value)
        id, about = str(len(files) + 1), {"filename": value.name, "size": len(value.data)}
        files[id] = {"id": id, **about, "url": url, "proxy_url": url}
        return 11, id
    id = str(value.id)
    if isinstance(value, Role):
        resolved.setdefault("roles", {})[id] = {"id": id, "name": "Defenders"}
        return 8, id
    if isinstance(value, User):
        resolved.setdefault("users", {})[id] = user(id, is_bot=value.is_bot)
        resolved.setdefault("members", {})[id] = {**_STANDING, "permissions": "0"}
        return 6, id
    permissions = str(GRANTED.value)
    resolved.setdefault("channels", {})[id] = {**channel(value), "permissions": permissions}
    return 7, id


def click(custom_id, values):
    if values is None:
        return {"component_type": 2, "custom_id": custom_id}
    return {"component_type": 3, "custom_id": custom_id, "values": [*map(str, values)]}


def submission(custom_id, fields):
    boxes = ({"type": 4, "custom_id": name, "value": value} for name, value in fields.items())
    return {"custom_id": custom_id, "components": [{"type": 18, "component": b} for b in boxes]}


def interaction(id, kind, data, place, user_id, is_manager):
    if place.server:
        standing = {**member(user_id), "permissions": _MANAGE_SERVER if is_manager else "0"}
        sender = {"guild_id": str(place.server), "channel": channel(place), "member": standing}
    else:
        sender = {"channel": {"id": str(place.id), "type": 1}, "user": user(user_id)}
    return sender | {
        "id": str(id),
        "token": f"token-{id}",
        "type": kind,
        "data": data,
        "version": 1,
        "application_id": str(APPLICATION),
        "app_permissions": str(place.permissions.value),
        "attachment_size_limit": 10 * 2**20,
    }
