"""A fight as a JSON file, and back. What comes in is checked as strictly as a sheet."""

import random
from collections.abc import Sequence
from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from rules.analysis import simulation
from rules.core import limits
from rules.core.dice import Dice
from rules.core.events import Did, Entry
from rules.core.fight import AnyFight, Fight
from rules.core.names import checked_name, fold, nearest
from rules.core.refusal import Refusal, quoted
from rules.core.settings import checked_value
from rules.core.state import ATTACKS, DRAW, AnyEncounter, Encounter, Fighter, Order
from rules.core.system import AnySystem
from rules.engine import edits, legality
from rules.registry import SYSTEMS, read_only
from rules.sheets.character import from_document
from rules.sheets.shape import known_word
from rules.sheets.text import decoded, parse_json, require_size

FORMAT = 1
_NOT_EXPORTED = ("gms", "ended")  # whoever imports a fight is its GM
_DEEPEST, _LARGEST, _LONGEST = 16, 10**12, 6000


def write(encounter: AnyEncounter, log: Sequence[Entry]) -> tuple[bytes, int]:
    """The file, and how many of the oldest log entries were left out to keep it small enough to import."""
    state = msgspec.to_builtins(encounter, str_keys=True)
    document = {key: state[key] for key in ("system", "name", "round", "winner")}
    document["waiting_for"] = [fighter.name for fighter in legality.waited_for(read_only(encounter))]
    document["fighters"] = [_fighter_out(fighter) for fighter in state.pop("fighters").values()]
    document |= {key: value for key, value in state.items() if key not in _NOT_EXPORTED}
    document["applicants"] = [each | {"owner": str(each["owner"])} for each in state["applicants"]]
    head = msgspec.json.format(msgspec.json.encode({"format": FORMAT, **document}), indent=1).removesuffix(b"\n}")
    log = list(filter(_tells_of_the_fight, log))
    lines, room = [], limits.EXPORT_BYTES - len(head) - 100
    for entry in reversed(log):
        line = b"\n  " + msgspec.json.encode(entry)
        if (room := room - len(line) - 1) < 0:
            break
        lines.append(line)
    return head + b',\n "log": [' + b",".join(reversed(lines)) + b"\n ]\n}\n", len(log) - len(lines)


def _tells_of_the_fight(entry: Entry) -> bool:
    """The note of an import is left out, so that a fight exports as the file that it came from."""
    return not all(isinstance(event, Did) and event.deed == "imported" for event in entry)


