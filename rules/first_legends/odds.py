"""Exact odds: every roll of the dice put through the functions that play uses."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.core import asking
from rules.core.events import total
from rules.core.refusal import Refusal
from rules.core.state import Intent
from rules.core.system import Odds
from rules.first_legends import attack, defence, prospects
from rules.first_legends.state import Blow, Fight, Fighter, arm_in


def _margins(fight: Fight, number: int) -> Iterator[tuple[int, float]]:
    """Each margin with which the attack can hit, and its chance."""
    criticals = fight.setting("criticals") == "on"
    if criticals:
        for second in range(1, 21):
            yield attack.critical_margin(number, second), 1 / 400
    for roll in range(2 if criticals else 1, min(number, 20) + 1):
        yield number - roll, 1 / 20


def threat(fight: Fight, blow: Blow) -> tuple[float, float]:
    """Or that of a blow declared on the same target, if it is greater: a defence spent now is lost for that one."""
    strain = max(1, fight.fighters[blow.target].pools["strain"].current)
    taken = prospects.prospect(fight, blow, blow.margin, "take", 0, strain)
    down, damage = taken.down, taken.damage
    for coming in fight.round_state.declared:
        if coming.target == blow.target and _can_strike(fight, coming):
            its_down, its_damage = _unrolled_threat(fight, attack.with_modifiers(fight, coming), strain)
            down, damage = max(down, its_down), max(damage, its_damage)
    return down, damage / strain


def _can_strike(fight: Fight, blow: Blow) -> bool:
    return blow.attacker in fight.fighters and fight.standing(fight.fighters[blow.attacker])


def _unrolled_threat(fight: Fight, blow: Blow, strain: int) -> tuple[float, float]:
    down = damage = 0.0
    for margin, chance in _margins(fight, total(blow.terms)):
        taken = prospects.prospect(fight, blow, margin, "take", 0, strain)
        down += chance * taken.down
        damage += chance * taken.damage
    return down, damage


def odds(fight: Fight, fighter: Fighter, intent: Intent) -> Odds:
    try:
        blow = attack.first_blow(fight, fighter, intent, now=True)
    except Refusal:
        blow = attack.first_blow(fight, fighter, intent, now=False)
    blow = attack.with_modifiers(fight, blow)
    target = fight.fighters[blow.target]
    strain = max(1, target.pools["strain"].current)
    among = defence.ordered_guards(fight, target, blow.missile, asking.order_of(fight, target))
    hit = lands = damage = down = 0.0
    for margin, chance in _margins(fight, total(blow.terms)):
        hit += chance
        if blow.missile or not target.stance.dodged:
            guard = defence.best(fight, blow, margin, among)
            prospect = prospects.prospect(fight, blow, margin, guard.verb, total(guard.terms), strain)
            lands += chance * prospect.lands
            damage += chance * prospect.damage
            down += chance * prospect.down
    weapon = arm_in(fighter, blow.slot).weapon.name
    return Odds(
        replace(intent, weapon=weapon, maneuver=blow.maneuver, location=blow.location), hit, lands, damage, down
    )
