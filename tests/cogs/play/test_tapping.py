"""Buttons and menus: whole fights by tapping, the GM's count of inputs, and presses that come too late."""

import pytest

from rules.engine import legality
from tests.cogs.kit import (
    STOUT,
    duel,
    every_system,
    exported,
    hero,
    kinds,
    newest_buttons,
    pinged,
    pool,
    state,
    tap,
    turn_of,
    waiting,
)
from tests.server import parts_of

KNIGHT_HITS = '/attack fighter:Knight target:Bandit dice:"8 2"'


async def take_turn(server, person, archer=False):
    """One sensible step, from the newest buttons alone."""
    message = newest_buttons(server)
    offered = kinds(message)
    for kind in ("defend", "pick", "next"):
        if kind in offered:
            return await tap(server, kind, message, person)
    if "attack" in offered and not (menu := await tap(server, "attack", message, person)).refused:
        return await tap(server, "strike", menu, person)
    if archer and "urged" in offered:
        return await tap(server, "urged", message, person)
    if "move" in offered:
        menu = await tap(server, "move", message, person)
        if not menu.refused and "close" in menu.labels[0].casefold():
            return await tap(server, "go", menu, person)
    return await tap(server, "end", message, person)


@every_system
@pytest.mark.parametrize(("distance", "number"), [(0, 0), (30, 0), (40, 1)], ids=["melee", "closing-in", "bow"])
async def test_a_player_plays_a_whole_fight_by_tapping(server, system, distance, number):
    opened = await server.do(f"/encounter start system:{system} distance:{distance}")
    await tap(server, "seat", await tap(server, "join", opened, server.ann), server.ann, number)
    # An enemy who stays put leaves all the closing in and the shooting to the player.
    await server.do(f"/npc add template:Bandit autopilot:{'false' if distance else 'true'}")
    await tap(server, "skip", newest_buttons(server))
    for _ in range(120):
        if (await state(server)).encounter.winner:
            break
        if await waiting(server) == ["Bandit"]:
            answer = await tap(server, "skip", newest_buttons(server), number=-1)
        else:
            answer = await take_turn(server, server.ann, archer=number == 1)
        assert not answer.refused and not answer.private, answer
    assert (await server.export())["winner"] == "party"
    assert ((await server.fighter(hero(system, number)))["position"] == 0) == (number == 1 or not distance)


@every_system
async def test_three_rounds_of_an_ambush_cost_the_gm_six_inputs(server, system):
    players = [server.ann, server.bob, *(server.guild.add_member(server.env.create_user(n)) for n in ("cy", "di"))]
    inputs = [
        f"/encounter start system:{system} distance:10",
        "/npc add template:Bandit count:8 hidden:true autopilot:true",
        "/npc add template:Bear hidden:true autopilot:true",
    ]
    await server.do(*inputs)
    for number, player in enumerate(players):
        await server.do(f"/join character:{hero(system, number)}", by=player)
    # The party must last three rounds.
    await server.do(f"/fighter set name:party field:{STOUT[system]}", "/orders fighter:enemies morale:never")
    for _ in range(300):
        fight = await state(server)
        pending = fight.encounter.pending
        due = [fight.fighters[pending[-1].target]] if pending else legality.waited_for(fight)
        if fight.encounter.winner or (fight.encounter.round == 3 and not due):
            break
        if person := next((each for each in players if due and each.id == due[0].owner), None):
            assert not (await take_turn(server, person)).refused
        else:
            inputs.append("/next")
            await server.do("/next")
    assert fight.encounter.round == 3
    assert not any(fighter.hidden for fighter in fight.fighters.values())
    assert len(inputs) <= 6


@every_system
async def test_the_last_attack_can_be_repeated_and_a_special_one_chosen(server, system):
    await server.do(f"/encounter start system:{system}", "/npc add template:Bear count:2 defence:none")
    await server.do(f"/join character:{hero(system)}", by=server.ann)
    await turn_of(server, hero(system))
    menu = await tap(server, "attack", newest_buttons(server), server.ann)
    assert menu.private
    ways = await tap(server, "ways", menu, server.ann, number=1)
    assert "Bear 2" in await tap(server, "way", ways, server.ann)
    await server.do("/next")
    await turn_of(server, hero(system))
    again = await tap(server, "repeat", newest_buttons(server), server.ann)
    assert not again.private and "Bear 2" in again


@every_system
async def test_the_gm_taps_for_an_absent_player(server, system):
    await duel(server, system, "defence:none")
    await server.do("/fighter condition name:Bandit condition:surprised")
    await turn_of(server, hero(system))
    if "Bandit" in await waiting(server):
        await server.do("/act action:pass fighter:Bandit")
    which = await tap(server, "attack", newest_buttons(server))
    assert which.labels == [hero(system)]
    assert "gm" in await tap(server, "strike", await tap(server, "attack", which))
    assert (await server.fighter(hero(system)))["last_attack"]


async def test_a_gm_with_several_npcs_is_asked_which(server):
    opened = await duel(server, npc="count:3")
    which = await tap(server, "attack", opened)
    assert which.labels == ["All 3 · Bandit 1–3", "Bandit 1", "Bandit 2", "Bandit 3", "Knight"]
    assert "Bandit 2" in await tap(server, "strike", await tap(server, "attack", which, number=2))


