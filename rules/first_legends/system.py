"""First Legends, as the common rules see it."""

from collections.abc import Iterable

from rules.core import leaving
from rules.core.actions import Plan
from rules.core.book import Topic
from rules.core.building import Steps
from rules.core.dice import Dice
from rules.core.events import Terms
from rules.core.modifiers import Kind
from rules.core.refusal import Refusal
from rules.core.state import AnyEncounter, Intent, Order, Pool
from rules.core.system import Defence, Odds, Step, System
from rules.core.words import N_, Text, Words, joined, msg, msgn, vocab
from rules.first_legends import (
    attack,
    autopilot,
    building,
    damage,
    defence,
    movement,
    odds,
    rest,
    topics,
    turns,
    validation,
)
from rules.first_legends.actions import ALL_ACTIONS, fill_hands, handling, take_missile
from rules.first_legends.checks import FirstLegendsChecks
from rules.first_legends.sheet import Sheet, checked, figures
from rules.first_legends.skills import ALIASES
from rules.first_legends.state import (
    Base,
    Blow,
    Fight,
    Fighter,
    Pending,
    Stance,
    blows_under_way,
    by_rapidity,
    in_hand,
    require_wieldable,
    run_left,
    wound_terms,
)
from rules.first_legends.tables import ACTIONS, REACH, SKILLS


