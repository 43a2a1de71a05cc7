"""What the games' rules for rest share. Time is counted in minutes."""

from rules.core.fight import AnyFight
from rules.core.state import AnyFighter

HOUR = 60
DAY = 24 * HOUR


def recover(fight: AnyFight, fighter: AnyFighter, pool: str, amount: int) -> None:
    """Restores up to that much of a pool, with what follows from it. Nothing is told if nothing is restored."""
    amount = min(amount, fighter.pools[pool].max - fighter.pools[pool].current)
    if amount > 0:
        fight.change_pool(fighter, pool, amount)
        fight.system.settle(fight, fighter, pool, amount)
