"""Logging in over a bad network: the bot waits for what will pass, and explains what will not."""

import shutil
import ssl
import subprocess
from itertools import accumulate, takewhile

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from kaijudex.discord_ui.runtime.network import backoff, proxy_url
from tests.support.postgres import free_port
from tests.support.stand_in import StandIn

LOGIN = "GET /users/@me"


def cloudflare_page(status, **headers):
    page = "<!DOCTYPE html><html><title>Access denied | Cloudflare</title>Error 1015</html>"
    return lambda: web.Response(status=status, text=page, content_type="text/html", headers=headers)


async def test_a_rejected_token_gets_one_sentence(host, sqlite_url):
    code, log = await (await host.spawn(sqlite_url, DISCORD_TOKEN="not.the.token")).exit()
    assert code == 1
    assert "Traceback" not in log
    assert "not.the.token" not in log
    assert log.splitlines()[-1].startswith("Discord rejected DISCORD_TOKEN: open https://")


async def test_a_failed_start_can_pause_so_that_a_supervisor_does_not_spin(host, sqlite_url):
    program = ("kaijudex", "run", "--pause-on-failure", "1")
    code, log = await (await host.spawn(sqlite_url, program, DISCORD_TOKEN="not.it")).exit()
    assert code == 1
    assert "rejected" in log
    assert log.endswith("Exiting in 1 seconds.\n")


async def test_a_bot_that_starts_before_the_network_waits_for_it(host, sqlite_url):
    port = free_port()
    bot = await host.spawn(sqlite_url, discord_at=f"http://127.0.0.1:{port}")
    await bot.logs("Check the network. Trying again in 1 s.")
    late = StandIn(port)
    late.fail(LOGIN, 503)
    async with late:
        await late.next_connection()
        assert "Godzilla" in await (await late.command("help")).answer()
    assert "Discord has trouble (503)" in bot.log
    assert "ERROR" not in bot.log.partition("Logged in")[0]


def test_a_day_of_retries_stays_inside_discords_limit_of_logins():
    moments = takewhile(lambda seconds: seconds < 24 * 3600, accumulate(backoff()))
    assert 100 < len(list(moments)) < 1000


async def test_a_ban_by_cloudflare_is_named_and_waited_out(host, discord, sqlite_url):
    discord.respond(LOGIN, cloudflare_page(429, **{"Retry-After": "3000"}))
    bot = await host.spawn(sqlite_url)
    await bot.logs("Restarting does not help. Trying again in 3000 s.")
    code, log = await bot.stop()
    assert code == 0
    assert "Error 1015" not in log
    assert "Traceback" not in log


async def test_a_block_on_the_way_is_named(host, discord, sqlite_url):
    discord.respond(LOGIN, cloudflare_page(403))
    code, log = await (await host.spawn(sqlite_url)).exit()
    assert code == 1
    assert "A firewall, a proxy or Cloudflare" in log
    assert "Error 1015" not in log


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
async def test_an_untrusted_certificate_does_not_blame_the_network(host, sqlite_url):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key -out cert"
    subprocess.run(make.split(), check=True, capture_output=True)  # noqa: ASYNC221
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert", "key")
    server = RawTestServer(None)
    await server.start_server(ssl=context)
    async with server:
        bot = await host.spawn(sqlite_url, discord_at=f"https://127.0.0.1:{server.port}")
        code, log = await bot.exit()
    assert code == 1
    assert "Install Certificates.command" in log
    assert "Check the network" not in log


async def test_requests_the_gateway_and_downloads_all_go_through_a_proxy(host, discord, sqlite_url):
    # The stand-in plays the proxy, and nothing listens where the bot takes Discord to be.
    proxy, discord.address = discord.address, f"127.0.0.1:{free_port()}"
    await host.start(sqlite_url, HTTP_PROXY=f"http://me:hunter2@{proxy}")
    assert "Gigan" in await (await discord.command("battle", file=b"Gigan\nGodzilla")).answer()


async def test_a_proxy_that_wants_a_password_is_named(host, sqlite_url):
    async def refuse(_):
        return web.Response(status=407)

    async with RawTestServer(refuse) as proxy:
        bot = await host.spawn(
            sqlite_url,
            discord_at=f"https://127.0.0.1:{free_port()}",
            HTTPS_PROXY=f"http://me:hunter2@127.0.0.1:{proxy.port}",
        )
        code, log = await bot.exit()
    assert code == 1
    assert "Check the user and password in HTTPS_PROXY" in log
    assert "hunter2" not in log


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"https_proxy": "http://127.0.0.1:1"}, "http://127.0.0.1:1"),
        ({"https_proxy": "127.0.0.1:1"}, "http://127.0.0.1:1"),
        ({"all_proxy": "http://127.0.0.1:1"}, "http://127.0.0.1:1"),
        ({"all_proxy": "socks5://127.0.0.1:1"}, None),
        ({"http_proxy": "http://127.0.0.1:1"}, None),
        ({"https_proxy": "http://127.0.0.1:1", "no_proxy": "localhost,discord.com"}, None),
    ],
)
def test_which_proxy_the_variables_choose(monkeypatch, variables, expected):
    monkeypatch.setattr("os.environ", variables)
    assert proxy_url() == expected
