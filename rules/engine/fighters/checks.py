"""/check: who rolls, alone, in a group or in a contest, and the checks that a GM asks for."""

import zlib

import msgspec
from msgspec.structs import replace

from rules.core import checks, limits
from rules.core.checks import Check
from rules.core.effects import signed
from rules.core.events import GROUP_MARK, Did, Modified, Ref
from rules.core.fight import AnyFight
from rules.core.names import checked_name
from rules.core.refusal import Refusal
from rules.core.state import AnyFighter, Asked
from rules.core.words import N_, Text, joined, listed, msg, verbatim, vocab
from rules.engine import access
from rules.engine.commands import AnswerCheck, AskCheck, Caller, MakeCheck
from rules.engine.fighters import groups

MOST_ASKED = 10  # a further one retires the oldest button
_LONGEST_SKILL = 100


def token(asked: Asked) -> int:
    """Stands for the asked check on its button. After an undo, its id alone might be another's."""
    return zlib.crc32(msgspec.json.encode(replace(asked, fighters=())))


def _own_fighters(fight: AnyFight, caller: Caller) -> list[AnyFighter]:
    """Whom a check may be meant for when no fighter is named. A GM who also plays means their character."""
    owned = access.require_fighters(fight, caller)
    return standing(fight, [fighter for fighter in owned if fighter.owner] or owned)


def make(fight: AnyFight, caller: Caller, command: MakeCheck) -> None:
    if command.modifier and fight.setting("entered-modifiers") == "gm" and not access.is_gm(fight, caller):
        raise Refusal("In this fight only a GM may enter a modifier (entered-modifiers is gm). Leave it out.")
    if command.fighter is None:
        group = _own_fighters(fight, caller)
        if len(group) > 1:
            raise Refusal(
                "Say who rolls, with fighter: {names}.", names=listed((fighter.name for fighter in group), "or")
            )
    else:
        group = standing(fight, access.find_commanded(fight, caller, command.fighter))
    roll(fight, group, _opponent(fight, caller, command), command)
    if command.modifier:
        secret = all(event.secret for event in fight.events)
        fight.events.insert(0, Modified(Ref(caller.name, hidden=secret), command.modifier))
    if len(group) > 1:
        fight.emit(GROUP_MARK)


def ask(fight: AnyFight, caller: Caller, command: AskCheck) -> None:
    access.require_gm(fight, caller)
    if command.dice:
        raise Refusal("With ask, each player's press rolls their dice. Leave dice out.")
    opponent = _opponent(fight, caller, command)
    named = access.visible(fight, gm=False)
    if command.fighter is not None:
        named = access.find_group(fight, caller, command.fighter)
    players = [fighter for fighter in named if fighter.owner and not fighter.hidden and fighter is not opponent]
    if not players:
        raise Refusal("There is no player's fighter to ask. Leave ask out, and you roll for anyone.")
    prepared, refusals = _prepared(fight, standing(fight, players), opponent, command)
    theirs = _opponents_check(fight, opponent, command)
    asked = Asked(
        id=fight.next_id(),
        fighters=tuple(prepared),
        skill=command.skill,
        difficulty=command.difficulty,
        modifier=command.modifier,
        against=opponent.id if opponent else None,
        against_skill=command.against_skill,
        secret=command.secret or (opponent is not None and opponent.hidden),
    )
    fight.encounter.asked = (*fight.encounter.asked, asked)[-MOST_ASKED:]
    words = _wording(fight, command, next(iter(prepared.values())))
    if asked.secret:
        words.append(msg("in secret"))
    elif opponent and theirs:
        words.append(msg("against {opponent} ({skill})", opponent=opponent.name, skill=theirs.label))
    fight.did(None, "check-asked", thing=joined(words))
    groups.list_unable(fight, refusals, start=0)


def _wording(fight: AnyFight, command: MakeCheck, check: Check) -> list[Text]:
    """The parts of "climbing, hard, −2"."""
    words = [vocab(check.name)]
    if command.difficulty:
        label, value = checks.difficulty_of(fight.system, command.difficulty)
        if label in fight.system.checks.difficulties:
            words.append(vocab(label))
        else:
            words.append(msg("difficulty {number}", number=value))
    if command.modifier:
        words.append(verbatim(signed(command.modifier)))
    return words


