import random
from io import BytesIO

import pytest
from PIL import Image

from bot.views.kit import screen
from bot.views.kit.audience import Audience
from bot.views.kit.message import Colour, fitted
from bot.views.kit.text import unmarked
from bot.views.narration import glance, log, story, working
from bot.views.narration.cards import parts
from bot.views.pictures.chart import WIDTH, chart
from bot.views.play import prompt, tracker
from rules.analysis import simulation
from rules.core.dice import Dice
from rules.core.events import Damaged, Ref, Unable
from rules.core.words import msg
from rules.engine.secrets import Known
from rules.registry import SYSTEMS, read_only
from tests.bot.views.staging import BRENNA, SOLDIER, duel, lines, read, told, undone
from tests.rules.engine.test_properties import play
from tests.table import ANN, Table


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
        "Damage 23 = (🎲 27 − armour 12) × 1½, rounded up",
        "8d6 (entered) · deadly · stomach",
        "░░░░░░░░░░ −3/20 hits",
    ]


def test_a_blow_that_armour_stops_still_shows_the_hp_left():
    table = Table("heroic-combat").add("Knight", side="party").add("Bandit").do('/next dice:"1 6"', "/next")
    (embed,) = told(table.do('/attack target:Knight dice:"8 12 1"')).embeds
    assert lines(embed)[-3:] == [
        "Damage 0: 🎲 1 + 3 − DR 5 leaves nothing",
        "1d6 (entered) · cutting",
        "██████████ 14/14 HP",
    ]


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


def test_ones_own_blow_keeps_its_working_and_the_autopilots_reply_is_a_line():
    table = duel().do("/orders fighter:Highwayman autopilot:true", "/attack fighter:Knight target:Highwayman dice:20")
    first, second = told(table).embeds
    assert (first.colour, first.title) == (Colour.MISS, "💨 Knight misses Highwayman")
    assert "sword 14 + broadsword 3" in first.text and not first.footer
    assert "Highwayman" in lines(second)[0] and "🎲" not in second.text


def test_a_group_has_one_embed():
    table = Table("first-legends").add("Knight", side="party").add("Bandit", count=2).do("/next")
    (embed,) = told(table.do('/attack fighter:Bandit* target:Knight dice:"5 20"')).embeds
    assert "Bandit 1 hits Knight" in unmarked(embed.text) and "Bandit 2 misses Knight" in unmarked(embed.text)


def test_a_modifier_is_headlined_with_who_entered_it():
    (embed,) = told(duel().do("/attack fighter:Knight target:Highwayman modifier:-2 dice:20")).embeds
    assert embed.title.endswith("modifier −2 by gm")


def test_hidden_health_leaves_a_word_and_no_bar():
    table = duel(npc_health="hidden").do("/attack fighter:Knight target:Highwayman dice:8")
    assert lines(told(table).embeds[0])[-1] == "Highwayman is hurt"
    assert "/15" not in tracker.tracker(table.known).embeds[0].text


def test_a_blow_that_does_nothing_is_not_called_a_hit():
    table = duel().do("/attack fighter:Highwayman target:Knight dice:12")
    (embed,) = told(table).embeds
    assert (embed.title, embed.colour) == ("🛡️ Highwayman fails to hurt Knight", Colour.STOPPED)
    assert "1 attack, 0 hits" in read(log.summary(table.known, [table.events]))


@pytest.mark.parametrize(
    ("steps", "total", "text"),
    [
        ((("=", "", 8), ("-", "parry", 12), ("-", "armour", 3)), 0, ": 8 − parry 12 − armour 3 leaves nothing"),
        ((("=", "", 3), ("-", "armour", 3)), 0, " = 3 − armour 3"),
        ((("=", "", 5), ("x", "", 1.5)), 7, " = 5 × 1½, rounded down"),
        ((("=", "", 1), ("x", "", 0.5)), 1, " = 1 × ½, rounded up"),
        ((("=", "", 20), ("x", "", 1.15)), 23, " = 20 × 1.15"),
        ((("=", "", 8), ("-", "DR", 9), ("=", "trauma", 1)), 1, ": 8 − DR 9 leaves only trauma 1"),
        ((("=", "", 4), ("+", "weakened", -1)), 3, " = 4 − weakened 1"),
    ],
)
def test_a_sum_has_an_equals_sign_only_if_it_is_true(steps, total, text):
    assert unmarked(working.of(Damaged(None, steps, total))[0]) == f"Damage {total}{text}"


