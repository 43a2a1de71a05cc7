"""The table of a game's actions. Dispatch, each command's options, menus and autocomplete are all read from it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from rules.core.names import fold, in_english, match
from rules.core.refusal import Refusal, quoted
from rules.core.state import Intent
from rules.core.words import N_, Words, vocab

Plan = Callable[[], None]
"""A legal action, not yet taken. Calling it rolls the dice and changes the fight."""

# Each game's functions take that game's own fight and fighter.
Planner = Callable[[Any, Any, Intent], Plan]
Offers = Callable[[Any, Any], Iterable[Intent]]
Spellings = Callable[[Any], Iterable[str]]


def never(fight: object, fighter: object) -> Iterable[Intent]:
    """For an action that no menu lists: attacks and the answers to them have buttons of their own."""
    return ()


def free() -> None:
    """The payment for what costs nothing."""


def _not_urged(fight: object, fighter: object) -> bool:
    return False


class Action(Struct, frozen=True):
    name: str
    plan: Planner
    about: Words = ""  # what it does, for a menu
    under_act: bool = False  # typed as /act action:NAME, having no command of its own
    options: tuple[str, ...] = ()  # the Intent fields that it has a use for
    words: Mapping[str, Spellings] = {}  # for each option that is a word, what the fighter might give
    offers: Offers | None = None  # the ways in which menus list it, legal now or not; if None, the plain one
    cost: Words | Callable[[Any, Any, Intent], Words] = ""  # what it gives up, in a few words
    urged: Callable[[Any, Any], bool] = _not_urged  # whether it is the obvious next step, and so gets a button
    label: str = ""  # the game's own word for the command, marked with N_
    aliases: tuple[str, ...] = ()  # what else people type after /act action:
    rolled: bool = False  # a defence for which the defender rolls
    to_places: bool = False  # under /act, its target may be a place
    asks_first: bool = False  # a tap on it is confirmed

    @property
    def verb(self) -> str:
        return "act" if self.under_act else self.name

    @property
    def plain_intent(self) -> Intent:
        return Intent("act", choice=self.name) if self.under_act else Intent(self.name)


class ActionTable:
    """Menus list the actions in the order of their rows."""

    def __init__(self, *actions: Action) -> None:
        self._actions = actions
        self.urging = [action for action in actions if action.urged is not _not_urged]
        self._commands = {action.name: action for action in actions if not action.under_act}
        self._others = {action.name: action for action in actions if action.under_act}
        self._called = {fold(word): action for action in actions for word in (action.name, *action.aliases)}

    def __iter__(self) -> Iterator[Action]:
        return iter(self._actions)

    def options_by_verb(self) -> dict[str, frozenset[str]]:
        options: dict[str, frozenset[str]] = {}
        for action in self._actions:
            options[action.verb] = options.get(action.verb, frozenset()).union(action.options)
        return options

    def row_of(self, intent: Intent) -> Action | None:
        if intent.verb == "act":
            return self._others.get(intent.choice or "")
        return self._commands.get(intent.verb)

    def plan(self, fight: Any, fighter: Any, intent: Intent) -> Plan:
        if intent.verb in self._commands:
            return self._commands[intent.verb].plan(fight, fighter, intent)
        if intent.verb != "act":
            raise Refusal("{game} has no /{verb}.", game=fight.system.title, verb=intent.verb)
        action = self._other_called(intent.choice or "")
        if (intent.target is not None or intent.place is not None) and "target" not in action.options:
            raise Refusal("The action {action} takes no target. Leave it out.", action=vocab(action.name))
        if intent.place is not None and not action.to_places:
            raise Refusal("The action {action} takes a fighter as its target, not a place.", action=vocab(action.name))
        return action.plan(fight, fighter, intent)

    def _other_called(self, typed: str) -> Action:
        action = self._called.get(fold(in_english(typed, self._called)))
        if action is None:
            return self._others[match(typed, self._others, N_("action"))]
        if not action.under_act:
            raise Refusal("{typed} has a command of its own. Use /{action}.", typed=quoted(typed), action=action.name)
        return action

    def offered(self, fight: Any, fighter: Any) -> Iterator[Intent]:
        for action in self._actions:
            if action.offers is None:
                yield action.plain_intent
            else:
                yield from action.offers(fight, fighter)

    def words(self, fighter: Any, verb: str, option: str) -> list[str]:
        if verb == "act":
            return list(self._others) if option == "choice" else []
        action = self._commands.get(verb)
        if action is None or option not in action.words:
            return []
        return list(dict.fromkeys(action.words[option](fighter)))
