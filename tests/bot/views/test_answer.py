import random
from io import BytesIO

import pytest
from PIL import Image

from bot.fights.record import Outcome, Record
from bot.fights.turn_state import TurnState, moved_on
from bot.views import log, prompt, tracker
from bot.views.answer import answer
from bot.views.chart import WIDTH, chart
from bot.views.message import ROW, ROWS, Colour, fitted
from bot.views.text import unmarked
from rules.analysis import simulation
from rules.core.dice import Dice
from rules.registry import SYSTEMS, read_only
from tests.rules.test_properties import play
from tests.table import GM, Table

BRENNA = {
    "name": "Brenna",
    "talents": {"sword mastery": 1},
    "weapons": [{"name": "Frost Spatha", "base": "spatha", "quality": "superior", "extra-dice": 1}],
    "stats": {"str": 5, "ref": 5, "pre": 2},
    "skills": {"swords": 8},
}
SOLDIER = {"name": "Soldier", "armour": "chain", "stats": {"body": 4}, "skills": {"melee evade": 4}}


def told(table, kind="action"):
    marks, called = moved_on(TurnState(), table.fight, 1, 0, None, False)
    return answer(Outcome(kind, Record(1, 1, 1, table.encounter, marks), table.events, called), GM.id)


def lines(embed):
    return unmarked(f"{embed.title}\n{embed.text}").strip().splitlines()


def duel(defence="none", **settings):
    table = Table("first-legends", **settings).add("Knight", side="party").add("Highwayman", defence=defence)
    return table.do("/next")


def test_a_parried_blow_shows_its_whole_working():
    table = duel("ask").do("/attack fighter:Knight target:Highwayman dice:8", "/parry dice:2")
    (embed,) = told(table).embeds
    assert lines(embed) == [
        "💥 Knight hits Highwayman",
        "broadsword",
        "Attack 🎲 8 (entered) vs 17 → margin 9",
        "sword 14 + broadsword 3",
        "Parry 🎲 2 (entered) vs 8 → margin 6",
        "axe skill 13 − axe 5",
        "Damage 2 = 9 − parry 6 − armour 1",
        "████████░░ 13/15 strain",
    ]


def test_a_gut_is_laid_out_as_a_player_would_check_it():
    table = Table("dawn-of-legends").add(BRENNA, side="party").add(SOLDIER).do('/next dice:"12 9"')
    (embed,) = told(table.do('/gut target:Soldier dice:"9 27 9"')).embeds
    assert lines(embed)[2:8] == [
        "AV 9 + 🎲 9 (entered) = 18 vs DV 17 → hits by 1",
        "REF 5 + swords 8 + WA 1 − gut 5",
        "vs DEX 3 + melee evade 4 + base 10",
        "Damage 23 = (🎲 27 − armour 12) × 1½",
        "8d6 (entered) · deadly · stomach",
        "░░░░░░░░░░ −3/20 hits",
    ]


def test_a_hit_that_armour_stops_still_shows_the_hp_left():
    table = Table("heroic-combat").add("Knight", side="party").add("Bandit").do('/next dice:"1 6"', "/next")
    (embed,) = told(table.do('/attack target:Knight dice:"8 12 1"')).embeds
    assert lines(embed)[-3:] == ["Damage 0 = 🎲 1 + 3 − DR 5", "1d6 (entered) · cutting", "██████████ 14/14 HP"]


@pytest.mark.parametrize(
    ("defence", "dice", "colour"),
    [
        ("none", "8", Colour.HIT),
        ("none", "20", Colour.MISS),
        ("feint", "8 1", Colour.STOPPED),
        ("ask", "8", Colour.WAITING),
    ],
)
def test_colour_tells_the_outcome(defence, dice, colour):
    (embed,) = told(duel(defence).do(f'/attack fighter:Knight target:Highwayman dice:"{dice}"')).embeds
    assert embed.colour == colour


def test_a_blow_and_the_autopilots_reply_each_have_an_embed():
    table = duel().do("/orders fighter:Highwayman autopilot:true", "/attack fighter:Knight target:Highwayman dice:20")
    first, second = told(table).embeds
    assert (first.colour, first.title) == (Colour.MISS, "💨 Knight misses Highwayman")
    assert "Highwayman" in second.title and second.footer and not first.footer


def test_a_group_has_one_embed():
    table = Table("first-legends").add("Knight", side="party").add("Bandit", count=2).do("/next")
    (embed,) = told(table.do('/attack fighter:Bandit* target:Knight dice:"5 20"')).embeds
    assert "Bandit 1 hits Knight" in unmarked(embed.text) and "Bandit 2 misses Knight" in unmarked(embed.text)


def test_a_modifier_is_headlined_with_who_entered_it():
    (embed,) = told(duel().do("/attack fighter:Knight target:Highwayman modifier:-2 dice:20")).embeds
    assert embed.title.endswith("modifier −2 by gm")


def test_hidden_health_leaves_a_word_and_no_bar():
    table = duel(npc_health="hidden").do("/attack fighter:Knight target:Highwayman dice:8")
    assert lines(told(table).embeds[0])[-1] == "hurt"
    assert "/15" not in tracker.tracker(table.fight).embeds[0].text


def test_an_undo_gives_the_pool_as_it_is_again():
    table = duel().do("/fighter damage name:Highwayman amount:4")
    assert "15/15" in told(table, "undo").embeds[0].text


def test_the_tracker_of_a_hundred_names_them_all():
    table = Table("first-legends").add("Bandit", name="Outlaw from the Marches of Cornwall", count=100)
    message = tracker.tracker(table.do("/next").fight)
    text = "\n".join(embed.text for embed in fitted(message.embeds))
    assert all(f" {number} 11/11" in text for number in range(1, 101))


@pytest.mark.parametrize("key", SYSTEMS)
@pytest.mark.parametrize("seed", range(4))
def test_whatever_happens_can_be_told_without_cutting(key, seed):
    entries = []
    for table in play(key, seed):
        entries.append(table.events)
        for message in (told(table), told(table, "undo"), tracker.tracker(table.fight)):
            assert fitted(message.embeds) == list(message.embeds)
            assert len(message.rows) <= ROWS and all(0 < len(row) <= ROW for row in message.rows)
            assert not any("{" in embed.text or "None" in embed.text for embed in message.embeds)
        assert prompt.waiting_line(table.fight)
    assert log.summary(table.fight, entries).files[0][1].decode().count("\n") > len(entries) // 2


@pytest.mark.parametrize("sides", [2, 30])
def test_the_chart_holds_any_number_of_sides(sides):
    table = Table("first-legends")
    for number in range(sides):
        table.add("Bandit", name="Éowyn of the Very Long Name Indeed", side=f"side {number}")
    fight, tally = read_only(simulation.prepared(table.fight, True)), simulation.Tally()
    for seed in range(3):
        simulation.play_out(fight, Dice(random.Random(seed)), tally)
    width, height = Image.open(BytesIO(chart(fight, tally))).size
    assert width == WIDTH and height < 2 * WIDTH