def test_another_fighters_deed_is_not_under_an_attacks_headline():
    table = Table("first-legends").add("Knight", side="party").add("Bandit").add("Wolf")
    table.do("/fighter set name:Wolf field:position value:60", "/next", "/orders fighter:Wolf autopilot:true")
    attack, rest = told(table.do("/attack fighter:Knight target:Bandit dice:20")).embeds
    assert "Wolf" not in attack.text and lines(rest)[0].startswith("🏃 Wolf moves")


def test_those_who_cant_are_summed_up():
    table = Table("first-legends").add("Knight", side="party").add("Bandit", count=15).do("/next")
    table.do('/fighter condition name:"Bandit 1-14" condition:prone', "/attack fighter:Bandit* target:Knight dice:20")
    (unable,) = [line for line in read(told(table)).splitlines() if "✋" in line]
    assert unable.startswith("✋ Bandit 1–14 can't, all for one reason: Bandit 1 is prone")


@pytest.mark.parametrize(
    ("reason", "shown"),
    [
        (msg("{fighter} is prone.", fighter="Kay"), "✋ Kay is prone."),
        (msg("No attack waits on {fighter}.", fighter="Kay"), "✋ No attack waits on Kay."),
        (msg("A missile can't be dodged."), "✋ Kay: A missile can't be dodged."),
        ("Kay is prone.", "✋ Kay: Kay is prone."),  # as the first releases stored it
    ],
)
def test_one_who_cant_is_named_by_the_reason_or_else_before_it(reason, shown):
    assert unmarked(story.line(Audience.of(duel().known), [Unable(Ref("Kay"), reason)])) == shown


@pytest.mark.parametrize("brevity", glance.Brevity)
@pytest.mark.parametrize(
    ("game", "figures", "bite"),
    [
        ("heroic-combat", {"st": 20, "dx": 14}, {"skill": 16, "damage": "30d imp", "follow-up": "venom"}),
        ("first-legends", {"strain": 9, "multiplier": 9}, {"skill": 19, "attack": 0, "follow_up": "venom"}),
    ],
)
def test_a_follow_up_is_told_before_the_fall(game, figures, bite, brevity):
    snake = {"name": "Snake", "weapons": [{"name": "bite", **bite}], "abilities": [{"name": "venom", "damage": "1d6"}]}
    table = Table(game).add(snake | figures).add("Bandit", side="party", defence="none")
    if game == "first-legends":
        table.do("/encounter set option:order value:rapidity")
    table.do("/next")
    while "Snake" not in table.waiting:
        table.do("/next")
    events = list(table.do("/attack fighter:Snake target:Bandit dice:5").events)
    if "dead" not in table["Bandit"].conditions:
        events += table.do("/next").events
    text = "\n".join(glance.told(Audience.of(table.known), parts(events), brevity))
    assert text.count("dead") == 1 and text.index("venom") < text.index("dead")


def test_one_change_to_many_is_told_once():
    table = Table("first-legends").add("Bandit", count=14).do("/fighter damage name:* amount:99")
    assert lines(told(table).embeds[0])[:2] == ["Bandit 1–14: −99 → −88/11 strain", "❌ Bandit 1–14: dead"]


def test_an_ability_shows_each_targets_damage_and_what_is_left():
    witch = {"name": "Witch", "strain": 9, "abilities": [{"name": "blast", "damage": "1d6", "targets": 2}]}
    table = Table("first-legends").add(witch, side="party").add("Highwayman", count=2).do("/next")
    shown = lines(told(table.do('/use fighter:Witch ability:blast target:"Highwayman 1-2" dice:4')).embeds[0])
    assert shown[0] == "Witch uses blast."
    assert shown[-2:] == ["Highwayman 2: Damage 3 = 4 − armour 1", "████████░░ 12/15 strain"]


def test_narration_is_shown_with_its_attack_and_kept_in_the_log():
    table = duel().do('/attack fighter:Knight target:Highwayman say:"For *the* king!"')
    (embed,) = told(table).embeds
    assert lines(embed)[1] == "💬 Knight: “For *the* king!”"
    assert "For *the* king!" in read(log.page(table.known, [table.events], None))


