"""An ability going off: its check, its attack, each target's resistance, and what it then does to them."""

from collections.abc import Mapping, Sequence

from rules.core import amounts, areas, checks, conditions, first_aid, harm, modifiers
from rules.core.checks import Attempt
from rules.core.effects import Ability
from rules.core.events import Working, total
from rules.core.fight import AnyFight
from rules.core.refusal import Refusal
from rules.core.state import AnyFighter
from rules.core.words import N_


def pool_of(fight: AnyFight, ability: Ability) -> str:
    return ability.pool or fight.system.pools[0]


def pay(fight: AnyFight, user: AnyFighter, cost: Mapping[str, int]) -> None:
    for pool, points in cost.items():
        fight.change_pool(user, pool, -points)
        fight.system.settle(fight, user, pool, -points)


def take_effect(fight: AnyFight, user: AnyFighter, ability: Ability, targets: Sequence[AnyFighter]) -> None:
    """The ability is at its chosen power, and what is owed first has been paid."""
    if ability is first_aid.ABILITY:
        targets[0].tended = True  # whether or not it works
    casting, attempt = fight.system.casting, _attempt(fight, user, ability, targets)
    if attempt:
        pay(fight, user, casting.owed_after(ability, attempt.verdict))
    if attempt and not attempt.verdict.succeeds:
        fight.did(user, "fizzles", thing=ability.name)
        return
    is_attack = casting.is_attack(ability)
    hits = not is_attack or casting.strike(fight, user, ability, targets[0])
    if hits:
        _Effects(fight, user, ability, targets).apply(areas.caught(fight, ability, targets), attempt)
    if is_attack:
        fight.close_attack("hit" if hits else "miss")


def follow(fight: AnyFight, user: AnyFighter, ability: Ability, target: AnyFighter) -> None:
    """A follow-up, past armour. What comes of its damage to the first pool is left to the attack that it follows."""
    attempt = _attempt(fight, user, ability, [target])
    if attempt and not attempt.verdict.succeeds:
        fight.did(user, "fizzles", thing=ability.name)
        return
    _Effects(fight, user, ability, [target], following=True).apply([target], attempt)


def _attempt(fight: AnyFight, user: AnyFighter, ability: Ability, targets: Sequence[AnyFighter]) -> Attempt | None:
    check = fight.system.casting.check(fight, user, ability, targets)
    return checks.attempt(fight, fight.ref(user), check) if check else None


class _Effects:
    """One roll of damage and one of healing serve all who are caught."""

    def __init__(
        self, fight: AnyFight, user: AnyFighter, ability: Ability, aimed: Sequence[AnyFighter], following: bool = False
    ) -> None:
        self._fight, self._user, self._ability, self._following = fight, user, ability, following
        self._aimed = {target.id for target in aimed}
        self._pool = pool_of(fight, ability)

    def apply(self, caught: Sequence[AnyFighter], attempt: Attempt | None) -> None:
        fight, ability, who = self._fight, self._ability, self._fight.ref(self._user)
        for target in caught:
            if target.hidden and target.id not in self._aimed:
                fight.did(target, "caught", thing=ability.name)
                fight.encounter.caught = {**fight.encounter.caught, target.id: ability.name}
        resisting = {target.id for target in caught if self._resists(target, attempt)}
        affected = [target for target in caught if target.id not in resisting]
        hurt = caught if ability.halved else affected
        # Dice that only the hidden are left to take would tell of them.
        if hurt and all(target.hidden for target in hurt):
            who = fight.ref(hurt[0])
        if not ability.has_effect and (affected or not caught):
            fight.did(self._user, "for-the-gm", thing=ability.name)
            fight.call_gm()
        if ability.damage and hurt:
            rolled = amounts.roll(fight, ability.damage, N_("damage roll"), who)
            for target in hurt:
                self._hurt(target, rolled, halved=target.id in resisting)
        if ability is first_aid.ABILITY:
            self._heal(affected[0], first_aid.healing(fight, self._user))
        elif ability.heal and affected:
            rolled = amounts.roll(fight, ability.heal, N_("healing"), who)
            for target in affected:
                self._heal(target, rolled)
        for target in affected:
            self._lift(target)
            self._bestow(target)
        if ability.sustained:
            fight.end_unsustained()

    def _resists(self, target: AnyFighter, attempt: Attempt | None) -> bool:
        fight = self._fight
        if target is self._user and not self._ability.has_effect:
            return False  # with no target named, it may be meant for anything
        check = fight.system.casting.resistance(fight, self._ability, target)
        if check is None or not checks.resists(fight, fight.ref(target), check, attempt):
            return False
        fight.did(target, "resists", thing=self._ability.name)
        return True

    def _hurt(self, target: AnyFighter, rolled: int, halved: bool) -> None:
        fight, ability, casting = self._fight, self._ability, self._fight.system.casting
        bonus = casting.bonus(fight, self._user, ability)
        steps: Working = (("=", "", rolled), *modifiers.added(bonus))
        rolled = max(0, rolled + total(bonus))
        if target.id not in self._aimed and casting.splash(ability) > 1:
            rolled //= casting.splash(ability)
            steps += (("=", N_("splash"), rolled),)
        if halved:
            rolled //= 2
            steps += (("=", N_("half"), rolled),)
        past_armour = ability.ignores_armour or self._following
        lost = harm.tell(fight, target, ability.damage, rolled, past_armour, steps, self._pool)
        if not lost:
            fight.change_pool(target, self._pool, 0)  # every hit tells what is left
        elif self._pool != fight.system.pools[0]:
            pay(fight, target, {self._pool: lost})
        elif self._following:
            fight.change_pool(target, self._pool, -lost)
        else:
            fight.system.injure(fight, target, lost)

    def _heal(self, target: AnyFighter, amount: int) -> None:
        fight, pool = self._fight, self._pool
        before = target.pools[pool].current
        fight.change_pool(target, pool, amount)
        healed = target.pools[pool].current - before
        if healed and pool == fight.system.pools[0]:
            fight.system.mend(fight, target, healed)
        elif healed:
            fight.system.settle(fight, target, pool, healed)

    def _lift(self, target: AnyFighter) -> None:
        for name in conditions.held_among(target, self._ability.ends):
            self._fight.relieve(target, name)
            self._fight.system.condition_changed(self._fight, target, name, False)

    def _bestow(self, target: AnyFighter) -> None:
        fight, ability, condition = self._fight, self._ability, self._ability.condition
        if condition is None:
            return
        try:
            rounds = fight.system.casting.rounds(fight, ability, target)
            conditions.give(fight, target, condition.name, rounds, condition.effect)
        except Refusal:
            # There was room when the use was planned, but a spell goes off later, and damage can add a condition.
            fight.did(target, "no-room", thing=condition.name)
            return
        if ability.sustained:
            kept_up = dict.fromkeys(conditions.held_among(target, [condition.name]), self._user.id)
            target.sustained = {**target.sustained, **kept_up}
