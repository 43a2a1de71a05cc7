"""Answering all the blows that wait on a fighter at once, as a standing order would."""

from collections.abc import Container
from typing import Any

from rules.core import asking
from rules.core.fight import AnyFight
from rules.core.refusal import Refusal
from rules.core.state import AnyFighter, Order, Pending, RoundOrder
from rules.core.words import N_
from rules.engine import access
from rules.engine.commands import AnswerAll, AnswerRound, Caller
from rules.engine.play import acting

_HABITS = {"auto": N_("let the bot choose the defence"), "none": N_("take the blow")}


def answer(fight: AnyFight, pending: Pending[Any], order: Order) -> None:
    with fight.other_dice():
        acting.take(fight, fight.fighters[pending.target], fight.system.ordered_defence(fight, pending, order))


def answer_all(fight: AnyFight, defenders: Container[int], order: Order) -> bool:
    """Answers the blows on these fighters, the oldest first, until none waits. False if there was none."""
    answered = False
    while True:
        pending = next((each for each in fight.encounter.pending if each.target in defenders), None)
        if pending is None:
            return answered
        answer(fight, pending, order)
        answered = True


def set_order(fight: AnyFight, fighter: AnyFighter, order: Order) -> None:
    """A new standing order holds at once, so it ends the one for this round."""
    fighter.defence = order
    fight.encounter.round_orders = _of_others(fight, fighter)


def _of_others(fight: AnyFight, fighter: AnyFighter) -> dict[int, RoundOrder]:
    given = fight.encounter.round_orders
    return {key: order for key, order in given.items() if key != fighter.id and key in fight.fighters}


def _defender(fight: AnyFight, caller: Caller, key: int) -> AnyFighter:
    (fighter,) = access.find_commanded(fight, caller, key)
    if not any(pending.target == fighter.id for pending in fight.encounter.pending):
        raise Refusal("No attack waits on {fighter}. /orders sets a defence for those to come.", fighter=fighter.name)
    return fighter


def _habit(fight: AnyFight, order: Order) -> str:
    return _HABITS.get(order) or fight.system.verb_names.get(order, order)


def answer_slight(fight: AnyFight) -> bool:
    """Answers the blows that `danger` does not ask about, the worst first. False if there was none to answer.

    While a grave one waits on the same fighter they wait behind it, and so take no defence that it needs.
    """
    answered = False
    while slight := _slight_blows(fight):
        grave = [each for each in fight.encounter.pending if each not in slight]
        fight.encounter.pending = (*grave, *slight)
        asked = {each.target for each in grave}
        free = next((each for each in slight if each.target not in asked), None)
        if free is None:
            break
        answer(fight, free, "auto")
        answered = True
    return answered


def _slight_blows(fight: AnyFight) -> list[Pending[Any]]:
    slight = []
    for pending in fight.encounter.pending:
        if fight.fighters[pending.target].defence == "danger" and not asking.is_dangerous(fight, pending.blow):
            slight.append(pending)
    return sorted(slight, key=lambda each: -fight.system.threat(fight, each.blow)[1])


def answer_by_order(fight: AnyFight, caller: Caller, command: AnswerAll) -> None:
    fighter = _defender(fight, caller, command.fighter)
    if command.always:
        set_order(fight, fighter, command.order)
        if command.order == "danger":
            fight.did(fighter, "asked-in-danger")
        else:
            fight.did(fighter, "always", thing=_habit(fight, command.order))
    if command.order == "danger":
        answer_slight(fight)
    else:
        answer_all(fight, {fighter.id}, command.order)
    acting.introduce(fight, caller, [fighter])


def answer_for_round(fight: AnyFight, caller: Caller, command: AnswerRound) -> None:
    fighter = _defender(fight, caller, command.fighter)
    fight.encounter.round_orders = {**_of_others(fight, fighter), fighter.id: command.order}
    fight.did(fighter, "for-the-round", thing=_habit(fight, command.order))
    answer_all(fight, {fighter.id}, command.order)
    acting.introduce(fight, caller, [fighter])
