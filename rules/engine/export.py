"""A fight as a JSON file, and back. What comes in is checked as strictly as a sheet."""

import random
import re
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import asdict

from rules.core import limits
from rules.core.dice import Dice
from rules.core.events import Did, Entry
from rules.core.fight import AnyFight, Fight
from rules.core.names import checked_name, fold, nearest
from rules.core.refusal import Refusal, quoted
from rules.core.settings import checked_value
from rules.core.state import ATTACKS, DRAW, AnyEncounter, AnyFighter, Applicant, Encounter, Fighter
from rules.core.system import AnySystem
from rules.engine import edits, export_shape, legality
from rules.engine.unattended import play_round, unattended
from rules.registry import SYSTEMS, read_only
from rules.sheets.character import from_document
from rules.sheets.shape import known_word
from rules.sheets.text import decoded, parse_json, require_size

FORMAT = 1
_DEEPEST, _LARGEST, _LONGEST = 16, 10**12, 6000


def write(encounter: AnyEncounter, log: Sequence[Entry]) -> tuple[bytes, int]:
    """The file, and how many of the oldest log entries were left out to keep it small enough to import."""
    state = msgspec.to_builtins(encounter, str_keys=True)
    document = {key: state[key] for key in ("system", "name", "round", "winner")}
    document["waiting_for"] = [fighter.name for fighter in legality.waited_for(read_only(encounter))]
    document["fighters"] = [_fighter_out(fighter) for fighter in state.pop("fighters").values()]
    document |= {key: value for key, value in state.items() if key not in export_shape.NOT_EXPORTED}
    document["applicants"] = [each | {"owner": str(each["owner"])} for each in state["applicants"]]
    head = msgspec.json.format(msgspec.json.encode({"format": FORMAT, **document}), indent=1).removesuffix(b"\n}")
    log = list(filter(_tells_of_the_fight, log))
    lines, room = [], limits.EXPORT_BYTES - len(head) - 100
    for entry in reversed(log):
        line = b"\n  " + msgspec.json.encode(entry)
        room -= len(line) + 1
        if room < 0:
            break
        lines.append(line)
    return head + b',\n "log": [' + b",".join(reversed(lines)) + b"\n ]\n}\n", len(log) - len(lines)


def _tells_of_the_fight(entry: Entry) -> bool:
    """The note of an import is left out, so that a fight exports as the file that it came from."""
    return not all(isinstance(event, Did) and event.deed == "imported" for event in entry)


def _fighter_out(fighter: dict[str, Any]) -> dict[str, Any]:
    conditions = fighter["conditions"]
    kept = {key: value for key, value in fighter.items() if key not in export_shape.NOT_EXPORTED}
    return kept | {
        # As text, because tools that hold numbers as floats would round a Discord id.
        "owner": fighter["owner"] and str(fighter["owner"]),
        "conditions": list(conditions),
        "timers": {name: left for name, left in conditions.items() if left is not None},
    }


def read(data: bytes, gm: int) -> tuple[AnyEncounter, list[Entry]]:
    require_size(len(data), limits.EXPORT_BYTES, "An export")
    document = parse_json(decoded(data))
    if not isinstance(document, dict) or not {"format", "system", "fighters"} <= document.keys():
        raise Refusal("That is not a file from /encounter export: it needs the keys format, system and fighters.")
    number = document.pop("format")
    if type(number) is not int:
        raise Refusal(f"An export's format is a whole number with no quotes or point, not {quoted(number)}.")
    if number != FORMAT:
        raise Refusal(
            f"The export has format {quoted(number)}, and this Passado reads {FORMAT}. It may need upgrading."
        )
    _require_modest(document, 0)
    system = SYSTEMS[known_word(str(document["system"])[:100], list(SYSTEMS), "system")]
    try:
        file = msgspec.convert(document, export_shape.file_type(system))
        encounter = _encounter_in(system, file, gm)
        _require_sound(Fight(system, encounter))
    except (msgspec.ValidationError, Refusal) as fault:
        raise Refusal(f"The export can't be opened. {_cause(fault, system)}") from None
    return encounter, [*filter(_tells_of_the_fight, file.log), (Did(None, "imported", thing=encounter.name),)]


def _cause(fault: Exception, system: AnySystem) -> str:
    """The fault as a sentence, with the nearest key if it is about an unknown one."""
    cause = str(fault)[:500].replace("`", "")
    if not cause.endswith((".", "?")):
        cause += "."
    unknown = re.match(r"Object contains unknown field `(.*?)`", str(fault))
    if unknown:
        cause += f" Did you mean {nearest(unknown[1], export_shape.keys(system))}?"
    return cause


def _require_modest(value: Any, depth: int) -> None:
    if depth > _DEEPEST:
        raise Refusal("The export is nested far more deeply than any fight.")
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for inner in value:
            _require_modest(inner, depth + 1)
    elif isinstance(value, int | float) and not abs(value) <= _LARGEST:
        raise Refusal("The export holds a number larger than any fight has.")
    elif isinstance(value, str) and (len(value) > _LONGEST or value.encode(errors="ignore").decode() != value):
        raise Refusal(f"The export holds text that no fight has: {quoted(value.encode(errors='replace').decode())}.")


