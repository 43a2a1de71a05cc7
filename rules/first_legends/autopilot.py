"""The autopilot's own choices in First Legends: which weapon, and whether to shoot or to close.

All act at once, so it goes by the distances with which the base began.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress

from rules.core import distance, modifiers
from rules.core.effects import Ability
from rules.core.planning import duel, footing, sparring, targets, uses
from rules.core.planning.pilot import HOLD_BACK, AnyPilot, Pilot
from rules.core.planning.sparring import Look, Scene
from rules.core.refusal import Refusal
from rules.core.state import Intent
from rules.first_legends import arsenal as arsenals
from rules.first_legends import odds
from rules.first_legends.arsenal import UNGUARDED, Arsenal, Way
from rules.first_legends.sheet import Sheet
from rules.first_legends.state import Base, Blow, Fight, Fighter, Stance, actions_left, gap_at_start, run_left
from rules.first_legends.tables import ACTIONS, REACH, STRIDE

_WORTH_A_DEFENCE = 1.15  # how much better a weapon must be to be taken up in the melee
_WORTH_AN_ATTACK = 3  # and when that takes the last action
_USUAL_WOUND = 6  # an enemy's expected damage over this is about their chance to spoil a spell
_MOST_SPOILS = 0.75


class FirstLegendsPilot(Pilot[Sheet, Stance, Base, Blow]):
    between = staticmethod(gap_at_start)

    def look(self, fighter: Fighter) -> Look:
        stance = fighter.stance
        if not (stance.wounds or stance.broken or stance.dropped):
            return sparring.look_of(self.fight, fighter, (("held", stance.held),))
        lost = stance.broken + tuple(slot for slot, spot in stance.dropped if distance.to_spot(fighter, spot) > REACH)
        return sparring.look_of(
            self.fight, fighter, (("held", stance.held), ("wounds", stance.wounds), ("broken", lost))
        )

    @staticmethod
    def harm_between(scene: Scene, attacker: Look, target: Look) -> float:
        return arsenals.between(scene, attacker, target).harm

    def speed(self, fighter: Fighter) -> int:
        return modifiers.movement(fighter, STRIDE)

    def left(self, fighter: Fighter) -> int:
        return fighter.pools["strain"].current

    def shoots(self, fighter: Fighter) -> bool:
        return _shoots(fighter)

    def missile_range(self, enemy: Fighter) -> int:
        far = 0
        for short, long in arsenals.between(self.scene, self.own, self.look(enemy)).missiles:
            weapon = short.arm.weapon
            if short.damage >= targets.REAL_HARM:
                far = max(far, weapon.long if long.damage >= targets.REAL_HARM else weapon.short)
        return far

    def price(self, ability: Ability, attack: float) -> float:
        if not ability.spell:
            # With both actions in hand, it takes the place of a defence and not of the attack.
            return attack / 2 if actions_left(self.fighter) == ACTIONS else attack
        if self.fighter.stance.hurt:
            return float("inf")
        for enemy in self.enemies:
            near = self.gap(enemy) <= REACH + self.speed(enemy)
            if (near or _shoots(enemy)) and not self.fight.sits_out(enemy):
                spoils = min(_MOST_SPOILS, self.harm(enemy, self.fighter) / _USUAL_WOUND)
                return attack / math.pow(1 - spoils, self.crowd())
        return attack

    def is_on_its_way(self, ability: Ability) -> bool:
        spells = (each.stance.spell for each in self.fight.fighters.values() if each.side == self.fighter.side)
        return any(spell and spell.ability == ability.name for spell in spells)


def choices(fight: Fight, fighter: Fighter) -> Iterable[Intent]:
    pilot = FirstLegendsPilot(fight, fighter)
    return footing.on_the_ground(pilot, _choices(pilot))


def _choices(pilot: FirstLegendsPilot) -> Iterator[Intent]:
    fight, fighter = pilot.fight, pilot.fighter
    if "prone" in fighter.conditions:
        yield Intent("act", choice="stand")
    if not pilot.enemies:
        return
    at_hand = _at_hand(pilot)
    reach = REACH + pilot.speed(fighter)
    target = footing.target(pilot, at_hand, reach) if at_hand else None
    pinned = bool(at_hand) and target is None
    target = target or footing.target(pilot, pilot.enemies, reach)
    if target is None:
        yield from _without_a_target(pilot)
        return
    arsenal, gap = arsenals.between(pilot.scene, pilot.own, pilot.look(target)), gap_at_start(fighter, target)
    strikes = pilot.can_strike(target)
    if strikes:
        shot = _shot(pilot, arsenal, target, gap) if arsenal.missiles else None
    else:
        in_range = [way for way in arsenal.at_range(gap) if gap <= way.arm.weapon.long]
        shot = min(in_range, key=lambda way: not way.in_hand, default=None)
    if fighter.abilities:
        melee = arsenal.melee if strikes and gap <= reach else 0
        use = uses.best(pilot, target, shot.damage / _first_shot(fighter, shot) if shot else melee)
        if use:
            yield use
    if not strikes:
        yield from footing.into_range(pilot, target)
    if shot:
        if pilot.places and not fighter.stance.aimed:
            yield from footing.take_cover(pilot, target, run_left(fighter))
        yield from _shoot(pilot, shot, target, gap)
        return
    if not strikes:
        yield from footing.stand_by(pilot, target)
        return
    if pinned and not fighter.stance.moved:
        yield Intent("act", choice="disengage")
    yield from _close_in(fight, fighter, arsenal, target, gap)


def _shoots(fighter: Fighter) -> bool:
    held = fighter.stance.held
    return bool(held) and fighter.sheet.arms[held[0]].weapon.missile_only


def _at_hand(pilot: FirstLegendsPilot) -> list[Fighter]:
    """The enemies who hold the fighter in the melee, or whom a move has met. Those who have dodged come last."""
    fighter, stance = pilot.fighter, pilot.fighter.stance
    if stance.moved:
        near = [enemy for enemy in pilot.enemies if distance.between(fighter, enemy) <= REACH + run_left(fighter)]
    elif stance.free:
        return []
    else:
        near = [enemy for enemy in pilot.enemies if gap_at_start(fighter, enemy) <= REACH]
    return [enemy for enemy in near if not enemy.stance.dodged] or near


def _without_a_target(pilot: FirstLegendsPilot) -> Iterator[Intent]:
    """Nobody can be hurt, but an ability may help, and a weapon can still be broken."""
    nearest = min(pilot.enemies, key=pilot.gap)
    use = uses.best(pilot, nearest, 0)
    if use:
        yield use
    blow = Intent("attack", nearest.id, maneuver="strike-weapon")
    with suppress(Refusal):
        if odds.odds(pilot.fight, pilot.fighter, blow).hit:
            yield blow
    yield HOLD_BACK


def _close_in(fight: Fight, fighter: Fighter, arsenal: Arsenal, target: Fighter, gap: int) -> Iterator[Intent]:
    best, held = arsenal.best, arsenal.held
    if best and best is not held and _changes_weapon(fighter, best, held, gap):
        yield Intent("ready", weapon=best.arm.weapon.name)
    if arsenal.shields and actions_left(fighter) == ACTIONS:
        yield Intent("ready", weapon=arsenal.shields[0])
    room = fight.gap(fighter, target) - REACH
    if held and gap > REACH and room <= run_left(fighter):
        yield Intent("attack", target.id, weapon=arsenal.weapon, maneuver="charge", location=held.location)
    if held and room <= 0:
        yield Intent("attack", target.id, weapon=arsenal.weapon, location=held.location)
        if arsenal.weapon:  # it may have served in a parry, and another be left
            yield Intent("attack", target.id)
    if room > 0 and not fighter.stance.moved:
        yield Intent("move", target.id, distance=run_left(fighter))
        yield Intent("move", target.id, distance=1)


def _changes_weapon(fighter: Fighter, best: Way, held: Way | None, gap: int) -> bool:
    if fighter.stance.readied:
        return False
    if held is None or gap > REACH + STRIDE:
        return True
    return best.damage > held.damage * (_WORTH_A_DEFENCE if actions_left(fighter) == ACTIONS else _WORTH_AN_ATTACK)


def _shot(pilot: FirstLegendsPilot, arsenal: Arsenal, target: Fighter, gap: int) -> Way | None:
    """The missile to stand and shoot with, if that is better than closing in."""
    fighter, melee = pilot.fighter, arsenal.melee
    if fighter.stance.aimed:
        for way in arsenal.at_range(gap):
            if _first_shot(fighter, way) == 1 and gap <= way.arm.weapon.long and way.damage > UNGUARDED * melee:
                return way  # the aiming is done
    if gap <= REACH and not arsenal.shoots_in_melee:
        return None
    enemy = None
    best, most = None, 0.0
    for way in arsenal.at_range(gap):
        weapon = way.arm.weapon
        if melee and not way.in_hand and (gap > weapon.long or (way.thrown and way.damage < melee)):
            continue
        enemy = enemy or _style_of(pilot, target, gap)
        own = _shooting(pilot, fighter, duel.rough(pilot.left(fighter)), arsenal, way, _first_shot(fighter, way))
        edge = duel.edge_of_shooting(own, enemy, min(gap, weapon.long) - REACH)
        if edge > most:
            best, most = way, edge
    return best


def _style_of(pilot: FirstLegendsPilot, enemy: Fighter, gap: int) -> duel.Style:
    life = duel.rough(pilot.usual_life())
    if pilot.is_busy(enemy):
        return duel.Style(life, 0, 0)
    arsenal = arsenals.between(pilot.scene, pilot.look(enemy), pilot.own)
    for way in arsenal.at_range(gap):
        if gap <= way.arm.weapon.long:
            return _shooting(pilot, enemy, life, arsenal, way, _first_shot_at_start(enemy, way))
    return duel.Style(life, pilot.speed(enemy), arsenal.melee)


def _shooting(
    pilot: FirstLegendsPilot, fighter: Fighter, life: int, arsenal: Arsenal, way: Way, first: int
) -> duel.Style:
    weapon = way.arm.weapon
    return duel.Style(
        life,
        pilot.speed(fighter),
        arsenal.melee,
        shot=way.damage,
        near_shot=way.at_best,
        near=weapon.short - REACH,
        first=first,
        period=weapon.bases,
        once=way.thrown,
        ready=way.in_hand and (fighter.stance.aimed > 0 or way.arm.hands == 2),
        point_blank=way.point_blank,
    )


def _first_shot(fighter: Fighter, way: Way) -> int:
    """In which base the weapon could shoot, with this one as 1."""
    if not way.in_hand:
        return 1 + way.arm.weapon.bases
    bases = max(1, way.arm.weapon.bases - fighter.stance.aimed)
    return bases + 1 if fighter.stance.spent else bases


def _first_shot_at_start(enemy: Fighter, way: Way) -> int:
    """The same for an enemy, whether or not they have acted in this base yet."""
    stance = enemy.stance
    if not way.in_hand or stance.readied:
        return 1 + way.arm.weapon.bases
    if way.arm.slot in stance.used:
        return 1
    aimed = stance.aimed - 1 if stance.aimed and stance.spent else stance.aimed
    return max(1, way.arm.weapon.bases - aimed)


def _shoot(pilot: FirstLegendsPilot, way: Way, nearest: Fighter, gap: int) -> Iterator[Intent]:
    fighter, weapon = pilot.fighter, way.arm.weapon

    def harm(_: AnyPilot, enemy: Fighter) -> float:
        far = pilot.gap(enemy)
        ways = arsenals.between(pilot.scene, pilot.own, pilot.look(enemy)).at_range(far)
        return next((each.damage for each in ways if each.arm.slot == way.arm.slot and far <= weapon.long), 0)

    if gap > weapon.long:
        yield Intent("move", nearest.id, distance=run_left(fighter))
    elif not way.in_hand:
        if not fighter.stance.readied:
            yield Intent("ready", weapon=weapon.name)
    elif fighter.stance.aimed < weapon.bases - 1:
        yield Intent("aim")
    else:
        mark = targets.choose(pilot, pilot.enemies, weapon.short if gap <= weapon.short else weapon.long, harm)
        for target in (mark or nearest, nearest):
            yield Intent("attack", target.id, weapon=weapon.name, maneuver=way.maneuver, location=way.location)
