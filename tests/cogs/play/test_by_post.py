"""Playing by post: one prompt, one ping and one clock for a defender, standing answers, and queued actions."""

import json

from bot.gateway.trackers import FAR
from tests.cogs.kit import duel, exported, kinds, pinged, posts_since, state, tap, waiting
from tests.server import parts_of, text_of

BLOW = '/attack fighter:"Bear {}" target:{} dice:8'


async def bears(server, count=3, **orders):
    await server.do("/encounter start system:first-legends")
    await server.do(f"/npc add template:Bear count:{count}", **orders)
    await server.do("/join character:Knight", by=server.ann)
    await server.do("/join character:Archer", by=server.bob)
    return await server.do("/next")


async def test_blows_on_one_defender_share_a_prompt_and_a_ping(server):
    await bears(server)
    assert pinged(await server.do(BLOW.format(1, "Knight"))) == [server.ann.id]
    second = await server.do(BLOW.format(2, "Knight"))
    assert pinged(second) == [] and "against Bear 1" in second and "Then Bear 2" in second
    assert kinds(second).count("defend") <= 5 and len(kinds(second)) <= 9
    answered = await server.press("Let the bot answer both", server.ann)
    assert not (await state(server)).encounter.pending and not answered.private


async def test_and_one_clock(server):
    await bears(server)
    await server.do("/encounter set option:timeout value:10m", BLOW.format(1, "Knight"))
    await server.env.advance_time(400)
    await server.do(BLOW.format(2, "Knight"))
    await server.env.advance_time(210)
    assert not (await state(server)).encounter.pending


async def test_the_autopilots_blows_come_together_too(server):
    await server.do("/encounter start system:first-legends", "/npc add template:Bear count:6 autopilot:true")
    await server.do("/join character:Knight", by=server.ann)
    opened = await server.do("/next")
    fight = await state(server)
    assert len(fight.encounter.pending) > 1 and pinged(opened) == [server.ann.id]
    assert all(fighter.stance.attacks for fighter in fight.fighters.values() if fighter.autopilot)


async def test_a_second_defender_has_one_button_that_opens_their_own_answers(server):
    await bears(server)
    both = await server.do(BLOW.format(1, "Knight"), BLOW.format(2, "Archer"))
    assert "Take · Archer" in both.labels and len(kinds(both)) <= 9
    assert (await server.press("Defend Knight", server.bob)).refused
    own = await server.press("Defend Knight", server.ann)
    assert own.private
    await server.press("Take", server.ann, on=own)
    assert await waiting(server) == ["Archer"]


async def test_each_of_many_defenders_can_be_reached(server):
    await server.do("/encounter start system:first-legends", "/npc add template:Bear count:7")
    await server.do("/npc add template:Knight count:7 side:party defence:ask", "/next")
    await server.do('/attack fighter:Bear* target:party dice:"8 8 8 8 8 8 8"')
    chosen = await server.choose("Knight 1", await server.press("Defend another"))
    await server.press("Take", on=chosen)
    assert await waiting(server) == [f"Knight {number}" for number in range(2, 8)]


async def test_a_prompt_loses_its_buttons_by_the_press_that_answers_it(server):
    await bears(server)
    prompt = await server.do(BLOW.format(1, "Knight"))
    assert (await tap(server, "defend", prompt, server.bob)).refused and "defend" in kinds(prompt)
    await tap(server, "defend", prompt, server.ann)
    assert not kinds(prompt)


async def test_always_do_this_ends_the_questions(server):
    await server.do("/encounter start system:dawn-of-legends", "/npc add template:Bandit count:3 autopilot:true")
    await server.do("/join character:Bear", by=server.ann)
    asked = await server.do('/next dice:"18 14 10 3"')
    assert pinged(asked) == [server.ann.id]
    assert pinged(await server.press("Take", server.ann)) == []
    assert (await server.press("Always do this", server.bob)).refused
    await server.press("Always do this", server.ann)
    await server.press("Always take", server.ann)
    assert (await server.fighter("Bear"))["defence"] == "none"
    assert not (await state(server)).encounter.pending


async def test_take_all_is_one_answer_for_a_round_and_undo_takes_it_back(server):
    await bears(server)
    asked = await server.do(BLOW.format(1, "Knight"))
    assert (await server.press("Take all", server.bob)).refused
    assert "All this base" in await server.press("Take all", server.ann, on=asked)
    await server.do("/undo")
    assert not (await state(server)).encounter.round_orders
    await server.do("/redo", BLOW.format(2, "Knight"))
    assert not (await state(server)).encounter.pending
    await server.do(BLOW.format(3, "Archer"))
    await server.press("Feint all", server.bob)
    assert list((await server.export())["round_orders"].values()) == ["none", "feint"]
    before, file = (await state(server)).encounter.round_orders, await exported(server)
    await server.do("/encounter end")
    await server.do("/encounter import", file=("fight.json", file))
    assert (await state(server)).encounter.round_orders == before


async def test_a_lone_enemys_last_blow_has_no_answer_for_the_round(server):
    await duel(server, "dawn-of-legends", begin=False)
    await server.do('/next dice:"18 3"')
    asked = await server.do("/attack fighter:Bandit target:Swordmaster")
    assert "defend" in kinds(asked) and "answer-round" not in kinds(asked)


async def test_always_do_this_offers_danger_first(server):
    await bears(server)
    await server.do(BLOW.format(1, "Knight"))
    offered = await server.press("Always do this", server.ann)
    assert offered.labels[0] == "Ask only in danger"
    await server.press("Ask only in danger", server.ann, on=offered)
    assert (await server.fighter("Knight"))["defence"] == "danger"


