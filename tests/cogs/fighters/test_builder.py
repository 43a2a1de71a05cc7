"""/character build, and the same behind Join."""

import pytest

from rules.registry import SYSTEMS
from tests.cogs.kit import FIRST, GAWAIN, every_system, exported, has, seen_by, state, submit
from tests.server import parts_of

MOST_TAPS = 12


async def rolled(server, screen, name="Kay", by=None):
    by = by or server.gm
    review = await server.press("🎲 Roll the rest", by, screen)
    return await submit(by, await server.press("Name and", by, review), name=name)


@every_system
async def test_from_join_to_the_fight_with_a_choice_at_every_step_takes_few_taps(server, system):
    await server.do(f"/encounter start system:{system}", "/npc add template:Bandit")
    screen = await server.press("Build your own", server.ann, await server.press("Join", server.ann))
    taps = 2
    while "Name and join" not in screen.labels:
        menu = next(part for part in parts_of(screen.message) if "options" in part)
        assert screen.private
        screen = await server.choose(menu["options"][0]["label"], screen, server.ann)
        taps += 1
    joined = await submit(server.ann, await server.press("Name and join", server.ann, screen), name="Éowyn")
    assert taps + 2 <= MOST_TAPS
    assert not joined.private and "Éowyn" in joined
    assert [each.owner for each in (await state(server)).fighters.values()] == [None, server.ann.id]
    assert "Éowyn" in await server.do("/character list", by=server.ann)


@pytest.mark.parametrize("system", SYSTEMS.values(), ids=list(SYSTEMS))
async def test_a_half_made_character_outlives_a_restart(server, system):
    screen = await server.press(system.title, on=await server.do("/character build"))
    screen = await server.choose("", screen)
    await server.restart()
    review = await server.press("🎲 Roll the rest", on=screen)
    figures = review.message.embeds[0].description
    form = await server.press("Name and save", on=review)
    await server.restart()
    assert "Saved Kay" in await submit(server.gm, form, name="Kay")
    assert (await server.do("/character show")).message.embeds[0].description == figures


async def test_a_name_that_is_taken_is_refused_and_another_can_be_given(server):
    await server.do("/character import", file=("gawain.toml", GAWAIN))
    before = await (await server.do("/character export")).file()
    review = await server.press("🎲", on=await server.do("/character build system:first-legends"))
    for name, saying in (("GAWAÏN", "Gawain already"), ("x" * 41, "40")):
        answer = await submit(server.gm, await server.press("Name", on=review), name=name)
        assert answer.refused and saying in answer
    assert "Saved Kay" in await submit(server.gm, await server.press("Name", on=review), name="Kay")
    assert await (await server.do("/character export name:Gawain")).file() == before


async def test_it_joins_the_side_that_was_asked_for(server):
    await server.do(FIRST)
    offer = await server.do('/join side:"red: 1/2"', by=server.ann)
    await rolled(server, await server.press("Build", server.ann, offer), by=server.ann)
    assert (await server.fighter("Kay"))["side"] == "red: 1/2"


async def test_it_joins_a_party(server):
    await server.do("/party create name:Knights system:dawn-of-legends")
    await rolled(
        server, await server.press("Build", server.ann, await server.do("/join", by=server.ann)), by=server.ann
    )
    assert "Kay" in await server.do("/party show")


async def test_if_the_fight_has_ended_meanwhile_the_character_is_saved(server):
    await server.do(FIRST)
    screen = await server.press("Build", on=await server.do("/join"))
    await server.do("/encounter end")
    assert "Kay is saved, but has not joined" in await rolled(server, screen)
    assert "Kay" in await server.do("/character list")


async def under_way(server):
    """Dawn of Legends, where whoever joins rolls for initiative."""
    await server.do("/encounter start system:dawn-of-legends", "/encounter set option:entered-dice value:all")
    await server.do("/npc add template:Bandit", "/next dice:3")


@pytest.mark.parametrize("way", ["typed", "picked", "built"])
@pytest.mark.parametrize("late", [False, True])
async def test_every_option_of_join_outlasts_the_picker_the_builder_and_an_admission(server, way, late):
    await under_way(server)
    by, line = server.ann if late else server.gm, '/join side:"red: 1/2" post:back companion:true dice:17'
    if late:
        await server.press("Admit", on=await server.do("/join character:Reaver", by=by))
    answer = await server.do(f"{line} character:Ranger" if way == "typed" else line, by=by)
    await server.restart()
    if way == "picked":
        answer = await server.press("Ranger", by, answer)
    elif way == "built":
        answer = await rolled(server, await server.press("Build", by, answer), by=by)
    if late:
        file = ("fight.json", await exported(server))
        await server.do("/encounter end")
        await server.do("/encounter import", file=file)
        answer = await server.press("Admit", on=await server.do("/encounter status"))
    joined = list((await state(server)).fighters.values())[-1]
    assert (joined.owner, joined.side, joined.orders.post) == (by.id, "red: 1/2", "back")
    assert has(answer, 17) and "entered" in answer


async def test_dice_that_will_not_serve_are_refused_while_their_author_can_mend_them(server):
    await under_way(server)
    await server.refuses("/join dice:many", "not a roll", by=server.ann)
    await server.refuses("/join character:Ranger dice:19", "can't be rolled", by=server.ann)
    await server.refuses(f'/join dice:"{"10 " * 30}"', "Give character too", by=server.ann)
    await server.do("/encounter set option:entered-dice value:gm")
    await server.refuses("/join dice:9", "only a GM", by=server.ann)


@pytest.mark.parametrize("opening", [FIRST, "/party create name:Knights system:first-legends"])
async def test_the_last_card_gives_way_once_the_character_has_joined(server, opening):
    await server.do(opening)
    await rolled(server, await server.press("Build", on=await server.do("/join")))
    seen = seen_by(server, server.gm)
    assert "name is missing" not in seen and "Name and join" not in seen and "Kay is saved" in seen
