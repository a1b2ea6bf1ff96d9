"""The body plans and their parts. Each is drawn from back to front, and faces left.

A head is about 10 in radius, round the origin.
"""

from collections.abc import Callable

from kaijudex.pictures.canvas import WHITE, mix
from kaijudex.pictures.portraits.genes import GOLD, IVORY, Genes
from kaijudex.pictures.portraits.pen import OUTLINE, Pen

_FEATHERED_WING = "0,0! 4,-10 17,-13! 17,-9 14,-7! 16.5,-6! 15,-2 11,-1.5! 13,0.5! 9,4 0,5!"
_LEATHERY_WING = "0,0! 6,-13! 14,-11 19,-3! 15,-5 13,1! 9,-2 7,4! 3,2 0,5!"
_BLUSH = (255, 110, 130)
_SKULLS = (
    "-11,-9.5 11,-9.5 11,9.5 -11,9.5",
    "0,-10 9,-8 13,5 6,9.5 -6,9.5 -13,5 -9,-8",
    "0,-9.5 10,-9 10.5,0! 13,3! 10,4.5! 6,9.5 -6,9.5 -10,4.5! -13,3! -10.5,0! -10,-9",
    "0,-9.5 11.5,-8.5 11,4 4,10.5 -4,10.5 -11,4 -11.5,-8.5",
    "0,-9 10.5,-9 11,0 10.5,9 0,9 -10.5,9 -11,0 -10.5,-9",
)
_EARS = (
    "-4,2! -3.5,-4 0,-9! 3.5,-4 4,2!",
    "-3,2! -6,-6.5 6,-6.5 3,2!",
    "-2,2! -4.5,-8 0,-15 4.5,-8 2,2!",
    "-3,2! -3,-6 5,-8 11,-3 8,1 3,-1!",
    "-3,3! -4,-7! 0,-4.5! 3,-8! 4,-3! 7.5,-3! 3,3!",
)
_HORNS = (
    "-2,2! -2,-4 -1,-8! 3,-4 2.5,2!",
    "-2,2! 1,-4 -4,-9! 7,-6 3,3!",
    "-1.6,2! -1.4,-4! -5,-7.5! -0.5,-6.4! 1.5,-11! 2.2,-4 1.8,2!",
)


def head(pen: Pen, genes: Genes, has_ears: bool = True) -> None:
    headgear(pen, genes, has_ears)
    pen.lump(genes.coat, genes.inherited("skull", _SKULLS))
    face(pen, genes)


def headgear(pen: Pen, genes: Genes, has_ears: bool = True) -> None:
    """Draws the ears, horns and crest behind a head."""
    # Long, floppy or ragged ears would make a rabbit or a dog of any species.
    ears = (_EARS[0], _EARS[0], _EARS[1]) if genes.is_described else (*_EARS, None)
    ear = genes.inherited("ears", ears) if has_ears and genes.may_be_furry else None
    is_old_enough = genes.stage >= (2 if ear or genes.is_described else 1)
    has_horns = genes.may_have_horns and is_old_enough
    for side in pen.both_sides():
        if has_horns:
            side.at(5.5, -7, genes.grown(0.6, 0.25), 22).cutout(IVORY, genes.own("horns", _HORNS))
        if ear:
            root = side.at(8.5, -4, 0.9, 66) if has_horns else side.at(7, -6, 1, 34)
            root.cutout(genes.coat, ear)
            root.at(0, -1, 0.55).mark(genes.trim, ear)
    genes.crest(pen.at(0, -8.8, genes.grown(0.85, 0.14)))


def face(pen: Pen, genes: Genes) -> None:
    _markings(pen, genes)
    if not genes.is_described and genes.inherited("eye count", (2,) * 11 + (1,)) == 1:
        _eye(pen.at(0, -1.5, 1.45), genes, is_alone=True)
    else:
        spacing = genes.inherited("eye spacing", (4.2, 4.7, 5.2))
        for side in pen.both_sides():
            _eye(side.at(spacing, -0.5, genes.grown(1.05, -0.04)), genes)
    if genes.stage == 0:
        for side in pen.both_sides():
            side.dot(mix(genes.coat, _BLUSH, 0.55), 7.2, 4, 1.7, 1.1)
    _mouth(pen.at(0, 4.4), genes)