class FirstLegends(System[Sheet, Stance, Base, Blow]):
    key = "first-legends"
    title = "First Legends"
    credit = N_("La Table Ronde is by Anne Vétillard, and the article on First Legends by John Mettraux.")
    sheet_type, stance_type, table_type, blow_type = Sheet, Stance, Base, Blow

    pools = (N_("strain"),)
    reach = REACH
    round_name = N_("base")
    actions = ALL_ACTIONS
    checks = FirstLegendsChecks()
    aliases = ALIASES
    evasion = ("dodge", 0)
    surprise_check = True
    skills = SKILLS
    blank = {"physical": 6, "mental": 4, "armour": "none"}
    form_hints = {"skills": N_("sword 12\ndodge 10"), "weapons": N_("longsword\nbuckler\nclaws: skill 12, attack 0")}

    def rounds(self, count: int) -> Text:
        return msgn("{count:,} base", "{count:,} bases", count)

    def topics(self) -> Iterable[Topic]:
        return topics.topics()

    def build_steps(self, dice: Dice) -> Steps:
        return building.steps(dice)

    def check_sheet(self, sheet: Sheet) -> tuple[Sheet, list[Text]]:
        return checked(sheet)

    def pools_of(self, sheet: Sheet) -> dict[str, Pool]:
        return {"strain": Pool(sheet.most_strain, sheet.most_strain)}

    def figures(self, sheet: Sheet) -> list[tuple[Words, Words]]:
        return figures(sheet)

    def own_terms(self, fight: Fight, fighter: Fighter, kind: Kind, missile: bool) -> Terms:
        return wound_terms(fight, fighter) if kind in ("attack", "defence", "checks") else ()

    def new_stance(self, sheet: Sheet, carried: Stance | None) -> Stance:
        return Stance(held=fill_hands(sheet.arms), wounds=carried.wounds if carried else 0)

    def enter(self, fight: Fight, fighter: Fighter) -> None:
        for arm in fighter.sheet.arms:
            require_wieldable(fight, fighter, arm)

    def refit(self, fight: Fight, fighter: Fighter, before: Sheet) -> None:
        stance, arms = fighter.stance, fighter.sheet.arms
        if fighter.sheet.weapons == before.weapons:
            stance.held = fill_hands(arms[slot] for slot in stance.held)
            return
        if any(blow.attacker == fighter.id for blow in blows_under_way(fight)):
            raise Refusal(
                "{fighter} has an attack under way. Change their weapons once it has resolved.", fighter=fighter.name
            )
        stance.held, stance.dropped, stance.broken, stance.used = fill_hands(arms), (), (), ()
        stance.aimed = 0
        self.enter(fight, fighter)

    def settle(self, fight: Fight, fighter: Fighter, pool: str, change: int) -> None:
        if change < 0 and fight.encounter.in_round:
            fighter.stance.hurt = True
        if change > 0 and fighter.pools[pool].current > 0:
            fight.relieve(fighter, "coma")
        damage.fall(fight, fighter)

    def injure(self, fight: Fight, fighter: Fighter, amount: int) -> None:
        fight.change_pool(fighter, "strain", -amount)
        fighter.stance.hurt = fighter.stance.struck = fight.encounter.in_round
        # As with a blow, the fall waits for the close of the base.
        if by_rapidity(fight) or not fight.encounter.in_round:
            damage.fall(fight, fighter)

    def mend(self, fight: Fight, fighter: Fighter, amount: int) -> None:
        if fighter.pools["strain"].current > 0:
            fight.relieve(fighter, "coma")

    def torso_armour(self, sheet: Sheet) -> int:
        return sheet.protection

    def missile_names(self, sheet: Sheet) -> list[str]:
        return [arm.weapon.name for arm in sheet.arms if arm.weapon.bases]

    def settle_falls(self, fight: Fight) -> None:
        turns.settle_falls(fight)

    def rest(self, fight: Fight, fighter: Fighter, minutes: int) -> None:
        rest.rest(fight, fighter, minutes)

    def condition_changed(self, fight: Fight, fighter: Fighter, condition: str, on: bool) -> None:
        if on and condition == "fled":
            leaving.note_flight(fight, fighter)
        if condition == "wounded":
            fighter.stance.wounds = fighter.stance.wounds + 1 if on else 0

    def surprise(self, fight: Fight, victims: list[Fighter], check: bool) -> None:
        if not check or turns.ambush_succeeds(fight, victims[0].side):
            super().surprise(fight, victims, check)

    def check_state(self, fight: Fight) -> None:
        validation.check(fight)

    def holders(self, fight: Fight) -> list[Fighter]:
        return movement.holders(fight)

    def spot_of(self, fighter: Fighter) -> int:
        """Where they stood as the base began."""
        return fighter.position - fighter.stance.shift

    def overruled(self, fight: Fight, before: AnyEncounter) -> None:
        movement.overruled(fight, Fight(self, before))

    def stride(self, fight: Fight, fighter: Fighter) -> int:
        return movement.stride(fight, fighter)

    def run_left(self, fight: Fight, fighter: Fighter) -> int:
        return run_left(fighter)

    def take_missile(self, fight: Fight, fighter: Fighter) -> None:
        take_missile(fight, fighter)

    def open_round(self, fight: Fight) -> None:
        movement.note_the_line(fight)

    def close_round(self, fight: Fight) -> None:
        turns.close(fight)

    def step(self, fight: Fight) -> Step:
        return turns.step(fight)

    def plan_handling(self, fight: Fight, fighter: Fighter) -> Plan:
        return handling(fight, fighter)

    def end_turn(self, fight: Fight, fighter: Fighter) -> None:
        fighter.stance.passed = True

    def give_turn(self, fight: Fight, fighter: Fighter) -> None:
        turns.give_turn(fight, fighter)

    def set_initiative(self, fight: Fight, fighter: Fighter, value: int) -> None:
        raise Refusal("First Legends has no initiative. With the setting order:rapidity, field:rapidity decides it.")

    def cost(self, fight: Fight, fighter: Fighter, intent: Intent) -> Words:
        if fighter.stance.aimed and intent.verb not in ("aim", "attack", "take", "pass"):
            return N_("loses the aim")
        return super().cost(fight, fighter, intent)

    def advance(self, fight: Fight) -> None:
        turns.advance(fight)

    def attacks(self, fight: Fight, fighter: Fighter, target: Fighter) -> Iterable[Intent]:
        return attack.ways(fight, fighter, target)

    def defences(self, fight: Fight, pending: Pending) -> list[Defence]:
        return defence.offered(fight, pending)

    def ordered_defence(self, fight: Fight, pending: Pending, order: Order) -> Intent:
        among = defence.ordered_guards(fight, fight.fighters[pending.target], pending.blow.missile, order)
        return defence.intent_of(defence.best(fight, pending.blow, pending.blow.margin, among), pending)

    def threat(self, fight: Fight, blow: Blow) -> tuple[float, float]:
        return odds.threat(fight, blow)

    def choose(self, fight: Fight, fighter: Fighter) -> Iterable[Intent]:
        return autopilot.choices(fight, fighter)

    def odds(self, fight: Fight, fighter: Fighter, intent: Intent) -> Odds:
        return odds.odds(fight, fighter, intent)

    def order(self, fight: Fight) -> list[Fighter] | None:
        return sorted(fight.fighters.values(), key=turns.rapidity) if by_rapidity(fight) else None

    def has_acted(self, fight: Fight, fighter: Fighter) -> bool:
        stance = fighter.stance
        return bool(stance.attacks or stance.passed or stance.spent >= ACTIONS)

    def notes(self, fight: Fight, fighter: Fighter) -> list[Words]:
        stance = fighter.stance
        notes: list[Words] = [joined([vocab(arm.weapon.name) for arm in in_hand(fighter)], " + ")]
        if stance.spent:
            notes.append(N_("no action left") if stance.spent >= ACTIONS else N_("1 action left"))
        if stance.aimed:
            notes.append(msg("aimed {bases}", bases=stance.aimed))
        if stance.wounds:
            notes.append(msg("wounds {wounds}", wounds=stance.wounds))
        lingering = {
            N_("disengaging"): stance.disengaging,
            N_("may charge"): stance.rushing,
            N_("free"): stance.free,
            N_("casting"): stance.casting,
        }
        return notes + [note for note, holds in lingering.items() if holds]
