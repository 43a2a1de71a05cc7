"""A game whose first round never opens, for a worker that must not wait for it."""

import threading

from tests.fourth_system import Fisticuffs


class Endless(Fisticuffs):
    def open_round(self, fight):
        threading.Event().wait()
