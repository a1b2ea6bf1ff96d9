"""The least that discord.py needs of each of Discord's objects."""

APPLICATION = 700_000_000_000_000_001
FIRST_ID = 1_450_000_000_000_000_000
_CHANNEL = "77"
_MOMENT = "2026-01-01T00:00:00+00:00"
_MANAGE_SERVER = "32"
_STANDING = {"roles": [], "joined_at": _MOMENT, "flags": 0, "permissions": _MANAGE_SERVER}


def user(id):
    return {"id": str(id), "username": f"user{id}", "discriminator": "0", "avatar": None}


def application():
    blanks = {"name": "Kaijudex", "description": "", "icon": None, "verify_key": ""}
    flags = {"bot_public": False, "bot_require_code_grant": False}
    return {"id": str(APPLICATION), "owner": user(1), **blanks, **flags}


def ready(address, shard):
    return {
        "user": user(APPLICATION),
        "guilds": [],
        "session_id": "session",
        "resume_gateway_url": f"ws://{address}/gateway",
        "application": {"id": str(APPLICATION), "flags": 0},
        "shard": shard,
    }


def as_registered(command):
    return {**command, "id": "1", "application_id": str(APPLICATION), "version": "1"}


def attachment(url, size):
    return {"id": "5", "filename": "file.txt", "size": size, "url": url, "proxy_url": url}


def message(id):
    lists = {key: [] for key in ("attachments", "embeds", "mentions", "mention_roles")}
    flags = {"tts": False, "pinned": False, "mention_everyone": False, "type": 0}
    times = {"timestamp": _MOMENT, "edited_timestamp": None}
    where = {"id": str(id), "channel_id": _CHANNEL, "author": user(APPLICATION)}
    return {**where, "content": "", **lists, **flags, **times}


def command(id, server, member, name, values):
    files = {value["id"]: value for value in values.values() if isinstance(value, dict)}
    options = [_option(option, value) for option, value in values.items()]
    top, *subcommand = name.split()
    if subcommand:
        options = [{"type": 1, "name": subcommand[0], "options": options}]
    resolved = {"attachments": files}
    if other := values.get("opponent"):
        resolved |= {"users": {other: user(other)}, "members": {other: _STANDING}}
    data = {"id": "1", "type": 1, "name": top, "options": options, "resolved": resolved}
    return _interaction(id, server, member, type=2, data=data)


def click(id, server, member, custom_id):
    data = {"component_type": 2, "custom_id": custom_id}
    return _interaction(id, server, member, type=3, data=data, message=message(1))


def _option(name, value):
    if name == "opponent":
        return {"type": 6, "name": name, "value": str(value)}
    if isinstance(value, dict):
        return {"type": 11, "name": name, "value": value["id"]}
    return {"type": 4 if isinstance(value, int) else 3, "name": name, "value": value}


def _interaction(id, server, member, **rest):
    return {
        "id": str(id),
        "token": f"token-{id}",
        "version": 1,
        "application_id": str(APPLICATION),
        "attachment_size_limit": 10 * 2**20,
        "guild_id": str(server),
        "channel": {"id": _CHANNEL, "type": 0, "name": "kaiju", "position": 0},
        "member": {"user": user(member), **_STANDING},
        **rest,
    }
