"""A bot as a process of its own, connected to the stand-in."""

import asyncio
import os
import sys
from pathlib import Path

from tests.standin import PATIENCE, Discord, new_id, until

CHECKOUT = Path(__file__).resolve().parents[2]
TOKEN = "only.for.the-stand-in"
SETTINGS = ("DISCORD_TOKEN", "DATABASE_URL", "SHARD_COUNT", "SHARD_IDS", "LOG_LEVEL")


def environment(**settings: str) -> dict[str, str]:
    """This checkout's code, and none of the settings or proxies of whoever runs it."""
    kept = {key: value for key, value in os.environ.items() if key not in SETTINGS and "proxy" not in key.lower()}
    return kept | {"PYTHONPATH": str(CHECKOUT)} | settings


class Hosted:
    process: asyncio.subprocess.Process

    def __init__(self, discord: Discord, folder: Path, module: str = "bot", **settings: str) -> None:
        self.discord, self._folder, self._module = discord, folder, module
        self._settings = {"DISCORD_TOKEN": TOKEN} | settings
        self._shard = int(settings.get("SHARD_IDS", 0))
        self._log = folder / f"{new_id()}.log"

    async def __aenter__(self) -> "Hosted":
        await self.spawn()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.kill()

    @property
    def log(self) -> str:
        return self._log.read_text()

    async def spawn(self) -> None:
        self.discord.shards.pop(self._shard, None)
        launch = [sys.executable, "-m", "tests.bot.launch", self.discord.url, self.discord.gateway, self._module]
        with self._log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                *launch, cwd=self._folder, env=environment(**self._settings), stdout=log, stderr=log
            )

    async def ready(self) -> None:
        await until(lambda: self._shard in self.discord.shards or self.process.returncode is not None)
        assert self.process.returncode is None, self.log

    async def status(self) -> int:
        return await asyncio.wait_for(self.process.wait(), PATIENCE)

    async def stop(self) -> int:
        self.process.terminate()
        return await self.status()

    async def kill(self) -> None:
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()
