"""What the autopilot remembers of sheets."""

import math

from rules.core.planning import caches, sparring
from tests.rules.plain import arrayed, every_game


def fought(key, name):
    table = arrayed(key, {"name": name}, foes=2, distance=10).do("/orders fighter:* autopilot:true")
    return [table.do("/next").events for _ in range(2)]


@every_game
def test_the_odds_of_old_sheets_are_forgotten_and_come_out_the_same_again(key, monkeypatch):
    staged, stage = [], sparring.stage
    monkeypatch.setattr(sparring, "stage", lambda *arguments: staged.append(arguments) or stage(*arguments))
    monkeypatch.setattr(caches, "MOST_SHEETS", math.inf)  # whatever other tests have left
    first = fought(key, "First")
    staged.clear()
    assert fought(key, "First") == first and not staged

    monkeypatch.setattr(caches, "MOST_SHEETS", 3)
    for number in range(4):
        fought(key, f"Stranger {number}")
    staged.clear()
    assert fought(key, "First") == first and staged
