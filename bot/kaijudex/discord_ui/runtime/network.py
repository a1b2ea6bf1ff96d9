"""The way to Discord: the token, the proxy, why a request failed, and when to try again."""

import base64
import logging
import re
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from urllib.parse import urlsplit

import aiohttp
import discord

from kaijudex.discord_ui.framework.channels import INVITE_PERMISSIONS
from kaijudex.discord_ui.framework.delivery import DISCORD_FAILURES
from kaijudex.errors import Refusal, Unavailable

log = logging.getLogger(__name__)

# Discord resets the token of a bot that logs in 1,000 times in a day. This allows about 720.
MAX_BACKOFF_SECONDS = 120
_CERTIFICATE_OUT_OF_ITS_DATES = (9, 10)  # OpenSSL's codes.


class DiscordDown(Unavailable):
    """Discord cannot be reached at present, and waiting may cure that."""

    def __init__(self, cause: str, retry_after: int = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


def backoff() -> Iterator[int]:
    """Yields the seconds to wait after each failure in a row."""
    seconds = 1
    while True:
        yield seconds
        seconds = min(2 * seconds, MAX_BACKOFF_SECONDS)


def proxy_url() -> str | None:
    """Finds the proxy to use, if any, from HTTPS_PROXY, ALL_PROXY and NO_PROXY or the system."""
    api, proxies = urlsplit(discord.http.Route.BASE), urllib.request.getproxies()
    proxy = proxies.get(api.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(api.netloc):
        return None
    if "://" not in proxy:
        return f"http://{proxy}"
    if proxy.lower().startswith(("http://", "https://")):
        return proxy
    log.warning("Only an HTTP proxy can be used, so the bot connects directly.")
    return None


@contextmanager
def explained_to_the_host() -> Iterator[None]:
    """Turns a failure into a refusal that names its cause and its cure."""
    try:
        yield
    except discord.LoginFailure:
        raise token_rejected() from None
    except discord.HTTPException as error:
        raise _explain_response(error) from None
    except DISCORD_FAILURES as error:
        raise _explain_connection(error) from None


def _explain_response(error: discord.HTTPException) -> Refusal:
    if error.status == HTTPStatus.TOO_MANY_REQUESTS:
        retry_after = error.response.headers.get("Retry-After", "")
        return DiscordDown(
            "Discord is refusing this machine's address for a while, after too many requests "
            "(429). On shared hosting another bot may be the cause: wait, or get an address of "
            "your own. Restarting does not help.",
            int(retry_after) if retry_after.isdecimal() else MAX_BACKOFF_SECONDS,
        )
    if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return DiscordDown(f"Discord has trouble ({error.status}). See https://discordstatus.com.")
    if error.code:
        return Refusal(f"Discord refused the request: {error}")
    return Refusal(
        f"Something on the way to Discord refused the request ({error.status}). A firewall, a "
        "proxy or Cloudflare may be blocking this machine: check them, or try another network."
    )


def _explain_connection(error: Exception) -> Refusal:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return _explain_certificate(error.certificate_error)
    # None of these quotes the error, which may hold the proxy's password.
    if isinstance(error, aiohttp.ClientHttpProxyError):
        kind = DiscordDown if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR else Refusal
        return kind(
            f"The proxy did not connect to Discord ({error.status}). "
            "Check the user and password in HTTPS_PROXY, and that it allows discord.com."
        )
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        return DiscordDown(
            f"The proxy at {error.host}:{error.port} cannot be reached. Check HTTPS_PROXY."
        )
    if isinstance(error, aiohttp.InvalidURL):
        return Refusal("HTTPS_PROXY is not an address. Write it as http://user:password@host:port.")
    cause = str(error) or "no answer in time"
    return DiscordDown(f"Discord cannot be reached ({cause}). Check the network.")


def _explain_certificate(error: Exception) -> Refusal:
    cause = f"Discord's certificate cannot be verified ({getattr(error, 'verify_message', error)})."
    if getattr(error, "verify_code", None) in _CERTIFICATE_OUT_OF_ITS_DATES:
        # A machine with no battery starts with the wrong time, until the network corrects it.
        return DiscordDown(f"{cause} Check this machine's clock.")
    return Refusal(
        f"{cause} On macOS, run Install Certificates.command in Python's folder under "
        "Applications. Elsewhere, install the ca-certificates package, or set SSL_CERT_FILE to "
        "your network's own certificate."
    )


PORTAL = "https://discord.com/developers/applications"
_GET_A_TOKEN = (
    f"open {PORTAL}, choose your application, then Bot and Reset Token, "
    "and put DISCORD_TOKEN=the-token in the file .env."
)


def check_token(token: str) -> None:
    if not token:
        raise Refusal(f"DISCORD_TOKEN is not set: {_GET_A_TOKEN}")
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        raise Refusal(f"DISCORD_TOKEN holds characters that no token has: {_GET_A_TOKEN}")


def token_rejected() -> Refusal:
    return Refusal(f"Discord rejected DISCORD_TOKEN: {_GET_A_TOKEN}")


def application_id_in(token: str) -> int:
    """Reads the bot's id, which is no secret, from the start of its token."""
    try:
        start, _, _ = token.split(".")
        return int(base64.urlsafe_b64decode(start + "=="))
    except ValueError:
        raise Refusal(f"DISCORD_TOKEN does not look like a bot's token: {_GET_A_TOKEN}") from None


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=INVITE_PERMISSIONS)