async def test_an_action_typed_out_of_turn_is_queued_with_one_tap(server):
    await duel(server, "dawn-of-legends", "defence:none", begin=False)
    await server.do('/next dice:"18 3"')
    early = await server.ask("/attack target:Bandit", by=server.ann)
    assert early.refused and kinds(early) == ["queue"]
    await tap(server, "queue", early, server.ann)
    assert not kinds(early)
    assert "Queued: Attack → Bandit" in await server.press("More", server.ann)
    assert "queued action" in await server.do("/next")
    assert (await server.fighter("Swordmaster"))["last_attack"]


async def test_a_queued_action_can_be_taken_back_and_other_refusals_offer_none(server):
    await duel(server, "dawn-of-legends", begin=False)
    await server.do('/next dice:"18 3"')
    assert not kinds(await server.ask("/attack target:Nobody", by=server.ann))
    await tap(server, "queue", await server.ask("/move distance:-2", by=server.ann), server.ann)
    await server.press("More", server.ann)
    await server.press("Take back", server.ann)
    await server.do("/next")
    assert await waiting(server) == ["Swordmaster"]


async def imported_elsewhere(server):
    await duel(server)
    channel = server.guild.create_text_channel("other")
    opened = await server.do("/encounter import", channel=channel, file=("fight.json", await exported(server)))
    return channel, opened


async def test_an_imported_owner_is_pinged_only_once_they_have_acted_there(server):
    channel, opened = await imported_elsewhere(server)
    assert server.ann.id not in pinged(opened)
    assert pinged(await server.do("/attack fighter:Bandit target:Knight dice:2", channel=channel)) == []
    await server.do("/take", by=server.ann, channel=channel)
    assert server.ann.id in pinged(await server.do("/next", channel=channel))


async def test_carrying_an_imported_party_over_pings_no_stranger_either(server):
    channel, _ = await imported_elsewhere(server)
    lines = "/encounter end", "/encounter start system:first-legends carry:true", "/npc add template:Bandit", "/next"
    assert pinged(await server.do(*lines, channel=channel)) == [server.gm.id]


async def test_a_reminder_pings_those_who_played_here_before_the_import_and_no_stranger(server):
    await duel(server)
    document = json.loads(await exported(server))
    document["fighters"][0]["owner"] = str(server.bob.id)
    await server.do("/encounter end")
    await server.do("/encounter import", file=("fight.json", json.dumps(document).encode()))
    began = await server.do("/encounter set option:timeout value:10m")
    await server.env.advance_time(310)
    assert pinged(posts_since(server, began)[0]) == [server.ann.id]


async def test_an_answer_on_a_private_screen_takes_its_buttons_off_the_public_prompt(server):
    await bears(server)
    both = await server.do(BLOW.format(1, "Knight"), BLOW.format(2, "Archer"))

    def left():
        prompt = next(each for each in server.channel.history() if each.id == both.message.id)
        return [part.get("label") for part in parts_of(prompt)]

    await server.press("Take", server.ann, on=await server.press("Defend Knight", server.ann))
    assert "Take · Archer" in left() and "Defend Knight" not in left()
    await server.press("Always take", server.bob, on=await server.press("Always do this", server.bob, on=both))
    assert left() == []


async def test_where_several_defend_every_answer_names_its_defender(server):
    await bears(server)
    await server.do(BLOW.format(1, "Archer"))
    both = await server.do(BLOW.format(2, "Knight"))
    answers = [part["label"] for part in parts_of(both.message) if part["custom_id"].startswith("defend:")]
    assert len(answers) == 4 and all(" · Knight" in text and len(text) <= 38 for text in answers)
    assert "Dodge: 45%" in both


async def test_an_unpinned_tracker_moves_down_ahead_of_an_answer_and_never_below_its_buttons(server, monkeypatch):
    monkeypatch.setattr("discord.Permissions.pin_messages", False)
    await bears(server)
    for _ in range(2 * FAR):
        answer = await server.do("/fighter heal name:Knight amount:1")
        history = server.channel.history()
        assert history[-1].id == answer.message.id
        assert any("📜" in text_of(each) and not each.interaction_metadata for each in history[-FAR - 2 :])


async def test_an_answered_prompt_keeps_no_menu_of_other_answers(server):
    await server.do("/encounter start system:first-legends", "/npc add template:Bear count:9 autopilot:true")
    await server.do("/join character:Knight", by=server.ann)
    await server.do("/join character:Squire", by=server.bob)
    asked = await server.do("/next")
    assert "Other answers" in asked and "Working" not in asked
    await server.press("Take all", server.ann if "Knight to defend" in asked else server.bob, on=asked)
    (after,) = [message for message in server.channel.history(viewer=server.gm) if message.id == asked.message.id]
    assert "Other answers" not in text_of(after) and "Working" in text_of(after)


async def test_danger_keeps_the_parry_for_the_grave_blow_that_waits(server):
    await server.do("/encounter start system:first-legends", "/encounter set option:locations value:off")
    await server.do("/npc add template:Bandit count:2")
    await server.do("/join character:Knight", "/orders defence:danger", by=server.ann)
    await server.do("/fighter set name:Knight field:strain value:50")
    await server.do("/next", '/attack fighter:"Bandit 1" target:Knight dice:2 modifier:10')
    prompt = await server.do('/attack fighter:"Bandit 2" target:Knight dice:7')
    assert not (await state(server)).fighters[3].stance.spent
    answer = await server.press("Parry", server.ann, prompt)
    assert answer.text.index("Bandit 1") < answer.text.index("Bandit 2")
    assert not (await state(server)).encounter.pending
