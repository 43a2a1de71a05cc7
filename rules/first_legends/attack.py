"""Attacks: whether one can be made, its target number and its roll."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from rules.core import asking, counters, ground, modifiers, routes
from rules.core.dice import require_possible
from rules.core.events import RolledUnder, Terms, total
from rules.core.names import match
from rules.core.refusal import Refusal
from rules.core.state import Intent
from rules.core.system import Plan
from rules.core.words import N_, NC_, Text, msg, msgn, vocab
from rules.first_legends import damage, defence, movement
from rules.first_legends.sheet import Arm
from rules.first_legends.state import (
    Blow,
    Fight,
    Fighter,
    arm_in,
    by_rapidity,
    held_arms,
    in_hand,
    let_go,
    require_actions,
    require_turn,
    require_upright,
    require_wieldable,
    run_left,
    spend,
    why_spent,
)
from rules.first_legends.tables import (
    ACTIONS,
    CALLED_SHOT,
    CRITICAL_MARGIN,
    LOCATIONS,
    LONG_RANGE,
    MANEUVERS,
    REACH,
)


def plan(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    paid = (
        _can_finish_charge(fighter)
        and intent.maneuver
        and match(intent.maneuver, MANEUVERS, N_("maneuver")) == "charge"
    )
    require_turn(fight, fighter, 0 if paid else 1)
    require_upright(fighter, N_("{fighter} is prone and can't attack. /act action:stand takes one action."))
    if fighter.stance.evaded:
        raise Refusal("{fighter} has tried to evade, which took the attack of this base.", fighter=fighter.name)
    return partial(_declare, fight, fighter, first_blow(fight, fighter, intent, now=True))


def _can_finish_charge(fighter: Fighter) -> bool:
    """A move is a charge's own run, so the blow at its end costs no further action."""
    return fighter.stance.moved and not fighter.stance.attacks


def first_blow(fight: Fight, fighter: Fighter, intent: Intent, now: bool) -> Blow:
    """The attack with the first weapon in hand that can make it. Unless `now`, what the base has spent is ignored."""
    target = fight.target(fighter, intent.target)
    maneuver = intent.maneuver and match(intent.maneuver, MANEUVERS, N_("maneuver"))
    location = intent.location and match(intent.location, LOCATIONS, N_("location"))
    if location and fight.setting("locations") == "off":
        raise Refusal("Locations are off in this fight. Leave location out, or the GM can set locations on.")
    if maneuver and maneuver in damage.AT_WEAPON:
        if location:
            raise Refusal("{maneuver} strikes the weapon, so it takes no location.", maneuver=vocab(maneuver))
        if damage.exposed_arm(target) is None:
            raise Refusal("{target} holds no weapon to strike at.", target=target.name)
    extra: Terms = ()
    if maneuver and MANEUVERS[maneuver]:
        extra += ((maneuver, MANEUVERS[maneuver]),)
    if location:
        extra += ((msg("at the {location}", location=vocab(location)), CALLED_SHOT),)
    if intent.modifier:
        extra += ((N_("modifier"), intent.modifier),)

    refusals, unsuited = [], []
    for arm in held_arms(fighter, intent.weapon):
        weapon = arm.weapon
        if maneuver or weapon.shield:
            reason = _why_unsuited(fight, arm, maneuver)
            if reason:
                unsuited.append((weapon.shield, reason))
                continue
        missile = maneuver == "throw" or weapon.missile_only
        try:
            require_wieldable(fight, fighter, arm)
            if missile:
                counters.require_shots(fighter, weapon.name)
            if fight.encounter.places:
                ground.require_open(fight, fighter, target)
            if now:
                _require_ready(fight, fighter, arm, missile)
            distance = _shot(fight, fighter, target, arm) if missile else _melee(fight, fighter, target, maneuver)
        except Refusal as refusal:
            # The weapon most likely meant is a missile from afar, and any other within reach.
            refusals.append(((missile == (fight.gap(fighter, target) <= REACH), weapon.shield), refusal.text))
            continue
        terms = (arm.skill_term, (weapon.name, weapon.attack or 0), *distance, *extra)
        return Blow(fighter.id, target.id, arm.slot, terms, missile, maneuver, location, bare=True)
    if not refusals:
        raise Refusal(min(unsuited, key=lambda found: found[0])[1])
    raise Refusal(min(refusals, key=lambda found: found[0])[1])


