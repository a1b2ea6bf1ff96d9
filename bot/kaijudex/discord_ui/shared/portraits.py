"""A creature's portrait, as the thumbnail of a reply."""

from kaijudex.discord_ui.framework.drawing import Drawing
from kaijudex.pictures.portraits import portrait
from kaijudex.rules.species import Look


def thumbnail(look: Look) -> Drawing | str:
    """The sheet's own picture if it gives one, and otherwise a drawn one."""
    return look.picture or Drawing(portrait, look)
