"""A French table: who reads which language, what may be typed, and what Discord is told."""

import random
import re

import pytest

from bot.gateway.translator import Translator
from bot.views.kit.labels import LABEL
from rules.core.names import as_shown, match
from rules.core.settings import checked_value
from rules.core.words import languages, speaking
from rules.registry import SYSTEMS
from rules.sheets import forms
from rules.sheets.character import ready_made
from tests.cogs.kit import boxes, every_system, hero, newest_buttons, state, submit, use
from tests.languages import disguised, english_in  # noqa: F401
from tests.server import parts_of, text_of


def french(server, *people):
    """SimCord gives everyone an English locale."""
    ids = {person.id for person in people}
    server.bot.language_of = lambda interaction: "fr" if interaction.user.id in ids else "en"


async def duel(server):
    await server.do("/encounter start system:first-legends", "/npc add template:Wolf count:2")
    await server.do("/join character:Knight", by=server.ann)
    return await server.do("/next")


def public(server):
    return [text_of(message) for message in server.channel.history()]


async def test_everyone_sees_the_gms_language_and_each_reader_their_own(server):
    french(server, server.gm)
    await duel(server)
    attack = await server.do('/attack target:"Wolf 1"', by=server.ann)
    assert not attack.private and "Chevalier" in attack and "Loup 1" in attack and "épée" in attack.text.lower()
    await server.refuses("/attack target:nobody", "There is no fighter called", by=server.ann)
    refused = await server.ask("/attack target:nobody")
    assert refused.refused and "There is" not in refused and "Loup 2" in refused
    assert "sword" in await server.do("/log", by=server.ann)
    assert any(text.startswith("📜 Le combat") for text in public(server))


async def test_a_french_player_in_an_english_fight(server):
    french(server, server.ann)
    await duel(server)
    assert await server.offers("attack", "weapon", "ép", by=server.ann) == ["épée large"]
    assert "Wolf 1" in await server.offers("attack", "target", by=server.ann)
    assert "sword" in await server.do('/attack target:"Wolf 1" weapon:épée', by=server.ann)
    assert "épée" in await server.do("/log", by=server.ann)


async def test_a_secret_answer_is_in_its_readers_language(server):
    await server.do("/encounter start system:first-legends", "/encounter set option:language value:français")
    hidden = await server.do("/npc add template:Wolf hidden:true")
    assert hidden.private and "Loup" in hidden and "enemies" in hidden


async def test_changing_the_language_rewords_the_tracker_and_the_transcript(server):
    await duel(server)
    await server.do('/attack target:"Wolf 1"', by=server.ann)
    await server.do("/encounter set option:langue value:fr")
    assert any(text.startswith("📜 Le combat") for text in public(server))
    transcript = (await (await server.do("/encounter end")).file()).decode()
    assert "épée" in transcript and "sword" not in transcript and "Wolf 1" in transcript


async def test_what_is_typed_in_french_is_stored_in_english(server):
    french(server, server.gm)
    await server.do(
        "/encounter start system:first-legends distance:10",
        "/npc add template:Loup side:ennemis",
        '/fighter condition name:ennemis condition:"au dépourvu"',
        "/encounter place name:pont",
        '/encounter set option:timeout value:"2 jours et 12 heures"',
        "/fighter set name:Wolf field:armure value:2",
    )
    fight = await server.export()
    (wolf,) = fight["fighters"]
    assert (wolf["name"], wolf["side"], wolf["sheet"]["name"], wolf["sheet"]["armour"]) == (
        "Loup",
        "enemies",
        "Wolf",
        2,
    )
    assert list(wolf["conditions"]) == ["surprised"] and fight["places"][0]["name"] == "bridge"
    assert (fight["settings"]["timeout"], fight["settings"]["language"]) == ("60h", "fr")


@every_system
async def test_what_autocomplete_offers_in_french_is_accepted(server, system):
    french(server, server.gm)
    await server.do(f"/encounter start system:{system}", "/npc add template:Bandit")
    for template in (await server.offers("npc add", "template"))[:4]:
        await server.do("/npc add", template=template)
    for condition in await server.offers("fighter condition", "condition"):
        await server.do("/fighter condition name:Bandit", condition=condition)
        assert set((await server.fighter("Bandit"))["conditions"]) <= SYSTEMS[system].conditions.keys()
        await server.do("/undo")
    for option in await server.offers("encounter set", "option"):
        setting = SYSTEMS[system].settings[match(option, SYSTEMS[system].settings, "setting")]
        for value in setting.choices:
            with speaking("fr"):
                assert checked_value(setting, as_shown(setting.choices)[value]) == value


def _nodes(nodes):
    yield nodes
    for node in nodes:
        yield from _nodes(node.get("options", []))


def _length(node):
    """As Discord counts it, with the longest of each text's translations."""
    texts = [[node.get(key, ""), *node.get(f"{key}_localizations", {}).values()] for key in ("name", "description")]
    inner = [*node.get("options", ()), *node.get("choices", ())]
    return sum(max(map(len, each)) for each in texts) + len(str(node.get("value", ""))) + sum(map(_length, inner))


async def test_the_translated_commands_keep_to_discords_rules(server):
    tree = server.bot.tree
    commands = [await command.get_translated_payload(tree, Translator()) for command in tree.get_commands()]
    assert [command["name"] for command in commands if _length(command) > 8000] == []
    locales = {locale for command in commands for locale in command["name_localizations"]}
    assert len(locales) >= len(languages()) - 1 > 0
    for siblings in _nodes(commands):
        for locale in locales:
            names = [node["name_localizations"][locale] for node in siblings]
            assert len(set(names)) == len(names), names
            for node, name in zip(siblings, names, strict=True):
                assert re.fullmatch(r"[-_\w]{1,32}", name) and name == name.lower()
                assert name not in [other["name"] for other in siblings if other is not node]
                assert 1 <= len(node["description_localizations"][locale]) <= 100, node["description"]
                assert all(len(each["name_localizations"][locale]) <= 100 for each in node.get("choices", ()))


