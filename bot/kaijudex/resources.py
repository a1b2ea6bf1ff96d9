"""Where the shipped folders are: inside the package in a wheel, at the root of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent

DATA = _ROOT / "data"
MIGRATIONS = _ROOT / "migrations"
