"""Attacks: which line makes one, and its Quick Contest."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from rules.core import counters, ground, modifiers, routes, weapons
from rules.core.events import RolledUnder, Terms, total
from rules.core.names import candidates, fold, in_english
from rules.core.refusal import Refusal
from rules.core.state import Intent
from rules.core.system import Plan
from rules.core.words import N_, Words, msg, vocab
from rules.heroic_combat import chances, damage, defence, turns
from rules.heroic_combat.damage import Impact
from rules.heroic_combat.sheet import Line
from rules.heroic_combat.state import Fight, Fighter, grip, let_go_if_thrown, require_one_left, yards
from rules.heroic_combat.tables import EXTRA_SHOT, MOST_SHOTS, SHORT_ACTION, TACTICS, range_modifier
from rules.heroic_combat.traits import EXTRA_ATTACK

_MOST_WEIGHED = 8  # lines beside an attack's odds


class Contest(Struct, frozen=True):
    """An attack with all its figures, before any die is rolled."""

    line: Line
    shots: int | None  # None in melee
    attack: Terms
    defence: Terms  # empty for the helpless, who roll none and have a margin of 0
    edge: int  # the attacker's target number less the defender's
    hit: Impact

    def mean_injury(self) -> float:
        return chances.mean_hits(self.edge, self.shots, bool(self.defence)) * chances.mean_injury(self.hit)


def plan(fight: Fight, fighter: Fighter, intent: Intent) -> Plan:
    round_state = fight.round_state
    if fighter.id not in round_state.sprung:
        turns.require_turn(fight, fighter)
    elif intent.target != round_state.mover:
        raise Refusal(
            "{fighter} kept their attack for {mover}, who came into reach.",
            fighter=fighter.name,
            mover=fight.fighters[round_state.mover].name,
        )
    target = fight.target(fighter, intent.target)
    lines = _usable_lines(fight, fighter, target, intent)  # weighing them can wait until the attack is made
    return lambda: _strike(fight, fighter, target, _best_of(fight, fighter, target, lines, intent))


def lines_named(fighter: Fighter, typed: str, preferred: Sequence[Line]) -> list[Line]:
    """The lines of one weapon that a name means. Where it fits several weapons, the `preferred` lines settle it."""
    lines = fighter.sheet.lines
    verbatim = [line for line in lines if line.label == typed]
    if verbatim:
        return verbatim
    wanted = "swing" if fold(typed) == "swung" else in_english(typed, [line.weapon for line in lines])
    exact = [line for line in lines if fold(line.label) == fold(wanted)]
    named = exact or [line for line in lines if fold(line.weapon) == fold(wanted)]
    if named:
        return named
    labels = candidates(wanted, [line.label for line in lines])
    named = [line for line in lines if line.label in labels]
    named = [line for line in named if line in preferred] or named
    if len({line.weapon for line in named}) == 1:
        return named
    return weapons.named(fighter, wanted, named or lines, lambda line: line.label)


def _usable_lines(fight: Fight, fighter: Fighter, target: Fighter, intent: Intent) -> Sequence[Line]:
    if not fighter.sheet.lines:
        raise Refusal("{fighter} has no weapon, and can only move and defend.", fighter=fighter.name)
    lines: Sequence[Line] = grip(fighter).lines
    if intent.weapon is not None:
        named = lines_named(fighter, intent.weapon, lines)
        lines = [line for line in named if line in lines]
        if not lines:
            require_one_left(fighter, named[0].weapon)
            raise Refusal(
                "{fighter}'s {weapon} is not in hand. Take it up with /ready first.",
                fighter=fighter.name,
                weapon=vocab(named[0].weapon),
            )
    elif not lines:
        raise Refusal("{fighter} has no weapon in hand. Take one up with /ready first.", fighter=fighter.name)
    if intent.shots is not None and intent.shots != 1:
        if not 1 <= intent.shots <= MOST_SHOTS:
            raise Refusal("shots lies between 1 and {most}.", most=MOST_SHOTS)
        missiles = [line for line in lines if line.missile]
        if not missiles:
            raise Refusal(
                "{fighter}'s {weapon} is no missile. Leave shots out, or /ready one that is.",
                fighter=fighter.name,
                weapon=vocab(lines[0].label),
            )
        lines = _quick_enough(fighter, missiles, intent.shots)
    lines = _loaded(fighter, lines, intent.shots or 1)
    gap = fight.gap(fighter, target)
    reaching = [line for line in lines if line.reach >= gap]
    if fight.encounter.places:
        ground.require_open(fight, fighter, target)
        if reaching and ground.full_place(fight, fighter, target, fighter.position):
            reaching = [line for line in reaching if line.missile]
            ground.require_clear(fight, fighter, target, missile=bool(reaching))
    if reaching:
        return reaching
    line = max(lines, key=lambda line: line.reach)
    if line.missile:
        raise Refusal(
            "{target} is {gap} away, and {fighter}'s {weapon} has a range of {range}. /move closer first.",
            target=target.name,
            gap=yards(gap),
            fighter=fighter.name,
            weapon=vocab(line.weapon),
            range=yards(line.reach),
        )
    too_far = msg(
        "{target} is {gap} away, and {fighter}'s {weapon} reaches {reach}. /move closer first.",
        target=target.name,
        gap=yards(gap),
        fighter=fighter.name,
        weapon=vocab(line.weapon),
        reach=yards(line.reach),
    )
    raise routes.out_of_reach(fight, fighter, target, too_far)


def _quick_enough(fighter: Fighter, missiles: Sequence[Line], shots: int) -> list[Line]:
    lines = [line for line in missiles if line.most_shots >= shots]
    if lines:
        return lines
    line = max(missiles, key=lambda line: line.most_shots)
    if line.most_shots == 1:
        raise Refusal(
            "{fighter}'s {weapon} shoots at most once in a round. Ask for fewer shots.",
            fighter=fighter.name,
            weapon=vocab(line.weapon),
        )
    raise Refusal(
        "{fighter}'s {weapon} shoots at most twice in a round. Ask for fewer shots.",
        fighter=fighter.name,
        weapon=vocab(line.weapon),
    )


def _loaded(fighter: Fighter, lines: Sequence[Line], shots: int) -> Sequence[Line]:
    """The lines that have the ammunition. Refuses if none has."""
    if not fighter.sheet.ammunition:
        return lines
    loaded = [line for line in lines if not line.missile or most_shots(fighter, line) >= shots]
    if not loaded:
        counters.require_shots(fighter, lines[0].weapon, shots)
    return loaded


def most_shots(fighter: Fighter, line: Line) -> int:
    """How often a missile can be shot in this round, for its reloading and the ammunition left."""
    stock = counters.shots_left(fighter, line.weapon)
    return line.most_shots if stock is None else min(line.most_shots, stock)


def best_contest(fight: Fight, fighter: Fighter, target: Fighter, intent: Intent) -> Contest:
    return _best_of(fight, fighter, target, _usable_lines(fight, fighter, target, intent), intent)


def _best_of(fight: Fight, fighter: Fighter, target: Fighter, lines: Sequence[Line], intent: Intent) -> Contest:
    if len(lines) == 1:
        return contest_with(fight, fighter, target, lines[0], intent)
    # Unless asked to, nobody kicks while holding a weapon that will do, or throws one that can strike.
    if not lines[0].natural:
        lines = [line for line in lines if not line.natural]
        lines = [line for line in lines if not line.missile] or lines
    return max([contest_with(fight, fighter, target, line, intent) for line in lines], key=Contest.mean_injury)


def stance_terms(fighter: Fighter, missile: bool) -> Terms:
    """What the fighter's tactic and short actions do to an attack."""
    stance = fighter.stance
    tactic = TACTICS[stance.tactic].attack
    # A missile keeps a tactic's penalty, but gets no bonus.
    terms: Terms = ((stance.tactic, min(0, tactic) if missile else tactic),)
    if stance.short_actions and not missile:
        terms += ((N_("short actions"), SHORT_ACTION * stance.short_actions),)
    return terms


