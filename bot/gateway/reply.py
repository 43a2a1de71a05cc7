"""Answering one interaction: in time, and with the right visibility."""

import asyncio
import logging
from collections.abc import Awaitable

import aiohttp
import discord

from bot.gateway import payloads
from bot.views.message import Message

log = logging.getLogger(__name__)

PATIENCE = 1.8  # seconds before a slow answer is deferred; Discord allows 3, the network included
ALREADY_ACKNOWLEDGED = 40060
UNFIT = (50035, 40005)  # malformed, or too large: a bug of ours, which posting in the channel would not cure
NETWORK_FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)


async def delivered(request: Awaitable[object], what: str) -> bool:
    try:
        await request
    except NETWORK_FAULTS as fault:
        log.warning("Discord did not take %s: %s", what, fault)
        return False
    return True


async def post(client: discord.Client, channel: int, message: Message) -> bool:
    return await delivered(client.get_partial_messageable(channel).send(**payloads.to_send(message)), "a message")


def _turned_down(fault: Exception) -> None:
    if getattr(fault, "code", 0) in UNFIT:
        raise fault  # so that an apology takes the answer's place
    log.warning("Discord did not take an answer: %s", fault)


class Reply:
    def __init__(self, interaction: discord.Interaction, patience: float = PATIENCE) -> None:
        self.interaction = interaction
        self._lock = asyncio.Lock()  # the watchdog and the answer must not both acknowledge
        self._watchdog = asyncio.get_running_loop().call_later(patience, self._wake)
        self._deferring: asyncio.Task[None] | None = None
        self._acknowledged = False

    def close(self) -> None:
        self._watchdog.cancel()

    def _wake(self) -> None:
        self._deferring = asyncio.create_task(self.defer())

    async def defer(self) -> None:
        """Shows "thinking" in private: deferring fixes who sees the answer, which may yet be a refusal or a secret."""
        self.close()
        async with self._lock:
            if not self._acknowledged:
                self._acknowledged = True
                await delivered(self.interaction.response.defer(ephemeral=True, thinking=True), "a deferral")

    async def send(self, message: Message) -> None:
        """Sends the answer; if a public one fails, posts it in the channel. A private one replaces the last."""
        self.close()
        async with self._lock:
            if not await self._answer(message) and not message.private:
                await post(self.interaction.client, self.interaction.channel_id or 0, message)

    async def _answer(self, message: Message) -> bool:
        interaction = self.interaction
        if not self._acknowledged:
            try:
                await interaction.response.send_message(**payloads.to_send(message), ephemeral=message.private)
            except NETWORK_FAULTS as fault:
                _turned_down(fault)
                self._acknowledged = True
                return getattr(fault, "code", 0) == ALREADY_ACKNOWLEDGED and await self._follow_up(message)
            self._acknowledged = True
            return True
        # The private placeholder must be filled before a public message can follow it.
        try:
            await interaction.edit_original_response(**payloads.to_edit(message))
        except NETWORK_FAULTS as fault:
            _turned_down(fault)
            return False
        if message.private or not await self._follow_up(message):
            return message.private
        await delivered(interaction.delete_original_response(), "the removal of a placeholder")
        return True

    async def _follow_up(self, message: Message) -> bool:
        request = self.interaction.followup.send(**payloads.to_send(message), ephemeral=message.private)
        return await delivered(request, "a follow-up")

    async def replace(self, message: Message) -> None:
        """Turn the private message whose button was pressed into this one."""
        self.close()
        async with self._lock:
            pressed = self.interaction.message
            if not self._acknowledged and pressed and pressed.flags.ephemeral:
                await delivered(self.interaction.response.edit_message(**payloads.to_edit(message)), "an edit")
                self._acknowledged = True
                return
        await self.send(message)

    async def form(self, modal: discord.ui.Modal) -> bool:
        """Opens a form. False if it is too late: no form can follow a deferral."""
        self.close()
        async with self._lock:
            if self._acknowledged:
                return False
            self._acknowledged = True
            await delivered(self.interaction.response.send_modal(modal), "a form")
            return True

    async def aside(self, message: Message) -> None:
        """Tries once to send a private note, to an interaction that has probably been answered already."""
        self.close()
        async with self._lock:
            if self._acknowledged:
                await self._answer(message)
            else:
                await delivered(self.interaction.response.send_message(message.content, ephemeral=True), "a note")
