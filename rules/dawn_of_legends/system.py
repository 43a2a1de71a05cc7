"""Dawn of Legends, as the common rules see it."""

from collections.abc import Callable, Iterable

from msgspec import to_builtins

from rules.core import limits
from rules.core.book import Book, Topic, data_file
from rules.core.refusal import Refusal
from rules.core.state import Intent, Order, Pool
from rules.core.system import Defence, Odds, Plan, ReadyMade, Step, System
from rules.dawn_of_legends import (
    actions,
    attack,
    autopilot,
    blows,
    damage,
    defence,
    hands,
    holds,
    initiative,
    movement,
    odds,
    topics,
    turns,
)
from rules.dawn_of_legends.sheet import MOST_DICE, Sheet, Stats, figures
from rules.dawn_of_legends.sheet_check import checked
from rules.dawn_of_legends.state import Blow, Fight, Fighter, Pending, Round, Stance
from rules.dawn_of_legends.tables import LOCATIONS, MOST_AIM, REACH, SKILLS, TALENTS

_PLANS: dict[str, Callable[[Fight, Fighter, Intent], Plan]] = {
    "attack": attack.plan,
    "gut": attack.plan,
    "aim": actions.aim,
    "move": movement.move,
    "ready": actions.ready,
    "act": actions.act,
}
_MOST_TIES = 50  # far more than dice will ever need


