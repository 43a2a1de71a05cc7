"""Posts, the front line, places and leaving a fight, as all games have them."""

import random

import msgspec
import pytest

from rules.analysis import choices, simulation
from rules.core import front_line, routes
from rules.core.dice import Dice
from rules.core.effects import Effect
from rules.core.events import Attacked, Did
from rules.core.place import laid
from rules.core.refusal import Refusal
from rules.core.words import worded
from rules.engine import commands as c
from rules.engine import export
from rules.engine.campaign import opening, scenes
from rules.registry import read_only
from tests.rules.plain import ARCHERY, BOWS, FOES, HEROES, begin, every_game
from tests.table import ANN, GM, Table

PLACE = c.SetPlace
WINS = {"first-legends": "1 20", "dawn-of-legends": "18 3", "heroic-combat": "3 18"}


def line(key, helpers=0, **settings):
    """Hero, a step from Guard's reach at 4, with Mage behind them. Each helper is in Guard's reach."""
    table = Table(key, **settings).add(HEROES[key], name="Hero", side="party", position=3 - Table(key).system.reach)
    for number in range(helpers):
        table.add(HEROES[key], name=f"Helper {number + 1}", side="party", position=3)
    return table.add(FOES[key], name="Guard", position=4).add(FOES[key], name="Mage", position=8)


def field(key, *places, hero=None, foe=20):
    table = Table(key).add(HEROES[key] | (hero or {}), name="Hero", side="party")
    return table.add(FOES[key], name="Foe", position=foe).do(*places)


def deeds(table):
    return [event.deed for event in table.told(Did)]


def rounds(table, count):
    """All the events of that many more rounds."""
    events, last = [], table.encounter.round + count
    while table.encounter.round <= last and not table.encounter.winner:
        events += table.do("/next").events
    return events


def attackers(events):
    return {event.who.name for event in events if isinstance(event, Attacked)}


# The front line


@every_game
@pytest.mark.parametrize("helpers", [0, 1])
def test_a_move_ends_at_the_reach_of_one_who_holds(key, helpers):
    table = begin(line(key, helpers)).do("/move fighter:Hero target:Mage distance:4")
    assert table["Hero"].position == 4 - table.system.reach
    assert "is-held" in deeds(table)
    assert [each.name for each in front_line.who_holds_whom(table.fight)[table["Hero"].id]] == ["Guard"]
    assert worded(routes.obstacle(table.fight, table["Hero"], table["Mage"])) == "Guard holds Hero."
    table.refuses("/attack fighter:Hero target:Mage", "Guard holds Hero")


@every_game
@pytest.mark.parametrize("why", ["two allies", "off", "prone", "asleep", "flying", "bystander", "late", "flier"])
def test_the_way_is_free(key, why):
    table = line(key, helpers=2 * (why == "two allies"), **{"front-line": "off" if why == "off" else "on"})
    if why in ("prone", "asleep", "flying", "bystander"):
        table.do(c.GiveCondition("Guard", why))
    if why == "late":
        table.do(c.GiveOrders("Guard", from_round=3))
    if why == "flier":
        table.do(c.GiveCondition("Hero", "flying"))
    start = table["Hero"].position
    assert begin(table).do("/move fighter:Hero target:Mage distance:4")["Hero"].position == start + 4


@every_game
def test_as_many_as_a_place_is_wide_hold_everyone(key):
    table = begin(line(key, helpers=2).do(PLACE("doorway", 4)))
    assert table.do("/move fighter:Hero target:Mage distance:4")["Hero"].position == 4 - table.system.reach


@every_game
def test_from_the_very_spot_the_only_way_is_to_the_rear(key):
    table = field(key, foe=0).add(FOES[key], name="Mage", post="back")
    begin(table).refuses("/move fighter:Hero target:Mage distance:1", "Foe holds Hero")
    assert table.do("/move fighter:Hero distance:-1")["Hero"].position == -1


@pytest.mark.parametrize("key", ["first-legends", "dawn-of-legends"])
def test_a_charge_that_is_held_short_is_refused(key):
    begin(line(key)).refuses("/attack fighter:Hero target:Mage maneuver:charge", "Guard holds Hero")


