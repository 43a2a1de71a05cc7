"""/next, and everything else that moves the fight on without a fighter's own command."""

from rules.core.events import Decided, RoundOpened
from rules.core.fight import AnyFight
from rules.core.refusal import Refusal, listed
from rules.core.state import DRAW, PASS
from rules.engine import access, acting, autopilot, legality
from rules.engine.commands import Caller, Next, ResolveAll, TimeOut


def next_step(fight: AnyFight, caller: Caller, command: Next) -> None:
    encounter = fight.encounter
    if command.as_gm:
        access.require_gm(fight, caller)
    fight.require_no_pending()
    gm = access.is_gm(fight, caller)
    if not encounter.in_round:
        if not gm:
            raise Refusal(f"Only a GM can {'go on with' if encounter.round else 'begin'} the fight. Ask one for /next.")
        if not fight.all_standing():
            raise Refusal("Nobody is standing. Bring fighters in with /npc add or /join.")
        if encounter.round and len(fight.standing_sides()) < 2:
            raise Refusal("The fight is decided. Add fighters with /npc add to go on, or close it with /encounter end.")
        open_round(fight)
    elif not gm:
        _end_own_turn(fight, caller)
    elif not autopilot.due(fight):
        if legality.step(fight).waiting:
            for fighter in fight.system.skip(fight):
                fight.did(fighter, "skipped")
        fight.system.advance(fight)
        if not legality.waited_for(fight):
            turn_round(fight)


def _end_own_turn(fight: AnyFight, caller: Caller) -> None:
    mine = {fighter.id for fighter in access.require_fighters(fight, caller)}
    waiting = legality.step(fight).waiting
    own = [fighter for fighter in waiting if fighter.id in mine]
    if not waiting:
        turn_round(fight)
    elif own:
        for fighter in own:
            acting.take(fight, fighter, PASS)
    else:
        names = listed(fighter.name for fighter in waiting if not fighter.hidden) or "the GM"
        raise Refusal(f"The fight still waits for {names}. Only a GM's /next moves it on before then.")


def open_round(fight: AnyFight) -> None:
    encounter = fight.encounter
    encounter.round += 1
    encounter.in_round, encounter.winner = True, None
    fight.emit(RoundOpened(None, encounter.round))
    fight.system.open_round(fight)
    fight.system.advance(fight)


def turn_round(fight: AnyFight) -> None:
    """Close the round, and open the next unless the fight is decided."""
    fight.system.close_round(fight)
    for fighter in fight.fighters.values():
        for condition, left in fighter.conditions.items():
            if left == 1:
                fight.relieve(fighter, condition)
                fight.system.condition_changed(fight, fighter, condition, False)
            elif left is not None and condition in fighter.conditions:
                fighter.conditions = {**fighter.conditions, condition: left - 1}
    sides = fight.standing_sides()
    if len(sides) > 1:
        open_round(fight)
        return
    fight.encounter.in_round = False
    fight.encounter.winner = sides[0] if sides else DRAW
    fight.emit(Decided(fight.side_ref(sides[0]) if sides else None))


def answer_oldest(fight: AnyFight) -> None:
    pending = fight.encounter.pending[0]
    with fight.other_dice():
        acting.take(fight, fight.fighters[pending.target], fight.system.ordered_defence(fight, pending, "auto"))


def resolve_all(fight: AnyFight, caller: Caller, command: ResolveAll) -> None:
    access.require_gm(fight, caller)
    if not fight.encounter.pending:
        raise Refusal("No attack waits for a defence.")
    while fight.encounter.pending:
        answer_oldest(fight)


def time_out(fight: AnyFight, caller: Caller, command: TimeOut) -> None:
    waiting = legality.waited_for(fight)
    if not waiting:
        raise Refusal("Nobody is waited for.")
    for fighter in waiting:
        if not fighter.autopilot or fight.encounter.pending:
            fight.did(fighter, "timed-out")
    if fight.encounter.pending:
        # An attack that only now comes to wait gets its own time.
        for pending in fight.encounter.pending:
            if fight.pending(pending.id):
                answer_oldest(fight)
        return
    for fighter in waiting:
        if not fighter.autopilot:
            fight.system.end_turn(fight, fighter)
    fight.system.advance(fight)
