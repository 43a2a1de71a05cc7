"""/roll, /rules and /help, which need no fight."""

from collections.abc import Iterable

from discord import app_commands

from bot.client import Passado
from bot.desk import Visit
from bot.referee import ongoing
from bot.views import reference
from bot.views.message import Message
from cogs.base import Cog, Interaction, options
from cogs.sources import channel_system
from rules import expression as expressions
from rules import topics
from rules.dice import Dice
from rules.registry import SYSTEMS
from rules.system import AnySystem


async def _systems(interaction: Interaction) -> list[AnySystem]:
    system = await channel_system(interaction)
    return [system] if system else list(SYSTEMS.values())


async def _topics(interaction: Interaction, typed: str) -> Iterable[str]:
    return topics.names(await _systems(interaction))


class Reference(Cog):
    @app_commands.command(description="Roll any dice")
    @options(expression="As in 3d6, d20, 1d+2, 2d(2) cut or 4d6kh3 for Strength", secret="Only you see the roll")
    async def roll(self, interaction: Interaction, expression: str, secret: bool = False) -> None:
        async def throw(visit: Visit) -> Message:
            parsed = expressions.parse(expression)
            return reference.roll(parsed, expressions.throw(parsed, Dice()), secret)

        await self.handle(interaction, throw)

    @app_commands.command(description="Look up an action, weapon, condition or setting")
    @options(topic=("What to look up", _topics))
    async def rules(self, interaction: Interaction, topic: str) -> None:
        async def look_up(visit: Visit) -> Message:
            return reference.rules(topics.look_up(await _systems(interaction), topic))

        await self.handle(interaction, look_up)

    @app_commands.command(description="How to start, and what you can do right now")
    async def help(self, interaction: Interaction) -> None:
        async def explain(visit: Visit) -> Message:
            record = await self.bot.referee.read(visit.channel)
            return reference.help_(ongoing(record), record, visit.caller)

        await self.handle(interaction, explain)


async def setup(bot: Passado) -> None:
    await bot.add_cog(Reference(bot))
