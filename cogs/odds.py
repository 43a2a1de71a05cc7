"""/odds and /simulate, which change nothing."""

import asyncio

from discord import app_commands

from bot.app.client import Passado
from bot.gateway.dispatcher import Request
from bot.views import odds as views
from bot.views.message import Message
from cogs.support import autocomplete
from cogs.support.base import Cog, Interaction, options
from rules.analysis import simulation
from rules.analysis.odds import outlook
from rules.core import limits
from rules.core.state import Intent
from rules.engine import access
from rules.engine.commands import Play
from rules.registry import read_only


class Odds(Cog):
    @app_commands.command(description="What an attack is worth, and its alternatives, in private")
    @options(**autocomplete.attack_options(now=False))
    async def odds(
        self,
        interaction: Interaction,
        target: str,
        weapon: str | None = None,
        maneuver: str | None = None,
        location: str | None = None,
        shots: int | None = None,
        also: str | None = None,
        fighter: str | None = None,
        modifier: int = 0,
    ) -> None:
        intent = Intent("attack", weapon=weapon, maneuver=maneuver, location=location, shots=shots, modifier=modifier)

        async def weigh(request: Request) -> Message:
            fight, _ = await request.fight()
            found = await asyncio.to_thread(outlook, fight, request.caller, Play(intent, fighter, target, also))
            return views.outlook(fight, found)

        await self.handle(interaction, weigh)

    @app_commands.command(description="Play this fight to its end many times on autopilot, in private")
    @options(runs=f"How many times: {simulation.RUNS:,} if left out, and at most {limits.RUNS:,}")
    async def simulate(self, interaction: Interaction, runs: int = simulation.RUNS) -> None:
        async def play_out(request: Request) -> Message:
            fight, _ = await request.fight()
            access.require_open_figures(fight, request.caller, "/simulate")
            simulation.require_runs(runs)
            start, workers = simulation.prepared(fight, access.is_gm(fight, request.caller)), self.bot.simulations
            report = await workers.run(
                request.caller.id,
                fight.system,
                start,
                runs,
                lambda done: request.reply.send(views.progress(done, runs)),
            )
            return views.simulation(read_only(start), report.tally, runs, workers.time_limit, report.chart or b"")

        await self.handle(interaction, play_out)


async def setup(bot: Passado) -> None:
    await bot.add_cog(Odds(bot))
