"""The ground in words, the same for the tracker, the picture and its alt text: the places, and who holds whom."""

from msgspec import Struct

from bot.views.kit.text import headed, names, plain
from rules.core import front_line
from rules.core.words import tr, trn, worded
from rules.engine.secrets import Known

_MOST_HOLDS = 3  # lines of the tracker


class Hold(Struct, frozen=True):
    holders: tuple[str, ...]
    held: tuple[str, ...]
    mutual: bool

    def worded(self) -> str:
        who, whom, count = names(self.holders, most=3), names(self.held, most=3), len(self.holders)
        if self.mutual:
            return trn("{who} holds {whom}, and is held", "{who} hold {whom}, and are held", count, who=who, whom=whom)
        return trn("{who} holds {whom}", "{who} hold {whom}", count, who=who, whom=whom)


def holds(fight: Known) -> list[Hold]:
    """Who holds whom. In a brawl on one spot of open ground there is nothing to get past to, and so nothing to say."""
    if not fight.encounter.places and len({fighter.position for fighter in fight.all_standing()}) < 2:
        return []
    held_by: dict[tuple[str, ...], tuple[str, ...]] = {}
    for key, enemies in front_line.who_holds_whom(fight.whole).items():
        holders = tuple(each.name for each in sorted(enemies, key=lambda each: each.id))
        held_by[holders] = (*held_by.get(holders, ()), fight.fighters[key].name)
    found: list[Hold] = []
    # The fewer come first, as it is they who keep a line, and then the party.
    colours = {fighter.name: fight.colours[fighter.side] for fighter in fight.fighters.values()}
    for holders in sorted(held_by, key=lambda group: (len(group), colours[group[0]])):
        held = held_by[holders]
        if Hold(held, holders, mutual=True) not in found:
            found.append(Hold(holders, held, mutual=held_by.get(held) == holders))
    return found


def lines(fight: Known) -> list[str]:
    """For the tracker: each place with those in it, and then the holds."""
    found = []
    standing = fight.all_standing()
    for place in sorted(fight.encounter.places, key=lambda place: place.start):
        text = worded(place.in_full())
        inside = [fighter.name for fighter in standing if place.covers(fighter.position)]
        if inside:
            text = headed(text, names(inside, most=3))
        found.append(f"📍 {plain(text)}")
    held = holds(fight)
    found += [f"🚧 {plain(hold.worded())}" for hold in held[:_MOST_HOLDS]]
    if len(held) > _MOST_HOLDS:
        found.append(tr("🚧 Others are held too. Move says by whom."))
    return found
