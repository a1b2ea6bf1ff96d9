import threading
from contextlib import closing

from kaijudex.discord_ui.framework.finishing import PictureCache
from kaijudex.discord_ui.framework.reply import Drawing
from kaijudex.discord_ui.framework.workers import WorkerPool
from kaijudex.pictures.canvas import Picture
from tests.support.club import open_club


async def test_pictures_are_drawn_off_the_loop_once_and_only_the_latest_are_kept():
    drawn = []

    def draw(number):
        assert threading.current_thread() is not threading.main_thread()
        drawn.append(number)
        return Picture(bytes(10_000), "")

    with closing(WorkerPool("picture", 1)) as pool:
        cache = PictureCache(pool, {}.get, max_bytes=40_000)
        for number in (1, 2, 3, 1, 4, 1, 2):
            assert await cache.get(Drawing(draw, number), server_id=1)

    assert drawn == [1, 2, 3, 4, 2]


async def test_a_picture_too_large_to_keep_is_still_sent():
    picture = Picture(bytes(10_000), "")
    with closing(WorkerPool("picture", 1)) as pool:
        cache = PictureCache(pool, {}.get, max_bytes=5_000)
        assert await cache.get(Drawing(lambda: picture), server_id=1) is picture


async def test_a_reply_goes_without_a_picture_that_cannot_be_drawn(sqlite_url, monkeypatch, caplog):
    async with open_club(sqlite_url) as club:
        monkeypatch.setattr("PIL.Image.Image.save", lambda *_, **__: 1 / 0)
        lesson = await club.member.runs("monster learn", attack="slash")
        monkeypatch.undo()
        assert "learned Slash" in lesson
        assert lesson.files == {}
    assert "could not be drawn" in caplog.text


async def test_a_reply_goes_without_a_picture_that_discord_refuses(club, member):
    club.env.inject_error("POST", "/interactions/*/callback", status=403, code=50013)
    lesson = await member.runs("monster learn", attack="slash")
    assert "learned Slash" in lesson
    assert lesson.files == {}
    assert not lesson.message.embeds[0].thumbnail
    assert (await member.runs("monster show")).files
