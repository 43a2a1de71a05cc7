"""Random commands for the property tests: those that the rules offer, and a GM's meddling."""

from rules.analysis import choices
from rules.core.state import PASS
from rules.engine import commands as c
from rules.engine import legality
from rules.sheets.character import ready_made
from tests.table import Table

SIDES = ("party", "enemies", "wolves")
ORDERS = ("ask", "ask", "auto", "parry", "dodge", "feint", "none")


def recruit(system, chance, side=None):
    character = chance.choice(list(ready_made(system).values()))
    return c.AddNpc(
        character,
        side=side or chance.choice(SIDES),
        defence=chance.choice(ORDERS),
        autopilot=chance.random() < 0.15,
        hidden=chance.random() < 0.1,
    )


def random_setting(system, chance):
    setting = chance.choice([each for each in system.book.settings if each.choices])
    return c.SetOption(setting.name, chance.choice(setting.choices))


def random_table(key, chance):
    table = Table(key, distance=chance.choice([0, 0, 5, 20]), seed=chance.random())
    table.do(*(random_setting(table.system, chance) for _ in range(5)))
    table.do(*(recruit(table.system, chance, side) for side in (*SIDES[:2], *SIDES[:2], None)))
    return table.do(c.Surprise("party")) if chance.random() < 0.2 else table


def sure_command(fight, chance):
    """A command that the rules offer now, and so must accept. None if the fight is decided."""
    encounter = fight.encounter
    if encounter.pending:
        pending = chance.choice(encounter.pending)
        return c.Play(chance.choice(fight.system.defences(fight, pending)).intent)
    step = legality.step(fight)
    if not step.waiting or chance.random() < 0.05:
        return c.Next() if encounter.in_round or len(fight.standing_sides()) > 1 else None
    fighter = chance.choice(step.waiting)
    intents = [PASS, *step.choices, *choices.others(fight, fighter, True), *choices.others(fight, fighter, False)]
    if (attacks := choices.attacks(fight, fighter)) and chance.random() < 0.7:
        attack = chance.choice(attacks)
        intents = [attack, *choices.attacks_on(fight, fighter, fight.fighters[attack.target])]
    return c.Play(chance.choice(intents), fighter=fighter.id)


def meddling(fight, chance):
    """Something that a GM might do at any moment. It may be refused."""
    system = fight.system
    if not fight.fighters:
        return recruit(system, chance)
    name, pool = chance.choice(list(fight.fighters.values())).name, chance.choice(system.pools)
    condition = chance.choice([*(each.name for each in system.book.conditions), "blessed"])
    return chance.choice(
        [
            recruit(system, chance),
            random_setting(system, chance),
            c.Remove(name),
            c.Reveal(name),
            c.ChangePool(name, chance.randint(1, 30), pool),
            c.ChangePool(name, chance.randint(1, 30), pool, heal=True),
            c.GiveCondition(name, condition, chance.choice([None, 1, 2])),
            c.ClearCondition(name, condition),
            c.SetField(name, "side", chance.choice(SIDES)),
            c.SetField(name, "position", str(chance.randint(-5, 25))),
            c.GiveOrders(name, chance.choice(ORDERS), chance.random() < 0.3),
            c.ResolveAll(),
            c.TimeOut(),
            c.Next(),
        ]
    )