def contest_with(fight: Fight, fighter: Fighter, target: Fighter, line: Line, intent: Intent) -> Contest:
    stance, shots = fighter.stance, None
    terms: Terms = ((line.weapon, line.skill), *modifiers.to_hit(fight, fighter, target, line.missile))
    if line.missile:
        shots = intent.shots or 1
        terms += (
            (N_("extra shots"), EXTRA_SHOT * (shots - 1)),
            (N_("range"), range_modifier(fight.gap(fighter, target))),
            (N_("aim"), line.acc if stance.aimed else 0),
            (N_("SM"), target.sheet.sm),
        )
    elif fighter.sheet.extra_attacks:
        terms += ((EXTRA_ATTACK, EXTRA_SHOT * fighter.sheet.extra_attacks),)
    if intent.modifier:
        terms += ((N_("modifier"), intent.modifier),)
    guard = () if fight.helpless(target) else defence.terms(fight, target, line.missile)
    return Contest(
        line, shots, terms, guard, total(terms) - total(guard), damage.impact(fight, line.damage, fighter, target)
    )


def _strike(fight: Fight, fighter: Fighter, target: Fighter, contest: Contest) -> None:
    shots = contest.shots
    manner = (msg("{count} shots", count=shots),) if shots and shots > 1 else ()
    fight.open_attack(fighter, target, contest.line.label, manner)
    if shots:
        counters.shoot(fight, fighter, contest.line.weapon, shots)
        let_go_if_thrown(fighter)
    else:
        ground.take_room(fight, fighter, target)
    hits = roll_contest(fight, fighter, target, contest)
    if hits:
        damage.roll_hits(fight, contest.hit, hits, fighter, target, contest.line.label)
    turns.end_turn(fight, fighter)
    fight.close_attack("hit" if hits else "miss")


def roll_contest(fight: Fight, fighter: Fighter, target: Fighter, contest: Contest) -> int:
    """Returns how many hits it wins."""
    victory = _margin(fight, fighter, N_("Attack"), N_("the attack"), contest.attack)
    if contest.defence:
        victory -= _margin(fight, target, N_("Defence"), N_("the defence"), contest.defence)
    else:
        fight.did(target, "no-defence", thing=fight.helpless(target) or "")
    hits = chances.hits_for(victory, contest.shots)
    if hits:
        fight.did(fighter, "one-hit" if hits == 1 else "hits", thing=str(hits), amount=victory)
    else:
        fight.did(target, "defends" if victory else "tie", amount=-victory)
    return hits


def _margin(fight: Fight, fighter: Fighter, label: Words, purpose: Words, terms: Terms) -> int:
    roll = fight.dice.roll(3, 6, purpose)
    margin = total(terms) - roll.total
    fight.emit(RolledUnder(fight.ref(fighter), label, terms, roll, margin))
    return margin


def ways(fight: Fight, fighter: Fighter, target: Fighter) -> Iterator[Intent]:
    lines, gap = grip(fighter).lines, fight.gap(fighter, target)
    # A monster may have dozens of natural attacks; those that reach and hit hardest are the ones worth weighing.
    ranked = sorted(lines, key=lambda line: (line.reach < gap, line.natural, -line.damage.dice * line.damage.times))
    for line in ranked[:_MOST_WEIGHED]:
        for shots in range(most_shots(fighter, line), 0, -1) if line.missile else (None,):
            yield Intent("attack", target.id, weapon=line.label, shots=shots)
