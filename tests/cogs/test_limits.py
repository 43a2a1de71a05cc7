"""Passado's limits, each refused with its figure, and Discord's, which SimCord enforces."""

from rules.core.limits import MEGABYTE
from tests.cogs.kit import FIRST, GAWAIN, every_system, hero, kinds, tap

HOSTILE = ["@everyone <@&1> ||**__~~`[a](b)#>_*\\", "😀" * 37, "*" * 36 + "_"]


async def test_each_limit_is_refused_with_its_figure(server):
    long = "n" * 41
    await server.refuses(f"{FIRST} name:{long}", "40")
    await server.refuses("/encounter import", "8 MB", file=("fight.json", b" " * (8 * MEGABYTE + 1)))
    await server.refuses("/character import", "2 MB", file=("g.toml", b" " * (2 * MEGABYTE + 1)))
    await server.refuses("/character import", "40", file=("g.toml", GAWAIN.replace(b"Gawain", long.encode())))
    await server.refuses("/roll expression:500d6+501d6", "1,000")
    await server.do(FIRST, f"/npc add template:Bear name:{long[1:]}")
    await server.do("/npc add count:98", file=("g.toml", GAWAIN.ljust(2 * MEGABYTE)))
    for line in ("/npc add template:Bear name:", "/npc add template:Bear side:", "/npc save name:nnn template:"):
        await server.refuses(line + long, "40")
    await server.refuses(f"/npc add template:Bear name:{long[1:]}", "40")
    await server.refuses(f"/fighter set name:nnn field:name value:{long}", "40")
    await server.refuses(f"/fighter condition name:nnn condition:{'c' * 101}", "100")
    await server.refuses("/npc add template:Bear count:2", "100")
    await server.do("/join character:Knight", by=server.ann)
    await server.refuses("/join character:Knight", "100", by=server.bob)
    await server.refuses("/simulate runs:20001", "20,000")
    await server.refuses("/next", "1,000", dice="1 " * 1001)


@every_system
async def test_a_hundred_hostile_names_fit_every_answer(server, system):
    answers = [await server.do(f"/encounter start system:{system}", name=HOSTILE[0])]
    for name in HOSTILE:
        answers.append(await server.do("/npc add template:Bandit count:33 defence:ask", name=name, side=name))
    await server.do(f"/join character:{hero(system)}", by=server.ann)
    for line in (
        f"/fighter condition name:* condition:{'_' * 100}",
        "/fighter damage name:* amount:1",
        "/next",
        "/fighter show name:*",
        "/help",
        "/encounter status",
        f"/attack target:{hero(system)}",
        f"/attack fighter:* target:{hero(system)}",
        "/undo",
        "/redo",
        "/undo",
        "/orders fighter:* autopilot:true defence:auto",
        "/next",
        "/log",
    ):
        answers.append(answer := await server.ask(line))
        # Attack goes last: it takes the place of a private message's buttons.
        for kind in [kind for kind in ("page", "log", "working", "attack") if kind in kinds(answer)]:
            answers.append(await tap(server, kind, answer, number=-1 if line != "/log" else 0))
    await server.do("/encounter export", "/encounter end")
    assert not [answer for answer in answers if "Reference" in answer]
    assert not [message for message in server.channel.history() if message.mention_everyone]


async def test_the_longest_text_that_discord_sends_gets_an_answer(server):
    await server.do(FIRST, "/npc add template:Bear", "/join character:Knight", "/next")
    text = "*_😀" * 2000
    for line, option in (
        ("/attack", "target"),
        ("/attack target:Bear", "weapon"),
        ("/attack target:Bear", "dice"),
        ("/act", "action"),
        ("/rules", "topic"),
        ("/roll", "expression"),
        ("/join", "character"),
        ("/fighter set name:Bear value:1", "field"),
        ("/fighter set name:Bear field:strain", "value"),
        ("/encounter set option:timeout", "value"),
    ):
        answer = await server.ask(line, **{option: text})
        assert answer.refused and "Reference" not in answer and len(answer.text) < 700
