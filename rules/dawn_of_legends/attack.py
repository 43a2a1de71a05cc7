"""Declaring an attack: whether it can be made, with what, and at which AV."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from rules.core import counters, ground, modifiers, routes
from rules.core.events import Terms
from rules.core.names import fold, match
from rules.core.refusal import Refusal
from rules.core.state import Intent
from rules.core.system import Plan
from rules.core.words import N_, Words, listed, msg, vocab
from rules.dawn_of_legends import blows, damage, hands, holds, movement, turns
from rules.dawn_of_legends.sheet import Arm
from rules.dawn_of_legends.state import Blow, Fight, Fighter
from rules.dawn_of_legends.tables import (
    EXTREME_RANGE,
    GUT_SKILL,
    HARMLESS,
    LOCATION_WORDS,
    LOCATIONS,
    MASTERIES,
    RANGE_BANDS,
    REACH,
    STRIKE,
    Maneuver,
)

_SPELLINGS = {
    **dict.fromkeys(("draw & attack", "draw&attack", "draw and attack", "draw attack"), "draw"),
    "armour piercing": "armor-piercing",
    "legend. blow": "legendary-blow",
}


class Declaration(Struct, frozen=True):
    maneuver: Maneuver
    arm: Arm
    called: str | None  # the location, if the attacker chose it
    blow: Blow
    second: Blow | None


def plan(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    turns.require_turn(fight, fighter)
    return partial(_make, fight, fighter, declared(fight, fighter, intent))


def cost(fight: Fight, fighter: Fighter, intent: Intent) -> Words:
    dv = _maneuver(fighter, intent).dv
    return msg("DV −{penalty}", penalty=-dv) if dv < 0 else ""


def _make(fight: Fight, fighter: Fighter, attack: Declaration) -> None:
    maneuver, blow = attack.maneuver, attack.blow
    turns.spend(fighter, maneuver.name, maneuver.dv)
    fight.round_state.second = attack.second
    if blow.missile:
        counters.shoot(fight, fighter, blow.weapon)
    blows.announce(fight, blow)
    if maneuver.needs == "sheathed":
        hands.take_up(fighter, attack.arm)
        fight.did(fighter, "ready", thing=blow.weapon)
    target = fight.fighters[blow.target]
    gap = fight.gap(fighter, target)
    if maneuver.runs and gap > REACH:
        movement.go(fight, fighter, routes.approach(fight, fighter, target), target)
    for each in filter(None, (blow, attack.second)):
        if not each.missile:
            ground.take_room(fight, fighter, fight.fighters[each.target])
    blows.swing(fight, blow)


def declared(fight: Fight, fighter: Fighter, intent: Intent) -> Declaration:
    """The attack as it would be made from here, whoever's turn it is."""
    target = fight.target(fighter, intent.target)
    maneuver = _maneuver(fighter, intent)
    arm = _arm(fighter, maneuver, intent.weapon)
    if maneuver.missile and not (intent.weapon or maneuver.needs):
        arm = _reaching(fighter, arm, fight.gap(fighter, target))
    if maneuver.needs or maneuver.effect:
        _require_opening(fight, fighter, target, maneuver)
    called = _called(fight, maneuver, intent.location) if intent.location else None
    blow = _blow(fight, fighter, target, arm, maneuver, called, intent.modifier)
    if maneuver.targets == 1:
        if intent.also is not None:
            raise Refusal("A second target takes maneuver:sweep or maneuver:two-weapon-strike. Or leave also out.")
        return Declaration(maneuver, arm, called, blow, None)
    other = _other_hand(fighter, arm) if maneuver.needs == "two weapons" else arm
    if intent.also in (None, target.id):
        raise Refusal(
            "{maneuver} attacks two different fighters. Name the second with also:.", maneuver=vocab(maneuver.name)
        )
    second = _blow(fight, fighter, fight.target(fighter, intent.also), other, maneuver, called, intent.modifier)
    return Declaration(maneuver, arm, called, blow, second)


def _maneuver(fighter: Fighter, intent: Intent) -> Maneuver:
    typed, known = "gut" if intent.verb == "gut" else intent.maneuver, fighter.sheet.repertoire
    if not typed:
        return STRIKE
    return known.get(typed) or known[match(_SPELLINGS.get(fold(typed), typed), known, N_("maneuver"))]


def _arm(fighter: Fighter, maneuver: Maneuver, typed: str | None) -> Arm:
    if maneuver.unarmed:
        if typed and hands.named(fighter, typed)[0].deadly:
            raise Refusal("{maneuver} is made unarmed. Leave weapon out.", maneuver=vocab(maneuver.name))
        return fighter.sheet.bare_hands
    if maneuver.needs == "sheathed":
        return _drawn(fighter, typed)
    arm = hands.wielded(fighter, typed) if typed else hands.leading(fighter)
    if maneuver.needs == "mastery" and not arm.guts:
        return _gutting(fighter, [arm] if typed else hands.usable(fighter))
    if arm.weapon.range and not maneuver.missile:
        instead = hands.for_melee(fighter)
        if typed or not (instead.deadly or maneuver.effect in HARMLESS):
            raise Refusal(
                "{maneuver} is a melee maneuver, and the {weapon} is a missile weapon. "
                "/ready another, or name bare hands as the weapon.",
                maneuver=vocab(maneuver.name),
                weapon=vocab(arm.weapon.name),
            )
        return instead
    return arm


