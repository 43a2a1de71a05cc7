"""On random ground, each move that is offered keeps to the rules and to its promise."""

import random

import pytest

from rules.analysis import choices
from rules.core import routes
from rules.engine import commands as c
from rules.engine import legality
from tests.random_play import random_place, recruit, sure_command
from tests.rules.plain import every_game
from tests.table import Table


def laid_out(key, chance):
    table = Table(key, 10, chance.random())
    for side in ("party", "enemies") * 4:
        sheet = recruit(table.system, chance).character
        table.add(sheet, side=side, position=chance.randint(-2, 9), hidden=chance.random() < 0.1)
    return table.do(*(random_place(chance) for _ in range(3)), "/next")


def walk(fight, mover, end):
    """The rules again, one step at a time. Returns the cost."""
    reach, places, way = fight.system.reach, fight.encounter.places, 1 if end > mover.position else -1
    holders = [(each, fight.system.spot_of(each)) for each in fight.system.holders(fight) if each is not mover]
    enemies = [spot for each, spot in holders if each.side != mover.side]
    rear, cost = -1 if mover.side == fight.encounter.home else 1, 0
    for step in range(mover.position + way, end + way, way):
        assert not any(each.closed and each.covers(step) and not each.covers(mover.position) for each in places)
        cost += 2 if any(each.slow and each.covers(step) for each in places) else 1
        for spot in set(enemies):
            ahead = (spot - mover.position) * way
            if ahead < 0 or (ahead == 0 and way == rear) or (spot - step) * way >= reach:
                continue
            if any(each.position != at == spot for each, at in holders):
                continue  # in a base, one who has stepped back can be followed
            allies = [at for each, at in holders if each.side == mover.side and abs(at - spot) <= reach]
            assert len(allies) >= 2 * enemies.count(spot)
            for place in places:
                assert not (place.covers(spot) and 0 < place.width <= sum(map(place.covers, enemies)))
    return cost


@every_game
@pytest.mark.parametrize("seed", range(12))
def test_no_move_crosses_a_holder_or_a_closed_place_and_each_ends_where_it_said(key, seed):
    chance, checked = random.Random(seed), 0
    table = laid_out(key, chance)
    for _ in range(30):
        fight = table.fight
        for mover in legality.step(fight).waiting[:2]:
            for move in (*choices.others(fight, mover, True), *choices.moves_to_places(fight, mover)):
                way = routes.route_of(fight, mover, move)
                assert walk(fight, mover, way.end) == way.cost <= fight.system.stride(fight, mover)
                before = table.encounter
                table.do(c.Play(move, mover.id))
                if not any(each.deed == "springs" for each in table.events if hasattr(each, "deed")):
                    assert table.encounter.fighters[mover.id].position == way.end
                table.encounter, checked = before, checked + 1
        command = sure_command(fight, chance)
        if command is None:
            break
        table.do(command)
    assert checked


@every_game
@pytest.mark.parametrize("seed", range(6))
def test_the_hidden_change_no_route_and_no_obstacle(key, seed):
    chance = random.Random(seed)
    table = laid_out(key, chance)

    def answers():
        fight = table.fight
        seen = [each for each in fight.fighters.values() if not each.hidden]
        pairs = [(one, other) for one in seen for other in seen if one is not other]
        return [(routes.approach(fight, *pair).end, routes.obstacle(fight, *pair)) for pair in pairs]

    before = answers()
    for side in ("party", "enemies", "wolves") * 3:
        table.add(recruit(table.system, chance).character, side=side, position=chance.randint(-2, 9), hidden=True)
    assert answers() == before
