"""Answering one interaction: in time, once, and with the right visibility."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from enum import Enum, auto
from functools import partial

import discord
from msgspec.structs import replace

from bot.gateway import payloads, permissions
from bot.gateway.connection import Connection
from bot.gateway.faults import (
    ALREADY_ACKNOWLEDGED,
    MALFORMED,
    NETWORK_FAULTS,
    TRIES,
    code_of,
    delivered,
    may_have_arrived,
    retried,
)
from bot.gateway.pictures import Edit
from bot.views.kit.message import Message, Row
from bot.views.narration import faults
from rules.core.words import language, speaking

log = logging.getLogger(__name__)

PATIENCE = 1.8  # seconds before a slow answer is deferred; Discord allows 3, the network included
_SETTLING = 1.0  # seconds after a follow-up has broken off, by which it is in the channel if it arrived


class _Original(Enum):
    """What the interaction's first response was. Discord lets it be edited, but never made public or private."""

    NONE = auto()
    PRIVATE = auto()  # a private answer, or the placeholder for one
    PLACEHOLDER = auto()  # for a public answer
    PRESSED = auto()  # the message whose button was pressed
    FINAL = auto()  # a public answer or a form, which further messages can only follow


async def post(client: Connection, channel: int, message: Message) -> bool:
    """Posts in a channel, and says whether Discord took it."""
    return await delivered(client.post(channel, message), "a message")


def _turned_down(fault: Exception) -> None:
    if code_of(fault) == MALFORMED:
        raise fault  # so that an apology takes the answer's place
    log.warning("Discord did not take an answer: %s", fault)


