"""Who a member is, and that the party loses nothing of them."""

import pytest

from rules.engine.campaign import party as party_rules
from tests.cogs.campaign.test_party import KAY, KNIGHTS, elsewhere, names, wounded
from tests.cogs.kit import FIRST, GAWAIN, exported, pool, state, submit

BLOCK = b"Witch\nST 10; DX 11; IQ 12; HT 10.\nHP 10; Will 12; Per 12; FP 10.\nSpeed 5.25; Move 5; Dodge 8.\n"
WITCH = b"""system = "heroic-combat"
name = "Witch"
st = 9
dx = 11
ht = 10
[items]
gold = 7
[[abilities]]
name = "ward"
heal = "1"
"""


async def save(server, sheet, person=None):
    return await server.do("/character import", by=person or server.ann, file=("s.toml", sheet))


def with_strain(strain):
    return GAWAIN.replace(b"strain = 15", b"strain = %d" % strain)


async def test_an_npc_that_is_given_away_never_fetches_the_players_namesake(server):
    await save(server, with_strain(77))
    await server.do(f"{FIRST} party:Knights", "/npc add name:Gawain")
    await server.do("/fighter set name:Gawain field:owner", value=server.ann.mention)
    await server.do("/encounter end")
    await save(server, with_strain(78))
    assert "/7" not in await server.do("/party show")


async def test_a_new_character_with_a_members_former_name_is_another(server):
    await wounded(server)
    await submit(server.ann, await server.do("/character edit", by=server.ann), name="Gareth")
    await save(server, with_strain(4))
    await server.do(KNIGHTS)
    assert await names(server) == ["Gareth", "Kay"] and await pool(server, "Gareth") == 5


async def test_a_mistyped_maximum_shows_one_and_is_mended_with_what_has_healed(server):
    await wounded(server)
    await save(server, with_strain(4))
    assert "1/4" in await server.do("/party show")
    await server.do("/party heal name:Gawain amount:5", KNIGHTS, "/encounter end")
    await save(server, GAWAIN)
    assert "10/15" in await server.do("/party show")


async def test_of_the_gms_change_and_the_owners_save_the_later_wins(server):
    await wounded(server)
    await server.do(KNIGHTS)
    await save(server, with_strain(20))
    await server.do("/fighter set name:Gawain field:strain value:30", "/encounter end")
    assert "20/30" in await server.do("/party show")
    await server.do(KNIGHTS, "/fighter set name:Gawain field:strain value:40")
    await save(server, with_strain(20))
    assert "10/20" in await server.do("/encounter end", "/party show")


async def test_what_the_gm_gave_outlasts_a_save_and_a_save_outlasts_its_character(server):
    await wounded(server, "/fighter set name:Kay field:draught value:5", "/item give item:gold to:Kay count:9")
    await save(server, KAY.replace(b"strain = 15", b"strain = 20"), server.bob)
    await server.do("/character delete", by=server.bob)
    shown = await server.do("/party show")
    assert "draught 5" in shown and "gold 9" in shown and "10/20" in shown


async def test_a_member_whom_the_gm_played_is_kept_and_goes_back_to_their_player(server):
    await wounded(server, "/fighter set name:Kay field:owner value:gm", "/fighter damage name:Kay amount:1")
    await server.do(KNIGHTS)
    assert (await state(server)).fighters[2].owner == server.bob.id and await pool(server, "Kay") == 4


async def test_the_end_names_what_is_not_kept(server):
    await wounded(server)
    await server.do(KNIGHTS, "/fighter condition name:Kay condition:dazzled rounds:3")
    assert "as before this fight" in await server.do("/fighter remove name:Gawain")
    assert "does not keep this for Kay: dazzled" in await server.do("/encounter end")
    assert "does not count for Knights" in await server.do("/encounter start carry:true")
    assert "does not count for Knights" in await server.do("/encounter end")


