async def test_an_attack_waits_for_its_parry_through_a_restart(server):
    await server.do("/encounter start system:first-legends", "/npc add template:Highwayman defence:ask")
    await server.do("/join character:Knight", by=server.ann)
    await server.do("/next")
    attack = await server.do('/attack fighter:Knight target:Highwayman dice:"8 2"')
    assert attack.labels == [
        "Parry (axe) · 40%",
        "Parry (dagger) · 35%",
        "Feint · 25%",
        "Dodge · 50%",
        "Take",
        "Resolve all",
    ]
    await server.restart()
    parry = await server.press("Parry")
    assert "Attack 17 = sword 14 + broadsword 3" in parry
    assert "Damage 2 = margin 9 − parry 6 − armour 1" in parry
    assert "13/15" in await server.tracker()
    assert (await server.fighter("Highwayman"))["pools"] == {"strain": {"current": 13, "max": 15}}