class Reply:
    def __init__(self, interaction: discord.Interaction[Connection], patience: float = PATIENCE) -> None:
        self.interaction, self._client = interaction, interaction.client
        self._lock = asyncio.Lock()  # the watchdog and the answer must not both acknowledge
        self._watchdog = asyncio.get_running_loop().call_later(patience, self._wake)
        self._deferring: asyncio.Task[None] | None = None
        self._original = _Original.NONE
        self._original_id = 0
        self._parcel: payloads.Parcel | None = None
        self._private_follow_up = 0  # its id
        self._channel = interaction.channel_id or 0
        self.public_language = ""  # the channel's, once it is known
        self.is_answering = False  # more than a deferral is under way, or has been sent
        self.sent = 0  # the id of the newest message that it has sent
        self.made_private = 0  # the id of a public answer that Discord has shown to its caller alone

    def close(self) -> None:
        self._watchdog.cancel()

    def _wake(self) -> None:
        self._deferring = asyncio.create_task(self.defer())

    async def defer(self) -> None:
        """Acknowledges in a way that leaves every answer open, since it may yet be a refusal or a secret."""
        self.close()
        async with self._lock:
            if self._original is _Original.NONE:
                pressed = self.interaction.type is discord.InteractionType.component
                await self._defer(_Original.PRESSED if pressed else _Original.PRIVATE)

    def expect(self, message: Message) -> None:
        """Gets ready to send this very message, while there is time to spare."""
        self._parcel = payloads.Parcel(message)

    async def send(self, message: Message) -> None:
        """Sends the answer; if a public one fails, posts it in the channel. A private one replaces the last."""
        self.close()
        self.is_answering = True
        async with self._lock:
            if not await self._answer(self._client.mentions.linked(message)):
                await self.post(message)

    async def follow_up(self, message: Message) -> None:
        """Sends a further message after the answer."""
        async with self._lock:
            if not await self._follow_up(self._client.mentions.linked(message)):
                await self.post(message)

    async def reword(self, message: Message) -> None:
        """Rewrites the answer that was `made_private`."""
        async with self._lock:
            message = replace(self._client.mentions.linked(message), private=True)
            await self._edit(message, 0 if self.made_private == self._original_id else self.made_private)

    async def replace(self, message: Message) -> None:
        """Turns the private message whose button was pressed into this one. Under a public one, it is sent."""
        pressed = self.interaction.message
        if not (pressed and pressed.flags.ephemeral and await self.update(message)):
            await self.send(message)

    async def update(self, new: Message | Sequence[Row]) -> bool:
        """Answers a press by changing the pressed message: all of it, or only its rows. More can be sent after."""
        pressed = self.interaction.message
        if pressed and isinstance(new, Message):
            await self._client.pictures.make_way(pressed.id, self.interaction.id)  # while the watchdog still runs
        self.close()
        async with self._lock:
            if pressed is None or self._original not in (_Original.NONE, _Original.PRESSED):
                return False
            if not isinstance(new, Message):
                return await self._update(partial(payloads.with_rows, new))
            message, self.is_answering = self._client.mentions.linked(new), True
            if message.files and self._original is _Original.NONE:
                await self._defer(_Original.PRESSED)
            if self._original is _Original.PRESSED:
                return await self._edit(message)
            if not await self._update(partial(payloads.to_edit, message)):
                return False
            self._illustrate(message, pressed.id, self.interaction.edit_original_response)
            return True

    async def form(self, modal: discord.ui.Modal) -> bool:
        """Opens a form. False if it is too late: no form can follow a deferral."""
        self.close()
        async with self._lock:
            if self._original is not _Original.NONE:
                return False
            self._original = _Original.FINAL
            await delivered(retried(lambda: self.interaction.response.send_modal(modal)), "a form")
            return True

    async def aside(self, message: Message) -> None:
        """Tries once to send a private note, to an interaction that has probably been answered already."""
        self.close()
        async with self._lock:
            if self._original is _Original.NONE:
                await delivered(self.interaction.response.send_message(message.content, ephemeral=True), "a note")
            else:
                await self._answer(message)

    async def _defer(self, original: _Original) -> None:
        self._original = original
        private, thinking = original is _Original.PRIVATE, original is not _Original.PRESSED
        await delivered(
            retried(partial(self.interaction.response.defer, ephemeral=private, thinking=thinking)), "a deferral"
        )

    async def _answer(self, message: Message) -> bool:
        if self._original is _Original.NONE:
            if not message.files:
                return await self._respond(message)
            # An upload may take longer than the 3 seconds that a first response has.
            await self._defer(_Original.PRIVATE if message.private else _Original.PLACEHOLDER)
        if self._original is _Original.PRIVATE and not message.private:
            return await self._answer_in_public(message)
        if self._original is _Original.PLACEHOLDER and message.private:
            await self._withdraw()
        if self._original in (_Original.PRIVATE, _Original.PLACEHOLDER):
            return await self._fill(message)
        if message.private and self._private_follow_up:
            return await self._edit(message, self._private_follow_up)
        return await self._follow_up(message)

    async def _respond(self, message: Message) -> bool:
        """Sends a message that has no file as the first response."""
        respond = self.interaction.response.send_message
        parcel, self._parcel = self._parcel, None
        if parcel is None or parcel.message is not message:
            parcel = payloads.Parcel(message)
        try:
            receipt = await retried(partial(respond, **parcel.keywords, ephemeral=message.private))
            parcel.done()
            self.sent = self._original_id = receipt.message_id or 0
            if receipt.is_ephemeral() and not message.private:
                self.made_private = self.sent
        except NETWORK_FAULTS as fault:
            _turned_down(fault)
            self._original = _Original.FINAL
            if code_of(fault) != ALREADY_ACKNOWLEDGED:
                return False
            if not await self._shown_already(message):
                return await self._follow_up(message)
        self._original = _Original.PRIVATE if message.private else _Original.FINAL
        self._illustrate(message, self._original_id, self.interaction.edit_original_response)
        return True

    async def _shown_already(self, message: Message) -> bool:
        """Whether the first response is this message: a try that seemed to fail may have arrived."""
        try:
            original = await retried(self.interaction.original_response)
        except NETWORK_FAULTS:
            return False
        self._original_id = original.id
        if original.flags.loading:
            return False
        if original.flags.ephemeral and not message.private and permissions.is_absent(self.interaction):
            self.made_private = original.id
            return True
        return original.flags.ephemeral == message.private

    async def _update(self, keywords: Callable[[], payloads.Keywords]) -> bool:
        interaction = self.interaction
        first = self._original is _Original.NONE
        edit: Edit = interaction.response.edit_message if first else interaction.edit_original_response
        try:
            await retried(lambda: edit(**keywords()))
        except NETWORK_FAULTS as fault:
            _turned_down(fault)
            self._original = _Original.PRESSED
            return code_of(fault) == ALREADY_ACKNOWLEDGED
        self._original = _Original.PRESSED
        return True

    async def _fill(self, message: Message) -> bool:
        """Makes the first response into the message."""
        if await self._edit(message):
            if not message.private:
                self._original = _Original.FINAL
            return True
        if not message.private:
            await self._withdraw()
        return False

    async def _answer_in_public(self, message: Message) -> bool:
        # A follow-up to an empty placeholder would take its place, and be private too.
        filler = Message(embeds=message.embeds, content=message.content)
        if not await self._edit(filler):
            return False
        if not await self._follow_up(message):
            return False
        await self._withdraw()
        return True

    async def _withdraw(self) -> None:
        self._original = _Original.FINAL
        await delivered(self.interaction.delete_original_response(), "the removal of a placeholder")

    async def _edit(self, message: Message, follow_up: int = 0) -> bool:
        """Rewrites the follow-up of that id, or else the first response."""
        edit: Callable[..., Awaitable[discord.Message]] = self.interaction.edit_original_response
        if follow_up:
            edit = partial(self.interaction.followup.edit_message, follow_up)

        async def send(message: Message) -> None:
            edited = await retried(lambda: edit(**payloads.to_edit(message)))
            if not follow_up:
                self._original_id = edited.id
            self._illustrate(message, edited.id, edit)

        await self._client.pictures.make_way(follow_up or self._original_id, self.interaction.id)
        try:
            await self._upload(message, send)
        except NETWORK_FAULTS as fault:
            _turned_down(fault)
            return False
        return True

    async def _upload(self, message: Message, send: Callable[[Message], Awaitable[None]]) -> None:
        with self._speaking(message):
            await self._client.upload(self._channel, message, send)

    def _speaking(self, message: Message) -> speaking:
        """For a warning that is added to the message, such as that its file was refused."""
        return speaking(language() if message.private else self.public_language or language())

    async def _follow_up(self, message: Message) -> bool:
        """Discord can't be told to keep one copy of a follow-up, so a public one is looked for before a second try.

        A private one can't be looked for, and may hold what is shown nowhere else. Its second try says what it is.
        """
        attempt = message
        for _ in range(TRIES):
            try:
                await self._upload(attempt, self._send_follow_up)
            except NETWORK_FAULTS as fault:
                _turned_down(fault)
                if isinstance(fault, discord.HTTPException) and fault.status < 500:
                    return False
                doubtful = may_have_arrived(fault)
            else:
                return True
            await asyncio.sleep(_SETTLING)
            if doubtful and message.private:
                attempt = faults.perhaps_seen(message)
            elif doubtful and await self._settled(message):
                return True
        return False

    async def _send_follow_up(self, message: Message) -> None:
        sent = await self.interaction.followup.send(**payloads.to_send(message), ephemeral=message.private, wait=True)
        if sent.flags.ephemeral and not message.private:
            self.made_private = sent.id
        self._followed_up(message, sent.id)

    def _followed_up(self, message: Message, sent: int) -> None:
        self.sent = sent
        if message.private:
            self._private_follow_up = sent
        self._illustrate(message, sent, partial(self.interaction.followup.edit_message, sent))

    async def _settled(self, message: Message) -> bool:
        """False if the follow-up is not in the channel. Where the bot can't look, its caller gets a private copy."""
        if permissions.may_read(self.interaction):
            try:
                found = await self._client.paced(self._newer_answer)
            except NETWORK_FAULTS as fault:
                log.info("Channel %d could not be read: %s", self._channel, fault)
            else:
                if found:
                    self._followed_up(message, found)
                return bool(found)
        await self._follow_up(faults.perhaps_unseen(message))
        return True

    async def _newer_answer(self) -> int:
        """The id of an answer to this interaction that is in the channel and has not been heard of, or 0."""
        async for message in self._client.get_partial_messageable(self._channel).history(limit=50):
            origin = message.interaction_metadata
            if origin and origin.id == self.interaction.id and message.id > max(self.sent, self._original_id):
                return message.id
        return 0

    async def post(self, message: Message) -> None:
        """Posts a public message in the channel, apart from the interaction, if the bot may."""
        channel = self.interaction.channel_id
        if channel and not message.private and permissions.may_post(self.interaction):
            with self._speaking(message):
                await post(self._client, channel, message)

    def _illustrate(self, message: Message, sent: int, edit: Edit) -> None:
        if not (message.picture and permissions.may_attach(self.interaction)):
            return
        if not self._client.pictures.is_overtaken(sent, self.interaction.id):
            place = self.interaction.user.id if message.private else self._channel or self.interaction.id
            self._client.illustrate(self._channel, place, sent, message, edit)
