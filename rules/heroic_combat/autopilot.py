"""The autopilot's own choices in Heroic Combat: the tactic, the weapon, and where to use it from."""

from collections.abc import Iterable, Iterator

from rules.core import abilities, routes
from rules.core.distance import to_spot
from rules.core.effects import Ability
from rules.core.planning import duel, footing, sparring, targets, uses
from rules.core.planning.pilot import HOLD_BACK, Pilot
from rules.core.planning.sparring import Look, Scene
from rules.core.state import Intent
from rules.heroic_combat import arsenal, attack, tactics
from rules.heroic_combat.actions import may_declare
from rules.heroic_combat.sheet import Sheet
from rules.heroic_combat.spells import Spell
from rules.heroic_combat.state import Blow, Fight, Fighter, Round, Stance, grip, move_of, yards_left
from rules.heroic_combat.tables import NEUTRAL, RANGES, REACH, TACTICS, range_modifier
from rules.heroic_combat.tactics import FASTEST, GUARDED, Plan, Side
from rules.heroic_combat.turns import DECLARATIONS

_FAIR_RANGE = RANGES[1][0]  # an archer chooses among those who can be brought within this


class HeroicPilot(Pilot[Sheet, Stance, Round, Blow]):
    waits_for_shots = False  # the enemy covers the ground in one turn

    def look(self, fighter: Fighter) -> Look:
        return sparring.look_of(self.fight, fighter, (("held", fighter.stance.held),))

    @staticmethod
    def harm_between(scene: Scene, attacker: Look, target: Look) -> float:
        return arsenal.between(scene, attacker, target).harm

    def speed(self, fighter: Fighter) -> int:
        return move_of(fighter) * FASTEST.pace

    def left(self, fighter: Fighter) -> int:
        return fighter.pools["hp"].current

    def shoots(self, fighter: Fighter) -> bool:
        hands = grip(fighter)
        return hands.missile is not None and not hands.parry

    def missile_range(self, enemy: Fighter) -> int:
        far = 0
        for way in arsenal.between(self.scene, self.own, self.look(enemy)).ways:
            most = way.line.reach if way.line.missile else 0
            for gap in (most, *(band for band, _ in RANGES if band < most)):
                if gap > far and way.harm(way.line.acc + range_modifier(gap)) >= targets.REAL_HARM:
                    far = gap
        return far

    def opening(self, enemy: Fighter) -> int:
        return -TACTICS[enemy.stance.tactic].defence


def choices(fight: Fight, fighter: Fighter) -> Iterable[Intent]:
    if fighter.id in fight.round_state.sprung:
        return [Intent("attack", fight.round_state.mover)]
    pilot = HeroicPilot(fight, fighter)
    if may_declare(fighter):
        return [DECLARATIONS[_tactic(pilot)]]
    return footing.on_the_ground(pilot, _turn(pilot))


def _target(pilot: HeroicPilot, yards: int) -> Fighter | None:
    hands = grip(pilot.fighter)
    reach = hands.reach or REACH
    if hands.missile and not hands.parry:
        reach = min(hands.missile.reach, _FAIR_RANGE)
    return footing.target(pilot, pilot.enemies, yards + reach)


def _tactic(pilot: HeroicPilot) -> str:
    fight, fighter = pilot.fight, pilot.fighter
    if not pilot.enemies:
        return fighter.stance.tactic
    target = _partner(pilot) or _target(pilot, pilot.speed(fighter))
    if target is None:
        return GUARDED.name
    idle = "surprised" in target.conditions or fight.sits_out(target)
    own, enemy = arsenal.facing(pilot.scene, pilot.own, pilot.look(target), idle)
    tactic, damage = tactics.best_tactic(
        Side(own, duel.rough(pilot.left(fighter))),
        Side(enemy, duel.rough(pilot.life(target))),
        max(REACH, fight.gap(fighter, target)),
        idle or _goes_before(fight, fighter, target),
        target.stance.tactic if idle or target.stance.declared else None,
        pilot.crowd(),
    )
    if fighter.orders.post != "front" and not pilot.can_strike(target):
        # A missile gains nothing from a bold tactic, and one who only waits needs none.
        if not pilot.missile_range(target):
            tactic, damage = GUARDED.name, 0
        elif TACTICS[tactic].attack > 0:
            tactic = NEUTRAL
    use = uses.best(pilot, target, damage) if fighter.abilities else None
    if use is None:
        return tactic
    # An ability takes no penalty from a tactic, unless it has to hit.
    return NEUTRAL if fight.system.casting.is_attack(abilities.named(fighter, use.choice or "")) else GUARDED.name


