"""The picture of a simulation: narrow, with large type, on Discord's dark background."""

from functools import cache
from importlib.resources import files
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from bot.views.odds import falls, outcomes
from rules.analysis.simulation import Tally, interval
from rules.core.fight import AnyFight

WIDTH, MARGIN, LINE = 720, 28, 46
BAR_LEFT, BAR_RIGHT = 250, 580
BACKGROUND, TRACK, INK, FAINT = "#2b2d31", "#3f4147", "#f2f3f5", "#b5bac1"
SIDES = ("#56b4e9", "#e69f00", "#2fbf8f", "#cc79a7", "#f0e442")  # told apart by the colour-blind too
MOST_SIDES, MOST_FIGHTERS, MOST_COLUMNS = 6, 10, 12


@cache
def font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BytesIO(files("bot.views").joinpath("fonts/DejaVuSans.ttf").read_bytes()), size)


class _Canvas:
    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH, 1500), BACKGROUND)
        self.draw = ImageDraw.Draw(self.image)
        self.y = 8

    def heading(self, text: str, aside: str = "") -> None:
        self.y += 54
        self.draw.text((MARGIN, self.y), text, INK, font(32), anchor="ls", stroke_width=0.6)
        self.draw.text((WIDTH - MARGIN, self.y), aside, FAINT, font(24), anchor="rs")
        self.y += 14

    def bar(self, name: str, share: float, colour: str, spread: tuple[float, float] | None = None) -> None:
        middle, face = self.y + LINE // 2, font(27)
        self.draw.text((MARGIN, middle), _fitted(name, face), INK, face, anchor="lm")
        self.draw.rectangle((BAR_LEFT, middle - 14, BAR_RIGHT, middle + 14), TRACK)
        if share:
            self.draw.rectangle((BAR_LEFT, middle - 14, _along(share), middle + 14), colour)
        if spread:
            self.draw.line((_along(spread[0]), middle, _along(spread[1]), middle), INK, 3)
            for end in map(_along, spread):
                self.draw.line((end, middle - 8, end, middle + 8), INK, 3)
        self.draw.text((WIDTH - MARGIN, middle), f"{100 * share:.1f}%", INK, face, anchor="rm")
        self.y += LINE

    def columns(self, title: str, counts: dict[int, int]) -> None:
        first, last = min(counts), max(counts)
        span = (last - first) // MOST_COLUMNS + 1
        self.heading(title, f"{span} to a column" if span > 1 else "")
        bins = {start: sum(counts.get(start + n, 0) for n in range(span)) for start in range(first, last + 1, span)}
        floor, width = self.y + 120, (WIDTH - 2 * MARGIN) / max(len(bins), 6)
        for place, (start, count) in enumerate(bins.items()):
            left = MARGIN + place * width
            self.draw.rectangle((left + 3, floor - 110 * count / max(bins.values()), left + width - 3, floor), FAINT)
            self.draw.text((left + width / 2, floor + 8), str(start), INK, font(24), anchor="mt")
        self.y = floor + 36


def _fitted(name: str, face: ImageFont.FreeTypeFont) -> str:
    """Shortens a name to fit left of its bar. The end is kept, since that is where a number is."""
    label, kept = name, len(name) - 3
    while face.getlength(label) > BAR_LEFT - MARGIN - 10:
        label = f"{name[:kept]}…{name[-2:]}"
        kept -= 1
    return label


def _along(share: float) -> float:
    return BAR_LEFT + share * (BAR_RIGHT - BAR_LEFT)


def chart(fight: AnyFight, tally: Tally) -> bytes:
    colours = {side: SIDES[place % len(SIDES)] for place, side in enumerate(fight.standing_sides())}
    canvas = _Canvas()
    canvas.heading("Who wins", f"of {tally.runs:,}; 95% interval")
    for name, count in outcomes(fight, tally)[:MOST_SIDES]:
        canvas.bar(name, count / tally.runs, colours.get(name, "#80848e"), interval(count, tally.runs))
    fallen = falls(fight, tally)
    canvas.heading("Who falls", f"{MOST_FIGHTERS} of {len(fallen)}" if len(fallen) > MOST_FIGHTERS else "")
    for name, side, chance in fallen[:MOST_FIGHTERS]:
        canvas.bar(name, chance, colours[side])
    if tally.rounds:
        canvas.columns(f"How many {fight.system.round_name}s", tally.rounds)
    picture = BytesIO()
    canvas.image.crop((0, 0, WIDTH, canvas.y + MARGIN)).save(picture, "PNG", compress_level=3)
    return picture.getvalue()