def _markings(pen: Pen, genes: Genes) -> None:
    match genes.own("face markings", ("muzzle", "mask", "stripes", "gem", "freckles", "none")):
        case "muzzle":
            pen.dot(genes.belly, 0, 4.6, 5.4, 3.7)
        case "mask":
            for side in pen.both_sides():
                side.dot(genes.belly, 4.2, 0, 4.7, 5)
        case "stripes":
            for x, scale in ((-3, 0.7), (0, 1), (3, 0.7)):
                pen.at(x, -8, scale).mark(genes.trim, "-1.2,0! 1.2,0! 0,4.5!")
        case "gem":
            pen.mark(genes.trim, "0,-8.4! 2,-6! 0,-3.6! -2,-6!")
        case "freckles":
            for spot in ((-4.5, -6, 1.5), (-1, -6.8, 1), (5, -5.8, 1.2)):
                pen.dot(genes.trim, *spot)


def _eye(pen: Pen, genes: Genes, is_alone: bool = False) -> None:
    """Draws the right-hand eye, with the nose to its left."""
    if genes.is_out:
        pen.line("-1.8,-1.8 1.8,1.8", 0.55)
        pen.line("-1.8,1.8 1.8,-1.8", 0.55)
        return
    style = "wide" if is_alone else genes.inherited("eyes", ("dark", "wide", "dark", "sleepy"))
    if genes.stage >= 2 and not is_alone:
        pen.cutout(
            genes.own("glare", (WHITE, (255, 240, 150))), "-2.4,-0.4! 2.8,-2.6! 3,2.6 -2,2.4"
        )
        pen.dot(OUTLINE, -0.1, 0.4, 1.15, 1.6)
        pen.line("-2.9,-0.4 3.4,-3.1", 0.55)
        return
    if style == "dark":
        pen.dot(OUTLINE, 0, 0, 2.1, 2.7)
        pen.dot(WHITE, -0.5, -0.9, 0.9)
    else:
        pen.dot(OUTLINE, 0, 0, 3, 3.2)
        pen.dot(WHITE, 0, 0, 2.5, 2.7)
        pen.dot(OUTLINE, 0 if is_alone else -0.4, 0.3, 1.5, 1.7)
        pen.dot(WHITE, -0.8, -0.3, 0.55)
    if style == "sleepy":
        pen.mark(genes.far_side, "-2.6,-0.7! -2,-2.8 2,-2.8 2.6,-0.7!")
        pen.line("-2.7,-0.7 2.7,-0.7", 0.32)
    if genes.stage:
        pen.line("-3,-3.6 0,-2.4! 3,-3.6" if is_alone else "-2.3,-2.9 2.2,-4.4", 0.55)


def _mouth(pen: Pen, genes: Genes) -> None:
    if genes.plan == "bird":
        beak = pen.at(0, -1, genes.grown(1, 0.15))
        beak.cutout(
            GOLD, genes.inherited("beak", ("-2.6,0! 0,-2 2.6,0! 0,4!", "-5,1 0,-2 5,1 0,4"))
        )
    elif genes.is_out:
        pen.line("-2.5,1.4 0,-0.6 2.5,1.4")
    elif genes.stage >= 2 and not (genes.is_described and genes.plan in ("moth", "blob")):
        _snarl(pen, genes)
    else:
        _smile(pen, genes)


def _snarl(pen: Pen, genes: Genes) -> None:
    match genes.inherited("snarl", ("roar", "tusks", "grin")):
        case "roar":
            pen.mark(OUTLINE, "-5,-0.8! 0,0.4 5,-0.8! 3.5,4 -3.5,4")
            pen.dot(_BLUSH, 0, 2.7, 1.8, 0.9)
            for side in pen.both_sides():
                side.mark(WHITE, "1.7,0.1! 3.9,-0.2! 2.8,2.4!")
        case "tusks":
            pen.line("-4.6,2.6 0,0.6 4.6,2.6", 0.5)
            for side in pen.both_sides():
                side.cutout(WHITE, "2.4,1.6! 4,-1.2! 4.4,2.2!")
        case "grin":
            pen.cutout(WHITE, "-5.2,-0.6! 0,0.8 5.2,-0.6! 3,3.4 -3,3.4")
            pen.line("-4.4,0 -3,2.2! -1.5,0.4! 0,3! 1.5,0.4! 3,2.2! 4.4,0", 0.25)


