"""Small fighters, and a round brought to the point at which the party acts."""

from rules.engine.sheet_files import read_text
from tests.table import Table

SWORD = {"name": "Sword", "skill": 12, "damage": "1d+2 cut"}
BOW = {"name": "Bow", "skill": 12, "damage": "1d imp", "range": 600, "acc": 2}

SWORDSMAN = """Swordsman
ST 12\u00a0\u00a0 HP 12\u00a0\u00a0\u00a0 SM+0
DX 11\u00a0 BS 5.5\u00a0\u00a0 Dodge 9
HT 11\u00a0 FP 11
Move 3
DR 4 (torso; plate)
Medium shield (DB 2) - Shield (14)
Thrusting Broadsword swing (14): swing 1d+2 cutting, Reach 1.
Thrusting Broadsword thrust (14): thrust 1d+1 impaling, Reach 1.
"""
CAPTAIN = """Bandit Captain
ST 13  HP 13  SM+0
DX 12  BS 6  Dodge 10
HT 11  FP 11
Move 6
DR 3*, -2 vs. crushing (torso; mail)
Thrusting Broadsword swing (14): swing 1d+2 cutting, Reach 1.
Thrusting Broadsword thrust (14): thrust 1d+2 impaling, Reach 1.
Short Bow (13): thrust 1d impaling, Acc 1, Range 195/300, RoF 1, Shots 1(2), Bulk -6.
"""


def fighter(name, **figures):
    usual = {"st": 10, "dx": 10, "ht": 10, "hp": 12, "fp": 12, "basic_speed": 5, "dodge": 8, "move": 5}
    return {"name": name, **usual, "weapons": [SWORD], **figures}


def hitting(damage, **more):
    return {"weapons": [{**SWORD, "damage": damage, **more}]}


def facing(ann=None, orc=None, distance=0, **settings):
    """Ann of the party and an Orc, before round 1."""
    table = Table("heroic-combat", distance=distance, **settings)
    return table.add(fighter("Ann", **ann or {}), side="party").add(fighter("Orc", **orc or {}))


def begun(ann=None, orc=None, distance=0, **settings):
    """Both are Neutral, and it is Ann's turn."""
    return facing(ann, orc, distance, **settings).do('/next dice:"6 1"', "/next")


def duellists(**settings):
    table = Table("heroic-combat", distance=15, **settings)
    return table.add(read_text(SWORDSMAN), side="party").add(read_text(CAPTAIN))