def answer(fight: AnyFight, caller: Caller, command: AnswerCheck) -> None:
    asked = next((each for each in fight.encounter.asked if token(each) == command.token), None)
    if asked is None or (asked.against and asked.against not in fight.fighters):
        raise Refusal("That check is no longer asked for. /check rolls one at any time.")
    waiting = [fight.fighters[key] for key in asked.fighters if key in fight.fighters]
    mine = [fighter for fighter in waiting if fighter.owner == caller.id]
    if not mine:
        still = msg("Everyone has rolled.")
        if waiting:
            still = msg("It waits for {names}.", names=listed(fighter.name for fighter in waiting))
        raise Refusal("You have no roll left to make for this check: each player presses once. {still}", still=still)
    left = replace(asked, fighters=tuple(fighter.id for fighter in waiting if fighter.owner != caller.id))
    fight.encounter.asked = tuple(left if each is asked else each for each in fight.encounter.asked)
    check = MakeCheck(
        asked.skill,
        modifier=asked.modifier,
        difficulty=asked.difficulty,
        against=asked.against,
        against_skill=asked.against_skill,
        secret=asked.secret,
    )
    roll(fight, mine, fight.fighters.get(asked.against or 0), check)


def roll(fight: AnyFight, group: list[AnyFighter], opponent: AnyFighter | None, command: MakeCheck) -> None:
    """Rolls for each of the group who can, and lists the rest. Whether the caller may has been settled."""
    prepared, refusals = _prepared(fight, group, opponent, command)
    theirs = _opponents_check(fight, opponent, command)
    if command.secret:
        fight.emit(Did(_ref(fight, group[0], secret=True), "check-secret"))
    for key, check in prepared.items():
        fighter = fight.fighters[key]
        if opponent and theirs:
            # Half a contest would tell the players that someone else is there.
            secret = command.secret or fighter.hidden or opponent.hidden
            checks.contest(fight, (_ref(fight, fighter, secret), check), (_ref(fight, opponent, secret), theirs))
        else:
            checks.make(fight, _ref(fight, fighter, command.secret), check)
    groups.list_unable(fight, refusals, start=0)


def standing(fight: AnyFight, group: list[AnyFighter]) -> list[AnyFighter]:
    """A group leaves out its fallen, but one who is down can still be named, to resist."""
    return [fighter for fighter in group if fight.standing(fighter)] or group


def _ref(fight: AnyFight, fighter: AnyFighter, secret: bool) -> Ref:
    """A secret roll is kept from players just as a hidden fighter's is."""
    return replace(fight.ref(fighter), hidden=fighter.hidden or secret)


def _opponent(fight: AnyFight, caller: Caller, command: MakeCheck) -> AnyFighter | None:
    return None if command.against is None else access.find(fight, caller, command.against)


def _opponents_check(fight: AnyFight, opponent: AnyFighter | None, command: MakeCheck) -> Check | None:
    if opponent is None:
        return None
    checks.require_alive(opponent)
    return checks.prepare(fight, opponent, command.against_skill or command.skill)


def _prepared(
    fight: AnyFight, group: list[AnyFighter], opponent: AnyFighter | None, command: MakeCheck
) -> tuple[dict[int, Check], dict[int, Refusal]]:
    """By fighter's id, the checks of those who can roll, and why the others can't. Refuses if nobody can."""
    _require_sensible(fight, command, opponent)
    prepared, refusals = {}, {}
    for fighter in group:
        if fighter is opponent:
            continue
        try:
            check = checks.prepare(fight, fighter, command.skill, command.difficulty, command.modifier)
            checks.require_able(fight, fighter, check)
            prepared[fighter.id] = check
        except Refusal as refusal:
            refusals[fighter.id] = refusal.detached()
    if prepared:
        return prepared, refusals
    if refusals:
        raise next(iter(refusals.values())).detached()
    raise Refusal(
        "A contest needs two, and {fighter} is on both sides of this one. Name someone else.", fighter=group[0].name
    )


def _require_sensible(fight: AnyFight, command: MakeCheck, opponent: AnyFighter | None) -> None:
    for skill in (command.skill, command.against_skill):
        if skill is not None:
            checked_name(skill, N_("skill"), _LONGEST_SKILL)
    if command.difficulty is not None:
        checked_name(command.difficulty, N_("difficulty"), _LONGEST_SKILL)
    if abs(command.modifier) > limits.MODIFIER:
        raise Refusal("A modifier lies between -{most} and {most}.", most=limits.MODIFIER)
    if command.against_skill and opponent is None:
        raise Refusal("against-skill is what the other side of a contest rolls. Name that fighter with against.")
    if command.difficulty and opponent and fight.system.checks.rolls_over:
        raise Refusal("In a contest the other's total takes the place of a difficulty. Leave it out, or use modifier.")
