"""The Discord client, and the parts that it holds together."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from typing import Any

import discord

from bot.app.settings import Settings
from bot.fights.journal import Journal
from bot.fights.referee import Referee
from bot.gateway import pictures
from bot.gateway.connection import Connection, global_pace
from bot.gateway.departures import Departures
from bot.gateway.dispatcher import Dispatcher, Interaction
from bot.gateway.registration import Registration
from bot.gateway.router import Router
from bot.gateway.trackers import DELAY, Trackers
from bot.simulation.pool import TIME_LIMIT, Simulations
from bot.storage import logins
from bot.storage.database import Database
from bot.storage.errors import StorageError
from bot.storage.shelf import Shelves
from rules.core.dice import Dice

PERMISSIONS = 2252074691709952  # see, post, embed and attach, in threads too; read history; pin
ROOMS = ("play", "fighters", "campaign", "reference")  # the folders of cogs
LOGIN_GAP = 5.5  # seconds; Discord takes one login in 5
_LONGEST_WAIT = 150  # for a turn to log in; discord.py gives a shard 180 seconds


class Passado(Connection):
    def __init__(
        self,
        settings: Settings,
        *,
        tracker_delay: float = DELAY,
        simulation_limit: float = TIME_LIMIT,
        clock: Callable[[], float] = time.time,
        dice: Callable[[], Dice] = Dice,
        paced: bool = False,
    ) -> None:
        shards: dict[str, Any] = {"shard_count": settings.shard_count, "shard_ids": settings.shard_ids}
        super().__init__(
            pace=global_pace(settings.share) if paced else None,
            picture_delay=min(tracker_delay, pictures.DELAY),
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **shards,
        )
        self.database = Database(settings.database_url)
        self.shelves = Shelves(self.database)
        self.referee = Referee(Journal(self.database), clock, dice)
        self.dispatcher = Dispatcher(self, self.referee, Trackers(self, self.referee, tracker_delay))
        self.router = Router()
        self.simulations = Simulations(simulation_limit)
        self._departures = Departures(self, self.referee, self.dispatcher.trackers)
        self._registration = Registration(self)
        self._has_peers = settings.share < 1

    @property
    def invite(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=discord.Permissions(PERMISSIONS))

    async def login(self, token: str) -> None:
        await self.database.open()  # first, since a database that can't be used should cost no login
        await super().login(token)

    async def setup_hook(self) -> None:
        for room in ROOMS:
            for cog in files(f"cogs.{room}").iterdir():
                if cog.name.endswith(".py") and not cog.name.startswith("_"):
                    await self.load_extension(f"cogs.{room}.{cog.name.removesuffix('.py')}")
        self._departures.listen()
        await self._registration.start()
        await self.dispatcher.timeouts.start()

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.custom_id:
            await self.dispatcher.receive(interaction, self.router.route)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Has the shard wait its turn to log in, among those of all processes."""
        await self._departures.before_login(shard_id or 0)
        if self._has_peers:
            with suppress(StorageError):
                turn = await logins.book(self.database, time.time(), LOGIN_GAP)
                return await asyncio.sleep(min(turn - time.time(), _LONGEST_WAIT))
        return await super().before_identify_hook(shard_id, initial=initial)

    async def finish(self) -> None:
        """Complete what has begun, in under 4 seconds."""
        self.database.stopping = True
        self.simulations.stop()
        self._registration.stop()
        await asyncio.gather(self.dispatcher.close(2.5), self.dispatcher.timeouts.stop(2.5))
        self.pictures.stop()
        await self.dispatcher.trackers.flush(0.7)
