"""The autopilot's own choices in Dawn of Legends: the blow, whether to shoot, and how to close in."""

from collections.abc import Iterable, Iterator

from rules.core import modifiers, routes
from rules.core.distance import beside
from rules.core.events import total
from rules.core.planning import duel, footing, sparring, targets, uses
from rules.core.planning.pilot import HOLD_BACK, AnyPilot, Pilot
from rules.core.planning.sparring import Look, Scene
from rules.core.state import Intent
from rules.dawn_of_legends import arsenal as arsenals
from rules.dawn_of_legends import attack, hands, holds, movement, odds
from rules.dawn_of_legends.arsenal import Arsenal, Choice, Kind
from rules.dawn_of_legends.sheet import Arm, Sheet
from rules.dawn_of_legends.state import Blow, Fight, Fighter, Round, Stance
from rules.dawn_of_legends.tables import DODGE, MOST_AIM, RANGE_BANDS, REACH

FAIR_CHANCE = 0.25  # below it, fighting on in a hold is better than struggling
_WORTH_AN_ACTION = 1.5  # how much better a weapon on the ground must be to be picked up
_DRAWN_LATE = 0.85  # what the melee is still worth to one who must draw for it
_NEAR, _NEAR_PENALTY = RANGE_BANDS[1]  # where the last shot before a charge is made
_FAIR_RANGE = RANGE_BANDS[-1][0]  # an archer with a target inside it looks no further


class DawnPilot(Pilot[Sheet, Stance, Round, Blow]):
    def look(self, fighter: Fighter) -> Look:
        stance = fighter.stance
        if stance.dropped:
            return sparring.look_of(self.fight, fighter, (("held", stance.held), ("dropped", stance.dropped)))
        return sparring.look_of(self.fight, fighter, (("held", stance.held),))

    @staticmethod
    def harm_between(scene: Scene, attacker: Look, target: Look) -> float:
        return arsenals.between(scene, attacker, target).harm

    def speed(self, fighter: Fighter) -> int:
        return modifiers.movement(fighter, fighter.sheet.run)

    def left(self, fighter: Fighter) -> int:
        hits, stun = fighter.pools["hits"].current, fighter.pools["stun"].current
        return hits if hits < stun else stun

    def opening(self, enemy: Fighter) -> int:
        stance = enemy.stance
        opening = -total(stance.exposure) if stance.exposure else 0
        return opening - DODGE if stance.guard else opening

    def shoots(self, fighter: Fighter) -> bool:
        return _shoots(fighter)

    def missile_range(self, enemy: Fighter) -> int:
        far = 0
        for way in self.arsenal(enemy).bows:
            most = way.arm.weapon.range
            for gap in (most, *(band for band, _ in RANGE_BANDS if band < most)):
                if gap > far and way.rate(attack.range_modifier(gap)) >= targets.REAL_HARM:
                    far = gap
        return far

    def arsenal(self, enemy: Fighter) -> Arsenal:
        return arsenals.between(self.scene, self.own, self.look(enemy))

    def best_blow(self, target: Fighter, kind: Kind, crowd: float) -> Choice | None:
        stance = self.fighter.stance
        aimed = stance.aimed if stance.aim_at == target.id else 0
        edge = aimed + self.opening(target)
        if kind == "missile":
            edge += attack.range_modifier(self.gap(target))
        life, enemy_life = duel.rough(self.left(self.fighter), step=1.8), duel.rough(self.life(target))
        looks = self.scene, self.own, self.look(target)
        return arsenals.best_blow(*looks, kind, edge, MOST_AIM - aimed, life, enemy_life, crowd)


def choices(fight: Fight, fighter: Fighter) -> Iterable[Intent]:
    pilot = DawnPilot(fight, fighter)
    return footing.on_the_ground(pilot, _choices(pilot))


