"""What the first release offered in Python can still be imported from where it was."""

import importlib
import inspect
import json
from pathlib import Path

import pytest

from rules.moved import MOVED

RELEASED = json.loads((Path(__file__).parent / "released_names.json").read_text("utf-8"))


def found(dotted):
    module, _, path = dotted.partition(":")
    thing = importlib.import_module(module)
    for name in filter(None, path.split(".")):
        thing = getattr(thing, name)
    return thing


@pytest.mark.parametrize("module", RELEASED)
def test_each_released_name_takes_the_parameters_that_it_took(module):
    for name, parameters in RELEASED[module].items():
        thing = found(f"{module}:{name}")
        if parameters:
            now = inspect.signature(thing).parameters
            in_order = [key for key, each in now.items() if each.kind is each.POSITIONAL_OR_KEYWORD]
            kept = [key for key in parameters.split() if key in in_order]
            assert set(parameters.split()) <= set(now) and in_order[: len(kept)] == kept, name
            required = {key for key in in_order if now[key].default is inspect.Parameter.empty}
            assert required <= set(parameters.split()), f"{name} has a new parameter with no default"


def test_each_row_of_the_table_leads_to_the_same_thing():
    for old, new in MOVED.items():
        if ":" in old:
            assert found(old) == found(new), old
        else:
            names = [name for name in vars(found(new)) if not name.startswith("_") and f"{old}:{name}" not in MOVED]
            assert names and all(getattr(found(old), name) is getattr(found(new), name) for name in names), old


def test_setting_an_old_name_sets_the_new_one(monkeypatch):
    monkeypatch.setattr("rules.limits.FIGHTERS", 3)
    assert found("rules.core.limits:FIGHTERS") == 3


def test_what_never_was_is_not_found():
    with pytest.raises(ImportError):
        importlib.import_module("rules.nothing")
    assert not hasattr(found("rules.fight"), "nothing") and not hasattr(found("rules.registry"), "nothing")
