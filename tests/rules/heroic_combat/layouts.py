"""Made-up fighters, one in each layout in which stat blocks are published."""

DUNGEON = """Kobold Sapper
Sappers dig under whatever they are told to guard. An old one
has ST 14, though few live so long.
ST: 9 HP: 10 Speed: 5.75
DX: 12 Will: 9 Move: 4
IQ: 8 Per: 11
HT: 11 FP: 12 SM: -1
Dodge: 8 Parry/Block: 9 DR: 2
Bite (12): 1d-3 cutting. Reach C.
Crossbow (13): 1d+2(2) piercing + follow-up 1d toxic (HT to resist). Ranged, with Acc 4, 1/2D 180, Max 225, Shots 1(4).
Shield Bash (11): 1d-2 crushing. Reach 1.
Weapon (13): Pick (1d impaling), long knife (1d-2 cutting or 1d-3 impaling), etc. Reach 1.
Traits: Dark Vision; Hard to Kill 2; Injury Tolerance (No Blood; Unliving); Lifting ST 2; Vulnerability (Silver).
Skills: Axe/Mace-13; Fast-Draw (Knife)-12; Shield-11; Traps/TL3-14.
Class: Mundane.
Notes: Carries a small shield (DB 1). A foreman would have ST 11, DX 13, HP 12, and DR 4."""

BASIC_SET = """Moss Bear
ST 18; DX 11; IQ 4; HT 13.
Will 11; Per 10; Speed 6; Dodge 9; Move 5.
SM +1 (2 hexes); 700 lbs.
Traits: Blunt Claws; DR 2 (Tough Skin); DR 3 (Limited, Fire); Enhanced Move 1 (Speed 10); Sharp Teeth; Wild Animal.
Skills: Brawling-13; Tracking-11."""

CHARACTER = """Oda of the Ferry (75 points)
Age 41; 5'7", 150 lbs.; grey-eyed and short of temper.
Attributes: ST 12 [20]; DX 12 [40]; IQ 11 [20]; HT 11 [10].
Secondary Characteristics: Damage 1d-1/1d+2; BL 29 lbs.; HP 13 [2]; Will 12 [5]; Per 11 [0]; FP 11 [0].
Basic Speed 5.75 [0]; Basic Move 5 [0]; Dodge 8.
Advantages: Hard to Subdue 1 [2]; Unfazeable [15].
Skills: Boating/TL3 (Unpowered) (A) DX+1 [4]-13; Knife (E) DX [1]-12; Staff (A) DX+2 [8]-14.
Equipment: Leather Jacket (DR 1, torso); Quarterstaff (Reach 1, 2, sw+2 cr); Small Knife (Reach C, 1d-2 imp)."""

THIRD_EDITION = """Reed Lizard
ST: 14-18 Speed/Dodge: 8/6 Size: 2
DX: 13 PD/DR: 1/2 Wt: 200-300 lbs.
IQ: 3 Damage: 1d+1 cut
HT: 12/15 Reach: C, 1 Habitat: S"""

BLOG = """Friday, 3 May 2019

Monster: Glass Moth

Attribute Modifiers: ST-3 [-30]; DX+3 [60].
Secondary Characteristic Modifiers: SM-2; Basic Move -5 [-25].
Advantages: Injury Tolerance (Homogenous) [40].

Typical Stats
ST:
7 (KYOS: 6)
HP:
9
Speed:
6
DX:
13
Move:
0 ground, 12 air
SM
-2
Dodge:
9
DR:
2* on torso (1 vs crushing)
Razor Wings (13): swing 1d-2 cutting (KYOS: 1d-3 cutting), Reach C-1; or thrust 1d-3 impaling, Reach C.
Creature Type: Construct."""

MARKDOWN = """## Dock Guard

| ST | DX | IQ | HT | HP |
|----|----|----|----|----|
| 12 | 11 | 10 | 11 | 13 |

**Dodge:** 8 **Move:** 5 **DR:** 1 (limbs), 3 (torso)

| Weapon | Skill | Damage | Reach | Range |
|---|---|---|---|---|
| Boathook | 13 | 1d+2 imp | 1, 2 | - |
| Sling | 11 | 1d+2 pi | - | 72/120 |"""

ALL = {
    "dungeon": DUNGEON,
    "basic set": BASIC_SET,
    "character": CHARACTER,
    "third edition": THIRD_EDITION,
    "blog": BLOG,
    "markdown": MARKDOWN,
}
