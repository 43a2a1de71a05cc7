"""The Discord client, and the parts that it holds together."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

import discord
from discord.ext import commands

from bot.desk import Desk
from bot.referee import Referee
from bot.settings import Settings
from bot.simulations import TIME_LIMIT, Simulations
from bot.storage.database import Database
from bot.storage.journal import Journal
from bot.storage.shelf import Shelves
from bot.trackers import DELAY, Trackers
from rules.dice import Dice

COGS = ("encounter", "roster", "play", "fighter", "character", "reference", "foresight", "buttons")
PERMISSIONS = 2252074691709952  # see, post, embed and attach, in threads too; read history; pin


class Passado(commands.AutoShardedBot):
    def __init__(
        self,
        settings: Settings,
        *,
        tracker_delay: float = DELAY,
        simulation_limit: float = TIME_LIMIT,
        clock: Callable[[], float] = time.time,
        dice: Callable[[], Dice] = Dice,
    ) -> None:
        shards: dict[str, Any] = {"shard_count": settings.shard_count, "shard_ids": settings.shard_ids}
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **shards,
        )
        self.database = Database(settings.database_url)
        self.shelves = Shelves(self.database)
        self.referee = Referee(Journal(self.database), clock, dice)
        self.desk = Desk(self, self.referee, Trackers(self, self.database, tracker_delay))
        self.simulations = Simulations(simulation_limit)

    @property
    def invite(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=discord.Permissions(PERMISSIONS))

    async def login(self, token: str) -> None:
        await self.database.open()  # first, since a database that can't be used should cost no login
        await super().login(token)

    async def setup_hook(self) -> None:
        for name in COGS:
            await self.load_extension(f"cogs.{name}")
        await self.tree.sync()
        await self.desk.timeouts.start()

    async def finish(self) -> None:
        """Complete what has begun, in under 4 seconds."""
        self.database.stopping = True
        self.simulations.stop()
        await asyncio.gather(self.desk.close(2.5), self.desk.timeouts.stop(2.5))
        await self.desk.trackers.flush(0.7)