def _smile(pen: Pen, genes: Genes) -> None:
    match genes.inherited("mouth", ("open", "cat", "tooth", "fangs", "tongue")):
        case "open":
            pen.mark(OUTLINE, "-2.8,-0.4! 2.8,-0.4! 2,3.2 -2,3.2")
            pen.dot(_BLUSH, 0, 1.9, 1.3, 0.85)
        case "cat" | "tooth" if not genes.may_be_furry:
            pen.line("-3,0 0,2.6 3,0")
        case "cat":
            pen.dot(OUTLINE, 0, -1, 1.1, 0.75)
            for side in pen.both_sides():
                side.line("0,-0.3 1.5,2.2 3,0.3")
        case "tooth":
            pen.mark(WHITE, "-1.4,0.7! 1.4,0.7! 1.2,3! -1.2,3!")
            pen.line("-3,0 0,1.5 3,0")
        case "fangs":
            for side in pen.both_sides():
                side.mark(WHITE, "1.1,0.8! 3.1,0.3! 2.3,3!")
            pen.line("-3.6,-0.2 0,1.8 3.6,-0.2")
        case "tongue":
            pen.dot(_BLUSH, 0.8, 1.9, 1.3, 1.6)
            pen.line("-3,-0.2 0,1.9 3,-0.2")


def wing(pen: Pen, genes: Genes) -> None:
    """Draws a wing that spreads to the right."""
    pen = pen.at(0, 0, genes.grown(0.75, 0.2))
    outline = genes.inherited("wings", (_FEATHERED_WING, _LEATHERY_WING))
    if genes.is_described:
        outline = _FEATHERED_WING if genes.plan == "bird" else _LEATHERY_WING
    pen.cutout(genes.trim, outline)
    pen.at(0.5, 0, 0.62).mark(mix(genes.trim, WHITE, 0.45), outline)


def wings_if_any(pen: Pen, genes: Genes, spacing: float) -> None:
    if genes.has_wings:
        for side in pen.both_sides():
            # Raised and small, since wide wings would shrink the rest to fit the square.
            wing(side.at(spacing, 0, 0.85, -18), genes)


def tail(pen: Pen, genes: Genes) -> None:
    """Draws a tail that rises to the right, and ends in an ornament."""
    path, x, y, turn, thickness = genes.inherited(
        "tail", (("0,0 8,1 9,-7", 9, -8, 10, 1.6), ("0,0 7,2 10,-3", 10.5, -4, 35, 3))
    )
    pen.limb(genes.coat, path, thickness, 1.2)
    genes.ornament(pen.at(x, y, genes.grown(0.65, 0.1), turn))


def claws(pen: Pen, genes: Genes) -> None:
    """Draws claws that point down, if the creature has evolved."""
    if genes.stage:
        for x in (-1.6, 0, 1.6):
            pen.at(x, 0).mark(IVORY, "-0.7,0! 0.7,0! 0,1.9!")


def belly(pen: Pen, genes: Genes) -> None:
    """Draws a patch about 5 in radius."""
    pen.dot(genes.belly, 0, 0, 5, 5.2)
    match genes.own("belly", ("plain", "plates", "chevron")):
        case "plates":
            for path in ("-4,-1.5 0,0 4,-1.5", "-4,1.5 0,3 4,1.5"):
                pen.line(path, 0.28, genes.coat)
        case "chevron":
            pen.mark(genes.trim, "-3,-1.5! 0,0.3! 3,-1.5! 0,3.4!")


def flank(pen: Pen, genes: Genes) -> None:
    """Draws a side's markings, about 12 wide."""
    if genes.own("flank", ("spots", "stripes")) == "spots":
        for x, y, radius in ((-3.5, 0, 1.5), (0.8, -1.2, 2), (4, 2, 1.4)):
            pen.dot(genes.trim, x, y, radius)
    else:
        for x in (-4, 0, 4):
            pen.at(x, -3).mark(genes.trim, "-1.3,0! 1.3,0! 1.2,3 0,6!")


