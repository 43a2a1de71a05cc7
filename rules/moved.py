"""The table of moved names, and the import hook that keeps each old one working."""

import importlib
import sys
from collections.abc import Sequence
from functools import partial, reduce
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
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
    "bot.views.lens:Lens": "bot.views.audience:Audience",
    "cogs.foresight:Foresight": "cogs.odds:Odds",
    "rules.dawn_of_legends.actions:OTHERS": "rules.dawn_of_legends.actions:ALL_ACTIONS.act_plans",
    "rules.first_legends.actions:OTHERS": "rules.first_legends.actions:ALL_ACTIONS.act_plans",
    "rules.heroic_combat.actions:OTHERS": "rules.heroic_combat.actions:ALL_ACTIONS.act_plans",
    "rules.events:Outcome": "rules.core.events:AttackResult",
    "rules.registry:playing": "rules.registry:editable_copy",
    "rules.registry:reading": "rules.registry:read_only",
}
_OLD_MODULES = {old.partition(":")[0] for old in MOVED}


def _home(module: str, name: str) -> tuple[Any, str]:
    """What holds an old module's name today, and under which name."""
    if f"{module}:{name}" in MOVED:
        new_module, _, path = MOVED[f"{module}:{name}"].partition(":")
        *owners, new_name = path.split(".")
        return reduce(getattr, owners, importlib.import_module(new_module)), new_name
    if module in MOVED and not name.startswith("__"):
        return importlib.import_module(MOVED[module]), name
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


def _look_up(module: str, name: str) -> Any:
    return getattr(*_home(module, name))


class _OldModule(ModuleType):
    """Stands in for a module that has moved. Reading a name, or setting one, goes to its new home."""

    def __getattr__(self, name: str) -> Any:
        return _look_up(self.__name__, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("__"):
            super().__setattr__(name, value)
        else:
            setattr(*_home(self.__name__, name), value)


class _OldModuleLoader(Loader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """There is nothing to run."""


class _LoaderWithOldNames(SourceFileLoader):
    """Loads a module that has stayed in place, and lets it answer to the names that have left it."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_look_up, module.__name__)


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _OLD_MODULES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(name, _OldModuleLoader())
        spec.loader = _LoaderWithOldNames(name, spec.origin)
        return spec


def install() -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())
