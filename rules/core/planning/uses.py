"""When the autopilot uses an ability, and on whom. Every worth is in points of damage done to the enemy."""

from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import islice

import msgspec
from msgspec.structs import replace

from rules.core import abilities, ability_odds, amounts, areas, conditions, counters, distance, powers, recharging
from rules.core.ability_effects import pool_of
from rules.core.ability_odds import Preview
from rules.core.effects import NO_EFFECT, Ability, Bestowed
from rules.core.fight import AnyFight
from rules.core.planning import sparring, targets
from rules.core.planning.caches import by_sheets
from rules.core.planning.pilot import AnyPilot
from rules.core.planning.sparring import Look, Scene
from rules.core.refusal import Refusal
from rules.core.state import BYSTANDER, AnyFighter, Intent

_CLOSING = 0.4  # the worth of a round spent on closing in or aiming, as a share of an attack
_FINISHING = 0.5  # what an attack gains in worth as it comes near to felling its target
_MOST_ROUNDS = 8  # that a condition is expected to matter
_MOST_WEIGHED = 24  # targets on a side, for all of a fighter's abilities together; any more count as the average
_MOST_CAUGHT = 8  # weighed in one area, and fewer where there are many abilities; the rest count as their average
_EFFORT = 0.3  # the share of its worth that an ability with a choice of power loses by draining a whole pool
_AWAKE = 1.5  # rounds of attacks that an ally gains by having their helplessness ended
_MOST_ATTACKERS = 4  # counted against one who might be healed


def best(pilot: AnyPilot, enemy: AnyFighter, attack: float) -> Intent | None:
    """The use of an ability, if one is worth more than the damage that an `attack` on the enemy would do now."""
    return best_with_gain(pilot, enemy, attack)[0]


