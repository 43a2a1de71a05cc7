"""Casting by taps alone, and an ability's odds."""

import json

from rules.heroic_combat.spells import TABLE
from tests.cogs.kit import pool, seen_by, state
from tests.cogs.play.test_menus import entries

SPELLS = {f"lore {number}": {"level": 12, "cost": 1} for number in range(30)} | dict.fromkeys(TABLE, 14)
MAGE = {"system": "heroic-combat", "name": "Mage", "st": 10, "fp": 30, "magery": 3, "spells": SPELLS}


async def casting(server):
    """The Mage's menu of spells, with a Friend among two Bandits and a hidden Lurker."""
    await server.do("/encounter start system:heroic-combat distance:5")
    await server.do("/character import", by=server.ann, file=("mage.json", json.dumps(MAGE).encode()))
    await server.do("/join", by=server.ann)
    await server.do("/npc add template:Bandit count:2", "/npc add template:Bandit name:Lurker hidden:true")
    await server.do(
        "/npc add template:Bandit name:Friend side:party", "/fighter set name:Friend field:position value:4"
    )
    await server.do('/next dice:"6 1"', "/next")
    return await server.press("Use", server.ann)


async def test_spells_that_do_something_come_first_and_the_rest_are_on_later_pages(server):
    menu = await casting(server)
    listed = list(entries(menu))
    assert listed.index("Stone missile") < listed.index("Lore 0") and "Major healing" not in listed
    assert "Lore 20" in entries(await server.choose("Next page ▶", menu, server.ann))


async def test_each_spell_leads_with_its_chance_and_what_all_take_is_said_once(server):
    menu = await casting(server)
    assert entries(menu)["Fireball"].startswith("works 90.7% · 1d6 burning") and "Takes the attack" in menu
    assert not any("takes the attack" in about for about in entries(menu).values())


async def test_power_is_a_tap_on_a_button(server):
    targets = await server.choose("Shield", await casting(server), server.ann)
    assert targets.labels[:4] == ["✓ Power 1", "2", "3", "4"]
    assert "defence +3" in await server.press("3", server.ann, on=targets)
    assert "shield at power 3" in await server.press("Use on Mage", server.ann)


async def test_the_gm_is_told_in_private_what_an_explosion_did_to_the_hidden(server):
    await casting(server)
    aside = await server.do('/use fighter:Mage ability:Explosive target:"Bandit 1" power:3 dice:"9 3 18 18"')
    assert aside.private and "Lurker" in aside
    assert not any("Lurker" in embed.description for embed in aside.result.response.embeds)


async def test_an_area_says_whom_it_catches_but_not_the_hidden(server):
    targets = await server.choose("Explosive fireball", await casting(server), server.ann)
    targets = await server.choose("Power 4", targets, server.ann)
    assert "4d6 burning" in targets and "Lurker" not in targets
    assert entries(targets, 1)["Bandit 1"].startswith("⚠️ catches Friend · also Bandit 2 · works")
    answer = await server.choose("Bandit 1", targets, server.ann, menu=1)
    assert "at power 4" in answer and "Lurker" not in answer
    await server.do("/undo")
    assert all(each.pools["fp"].current == each.pools["fp"].max for each in (await state(server)).fighters.values())


async def test_odds_of_a_spell_go_by_target_and_power(server):
    await casting(server)
    before = await pool(server, "Bandit 1")
    odds = await server.do('/odds target:"Bandit 1" ability:explosive power:2', by=server.ann)
    assert odds.private and "Friend" in odds and "by power" in odds and "Lurker" not in odds
    assert await pool(server, "Bandit 1") == before
    await server.refuses('/odds target:"Bandit 1" power:2', "no use for power", by=server.ann)


async def test_the_gm_is_told_once_and_in_private_whom_a_players_area_caught(server):
    await casting(server)
    await server.do("/encounter set option:entered-dice value:all")
    await server.do('/use ability:Explosive target:"Bandit 1" power:3 dice:"9 3 18 18"', by=server.ann)
    await server.restart()
    assert "Lurker is caught by explosive fireball" in await server.do("/log")
    assert "caught by explosive fireball" in await server.do("/encounter status")
    told = await server.do("/next")
    assert told.private and "Lurker was caught by explosive fireball" in told
    assert not told.result.response.ephemeral
    assert "caught" not in await server.do("/encounter status")
    assert "caught" not in await server.do("/fighter damage name:Friend amount:1")
    await server.do("/log", "/encounter status", by=server.ann)
    assert not any(word in seen_by(server, server.ann) for word in ("Lurker", "caught"))