class DawnOfLegends(System[Sheet, Stance, Round, Blow]):
    key = "dawn-of-legends"
    title = "Dawn of Legends"
    credit = "Dawn of Legends, a web book built on Fuzion, belongs to its authors."
    book = data_file("rules.dawn_of_legends", "book.toml", Book)
    ready_made = data_file("rules.dawn_of_legends", "ready_made.toml", ReadyMade)
    sheet_type, stance_type, table_type, blow_type = Sheet, Stance, Round, Blow

    pools = ("hits", "stun")
    reach = REACH
    verbs = {
        "attack": frozenset({"target", "also", "weapon", "maneuver", "location", "modifier"}),
        "gut": frozenset({"target", "weapon", "modifier"}),
        "parry": frozenset({"weapon", "modifier"}),
        "dodge": frozenset({"modifier"}),
        "take": frozenset(),
        "aim": frozenset({"target"}),
        "move": frozenset({"distance", "target"}),
        "ready": frozenset({"weapon"}),
        "act": frozenset({"target"}),
    }
    missing = {"feint": "Defend with /dodge, or with /parry, which is its Block."}
    rolled_defences = frozenset({"parry"})
    skills = (*SKILLS, *TALENTS)
    blank = {"armour": "none", "stats": to_builtins(Stats())}
    verb_names = {"parry": "block"}
    form_hints = {
        "figures": "str: 5\nref: 5\narmour: chain",
        "skills": "swords: 7\nmelee evade: 5",
        "weapons": "dagger\nFrost Spatha: base=spatha, quality=superior, extra-dice=1",
        "more": 'talents = { "combat sense" = 1, "sword mastery" = 1 }',
    }

    def topics(self) -> Iterable[Topic]:
        return topics.topics()

    def check_sheet(self, sheet: Sheet) -> tuple[Sheet, list[str]]:
        return checked(sheet)

    def pools_of(self, sheet: Sheet) -> dict[str, Pool]:
        return dict.fromkeys(self.pools, Pool(sheet.hits, sheet.hits))

    def figures(self, sheet: Sheet) -> list[tuple[str, str]]:
        return figures(sheet)

    def new_stance(self, sheet: Sheet, carried: Stance | None) -> Stance:
        return Stance(held=hands.at_the_start(sheet))

    def enter(self, fight: Fight, fighter: Fighter) -> None:
        if fight.encounter.round:
            initiative.roll(fight, [fighter])

    def refit(self, fight: Fight, fighter: Fighter, before: Sheet) -> None:
        sheet, stance = fighter.sheet, fighter.stance
        if sheet.weapons != before.weapons:
            stance.held, stance.dropped = hands.at_the_start(sheet), ()
        elif sheet.two_weapons != before.two_weapons:
            stance.held = tuple(slot for slot in hands.at_the_start(sheet) if slot not in dict(stance.dropped))

    def settle(self, fight: Fight, fighter: Fighter, pool: str, change: int) -> None:
        if change > 0 and fighter.pools[pool].current > 0:
            fight.relieve(fighter, damage.FALLS[pool])
        damage.fall(fight, fighter, pool)

    def condition_changed(self, fight: Fight, fighter: Fighter, condition: str, on: bool) -> None:
        if on and condition in self.out:
            damage.go_limp(fight, fighter)
        elif not on and condition == "shaken":
            fighter.stance.last = False
        elif not on and condition == "dead":
            # Back from the dead, but no better than their pools.
            for pool, state in damage.FALLS.items():
                if fighter.pools[pool].current <= 0:
                    fight.afflict(fighter, state)
        holds.tend(fight)

    def check_state(self, fight: Fight) -> None:
        round_state, pending = fight.round_state, fight.encounter.pending
        for fighter in fight.fighters.values():
            if not _sound(fighter):
                raise Refusal(f"{fighter.name}'s stance doesn't fit their sheet.")
        if len(pending) > 1 or any((p.attacker, p.target) != (p.blow.attacker, p.blow.target) for p in pending):
            raise Refusal("Only one attack can wait at a time, and its blow must name the same fighters.")
        for blow in filter(None, (round_state.second, *(each.blow for each in pending))):
            if not 1 <= blow.dice <= MOST_DICE or blow.location not in (None, *LOCATIONS) or len(blow.av) > 20:
                raise Refusal("An attack under way has dice, modifiers or a location that no sheet could give it.")
        if len(dict(round_state.holds)) < len(round_state.holds) or any(
            holder == held for holder, held in round_state.holds
        ):
            raise Refusal("A fighter can hold only one other.")
        if len(round_state.holds) > limits.FIGHTERS:
            raise Refusal("There are more holds than a fight can have fighters.")
        due = any(not each.stance.done for each in fight.all_standing())
        if fight.encounter.in_round and due and not pending and turns.current(fight) is None:
            raise Refusal("The round has turns left, but it is nobody's turn.")

    def open_round(self, fight: Fight) -> None:
        turns.open_round(fight)

    def close_round(self, fight: Fight) -> None:
        turns.close_round(fight)

    def step(self, fight: Fight) -> Step:
        return turns.step(fight)

    def end_turn(self, fight: Fight, fighter: Fighter) -> None:
        fighter.stance.done = True

    def advance(self, fight: Fight) -> None:
        if fight.round_state.holds:
            holds.tend(fight)
        if fight.encounter.pending:
            blows.call_off_orphans(fight)
        if fight.round_state.second and not fight.encounter.pending:
            blows.follow_through(fight)
        # The next turn waits for the attack, or its fighter's DV would mend before the blow fell.
        if not fight.encounter.pending:
            turns.advance(fight)

    def plan(self, fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
        return _PLANS.get(intent.verb, defence.plan)(fight, fighter, intent)

    def attacks(self, fight: Fight, fighter: Fighter, target: Fighter) -> Iterable[Intent]:
        return attack.ways(fight, fighter, target)

    def options(self, fight: Fight, fighter: Fighter) -> Iterable[Intent]:
        return actions.options(fight, fighter)

    def words(self, fighter: Fighter, verb: str, option: str) -> Iterable[str]:
        sheet = fighter.sheet
        words: dict[str, Iterable[str]] = {
            "weapon": dict.fromkeys(arm.weapon.name for arm in (*sheet.arms, sheet.bare_hands)),
            "maneuver": sheet.repertoire,
            "location": LOCATIONS,
            "choice": actions.OTHERS,
        }
        return list(words[option])

    def defences(self, fight: Fight, pending: Pending) -> list[Defence]:
        return defence.offered(fight, pending)

    def ordered_defence(self, fight: Fight, pending: Pending, order: Order) -> Intent:
        return defence.ordered(fight, pending, order)

    def choose(self, fight: Fight, fighter: Fighter) -> Iterable[Intent]:
        return autopilot.wishes(fight, fighter)

    def odds(self, fight: Fight, fighter: Fighter, intent: Intent) -> Odds:
        return odds.odds(fight, fighter, intent)

    def order(self, fight: Fight) -> list[Fighter] | None:
        return initiative.order(fight) if fight.encounter.round else None

    def notes(self, fight: Fight, fighter: Fighter) -> list[str]:
        if not fight.standing(fighter):
            return []
        stance = fighter.stance
        notes = [f"initiative {figure}" for figure in stance.initiative[:1]]
        notes.append(" + ".join(arm.weapon.name for arm in hands.in_hand(fighter) or [hands.leading(fighter)]))
        if (mark := fight.fighters.get(stance.aim_at or 0)) and not mark.hidden:
            notes.append(f"aim +{stance.aimed} at {mark.name}")
        notes += [f"DV {figure:+} ({action})" for action, figure in stance.exposure]
        if (held := holds.held_by(fight, fighter)) and not held.hidden:
            notes.append(f"holds {held.name}")
        if stance.guard:
            notes.append("blocking" if stance.guard.kind == "block" else "dodging")
        lingering = {"in cover": stance.covered, "next action lost": stance.aborted or stance.cowed}
        return notes + [note for note, lingers in lingering.items() if lingers]


def _sound(fighter: Fighter) -> bool:
    stance = fighter.stance
    slots = [*stance.held, *(slot for slot, _ in stance.dropped)]
    return (
        len(slots) == len(set(slots).intersection(range(len(fighter.sheet.arms))))
        and len(stance.held) <= 2
        and 0 <= stance.aimed <= MOST_AIM
        and stance.aim_at != fighter.id
        and len(stance.exposure) <= 1
        and len(stance.initiative) <= _MOST_TIES
        and all(1 <= die <= 6 for die in stance.initiative[1:])
    )