async def test_a_newcomer_is_a_member_at_once_and_until_that_is_undone(server, monkeypatch):
    monkeypatch.setattr(party_rules, "MOST_MEMBERS", 1)
    await server.do(f"{FIRST} party:Knights", "/npc add template:Wolf")
    await server.do("/join character:Archer", by=server.ann)
    assert "Archer" in await server.do("/party show")
    await server.refuses("/fighter set name:Wolf field:owner", "at most 1", value=server.bob.mention)
    assert "Archer" not in await server.do("/undo", "/party show")
    assert "Archer" in await server.do("/redo", "/fighter remove name:Archer", "/encounter end", "/party show")


async def test_a_hidden_newcomer_is_not_shown_by_the_party(server):
    await wounded(server)
    await server.do(KNIGHTS, "/npc add template:Wolf hidden:true")
    await server.do("/fighter set name:Wolf field:owner", value=server.bob.mention)
    assert "Wolf" not in await server.do("/party show", by=server.ann)
    assert "Wolf" in await server.do("/encounter end", "/party show")


async def test_an_undo_brings_nobody_back_over_what_has_happened_to_them_since(server):
    await wounded(server)
    await server.do(KNIGHTS, "/fighter remove name:Kay", "/party heal name:Kay amount:2")
    await server.refuses("/undo", "has changed")
    assert "7/15" in await server.do("/join", by=server.bob)


async def test_an_imported_fight_is_its_partys_again_or_says_that_it_is_not(server):
    await wounded(server)
    await server.do(KNIGHTS, "/fighter damage name:Kay amount:1")
    file, first = ("fight.json", await exported(server)), server.channel
    elsewhere(server)
    assert "another open fight" in await server.do("/encounter import", file=file)
    assert "does not count" in await server.do("/encounter end")
    await server.do("/encounter end", channel=first)
    assert "does not count" in await server.do("/encounter import", file=file, by=server.ann)
    await server.do("/encounter end", by=server.ann)
    await server.do("/encounter import", file=file)
    await server.do("/fighter damage name:Kay amount:1", "/encounter end")
    await save(server, KAY.replace(b"strain = 15", b"strain = 20"), server.bob)
    assert "8/20" in await server.do("/party show")
    await server.do("/party delete", "/party create name:Knights system:first-legends")
    assert "does not count" in await server.do("/encounter import", file=file)


async def test_a_stat_block_takes_away_no_ability_or_item_but_a_sheet_does(server):
    await save(server, WITCH)
    assert "Kept from" in await server.do("/character import", by=server.ann, file=("witch.txt", BLOCK))
    shown = await server.do("/character show", by=server.ann)
    assert "ward" in shown and "gold" in shown
    await save(server, WITCH.partition(b"[items]")[0])
    assert "ward" not in await server.do("/character show", by=server.ann)


async def test_a_file_played_twice_makes_no_twins(server):
    await wounded(server)
    await server.do(KNIGHTS, "/npc add template:Wolf hidden:true")
    await server.do("/fighter set name:Wolf field:owner", value=server.bob.mention)
    file = ("fight.json", await exported(server))
    await server.do("/encounter end", "/party remove name:Kay")
    for _ in range(2):
        await server.do("/encounter import", file=file)
        await server.do("/encounter end")
    await server.do(KNIGHTS)
    assert await names(server) == ["Gawain", "Kay", "Wolf"]


async def test_the_end_names_the_allies_and_the_loot_that_are_left_behind(server):
    await wounded(server)
    await server.do(KNIGHTS, "/npc add name:Guide side:party", "/npc add template:Bandit count:3")
    await server.do("/npc add name:Spy hidden:true", "/item give item:map to:Spy", "/fighter damage name:Spy amount:50")
    await server.do("/item give item:gold to:Bandit* count:5", '/fighter damage name:"Bandit 1-2" amount:50')
    end = await server.do("/encounter end")
    assert "does not keep Guide" in end and "Left on the fallen: 10 × gold." in end and "map" not in end


async def test_a_player_whose_ready_made_member_is_out_is_not_told_that_they_have_none(server):
    await server.do(f"{FIRST} party:Knights")
    await server.do("/join character:Archer", by=server.ann)
    await server.do("/fighter remove name:Archer")
    offer = await server.do("/join", by=server.ann)
    assert offer.labels[0] == "Archer" and "no character" not in offer


