"""The best use of a turn, and the tactic that sets it up, for one fighter against one enemy."""

from functools import lru_cache

from msgspec import Struct

from rules.core.planning import duel
from rules.core.planning.caches import CACHED, by_sheets
from rules.heroic_combat import chances
from rules.heroic_combat.arsenal import Arsenal, Way
from rules.heroic_combat.tables import NEUTRAL, RANGES, REACH, SHORT_ACTION, SHORT_ACTIONS, TACTICS, range_modifier

FASTEST = max(TACTICS.values(), key=lambda tactic: tactic.pace)
GUARDED = max(TACTICS.values(), key=lambda tactic: tactic.defence)

_FOOTING = (0.15, 0.45)  # under evens, so that a blow dealt outweighs a like one taken and two equals don't both cower
_LEAST_HURRY = 0.02  # what a round of closing in costs when nobody shoots


class Plan(Struct, frozen=True):
    way: Way | None
    share: float  # of the enemy's life
    damage: float
    gap: int  # where the move ends
    aims: bool = False


class Side(Struct, frozen=True):
    arsenal: Arsenal
    life: int


@by_sheets(4 * CACHED)
def plan(
    own: Arsenal, enemy: Side, gap: int, yards: int, tactic: str, answer: str, spent: int = 0, aimed: bool = False
) -> Plan:
    """The best weapon, and where to use it from, given both tactics and the short actions that are `spent`."""
    mine, theirs = TACTICS[tactic], TACTICS[answer]
    closest = min(gap, max(REACH, gap - yards))
    best, most = Plan(None, 0, 0, closest), float("-inf")
    for way in own.ways:
        line, short_actions = way.line, spent + way.to_ready
        if short_actions > SHORT_ACTIONS:
            continue
        aims = False
        if line.missile:
            end = min(_shooting_distance(enemy.arsenal, gap, closest), max(closest, line.reach))
            aims = line.acc > 0 and not aimed and short_actions < SHORT_ACTIONS
            bonus = min(0, mine.attack) + range_modifier(end) + (line.acc if aims or aimed else 0)
        else:
            end, bonus = closest, mine.attack + SHORT_ACTION * short_actions
        if way.contested:
            bonus -= theirs.defence + (theirs.cover if line.missile else 0)
        share = _share(way.edge + bonus, way.shots, way.contested, way.injury, enemy.life) if end <= line.reach else 0
        worth = share * enemy.life + way.outlook
        if worth > most:
            best, most = Plan(way, share, way.harm(bonus) if share else 0, end, aims), worth
    return best


def _shooting_distance(enemy: Arsenal, gap: int, closest: int) -> int:
    """The far end of the best band of range that an archer can get into, without walking into a charge."""
    charge = enemy.move * FASTEST.pace + REACH
    if gap > charge and not enemy.shoots:
        closest = max(closest, charge + 1)
    for most, _ in RANGES:
        if closest <= most:
            return min(gap, most)
    return closest


@lru_cache(maxsize=CACHED)
def _share(edge: int, shots: int | None, contested: bool, injury: float, life: int) -> float:
    """The share of that life which the attack is expected to take. What goes past it is wasted."""
    counts = chances.hit_counts(edge, shots, contested)
    return sum(chance * min(1.0, hits * injury / (life + 1)) for hits, chance in enumerate(counts))


@by_sheets(4 * CACHED)
def best_tactic(own: Side, enemy: Side, gap: int, first: bool, known: str | None, crowd: float) -> tuple[str, float]:
    """The tactic that does best against the enemy's, or against their best answer to it, and the damage it brings."""
    chance = duel.footing(own.arsenal.harm / enemy.life, enemy.arsenal.harm / own.life, *_FOOTING)
    stops, stopped = (enemy.arsenal.falls, 0.0) if first else (0.0, own.arsenal.falls)
    volley = plan(enemy.arsenal, own, gap, 0, NEUTRAL, FASTEST.name).share
    # Each round that closing in still takes is another under fire.
    yard = max(_LEAST_HURRY, volley * crowd) / max(1, own.arsenal.move * FASTEST.pace)
    best, most = (GUARDED.name, 0.0), float("-inf")
    for tactic in TACTICS:
        worst, damage = float("inf"), 0.0
        for answer in (known,) if known else TACTICS:
            if first:
                turn, reply = _exchange(own, tactic, enemy, answer, gap)
            else:
                reply, turn = _exchange(enemy, answer, own, tactic, gap)
            worth = duel.gain(turn.share, reply.share, chance, crowd, stops, stopped)
            if not turn.share:
                worth -= yard * min(turn.gap, reply.gap)
            if worth < worst:
                worst, damage = worth, turn.damage
            if worst <= most:
                break
        if worst > most:
            best, most = (tactic, damage), worst
    return best


def _exchange(leader: Side, tactic: str, follower: Side, answer: str, gap: int) -> tuple[Plan, Plan]:
    """What two fighters would do with their turns, in that order."""
    lead = plan(leader.arsenal, follower, gap, leader.arsenal.move * TACTICS[tactic].pace, tactic, answer)
    reply = plan(follower.arsenal, leader, lead.gap, follower.arsenal.move * TACTICS[answer].pace, answer, tactic)
    if not lead.share and reply.gap <= REACH:
        lead = plan(leader.arsenal, follower, REACH, 0, tactic, answer)  # a Wait meets the one who comes
    return lead, reply
