"""What the views' tests share."""

from bot.fights.record import Outcome, Record
from bot.fights.turn_state import TurnState, moved_on
from bot.views.kit.message import Menu
from bot.views.kit.text import unmarked
from bot.views.narration.answer import answer
from tests.table import GM, Table

BRENNA = {
    "name": "Brenna",
    "talents": {"sword mastery": 1},
    "weapons": [{"name": "Frost Spatha", "base": "spatha", "quality": "superior", "extra-dice": 1}],
    "stats": {"str": 5, "ref": 5, "pre": 2},
    "skills": {"swords": 8},
}
SOLDIER = {"name": "Soldier", "armour": "chain", "stats": {"body": 4}, "skills": {"melee evade": 4}}
HEROES = {"first-legends": "Knight", "dawn-of-legends": "Swordmaster", "heroic-combat": "Knight"}


def record_of(table):
    state, called = moved_on(TurnState(), table.fight, 1, 0, None, False)
    return Record(1, 1, 1, table.encounter, state), called


def told(table, kind="action", caller=GM):
    record, called = record_of(table)
    return answer(Outcome(kind, record, table.events, called, table.fight), caller.id)


def undone(table, action):
    before = table.encounter
    table.do(action).encounter = before
    return told(table, "undo")


def lines(embed):
    return unmarked(f"{embed.title}\n{embed.text}").replace("\u00a0", " ").strip().splitlines()


def read(message):
    return "\n".join(line for embed in message.embeds for line in [*lines(embed), embed.footer] if line)


def labels(message):
    return [each.label for row in message.rows for each in (row.choices if isinstance(row, Menu) else row)]


def duel(defence="none", **settings):
    table = Table("first-legends", **settings).add("Knight", side="party").add("Highwayman", defence=defence)
    return table.do("/next")


def battle(key, seed=0, heroes=4, bandits=9, **settings):
    """Everyone is on autopilot, and the fight has not begun."""
    table = Table(key, 8, seed, **settings).add(HEROES[key], "auto", count=heroes, side="party", autopilot=True)
    return table.add("Bandit", "auto", count=bandits, autopilot=True)
