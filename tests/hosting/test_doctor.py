"""`kaijudex doctor --online`."""

import json

from discord import Permissions

from tests.support.stand_in.payloads import GRANTED


async def doctor(host, url, **variables):
    program = ("kaijudex", "doctor", "--online", "--json")
    code, printed = await (await host.spawn(url, program, **variables)).exit()
    checks = json.loads(printed)["checks"]
    return code, checks, {name for name, check in checks.items() if not check["ok"]}


async def test_all_is_well_after_a_first_run_and_it_only_reads(host, discord, sqlite_url):
    await host.start(sqlite_url)
    discord.servers = dict.fromkeys(range(1, 251), GRANTED) | {251: Permissions(administrator=True)}
    discord.requests.clear()
    code, checks, faults = await doctor(host, sqlite_url)
    assert faults == set()
    assert code == 0
    assert "in 251 servers: “Server 1” (1)" in checks["servers"]["detail"]
    assert {request.method for request in discord.requests} == {"GET"}
    assert len(discord.identified) == 1


async def test_each_fault_comes_with_its_cure(host, discord, sqlite_url):
    discord.is_public = True
    discord.servers = {1: GRANTED, 2: Permissions(view_channel=True, embed_links=True)}
    code, checks, faults = await doctor(host, sqlite_url)
    assert code == 1
    assert faults == {"public", "commands", "permissions"}
    assert "set Install Link to None" in checks["public"]["detail"]
    assert "/battle" in checks["commands"]["detail"]
    assert (
        "lacks: in “Server 2” (2), Attach Files, Send Messages, Send Messages in Threads."
        in checks["permissions"]["detail"]
    )
    assert discord.registrations == 0


async def test_a_bot_in_no_server_gets_its_invite_link(host, sqlite_url):
    _, checks, faults = await doctor(host, sqlite_url)
    assert "servers" in faults
    assert "oauth2/authorize?client_id=" in checks["servers"]["detail"]


async def test_a_token_that_was_reset(host, sqlite_url):
    code, checks, faults = await doctor(host, sqlite_url, DISCORD_TOKEN="MTIz.old.token")
    assert code == 1
    assert faults == {"discord"}
    assert "Reset Token" in checks["discord"]["detail"]
