"""Every action that is neither an attack nor a defence."""

import re
from collections.abc import Callable, Iterator

from rules.core.names import fold, match
from rules.core.refusal import Refusal
from rules.core.state import Intent
from rules.core.system import Plan
from rules.heroic_combat import turns
from rules.heroic_combat.attack import lines_named
from rules.heroic_combat.defence import SHIELD
from rules.heroic_combat.state import Fight, Fighter, grip, has_turn_left, move_of, yards, yards_left
from rules.heroic_combat.tables import RANDOM, REACH, SHORT_ACTIONS, TACTICS


def may_declare(fighter: Fighter) -> bool:
    """One who missed the declarations, as a latecomer does, may still make theirs before doing anything else."""
    stance = fighter.stance
    return not (stance.declared or stance.done or stance.moved or stance.short_actions)


def declare(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    name = intent.choice or ""
    if name not in TACTICS:
        name = match(re.sub(r"(?i)(?<=fen)[cs]e\b", "sive", name), turns.DECLARATIONS, "tactic")  # All-Out Defense
    turns.require_unsurprised(fighter)
    if not may_declare(fighter):
        raise Refusal(f"{fighter.name} is {fighter.stance.tactic} for this round. Declare again in the next one.")

    def settle_on() -> None:
        stance = fighter.stance
        stance.tactic, stance.declared = fight.dice.pick(list(TACTICS)) if name == RANDOM else name, True
        fight.did(fighter, "draws" if name == RANDOM else "declares", thing=stance.tactic)

    return settle_on


def move(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    turns.require_turn(fight, fighter)
    distance, left, stance = intent.distance or 0, yards_left(fighter), fighter.stance
    if abs(distance) > left:
        allowance = f"Move {move_of(fighter)} × {TACTICS[stance.tactic].pace} for {stance.tactic}"
        raise Refusal(f"{fighter.name} can move {yards(left)}{' more' * bool(stance.moved)} in this turn: {allowance}.")
    mark = fight.heading(fighter, intent.target)

    def go() -> None:
        round_state = fight.round_state
        end, waiters = _interception(fight, fighter, fight.destination(fighter, distance, mark))
        stance.moved += abs(end - fighter.position)
        round_state.fleeing = ()
        fight.place(fighter, end, mark)
        for waiter in waiters:
            fight.did(waiter, "springs", fighter)
        if waiters:
            round_state.sprung, round_state.mover, round_state.turns = (
                tuple(each.id for each in waiters),
                fighter.id,
                round_state.turns + 1,
            )

    return go


def _interception(fight: Fight, mover: Fighter, end: int) -> tuple[int, list[Fighter]]:
    """Where a move is halted, on first coming into the reach of enemies who wait, and who they are."""
    start, halts = mover.position, []
    for other in fight.fighters.values():
        if other.stance.waiting and other.side != mover.side and fight.standing(other) and not mover.hidden:
            reach = turns.wait_reach(other)
            edge = other.position + (reach if start > other.position else -reach)
            if abs(start - other.position) > reach and min(start, end) <= edge <= max(start, end):
                halts.append((edge, other))
    end = min((edge for edge, _ in halts), key=lambda edge: abs(edge - start), default=end)
    return end, [waiter for edge, waiter in halts if edge == end]


def _require_short_actions(fighter: Fighter, count: int, what: str) -> None:
    left = SHORT_ACTIONS - fighter.stance.short_actions
    if count > left:
        raise Refusal(
            f"{what} takes {count} short action{'s' * (count > 1)}, and {fighter.name} has {left or 'none'} left in "
            "this turn. They can still move and attack."
        )


def ready(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    turns.require_turn(fight, fighter)
    sheet, stance, typed = fighter.sheet, fighter.stance, intent.weapon or ""
    if sheet.shield and fold(typed) == fold(SHIELD):
        weapon = ""  # only a bow ever keeps the shield out of hand
        if grip(fighter).shield:
            raise Refusal(f"{fighter.name}'s shield is in hand already.")
    else:
        stowed = [line for line in sheet.lines if line not in grip(fighter).lines]
        line = lines_named(fighter, typed, stowed)[0]
        weapon = line.weapon
        if line.natural:
            raise Refusal(f"{fighter.name}'s {weapon} needs no readying. Name it in /attack.")
        if weapon == stance.held:
            raise Refusal(f"{fighter.name}'s {weapon} is in hand already.")
    cost = SHORT_ACTIONS if stance.held else 1
    _require_short_actions(fighter, cost, "Readying")

    def take_up() -> None:
        stance.held, stance.aimed = weapon, False
        stance.short_actions += cost
        fight.round_state.fleeing = ()
        fight.did(fighter, "ready", thing=weapon or SHIELD)

    return take_up


def aim(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    turns.require_turn(fight, fighter)
    _require_short_actions(fighter, 1, "Aiming")
    line, stance = grip(fighter).missile, fighter.stance
    if line is None:
        raise Refusal(f"{fighter.name} holds nothing to aim. /ready a missile weapon first.")
    if stance.aimed:
        raise Refusal(f"{fighter.name} has aimed already, and Acc counts once. Shoot with /attack.")
    if intent.target is not None:
        fight.target(fighter, intent.target)

    def take_aim() -> None:
        stance.aimed = True
        stance.short_actions += 1
        fight.round_state.fleeing = ()
        fight.did(fighter, "aims", thing=line.weapon, amount=line.acc)

    return take_aim


def _require_own_deed(fight: Fight, fighter: Fighter, intent: Intent, action: str) -> None:
    fight.require_round()
    turns.require_turn(fight, fighter)
    if intent.target is not None:
        raise Refusal(f"The action {action} takes no target. Leave it out.")


def _wait(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    _require_own_deed(fight, fighter, intent, "wait")
    if not grip(fighter).lines:
        raise Refusal(f"{fighter.name} has no weapon in hand, and so no attack to keep. /next ends the turn.")
    reach = turns.wait_reach(fighter)
    coming = (enemy for enemy in fight.enemies(fighter) if has_turn_left(enemy))
    if not any(fight.gap(fighter, enemy) - yards_left(enemy) <= reach for enemy in coming):
        raise Refusal(
            f"No enemy can still move into {fighter.name}'s reach in this round, so a Wait would come to nothing. "
            "Move, attack, or end the turn with /next."
        )

    def wait() -> None:
        fighter.stance.done = fighter.stance.waiting = True
        fight.round_state.fleeing = ()
        fight.did(fighter, "waits")

    return wait


def _flee(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    _require_own_deed(fight, fighter, intent, "flee")

    def flee() -> None:
        fighter.stance.done = True
        fight.round_state.fleeing += (fighter.id,)
        fight.afflict(fighter, "fled")

    return flee


def _fugitives(fight: Fight, pursuer: Fighter) -> list[Fighter]:
    fleeing = (each for each in fight.fighters.values() if each.id in fight.round_state.fleeing)
    return [
        each
        for each in fleeing
        if each.side != pursuer.side and not each.hidden and fight.system.gone.intersection(each.conditions) == {"fled"}
    ]


def _quarry(fight: Fight, fighter: Fighter, target: int | None) -> Fighter:
    fugitives = _fugitives(fight, fighter)
    named = fight.fighters.get(target or 0)
    if named is None:
        if len(fugitives) == 1 and target is None:
            return fugitives[0]
        raise Refusal(
            "Say whom to pursue with target:." if fugitives else "No enemy has just fled, so none can be pursued."
        )
    if any(each is named for each in fugitives):
        return named
    if "fled" not in named.conditions or "dead" in named.conditions:
        raise Refusal(f"{named.name} is not fleeing. Only an enemy who has just fled can be pursued.")
    if named.side == fighter.side:
        raise Refusal(f"{named.name} is on {fighter.name}'s own side. Only an enemy can pursue them.")
    raise Refusal(f"{named.name} is long gone. A pursuit starts right after the flight, before anyone's next turn.")


def _catches(pursuer: Fighter, quarry: Fighter) -> bool:
    return move_of(pursuer) > move_of(quarry)


def _pursue(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    quarry = _quarry(fight, fighter, intent.target)

    def pursue() -> None:
        caught = _catches(fighter, quarry)
        if caught:
            fight.reveal(fighter)
        moves = f"Move {move_of(fighter)} against {move_of(quarry)}"
        fight.did(fighter, "catches" if caught else "too-slow", quarry, moves)
        if caught:
            fight.round_state.fleeing = tuple(each for each in fight.round_state.fleeing if each != quarry.id)
            fight.relieve(quarry, "fled")
            if fight.gap(fighter, quarry) > REACH:
                fight.place(
                    quarry, fighter.position + (REACH if quarry.position > fighter.position else -REACH), fighter
                )

    return pursue


OTHERS: dict[str, Callable[[Fight, Fighter, Intent], Plan]] = {"wait": _wait, "pursue": _pursue, "flee": _flee}


def act(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    return OTHERS[match(intent.choice or "", OTHERS, "action")](fight, fighter, intent)


def options(fight: Fight, fighter: Fighter) -> Iterator[Intent]:
    for quarry in _fugitives(fight, fighter):
        if _catches(fighter, quarry):
            yield Intent("act", quarry.id, choice="pursue")
    yield from turns.DECLARATIONS.values()
    yield from _moves(fight, fighter)
    yield Intent("aim")
    for weapon in readiable(fighter):
        yield Intent("ready", weapon=weapon)
    yield Intent("act", choice="wait")
    yield Intent("act", choice="flee")
    for order in ("parry", "dodge"):
        if fighter.defence != order:
            yield Intent(order)


def readiable(fighter: Fighter) -> list[str]:
    return [weapon or SHIELD for weapon in fighter.sheet.grips if weapon or fighter.sheet.shield]


def _moves(fight: Fight, fighter: Fighter) -> Iterator[Intent]:
    left, enemies = yards_left(fighter), fight.enemies(fighter)
    if not left:
        return
    gaps = sorted({max(0, fight.gap(fighter, enemy) - REACH) for enemy in enemies})
    closing = min(left, gaps[0]) if gaps else left
    for distance in dict.fromkeys((closing, (closing + 1) // 2)) if closing else ():
        yield Intent("move", distance=distance)
    # Enemies who stand elsewhere than the nearest can be reached only by naming them.
    places = {enemy.position: enemy for enemy in reversed(enemies) if fight.gap(fighter, enemy) - REACH > gaps[0]}
    for enemy in sorted(places.values(), key=lambda enemy: fight.gap(fighter, enemy))[:3]:
        yield Intent("move", enemy.id, distance=min(left, fight.gap(fighter, enemy) - REACH))
    for distance in dict.fromkeys(((left + 1) // 2, left)):
        yield Intent("move", distance=-distance)