def _choices(pilot: DawnPilot) -> Iterator[Intent]:
    fight, fighter = pilot.fight, pilot.fighter
    step = 0 if fighter.stance.moved or "grabbed" in fighter.conditions else pilot.speed(fighter) // 2
    target = footing.target(pilot, pilot.enemies, REACH + step)
    if fighter.conditions or fighter.stance.dropped:
        yield from _get_back_in(pilot, target)
    if target is None:
        if pilot.enemies:
            yield uses.best(pilot, pilot.enemies[0], 0) or HOLD_BACK
        return
    arsenal, room = pilot.arsenal(target), pilot.gap(target) - REACH
    if room > 0 and pilot.places:
        room = routes.cost_to(fight, fighter, beside(target, fighter, REACH))
    strikes = pilot.can_strike(target)
    if strikes:
        bow = _bow(pilot, arsenal, target) if arsenal.bows else None
    else:
        in_range = [way.arm for way in arsenal.bows if pilot.gap(target) <= way.arm.weapon.range]
        bow = min(in_range, key=lambda arm: not _is_ready(fighter, arm), default=None)
    choice, crowd = None, 0.0
    if bow:
        target = _mark(pilot, bow, target)
        choice = _shot(pilot, bow, target)
    elif strikes and room <= pilot.speed(fighter) - fighter.stance.ground:
        crowd = pilot.crowd()
        choice = pilot.best_blow(target, "melee" if room <= step else "charge", crowd)
    if fighter.abilities:
        use = uses.best(pilot, target, choice.damage if choice else 0)
        if use:
            yield use
    if not strikes:
        yield from footing.into_range(pilot, target)
    if bow and pilot.places and not fighter.stance.aimed:
        yield from footing.take_cover(pilot, target, step)
    if choice and choice.way.kind == "melee":
        if room > 0:
            yield Intent("move", target.id, distance=step)
        elif len(pilot.enemies) > 1 and not choice.aims and not targets.is_named(pilot, target):
            yield from _sweep(pilot, target, choice, crowd)
    if choice:
        yield _intent(fighter, choice, target)
    if strikes:
        yield from _prepare(pilot, bow or arsenal.blade, target)
    elif bow:
        yield Intent("ready", weapon=bow.weapon.name)
    else:
        yield from footing.stand_by(pilot, target)


def _intent(fighter: Fighter, choice: Choice, target: Fighter, also: int | None = None) -> Intent:
    way = choice.way
    if choice.aims:
        return Intent("aim", target.id)
    weapon = None if way.arm.slot in fighter.stance.held[:1] else way.arm.weapon.name
    return Intent("attack", target.id, also, weapon, way.maneuver.name, way.called)


def _get_back_in(pilot: DawnPilot, target: Fighter | None) -> Iterator[Intent]:
    fighter = pilot.fighter
    if "prone" in fighter.conditions:
        yield Intent("act", choice="stand")
    if "grabbed" in fighter.conditions:
        chance = odds.reaches(total(fighter.sheet.grip), total(holds.to_escape(pilot.fight, fighter)))
        if chance >= FAIR_CHANCE or target is None or pilot.gap(target) > REACH:
            yield Intent("act", choice="escape")
    if fighter.stance.dropped and pilot.enemies:
        enemy = target or pilot.enemies[0]
        rearmed = arsenals.between(pilot.scene, sparring.posed(pilot.own, dropped=()), pilot.look(enemy))
        if rearmed.harm > _WORTH_AN_ACTION * pilot.arsenal(enemy).harm:
            arm = rearmed.blade if rearmed.blade and rearmed.melee == rearmed.harm else rearmed.bows[0].arm
            yield Intent("ready", weapon=arm.weapon.name)


def _sweep(pilot: DawnPilot, target: Fighter, single: Choice, crowd: float) -> Iterator[Intent]:
    first = pilot.best_blow(target, "sweep", crowd)
    if first is None or first.aims or 4 * first.worth < single.worth:
        return
    near = [enemy for enemy in pilot.enemies if enemy is not target and pilot.gap(enemy) <= REACH]
    other = targets.choose(pilot, near, REACH, targets.by_weapon)
    second = pilot.best_blow(other, "sweep", crowd) if other else None
    if other and second and first.worth + second.worth > single.worth:
        yield _intent(pilot.fighter, first, target, other.id)


def _bow(pilot: DawnPilot, arsenal: Arsenal, target: Fighter) -> Arm | None:
    """The missile weapon to stand and shoot with, if that is better than closing in."""
    fighter, gap = pilot.fighter, pilot.gap(target)
    if target.stance.covered and all(enemy.stance.covered for enemy in pilot.enemies):
        return None
    enemy, life = _style_of(pilot, target, gap), duel.rough(pilot.left(fighter))
    speed, melee = pilot.speed(fighter), arsenal.melee
    if arsenal.blade and not _is_ready(fighter, arsenal.blade):
        speed, melee = speed // 2, melee * _DRAWN_LATE  # one can draw after a Combat Run, but not in a charge
    best, most = None, 0.0
    for way in arsenal.bows:
        reach, ready = min(gap, way.arm.weapon.range), _is_ready(fighter, way.arm)
        shot = way.rate(attack.range_modifier(reach))
        point_blank = way.rate() if ready else way.rate() * _DRAWN_LATE
        first, near_shot = 1 if ready else 2, max(shot, way.rate(_NEAR_PENALTY))
        own = duel.Style(
            life, speed, melee, shot, near_shot, _NEAR - REACH, first, ready=ready, point_blank=point_blank
        )
        edge = duel.edge_of_shooting(own, enemy, reach - REACH)
        if shot and edge > most and (ready or gap == reach):
            best, most = way.arm, edge
    return best


