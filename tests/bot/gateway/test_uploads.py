"""Files and pictures that Discord refuses, or is slow to take."""

import pytest

from bot.views.kit.message import Message
from tests.bot.duels import SHEET, start
from tests.standin import ATTACH, DROPPED, new_id, until


def refuse(discord, code=400001):
    return discord.fail("", 403, code, times=9, uploads_only=True)


@pytest.mark.parametrize("code", [400001, 40005])
@pytest.mark.parametrize(
    ("path", "file", "private"), [("encounter export", "fight.json", True), ("encounter end", "transcript.txt", False)]
)
async def test_an_answer_goes_out_without_its_refused_file_and_says_so(discord, bot, path, file, private, code):
    channel = await start(discord)
    refuse(discord, code)
    answer = await discord.ask(channel, path)
    assert f"{file} is not attached" in answer.text and answer.private == private and not answer.file
    assert private or "is over" in answer.text


async def test_a_deleted_sheet_whose_file_is_refused_is_spelled_out(discord, bot):
    await discord.do(channel := new_id(), "character import", file=SHEET)
    refuse(discord)
    answer = await discord.ask(channel, "character delete", name="Post")
    assert "not attached" in answer.text and "2000" in answer.text.split("```")[1]


async def test_a_post_goes_out_without_its_refused_file(discord, bot):
    refuse(discord)
    await bot.post(channel := new_id(), Message(content="Hear ye", files=[("news.txt", b"All")], private=False))
    (post,) = discord.public(channel)
    assert "Hear ye" in post.text and "news.txt" in post.text and not bot.barriers.bars_posts(channel)


async def test_a_refused_picture_is_not_followed_by_others(discord, bot):
    channel = await start(discord)
    discord.permissions |= ATTACH
    failure = refuse(discord)
    for _ in range(3):
        await discord.do(channel, "encounter status")
        await until(lambda: not bot.dispatcher._open and not bot.pictures._tasks)
    assert failure.left == 8


async def test_a_late_picture_puts_no_old_text_over_a_newer_screen(discord, bot):
    channel = await start(discord)
    discord.permissions |= ATTACH
    release = discord.hold("upload")
    screen = await discord.do(channel, "encounter status")
    status = screen.text
    await until(lambda: any(path.startswith("PATCH /webhooks") for path in discord.paths))
    press = await discord.deliver(discord.press(screen, "More"))
    await until(lambda: press.original)
    release.set()
    await until(lambda: not bot.dispatcher._open and not bot.pictures._tasks)
    assert screen.text != status and not screen.file


async def test_a_picture_is_not_added_to_a_screen_that_changed_before_its_receipt_came(discord, bot):
    channel = await start(discord)
    discord.permissions |= ATTACH
    discord.fail("callback", DROPPED, carried_out=True)
    receipt = discord.hold("GET /webhooks")
    screen = await discord.do(channel, "encounter status")
    status = screen.text
    await discord.deliver(discord.press(screen, "More"))
    await until(lambda: screen.text != status)
    newer = screen.text
    receipt.set()
    await until(lambda: not bot.dispatcher._open and not bot.pictures._tasks)
    assert screen.text == newer and not screen.file


@pytest.mark.parametrize(
    ("path", "values", "warning"),
    [
        ("encounter end", {}, "Discord a refusé"),
        ("roll", {"expression": "1000d10000"}, "Discord a refusé"),
        ("encounter export", {}, "Discord refused"),
    ],
)
async def test_a_refused_file_is_told_in_the_language_of_its_message(discord, bot, path, values, warning):
    channel = await start(discord)
    await discord.do(channel, "encounter set", option="language", value="fr")
    refuse(discord)
    assert warning in (await discord.ask(channel, path, **values)).text