async def exported_before_kay_left(server):
    await wounded(server)
    await server.do(KNIGHTS, "/fighter damage name:Kay amount:1")
    file = ("fight.json", await exported(server))
    await server.do("/encounter end", "/party remove name:Kay")
    return file


async def test_a_file_knows_a_member_who_has_left_and_joined_again(server):
    file = await exported_before_kay_left(server)
    for strain in (16, 17):
        await save(server, KAY.replace(b"strain = 15", b"strain = %d" % strain), server.bob)
        await server.press("Admit", on=await server.do("/join", by=server.bob))
        await server.do("/party remove name:Kay")
    await server.press("Admit", on=await server.do("/join", by=server.bob))
    await server.restart()
    await server.do("/encounter import", file=file)
    await server.do("/encounter end")
    await save(server, KAY.replace(b"strain = 15", b"strain = 20"), server.bob)
    await server.do(KNIGHTS)
    assert await names(server) == ["Gawain", "Kay"] and await pool(server, "Kay") == 9


async def test_a_member_whom_a_file_brings_back_cannot_join_as_their_own_twin(server):
    await server.do("/encounter import", file=await exported_before_kay_left(server))
    await server.do("/encounter end")
    await server.refuses("/join character:Kay companion:true", "in Knights already", by=server.bob)


async def test_a_file_does_not_take_a_players_next_character_for_the_one_who_left(server):
    file = await exported_before_kay_left(server)
    await server.do("/character delete", by=server.bob)
    await save(server, KAY, server.bob)
    await server.press("Admit", on=await server.do("/join", by=server.bob))
    await server.do("/encounter import", file=file)
    assert "15/15" in await server.do("/encounter end", "/party show")


@pytest.mark.parametrize("name", ["Archer", "Robin"])
async def test_a_file_knows_a_ready_made_member_who_has_left_and_joined_again(server, name):
    await server.do(f"{FIRST} party:Knights")
    await server.do("/join character:Archer", by=server.ann)
    file = ("fight.json", await exported(server))
    await server.do("/encounter end", "/party remove name:Archer")
    await server.press("Admit", on=await server.do("/join character:Archer", by=server.ann))
    await server.do(f"/fighter set name:Archer field:name value:{name}")
    assert "does not count" not in await server.do("/encounter import", file=file)
    await server.do("/encounter end", KNIGHTS)
    assert await names(server) == ["Archer"]


async def test_a_file_does_not_take_a_like_companion_for_the_ready_made_member_who_left(server):
    await server.do(f"{FIRST} party:Knights")
    await server.do("/join character:Archer", by=server.ann)
    await server.press("Admit", on=await server.do("/join character:Archer companion:true", by=server.ann))
    await server.do('/fighter remove name:"Archer 2"', "/fighter damage name:Archer amount:3")
    file = ("fight.json", await exported(server))
    await server.do("/encounter end", "/party remove name:Archer")
    assert "does not count" in await server.do("/encounter import", file=file)


async def test_a_file_knows_a_member_whose_joining_was_undone_and_who_joined_again(server):
    await save(server, KAY, server.bob)
    await server.do(f"{FIRST} party:Knights")
    await server.do("/join", by=server.bob)
    file = ("fight.json", await exported(server))
    await server.do("/undo")
    await save(server, KAY.replace(b"strain = 15", b"strain = 20"), server.bob)
    await server.do("/join", by=server.bob)
    await server.do("/encounter end")
    assert "does not count" not in await server.do("/encounter import", file=file)
    await server.do("/encounter end", KNIGHTS)
    assert await names(server) == ["Kay"]


async def test_forget_reaches_what_a_party_remembers_of_a_member_who_left(server):
    await exported_before_kay_left(server)
    rows = server.bot.referee.parties.rows
    assert await rows.naming(server.bob.id)
    await server.press("Erase", server.bob, await server.do("/forget", by=server.bob))
    assert not await rows.naming(server.bob.id)