def _encounter_in(system: AnySystem, file: Any, gm: int) -> AnyEncounter:
    fighters = {each.id: _fighter_in(system, each) for each in sorted(file.fighters, key=lambda each: each.id)}
    if len(fighters) < len(file.fighters):
        raise Refusal("Two fighters share an id.")
    applicants = tuple(Applicant(**_person_in(system, each)) for each in file.applicants)
    stored = asdict(file)
    stored.update(system=system.key, gms=(gm,), fighters=fighters, applicants=applicants)
    del stored["log"], stored["waiting_for"]
    return Encounter(**stored)


def _person_in(system: AnySystem, person: Any) -> dict[str, Any]:
    """A fighter's or an applicant's fields, with the sheet and the owner as they are stored."""
    owner = person.owner
    if owner is not None:
        if not (str(owner).isdecimal() and len(str(owner)) < 20 and 0 < int(owner) < 2**63):
            raise Refusal(f"{quoted(owner)} is not a Discord id, so it can't be an owner.")
        owner = int(owner)
    return asdict(person) | {"sheet": from_document(system, person.sheet).sheet, "owner": owner}


def _fighter_in(system: AnySystem, fighter: Any) -> AnyFighter:
    stored = _person_in(system, fighter)
    timers = stored.pop("timers")
    stored["conditions"] = {name: timers.get(name) for name in fighter.conditions}
    return Fighter(**stored)


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise Refusal(fault)


def _require_sound(fight: AnyFight) -> None:
    """What the structs can't check: that the parts agree with each other, and with the game."""
    _check_settings(fight)
    _require_proper_names(fight)
    _require_consistent(fight)
    for fighter in fight.fighters.values():
        _require_sound_fighter(fight, fighter)
    fight.system.check_state(fight)
    _require_playable(fight)


def _check_settings(fight: AnyFight) -> None:
    """Refuses a bad setting, and fills in those that the file lacks."""
    known = fight.system.settings
    for key in fight.encounter.settings:
        if key not in known:
            raise Refusal(f"There is no key {quoted(key)} in the settings. Did you mean {nearest(key, known)}?")
    fight.encounter.settings = {key: checked_value(setting, fight.setting(key)) for key, setting in known.items()}


def _require_proper_names(fight: AnyFight) -> None:
    encounter = fight.encounter
    names = [encounter.name, *encounter.sides, *(each.side for each in encounter.applicants)]
    names += [fighter.name for fighter in fight.fighters.values()]
    proper = {name: checked_name(name) for name in names}
    for fighter in fight.fighters.values():
        proper |= {name: edits.checked_condition(name) for name in fighter.conditions}
    for name, tidied in proper.items():
        _require(name == tidied, f"{quoted(name)} holds characters that a name can't have.")


def _require_consistent(fight: AnyFight) -> None:
    encounter = fight.encounter
    names = {fold(fighter.name) for fighter in fight.fighters.values()}
    _require(len(names) == len(fight.fighters), "Two fighters share a name.")
    ids = [*fight.fighters, *(each.id for each in encounter.pending), *(each.id for each in encounter.applicants)]
    valid_ids = {key for key in ids if 0 < key <= encounter.serial}
    _require(len(valid_ids) == len(ids), "Its ids repeat, or run past serial.")
    _require(encounter.round > 0 or not encounter.in_round, "Its round is impossible.")
    _require(encounter.winner in (None, DRAW, *encounter.sides), "Its winner is no side of the fight.")
    _require(not (encounter.winner and encounter.in_round), "It has a winner in an open round.")
    _require(len(set(encounter.sides) - {DRAW}) == len(encounter.sides), "Its sides repeat.")
    for pending in encounter.pending:
        both_here = pending.attacker in fight.fighters and pending.target in fight.fighters
        _require(encounter.in_round and both_here, "An attack waits outside a round, or on nobody.")


def _require_sound_fighter(fight: AnyFight, fighter: AnyFighter) -> None:
    _require(fighter.side in fight.encounter.sides, f"{fighter.name}'s side is not among the fight's sides.")
    expected = {name: pool.max for name, pool in fight.system.pools_of(fighter.sheet).items()}
    found = {name: pool.max for name, pool in fighter.pools.items() if pool.current <= pool.max}
    _require(found == expected, f"{fighter.name}'s pools don't fit their sheet.")
    if fighter.last_attack:
        _require(fighter.last_attack.verb in ATTACKS, f"{fighter.name}'s last attack is no attack.")


def _require_playable(fight: AnyFight) -> None:
    """The checks above know the common state; a trial on a copy finds what only play can."""
    try:
        legality.waited_for(fight)
        for fighter in fight.fighters.values():
            fight.system.notes(fight, fighter)
            if fighter.last_attack:
                legality.require_usable(fight, fighter.last_attack)
                legality.legal(fight, fighter, fighter.last_attack)
        trial = Fight(fight.system, unattended(fight, see_hidden=True), Dice(random.Random(0)))
        if trial.all_standing():
            play_round(trial)
    except Refusal:
        raise
    except Exception as error:
        raise Refusal("It holds a state that play could not have made.") from error
