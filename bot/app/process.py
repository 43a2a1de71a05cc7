"""Running the bot against Discord: logging, signals, and plain words for what keeps it from starting."""

import asyncio
import ctypes
import gc
import logging
import os
import platform
import signal
import sys
import threading
from contextlib import suppress
from urllib.parse import quote

import discord

from bot.app.client import Passado
from bot.app.settings import BadSetting, Settings, Unreachable
from bot.gateway.faults import NETWORK_FAULTS
from bot.gateway.registration import Rejected
from bot.storage.urls import async_url
from rules.core.words import msg, tr

LAST_MOMENT = 4.3  # seconds after a signal; the promise is 5
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from malloc.h
BAD_TOKEN = msg("Discord rejected DISCORD_TOKEN: copy a fresh one from the Developer Portal's Bot page.")
_CLOSE_CODES = {
    4004: BAD_TOKEN,
    4010: msg("Discord rejected the shards: check SHARD_COUNT and SHARD_IDS."),
    4011: msg("Discord wants more shards for this many servers: raise SHARD_COUNT, or leave it out."),
}


class Redacting(logging.Formatter):
    """Keeps secrets out of the log, tracebacks included."""

    def __init__(self, secrets: list[str]) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")
        self._secrets = [secret for secret in secrets if secret]

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    url = async_url(settings.database_url)
    password = url.password or str(url.query.get("password", ""))
    handler.setFormatter(
        Redacting([settings.token, password, quote(password, safe=""), str(url.query.get("sslpassword", ""))])
    )
    logging.basicConfig(level=settings.log_level, handlers=[handler], force=True)
    for chatty in ("alembic", "aiosqlite", "sqlalchemy"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # Passado has no voice


def stop_on_signal() -> asyncio.Event:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


async def serve(settings: Settings) -> None:
    _keep_the_heap_small()
    stopped = asyncio.create_task(stop_on_signal().wait())
    bot = Passado(settings, paced=True)
    running = asyncio.create_task(_connect(bot, settings.token))
    try:
        await asyncio.wait([running, stopped], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            running.result()
        else:
            _leave_by(LAST_MOMENT)
    finally:
        await bot.finish()
        running.cancel()
        for closing in (bot.close(), bot.database.close()):
            # What was answered is on disk, so neither is worth a late exit. The client can't close before it connects.
            with suppress(TimeoutError, AttributeError):
                await asyncio.wait_for(closing, 0.5)
        await bot.http.close()


def _leave_by(seconds: float) -> None:
    """A silent database or a busy thread can't be cancelled. Storage is built to lose nothing to a sudden end."""
    timer = threading.Timer(seconds, os._exit, [0])
    timer.daemon = True
    timer.start()


def _keep_the_heap_small() -> None:
    """glibc would give each thread a heap, and keep the room of every file and picture in it: 30 MB in all."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 300_000)  # above the buffer that asyncio makes for each read


def _shorten_pauses() -> None:
    """Whatever holds the interpreter holds up every channel."""
    gc.freeze()  # what is loaded by now stays for good, so no collection need look at it
    # With fewer, reading one large file sets off many full collections; with more, old interactions pile up.
    gc.set_threshold(20_000, 5, 3)
    sys.setswitchinterval(0.0001)  # how soon a busy thread gives way, which an action needs dozens of times


def unreachable(fault: BaseException) -> str:
    return tr("Discord can't be reached ({reason}): check the network.", reason=str(fault) or type(fault).__name__)


async def _connect(bot: Passado, token: str) -> None:
    try:
        await bot.login(token)
        print(
            tr(
                "Passado is logged in as {bot}. Invite it to a server with:\n{link}", bot=str(bot.user), link=bot.invite
            ),
            flush=True,
        )
        _shorten_pauses()
        await bot.connect()
    except discord.LoginFailure:
        raise BadSetting(BAD_TOKEN) from None
    except Rejected as rejected:
        raise BadSetting(str(rejected)) from None
    except discord.ConnectionClosed as closed:
        if closed.code in _CLOSE_CODES:
            raise BadSetting(_CLOSE_CODES[closed.code]) from None
        raise Unreachable(tr("Discord closed the connection for good, with code {code}.", code=closed.code)) from None
    except (*NETWORK_FAULTS, discord.GatewayNotFound) as fault:
        raise Unreachable(unreachable(fault)) from None