def best_with_gain(pilot: AnyPilot, enemy: AnyFighter, attack: float) -> tuple[Intent | None, float]:
    choice, most = None, 0.0
    options = _options(pilot)
    for ability in options:
        if _is_too_soon(pilot, ability, enemy, attack):
            continue
        worths = _best_targets(pilot, ability, enemy, max(1, _MOST_WEIGHED // len(options)))
        if not worths:
            continue
        worth = _net_of_cost(pilot, ability, enemy, sum(worths.values()))
        worth -= pilot.price(ability, _otherwise(pilot, enemy, attack))
        if worth > most:
            first, *others = worths
            power = ability.power[0] if ability.power else None
            choice = Intent("use", first, choice=ability.name, targets=tuple(worths) if others else (), power=power)
            most = worth
    return choice, most


def gain_from(pilot: AnyPilot, spot: int, enemy: AnyFighter, attack: float, options: list[Ability]) -> float:
    """What the best of those options would gain over the attack, if the fighter stood on that spot."""
    there = type(pilot)(pilot.fight, replace(pilot.fighter, position=spot))
    there.options = options
    return best_with_gain(there, enemy, attack)[1]


def harmful(pilot: AnyPilot) -> list[Ability]:
    return [ability for ability in _options(pilot) if abilities.harms(pilot.fight.system, ability)]


def harm(pilot: AnyPilot, enemy: AnyFighter) -> float:
    """The damage that the fighter can expect to do to that enemy in a round, by weapon or by ability."""
    most = targets.by_weapon(pilot, enemy)
    if most < targets.REAL_HARM:
        for ability in _options(pilot):
            if ability.damage:
                most = max(most, _preview(pilot, ability, enemy).damage)
    return most


def _options(pilot: AnyPilot) -> list[Ability]:
    """The abilities at hand, each at those of its powers that are worth weighing."""
    if pilot.options is None:
        at_hand: list[Ability] = []
        for ability in pilot.fighter.abilities:
            if len(at_hand) < _MOST_WEIGHED and is_usable(pilot, ability):
                at_hand.append(ability)
        pilot.options = []
        for ability in at_hand:
            if ability.power:
                weighed = islice(_powers(pilot, ability), _MOST_WEIGHED // len(at_hand))
                pilot.options += [powers.at(ability, power) for power in sorted(set(weighed))]
            else:
                pilot.options.append(ability)
    return pilot.options


def _powers(pilot: AnyPilot, ability: Ability) -> Iterator[int]:
    """The likeliest first: the most that leaves the fighter fresh, half of that, the most of all, and the least."""
    within_means = abilities.affordable_powers(pilot.fighter, ability)
    tiring = bisect(within_means, False, key=lambda power: _tires(pilot, powers.at(ability, power)))
    fresh = within_means[:tiring] or within_means
    yield from (fresh[-1], fresh[(len(fresh) - 1) // 2], within_means[-1], within_means[0])


def _tires(pilot: AnyPilot, ability: Ability) -> bool:
    pools = pilot.fighter.pools
    return any(3 * (pools[name].current - cost) < pools[name].max for name, cost in ability.price.items())


def is_usable(pilot: AnyPilot, ability: Ability) -> bool:
    """An ability with no effect of its own needs the GM, so the autopilot leaves it alone, as it does lent energy."""
    fight, fighter = pilot.fight, pilot.fighter
    if not ability.has_effect or counters.uses_left(fighter, ability) == 0:
        return False
    if (ability.heal and ability.pool in fight.system.tiring_pools) or recharging.rounds_left(fight, fighter, ability):
        return False
    try:
        abilities.require_skill(fight.system, fighter, ability)
    except Refusal:
        return False
    return not ability.cost or abilities.can_pay(fighter, powers.at(ability, ability.powers[0]))


def _is_too_soon(pilot: AnyPilot, ability: Ability, enemy: AnyFighter, attack: float) -> bool:
    """Whether a condition would run out before the fighting, or an ally is giving it already."""
    if ability.condition is None or ability.damage or ability.heal:
        return False
    closing = pilot.speed(pilot.fighter) + pilot.speed(enemy)
    if ability.condition.rounds and not attack and pilot.gap(enemy) > 1.5 * closing:
        return True
    return pilot.is_on_its_way(ability)


def _otherwise(pilot: AnyPilot, enemy: AnyFighter, attack: float) -> float:
    life = max(1, pilot.life(enemy))
    usual = min(life, targets.by_weapon(pilot, enemy))
    if not attack:
        return _CLOSING * usual
    # A weak attack, such as a charge or one with a weapon just drawn, also prepares the next.
    worth = (min(life, attack) + usual) / 2
    return worth * (1 + _FINISHING * worth / life)


def _net_of_cost(pilot: AnyPilot, ability: Ability, enemy: AnyFighter, worth: float) -> float:
    fighter = pilot.fighter
    for name, cost in ability.price.items():
        pool = fighter.pools[name]
        if name not in pilot.fight.system.tiring_pools:
            worth -= cost * _worth_of_life(pilot, fighter, enemy)
        elif 3 * (pool.current - cost) < pool.max:
            worth /= 2  # it would leave them tired
        elif ability.power:
            worth *= 1 - _EFFORT * cost / pool.max
    return worth


def _best_targets(pilot: AnyPilot, ability: Ability, enemy: AnyFighter, weighed: int) -> dict[int, float]:
    """Whom the ability would best be used on, by id, with its worth on each."""
    reach = abilities.range_of(pilot.fight, ability)
    allies = _allies(pilot, ability, reach) if ability.heal or ability.condition or ability.ends else None
    on_allies = _worths(pilot, ability, allies, enemy, weighed) if allies else {}
    if not ability.damage and (on_allies or not ability.condition):
        return on_allies
    radius = ability.area if ability.area is not None and abilities.harms(pilot.fight.system, ability) else None
    in_order = sorted(_within(pilot, reach, radius), key=lambda each: each is not enemy)
    on_enemies = _worths(pilot, ability, in_order, pilot.fighter, weighed)
    return on_allies if sum(on_allies.values()) > sum(on_enemies.values()) else on_enemies


def _within(pilot: AnyPilot, reach: int, radius: int | None) -> list[AnyFighter]:
    """The enemies in range, by rank. With a harmful area's radius, only those who are clear of friends."""
    if (reach, radius) not in pilot.within:
        near = [each for each in pilot.enemies if pilot.gap(each) <= reach and pilot.life(each) > 0]
        if radius is not None:
            near = _clear_of_friends(pilot, radius, near)
        pilot.within[reach, radius] = targets.ranked(pilot, near, reach)
    return pilot.within[reach, radius]


def _around(pilot: AnyPilot, ability: Ability, centre: AnyFighter) -> list[AnyFighter]:
    """The others in view who matter, of those whom the area would catch."""
    fight, fighter, key = pilot.fight, pilot.fighter, (centre.id, ability.area)
    if key not in pilot.around:
        others = [each for each in areas.in_view(fight, fighter, ability, [centre]) if each is not centre]
        pilot.around[key] = [each for each in others if each.side == fighter.side or fight.counts(each)]
    return pilot.around[key]


def _clear_of_friends(pilot: AnyPilot, radius: int, enemies: list[AnyFighter]) -> list[AnyFighter]:
    """Those around whom an area would catch nobody of the fighter's side, standing or fallen, and no bystander."""
    fight, side = pilot.fight, pilot.fighter.side
    spared = [each for each in fight.fighters.values() if each.side == side or _looks_on(each)]
    spots = distance.one_for_each_spot(each for each in spared if not (fight.gone(each) or fight.yet_to_arrive(each)))
    return [enemy for enemy in enemies if all(fight.gap(enemy, spot) > radius for spot in spots)]


def _looks_on(fighter: AnyFighter) -> bool:
    return BYSTANDER in fighter.conditions and not fighter.hidden


def _allies(pilot: AnyPilot, ability: Ability, reach: int) -> list[AnyFighter]:
    """Those in range whom the ability could help, the worst hurt first. Healing is kept for those at half or less."""
    fight, fighter = pilot.fight, pilot.fighter
    healed, side, found = pool_of(fight, ability), fighter.side, []
    for ally in fight.fighters.values():
        if ally.side != side:
            continue
        pool = ally.pools[healed]
        needs_healing = ability.heal and 2 * pool.current <= pool.max
        if not (needs_healing or ability.condition or (ability.ends and conditions.held_among(ally, ability.ends))):
            continue
        if pilot.gap(ally) > reach or fight.gone(ally) or BYSTANDER in ally.conditions:
            continue
        # Singling out a hidden ally would give them away, or the one who does it.
        if ally is fighter or not (ally.hidden or fighter.hidden):
            found.append(ally)
    if ability.heal and found:
        found.sort(key=pilot.left)
    return found


def _worths(
    pilot: AnyPilot, ability: Ability, group: list[AnyFighter], opponent: AnyFighter, weighed: int
) -> dict[int, float]:
    """The first of the group on whom the ability is worth something, as many as it takes."""
    if ability.area is not None:
        return _best_centre(pilot, ability, distance.one_for_each_spot(group)[:weighed], opponent, weighed)
    most = ability.targets
    worths: dict[int, float] = {}
    for target in group[:weighed]:
        worth = _worth(pilot, ability, target, opponent)
        if worth >= targets.REAL_HARM:
            worths[target.id] = worth
            if len(worths) == most:
                return worths
    if worths:
        usual = sum(worths.values()) / weighed
        for target in group[weighed : weighed + most - len(worths)]:
            worths[target.id] = usual
    return worths


def _best_centre(
    pilot: AnyPilot, ability: Ability, centres: list[AnyFighter], opponent: AnyFighter, weighed: int
) -> dict[int, float]:
    """The one around whom the area is worth most, with its worth on all in view whom it catches."""
    fight = pilot.fight
    best_centre: dict[int, float] = {}
    most, caught = targets.REAL_HARM, min(weighed, _MOST_CAUGHT)
    for centre in centres:
        others = _around(pilot, ability, centre)
        worth = _worth(pilot, ability, centre, opponent)
        for other in others[:caught]:
            facing = opponent if other.side == centre.side else centre
            share = max(1.0, len(others) / caught) / fight.system.casting.splash(ability)
            worth += share * _worth(pilot, ability, other, facing)
        if worth >= most:
            best_centre, most = {centre.id: worth}, worth + 1e-9
    return best_centre


def _worth(pilot: AnyPilot, ability: Ability, target: AnyFighter, opponent: AnyFighter) -> float:
    preview, life = _preview(pilot, ability, target), max(1, pilot.life(target))
    damage = preview.damage
    if ability.pool in pilot.fight.system.tiring_pools:
        stamina = target.pools[pool_of(pilot.fight, ability)].max
        damage *= life / stamina if stamina else 0  # it takes the whole pool to put them out
    elif damage:
        damage *= pilot.fight.system.lasting(target.sheet, amounts.type_of(ability.damage))
    good = -min(damage, life * preview.chance if ability.power else life)  # for the target
    if ability.ends and pilot.fight.helpless(target) in conditions.held_among(target, ability.ends):
        good += preview.chance * _AWAKE * pilot.harm(target, opponent)
    if ability.heal:
        good += preview.chance * _healing(pilot, ability, target, opponent)
    if ability.condition and ability.condition.name not in target.conditions and pilot.fight.standing(target):
        good += preview.chance * _change(pilot, ability, ability.condition, target, opponent)
    return good if target.side == pilot.fighter.side else -good


def _healing(pilot: AnyPilot, ability: Ability, patient: AnyFighter, opponent: AnyFighter) -> float:
    if patient.side != pilot.fighter.side:
        return amounts.mean(ability.heal)
    fight = pilot.fight
    pool = patient.pools[pool_of(fight, ability)]
    if fight.standing(patient) and pool.current > 0:
        return amounts.mean(ability.heal, most=pool.max - pool.current) * _worth_of_life(pilot, patient, opponent)
    if pool.current > 0 or pilot.left(patient) < pool.current:
        return 0.0  # what has put them out is nothing that healing mends
    # Only what brings them above 0 counts, and then they fight on.
    above = amounts.mean(ability.heal, -pool.current, pool.max)
    wakes = amounts.mean(ability.heal, -pool.current, 1)
    return above * _worth_of_life(pilot, patient, opponent) + wakes * pilot.harm(patient, opponent) / 2


def _worth_of_life(pilot: AnyPilot, fighter: AnyFighter, enemy: AnyFighter) -> float:
    """The damage that the fighter lives to deal for each point that they have left."""
    lately = pilot.fight.encounter.round - 1
    attackers = [each for each in pilot.enemies if fighter.id in each.marks and each.marked_in >= lately]
    taken = sum(pilot.harm(each, fighter) for each in attackers[:_MOST_ATTACKERS] or (enemy,))
    dealt = max(min(pilot.harm(fighter, enemy), pilot.usual_life()), targets.REAL_HARM)
    return min(4.0, dealt / max(taken, targets.REAL_HARM))


def _change(pilot: AnyPilot, ability: Ability, condition: Bestowed, bearer: AnyFighter, opponent: AnyFighter) -> float:
    """What the condition does for its bearer over the rounds that it would count: negative for a curse."""
    built_in = pilot.fight.system.conditions.get(condition.name)
    if built_in and built_in.ends_when_hurt and len(pilot.enemies) == 1:
        return 0.0  # the next blow would end it
    looks = pilot.look(bearer), pilot.look(opponent)
    each_round, dealt, taken = _staged_change(pilot.harm_between, pilot.scene, *looks, condition)
    # It counts until one of the two would fall, but for this round, which is spent on giving it.
    lasts = (condition.rounds or _MOST_ROUNDS) - 1
    if pilot.fight.system.casting.rounds(pilot.fight, ability, bearer) != condition.rounds:
        lasts = 1  # the game times it to the bearer's next turn
    rounds = min(pilot.life(opponent) / dealt, pilot.life(bearer) / taken, lasts)
    return each_round * min(max(0.0, rounds), _MOST_ROUNDS)


@by_sheets()
def _staged_change(
    harm_between: Callable[[Scene, Look, Look], float], scene: Scene, bearer: Look, opponent: Look, condition: Bestowed
) -> tuple[float, float, float]:
    """What the condition is worth to its bearer in each round, and the damage that they deal and take without it."""
    fight, fighter, _ = sparring.stage(scene, bearer, opponent)

    def balance() -> float:
        look = sparring.look_of(fight, fighter, bearer[1])
        acts = fight.standing(fighter) and not fight.sits_out(fighter)
        dealt = harm_between(scene, look, opponent) if acts else 0
        return dealt - harm_between(scene, opponent, look) - _drained(fight, fighter)

    before = balance()
    fighter.conditions = {**fighter.conditions, condition.name: None}
    if condition.effect != NO_EFFECT:
        fighter.effects = {**fighter.effects, condition.name: condition.effect}
    dealt, taken = harm_between(scene, bearer, opponent), harm_between(scene, opponent, bearer)
    return balance() - before, max(dealt, targets.REAL_HARM), max(taken, targets.REAL_HARM)


def _drained(fight: AnyFight, fighter: AnyFighter) -> float:
    lost = 0.0
    for _, effect in fight.effects_on(fighter):
        if effect.drain:
            lost += -amounts.mean(effect.drain) if effect.drain.startswith("-") else amounts.mean(effect.drain)
    return lost


def _preview(pilot: AnyPilot, ability: Ability, target: AnyFighter) -> Preview:
    encoded = msgspec.json.encode(ability)  # as a key: one that was given is on no sheet
    gap = pilot.gap(target) if ability.spell else 0
    return _staged_preview(pilot.scene, pilot.own, type(ability), encoded, pilot.look(target), gap)


@by_sheets()
def _staged_preview(scene: Scene, user: Look, kind: type[Ability], ability: bytes, target: Look, gap: int) -> Preview:
    fight, fighter, other = sparring.stage(scene, user, target)
    other.position = gap
    decoded = msgspec.json.decode(ability, type=kind)
    return ability_odds.preview(fight, fighter, decoded, other, spread_of=amounts.rough_spread)