@every_game
def test_nobody_hidden_holds_or_keeps_a_holder_busy(key):
    table = line(key).add(HEROES[key], name="Shade", side="party", count=2, position=3, hidden=True)
    table.add(FOES[key], name="Lurker", position=table["Hero"].position, hidden=True)
    way = routes.approach(table.fight, table["Hero"], table["Mage"])
    assert (way.end, way.holder.name) == (4 - table.system.reach, "Guard")


@pytest.mark.parametrize("first", ["/dodge fighter:Guard dice:1", "/move fighter:Guard target:Hero distance:-3"])
def test_in_a_base_the_line_is_as_it_began(first):
    table = begin(line("first-legends")).do(first, "/move fighter:Hero target:Mage distance:5")
    assert table["Hero"].position == 2


def test_in_a_base_what_the_gm_changes_counts_at_once():
    table = begin(line("first-legends")).do(c.GiveCondition("Guard", "asleep"))
    assert table.do("/move fighter:Hero target:Mage distance:5")["Hero"].position == 6


@every_game
@pytest.mark.parametrize("wins", [True, False])
def test_evading_takes_the_attack_won_or_lost(key, wins):
    dice = WINS[key] if wins else " ".join(reversed(WINS[key].split()))
    table = begin(line(key)).do(f'/act fighter:Hero action:evade target:Mage dice:"{dice}"')
    assert table["Hero"].position == (8 if wins else 4) - table.system.reach
    assert not choices.can_attack(table.fight, table["Hero"])


def test_a_tie_fails_to_evade():
    table = begin(line("heroic-combat")).do('/act fighter:Hero action:evade target:Mage dice:"5 10"')
    assert "contest-tied" in deeds(table)
    assert table["Hero"].position == 3


# Places


@pytest.mark.parametrize(
    ("name", "apart", "start", "spots"),
    [
        ("doorway", 10, None, (5, 5)),
        ("doorway", 11, None, (5, 6)),
        ("bridge", 10, None, (2, 8)),
        ("bridge", 0, 1, (1, 6)),
        ("fire", 20, None, (9, 11)),
        ("corridor", 12, None, (0, 12)),
        ("woods", 20, None, (10, 20)),
        ("wall", 20, None, (20, 20)),
    ],
)
def test_where_a_ready_made_place_lies(name, apart, start, spots):
    place = laid(name, apart, start)
    assert (place.start, place.end) == spots


def test_a_place_is_changed_only_in_what_is_given():
    table = field("first-legends", PLACE("Ford", 3), PLACE("ford", cover=1), PLACE("FORD", end=5))
    (place,) = table.encounter.places
    assert worded(place.in_full()) == "Ford from 3 to 5 (slow, cover +1)"
    assert not table.do(PLACE("ford", remove=True)).encounter.places


@pytest.mark.parametrize(
    ("command", "saying"),
    [
        (PLACE("bridge"), "at least 10 apart"),
        (PLACE("Swamp"), "from: and to:"),
        (PLACE("Swamp", 1, width=-1), "width lies"),
        (PLACE("Swamp", 10**7), "from lies"),
        (PLACE("Swamp", 1, drain="lots"), "drain"),
        (PLACE("Swamp", remove=True), "no place"),
    ],
)
def test_a_bad_place_is_refused(command, saying):
    field("first-legends").refuses(command, saying)


def test_places_are_the_gms_and_at_most_ten():
    table = field("first-legends", *(PLACE(f"p{number}", number) for number in range(10)))
    table.refuses(PLACE("one more", 1), "at most 10")
    table.refuses(PLACE("p1", slow=True), "GM", by=ANN)


@every_game
def test_each_slow_step_costs_two(key):
    table = begin(field(key, PLACE("Mud", 1, 500, slow=True), PLACE("Reeds", 2, 3, slow=True), foe=900))
    most = table.system.stride(table.fight, table["Hero"]) // 2
    table.refuses(f"/move fighter:Hero distance:{most + 1}", f"can cover {most} ")
    assert table.do(f"/move fighter:Hero distance:{most}")["Hero"].position == most


@every_game
def test_a_closed_place_stops_moves_shots_and_abilities(key):
    spell = {"abilities": [{"name": "bolt", "damage": "1", "range": 50}]}
    table = begin(field(key, PLACE("gate", 3), hero=ARCHERY[key] | spell))
    table.refuses("/attack fighter:Hero target:Foe", "gate is closed")
    table.refuses("/use fighter:Hero ability:bolt target:Foe", "gate is closed")
    assert table.do("/move fighter:Hero target:gate distance:5")["Hero"].position == 2


