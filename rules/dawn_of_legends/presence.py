"""The Presence Attack."""

from rules.core.events import Rolled
from rules.dawn_of_legends import damage
from rules.dawn_of_legends.state import Fight, Fighter
from rules.dawn_of_legends.tables import COWS, ROUTS


def attack(fight: Fight, fighter: Fighter, extra_dice: int = 0) -> None:
    fight.reveal(fighter)
    roll = fight.dice.roll(max(1, fighter.sheet.stats.pre + extra_dice), 6, "the Presence Attack")
    fight.emit(Rolled(fight.ref(fighter), "Presence Attack", roll))
    for enemy in fight.all_standing():
        if enemy.side != fighter.side:
            _daunt(fight, enemy, roll.total)


def _daunt(fight: Fight, enemy: Fighter, rolled: int) -> None:
    resistance = enemy.sheet.resistance
    margin = rolled - resistance
    deed = "unmoved" if margin < 0 else "daunted" if margin < COWS else "cowed" if margin < ROUTS else "routed"
    fight.did(enemy, deed, amount=resistance)
    if margin >= ROUTS:
        fight.afflict(enemy, "fled")
        damage.go_limp(fight, enemy)
    elif margin >= 0:
        enemy.stance.cowed |= margin >= COWS
        # It lasts to the close of the next round, unless the GM has given it for longer.
        left = enemy.conditions.get("shaken", 0)
        if left is not None and left < 2:
            fight.afflict(enemy, "shaken", 2)
