"""Two people who move the fight on at the same moment."""

import asyncio

import pytest

from rules.engine import legality
from rules.registry import read_only
from tests.standin import ANN, GM, new_id


@pytest.mark.parametrize("senders", [(ANN, GM), (GM, ANN)])
async def test_a_players_and_the_gms_next_sent_together_end_one_turn(discord, connect, sqlite_url, senders):
    bot, channel = await connect(sqlite_url), new_id()
    await discord.do(channel, "encounter start", system="dawn-of-legends")
    await discord.do(channel, "join", user=ANN, character="Bear")
    await discord.do(channel, "npc add", template="Bandit", count=2)
    await discord.do(channel, "next", dice="18 10 3")
    answers = await asyncio.gather(*(discord.send(discord.command(channel, "next", user)) for user in senders))
    assert sorted(answer.refused for answer in answers) == [False, True]
    fight = read_only((await bot.referee.read(channel)).encounter)
    assert [fighter.name for fighter in legality.waited_for(fight)] == ["Bandit 1"]
