"""Only work that is known to be small is done on the event loop."""

import gc
import threading

import pytest
from msgspec.structs import replace

from bot.fights import offload, referee
from bot.fights.record import Outcome, Record
from bot.fights.workload import is_small_answer, is_small_command
from bot.gateway import dispatcher
from rules.core.dice import Dice
from rules.core.effects import Effect
from rules.core.events import Did
from rules.core.place import Place
from rules.core.state import Intent
from rules.engine import commands as c
from rules.engine.campaign import lifecycle
from rules.engine.decide import decide
from rules.registry import read_only
from rules.sheets.character import from_document
from tests.bot.duels import POST, SYSTEM, attack, start
from tests.standin import GM

ATTACK = c.Play(Intent("attack"), "Post 1", "Post 2")
POISON = {"poison": Effect(drain="1d6")}


@pytest.fixture(autouse=True)
def trusting(monkeypatch):
    monkeypatch.setattr(offload, "_wary_until", 0.0)
    monkeypatch.setattr(offload, "SMALL", 60)


def posts(**keys):
    encounter, _ = lifecycle.start(SYSTEM, GM)
    return decide(encounter, c.Caller(GM, "gm"), c.AddNpc(from_document(SYSTEM, POST | keys), count=3), Dice())[0]


def with_last(**fields):
    encounter = posts()
    encounter.fighters[3] = replace(encounter.fighters[3], **fields)
    return encounter


def outcome(encounter, events=1):
    return Outcome("action", Record(1, encounter=encounter), (Did(None, "pass"),) * events, (), read_only(encounter))


@pytest.mark.parametrize(
    ("command", "small"),
    [
        (ATTACK, True),
        (replace(ATTACK, fighter=None), True),
        (c.Next(), True),
        (replace(ATTACK, fighter="Post*"), False),
        (replace(ATTACK, fighter=None, together=True), False),
        (c.Play(Intent("use", choice="storm"), "Post 1"), False),
        (c.ResolveAll(), False),
        (c.ChangePool("*", 1), False),
    ],
)
def test_a_small_command_is_one_fighters_action_or_a_next(command, small):
    assert is_small_command(posts(), command) is small


@pytest.mark.parametrize(
    "make",
    [
        lambda: with_last(autopilot=True),
        lambda: with_last(queued=Intent("attack", 1)),
        lambda: with_last(effects=POISON),
        lambda: replace(posts(), effects=POISON),
        lambda: replace(posts(), places=(Place(name="ford", start=0, end=1),)),
        lambda: posts(abilities=[{"name": f"storm {n}".ljust(40, "s"), "damage": "9d6"} for n in range(20)]),
    ],
    ids=["autopilot", "a queued action", "a drain", "the scene's drain", "a place", "a long sheet"],
)
def test_nothing_is_small_where_one_command_can_set_off_much(make):
    encounter = make()
    assert not is_small_command(encounter, ATTACK) and not is_small_command(encounter, c.Next())
    assert not is_small_answer(outcome(encounter))


def test_the_answer_to_many_events_is_not_small():
    assert is_small_answer(outcome(posts())) and not is_small_answer(outcome(posts(), events=100))


async def test_a_plain_attack_is_decided_and_worded_without_a_thread(discord, bot, monkeypatch):
    channel, threads = await start(discord), []

    def noted(work):
        return lambda *args: threads.append(threading.current_thread()) or work(*args)

    monkeypatch.setattr(referee, "decide", noted(referee.decide))
    monkeypatch.setattr(dispatcher, "answer", noted(dispatcher.answer))
    assert "1999/2000" in (await discord.send(attack(discord, channel))).text
    assert threads == [threading.main_thread()] * 2


async def test_once_small_work_has_proved_slow_it_goes_to_threads(monkeypatch):
    monkeypatch.setattr(offload, "SMALL", 0)
    monkeypatch.setattr(offload, "_PENALTY", 1e9)
    assert await offload.off_loop_unless(False, threading.current_thread) is not threading.main_thread()
    assert await offload.off_loop_unless(True, sum, range(2_000_000))
    assert await offload.off_loop_unless(True, threading.current_thread) is not threading.main_thread()


async def test_no_collection_counts_against_small_work():
    assert await offload.off_loop_unless(True, gc.isenabled) is False
    with pytest.raises(ZeroDivisionError):
        await offload.off_loop_unless(True, divmod, 1, 0)
    assert gc.isenabled()
