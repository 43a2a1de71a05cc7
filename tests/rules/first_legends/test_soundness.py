import random

import msgspec
import pytest
from msgspec.structs import replace

from rules.core.refusal import Refusal
from rules.engine import legality
from rules.engine.commands import Next, Play
from rules.registry import read_only
from tests.rules.first_legends.cast import ARCHER, BEAR, armed, duel, hit, muster


def waiting():
    return duel(orders=("none", "ask")).do(hit("Gawain", "Robber", 8))


@pytest.mark.parametrize(
    "change",
    [
        {"held": (3,)},
        {"held": (-1,)},
        {"held": (0, 0)},
        {"held": (0, 1, 2)},
        {"broken": (0,)},
        {"dropped": ((-1, 0),)},
        {"used": (7,)},
        {"spent": 3},
        {"aimed": -1},
        {"wounds": 10**30},
    ],
)
def test_an_impossible_stance(change):
    table = waiting()
    table["Gawain"].stance = replace(table["Gawain"].stance, **change)
    with pytest.raises(Refusal, match="stance"):
        table.system.check_state(table.fight)


@pytest.mark.parametrize(
    "change",
    [
        {"slot": 3},
        {"maneuver": "hug"},
        {"location": "tail"},
        {"margin": -1},
        {"margin": 10**400},
        {"terms": (("sword", 10**400),)},
        {"dice": (21,)},
        {"target": 99},
    ],
)
def test_an_impossible_blow(change):
    table = waiting()
    (pending,) = table.encounter.pending
    table.encounter.pending = (replace(pending, blow=replace(pending.blow, **change)),)
    with pytest.raises(Refusal, match="attack"):
        table.system.check_state(table.fight)


@pytest.mark.parametrize("change", [{"weapons": ("laser",)}, {"armour": "MAIL"}, {"strain": None}])
def test_a_sheet_that_was_never_checked(change):
    table = waiting()
    table["Gawain"].sheet = replace(table["Gawain"].sheet, **change)
    with pytest.raises(Refusal):
        table.system.check_state(table.fight)


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_offered_can_be_played_stored_and_imported(seed):
    chance = random.Random(seed)
    switches = ("locations", "wounds", "criticals", "two_weapons", "shield_attack")
    settings = {name: chance.choice(["on", "off"]) for name in switches}
    settings["order"] = ("simultaneous", "rapidity")[seed % 2]
    table = muster(orders=("ask", "auto"), distance=seed, seed=seed, **settings)
    table.add(ARCHER, "ask", side="party").add(BEAR, "dodge").add(
        armed("spear", "dagger", "javelin", name="Kay"), "ask"
    )
    system = table.system
    table.do("/next")
    for _ in range(60):
        fight = table.fight
        if pending := fight.encounter.pending:
            table.do(Play(chance.choice(system.defences(fight, chance.choice(pending))).intent))
        elif due := legality.waited_for(fight):
            fighter = chance.choice(due)
            ways = [way for enemy in fight.enemies(fighter) for way in system.attacks(fight, fighter, enemy)]
            legal = [way for way in (*ways, *system.options(fight, fighter)) if legality.legal(fight, fighter, way)]
            table.do(Play(chance.choice(legal), fighter.id) if legal else Next())
        elif fight.encounter.in_round:
            table.do("/next")
        stored = msgspec.json.decode(msgspec.json.encode(table.encounter), type=system.encounter_type)
        system.check_state(read_only(stored))
        assert stored == table.encounter