@pytest.mark.parametrize(
    ("action", "now"),
    [
        (
            "/attack fighter:Knight target:Highwayman dice:8",
            ["Taken back: Knight's attack on Highwayman.", "Highwayman: back at 5/15 strain"],
        ),
        ("/fighter damage name:Highwayman amount:6", ["Highwayman: back at 5/15 strain, in the fight again"]),
        ("/fighter condition name:* condition:soaked", ["Knight and Highwayman: no longer soaked"]),
        ("/fighter remove name:Knight", ["Taken back: Knight is taken out of the fight."]),
        ("/move fighter:Knight distance:-1", ["Knight: back at 0 m"]),
    ],
)
def test_an_undo_says_how_things_stand(action, now):
    table = duel().do("/fighter damage name:Highwayman amount:10")
    assert read(undone(table, action)).splitlines()[1 : 1 + len(now)] == now


def test_undoing_a_new_maximum_gives_the_true_figures_and_no_coma():
    table = duel().do("/fighter damage name:Highwayman amount:10")
    text = read(undone(table, "/fighter set name:Highwayman field:strain value:9"))
    assert "back at 5/15 strain" in text and "coma" not in text and "/9" not in text


def test_undoing_the_last_round_names_no_winner():
    table = duel().do("/fighter damage name:Highwayman amount:99")
    text = read(undone(table, "/next"))
    assert "back in base 1, and undecided" in text and "Winner" not in text


def test_an_undo_keeps_hidden_health_hidden():
    table = duel(npc_health="hidden").do("/fighter damage name:Highwayman amount:1")
    assert "Highwayman: scratched again" in read(undone(table, "/fighter damage name:Highwayman amount:9"))


def test_a_gm_is_told_in_private_what_a_group_command_did_to_the_hidden():
    table = duel().add("Wolf", hidden=True)
    for command, words in (
        ("/fighter damage name:enemies amount:2", "Wolf: −2"),
        ("/fighter condition name:* condition:soaked", "Wolf: soaked"),
        ("/orders fighter:* defence:dodge", "Wolf has new orders"),
        ("/act fighter:enemies action:pass", "Wolf is done"),
    ):
        message = told(table.do(command))
        assert not message.private and "Wolf" not in read(message)
        assert message.aside.private and words in read(message.aside)
        assert told(table, caller=ANN).aside is None
    assert told(table.do("/fighter damage name:Knight amount:1")).aside is None


@pytest.mark.parametrize("key", SYSTEMS)
@pytest.mark.parametrize("seed", range(4))
def test_whatever_happens_can_be_told_without_cutting(key, seed):
    entries = []
    for table in play(key, seed):
        entries.append(table.events)
        for message in (told(table), told(table, "undo"), tracker.tracker(table.known)):
            assert fitted(message.embeds) == list(message.embeds)
            assert screen.rows_height(message.rows) <= 4 * screen.BUTTON_ROW
            assert not any("{" in embed.text or "None" in embed.text for embed in message.embeds)
        assert prompt.waiting_line(table.known)
    assert log.summary(table.known, entries).files[0][1].decode().count("\n") > len(entries) // 2


@pytest.mark.parametrize("sides", [2, 30])
def test_the_chart_holds_any_number_of_sides(sides):
    table = Table("first-legends")
    for number in range(sides):
        table.add("Bandit", name="Éowyn of the Very Long Name Indeed", side=f"side {number}")
    fight, tally = read_only(simulation.prepared(table.fight, True)), simulation.Tally()
    for seed in range(3):
        simulation.play_out(fight, Dice(random.Random(seed)), tally)
    width, height = Image.open(BytesIO(chart(Known(fight), tally))).size
    assert width == WIDTH and height < 2 * WIDTH


def test_a_name_in_the_waiting_line_is_never_taken_for_a_command():
    table = Table("first-legends").add("Archer", name="Sir /next", side="party").add("Bandit")
    text = told(table.do("/next")).embeds[-1].text
    assert "Sir /\u200bnext" in text and "Sir /next" not in text


def test_two_falls_that_come_together_are_one_line():
    table = Table("dawn-of-legends").add("Swordmaster", side="party").add("Bandit").do('/next dice:"18 3"')
    table.do('/attack fighter:Swordmaster target:Bandit dice:"10 26"')
    assert [line for line in read(told(table)).splitlines() if "❌" in line] == ["❌ Bandit: dying, unconscious"]


def test_damage_that_nothing_changes_is_not_written_twice():
    assert working.of(Damaged(None, working=(("=", "", 9),), total=9))[0] == "**Damage 9**"
