"""Whatever Discord does to an answer, and whatever bug there is, an action counts once and is heard of."""

import re
from functools import partial

import pytest

from bot.gateway import payloads
from bot.gateway.reply import Reply
from bot.views.kit import ids
from bot.views.kit.message import Button, Embed, Message, Picture
from tests.bot.duels import BLOW, attack, damage, locked, start, wounds
from tests.standin import DROPPED, GM, READ, new_id, until

LEFT = "1999/2000"


def told(discord, channel):
    return [post for post in discord.public(channel) if LEFT in post.text and "📜" not in post.text]


@pytest.fixture
def impatient(monkeypatch):
    return lambda: monkeypatch.setattr("bot.gateway.dispatcher.Reply", partial(Reply, patience=0.01))


@pytest.mark.parametrize(
    ("status", "code", "times"),
    [
        (404, 10062, 1),
        (400, 40060, 1),
        (403, 50001, 1),
        (403, 50013, 1),
        (400, 50083, 1),
        (429, 0, 2),
        (429, 0, 5),
        (503, 0, 1),
    ],
)
async def test_an_answer_that_fails_still_reaches_the_channel(discord, bot, sqlite_url, status, code, times):
    channel = await start(discord)
    failure = discord.fail("callback", status, code, times)
    await discord.deliver(attack(discord, channel))
    await until(lambda: told(discord, channel))
    await bot.finish()
    assert (failure.left, len(told(discord, channel)), await wounds(sqlite_url, channel)) == (0, 1, 1)


async def test_with_every_road_shut_the_action_is_in_the_log(discord, bot, sqlite_url):
    channel = await start(discord)
    await until(lambda: any(post.ask is None for post in discord.public(channel)))
    discord.fail("callback", 404, 10062)
    posting = discord.fail("POST /channels", 403, 50013)
    await discord.deliver(attack(discord, channel))
    await until(lambda: not posting.left)
    assert not told(discord, channel)
    assert LEFT in (await discord.do(channel, "log")).text
    assert await wounds(sqlite_url, channel) == 1


async def test_a_private_answer_that_fails_is_never_posted(discord, bot):
    channel = await start(discord)
    failure = discord.fail("callback", 404, 10062)
    await discord.deliver(discord.command(channel, "npc add", template="Bandit", name="Lurker", hidden=True))
    await until(lambda: not failure.left)
    await bot.finish()
    assert not any("Lurker" in post.text for post in discord.public(channel))


@pytest.mark.parametrize("broken", [None, "callback", "PATCH /webhooks", "POST /webhooks"])
async def test_a_slow_action_is_deferred_and_then_told_in_public(discord, bot, sqlite_url, impatient, broken):
    channel = await start(discord)
    impatient()
    failure = discord.fail(broken or "nothing", 404, 10062)
    async with locked(sqlite_url):
        blow = await discord.deliver(attack(discord, channel))
        await until(lambda: blow.deferred or not failure.left)
    await until(lambda: told(discord, channel))
    await bot.finish()
    assert (len(told(discord, channel)), await wounds(sqlite_url, channel)) == (1, 1)
    assert broken or blow.original.id not in discord.posts


async def test_a_slow_refusal_stays_private(discord, bot, sqlite_url, impatient):
    channel = await start(discord)
    impatient()
    async with locked(sqlite_url):
        await discord.deliver(attack(discord, channel))
        second = await discord.deliver(attack(discord, channel, "Nobody"))
        await until(lambda: second.deferred)
    assert (await second.answer).refused


def broken(*_):
    raise ZeroDivisionError


async def test_a_bug_in_the_rules_gives_a_reference_and_changes_nothing(discord, bot, sqlite_url, monkeypatch, caplog):
    channel = await start(discord)
    with monkeypatch.context() as patched:
        patched.setattr("rules.engine.play.autopilot.run", broken)  # by then the blow has been dealt
        answer = await discord.send(attack(discord, channel))
    assert answer.refused and "nothing was changed" in answer.text
    assert re.search(r"Reference \w+", answer.text)[0] in caplog.text and "ZeroDivisionError" in caplog.text
    assert LEFT in (await discord.send(attack(discord, channel))).text
    assert await wounds(sqlite_url, channel) == 1


