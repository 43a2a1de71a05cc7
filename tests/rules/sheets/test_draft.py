"""The builder: whatever is tapped, the sheet is legal by the game's rules, which are written out again here."""

import random

import pytest

from bot.views.fighters import builder
from bot.views.kit import ids
from bot.views.kit.message import Menu, size
from cogs.fighters.builder import _next_screen
from rules.core.building import Share
from rules.core.dice import Dice
from rules.core.refusal import Refusal
from rules.engine.sheet_files import read_file, write_file
from rules.first_legends.skills import CHARACTERISTIC_OF, GIFT_OF, GIFTS
from rules.first_legends.tables import WEAPONS
from rules.registry import SYSTEMS
from rules.sheets.draft import begun, unpacked
from tests.table import Table

FIRST, DAWN, HEROIC = SYSTEMS.values()
LONGEST_DOOR = str(builder.Door(side="s" * 40, dice=(18,))).ljust(builder.LONGEST_DOOR, "s")
every_system = pytest.mark.parametrize("system", SYSTEMS.values(), ids=list(SYSTEMS))


def check_first_legends(draft, sheet):
    rank, gifts, parents, threes = (answer.levels for answer in draft.done[:4])
    rolled = {option.key: option.start for option in draft.done[1].step.options}
    assert all(1 <= rolled[gift] <= 4 and rolled[gift] <= getattr(sheet, gift) <= 8 for gift in GIFTS)
    assert 2 <= sum(gifts.values()) - sum(rolled.values()) <= 8
    assert 6 <= sheet.physical + sheet.mental <= 18
    assert 1 <= min(sheet.physical, sheet.mental) <= max(sheet.physical, sheet.mental) <= 12
    appearance = sum(list(threes.values())[6:]) / 3
    assert appearance in range(1, 11)
    for number, parent in enumerate((sheet.physical, sheet.mental, appearance)):
        three = list(threes.values())[3 * number :][:3]
        assert sum(three) == 3 * parent and all(abs(score - parent) <= 2 and score > 0 for score in three)
    assert sheet.most_strain == 2 * sheet.physical + sheet.mental
    scores = parents | threes | {"appearance": appearance}
    paid = [level + 1 - gifts[GIFT_OF[name]] - scores[CHARACTERISTIC_OF[name]] for name, level in sheet.skills.items()]
    assert min(paid) >= 1 and sum(paid) == (19 if rank["noble"] else 12)
    assert not (rank["commoner"] and any(WEAPONS[name].skill == "sword" for name in sheet.weapons))


def check_dawn(draft, sheet):
    stats = [getattr(sheet.stats, name) for name in sheet.stats.__struct_fields__]
    assert sum(stats) == 45 and 1 <= min(stats) <= max(stats) <= 8
    assert sum(sheet.skills.values()) + 3 * sum(sheet.talents.values()) == 50
    assert max(sheet.skills.values()) <= 8
    assert all(arm.weapon.minimum <= sheet.stats.strength for arm in sheet.arms)


def check_heroic(draft, sheet):
    hero = next(each for each in HEROIC.ready_made.characters if draft.done[0].levels[each["name"]])
    assert (sheet.st, sheet.dx, sheet.hp) == (hero["st"], hero["dx"], hero["hp"])
    assert sheet.entries[0].skill == hero["weapons"][0]["skill"]
    assert sheet.dodge + sheet.load >= int(sheet.basic_speed) + 3 and sheet.move > 0
    assert not (sheet.shield and {"Staff", "Great Axe", "Greatsword"} & set(sheet.grips))


CHECKS = {FIRST: check_first_legends, DAWN: check_dawn, HEROIC: check_heroic}