async def test_a_gms_tap_declares_only_for_the_side_that_is_asked(server):
    await server.do("/encounter start system:heroic-combat", "/npc add template:Bandit count:2")
    opened = await server.do("/npc add template:Bear side:beasts", '/next dice:"1 6"')
    await tap(server, "pick", opened)
    assert await waiting(server) == ["Bear"]


@every_system
async def test_a_second_click_is_refused(server, system):
    await duel(server, system)
    for kind in ("skip", "end"):
        await turn_of(server, hero(system))
        message, person = newest_buttons(server), server.gm if kind == "skip" else server.ann
        assert not (await tap(server, kind, message, person)).refused
        before = await exported(server)
        assert (await tap(server, kind, message, person)).refused
        assert await exported(server) == before


async def test_a_second_press_is_refused_although_the_turn_goes_on(server):
    await server.do("/encounter start system:first-legends distance:50", "/npc add template:Bandit")
    await server.do("/join character:Knight", by=server.ann)
    opened = await server.do("/next")
    assert not (await tap(server, "end", opened)).refused
    await server.do("/npc add template:Wolf")
    assert "Wolf" in await waiting(server)
    again = await tap(server, "end", opened)
    assert again.refused and "moment that has passed" in again
    assert "Wolf" in await waiting(server)


async def test_a_menu_serves_once(server):
    moves = await tap(server, "move", await duel(server, start="distance:50"), server.ann)
    assert not (await tap(server, "go", moves, server.ann, number=1)).refused
    assert not kinds(moves)


async def test_buttons_from_before_an_undo_or_from_an_ended_fight_are_refused(server):
    opened = await duel(server)
    menu = await tap(server, "attack", opened, server.ann)
    fresh = await server.do("/undo", "/redo")
    assert (await tap(server, "strike", menu, server.ann)).refused
    assert (await tap(server, "skip", opened)).refused
    assert not (await tap(server, "attack", fresh, server.ann)).refused
    await server.do("/encounter end")
    await duel(server)
    assert (await tap(server, "skip", fresh)).refused


async def test_a_defences_buttons_hold_whatever_else_happens(server):
    await duel(server, npc="defence:ask")
    attack = await server.do(KNIGHT_HITS)
    await server.do("/npc add template:Wolf", "/fighter set name:Bandit field:name value:Rolf", "/undo", "/redo")
    await server.do("/fighter condition name:Knight condition:blessed", "/encounter set option:npc-health value:hidden")
    await server.restart()
    assert (await tap(server, "defend", attack, server.ann, number=-1)).refused
    assert not (await tap(server, "defend", attack, number=-1)).refused
    assert await pool(server, "Rolf") == 2


async def test_an_attack_that_waits_is_told_under_its_fighters_new_names(server):
    await duel(server, npc="defence:ask")
    attack = await server.do(KNIGHT_HITS)
    await server.do(
        "/fighter set name:Bandit field:name value:Rolf", "/fighter set name:Knight field:name value:Bandit"
    )
    await server.restart()
    defended = await tap(server, "defend", attack, number=-1)
    for answer in (defended, await server.do("/undo")):
        assert "Rolf" in answer and "Knight" not in answer


async def test_an_attack_that_waits_again_has_fresh_buttons(server):
    await duel(server, npc="defence:ask")
    attack = await server.do(KNIGHT_HITS)
    redone = await server.do("/undo", "/redo")
    assert (await tap(server, "defend", attack)).refused
    await tap(server, "defend", redone, number=-1)
    assert not parts_of(next(each for each in server.channel.history() if each.id == redone.message.id))
    undone = await server.do("/undo")
    assert not undone.private and await pool(server, "Bandit") == 11
    assert not (await tap(server, "defend", undone)).refused


async def test_resolve_all_is_the_gms_and_answers_every_attack(server):
    await duel(server, npc="count:2")
    attacks = await server.do('/attack fighter:Bandit* target:Knight dice:"2 3"')
    assert len((await state(server)).encounter.pending) == 2
    assert (await tap(server, "resolve", attacks, server.ann)).refused
    await tap(server, "resolve", attacks)
    assert not (await state(server)).encounter.pending


async def test_the_gms_buttons_refuse_a_player_and_a_bystander(server):
    assert (await tap(server, "skip", await duel(server, begin=False), server.ann)).refused
    await server.do("/encounter end")
    opened = await duel(server)
    assert (await tap(server, "skip", opened, server.ann)).refused
    for kind in ("attack", "more", "end"):
        assert "/join" in await tap(server, kind, opened, server.bob)
    assert (await tap(server, "status", opened, server.bob)).private


async def test_a_player_is_pinged_once_for_a_turn_and_once_for_an_attack(server):
    ann, both = [server.ann.id], [server.gm.id, server.ann.id]
    assert pinged(await duel(server, npc="count:2")) == both
    assert pinged(await server.do("/npc add template:Wolf")) == []
    assert pinged(await server.do('/attack fighter:"Bandit 1" target:Knight dice:2')) == ann
    assert pinged(await server.do("/fighter heal name:Wolf amount:1")) == []
    assert pinged(await server.do("/take fighter:Knight")) == []
    assert pinged(await server.do("/next")) == both


async def test_the_ping_follows_the_turn(server):
    await duel(server, "dawn-of-legends", begin=False)
    await server.do("/join character:Ranger", by=server.bob)
    assert pinged(await server.do('/next dice:"3 18 10"')) == [server.ann.id]
    assert pinged(await server.do("/next", by=server.ann)) == [server.bob.id]
    assert pinged(await server.do("/next", by=server.bob)) == [server.gm.id]
