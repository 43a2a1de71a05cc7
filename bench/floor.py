"""What any bot must spend on an action that outlives a crash: one durable row, and one embed."""

import os
import sqlite3

import discord
from discord import app_commands


class Floor(discord.Client):
    def __init__(self) -> None:
        super().__init__(intents=discord.Intents(guilds=True), max_messages=None)
        self.store = sqlite3.connect("floor.db", isolation_level=None)
        for statement in ("PRAGMA journal_mode=WAL", "PRAGMA synchronous=FULL", "CREATE TABLE blows (told TEXT)"):
            self.store.execute(statement)

        @app_commands.CommandTree(self).command()
        async def attack(interaction: discord.Interaction, target: str, fighter: str, dice: str) -> None:
            told = f"{fighter} rolls {dice} against {target}.".ljust(300, ".")
            self.store.execute("INSERT INTO blows VALUES (:told)", {"told": told})
            await interaction.response.send_message(embed=discord.Embed(description=told))


if __name__ == "__main__":
    Floor().run(os.environ["DISCORD_TOKEN"], log_handler=None)
