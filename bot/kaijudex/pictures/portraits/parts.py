"""The wings, tails and markings that several bodies share."""

from kaijudex.pictures.colours import WHITE, mix
from kaijudex.pictures.portraits.emblems import IVORY
from kaijudex.pictures.portraits.genes import Genes
from kaijudex.pictures.portraits.pen import Pen

_FEATHERED_WING = "0,0! 4,-10 17,-13! 17,-9 14,-7! 16.5,-6! 15,-2 11,-1.5! 13,0.5! 9,4 0,5!"
_LEATHERY_WING = "0,0! 6,-13! 14,-11 19,-3! 15,-5 13,1! 9,-2 7,4! 3,2 0,5!"


def wing(pen: Pen, genes: Genes) -> None:
    """It spreads to the right."""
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
    """It rises to the right, and ends in an ornament."""
    path, x, y, turn, thickness = genes.inherited(
        "tail", (("0,0 8,1 9,-7", 9, -8, 10, 1.6), ("0,0 7,2 10,-3", 10.5, -4, 35, 3))
    )
    pen.limb(genes.coat, path, thickness, 1.2)
    genes.ornament(pen.at(x, y, genes.grown(0.65, 0.1), turn))


def claws(pen: Pen, genes: Genes) -> None:
    """They point down, and come with the first evolution."""
    if genes.stage:
        for x in (-1.6, 0, 1.6):
            pen.at(x, 0).mark(IVORY, "-0.7,0! 0.7,0! 0,1.9!")


def belly(pen: Pen, genes: Genes) -> None:
    """A patch about 5 in radius."""
    pen.dot(genes.belly, 0, 0, 5, 5.2)
    match genes.own("belly", ("plain", "plates", "chevron")):
        case "plates":
            for path in ("-4,-1.5 0,0 4,-1.5", "-4,1.5 0,3 4,1.5"):
                pen.line(path, 0.28, genes.coat)
        case "chevron":
            pen.mark(genes.trim, "-3,-1.5! 0,0.3! 3,-1.5! 0,3.4!")


def flank(pen: Pen, genes: Genes) -> None:
    """Markings for a side, about 12 wide."""
    if genes.own("flank", ("spots", "stripes")) == "spots":
        for x, y, radius in ((-3.5, 0, 1.5), (0.8, -1.2, 2), (4, 2, 1.4)):
            pen.dot(genes.trim, x, y, radius)
    else:
        for x in (-4, 0, 4):
            pen.at(x, -3).mark(genes.trim, "-1.3,0! 1.3,0! 1.2,3 0,6!")
