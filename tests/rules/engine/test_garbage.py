"""A refusal that is kept for later must not hold its callers' fights and files in a cycle."""

import gc
from contextlib import suppress
from types import FrameType

import pytest

from rules.core.dice import ImpossibleRoll
from rules.core.refusal import Refusal
from rules.engine import commands as c
from rules.engine import export
from rules.registry import SYSTEMS
from rules.sheets.character import ready_made
from tests.table import GM, Table


def frames_in_cycles(work):
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        with suppress(Refusal):
            work()
        gc.collect()
        return [each.f_code.co_name for each in gc.garbage if isinstance(each, FrameType)]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_refusal_leaves_a_cycle(system):
    table, sheet = Table(system, distance=50), next(iter(ready_made(SYSTEMS[system])))
    table.add(sheet, name="Red", count=2, side="red").add(sheet, name="Blue", side="blue").do("next")
    lines = [
        "attack target:Blue",
        "attack target:Blue fighter:Red*",
        "fighter clear name:Red* condition:prone",
        "encounter turn name:Red*",
        c.MakeCheck(skill="no such skill", fighter="Red*"),
    ]

    def play():
        for line in lines:
            with suppress(Refusal):
                table.do(line)
        export.read(export.write(table.encounter, [])[0], GM.id)

    assert frames_in_cycles(play) == []


def test_a_detached_refusal_is_the_same_but_for_its_traceback():
    with pytest.raises(ImpossibleRoll) as raised:
        raise ImpossibleRoll("{name} can't.", name="Kay")
    copy = raised.value.detached()
    assert (type(copy), str(copy), copy.text) == (ImpossibleRoll, "Kay can't.", raised.value.text)
    assert copy.__traceback__ is None