@every_game
def test_cover_is_no_help_against_a_shot_from_inside(key):
    def chance(*places):
        return begin(field(key, *places, hero=ARCHERY[key], foe=4)).odds("/attack fighter:Hero target:Foe")

    assert chance(PLACE("Hedge", 0, 4, cover=4)) == chance() != chance(PLACE("Hedge", 1, 4, cover=4))


@every_game
def test_a_place_drains_those_in_it_but_not_an_ambush_to_come(key):
    table = field(key, PLACE("Embers", 0, drain="1")).add(FOES[key], name="Late", position=0, hidden=True, from_round=5)
    before = {name: table.pool(name) for name in ("Hero", "Foe", "Late")}
    rounds(table, 1)
    assert [before[name] - table.pool(name) for name in before] == [1, 0, 0]


@every_game
def test_room_is_counted_for_each_side_and_round(key):
    table = field(key, PLACE("doorway", 0), foe=1).add(HEROES[key], name="Second", side="party")
    begin(table).do(c.GiveCondition("Foe", "padded", effect=Effect(armour=99)), "/attack fighter:Hero target:Foe")
    if key == "dawn-of-legends":
        table.do(c.GiveTurn("Second"))
    table.refuses("/attack fighter:Second target:Foe", "room")
    rounds(table, 0)
    assert not table.encounter.room


# Posts, scenes and exports


@every_game
def test_before_round_1_a_post_moves_and_arms_the_fighter(key):
    sheet = HEROES[key] | {"weapons": [*HEROES[key]["weapons"], *ARCHERY[key]["weapons"]]}
    table = Table(key, 10).join(sheet).add(FOES[key], name="Foe", post="back")
    name, stance = sheet["name"], table[sheet["name"]].stance
    assert table["Foe"].position == 14
    assert table.do("/orders post:back", by=ANN)[name].position == -4
    table.refuses(f'/ready weapon:"{BOWS[key]}"', "in hand already", by=ANN)
    assert (table.do("/orders post:front", by=ANN)[name].position, table[name].stance) == (0, stance)
    table.do(f'/ready weapon:"{BOWS[key]}"', by=ANN)
    assert msgspec.structs.replace(table[name].stance, held=stance.held) == stance != table[name].stance
    assert begin(table).do("/orders post:back", by=ANN)[name].position == 0


@every_game
def test_a_scene_keeps_the_ground_and_brings_offsets(key):
    table = Table(key, 20).join(HEROES[key]).add(FOES[key], name="Foe", post="back").do(PLACE("wall"))
    scene = scenes.saved(table.add(FOES[key], name="Scout", position=17).fight, GM, "Fort")
    opened = opening.prepared(table.system, GM.id, scene=scene).encounter
    assert [each.position for each in opened.fighters.values()] == [24, 17]
    assert opened.places == table.encounter.places
    other = Table(key, 8).join(HEROES[key]).do(c.Bring(scene))
    assert (other["Foe"].position, other["Scout"].position, other.encounter.places) == (12, 5, ())
    table.encounter = opened
    assert table.join(HEROES[key], side="heroes")[HEROES[key]["name"]].position == 0


def test_an_export_keeps_places_and_refuses_unsound_ones():
    table = begin(field("heroic-combat", PLACE("bridge", 0), foe=1)).do("/attack fighter:Hero target:Foe")
    file, _ = export.write(table.encounter, [])
    opened = export.read(file, GM.id)
    assert (opened[0].places, opened[0].room) == (table.encounter.places, table.encounter.room)
    document = msgspec.json.decode(file)
    document["places"][0]["to"] = -9
    with pytest.raises(Refusal, match="would run from"):
        export.read(msgspec.json.encode(document), GM.id)


# Leaving


@every_game
def test_anyone_may_surrender_out_of_turn(key):
    table = begin(field(key)).do("/act fighter:Foe action:surrender")
    assert "surrendered" in table["Foe"].conditions
    assert table.waiting == ["Hero"]