def _partner(pilot: HeroicPilot) -> Fighter | None:
    """Those who spread keep to their enemy of the last round while they can."""
    if pilot.fighter.orders.targets == "spread":
        for enemy in pilot.enemies:
            if enemy.id in pilot.fighter.marks and pilot.left(enemy) > 0 and pilot.can_strike(enemy):
                return enemy
    return None


def _goes_before(fight: Fight, fighter: Fighter, enemy: Fighter) -> bool:
    for side in fight.round_state.order:
        if side in (fighter.side, enemy.side):
            return side == fighter.side
    return False


def _turn(pilot: HeroicPilot) -> Iterator[Intent]:
    fighter, stance = pilot.fighter, pilot.fighter.stance
    if "prone" in fighter.conditions:
        yield Intent("act", choice="stand")
    if not pilot.enemies:
        return
    yards = yards_left(fighter)
    target = _target(pilot, yards)
    if target is None:
        yield uses.best(pilot, pilot.enemies[0], 0) or HOLD_BACK
        return
    own, enemy = arsenal.facing(pilot.scene, pilot.own, pilot.look(target), False)
    gap, other = pilot.fight.gap(fighter, target), Side(enemy, duel.rough(pilot.life(target)))
    strikes = pilot.can_strike(target)
    if not strikes:
        # Weighed as from beyond the reach of any blow, so that only a missile counts.
        yards, gap = 0, max(gap, 1 + max((way.line.reach for way in own.ways if not way.line.missile), default=0))
    elif pilot.places:
        yards = to_spot(fighter, routes.approach(pilot.fight, fighter, target, yards).end)
        if pilot.holds_missile() and footing.in_cover(pilot) and gap <= pilot.missile_range(target):
            yards = 0
    plan = tactics.plan(own, other, gap, yards, stance.tactic, target.stance.tactic, stance.short_actions, stance.aimed)
    if fighter.abilities:
        use, gain = uses.best_with_gain(pilot, target, plan.damage)
        if pilot.gap(target) > REACH:
            options = _better_from_nearer(pilot, pilot.gap(target))
            yield from footing.nearer_to_cast(pilot, target, plan.damage, gain, yards_left(fighter), options)
        if use:
            yield use
    shoots = plan.way is not None and plan.way.line.missile and plan.gap <= plan.way.line.reach
    if not strikes:
        yield from footing.into_range(pilot, target)
    if shoots and pilot.places:
        yield from footing.take_cover(pilot, target, yards_left(fighter))
    if strikes or shoots:
        yield from _carry_out(fighter, plan, target, gap)
        return
    if pilot.keeps_off(target) and grip(fighter).parry:
        yield Intent("act", choice="wait")
    yield from footing.stand_by(pilot, target)


def _better_from_nearer(pilot: HeroicPilot, gap: int) -> dict[int, list[Ability]]:
    """By gap, what gains from it: a missile in each band of range, a spell with every yard, the rest once in range."""
    options: dict[int, list[Ability]] = {}
    for ability in uses.harmful(pilot):
        most = abilities.range_of(pilot.fight, ability)
        gaps = [most]
        if isinstance(ability, Spell):
            gaps = [band for band, _ in RANGES[:2]] if ability.attack == "missile" else [REACH]
        for wanted in gaps:
            if wanted < gap:
                options.setdefault(min(wanted, most), []).append(ability)
    return options


def _carry_out(fighter: Fighter, plan: Plan, target: Fighter, gap: int) -> Iterator[Intent]:
    way = plan.way
    if way and way.to_ready:
        yield Intent("ready", weapon=way.line.weapon)
    if gap > plan.gap:
        yield Intent("move", target.id, distance=gap - plan.gap)
    if way and gap <= way.line.reach:
        if plan.aims:
            yield Intent("aim")
        shots = attack.most_shots(fighter, way.line) if way.shots else None
        weapon = way.line.label if len(grip(fighter).lines) > 1 else None
        yield Intent("attack", target.id, weapon=weapon, shots=shots)
    elif grip(fighter).parry:
        yield Intent("act", choice="wait")