def biped(pen: Pen, genes: Genes) -> None:
    body = pen.at(0, 5, genes.grown(0.85, 0.24))
    body = body.stretched(genes.own("girth", (0.95, 1.05, 1.2)))
    wings_if_any(body.at(0, 5), genes, 5)
    tail(body.at(5, 14), genes)
    lowered, raised = "5,5 10,7 10,11", "5,6 11,7 12,2"
    arm = genes.own("arms", (lowered, raised))
    for side in body.both_sides():
        side.limb(genes.coat, arm, 2, 2.2)
        if arm == lowered:
            claws(side.at(10, 11.6, 0.9), genes)
        side.limb(genes.coat, "3.8,13 4.4,18", 3, 2.4)
        side.oval(genes.coat, 5, 19, 3.6, 2.1)
        claws(side.at(5.2, 19.2), genes)
    body.lump(genes.coat, "-5,-1 5,-1 10,16 0,18 -10,16")
    belly(body.at(0, 10.5, 0.95), genes)
    head(pen, genes)


def beast(pen: Pen, genes: Genes) -> None:
    body = pen.at(5, 9, genes.grown(0.85, 0.19))
    legs = body.stretched(1, genes.inherited("legs", (0.85, 1, 1.25)))
    tail(body.at(11, -1, 0.85), genes)
    if genes.has_wings:
        wing(body.at(3, -5, 1, -20), genes)
    elif genes.stage:
        genes.ornament(body.at(7, -5.5, 0.65, 20))
    for x in (-6.5, 6):
        legs.at(x, 0).limb(genes.far_side, "0,2 -0.5,10", 2.4, 2.1)
    body.oval(genes.coat, 2.5, 0.5, 11.5, 7)
    for x in (-2, 10.5):
        leg = legs.at(x, 0)
        leg.limb(genes.coat, "0,4 0,10.5", 2.7, 2.4)
        claws(leg.at(0, 11), genes)
    body.dot(genes.coat, 3.5, 1, 10, 4.8)
    flank(body.at(6.5, 0, 0.9), genes)
    if genes.stage:
        mane = "-9,0! -12,8! -7,8! -6,14! -2,11! 1,15! 3,10! 8,12! 8,7! 12,6! 9,0!"
        pen.cutout(genes.belly, mane)
    head(pen, genes)


def bird(pen: Pen, genes: Genes) -> None:
    neck = genes.inherited("neck", (0, 0, 3)) * genes.grown(0.5, 0.5)
    body = pen.at(0, 11 + neck, genes.grown(0.9, 0.15))
    genes.ornament(body.at(5, 5, 0.9, 115))
    for side in body.both_sides():
        lift = genes.own("wing lift", (-8, 10, 28)) - 16 * genes.stage
        wing(side.at(6, -1, genes.grown(1, -0.06), lift), genes)
        side.limb(GOLD, "3,6 3.4,12", 0.8, 0.8)
        side.cutout(GOLD, "3.4,11! 6.8,13.6! 0.6,13.6!")
    pen.limb(genes.coat, "0,4 0,12", 4.5, 4.5)
    body.oval(genes.coat, 0, 0.5, 8.6, 8.6)
    belly(body.at(0, 2.2, 1.08), genes)
    head(pen, genes, has_ears=False)


def serpent(pen: Pen, genes: Genes) -> None:
    body = pen.at(0, 4, genes.grown(0.85, 0.2))
    wings_if_any(body.at(0, 7), genes, 2)
    genes.ornament(body.at(19, 7, 0.75, 15))
    body.limb(genes.coat, "6,20 18,21 19,8", 4.2, 1.3)
    body.oval(genes.coat, 3, 20, 12.5, 4.6)
    flank(body.at(8, 20.5, 0.7), genes)
    body.limb(genes.coat, "0,0 4,7 -6,13 -1,18", 4, 5)
    body.line("-0.5,3 2,7.5 -6,13 -2,18.5", 2.2, genes.belly)
    head(pen, genes, has_ears=genes.inherited("has ears", (True, False)))


