"""French as it is typed, against the real catalogue."""

import pytest
from msgspec.structs import replace

from rules.analysis import series, topics
from rules.core.names import as_shown, match
from rules.core.settings import seconds
from rules.core.words import speaking, worded
from rules.engine.commands import AddNpc
from rules.engine.sheet_files import read_file
from rules.registry import SYSTEMS
from rules.sheets import bestiary
from rules.sheets.character import from_document, ready_made, to_document
from rules.sheets.forms import form, read_form
from tests.table import Table

every_system = pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)


@pytest.fixture(autouse=True)
def french():
    with speaking("fr"):
        yield


@pytest.mark.parametrize(
    ("typed", "minutes"),
    [("3 jours", 4320), ("une semaine", 10080), ("1j 12h", 2160), ("1h30", 90), ("2 heures et 5 minutes", 125)],
)
def test_times(typed, minutes):
    assert seconds(typed) == 60 * minutes


def test_english_wins_where_a_word_is_in_both():
    assert match("hache", ["axe", "dagger"], "weapon") == "axe"
    assert match("hache", ["axe", "hache"], "weapon") == "hache"
    assert as_shown(["axe", "hache", "dagger"]) == {"axe": "axe", "hache": "hache", "dagger": "dague"}


def test_a_sheet_in_french_is_the_english_one():
    french = 'nom = "Kay"\nphysique = 12\nfatigue = 30\narmure = 2\narmes = ["épée large", "écu"]\n'
    english = 'name = "Kay"\nphysical = 12\nstrain = 30\narmour = 2\nweapons = ["broadsword", "knight shield"]\n'
    system = 'system = "first-legends"\n'
    sheets = [
        read_file(f"{system}{text}".encode(), "kay.toml").sheet
        for text in (f'{french}["compétences"]\n"épées" = 13', f"{english}[skills]\nsword = 13")
    ]
    assert sheets[0] == sheets[1]


@every_system
def test_a_form_reads_back(system):
    def read_back(sheet):
        return read_form(
            system, {box.key: box.text or "Kay" * (box.key == "name") for box in form(system, sheet)}
        ).sheet

    for sheet in (None, *(character.sheet for character in ready_made(system).values())):
        with speaking("en"):
            expected = read_back(sheet)
        if expected.name == "New Fighter":
            expected = replace(expected, name="Nouveau combattant")
        assert read_back(sheet) == expected


def test_a_form_shows_french_names():
    system = SYSTEMS["first-legends"]
    text = "\n".join(box.text for box in form(system, ready_made(system)["Knight"].sheet))
    assert "armure: " in text and "épée large" in text and "sword" not in text


@every_system
def test_every_topic_and_fighter_is_found_by_its_french_name(system):
    for topic in topics.topics_of(system):
        found = topics.search([system], as_shown(topics.names([system])).get(topic.name, topic.name))
        assert topic.name in [*(each.name for _, each in found.shown), *found.related]
    names = [*ready_made(system), *bestiary.names(system)]
    assert [match(worded(name), names, "template") for name in names] == names


def test_a_ready_made_fighter_answers_to_both_names_and_a_namesake_to_their_own():
    table = Table("first-legends").add("Knight", side="party").add("Wolf", count=3)
    for name in ("Wolf*", "Wolf 1-3", "wolf 1, 2, Loup 3", "ennemis"):
        table.do(f'/fighter damage name:"{name}" amount:1')
    assert [each.pools["strain"].current for each in table.fight.fighters.values()][1:] == [6, 6, 6]
    assert series.planned(table.fight, "Wolf").kind == "Loup"
    own = to_document(table.system, ready_made(table.system)["Bear"].sheet) | {"strain": 99}
    table.do(AddNpc(from_document(table.system, own)))
    assert [each.name for each in table.fight.fighters.values()][-2:] == ["Loup 3", "Bear"]


@pytest.mark.parametrize(
    ("skill", "shown"), [("dagger", "armes de poing"), ("spear", "lances"), ("axe", "haches"), ("mace", "masses")]
)
def test_a_skill_is_not_shown_as_the_weapon_of_its_english_name(skill, shown):
    system = SYSTEMS["first-legends"]
    document = to_document(system, ready_made(system)["Knight"].sheet) | {"skills": {skill: 11}, "weapons": [skill]}
    sheet = from_document(system, document).sheet
    assert worded(dict(system.figures(sheet))["Skills"]).startswith(f"{shown} 11")
    assert worded(sheet.arms[0].skill_term[0]) == f"compétence {shown}"
    assert worded(system.checks.skill(sheet, shown, "Kay").name) == shown


def test_a_refusal_names_an_option_as_discord_shows_it():
    table = Table("heroic-combat").add("Knight", side="party").add("Wolf").do("/next")
    table.refuses("/attack fighter:Chevalier target:Loup maneuver:charge", "l'option manœuvre")
