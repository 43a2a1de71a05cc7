"""Recovery between fights."""

from rules.core.recovery import DAY, HOUR, recover
from rules.dawn_of_legends.state import Fight, Fighter


def rest(fight: Fight, fighter: Fighter, minutes: int) -> None:
    """An hour restores all Stun, and each full day REC Hits."""
    recover(fight, fighter, "hits", minutes // DAY * fighter.sheet.recovery)
    if minutes >= HOUR:
        stun = fighter.pools["stun"]
        recover(fight, fighter, "stun", stun.max - stun.current)
        fight.relieve(fighter, "unconscious")