def _why_unsuited(fight: Fight, arm: Arm, maneuver: str | None) -> Text | None:
    """Why the weapon can never make such an attack, if it can't."""
    weapon = arm.weapon
    if maneuver == "throw":
        if not (weapon.bases and _thrown(arm)):
            return msg(
                "The {weapon} can't be thrown. Daggers, the hatchet, the spear and the javelin can.",
                weapon=vocab(weapon.name),
            )
    elif maneuver and weapon.missile_only:
        return msg(
            "{maneuver} is a melee maneuver, and the {weapon} is a missile weapon. Leave maneuver out.",
            maneuver=vocab(maneuver),
            weapon=vocab(weapon.name),
        )
    elif weapon.shield and fight.setting("shield-attack") == "off":
        return msg("A shield attacks only with the setting shield-attack on.")
    return None


def _require_ready(fight: Fight, fighter: Fighter, arm: Arm, missile: bool) -> None:
    reason = why_spent(fight, fighter, arm, fighter.stance.used)
    if reason:
        raise Refusal(reason)
    if missile:
        require_actions(
            fighter, ACTIONS, N_("A shot or a throw takes a whole base, and {fighter} has spent an action in this one.")
        )
        left = arm.weapon.bases - 1 - fighter.stance.aimed
        if left > 0:
            raise Refusal(
                msgn(
                    "{fighter}'s {weapon} needs {count} more base of /aim.",
                    "{fighter}'s {weapon} needs {count} more bases of /aim.",
                    left,
                    fighter=fighter.name,
                    weapon=vocab(arm.weapon.name),
                )
            )


def _shot(fight: Fight, fighter: Fighter, target: Fighter, arm: Arm) -> Terms:
    weapon, gap = arm.weapon, fight.gap(fighter, target)
    if gap > weapon.long:
        raise Refusal(
            "{target} is {gap} m away, and the {weapon} carries {range} m. /move closer.",
            target=target.name,
            gap=gap,
            weapon=vocab(weapon.name),
            range=weapon.long,
        )
    return ((N_("long range"), LONG_RANGE),) if gap > weapon.short else ()


def _thrown(arm: Arm) -> bool:
    """Whether, as a missile, the weapon leaves the hand."""
    return not arm.weapon.missile_only or arm.weapon.skill == "javelin"


def _melee(fight: Fight, fighter: Fighter, target: Fighter, maneuver: str | None) -> Terms:
    if maneuver != "charge":
        fight.require_reach(fighter, target, REACH)
        ground.require_clear(fight, fighter, target, missile=False)
    else:
        run = movement.require_run_up(fight, fighter, target)
        ground.require_clear(fight, fighter, target, missile=False, spot=run.end)
    return ()


def _declare(fight: Fight, fighter: Fighter, blow: Blow) -> None:
    target, arm = fight.fighters[blow.target], arm_in(fighter, blow.slot)
    cost = ACTIONS if blow.missile else 1
    if blow.maneuver == "charge" and _can_finish_charge(fighter):
        cost = 0
    spend(fighter, cost, arm)
    if blow.missile:
        counters.shoot(fight, fighter, arm.weapon.name)
    fighter.stance.attacks += 1
    fighter.stance.rushing = False
    fight.reveal(fighter)
    if blow.maneuver == "charge":
        _charge(fight, fighter, target)
    if not blow.missile:
        ground.take_room(fight, fighter, target)
    if not by_rapidity(fight):
        strike(fight, blow)
        return
    dice = tuple(fight.dice.take_rest())
    for entered in dice:
        require_possible(entered, 1, 20, N_("an attack, its defence or its location"))
    fight.round_state.declared += (replace(blow, dice=dice),)
    fight.did(fighter, "declares", target, arm.weapon.name)