def _style_of(pilot: DawnPilot, enemy: Fighter, gap: int) -> duel.Style:
    life = duel.rough(pilot.usual_life())
    if pilot.is_busy(enemy):
        return duel.Style(life, 0, 0)
    arsenal, speed = arsenals.between(pilot.scene, pilot.look(enemy), pilot.own), pilot.speed(enemy)
    for way in arsenal.bows:
        if gap <= way.arm.weapon.range:
            shot = way.rate(attack.range_modifier(gap))
            near_shot = max(shot, way.rate(_NEAR_PENALTY))
            return duel.Style(life, speed, arsenal.melee, shot, near_shot, _NEAR - REACH, point_blank=way.rate())
    return duel.Style(life, speed, arsenal.melee)


def _mark(pilot: DawnPilot, bow: Arm, nearest: Fighter) -> Fighter:
    """Whom to shoot at: the one who has been aimed at, and else as the orders have it."""

    def harm(_: AnyPilot, enemy: Fighter) -> float:
        gap = pilot.gap(enemy)
        if gap <= bow.weapon.range and not enemy.stance.covered:
            for way in pilot.arsenal(enemy).bows:
                if way.arm.slot == bow.slot:
                    return way.rate(attack.range_modifier(gap))
        return 0

    aimed_at = [enemy for enemy in pilot.enemies if enemy.id == pilot.fighter.stance.aim_at and harm(pilot, enemy)]
    reach = min(bow.weapon.range, _FAIR_RANGE) if pilot.gap(nearest) <= _FAIR_RANGE else bow.weapon.range
    return targets.choose(pilot, aimed_at or pilot.enemies, reach, harm) or nearest


def _shot(pilot: DawnPilot, bow: Arm, target: Fighter) -> Choice | None:
    gap = pilot.gap(target)
    if gap > bow.weapon.range or target.stance.covered:
        return None
    safe = gap > REACH + pilot.speed(target) and not _shoots(target)
    return pilot.best_blow(target, "missile", 0 if safe else pilot.crowd())


def _is_ready(fighter: Fighter, arm: Arm) -> bool:
    return arm.slot in fighter.stance.held or not arm.weapon.hands


def _shoots(fighter: Fighter) -> bool:
    return hands.leading(fighter).weapon.range > 0


def _prepare(pilot: DawnPilot, arm: Arm | None, target: Fighter) -> Iterator[Intent]:
    """What to do with a turn in which no attack can be made."""
    fighter, gap = pilot.fighter, pilot.gap(target)
    if gap > REACH and _winded(fighter):
        yield Intent("act", choice="recover")
    stowed = arm if arm and not _is_ready(fighter, arm) else None
    if stowed and gap <= (stowed.weapon.range or REACH):
        yield Intent("ready", weapon=stowed.weapon.name)
    if gap <= REACH:
        return
    distance = _advance(pilot, target, gap - REACH)
    if distance:
        yield Intent("move", target.id, distance=distance)
    elif stowed:
        yield Intent("ready", weapon=stowed.weapon.name)
    else:
        yield Intent("aim", target.id)


def _advance(pilot: DawnPilot, target: Fighter, room: int) -> int:
    """How far to run. With 0, the fighter waits a round for the enemy to come."""
    fighter = pilot.fighter
    run = movement.run_left(fighter)
    spare = room - pilot.speed(target) - 1  # the ground before the enemy's charge could arrive
    if any(map(_shoots, pilot.enemies)):
        return run
    if spare >= movement.paces(fighter).sprint:
        return movement.sprint_left(fighter)
    # Whoever runs the last stretch takes the first blow, so an enemy who is free gets one round in which to do it.
    if 0 <= spare < run and not fighter.stance.aimed:
        engaged = any(pilot.fight.gap(target, other) <= REACH for other in pilot.fight.enemies(target))
        if not engaged:
            return spare
    return run


def _winded(fighter: Fighter) -> bool:
    hits, stun = fighter.pools["hits"].current, fighter.pools["stun"].current
    return 0 < stun <= fighter.sheet.recovery <= hits - stun
