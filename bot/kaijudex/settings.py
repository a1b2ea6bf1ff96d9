"""Settings, from the environment or a `.env` file in the working directory."""

import os
from collections.abc import Callable
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any

from dotenv import dotenv_values
from platformdirs import user_data_path

from kaijudex.errors import Refusal

_UNPREFIXED = ("discord_token", "database_url")
_A_PATH = "a path, with ~/ for your home folder"


def _setting(default: object, parse: Callable[[str], object], expected: str) -> Any:
    return field(default=default, metadata={"parse": parse, "expected": expected})


def _number(default: int | None, least: int = 1, most: int = 10**9) -> Any:
    def parse(text: str) -> int:
        if not least <= int(text) <= most:
            raise ValueError(text)
        return int(text)

    return _setting(default, parse, f"a whole number from {least} to {most:,}")


def _one_of(*choices: str) -> Any:
    """Returns a setting with a few choices, of which the first is the default."""
    return _setting(
        choices[0], lambda text: choices[choices.index(text.lower())], "/".join(choices)
    )


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _shard_ids(text: str) -> tuple[int, ...]:
    return tuple(sorted({int(number) for number in text.split(",")}))


def _data_folder() -> Path:
    return user_data_path("kaijudex", appauthor=False)


def _default_database_url() -> str:
    return f"sqlite:///{_data_folder() / 'kaijudex.sqlite3'}"


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The host's settings. Each field is set by the variable of its name: see docs/settings.md."""

    discord_token: str = field(default="", repr=False)
    database_url: str = field(default_factory=_default_database_url, repr=False)
    uploads_per_minute: int = _number(20)
    battle_quota_mib: int = _number(256)
    art_quota_mib: int = _number(128)
    backup_dir: Path | None = field(default=None, metadata={"parse": _path, "expected": _A_PATH})
    backups_kept: int = _number(7, least=0)
    font: str = _setting("", lambda text: str(_path(text)), _A_PATH)
    backlog: int = _number(2000)
    shard_count: int = _number(1)
    shard_ids: tuple[int, ...] | None = _setting(None, _shard_ids, "numbers and commas, like 0,1")
    log_level: str = _one_of("info", "debug", "warning", "error")
    log_format: str = _one_of("text", "json")
    http_host: str = "127.0.0.1"
    http_port: int | None = _number(None, most=65535)

    def __post_init__(self) -> None:
        if any(not 0 <= shard < self.shard_count for shard in self.shard_ids or ()):
            raise Refusal(
                f"KAIJUDEX_SHARD_IDS must be from 0 to {self.shard_count - 1}, because "
                f"KAIJUDEX_SHARD_COUNT is {self.shard_count}. Change one of them."
            )

    @property
    def is_main_process(self) -> bool:
        """Says whether this process has shard 0, which registers commands and makes backups."""
        return 0 in (self.shard_ids or [0])

    def daily_backup_dir(self, sqlite_file: Path | None) -> Path | None:
        """Returns the folder for daily backups, or None if they are off."""
        beside = sqlite_file.parent if sqlite_file else _data_folder()
        return (self.backup_dir or beside / "backups").absolute() if self.backups_kept else None

    @classmethod
    def load(cls) -> "Settings":
        """Reads the settings. The environment wins over `.env`; an empty value is the default."""
        given = _variables()
        return cls(
            **{
                setting.name: _parse(setting, text)
                for name, setting in VARIABLES.items()
                if (text := given.get(name, "").strip())
            }
        )


VARIABLES = {
    (setting.name if setting.name in _UNPREFIXED else f"kaijudex_{setting.name}").upper(): setting
    for setting in fields(Settings)
}


def unknown_variables() -> list[str]:
    """Variables that look like settings and are not, probably through a typo."""
    return sorted(n for n in _variables() if n.startswith("KAIJUDEX_") and n not in VARIABLES)


def _variables() -> dict[str, str]:
    try:
        in_file = dotenv_values(Path(".env"), encoding="utf-8-sig", interpolate=False)
    except (OSError, UnicodeError):
        raise Refusal(
            "The .env file cannot be read. Check its permissions, and save it as UTF-8."
        ) from None
    return {**{name: value or "" for name, value in in_file.items()}, **os.environ}


def _parse(setting: Field[Any], text: str) -> Any:
    try:
        return setting.metadata.get("parse", str)(text)
    except (ValueError, RuntimeError):
        raise Refusal(
            f"KAIJUDEX_{setting.name.upper()} must be {setting.metadata['expected']}. "
            "Correct it in .env or the environment."
        ) from None
