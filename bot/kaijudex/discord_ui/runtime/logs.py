"""The running bot's logs, as text or as JSON lines, on standard error."""

import json
import logging
import re
from datetime import UTC, datetime

from kaijudex.rules.showing import visible
from kaijudex.settings import Settings

# A password in a URL, and the token in the address of an interaction.
_SECRET_IN_A_URL = re.compile(r"(://[^/\s:@]*:)\S+(?=@)|(/(?:interactions|webhooks)/\d+/)[\w.-]+")
# discord.py quotes the whole of a response, which from Cloudflare or a proxy is a web page.
_WEB_PAGE = re.compile(r"(?:<!doctype html|<html).*?</html>", re.IGNORECASE | re.DOTALL)


class LogFormat(logging.Formatter):
    """One entry for each record, with no secret in it."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._token = settings.discord_token
        self._is_json = settings.log_format == "json"

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        message = self._redacted(record.getMessage())
        reference = getattr(record, "reference", None)
        error = record.exc_info and self._redacted(self.formatException(record.exc_info))
        if self._is_json:
            entry = {"time": time, "level": record.levelname.lower(), "logger": record.name}
            more = {"message": message, "reference": reference, "traceback": error}
            return json.dumps(entry | {key: value for key, value in more.items() if value})
        tag = f" [reference {reference}]" if reference else ""
        text = f"{time} {record.levelname:<7} {record.name}: {message}{tag}\n{error or ''}"
        # Only an entry's first line starts at the margin, so no text can pose as an entry.
        return visible(text.rstrip()).replace("\n", "\n    ")

    def _redacted(self, text: str) -> str:
        text = text.replace(self._token, "[secret]") if self._token else text
        return _SECRET_IN_A_URL.sub(r"\1\2[secret]", _WEB_PAGE.sub("[a web page]", text))


def start_logging(settings: Settings) -> None:
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    handler = logging.StreamHandler()
    handler.setFormatter(LogFormat(settings))
    # Libraries never log at debug level: discord.py would write out every member's messages.
    logging.basicConfig(level=max(level, logging.INFO), handlers=[handler])
    logging.getLogger("kaijudex").setLevel(level)
    logging.getLogger("alembic").setLevel(logging.WARNING)
