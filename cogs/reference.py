"""/roll, /rules and /help, which need no fight."""

from collections.abc import Iterable

from discord import app_commands

from bot.app.client import Passado
from bot.fights.referee import ongoing
from bot.gateway.dispatcher import Request
from bot.views import reference
from bot.views.message import Message
from cogs.support.autocomplete import channel_system
from cogs.support.base import Cog, Interaction, options
from rules.analysis import topics
from rules.core import expression as expressions
from rules.core.dice import Dice
from rules.core.system import AnySystem
from rules.registry import SYSTEMS


async def _systems(interaction: Interaction) -> list[AnySystem]:
    system = await channel_system(interaction)
    return [system] if system else list(SYSTEMS.values())


async def _topics(interaction: Interaction, typed: str) -> Iterable[str]:
    return topics.names(await _systems(interaction))


class Reference(Cog):
    @app_commands.command(description="Roll any dice")
    @options(
        expression="As in 3d6, 1d+2, 3 * (1d4 + 1), d20<=14, 3d6 vs 15 or 4d6kh3 for Strength",
        secret="Only you see the roll",
    )
    async def roll(self, interaction: Interaction, expression: str, secret: bool = False) -> None:
        async def throw(request: Request) -> Message:
            parsed = expressions.parse(expression)
            versus = parsed.target is not None and parsed.target.comparison == expressions.VERSUS
            system = await channel_system(interaction) if versus else None
            rolls_over = system is not None and system.checks.rolls_over
            return reference.roll(parsed, expressions.throw(parsed, Dice()), secret, rolls_over)

        await self.handle(interaction, throw)

    @app_commands.command(description="Look up an action, weapon, condition or setting")
    @options(topic=("What to look up", _topics))
    async def rules(self, interaction: Interaction, topic: str) -> None:
        async def look_up(request: Request) -> Message:
            return reference.rules(topics.look_up(await _systems(interaction), topic))

        await self.handle(interaction, look_up)

    @app_commands.command(description="How to start, and what you can do right now")
    async def help(self, interaction: Interaction) -> None:
        async def explain(request: Request) -> Message:
            record = await self.bot.referee.read(request.channel)
            return reference.help_(ongoing(record), record, request.caller)

        await self.handle(interaction, explain)


async def setup(bot: Passado) -> None:
    await bot.add_cog(Reference(bot))
