"""A creature's portrait, as the thumbnail of a reply."""

from kaijudex.discord_ui.framework.reply import Drawing
from kaijudex.pictures.portraits import portrait
from kaijudex.rules.picture_links import lasting_link
from kaijudex.rules.species import Look


def thumbnail(look: Look) -> Drawing | str:
    """Stored art, or else the sheet's address if it is one that lasts, or else a drawn portrait."""
    address = None if look.art else lasting_link(look.picture or "")
    return address or Drawing(portrait, look)