def _reaching(fighter: Fighter, leading: Arm, gap: int) -> Arm:
    """The leading weapon, or if that can't strike so far, another that is ready and can."""

    def reaches(arm: Arm) -> bool:
        if not arm.weapon.range:
            return gap <= REACH
        return gap <= arm.weapon.range and counters.shots_left(fighter, arm.weapon.name) != 0

    if reaches(leading):
        return leading
    return next((arm for arm in hands.usable(fighter) if arm.deadly and reaches(arm)), leading)


def _drawn(fighter: Fighter, typed: str | None) -> Arm:
    carried = hands.carried(fighter)
    if typed:
        named = hands.named(fighter, typed)
        found = [arm for arm in named if arm in carried]
        if found:
            return found[0]
        raise Refusal(
            hands.why_not_ready(fighter, named[0])
            or msg(
                "{fighter}'s {weapon} lies on the ground, so can't be drawn. /ready picks it up.",
                fighter=fighter.name,
                weapon=vocab(named[0].weapon.name),
            )
        )
    if not carried:
        raise Refusal("{fighter} carries no weapon to draw. Attack without the maneuver.", fighter=fighter.name)
    if len({arm.weapon for arm in carried}) > 1:
        raise Refusal("{fighter} carries several weapons. Say which to draw with weapon:.", fighter=fighter.name)
    return carried[0]


def _gutting(fighter: Fighter, arms: list[Arm]) -> Arm:
    for arm in arms:
        if arm.guts:
            return arm
    sheet = fighter.sheet
    mastered = [skill for skill, mastery in MASTERIES.items() if sheet.talents.get(mastery)]
    if not mastered:
        raise Refusal(
            "A Gut needs Sword Mastery or Small Blade Mastery, and {fighter} has neither. Use /attack.",
            fighter=fighter.name,
        )
    for skill in mastered:
        if any(arm.weapon.skill == skill and not arm.weapon.range for arm in arms):
            raise Refusal(
                "A Gut needs {skill} at {need}, and {fighter} has {level}.",
                skill=vocab(skill),
                need=GUT_SKILL,
                fighter=fighter.name,
                level=sheet.skill(skill),
            )
    raise Refusal(
        "{fighter} can Gut only with {weapons} in hand. /ready one first.",
        fighter=fighter.name,
        weapons=listed(map(vocab, mastered), "or"),
    )


def _other_hand(fighter: Fighter, arm: Arm) -> Arm:
    pair = [each for each in hands.in_hand(fighter) if not each.weapon.range]
    if len(pair) < 2 or arm not in pair:
        raise Refusal(
            "two-weapon-strike is made with two melee weapons in hand, which takes two-weapons = true on "
            "{fighter}'s sheet. maneuver:sweep attacks two fighters with one.",
            fighter=fighter.name,
        )
    first, second = pair
    return second if arm is first else first


def _require_opening(fight: Fight, fighter: Fighter, target: Fighter, maneuver: Maneuver) -> None:
    if maneuver.needs == "mount" and "mounted" not in fighter.conditions:
        raise Refusal(
            "{fighter} is not mounted. Use maneuver:charge, or the GM can give the condition mounted.",
            fighter=fighter.name,
        )
    if maneuver.needs == "hold" and holds.held_by(fight, fighter) is not target:
        raise Refusal(
            "{fighter} has no hold on {target}. Take one first with maneuver:grab.",
            fighter=fighter.name,
            target=target.name,
        )
    if maneuver.effect == "disarm" and not hands.exposed(target):
        raise Refusal("{target} holds no weapon to knock away. Choose another maneuver.", target=target.name)
    if maneuver.effect == "grab":
        if holds.held_by(fight, fighter) is target:
            raise Refusal(
                "{fighter} holds {target} already, and can go on to maneuver:choke-hold.",
                fighter=fighter.name,
                target=target.name,
            )
        if not fight.standing(target):
            raise Refusal(
                "{target} is out of the fight, so there is nobody to hold. Choose another target.", target=target.name
            )


