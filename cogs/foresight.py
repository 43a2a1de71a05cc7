"""/odds and /simulate, which change nothing."""

import asyncio

from discord import app_commands

from bot.client import Passado
from bot.desk import Visit
from bot.views import odds as views
from bot.views.message import Message
from cogs import sources
from cogs.base import Cog, Interaction, options
from rules import access, limits, simulation
from rules.commands import Play
from rules.odds import outlook
from rules.registry import reading
from rules.state import Intent


class Foresight(Cog):
    @app_commands.command(description="What an attack is worth, and its alternatives, in private")
    @options(**sources.attack_options(now=False))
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

        async def weigh(visit: Visit) -> Message:
            fight, _ = await visit.fight()
            found = await asyncio.to_thread(outlook, fight, visit.caller, Play(intent, fighter, target, also))
            return views.outlook(fight, found)

        await self.handle(interaction, weigh)

    @app_commands.command(description="Play this fight to its end many times on autopilot, in private")
    @options(runs=f"How many times: {simulation.RUNS:,} if left out, and at most {limits.RUNS:,}")
    async def simulate(self, interaction: Interaction, runs: int = simulation.RUNS) -> None:
        async def play_out(visit: Visit) -> Message:
            fight, _ = await visit.fight()
            access.require_open_figures(fight, visit.caller, "/simulate")
            simulation.require_runs(runs)
            start, workers = simulation.prepared(fight, access.is_gm(fight, visit.caller)), self.bot.simulations
            report = await workers.run(
                visit.caller.id, fight.system, start, runs, lambda done: visit.reply.send(views.progress(done, runs))
            )
            return views.simulation(reading(start), report.tally, runs, workers.time_limit, report.chart or b"")

        await self.handle(interaction, play_out)


async def setup(bot: Passado) -> None:
    await bot.add_cog(Foresight(bot))
