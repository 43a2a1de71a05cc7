"""/rules: every topic of a system, from the same data as its rules."""

from collections.abc import Sequence
from functools import cache

from rules.core.book import COMMON, Topic
from rules.core.names import fold, match
from rules.core.system import AnySystem


@cache
def topics_of(system: AnySystem) -> tuple[Topic, ...]:
    conditions = [Topic(condition.name, condition.text, "condition") for condition in system.book.conditions]
    settings = []
    for setting in system.settings.values():
        choices = f"\nValues: {', '.join(setting.choices)}." if setting.choices else ""
        settings.append(Topic(setting.name, f"{setting.text}{choices}\nDefault: {setting.default}.", "setting"))
    own = (*system.book.topics, *system.topics(), *conditions, *settings)
    unexplained = system.verbs.keys() - {topic.name for topic in own}
    return (*own, *(topic for topic in COMMON.topics if topic.kind != "command" or topic.name in unexplained))


def names(systems: Sequence[AnySystem]) -> list[str]:
    return list({fold(topic.name): topic.name for system in systems for topic in topics_of(system)}.values())


def look_up(systems: Sequence[AnySystem], typed: str) -> list[tuple[AnySystem | None, Topic]]:
    """Every topic of that name. One that all the systems share comes once, with no system."""
    name = fold(match(typed, names(systems), "topic"))
    found: dict[Topic, AnySystem | None] = {}
    for system in systems:
        for topic in topics_of(system):
            if fold(topic.name) == name:
                found[topic] = None if topic in found else system
    return [(system, topic) for topic, system in found.items()]
