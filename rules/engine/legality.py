"""The one source of what is legal now. Commands, buttons, autocomplete and the autopilot all ask here."""

from functools import partial

from rules.core import abilities, limits
from rules.core.fight import AnyFight
from rules.core.refusal import Refusal
from rules.core.state import DEFENCES, AnyFighter, Intent
from rules.core.system import Plan, Step
from rules.core.words import Template, listed, msg, slash, vocab

_OPTIONS = ("target", "also", "weapon", "maneuver", "location", "shots", "distance", "power")
_NO_STEP = Step("")


def step(fight: AnyFight) -> Step:
    return fight.step() if fight.encounter.in_round else _NO_STEP


def waited_for(fight: AnyFight) -> list[AnyFighter]:
    """The defenders of waiting attacks if there are any, else those whose turn it is."""
    defenders = dict.fromkeys(pending.target for pending in fight.encounter.pending)
    return [fight.fighters[target] for target in defenders] or list(step(fight).waiting)


def require_usable(fight: AnyFight, intent: Intent) -> None:
    """Refuse a command, or an option, that the system has no use for."""
    system, verb = fight.system, intent.verb
    if verb == "pass":
        return
    if verb not in system.verbs:
        commands = listed(map(slash, system.verbs))
        hint = system.missing.get(verb) or msg("It has {commands}.", commands=commands)
        if isinstance(hint, str):  # a sentence with commands of its own, and no name
            hint = Template(hint)
        raise Refusal("{game} has no /{verb}. {hint}", game=system.title, verb=verb, hint=hint)
    given = [option for option in _OPTIONS if getattr(intent, option) is not None]
    if intent.modifier:
        given.append("modifier")
    for option in given:
        if option not in system.verbs[verb]:
            raise Refusal(
                "In {game}, /{verb} has no use for {option}. Leave it out.",
                game=system.title,
                verb=verb,
                option=vocab(option, "option"),
            )
    if intent.place is not None and verb not in ("move", "act"):
        raise Refusal("Only a move or an evasion goes to a place.")
    if abs(intent.modifier) > limits.MODIFIER:
        raise Refusal("A modifier lies between -{most} and {most}.", most=limits.MODIFIER)
    if intent.distance == 0:
        raise Refusal("A distance of 0 goes nowhere. Give a positive one to close in, or a negative one to back away.")


def require_standing(fight: AnyFight, fighter: AnyFighter) -> None:
    if not fight.standing(fighter):
        cause = min(fight.system.out.intersection(fighter.conditions))
        if fight.encounter.between_fights:
            raise Refusal(
                "{fighter} is down ({condition}), and can do nothing.", fighter=fighter.name, condition=vocab(cause)
            )
        raise Refusal(
            "{fighter} is out of the fight ({condition}) until a GM changes that.",
            fighter=fighter.name,
            condition=vocab(cause),
        )


def require_able(fight: AnyFight, fighter: AnyFighter) -> None:
    """Refuse a fighter who is out of the fight, is helpless, or has orders to wait for a later round."""
    require_standing(fight, fighter)
    cause = fight.helpless(fighter)
    if cause:
        raise Refusal(
            "{fighter} is helpless ({condition}), and can do nothing until that ends.",
            fighter=fighter.name,
            condition=vocab(cause),
        )
    if 0 < fight.encounter.round < fighter.orders.from_round:
        raise Refusal(
            "{fighter} has orders to do nothing before {round} {number}. /orders from-round:1 changes that.",
            fighter=fighter.name,
            round=vocab(fight.system.round_name),
            number=fighter.orders.from_round,
        )


def plan(fight: AnyFight, fighter: AnyFighter, intent: Intent) -> Plan:
    """The action, ready to be taken, or a Refusal that says why not."""
    if intent.answers is None:
        require_able(fight, fighter)
    else:
        require_standing(fight, fighter)
    if fight.encounter.between_fights and intent.verb == "use":
        # It costs no action, and everyone is at hand.
        return partial(abilities.carry_out, fight, fighter, abilities.planned(fight, fighter, intent, any_range=True))
    arming = intent.verb == "ready" and not fight.encounter.round
    if intent.verb != "act" and intent.verb not in DEFENCES and not arming:
        fight.require_round()
    if intent.verb != "pass":
        return fight.system.plan(fight, fighter, intent)
    if any(pending.target == fighter.id for pending in fight.encounter.pending) or not step(fight).whole_round:
        fight.require_no_pending()
    if not any(each is fighter for each in step(fight).waiting):
        raise Refusal(
            "The fight is not waiting for {fighter}, so there is no turn to end. See /encounter status.",
            fighter=fighter.name,
        )

    def end_turn() -> None:
        fight.did(fighter, "pass")
        fight.system.end_turn(fight, fighter)

    return end_turn


def legal(fight: AnyFight, fighter: AnyFighter, intent: Intent) -> bool:
    try:
        plan(fight, fighter, intent)
    except Refusal:
        return False
    return True