def _called(fight: Fight, maneuver: Maneuver, typed: str) -> str | None:
    word = fold(typed).removeprefix("left ").removeprefix("right ")
    name = LOCATION_WORDS.get(word) or match(word, LOCATIONS, N_("location"))
    if maneuver.effect in HARMLESS:
        raise Refusal(
            "{maneuver} does no damage, so it takes no location. Leave location out.", maneuver=vocab(maneuver.name)
        )
    if maneuver.location:
        if name != maneuver.location:
            raise Refusal(
                "{maneuver} always strikes the {location}. Leave location out.",
                maneuver=vocab(maneuver.name),
                location=vocab(maneuver.location),
            )
        return None
    if fight.setting("locations") == "off":
        raise Refusal("Locations are off in this fight. Leave location out, or the GM can set locations to body.")
    return name


def range_modifier(gap: int) -> int:
    return next((modifier for most, modifier in RANGE_BANDS if gap <= most), EXTREME_RANGE)


def _distance(fight: Fight, fighter: Fighter, target: Fighter, arm: Arm, maneuver: Maneuver) -> Terms:
    gap, weapon = fight.gap(fighter, target), arm.weapon
    if fight.encounter.places:
        ground.require_open(fight, fighter, target)
    if weapon.range:
        counters.require_shots(fighter, weapon.name)
        if target.stance.covered:
            raise Refusal(
                "{target} is in cover until their next turn. Shoot at someone else, or close in.", target=target.name
            )
        if gap > weapon.range:
            raise Refusal(
                "{target} is {gap} m away, and the {weapon} carries {range} m. /move in.",
                target=target.name,
                gap=gap,
                weapon=vocab(weapon.name),
                range=weapon.range,
            )
        return ((N_("range"), range_modifier(gap)),)
    if maneuver.runs:
        movement.require_free(fighter, N_("{fighter} is grabbed and can't charge. /act action:escape comes first."))
        if gap <= REACH:
            raise Refusal(
                "A charge needs a run, and {target} is in reach already. Attack without it.", target=target.name
            )
        # A Mounted Charge counts the mount already.
        run = maneuver.runs * fighter.sheet.run if maneuver.needs == "mount" else movement.paces(fighter).run
        most = max(0, run - fighter.stance.ground)
        if gap > REACH + most:
            raise Refusal(
                "{target} is {gap} m away, and {fighter} can charge {most} m, then reach {reach} m. "
                "/move closer first.",
                target=target.name,
                gap=gap,
                fighter=fighter.name,
                most=most,
                reach=REACH,
            )
        end = routes.planned_charge(fight, fighter, target, most).end
        ground.require_clear(fight, fighter, target, missile=False, spot=end)
    elif gap > REACH:
        fight.require_reach(fighter, target, REACH)
    elif fight.encounter.places:
        ground.require_clear(fight, fighter, target, missile=False)
    return ()


def _blow(
    fight: Fight, fighter: Fighter, target: Fighter, arm: Arm, maneuver: Maneuver, called: str | None, modifier: int
) -> Blow:
    av = fighter.sheet.grip if maneuver.effect == "grab" else arm.av
    av += _distance(fight, fighter, target, arm, maneuver)
    av += modifiers.to_hit(fight, fighter, target, missile=arm.weapon.range > 0)
    if maneuver.av:
        av += ((maneuver.name, maneuver.av),)
    if called:
        av += ((msg("at the {location}", location=vocab(called)), LOCATIONS[called].av),)
    if fighter.stance.aim_at == target.id:
        av += ((N_("aim"), fighter.stance.aimed),)
    if modifier:
        av += ((N_("modifier"), modifier),)
    dice, deadly = damage.force(arm, maneuver)
    weapon, location = arm.weapon, called or damage.fixed_location(maneuver, fight.setting("locations"))
    return Blow(
        fighter.id, target.id, weapon.name, maneuver.name, av, dice, deadly, weapon.range > 0, maneuver.effect, location
    )


def ways(fight: Fight, fighter: Fighter, target: Fighter) -> Iterator[Intent]:
    places = [None] if fight.setting("locations") == "off" else [None, *LOCATIONS]
    near = (each.id for each in fight.enemies(fighter) if each is not target and fight.gap(fighter, each) <= REACH)
    also, afar = next(near, None), fight.gap(fighter, target) > REACH
    usable = list({arm.weapon.name: arm for arm in hands.usable(fighter)}.values())
    for maneuver in fighter.sheet.repertoire.values():
        if (maneuver.targets > 1 and also is None) or (maneuver.runs and not afar):
            continue
        if maneuver.needs == "sheathed":
            arms = hands.carried(fighter)
        elif maneuver.unarmed:
            arms = usable[-1:]
        else:
            # Bare hands have maneuvers of their own, so an armed fighter weighs only their plain strike.
            arms = usable if maneuver is STRIKE else usable[:-1] or usable
        name = None if maneuver is STRIKE else maneuver.name
        second = also if maneuver.targets > 1 else None
        for index, arm in enumerate(arms):
            one_place = index > 1 or maneuver.location or maneuver.effect in HARMLESS
            for location in places[:1] if one_place else places:
                yield Intent("attack", target.id, second, arm.weapon.name, name, location)
