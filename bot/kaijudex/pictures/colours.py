"""Colours, as red, green and blue from 0 to 255."""

Colour = tuple[int, int, int]

WHITE = (255, 255, 255)


def mix(first: Colour, second: Colour, share_of_second: float) -> Colour:
    pairs = zip(first, second, strict=True)
    red, green, blue = (round(a + (b - a) * share_of_second) for a, b in pairs)
    return red, green, blue


def from_hex(digits: str) -> Colour:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue
