"""`passado simulate`: a fight between sheets, with no Discord and no database."""

import random
import sys
from collections.abc import Sequence
from pathlib import Path

from bot.simulation.worker import tallies
from bot.views.odds import report
from bot.views.text import unmarked
from rules.analysis import simulation
from rules.core import limits
from rules.core.dice import Dice
from rules.core.names import fold
from rules.core.refusal import Refusal
from rules.core.system import AnySystem
from rules.engine import lifecycle
from rules.engine.commands import AddNpc, Caller, SetOption
from rules.engine.decide import decide
from rules.engine.sheet_files import read_file
from rules.registry import read_only, system_named
from rules.sheets.character import Character, ready_made

_GM = Caller(1, "GM")


def simulate(
    sides: dict[str, Sequence[str]],
    game: str | None,
    distance: int,
    options: Sequence[str],
    runs: int,
    seed: int | None,
) -> str:
    """Each side is a list of files, or of ready-made names."""
    simulation.require_runs(runs)
    files = {name: _read(Path(name)) for names in sides.values() for name in names if Path(name).is_file()}
    if not (game or files):
        raise Refusal(f"There is no file {next(iter(sides.values()))[0]}. For ready-made fighters, give --system.")
    system = system_named(game) if game else next(iter(files.values())).system
    encounter, _ = lifecycle.start(system, _GM.id, distance=distance)
    dice = Dice(random.Random(seed))  # a fighter who comes in hurt may roll
    for option in options:
        name, _, value = option.partition("=")
        encounter, _ = decide(encounter, _GM, SetOption(name, value), dice)
    for side, names in sides.items():
        for name in names:
            character = files.get(name) or _ready_made(system, name)
            encounter, _ = decide(encounter, _GM, AddNpc(character, side=side), dice)
    fight = read_only(simulation.prepared(read_only(encounter), see_hidden=True))
    for tally in tallies(fight, runs, None, seed):
        if sys.stderr.isatty():
            print(f"{tally.runs:,} of {runs:,}" if tally.runs < runs else " " * 20, end="\r", file=sys.stderr)
    return unmarked("\n".join(report(fight, tally, runs, None)))


def _read(path: Path) -> Character:
    try:
        with path.open("rb") as file:
            character = read_file(file.read(limits.SHEET_BYTES + 1), path.name)
    except (Refusal, OSError) as fault:
        raise Refusal(f"{path}: {getattr(fault, 'strerror', None) or fault}") from None
    for note in character.notes:
        print(f"{path}: {note}", file=sys.stderr)
    return character


def _ready_made(system: AnySystem, name: str) -> Character:
    for known, character in ready_made(system).items():
        if fold(known) == fold(name):
            return character
    raise Refusal(f"There is no file {name}, and the ready-made fighters are {', '.join(ready_made(system))}.")