def _charge(fight: Fight, fighter: Fighter, target: Fighter) -> None:
    if fight.gap(fighter, target) > REACH:
        movement.run(fight, fighter, routes.approach(fight, fighter, target, run_left(fighter)), target)
    else:
        movement.meet(fight, fighter)


def with_modifiers(fight: Fight, blow: Blow) -> Blow:
    """The blow with its fighters' modifiers as they stand now, so that a wound since the declaration counts."""
    if not blow.bare:
        return blow
    added = modifiers.to_hit(fight, fight.fighters[blow.attacker], fight.fighters[blow.target], blow.missile)
    return replace(blow, terms=blow.terms + added, bare=False)


def strike(fight: Fight, blow: Blow) -> None:
    blow = with_modifiers(fight, blow)
    fighter, target = fight.fighters[blow.attacker], fight.fighters[blow.target]
    arm, number = arm_in(fighter, blow.slot), total(blow.terms)
    manner = tuple(filter(None, (blow.maneuver, blow.location)))
    fight.open_attack(fighter, target, arm.weapon.name, manner)
    roll = fight.dice.roll(1, 20, N_("the attack"))
    critical = roll.total == 1 and fight.setting("criticals") == "on"
    margin = number - roll.total
    verdict = NC_("verdict", "misses") if margin < 0 else ""
    if critical:
        margin, verdict = CRITICAL_MARGIN, NC_("verdict", "a critical")
    fight.emit(RolledUnder(fight.ref(fighter), N_("Attack"), blow.terms, roll, margin, verdict))
    if critical:
        roll = fight.dice.roll(1, 20, N_("the critical's second roll"))
        second = number - roll.total
        verdict = NC_("verdict", "fails") if second < 0 else ""
        fight.emit(RolledUnder(fight.ref(fighter), N_("Second roll"), blow.terms, roll, second, verdict))
        margin = critical_margin(number, roll.total)
    if blow.missile and _thrown(arm):
        _throw(fighter, arm, target)
    if margin < 0:
        fight.close_attack("miss")
        return
    blow = replace(blow, margin=margin, dice=())
    if target.defence == "ask" and damage.harmless(fight, blow) and not (target.stance.dodged and not blow.missile):
        damage.land(fight, blow, None)
    elif _waits(fight, fighter, target, blow) and defence.guards(fight, target, blow.missile):
        fight.ask(fighter, target, blow)
    else:
        among = defence.ordered_guards(fight, target, blow.missile, asking.order_of(fight, target))
        defence.meet(fight, blow, defence.best(fight, blow, margin, among))


def _waits(fight: Fight, fighter: Fighter, target: Fighter, blow: Blow) -> bool:
    """Under `danger` a slight blow waits too, unasked, while a grave one may need the same defence."""
    if asking.wants_asking(fight, target, blow):
        return True
    if target.defence != "danger" or target.id in fight.encounter.round_orders:
        return False
    if any(pending.target == target.id for pending in fight.encounter.pending):
        return True
    if by_rapidity(fight) or fight.dice.entered:  # the next entered roll is this blow's defence
        return False
    return fighter.autopilot or fight.dice.given.more_to_act


def _throw(fighter: Fighter, arm: Arm, target: Fighter) -> None:
    """The weapon leaves the hand. With more of them listed as ammunition, the next is there to be readied."""
    if counters.shots_left(fighter, arm.weapon.name):
        fighter.stance.held = tuple(slot for slot in fighter.stance.held if slot != arm.slot)
    else:
        let_go(fighter, arm.slot, target.position)


def critical_margin(number: int, second: int) -> int:
    return CRITICAL_MARGIN + max(0, number - second)


def ways(fight: Fight, fighter: Fighter, target: Fighter) -> Iterator[Intent]:
    locations = [None, *LOCATIONS] if fight.setting("locations") == "on" else [None]
    for weapon in dict.fromkeys(arm.weapon for arm in in_hand(fighter)):
        for maneuver in [None] if weapon.missile_only else [None, *MANEUVERS]:
            for location in [None] if maneuver in damage.AT_WEAPON else locations:
                yield Intent("attack", target.id, weapon=weapon.name, maneuver=maneuver, location=location)
