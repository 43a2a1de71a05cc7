"""docs/commands.md keeps up with the bot."""

import re
from pathlib import Path

from rules.book import COMMON

PAGE = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")


async def test_the_tables_list_each_command_with_its_options(server):
    registered = [
        " ".join(
            [each.qualified_name, *(p.display_name if p.required else f"[{p.display_name}]" for p in each.parameters)]
        )
        for each in server.bot.tree.walk_commands()
        if hasattr(each, "parameters")
    ]
    assert sorted(re.findall(r"(?m)^\| `/([^`]+)` \|", PAGE)) == sorted(registered)


def test_the_common_settings_are_listed_with_their_defaults():
    assert all(f"| `{setting.name}` | `{setting.default}` |" in PAGE for setting in COMMON.settings)