async def _tap_about(server, system, taps):
    """Every message of a fight that is set up and then tapped through at random."""
    people, chance = [server.gm, server.ann], random.Random(0)
    french(server, *people)
    await server.do(f"/encounter start system:{system} party:Zed distance:10", "/encounter place name:bridge")
    await server.do("/npc add template:Bandit count:3 defence:ask", "/npc add template:Wolf autopilot:true")
    for number, person in enumerate(people):
        await server.do(f"/join character:{hero(system, number)}", by=person)
    await server.do("/next")
    seen, menu = [], None
    for _ in range(taps):
        if (await state(server)).encounter.winner:
            break
        if menu is None:
            person = chance.choice([server.gm, *people])
        message = menu or newest_buttons(server)
        part = chance.choice([part for part in parts_of(message) if not part.get("disabled")])
        value = chance.choice(part["options"])["value"] if "options" in part else None
        answer = await use(person, message, part, value)
        menu = answer.message if answer.message and answer.private and parts_of(answer.message) else None
        if answer.message:
            seen.append((answer.text, parts_of(answer.message)))
    for line in ("/help", "/log", "/encounter status", "/fighter show name:Wolf", "/encounter end", "/party show"):
        await server.do(line)
    history = server.channel.history(viewer=server.gm)
    return seen + [(text_of(each), parts_of(each)) for each in history if not each.content.startswith("pinned")]


@every_system
@pytest.mark.usefixtures("disguised")
async def test_no_screen_shows_english(server, system):
    texts = []
    for text, parts in await _tap_about(server, system, 50):
        options = [option for part in parts for option in part.get("options", ())]
        texts += [*text.splitlines(), *(f"{each['label']} {each.get('description', '')}" for each in options)]
    assert english_in(texts, {"zed", "gm", "ann"}) == {}


@every_system
async def test_french_labels_fit_a_phone(server, system):
    labels = {part.get("label", "") for _, parts in await _tap_about(server, system, 30) for part in parts}
    assert len(labels) > 5 and [label for label in labels if len(label) > LABEL] == []


WITCH = b"""system = "heroic-combat"
name = "Witch"
st = 9
magery = 2
ammunition = { longbow = 12 }
items = { gold = 7 }
spells = { fireball = 14, hush = { level = 13, cost = 2 } }
weapons = [{ name = "longbow", skill = 12, damage = "1d imp", range = 100, follow-up = "venom" }]
abilities = [
    { name = "venom", damage = "1d6", ignores-armour = true },
    { name = "trip", cost = { fp = 2 }, condition = { name = "prone", rounds = 2 } },
    { name = "ward", condition = { name = "blessed", attack = 2 } },
]
"""


async def test_a_forms_last_boxes_are_in_french_and_read_back_as_the_same_sheet(server):
    french(server, server.gm)
    await server.do("/character import", file=("witch.toml", WITCH))
    before = await (await server.do("/character export")).file()
    form = await server.do("/character edit")
    shown = boxes(form)
    assert shown["more"].splitlines() == [
        "venom: dégâts=1d6, ignore-armure",
        "trip: coût=2 pf, état=à terre (rounds=2)",
        "ward: état=blessed (attaque=2)",
        "munitions: arc long=12",
        "objets: gold=7",
    ]
    assert shown["spells"].splitlines() == ["magie: 2", "boule de feu: 14", "hush: 13, coût=2"]
    assert shown["stat-block"].endswith("Effet-secondaire: longbow = venom")
    assert not (await submit(server.gm, form)).refused
    assert await (await server.do("/character export")).file() == before


async def test_the_french_examples_in_a_forms_boxes_can_be_typed_as_they_are(server):
    french(server, server.gm)
    form = await server.do("/character create system:heroic-combat")
    hints = {row["component"]["custom_id"]: row["component"]["placeholder"] for row in form.result.modal["components"]}
    block = boxes(form)["stat-block"].replace("Traits", "Longbow (12): 1d impaling, Acc 2, Range 100.\nTraits")
    assert "soin" in hints["more"] and "boule de feu" in hints["spells"]
    saved = await submit(server.gm, form, **hints | {"stat-block": block})
    assert not saved.refused and all(word in saved for word in ("Nouveau combattant", "potion", "corde", "chut"))


@every_system
def test_no_ready_made_fighters_form_falls_back_to_english(system):
    for character in ready_made(SYSTEMS[system]).values():
        with speaking("fr"):
            assert forms.form(character.system, character.sheet) == forms._filled(character.system, character.sheet)


@pytest.mark.parametrize("system, figure", [("first-legends", "skill = 15"), ("dawn-of-legends", 'base = "spatha"')])
async def test_a_follow_up_keeps_its_abilitys_name_in_a_french_form(server, system, figure):
    french(server, server.gm)
    pools = "strain = 4" if system == "first-legends" else ""
    adder = f"""system = "{system}"
name = "Adder"
{pools}
weapons = [{{ name = "fangs", {figure}, follow-up = "venom" }}]
abilities = [{{ name = "venom", damage = "1d6" }}]
"""
    await server.do("/character import", file=("adder.toml", adder.encode()))
    shown = boxes(await server.do("/character edit"))
    assert shown["weapons"].endswith("effet-secondaire=venom") and "venom: dégâts=1d6" in shown["more"]