def blob(pen: Pen, genes: Genes) -> None:
    body = pen.stretched(genes.grown(1, 0.12), genes.grown(1, 0.1))
    wings_if_any(body.at(0, 2), genes, 9)
    headgear(body.at(0, -1.5), genes)
    for side in body.both_sides():
        if genes.stage:
            genes.ornament(side.at(11, 2, genes.grown(0.45, 0.15), 62))
        side.oval(genes.trim, 6, 13.5, 4.2, 2.4)
        side.limb(genes.coat, "10,5 14.5,8", 2.2, 2)
    outlines = (
        "0,-11.5 12,-10 14,8 8,13.5 -8,13.5 -14,8 -12,-10",
        "0,-12 9,-10 13,2 16,13 0,14 -16,13 -13,2 -9,-10",
        "0,-11 12.5,-11 12.5,2 12.5,13.5 0,13.5 -12.5,13.5 -12.5,2 -12.5,-11",
    )
    body.lump(genes.coat, genes.inherited("outline", outlines))
    body.dot(genes.belly, 0, 10, 6.5, 2.6)
    face(pen.at(0, -1, 1.05), genes)


def giant(pen: Pen, genes: Genes) -> None:
    body = pen.at(0, 3, genes.grown(0.9, 0.19))
    wings_if_any(body.at(0, 1), genes, 7)
    for side in body.both_sides():
        if genes.stage:
            genes.ornament(side.at(10.5, 1.5, 0.7, 35))
        side.limb(genes.far_side, "4.5,14 5.5,20", 3.2, 3.2)
        side.lump(genes.coat, "1.6,23! 2,18.5 9,18.5 10.5,23!")
        side.limb(genes.coat, "8,4 15,5 15,13", 3.6, 2.8)
    body.lump(genes.coat, "0,-2 12,-1 10.5,10 7,18 -7,18 -10.5,10 -12,-1")
    belly(body.at(0, 10.5, 1.1), genes)
    for side in body.both_sides():
        side.oval(genes.trim, 14.6, 15, 4.4, 4.2)
        side.line("13.2,16.4 13.2,18.6", 0.3)
        side.line("15.8,16.4 15.8,18.6", 0.3)
    head(pen.at(0, 0, 0.9), genes, has_ears=genes.inherited("has ears", (True, False)))


def fish(pen: Pen, genes: Genes) -> None:
    wings_if_any(pen.at(3, -3), genes, 7)
    tails = ("-2,0! 3,-7 10,-9! 6,0! 10,9! 3,7", "-2,0! 6,-11 12,-7 8,0! 12,7 6,11")
    length = genes.grown(1, 0.14)
    body = pen.stretched(length, genes.inherited("depth", (0.95, 1.15)))
    body.at(15, 1, genes.grown(0.9, 0.08), -12).cutout(genes.trim, genes.inherited("tail", tails))
    if genes.stage:
        genes.ornament(body.at(9, -6, 0.7, 40))
    headgear(body.at(0, -0.5), genes, has_ears=False)
    flipper = "0,-2! 6,-2 9,4! 2,4 0,2!"
    body.mirrored().at(8, 6, 0.8).cutout(genes.trim, flipper)
    body.lump(genes.coat, "-12,-9 4,-12 15,-4 19,1! 14,7 3,12 -12,10")
    body.mark(genes.belly, "-8,6.5! 0,4.5 10,7! 2,11 -4,10")
    flank(body.at(11, -0.5, 0.55), genes)
    body.at(6.5, 6).cutout(genes.trim, flipper)
    face(pen.at(-1.5, -0.5, 0.95), genes)


def jelly(pen: Pen, genes: Genes) -> None:
    wings_if_any(pen, genes, 9)
    body = pen.at(0, 5, genes.grown(0.9, 0.17))
    for side in body.both_sides():
        if genes.stage:
            genes.ornament(side.at(16, -3, 0.55, 15))
            side.limb(genes.far_side, "7,1 16,6 16,-3", 2.2, 1.2)
        side.limb(genes.trim, "6,1 7,11 13,12 13,8", 2.6, 1.1)
        side.limb(genes.coat, "2.4,2 1.6,9 3,15 6.5,14", 2.6, 1.2)
    headgear(pen.at(0, -1.5), genes, has_ears=False)
    pen.lump(genes.coat, "0,-11.5 11.5,-10 13,8 6,9.5 -6,9.5 -13,8 -11.5,-10")
    face(pen.at(0, -0.5), genes)


