"""The games: pure functions from a fight and a command to a new fight and what happened.

Public, and kept working from release to release, is every name without a leading underscore in these modules:

- for writing a game: rules.core.system, and rules.core's state, events, fight, actions, modifiers, dice, book, refusal;
- for running one: rules.registry, rules.core.limits, and rules.engine's commands, decide, export and sheet_files;
- for asking about one: rules.analysis.odds and rules.analysis.simulation;
- for sheets: rules.sheets.character.

So is every name of an earlier release, which rules.moved leads to its new place. All else may change.
"""

from rules import moved

moved.install()