def _fighter_out(fighter: dict[str, Any]) -> dict[str, Any]:
    conditions = fighter["conditions"]
    return fighter | {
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
        log = msgspec.convert(document.pop("log", []), list[Entry])
        encounter = _encounter_in(system, document, gm)
        _require_sound(Fight(system, encounter))
    except (msgspec.ValidationError, Refusal) as fault:
        cause = str(fault)[:500].replace("`", "")
        raise Refusal(f"The export can't be opened. {cause}{'' if cause.endswith(('.', '?')) else '.'}") from None
    return encounter, [*filter(_tells_of_the_fight, log), (Did(None, "imported", thing=encounter.name),)]


def _require_modest(value: Any, depth: int) -> None:
    if depth > _DEEPEST:
        raise Refusal("The export is nested far more deeply than any fight.")
    if isinstance(value, dict | list):
        for inner in (*value, *value.values()) if isinstance(value, dict) else value:
            _require_modest(inner, depth + 1)
    elif isinstance(value, int | float) and not abs(value) <= _LARGEST:
        raise Refusal("The export holds a number larger than any fight has.")
    elif isinstance(value, str) and (len(value) > _LONGEST or value.encode(errors="ignore").decode() != value):
        raise Refusal(f"The export holds text that no fight has: {quoted(value.encode(errors='replace').decode())}.")


def _require_keys(table: dict[str, Any], known: Sequence[str], where: str) -> None:
    for key in table:
        if key not in known:
            raise Refusal(f"There is no key {quoted(key)} in {where}. Did you mean {nearest(key, known)}?")


def _encounter_in(system: AnySystem, document: dict[str, Any], gm: int) -> AnyEncounter:
    document.pop("waiting_for", None)
    _require_keys(document, [key for key in Encounter.__struct_fields__ if key not in _NOT_EXPORTED], "a fight")
    people = {}
    for key, most in (("fighters", limits.FIGHTERS), ("applicants", limits.APPLICANTS)):
        listed = msgspec.convert(document.get(key, []), list[dict[str, Any]])
        if len(listed) > most:
            raise Refusal(f"A fight holds at most {most} {key}.")
        people[key] = [_person_in(system, each) for each in listed]
    fighters = {index: _fighter_in(each) for index, each in enumerate(people["fighters"])}
    document |= {"system": system.key, "gms": [gm], "fighters": fighters, "applicants": people["applicants"]}
    encounter: AnyEncounter = msgspec.convert(document, system.encounter_type)
    by_id = {fighter.id: fighter for fighter in sorted(encounter.fighters.values(), key=lambda fighter: fighter.id)}
    if len(by_id) < len(fighters):
        raise Refusal("Two fighters share an id.")
    return replace(encounter, fighters=by_id)


def _person_in(system: AnySystem, person: dict[str, Any]) -> dict[str, Any]:
    sheet, owner = person.get("sheet"), person.get("owner")
    if not isinstance(sheet, dict):
        raise Refusal(f"{quoted(person.get('name', 'A fighter'))} has no sheet.")
    if owner is not None and not (str(owner).isdecimal() and len(str(owner)) < 20 and 0 < int(owner) < 2**63):
        raise Refusal(f"{quoted(owner)} is not a Discord id, so it can't be an owner.")
    checked = msgspec.to_builtins(from_document(system, sheet).sheet)
    return person | {"sheet": checked, "owner": None if owner is None else int(owner)}


def _fighter_in(fighter: dict[str, Any]) -> dict[str, Any]:
    timers = msgspec.convert(fighter.pop("timers", {}), dict[str, int])
    _require_keys(fighter, Fighter.__struct_fields__, "a fighter")
    if fighter.get("defence", "ask") not in get_args(Order):
        raise Refusal(f"{quoted(fighter['defence'])} is no order for a defence.")
    conditions = msgspec.convert(fighter.get("conditions", []), list[str])
    return fighter | {"conditions": {name: timers.get(name) for name in conditions}}


def _require_sound(fight: AnyFight) -> None:
    encounter, system = fight.encounter, fight.system
    fighters = list(fight.fighters.values())
    _require_keys(dict(encounter.settings), list(system.settings), "the settings")
    encounter.settings = {key: checked_value(system.settings[key], fight.setting(key)) for key in system.settings}
    words = [encounter.name, *encounter.sides, *(each.side for each in encounter.applicants)]
    checked = {word: checked_name(word) for word in (*words, *(each.name for each in fighters))}
    checked |= {word: edits.checked_condition(word) for each in fighters for word in each.conditions}
    for word, proper in checked.items():
        if proper != word:
            raise Refusal(f"{quoted(word)} holds characters that a name can't have.")
    ids = [each.id for each in fighters] + [each.id for each in encounter.pending]
    ids += [each.id for each in encounter.applicants]
    rules = {
        "Two fighters share a name.": len({fold(each.name) for each in fighters}) == len(fighters),
        "Its ids repeat, or run past serial.": len({key for key in ids if 0 < key <= encounter.serial}) == len(ids),
        "Its round is impossible.": encounter.round >= encounter.in_round and encounter.distance >= 0,
        "Its winner is no side of the fight.": encounter.winner in (None, DRAW, *encounter.sides),
        "It has a winner in an open round.": not (encounter.winner and encounter.in_round),
        "Its sides repeat.": len(set(encounter.sides) - {DRAW}) == len(encounter.sides) <= limits.FIGHTERS + 3,
        "Its numbers for names are impossible.": all(0 < number < 10**6 for number in encounter.numbers.values()),
        "An attack waits outside a round, or on nobody.": len(encounter.pending) <= 3 * limits.FIGHTERS
        and all(encounter.in_round and {p.attacker, p.target} <= fight.fighters.keys() for p in encounter.pending),
    }
    for fighter in fighters:
        most = {name: pool.max for name, pool in system.pools_of(fighter.sheet).items()}
        pools_fit = {name: pool.max for name, pool in fighter.pools.items() if pool.current <= pool.max} == most
        timers_fit = all(left is None or left > 0 for left in fighter.conditions.values())
        rules |= {
            f"{fighter.name}'s side is not among the fight's sides.": fighter.side in encounter.sides,
            f"{fighter.name}'s pools don't fit their sheet.": pools_fit,
            f"{fighter.name}'s last attack is no attack.": not fighter.last_attack
            or fighter.last_attack.verb in ATTACKS,
            f"{fighter.name}'s conditions are impossible.": timers_fit
            and len(fighter.conditions) < 2 * limits.CONDITIONS,
        }
    for fault, holds in rules.items():
        if not holds:
            raise Refusal(fault)
    system.check_state(fight)
    _require_playable(fight)


def _require_playable(fight: AnyFight) -> None:
    """The checks above know the common state; a trial on a copy finds what only play can."""
    try:
        legality.waited_for(fight)
        for fighter in fight.fighters.values():
            fight.system.notes(fight, fighter)
            if fighter.last_attack:
                legality.require_usable(fight, fighter.last_attack)
                legality.legal(fight, fighter, fighter.last_attack)
        trial = Fight(fight.system, simulation.unattended(fight, see_hidden=True))
        if trial.all_standing():
            simulation.play_out(trial, Dice(random.Random(0)), simulation.Tally(), most_rounds=1)
    except Refusal:
        raise
    except Exception as error:
        raise Refusal("It holds a state that play could not have made.") from error