def crab(pen: Pen, genes: Genes) -> None:
    wings_if_any(pen.at(0, -3), genes, 6)
    for side in pen.both_sides():
        for x in (3, 7, 10) if genes.stage else (7, 10):
            side.at(x, 5).limb(genes.far_side, "0,0 5,1 5.5,8", 1.7, 0.9)
        side.limb(genes.coat, "10,2 16,2 16,-3", 1.7, 1.7)
        pincer = side.at(16, -2, genes.grown(0.8, 0.24), 10)
        pincer.cutout(
            genes.trim, "0,2 -6,-1 -4,-8 -1.6,-10! -1.4,-5 0,-3.5! 1.6,-5 2,-10! 5,-7 5.5,0"
        )
    headgear(pen, genes, has_ears=False)
    shells = (
        "0,-10 12,-8.5 15,5 7,9.5 -7,9.5 -15,5 -12,-8.5",
        "-8,-9! 8,-9! 14,0! 9,9! -9,9! -14,0!",
    )
    pen.lump(genes.coat, genes.inherited("shell", shells))
    face(pen, genes)


def moth(pen: Pen, genes: Genes) -> None:
    body = pen.at(0, 10, genes.grown(0.85, 0.2))
    pale = mix(genes.trim, WHITE, 0.55)
    upper = genes.inherited("wings", ("0,0! 8,-15 22,-13 19,1", "0,0! 8,-12 22,-14! 19,-1"))
    for side in body.both_sides():
        side.cutout(genes.trim, "2,0! 17,0 16,12 6,11")
        side.cutout(pale, upper)
        side.dot(genes.trim, 14.5, -6.5, 2.8)
        side.dot(WHITE, 14.5, -6.5, 1.2)
        side.dot(pale, 11.5, 6, 1.8)
    body.lump(genes.coat, "-5,-4 5,-4 6.5,8 0,14! -6.5,8")
    for path in ("-4.4,3 0,4.6 4.4,3", "-3.4,7.4 0,8.8 3.4,7.4"):
        body.line(path, 0.9, genes.far_side)
    head(pen, genes, has_ears=False)


def grub(pen: Pen, genes: Genes) -> None:
    if genes.has_wings:
        wing(pen.at(7, 6, 1, -20), genes)
    rings = [(2, 10, 6.6), (7, 15, 6), (14, 15.5, 5.4), (20, 13, 4.8), (23, 7.5, 4.2)]
    rings = rings[: 3 + genes.stage]
    x, y, radius = rings[-1]
    genes.ornament(pen.at(x + 1, y - radius + 1, 0.75, 20))
    for index, (x, y, radius) in reversed(list(enumerate(rings))):
        if 0 < index < 4:
            pen.oval(genes.far_side, x, y + radius, 2, 1.8)
        pen.ball(genes.trim if index % 2 else genes.coat, x, y, radius)
        pen.dot(genes.belly, x + radius / 3, y + 0.5, radius / 3.6)
    head(pen, genes, has_ears=False)


def spirit(pen: Pen, genes: Genes) -> None:
    body = pen.stretched(genes.grown(1, 0.1), genes.grown(1, 0.12))
    wings_if_any(body.at(0, 3), genes, 8)
    headgear(body.at(0, -1.5), genes, has_ears=genes.inherited("has ears", (True, False)))
    for side in body.both_sides():
        if genes.stage:
            genes.ornament(side.at(17.5, -1, 0.55))
        side.limb(genes.coat, "9,6 15,8 16.5,3", 2.6, 1.6)
    shrouds = (
        "0,-11.5 12,-10 11,6 13,18! 8,14 5,19! 0,14 -5,19! -8,14 -13,18! -11,6 -12,-10",
        "0,-11.5 12,-10 12,6 6,14 13,18! 2,22 -11,13 -12.5,0 -11,-10",
    )
    body.cutout(genes.coat, genes.inherited("shroud", shrouds))
    body.mark(genes.trim, "-5,10! 0,11.5 5,10! 0,14.5!")
    face(pen, genes)


BODIES: dict[str, Callable[[Pen, Genes], None]] = {
    body.__name__: body
    for body in (biped, beast, bird, serpent, blob, giant, fish, jelly, crab, moth, grub, spirit)
}
