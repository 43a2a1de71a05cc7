"""What each of a fighter's attacks can do to one enemy, by the exact odds."""

from msgspec import Struct
from msgspec.structs import replace

from rules.core import amounts, follow_ups
from rules.core.dice import chance_at_most
from rules.core.planning import sparring
from rules.core.planning.caches import by_sheets
from rules.core.planning.sparring import Look, Scene
from rules.core.state import Intent
from rules.heroic_combat import attack, chances, regeneration
from rules.heroic_combat.sheet import Line
from rules.heroic_combat.state import Fight, Fighter, all_thrown, move_of
from rules.heroic_combat.tables import SHORT_ACTION, SHORT_ACTIONS

_MOST_LINES = 3  # worked out for the melee, and as many for missiles
_LATER = 0.6  # what the next round counts for beside this one, in the choice of a weapon


class Way(Struct, frozen=True):
    """One line's attack on one enemy, with both fighters Neutral and face to face."""

    line: Line
    shots: int | None
    edge: int
    contested: bool  # the enemy rolls a defence
    injury: float  # of each hit
    to_ready: int  # short actions
    outlook: float = 0  # what having it in hand is worth afterwards, less what that costs in defence

    def harm(self, bonus: int) -> float:
        return chances.mean_hits(self.edge + bonus, self.shots, self.contested) * self.injury

    def harm_after(self, short_actions: int) -> float:
        if self.line.missile:
            return self.harm(self.line.acc if short_actions < SHORT_ACTIONS else 0)
        return self.harm(SHORT_ACTION * short_actions)


class Arsenal(Struct, frozen=True, eq=False):
    """What one fighter brings against another. Each is made once, and then serves as a key."""

    ways: tuple[Way, ...]
    harm: float
    shoots: bool
    move: int
    falls: float  # the chance of going down at once when beaten; most strike back first, and flee at the close


@by_sheets()
def between(scene: Scene, attacker: Look, target: Look) -> Arsenal:
    fight, fighter, other = sparring.stage(scene, attacker, target)
    held, ways = fighter.stance.held, []
    for line in _promising(fight, fighter, other):
        to_ready = 0
        if not line.natural and line.weapon != held:
            to_ready = SHORT_ACTIONS if held else 1
        fighter.stance.held = line.weapon if to_ready else held
        shots = attack.most_shots(fighter, line) if line.missile else None
        contest = attack.best_contest(fight, fighter, other, Intent("attack", other.id, weapon=line.label, shots=shots))
        injury = _worth_of_hit(fight, fighter, other, contest)
        if injury:
            ways.append(Way(line, contest.shots, contest.edge, bool(contest.defence), injury, to_ready))
    harm = max((way.harm_after(0) for way in ways), default=0.0)
    falls = 1 - chance_at_most(3, 6, fighter.sheet.ht or 0) ** 2
    return Arsenal(tuple(ways), harm, any(way.line.missile for way in ways), move_of(fighter), falls)


def _worth_of_hit(fight: Fight, fighter: Fighter, target: Fighter, contest: attack.Contest) -> float:
    """Its injury and its follow-up's, less what Regeneration will undo."""
    hit, label = contest.hit, contest.line.label
    injury = chances.mean_injury(hit) * regeneration.lasting(target.sheet, hit.damage.type)
    follow_up = follow_ups.of(fight, fighter, label)
    if follow_up is None:
        return injury
    further = follow_ups.mean(follow_ups.losses(fight, fighter, target, label)[1])
    further *= regeneration.lasting(target.sheet, amounts.type_of(follow_up.damage))
    return injury + chances.chance_to_hurt(hit, (0, 1)) * further


def _promising(fight: Fight, fighter: Fighter, target: Fighter) -> list[Line]:
    """A monster may have dozens of attacks, so only those that look best at a glance are worked out."""

    def force(line: Line) -> float:
        damage = line.damage
        strong = (5 * damage.dice + damage.adds) * damage.times
        through = strong - target.sheet.dr_against(damage.type) / damage.divisor
        times = target.sheet.played_traits.monstrous.times(damage.type)
        further = follow_ups.at_a_glance(fight, fighter, line.label) if through > 0 else 0
        return line.skill**2 * (through * times * regeneration.lasting(target.sheet, damage.type) + further)

    lines = sorted(fighter.sheet.lines, key=force, reverse=True)
    melee = [line for line in lines if not (line.missile or all_thrown(fighter, line.weapon))]
    missiles = [line for line in lines if line.missile and attack.most_shots(fighter, line)]
    return melee[:_MOST_LINES] + missiles[:_MOST_LINES]


@by_sheets()
def facing(scene: Scene, one: Look, other: Look, idle: bool = False) -> tuple[Arsenal, Arsenal]:
    """What each has against the other, with the outlooks. If the other is `idle`, they have nothing."""
    theirs = _with_outlooks(scene, other, one)
    if idle:
        theirs = replace(theirs, ways=(), harm=0.0, shoots=False, move=0)
    return _with_outlooks(scene, one, other), theirs


@by_sheets()
def _with_outlooks(scene: Scene, attacker: Look, target: Look) -> Arsenal:
    """A bow in hand leaves no parry and no shield, and a change of weapon spoils one blow but not the next."""
    arsenal = between(scene, attacker, target)
    if not any(way.to_ready for way in arsenal.ways):
        return arsenal
    # A point of HP is worth what the fighter lives to deal for it.
    worth_of_life = min(2.0, arsenal.harm / max(between(scene, target, attacker).harm, 0.1))
    ways = []
    for way in arsenal.ways:
        armed = sparring.posed(attacker, held=way.line.weapon) if way.to_ready else attacker
        dealt = max(each.harm_after(each.to_ready) for each in between(scene, armed, target).ways)
        taken = between(scene, target, armed).harm
        ways.append(replace(way, outlook=_LATER * (dealt - worth_of_life * taken)))
    return replace(arsenal, ways=tuple(ways))
