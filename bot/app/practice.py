"""The practice table: the real bot and a real database, on SimCord's imitation of a Discord channel."""

import os
import sys
import tempfile
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import simcord

from bot.app.client import Passado
from bot.app.process import stop_on_signal
from bot.app.settings import Settings
from bot.fights.referee import open_fight
from bot.gateway.reply import post
from bot.views.message import Message
from rules.core.system import AnySystem
from rules.engine import legality

# SimCord lets the page go on only when the bot is idle, so nothing may take longer than it will wait.
SETTLE, SIMULATION_LIMIT = 25, 15


@asynccontextmanager
async def table(system: AnySystem, port: int | None = None) -> AsyncIterator[str]:
    """Serves a fight that is ready to play, on loopback. Yields the page's address."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(database_url=f"sqlite:///{Path(folder, 'practice.db')}", shard_count=1)
        bot = Passado(settings, tracker_delay=0, simulation_limit=SIMULATION_LIMIT)
        try:
            async with simcord.run(bot, settle_timeout=SETTLE, check_errors=False) as env:
                await env.advance_time(max(0, time.time() - env.now().timestamp()))  # its clock starts in the past
                assert bot.user is not None
                await bot.user.edit(username="Passado")
                guild = env.create_guild("Practice")
                channel = guild.create_text_channel("practice")
                you, friend = (guild.add_member(env.create_user(name)) for name in ("You", "Friend"))
                await _set_up(bot, system, channel, you)
                async with env.preview(channel, viewers=[you, friend], layout="channel", port=port) as preview:
                    yield preview.url
                await bot.finish()
        finally:
            await bot.database.close()


async def _set_up(bot: Passado, system: AnySystem, channel: simcord.ChannelHandle, you: simcord.MemberActor) -> None:
    practice = system.ready_made.practice
    await you.slash(channel, "encounter start", system=system.key, name=practice.name, distance=practice.distance)
    await you.slash(channel, "join", character=practice.player)
    for enemy in practice.enemies:
        await you.slash(channel, "npc add", template=enemy)
    await you.slash(channel, "next")
    await you.slash(channel, "orders", fighter="enemies", autopilot=True)
    fight = open_fight(await bot.referee.read(channel.id))
    if not any(fighter.owner for fighter in legality.waited_for(fight)):
        await you.slash(channel, "next")
    hint = (
        f"👋 You are the GM and play the **{practice.player}**; the enemies play themselves. "
        f"Tap a button above, or type `/attack` and pick a target. `/help` says what else you can do."
    )
    await post(bot, channel.id, Message(content=hint, private=False))


async def serve(system: AnySystem, port: int | None, browser: bool) -> None:
    stop = stop_on_signal()
    async with table(system, port) as url:
        print(f"The practice table is ready, with a fight of {system.title}:\n\n  {url}\n")
        print("Tap a button there, or type /attack and pick a target. Ctrl+C closes the table.", flush=True)
        # Without a screen, the only browser would be one that takes over the terminal.
        if browser and (sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}):
            webbrowser.open(url)
        await stop.wait()
