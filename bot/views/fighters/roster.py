"""The fighters as they stand: a list of them all at several levels of detail, and one fighter in full."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import groupby

from bot.views.kit.audience import Audience
from bot.views.kit.labels import capitalised
from bot.views.kit.message import ALL_EMBEDS, Embed, Message, abridged, cut, size
from bot.views.kit.text import aside, bar, bold, dotted, figure, headed, indented, names, plain, runs, shown
from rules.core import ability_words, counters, items
from rules.core.effects import Ability
from rules.core.state import AnyFighter, Sheet
from rules.core.system import AnySystem
from rules.core.words import N_, Text, Words, tr, trn, vocab, worded
from rules.engine.play.orders import orders_of
from rules.engine.secrets import Known

_MARKS = ("🔵", "🔶", "🟩", "🔺", "⭐")  # for sides: the shapes that the picture gives them
_SHORT_BAR = 5
_RUN = 20  # fighters in one paragraph, at the least detail
MOST_CARDS = 8


class Detail(IntEnum):
    CARDS = 0  # a few lines each, with bars and notes
    LINES = 1  # a line each; the figures of conditions, and counters, come after the list
    MERGED = 2  # no bars or places, and neighbours in the same state share a line
    NAMES = 3  # a short name and the first pool, several to a line


def roster(fight: Known, audience: Audience, detail: Detail) -> list[str]:
    return _Roster(fight, audience, detail).lines()


def fate(fight: Known, fighter: AnyFighter) -> str:
    """The gravest of the conditions that keep a fighter out of the fight."""
    system = fight.system
    return min(system.gone.intersection(fighter.conditions) or system.out.intersection(fighter.conditions))


class _Roster:
    def __init__(self, fight: Known, audience: Audience, detail: Detail) -> None:
        self.fight, self.audience, self.detail = fight, audience, detail
        self.seen = list(fight.fighters.values())
        self.standing = [fighter for fighter in self.seen if fight.standing(fighter)]
        self.sides = list(fight.colours)
        self.waiting = {fighter.id for fighter in fight.waited_for()}
        self.spread = len({fighter.position for fighter in self.standing}) > 1
        self.order = fight.order()
        self.holding = {fighter.id for fighter in fight.step.holding} if fight.encounter.in_round else set()

    def lines(self) -> list[str]:
        lines = _scene(self.fight)
        if self.order is None:
            for side in self.sides:
                lines.append(f"__{bold(capitalised(worded(side)))}__")
                lines += self._section([fighter for fighter in self.seen if fighter.side == side])
        elif self.seen:
            key = " ".join(f"{self._mark(side)} {shown(side)}" for side in self.sides[: len(_MARKS)])
            lines.append(tr("__**Order of play**__ · {sides}", sides=key))
            lines += self._section(self.order)
        if self.detail in (Detail.LINES, Detail.MERGED):
            lines += self._notes()
        return lines

    def _mark(self, side: str) -> str:
        return _MARKS[self.fight.colours[side] % len(_MARKS)]

    def _turn(self, fighter: AnyFighter) -> str:
        """Where the fighter stands in this round."""
        fight = self.fight
        if fighter.id in self.waiting:
            return "▶️ "
        if self._is_late(fighter):
            return "💤 "
        if fighter.id in self.holding:
            return "⏸️ "
        return "✓ " if fight.encounter.in_round and fight.system.has_acted(fight.whole, fighter) else ""

    def _is_late(self, fighter: AnyFighter) -> bool:
        return fighter.orders.from_round > self.fight.encounter.round

    def _sign(self, fighter: AnyFighter) -> str:
        turn = self._turn(fighter)
        return turn if self.order is None else f"{turn}{self._mark(fighter.side)} "

    def _total(self, fighter: AnyFighter) -> str:
        total = self.fight.system.initiative(fighter) if self.fight.standing(fighter) else None
        return "" if total is None else f"({figure(total)}) "

    def _arrival(self, fighter: AnyFighter) -> str:
        if not self._is_late(fighter):
            return ""
        return tr("from {round} {number}", round=vocab(self.fight.system.round_name), number=fighter.orders.from_round)

    def _section(self, fighters: Sequence[AnyFighter]) -> list[str]:
        up = [fighter for fighter in fighters if self.fight.standing(fighter)]
        down = [fighter for fighter in fighters if not self.fight.standing(fighter)]
        if self.detail is Detail.CARDS:
            return [*map(self._card, up), *(f"❌ {self._line(fighter)}" for fighter in down)]
        if self.detail is Detail.LINES:
            lines = [self._sign(fighter) + self._bar(fighter) + self._line(fighter) for fighter in up]
        elif self.detail is Detail.MERGED:
            lines = []
            for (sign, state), alike in groupby(up, lambda fighter: (self._sign(fighter), self._state(fighter))):
                lines.append(f"{sign}{bold(runs(fighter.name for fighter in alike))} {state}")
        else:
            entries = [self._name_only(fighter) for fighter in up]
            lines = [dotted(entries[start : start + _RUN]) for start in range(0, len(entries), _RUN)]
        return lines + self._fallen(down)

    def _fallen(self, down: Sequence[AnyFighter]) -> list[str]:
        """Those who could still be healed keep their figures, while there is room."""
        lines, system = [], self.fight.system
        fates: dict[str, list[str]] = {}
        for fighter in down:
            if self.detail is Detail.LINES and system.gone.isdisjoint(fighter.conditions):
                lines.append(f"❌ {self._line(fighter)}")
            else:
                fates.setdefault(fate(self.fight, fighter), []).append(fighter.name)
        return lines + [f"❌ {plain(names(group, most=30))} · *{shown(word)}*" for word, group in fates.items()]

    def _place(self, fighter: AnyFighter) -> str:
        return _position(self.fight, fighter) if self.spread else ""

    def _card(self, fighter: AnyFighter) -> str:
        fight, audience = self.fight, self.audience
        head = dotted((bold(fighter.name), self._place(fighter), aside(tr("hidden")) if fighter.hidden else ""))
        notes = [self._arrival(fighter), *_game_notes(fight, fighter), tr("autopilot") if fighter.autopilot else ""]
        if fighter.hidden and fighter.id in fight.encounter.caught:
            notes.insert(0, tr("caught by {ability}", ability=shown(fight.encounter.caught[fighter.id])))
        if not audience.masks(fighter.owner is None):
            notes += _counters(fighter)
            at_will = [ability for ability in fighter.abilities if ability not in fighter.sheet.learned]
            notes += [shown(ability.name) for ability in at_will if ability.uses is None]
            if fighter.sheet.learned:
                notes.append(trn("{count} spell", "{count} spells", len(fighter.sheet.learned)))
        body = [*_pools(audience, fighter), *_conditions(fight, fighter), aside(dotted(notes))]
        return self._sign(fighter) + head + indented("\n".join(filter(None, body)))

    def _bar(self, fighter: AnyFighter) -> str:
        if self.audience.masks(fighter.owner is None):
            return ""
        pool = fighter.pools[self.fight.system.pools[0]]
        return f"{bar(pool.current, pool.max, _SHORT_BAR)} "

    def _line(self, fighter: AnyFighter) -> str:
        place = self._place(fighter) if self.fight.standing(fighter) else ""
        return dotted((f"{bold(fighter.name)} {self._state(fighter)}", place))

    def _state(self, fighter: AnyFighter) -> str:
        """The first pool, any other that is not full, and the names of conditions."""
        first, npc, figures = self.fight.system.pools[0], fighter.owner is None, []
        standing = self.fight.standing(fighter)
        for name, pool in fighter.pools.items():
            if name == first or (standing and pool.current < pool.max):
                text = self.audience.pool(name, pool.current, pool.max, npc, with_bar=False, label=name != first)
                figures.append(text.replace("**", ""))
        marks = []
        for name, left in fighter.conditions.items():
            condition = shown(name)
            marks.append(f"{condition} ({left})" if left else condition)
        if fighter.hidden:
            marks.append(tr("hidden"))
        if self._is_late(fighter):
            marks.append(self._arrival(fighter))
        return self._total(fighter) + dotted((*figures, aside(", ".join(marks))))

    def _name_only(self, fighter: AnyFighter) -> str:
        name = self.fight.system.pools[0]
        pool = fighter.pools[name]
        figures = self.audience.pool(name, pool.current, pool.max, fighter.owner is None, with_bar=False, label=False)
        return f"{self._sign(fighter)}{bold(_short(fighter.name))} {self._total(fighter)}{figures.strip('*')}"

    def _notes(self) -> list[str]:
        """What the lines have no room for: the figures that conditions were given, and what is left to use."""
        effects: dict[tuple[str, str], list[str]] = {}
        supplies: dict[str, list[str]] = {}
        for fighter in self.standing:
            for name, effect in fighter.effects.items():
                if name in fighter.conditions and effect.described():
                    effects.setdefault((name, worded(effect.described())), []).append(fighter.name)
            if not self.audience.masks(fighter.owner is None) and (left := ", ".join(_counters(fighter))):
                supplies.setdefault(left, []).append(fighter.name)
        lines, titles = [], [name for name, _ in effects]
        for (name, figures), group in effects.items():
            whose = f" ({plain(names(group))})" if titles.count(name) > 1 else ""
            lines.append(headed(f"🔸 *{shown(name)}*{whose}", plain(figures)))
        return lines + [headed(f"🎒 {plain(names(group))}", left) for left, group in supplies.items()]


def _short(name: str) -> str:
    """Keeps the end, which is where the number is."""
    return name if len(name) <= 24 else f"{name[:17]}…{name[-6:]}"


def _position(fight: Known, fighter: AnyFighter) -> str:
    return tr("at {position} {unit}", position=figure(fighter.position), unit=vocab(fight.system.unit))


def _game_notes(fight: Known, fighter: AnyFighter) -> list[str]:
    return [shown(note) for note in fight.system.notes(fight.whole, fighter)]


def _scene(fight: Known) -> list[str]:
    conditions = _described(fight, None, fight.encounter.conditions.items())
    return [tr("🌐 Everyone: {condition}", condition=text) for text in conditions]


def _conditions(fight: Known, fighter: AnyFighter) -> list[str]:
    return [f"🔸 {text}" for text in _described(fight, fighter, fighter.conditions.items())]


def _described(fight: Known, bearer: AnyFighter | None, conditions: Iterable[tuple[str, int | None]]) -> list[str]:
    """As in "blessed (attack +2), 3 rounds left"."""
    texts = []
    for name, left in conditions:
        text, figures = shown(name), worded(fight.effect_of(bearer, name).described())
        if figures:
            text += f" ({plain(figures)})"
        if left:
            text = trn(
                "{condition}, {rounds} left",
                "{condition}, {rounds} left",
                left,
                condition=text,
                rounds=fight.system.rounds(left),
            )
        texts.append(text)
    return texts


def _pools(audience: Audience, fighter: AnyFighter) -> list[str]:
    npc = fighter.owner is None
    return [audience.pool(name, pool.current, pool.max, npc) for name, pool in fighter.pools.items() if pool.max]


def _counters(fighter: AnyFighter) -> list[str]:
    return [f"{shown(name)} {left}/{most}" for name, left, most in counters.left(fighter)]


def sheet_line(heading: Words, text: str | Text) -> str:
    return headed(bold(vocab(heading)), plain(text))


def ability_lines(sheet: Sheet, system: AnySystem, given: Sequence[Ability] = ()) -> list[str]:
    playing = [spell for spell in sheet.learned if spell.has_effect]
    usable = {each.name: each for each in (*sheet.abilities, *playing, *given)}.values()
    return [f"✨ {sheet_line(each.name, ability_words.describe(each, system))}" for each in usable]


def fighter_card(fight: Known, fighter: AnyFighter) -> Embed:
    """All there is to know of one fighter, for their owner or a GM."""
    system = fight.system
    owner = f"<@{fighter.owner}>" if fighter.owner else tr("NPC")
    lines = [
        dotted((shown(fighter.side), owner, _position(fight, fighter), tr("hidden") if fighter.hidden else "")),
        *_pools(Audience.of(fight), fighter),
        *_conditions(fight, fighter),
        *_scene(fight),
        dotted(_game_notes(fight, fighter)),
        tr("**Orders**: {orders}", orders=plain(orders_of(fighter, system))),
    ]
    if left := _counters(fighter):
        lines.append(tr("**Left**: {supplies}", supplies=", ".join(left)))
    lines += [sheet_line(heading, cut(worded(text), 1500)) for heading, text in system.figures(fighter.sheet)]
    lines += ability_lines(fighter.sheet, system, [each for each in fighter.potions if each.name in fighter.carried])
    if things := [f"{item.name} {item.left}" for item in items.plain_things(fighter)]:
        lines.append(sheet_line(N_("Items"), cut(", ".join(things), 1500)))
    return Embed(plain(fighter.name), abridged([line for line in lines if line], where="/encounter export"))


def fighter_cards(fight: Known, fighters: Sequence[AnyFighter]) -> Message:
    """As many cards as one message holds."""
    cards: list[Embed] = []
    room = ALL_EMBEDS
    for fighter in fighters[:MOST_CARDS]:
        card = fighter_card(fight, fighter)
        room -= size(card.title) + size(card.text)
        if room < 0:
            break
        cards.append(card)
    if len(cards) == len(fighters):
        return Message(cards)
    note = tr("The first {shown} of {count}; /encounter status lists them all.", shown=len(cards), count=len(fighters))
    return Message(cards, content=note)