@pytest.mark.parametrize("key", ["first-legends", "dawn-of-legends"])
def test_surrender_calls_off_the_attack_that_waits(key):
    table = begin(field(key, foe=0).do("/orders fighter:Foe defence:ask")).do("/attack fighter:Hero target:Foe dice:5")
    assert table.encounter.pending
    assert not table.do("/act fighter:Foe action:surrender").encounter.pending


@every_game
@pytest.mark.parametrize("faster", [True, False])
def test_only_the_faster_pursuer_catches_one_who_flees(key, faster):
    table = field(key)
    figure = "rapidity" if key == "first-legends" else "move"
    table.do(c.SetField("Hero", figure, "5"), c.SetField("Foe", figure, "6" if faster else "5"))
    begin(table).do("/act fighter:Hero action:flee", "/act fighter:Foe action:pursue target:Hero")
    assert ("fled" not in table["Hero"].conditions) == faster
    assert table["Hero"].position == (20 - table.system.reach if faster else 0)


def test_in_dawn_the_next_turn_ends_the_chance_to_pursue():
    table = begin(field("dawn-of-legends")).do("/act fighter:Hero action:flee", "/act fighter:Foe action:recover")
    table.refuses("/act fighter:Foe action:pursue target:Hero", "long gone")


# The autopilot


def piloted(key, *places, foe=20, hero=None, **orders):
    table = field(key, *places, hero=hero, foe=foe).do(c.GiveOrders("Hero", autopilot=True, morale="never", **orders))
    return table.do(c.GiveOrders("Foe", morale="never"))


@every_game
def test_the_autopilot_fights_whoever_holds_it(key):
    table = line(key).do(c.GiveOrders("Hero", autopilot=True, targets="Mage"))
    table.do(c.GiveCondition("Guard", "watchful", effect=Effect(checks=50)))
    assert next(event.whom.name for event in rounds(table, 1) if isinstance(event, Attacked)) == "Guard"


@every_game
def test_the_autopilot_evades_a_poor_holder_to_get_at_its_mark(key):
    table = line(key).do(c.GiveOrders("Hero", autopilot=True, targets="Mage"))
    rounds(table.do(c.GiveCondition("Guard", "clumsy", effect=Effect(checks=-50))), 1)
    assert table["Hero"].position == 8 - table.system.reach


@every_game
@pytest.mark.parametrize(("post", "spot"), [("fixed", 0), ("back", -4)])
def test_the_autopilot_keeps_its_post_and_shoots_from_there(key, post, spot):
    table = piloted(key, foe=10, hero=ARCHERY[key], post=post)
    assert attackers(rounds(table, 4)) == {"Hero"}
    assert table["Hero"].position == spot


@every_game
def test_one_at_the_back_closes_in_only_once_the_front_has_fallen(key):
    table = piloted(key, foe=6, post="back").add(HEROES[key], name="Front", side="party")
    rounds(table, 3)
    assert table["Hero"].position == -4
    assert attackers(rounds(table.do(c.GiveCondition("Front", "surrendered")), 4)) == {"Hero"}


@every_game
def test_the_autopilot_takes_cover_to_shoot(key):
    table = piloted(key, PLACE("wall", -6), hero=ARCHERY[key], foe=10, post="back")
    assert attackers(rounds(table, 5)) == {"Hero"}
    assert table["Hero"].position == -6


@every_game
@pytest.mark.parametrize("start", [-1, 5])
def test_the_autopilot_keeps_out_of_fire_and_still_gets_there(key, start):
    events = rounds(piloted(key, PLACE("fire", start), foe=14), 4)
    assert attackers(events) == {"Hero"}
    assert not [event for event in events if isinstance(event, Did) and event.deed == "drains"]


@every_game
def test_those_who_can_reach_nobody_say_so_and_a_simulation_stops(key):
    table = piloted(key, PLACE("gate", 5))
    assert "no-way" in [event.deed for event in rounds(table, 1) if isinstance(event, Did)]
    start = read_only(simulation.prepared(table.fight, see_hidden=True))
    assert simulation.one_fight(start, Dice(random.Random(0))).undecided == 1


@every_game
def test_the_outnumbered_keep_a_narrow_place_for_a_while(key):
    table = piloted(key, PLACE("doorway", 0), foe=9).add(FOES[key], name="Other", position=9)
    rounds(table, 3)
    assert table["Hero"].position == 0
    rounds(table, 3)
    assert table["Hero"].position > 0
