"""/rules topics drawn from the tables."""

from collections.abc import Iterator

from rules.core.book import Topic
from rules.heroic_combat.tables import BEYOND, DAMAGE_TYPES, RANGES, TACTICS, VITALS, DamageType, Tactic


def topics() -> Iterator[Topic]:
    for tactic in TACTICS.values():
        yield Topic(tactic.name, _tactic(tactic), "tactic")
    for kind in DAMAGE_TYPES.values():
        # The close of a round has a topic called fatigue too.
        yield Topic(f"{kind.name} damage", _damage_type(kind), "damage type")
    bands = "\n".join(f"Up to {most} yards: {modifier}" for most, modifier in RANGES)
    yield Topic("range", f"A missile carries to its longer range, at these modifiers [R].\n{bands}\nFarther: {BEYOND}")


def _tactic(tactic: Tactic) -> str:
    parts = {
        "attack": f"Attack {tactic.attack:+}",
        "defence": f"defence {tactic.defence:+}",
        "cover": f"{tactic.cover:+} against missiles" if tactic.cover else "",
        "pace": f"up to {tactic.pace} × Move yards in a turn",
    }
    marks = {key: f" [{mark}]" for key, mark in tactic.marks.items()}
    return ", ".join(text + marks.get(key, "") for key, text in parts.items() if text) + "."


def _damage_type(kind: DamageType) -> str:
    text = f"What gets past DR is multiplied by {kind.multiplier:g} [P]."
    if kind.vitals:
        text += f" With vitals on, one hit in six is multiplied by {VITALS} instead [P]."
    text += f" Flexible armour that stops it lets 1 HP through for every full {kind.trauma} [P]."
    return text + (f" A sheet may write {', '.join(kind.short)}." if kind.short else "")
