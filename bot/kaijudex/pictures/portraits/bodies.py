"""The body plans and their parts. Each is drawn from back to front, and faces left."""

from collections.abc import Callable

from kaijudex.pictures.canvas import WHITE, mix
from kaijudex.pictures.portraits.genes import Genes
from kaijudex.pictures.portraits.heads import face, head, headgear
from kaijudex.pictures.portraits.pen import Pen
from kaijudex.pictures.portraits.type_styles import GOLD, IVORY

_FEATHERED_WING = "0,0! 4,-10 17,-13! 17,-9 14,-7! 16.5,-6! 15,-2 11,-1.5! 13,0.5! 9,4 0,5!"
_LEATHERY_WING = "0,0! 6,-13! 14,-11 19,-3! 15,-5 13,1! 9,-2 7,4! 3,2 0,5!"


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
