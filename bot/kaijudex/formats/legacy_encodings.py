"""Chooses a reading for text that is not Unicode."""

import re
from itertools import islice

_WESTERN = {"cp1252": "Windows-1252", "mac_roman": "Mac Roman", "cp850": "DOS 850"}
_OTHER_SCRIPTS = {
    "cp1251": "Windows-1251",
    "cp932": "Shift JIS",
    "cp949": "Windows-949",
    "gb18030": "GB 18030",
    "big5": "Big5",
    "cp1253": "Windows-1253",
    "cp1255": "Windows-1255",
    "cp1256": "Windows-1256",
}
_USUAL_IN_WESTERN_TEXT = frozenset("áàâãäåæçéèêëíîïñóôõöøœúùûüßÉÄÖÜÅ’‘“”–—•…°\u00a0")
_SAMPLE_LINES = 200
_SAMPLE_BYTES = 400


def decode_legacy(data: bytes) -> tuple[str, str] | None:
    """The text and its encoding's name, or None if no encoding is plausible."""
    sample = b"\n".join(non_ascii_lines(data))
    names = _WESTERN | _OTHER_SCRIPTS
    for encoding in _other_scripts(sample) or _western(sample):
        try:
            return data.decode(encoding), names[encoding]
        except UnicodeDecodeError:
            continue
    return None


def non_ascii_lines(data: bytes) -> list[bytes]:
    """A sample of lines, each from its first non-ASCII byte."""
    found = re.finditer(rb"[\x80-\xff][^\r\n]{0,%d}" % _SAMPLE_BYTES, data)
    return [match[0] for match in islice(found, _SAMPLE_LINES)]


def _western(sample: bytes) -> list[str]:
    def usual_characters(encoding: str) -> int:
        return sum(map(_USUAL_IN_WESTERN_TEXT.__contains__, sample.decode(encoding, "replace")))

    return sorted(_WESTERN, key=usual_characters, reverse=True)


def _other_scripts(sample: bytes) -> list[str]:
    # Western text has an accent here and there, on which a detector guesses wildly.
    # Other scripts have whole words of high bytes.
    if not re.search(rb"([\x81-\x9f\xa1-\xff][\x40-\xff]){3}|[\xa1-\xff]{4}", sample):
        return []
    accents = {letter for letter in sample.decode("cp1252", "replace") if not letter.isascii()}
    if accents <= _USUAL_IN_WESTERN_TEXT and not re.search(rb"[\x80-\xff]{3}", sample):
        return []  # Hämähäkki
    from charset_normalizer import from_bytes  # Imported late: slow to load, rarely needed.

    guesses = from_bytes(sample, cp_isolation=list(_OTHER_SCRIPTS))
    return [guess.encoding for guess in guesses if guess.encoding in _OTHER_SCRIPTS]
