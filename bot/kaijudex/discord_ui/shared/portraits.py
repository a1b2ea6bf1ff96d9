"""A creature's portrait, as the thumbnail of a reply."""

from kaijudex.discord_ui.framework.drawing import Drawing
from kaijudex.pictures.portraits import portrait
from kaijudex.rules.picture_links import lasting_link
from kaijudex.rules.species import Look


def thumbnail(look: Look) -> Drawing | str:
    """The sheet's own picture if it gives one that lasts, and otherwise a drawn one."""
    return lasting_link(look.picture or "") or Drawing(portrait, look)