def any_tap(message, chance):
    """The id and the values of one of the things that the screen offers."""
    parts = [part for row in message.rows for part in ([row] if isinstance(row, Menu) else row)]
    moves = {ids.read(builder.Build, part.id).move: part for part in parts}
    assert len(moves) == len(parts) and all(size(part.id) <= 100 for part in parts)
    weights = {"roll": 0.3, "new": 0.1, "back": 1, "next": 1.5}
    (move,) = chance.choices(list(moves), [weights.get(move, 3) for move in moves])
    part, keys = moves[move], []
    if isinstance(part, Menu):
        assert 0 < len(part.choices) <= 25
        count = chance.randint(1, min(part.most, len(part.choices)))
        keys = [choice.value for choice in chance.sample(part.choices, count)]
    return ids.read(builder.Build, part.id), keys


@every_system
@pytest.mark.parametrize("seed", range(25))
def test_any_taps_give_a_legal_sheet_that_fights(system, seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr("cogs.fighters.builder.Dice", lambda: Dice(chance))
    pressed, keys = builder.start(system, LONGEST_DOOR), []
    while pressed.move != "name":
        message = _next_screen(pressed, keys)
        text = message.embeds[0].text
        pressed, keys = any_tap(message, chance)
        assert len(message.rows) <= 4 and pressed.door == LONGEST_DOOR
        now = pressed.draft and unpacked(system, pressed.draft).now
        if now:
            assert message.rows[-1][-1].label.endswith("Roll the rest") and len(text) <= 500
            assert ("Points left" in text) == isinstance(now.step, Share)
    assert size(str(builder.NamedToJoin(pressed.game, pressed.draft, pressed.door))) <= 100
    draft = unpacked(system, pressed.draft)
    character = draft.character("Kay")
    CHECKS[system](draft, character.sheet)
    assert not character.notes
    assert read_file(write_file(character), "kay.toml").sheet == character.sheet

    table = Table(system.key, seed=seed).join(character).add("Bandit")
    table.do("/orders fighter:Kay autopilot:true defence:auto", "/orders fighter:Bandit autopilot:true")
    for _ in range(6):
        if not table.encounter.winner:
            table.do("/next")
    assert table.encounter.winner or table.encounter.round > 1


def test_every_skill_has_a_characteristic():
    assert set(CHARACTERISTIC_OF) == set(GIFT_OF)


@every_system
def test_a_draft_is_packed_whole_at_every_step(system):
    draft = begun(system, Dice(random.Random(1))).rolled(Dice(random.Random(2)))
    while draft.done:
        assert unpacked(system, draft.packed()) == draft
        draft = draft.back()


def test_going_back_does_not_roll_again_and_rolling_keeps_what_was_chosen():
    gifts = begun(FIRST, Dice(random.Random(3))).chosen(["knight"])
    assert gifts.back().chosen(["noble"]).now == gifts.now
    sheet = gifts.raised(["faith"]).rolled(Dice(random.Random(4))).character("Kay").sheet
    assert sheet.faith > gifts.now.levels["faith"]


def test_the_points_left_go_to_what_is_favoured():
    stats = begun(DAWN, Dice()).lowered(["tech"]).chosen(["ref", "body"]).done[0].levels
    assert (stats["ref"], stats["body"], stats["tech"], sum(stats.values())) == (8, 8, 2, 45)


def test_heavier_armour_costs_dodge_and_move():
    draft = begun(HEROIC, Dice()).chosen(["Barbarian"]).chosen(["Mace"]).chosen([]).chosen(["plate"])
    sheet = draft.character("Kay").sheet
    assert (sheet.dr, sheet.flexible, sheet.dodge, sheet.move) == (6, False, 7, 3)
    assert [(entry.name, entry.damage) for entry in sheet.entries] == [("Mace", "2d+4 crushing")]


@pytest.mark.parametrize("keys", [[], ["king"], ["knight", "noble"]])
def test_what_was_not_offered_is_refused(keys):
    with pytest.raises(Refusal, match="no longer on offer"):
        begun(FIRST, Dice()).chosen(keys)


@pytest.mark.parametrize("packed", ["", "!", "A", "_" * 30 + "AAAA", "gAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"])
def test_a_draft_that_does_not_fit_the_steps_is_refused(packed):
    with pytest.raises(Refusal, match="no longer on offer"):
        unpacked(FIRST, packed).character("Kay")
