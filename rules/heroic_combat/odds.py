"""Exact odds: every roll of the dice put through the functions that play uses."""

from msgspec.structs import replace

from rules.core.state import Intent
from rules.core.system import Odds
from rules.heroic_combat import attack, chances
from rules.heroic_combat.state import Fight, Fighter


def odds(fight: Fight, fighter: Fighter, intent: Intent) -> Odds:
    target = fight.target(fighter, intent.target)
    contest = attack.best_contest(fight, fighter, target, intent)
    counts = chances.hit_counts(contest.edge, contest.shots, bool(contest.defence))
    wins = min(1.0, sum(counts[1:], 0.0))
    down = min(wins, chances.chance_to_fell(contest.hit, counts, target)) if fight.standing(target) else 0.0
    return Odds(
        replace(intent, weapon=contest.line.label, shots=contest.shots), wins, wins, contest.mean_injury(), down
    )
