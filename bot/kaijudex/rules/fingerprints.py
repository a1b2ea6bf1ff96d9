"""Numbers that stand for names in buttons' ids."""

from hashlib import sha256

from kaijudex.rules.names import identity


def fingerprint(name: str) -> int:
    """A number that stands for the name where there is no room for it, as in a button's id."""
    return int.from_bytes(sha256(identity(name).encode()).digest()[:6])
