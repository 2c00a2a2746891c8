"""The strip under an animation that tells what is happening: the roll, what it needed, and the verdict."""

from typing import NamedTuple

from pygame import Rect, Surface

from sim.chance.die import Die, Roll
from sim.draw.animation import Animation, Clip, Fell, Moment
from sim.draw.dice import roll_sprite
from sim.draw.palette import BAD, EDGE, FOE, GOLD, GOOD, MOVER, MUTED, PANEL, TEXT, WHITE, Colour, shade
from sim.draw.sketch import put, rounded_box
from sim.draw.text import label, sentence, tag, width_of
from sim.draw.tokens import initials, token_sprite
from sim.model.check import Check
from sim.model.events import Attacked, Checked, Damaged, Ended, Rolled, Stepped

HEIGHT = 76
ROLL_LANDS = 0.65  # the share of a clip's motion after which its roll can be read
_ATTACK_WORDS = {"miss": "Miss", "hit": "Hit", "threat": "Hit, threat", "critical": "Critical"}


class Caption(NamedTuple):
    title: str
    detail: str = ""
    verdict: str = ""
    colour: Colour = TEXT
    dice: tuple[Die, Roll] | None = None
    check: Check | None = None


def _against(check: Check, roll: Roll) -> str:
    total = f" {'−' if check.bonus < 0 else '+'} {abs(check.bonus)} = {roll.low + check.bonus}" * bool(check.bonus)
    return f"{roll.low}{total} against {check.dc_name} {check.dc}"


def caption_of(clip: Clip) -> Caption:
    match event := clip.event:
        case Checked(check, roll, held):
            verdict, colour = ("Passed", GOOD) if event.passed else ("Failed", BAD)
            return Caption(
                check.title, "held: " * held + _against(check, roll), verdict, colour, (check.die, roll), check
            )
        case Attacked(check=check, roll=roll, result=result):
            colour = GOOD if result == "miss" else BAD
            return Caption(check.title, _against(check, roll), _ATTACK_WORDS[result], colour, (check.die, roll), check)
        case Rolled():
            return Caption(event.title, event.result, dice=(event.die, event.roll))
        case Damaged():
            rolled = f"{event.dice}, rolled {event.shown}" * bool(event.dice.sides)
            verdict, colour = (f"−{event.amount}", BAD) if event.amount else ("No damage", GOOD)
            return Caption(f"{event.amount} damage from {event.source}", rolled, verdict, colour)
        case Fell():
            return Caption(str(event), "", "Falls", BAD)
        case Ended():
            colour = BAD if event.outcome != "arrived" else GOLD if event.damage else GOOD
            return Caption(str(event), "", sentence(event.outcome), colour)
        case Stepped():
            return Caption(f"{' and '.join(event.gaits) or 'walk'} to {event.square}")
    return Caption(str(event))


def draw_caption(surface: Surface, area: Rect, animation: Animation, moment: Moment) -> None:
    surface.blit(rounded_box(area.size, PANEL, 10, EDGE), area)
    caption, settled = caption_of(moment.clip), min(1, moment.progress / ROLL_LANDS)
    snapshot = moment.clip.after if settled == 1 else moment.clip.before
    if caption.dice:
        colour = FOE if isinstance(moment.clip.event, Attacked) else shade(MOVER, -0.1)
        icon = roll_sprite(*caption.dice, HEIGHT - 16, colour, settled)
    else:
        icon = token_sprite("mover", initials(animation.mover.name), HEIGHT - 16)
    left = put(surface, icon, midleft=(area.left + 10, area.centery)).right + 12
    right = _draw_status(surface, area, animation, max(1, moment.clip.after.turn), snapshot.damage) - 14
    landed = settled == 1 or not caption.dice
    verdict = tag(caption.verdict, 17, caption.colour, caption.colour)
    # The verdict is on the map too, so it gives way to the roll where there is no room for both.
    if caption.verdict and width_of(caption.detail, 15) < right - left - verdict.width - 12:
        if landed:
            put(surface, verdict, midright=(right, area.centery))
        right -= verdict.width + 12
    title = label(sentence(caption.title), 17, TEXT, True, right - left)
    rise = 20 if caption.check else 10 if caption.detail else 0
    put(surface, title, midleft=(left, area.centery - rise))
    detail = caption.detail if landed else caption.check.ask if caption.check else ""
    put(surface, label(detail, 15, MUTED, width=right - left), midleft=(left, area.centery - rise + 22))
    if caption.check and caption.dice:
        gauge = Rect(left, area.bottom - 18, min(260, right - left), 6)
        good_for_mover = not isinstance(moment.clip.event, Attacked)
        _draw_gauge(surface, gauge, caption.check, caption.dice[1] if landed else None, GOOD if good_for_mover else BAD)


def _draw_status(surface: Surface, area: Rect, animation: Animation, turn: int, damage: int) -> int:
    """The turn and the damage so far. Gives their left edge."""
    left, limit = area.right - 112, animation.mover.downed_at
    surface.fill(EDGE, (left, area.top + 12, 1, area.height - 24))
    put(surface, label(f"Turn {turn}", 15, TEXT, True), midleft=(left + 14, area.centery - 16))
    state = label(f"{damage} damage" if damage else "unhurt", 13, BAD if damage else MUTED)
    put(surface, state, midleft=(left + 14, area.centery + 3))
    if limit:
        surface.fill(EDGE, bar := Rect(left + 14, area.bottom - 18, 84, 6))
        surface.fill(GOOD, (bar.topleft, (round(bar.width * max(0, 1 - damage / limit)), bar.height)))
    return left


def _draw_gauge(surface: Surface, bar: Rect, check: Check, roll: Roll | None, passing: Colour) -> None:
    """Every result of the die in a row, with those that meet the DC coloured, and a pin on the one that fell."""
    low, high, _ = check.die.anything

    def x_of(value: float) -> int:
        return round(bar.left + bar.width * min(1, max(0, (value - low) / (high - low + 1))))

    cut = x_of(check.cut)
    start, end = (bar.left, cut) if check.roll_under else (cut, bar.right)
    surface.fill(EDGE, bar)
    surface.fill(shade(passing, -0.2), (start, bar.top, end - start, bar.height))
    if roll:
        put(surface, rounded_box((6, 14), WHITE, 2, PANEL), center=(x_of(roll.low + 0.5), bar.centery))
