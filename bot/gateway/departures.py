"""Ending the fights of channels that were deleted and servers that the bot has left, which nobody else could."""

import logging
from collections.abc import Iterable
from contextlib import suppress

import discord

from bot.fights.offload import on_behalf_of
from bot.fights.referee import Call, Referee
from bot.gateway.connection import Connection
from bot.gateway.faults import NETWORK_FAULTS, UNKNOWN_CHANNEL, code_of
from bot.gateway.trackers import Trackers
from bot.storage import places
from bot.storage.errors import StorageError
from bot.storage.places import Place
from rules.core.refusal import Refusal
from rules.engine.commands import Caller, End

log = logging.getLogger(__name__)

_DISCORD = Caller(0, "Discord", manages=True)


class Departures:
    """What a failing database keeps it from doing is caught up on when the shard next logs in."""

    def __init__(self, client: Connection, referee: Referee, trackers: Trackers) -> None:
        self._client, self._referee, self._trackers = client, referee, trackers
        self._database = referee.journal.database
        self._unwatched: dict[int, list[Place]] = {}  # by shard

    def listen(self) -> None:
        self._client.add_listener(self._channel_deleted, "on_guild_channel_delete")
        self._client.add_listener(self._thread_deleted, "on_raw_thread_delete")
        self._client.add_listener(self._server_left, "on_guild_remove")
        self._client.add_listener(self._catch_up, "on_shard_ready")

    async def _channel_deleted(self, channel: discord.abc.GuildChannel) -> None:
        with suppress(StorageError):
            await self._end([channel.id, *await places.threads_of(self._database, channel.guild.id, channel.id)])

    async def _thread_deleted(self, event: discord.RawThreadDeleteEvent) -> None:
        with suppress(StorageError):
            await self._end([event.thread_id])

    async def _server_left(self, guild: discord.Guild) -> None:
        known = [channel.id for channel in guild.channels] + [thread.id for thread in guild.threads]
        with suppress(StorageError):
            await self._end(await places.in_guild(self._database, guild.id, known))

    async def before_login(self, shard: int) -> None:
        """Notes the shard's open fights, whose channels may have gone while it was offline."""
        count = self._client.shard_count or 1
        with suppress(StorageError):
            noted = await places.of_application(self._database, self._client.application_id or 0)
            self._unwatched[shard] = [place for place in noted if (place.guild >> 22) % count == shard]

    async def _catch_up(self, shard: int) -> None:
        with suppress(StorageError):
            for place in self._unwatched.pop(shard, ()):
                if await self._is_gone(place):
                    await self._end([place.channel])

    async def _is_gone(self, place: Place) -> bool:
        """Ending a fight can't be undone, so Discord is asked about whatever the gateway has not listed."""
        guild = self._client.get_guild(place.guild)
        if guild and (guild.unavailable or guild.get_channel_or_thread(place.channel)):
            return False
        try:
            await self._client.take_turn()
            await self._client.fetch_channel(place.channel)
        except discord.Forbidden:
            return guild is None
        except (*NETWORK_FAULTS, discord.InvalidData) as fault:
            return code_of(fault) == UNKNOWN_CHANNEL
        return False

    async def _end(self, channels: Iterable[int]) -> None:
        for channel in channels:
            self._trackers.drop(channel)
            with on_behalf_of(channel, channel), suppress(Refusal):  # it may have no open fight
                await self._referee.act(Call(channel, None, _DISCORD, may_post=False), End())
                log.info("Channel %d is gone, so its fight was ended", channel)
