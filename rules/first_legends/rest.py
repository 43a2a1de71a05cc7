"""Recovery between fights."""

import math

from rules.core.recovery import DAY, recover
from rules.first_legends.state import Fight, Fighter


def rest(fight: Fight, fighter: Fighter, minutes: int) -> None:
    """Each full day restores a fifth of the maximum strain, rounded up. A coma ends above 0."""
    strain = fighter.pools["strain"]
    recover(fight, fighter, "strain", minutes // DAY * math.ceil(strain.max / 5))
    if fighter.pools["strain"].current > 0:
        fight.relieve(fighter, "coma")
