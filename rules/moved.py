"""The table of moved names, and the import hook that keeps each old one working."""

import importlib
import sys
from collections.abc import Sequence
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from types import ModuleType
from typing import Any

# A released module, and where it is now. As "module:name", one name that went elsewhere or is called otherwise.
MOVED = {
    "bot.cli": "bot.app.cli",
    "bot.client": "bot.app.client",
    "bot.desk": "bot.gateway.dispatcher",
    "bot.marks": "bot.fights.turn_state",
    "bot.practice": "bot.app.practice",
    "bot.process": "bot.app.process",
    "bot.referee": "bot.fights.referee",
    "bot.reply": "bot.gateway.reply",
    "bot.settings": "bot.app.settings",
    "bot.simulations": "bot.simulation.pool",
    "bot.storage.journal": "bot.fights.journal",
    "bot.storage.patches": "bot.fights.patches",
    "bot.terminal": "bot.app.terminal",
    "bot.timeouts": "bot.fights.timeouts",
    "bot.trackers": "bot.gateway.trackers",
    "bot.views.lens": "bot.views.audience",
    "bot.wire": "bot.gateway.payloads",
    "bot.worker": "bot.simulation.worker",
    "cogs.base": "cogs.support.base",
    "cogs.foresight": "cogs.odds",
    "cogs.pages": "cogs.support.pages",
    "cogs.sheets": "cogs.support.sheets",
    "cogs.sources": "cogs.support.autocomplete",
    "rules.access": "rules.engine.access",
    "rules.acting": "rules.engine.acting",
    "rules.autopilot": "rules.engine.autopilot",
    "rules.book": "rules.core.book",
    "rules.choices": "rules.analysis.choices",
    "rules.commands": "rules.engine.commands",
    "rules.dawn_of_legends.checking": "rules.dawn_of_legends.sheet_check",
    "rules.dawn_of_legends.harm": "rules.dawn_of_legends.damage",
    "rules.dawn_of_legends.tactics": "rules.dawn_of_legends.autopilot",
    "rules.decide": "rules.engine.decide",
    "rules.dice": "rules.core.dice",
    "rules.events": "rules.core.events",
    "rules.export": "rules.engine.export",
    "rules.expression": "rules.core.expression",
    "rules.fight": "rules.core.fight",
    "rules.first_legends.bases": "rules.first_legends.turns",
    "rules.first_legends.harm": "rules.first_legends.damage",
    "rules.first_legends.soundness": "rules.first_legends.validation",
    "rules.first_legends.tactics": "rules.first_legends.autopilot",
    "rules.groups": "rules.engine.groups",
    "rules.heroic_combat.checking": "rules.heroic_combat.sheet_check",
    "rules.heroic_combat.injury": "rules.heroic_combat.damage",
    "rules.legality": "rules.engine.legality",
    "rules.limits": "rules.core.limits",
    "rules.names": "rules.core.names",
    "rules.odds": "rules.analysis.odds",
    "rules.refusal": "rules.core.refusal",
    "rules.roster": "rules.engine.roster",
    "rules.rounds": "rules.engine.rounds",
    "rules.settings": "rules.core.settings",
    "rules.sheets.files": "rules.engine.sheet_files",
    "rules.simulation": "rules.analysis.simulation",
    "rules.staging": "rules.engine.lifecycle",
    "rules.state": "rules.core.state",
    "rules.system": "rules.core.system",
    "rules.topics": "rules.analysis.topics",
    "rules.upkeep": "rules.engine.edits",
    "bot.desk:Desk": "bot.gateway.dispatcher:Dispatcher",
    "bot.desk:Visit": "bot.gateway.dispatcher:Request",
    "bot.marks:Marks": "bot.fights.turn_state:TurnState",
    "bot.referee:Press": "bot.fights.referee:ButtonPress",
    "bot.views.lens:Lens": "bot.views.audience:Audience",
    "cogs.foresight:Foresight": "cogs.odds:Odds",
    "rules.dawn_of_legends.actions:OTHERS": "rules.dawn_of_legends.actions:ALL_ACTIONS.act_plans",
    "rules.first_legends.actions:OTHERS": "rules.first_legends.actions:ALL_ACTIONS.act_plans",
    "rules.heroic_combat.actions:OTHERS": "rules.heroic_combat.actions:ALL_ACTIONS.act_plans",
    "rules.events:Outcome": "rules.core.events:AttackResult",
    "rules.registry:playing": "rules.registry:editable_copy",
    "rules.registry:reading": "rules.registry:read_only",
    "rules.dawn_of_legends.actions:act": "rules.dawn_of_legends.actions:ALL_ACTIONS.plan",
    "rules.dawn_of_legends.actions:options": "rules.dawn_of_legends.actions:ALL_ACTIONS.offered",
    "rules.dawn_of_legends.tactics:wishes": "rules.dawn_of_legends.autopilot:choices",
    "rules.first_legends.actions:act": "rules.first_legends.actions:ALL_ACTIONS.plan",
    "rules.first_legends.actions:options": "rules.first_legends.actions:ALL_ACTIONS.offered",
    "rules.first_legends.tactics:wishes": "rules.first_legends.autopilot:choices",
    "rules.heroic_combat.actions:act": "rules.heroic_combat.actions:ALL_ACTIONS.plan",
    "rules.heroic_combat.actions:options": "rules.heroic_combat.actions:ALL_ACTIONS.offered",
    "rules.heroic_combat.autopilot:wishes": "rules.heroic_combat.autopilot:choices",
    "rules.first_legends.attack:odds": "rules.first_legends.odds:odds",
    "rules.first_legends.attack:strike_declared": "rules.first_legends.attack:strike",
    "rules.first_legends.defence:Prospect": "rules.first_legends.prospects:Prospect",
    "rules.heroic_combat.actions:move": "rules.heroic_combat.movement:move",
    "rules.heroic_combat.attack:odds": "rules.heroic_combat.odds:odds",
    "rules.upkeep:checked_condition": "rules.engine.conditions:checked_condition",
    "rules.upkeep:clear_condition": "rules.engine.conditions:clear_condition",
    "rules.upkeep:give_condition": "rules.engine.conditions:give_condition",
    "rules.first_legends.actions:move": "rules.first_legends.movement:move",
    "rules.first_legends.actions:stride": "rules.first_legends.movement:stride",
    "rules.upkeep:give_orders": "rules.engine.orders:give_orders",
    "rules.upkeep:orders_of": "rules.engine.orders:orders_of",
}
_OLD_MODULES = {old.partition(":")[0] for old in MOVED}


def _look_up(module: str, name: str) -> Any:
    """What an old module's name stands for today."""
    if f"{module}:{name}" not in MOVED:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    new_module, _, path = MOVED[f"{module}:{name}"].partition(":")
    return attrgetter(path)(importlib.import_module(new_module))


def _keep_old_names(module: ModuleType, old: str) -> None:
    vars(module)["__getattr__"] = partial(_look_up, old)


class _MovedModule(Loader):
    """Answers the import of a module that has moved with the module in its new place."""

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__
        if old in MOVED:
            module = sys.modules[old] = importlib.import_module(MOVED[old])
        _keep_old_names(module, old)


class _ModuleInPlace(SourceFileLoader):
    """Loads a module that has stayed, and lets it answer to the names that have left it."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _keep_old_names(module, module.__name__)


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _OLD_MODULES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(name, _MovedModule())
        spec.loader = _ModuleInPlace(name, spec.origin)
        return spec


def install() -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())