@pytest.mark.parametrize("where", ["bot.gateway.dispatcher.answer", "bot.gateway.payloads._embed", "Discord"])
async def test_a_bug_after_the_commit_says_that_the_action_counted(discord, bot, sqlite_url, monkeypatch, where):
    channel = await start(discord)
    if where == "Discord":
        discord.fail("callback", 400, 50035)
    else:
        monkeypatch.setattr(where, broken)
    answer = await discord.send(damage(discord, channel))
    assert answer.private and "that was done" in answer.text
    assert await wounds(sqlite_url, channel) == 1


async def test_a_deferred_answer_that_is_malformed_is_not_left_thinking(discord, bot, sqlite_url, impatient):
    channel = await start(discord)
    impatient()
    async with locked(sqlite_url):
        blow = await discord.deliver(damage(discord, channel))
        discord.fail(f"PATCH /webhooks/.*/{blow.id}", 400, 50035)
        await until(lambda: blow.deferred)
    assert "that was done" in (await blow.answer).text


async def test_a_dropped_gateway_is_resumed_without_a_new_login(discord, bot, sqlite_url):
    channel = await start(discord)
    blow = await discord.deliver(damage(discord, channel))
    await discord.drop()
    await until(lambda: discord.resumes)
    await discord.send(blow)  # a resumed session is sent what it may have missed
    await discord.send(damage(discord, channel))
    assert (discord.logins, await wounds(sqlite_url, channel)) == (1, 2)


async def test_a_first_gateway_connection_that_fails_is_tried_again(discord, connect, sqlite_url, hasty):
    failure = discord.fail("GET /socket", 503)
    await connect(sqlite_url)
    assert await wounds(sqlite_url, await start(discord)) == 0
    assert (failure.left, discord.logins) == (0, 1)


@pytest.mark.parametrize("carried_out", [False, True])
@pytest.mark.parametrize("status", [DROPPED, 502])
@pytest.mark.parametrize("private", [False, True])
async def test_an_answer_whose_request_breaks_off_is_shown_once(discord, bot, hasty, private, status, carried_out):
    channel = await start(discord)
    ask = discord.command(channel, "encounter status") if private else damage(discord, channel)
    failure = discord.fail(f"{ask.id}/callback", status, carried_out=carried_out)
    await discord.send(ask)
    await bot.finish()
    assert not failure.left and [post.private for post in discord.posts.values() if post.ask is ask] == [private]
    assert len(told(discord, channel)) == (0 if private else 1)


async def test_an_answer_that_was_made_private_and_whose_receipt_is_lost_is_shown_once(discord, bot):
    discord.all_private, ask = True, discord.command(new_id(), "encounter start", system="first-legends")
    ask.payload |= {"authorizing_integration_owners": {"1": str(GM)}, "context": 0}
    discord.fail("callback", DROPPED, carried_out=True)
    await discord.send(ask)
    await until(lambda: not bot.dispatcher._open)
    assert ["Use External Apps" in post.text for post in discord.posts.values() if post.ask is ask] == [True]


async def test_a_post_whose_receipt_is_lost_is_shown_once(discord, bot):
    failure = discord.fail("POST /channels", DROPPED, carried_out=True)
    await bot.post(channel := new_id(), Message(content="Hear ye", private=False))
    assert not failure.left and len(discord.public(channel)) == 1


@pytest.mark.parametrize(("path", "private"), [("encounter export", True), ("encounter end", False)])
async def test_a_file_is_uploaded_only_after_the_interaction_is_acknowledged(discord, bot, path, private):
    ask = discord.command(await start(discord), path)
    answer = await discord.send(ask)
    await bot.finish()
    assert ask.deferred and answer.file and answer.private == private
    assert [post for post in discord.posts.values() if post.ask is ask] == [answer]


class Trial(ids.Id, frozen=True, tag="trial"):
    number: int


@pytest.fixture
def spending(bot):
    """Makes the buttons of a message deal a blow, and keep all but the first of their rows' buttons."""

    async def blow(request, pressed):
        request.spent = lambda _: [row[1:] for row in payloads.rows_of(request.interaction.message)]
        await request.act(BLOW)

    bot.router.add({Trial: blow})
    return Message(content="Go on", rows=[[Button("Strike", "trial:1"), Button("Later", "trial:2", "danger")]])


