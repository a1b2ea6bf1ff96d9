"""Heads and faces. A head is about 10 in radius, round the origin."""

from kaijudex.pictures.canvas import WHITE, mix
from kaijudex.pictures.portraits.genes import Genes
from kaijudex.pictures.portraits.pen import OUTLINE, Pen
from kaijudex.pictures.portraits.type_styles import GOLD, IVORY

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