@pytest.mark.parametrize("slow", [False, True])
async def test_a_press_spends_its_button_in_place_and_the_answer_follows(
    discord, bot, sqlite_url, spending, impatient, slow
):
    channel = await start(discord)
    prompt = discord.posts[(await bot.post(channel, spending)).id]
    press = discord.press(prompt, "Strike")
    if slow:
        impatient()
        async with locked(sqlite_url):
            await discord.deliver(press)
            await until(lambda: press.deferred)
    else:
        await discord.deliver(press)
    answer = await press.answer
    assert LEFT in answer.text and not answer.private and press.original is prompt and prompt.text == "Go on"
    assert [(each["label"], each["style"]) for each in prompt.body["components"][0]["components"]] == [("Later", 4)]


@pytest.mark.parametrize("carried_out", [False, True])
@pytest.mark.parametrize("status", [DROPPED, 502])
@pytest.mark.parametrize("may_read", [False, True])
async def test_a_follow_up_that_breaks_off_is_never_shown_twice(
    discord, bot, spending, hasty, may_read, status, carried_out
):
    discord.permissions |= READ if may_read else 0
    channel = await start(discord)
    press = discord.press(discord.posts[(await bot.post(channel, spending)).id], "Strike")
    failure = discord.fail("POST /webhooks", status, carried_out=carried_out)
    await discord.send(press)
    await until(lambda: not bot.dispatcher._open)
    assert not failure.left and len(told(discord, channel)) == (1 if may_read or carried_out else 0)
    copies = [post.text for post in discord.posts.values() if post.ask is press and post.private]
    assert [LEFT in copy and "may not have seen" in copy for copy in copies] == ([] if may_read else [True])


@pytest.mark.parametrize("carried_out", [False, True])
@pytest.mark.parametrize("status", [DROPPED, 502])
async def test_a_private_follow_up_that_is_sent_again_says_so_once(discord, bot, hasty, status, carried_out):
    ask = discord.command(new_id(), "roll", expression="1d6", save="Luck")
    discord.fail("POST /webhooks", status, carried_out=carried_out)
    discord.fail("POST /webhooks", status)
    await discord.send(ask)
    await until(lambda: not bot.dispatcher._open)
    copies = [post.text for post in discord.posts.values() if post.ask is ask and post.private]
    assert [copy.count("see this answer twice") for copy in copies] == ([0, 1] if carried_out else [1])
    assert all("Luck" in copy for copy in copies)


async def test_a_stop_puts_no_excuse_over_an_answer_that_is_on_its_way(discord, bot):
    ask = discord.command(await start(discord), "encounter export")
    release = discord.hold("upload")
    await discord.deliver(ask)
    await until(lambda: any(path.startswith("PATCH /webhooks") for path in discord.paths))
    await bot.dispatcher.close(0)
    await until(lambda: not bot.dispatcher._open)
    release.set()
    assert sum(path.startswith("PATCH /webhooks") for path in discord.paths) == 1


async def test_a_refused_press_leaves_its_message_alone(discord, bot, spending):
    prompt = discord.posts[(await bot.post(new_id(), spending)).id]
    assert (await discord.send(discord.press(prompt, "Strike"))).refused and prompt.edits == 0


async def test_a_refusal_carries_the_buttons_that_a_cog_offers(discord, bot):
    async def offer(request, command, refusal):
        return [[Button(f"Look for {command.target}", "look")]]

    bot.dispatcher.offers[:] = [offer]
    answer = await discord.send(attack(discord, await start(discord), "Nobody"))
    assert answer.refused and answer.body["components"][0]["components"][0]["label"] == "Look for Target"


async def test_a_picture_follows_its_message_and_an_overtaken_one_is_not_drawn(discord, connect, sqlite_url):
    bot, drawn, edits = await connect(sqlite_url), [], []

    async def edit(**keywords):
        edits.append(keywords)

    for name in ("old", "new"):
        picture = Picture(f"{name}.png", f"The {name} line", partial(lambda name: drawn.append(name) or b"PNG", name))
        bot.pictures.attach(1, new_id(), Message([Embed("First"), Embed("Last")], picture=picture), edit)
    assert not drawn
    await until(lambda: edits)
    (sent,) = edits
    assert drawn == ["new"] and "view" not in sent
    assert [embed.image.url for embed in sent["embeds"]] == [None, "attachment://new.png"]
    assert [(file.filename, file.description) for file in sent["attachments"]] == [("new.png", "The new line")]
