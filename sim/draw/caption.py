"""The strip under an animation that tells what is happening: the dice or cards, what they needed, and the verdict."""

from functools import lru_cache
from typing import NamedTuple

import pygame
from pygame import Rect, Surface

from sim.chance.die import Die, OneOfTwo, Roll
from sim.draw.animation import Animation, Clip, Fell, Moment, PartyEnded, Shown, Stuck
from sim.draw.palette import (
    BAD,
    EDGE,
    FOE,
    GOLD,
    GOOD,
    INK,
    MOVER,
    MUTED,
    PANEL,
    TEXT,
    WHITE,
    Colour,
    shade,
    text_colour_on,
)
from sim.draw.scaling import Sheet, scalable
from sim.draw.sketch import Sketch, canvas, put, regular_polygon, rounded_box, star, translucent
from sim.draw.text import label, tag, width_of
from sim.draw.tokens import face_of
from sim.model.check import Check
from sim.model.events import (
    Attacked,
    Checked,
    Damaged,
    DoorOpened,
    Ended,
    FoeMoved,
    FoesWoke,
    PostureChanged,
    Rolled,
    Stepped,
    TurnBegan,
)
from sim.wording import sentence

HEIGHT = 76
ROLL_LANDS = 0.65  # the share of a clip's motion after which its roll can be read
_MOST_CARDS = 5
_DROPPED = 0.4  # the opacity of a die that is not kept
_ATTACK_WORDS = {"miss": "Miss", "hit": "Hit", "threat": "Hit, threat", "critical": "Critical"}


class Caption(NamedTuple):
    title: str
    detail: str = ""
    verdict: str = ""
    colour: Colour = TEXT
    dice: tuple[Die, Roll] | None = None
    check: Check | None = None
    foes: tuple[str, ...] = ()  # whom it is about, if not the mover


def _of_roll(check: Check, roll: Roll, verdict: str, colour: Colour, lead: str = "") -> Caption:
    total = f" {'−' if check.bonus < 0 else '+'} {abs(check.bonus)} = {roll.low + check.bonus}" * bool(check.bonus)
    # Two dice leave less room for the title, so its "with advantage" goes below.
    title, _, manner = check.title.partition(", with ") if isinstance(check.die, OneOfTwo) else (check.title, "", "")
    detail = f"{lead}{roll.low}{total} against {check.target}" + f", {manner}" * bool(manner)
    return Caption(title, detail, verdict, colour, (check.die, roll), check)


def caption_of(clip: Clip) -> Caption:
    match event := clip.event:
        case Checked(check, roll, held):
            plain = (("Failed", "Passed"), ("Fails", "Succeeds"))[event.foe_rolls][event.passed]
            verdict = sentence(event.degree) if event.degree else plain
            colour = GOOD if event.went_well else BAD
            return _of_roll(check, roll, verdict, colour, "held: " * held)
        case Attacked(check=check, roll=roll, result=result):
            colour = GOOD if result == "miss" else BAD
            return _of_roll(check, roll, _ATTACK_WORDS[result], colour)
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
        case Stuck():
            return Caption(str(event), "", "Stuck", BAD)
        case PartyEnded():
            return Caption(str(event), event.detail, colour=GOOD if event.through == event.movers else BAD)
        case FoeMoved():
            return Caption(str(event), "", "Charge!" * event.charges, BAD, foes=(event.foe,))
        case DoorOpened(by=by):
            return Caption(str(event), foes=(by,) if by else ())
        case FoesWoke():
            return Caption(str(event), "", "!", GOLD, foes=event.foes)
        case PostureChanged("standing") if clip.before.posture == "prone":
            return Caption("gets up")
        case PostureChanged(posture) if posture != "standing":
            return Caption(str(event), "", sentence(posture), GOLD)
        case PostureChanged() if clip.before.posture == "bound":
            return Caption("gets free", "", "Free", GOOD)
        case TurnBegan(turn, words) if clip.before.cut_short and clip.before.turn == turn:
            return Caption(f"turn {turn} goes on" + f": {' '.join(words)}" * bool(words))
        case TurnBegan(turn, words) if words:
            return Caption(f"turn {turn}: {' '.join(words)}", "", "Waits" * (words == ("wait",)), MUTED)
        case Stepped():
            return Caption(f"{' and '.join(event.gaits) or 'walk'} to {event.square}")
    return Caption(str(event))


def _with_name(caption: Caption, event: Shown, name: str) -> str:
    """The title, saying which of several movers it is about."""
    if caption.foes or isinstance(event, PartyEnded):
        return sentence(caption.title)
    if isinstance(event, TurnBegan):
        return f"{name}'s " + caption.title.replace(f"turn {event.turn}", "turn", 1)
    if isinstance(event, Attacked):
        attack, comma, manner = caption.title.partition(",")
        return sentence(f"{attack} against {name}{comma}{manner}")
    return f"{name}: {caption.title}"


def draw_caption(
    surface: Surface, area: Rect, animation: Animation, moment: Moment, scale: float = 1, status: bool = True
) -> None:
    """`area` is measured before scaling. `status` adds the turn and the damage so far."""
    sheet = Sheet(surface, scale)
    sheet.put(rounded_box(area.size, PANEL, 10, EDGE), topleft=area.topleft)
    caption, settled = caption_of(moment.clip), min(1, moment.progress / ROLL_LANDS)
    snapshot = moment.clip.after if settled == 1 else moment.clip.before
    foe_rolls = isinstance(event := moment.clip.event, Attacked) or (isinstance(event, Checked) and event.foe_rolls)
    if caption.dice:
        colour = FOE if foe_rolls else shade(MOVER, -0.1)
        icon = roll_sprite(*caption.dice, HEIGHT - 16, colour, settled)
    elif isinstance(event, PartyEnded):
        icon = label(f" {event.through}/{event.movers}", 30, caption.colour, True)
    else:
        icon = face_of(animation.scenario, (*caption.foes, animation.mover.name)[0], HEIGHT - 16)
    left = sheet.put(icon, midleft=(area.left + 10, area.centery)).right + 12
    turn = max(1, moment.clip.after.turn)
    right = (_draw_status(sheet, area, animation, turn, snapshot.damage) if status else area.right) - 14
    landed = settled == 1 or not caption.dice
    verdict = tag(caption.verdict, 17, caption.colour, caption.colour)
    # The verdict is on the map too, so it gives way to the roll where there is no room for both.
    if caption.verdict and width_of(caption.detail, 15) < right - left - verdict.width - 12:
        if landed:
            sheet.put(verdict, midright=(right, area.centery))
        right -= verdict.width + 12
    is_one_of_several = animation.scenario.progress and len(animation.scenario.movers) > 1
    words = _with_name(caption, event, animation.mover.name) if is_one_of_several else sentence(caption.title)
    title = label(words, 17, TEXT, True, right - left)
    rise = 20 if caption.check else 10 if caption.detail else 0
    sheet.put(title, midleft=(left, area.centery - rise))
    detail = caption.detail if landed else caption.check.ask if caption.check else ""
    sheet.put(label(detail, 15, MUTED, width=right - left), midleft=(left, area.centery - rise + 22))
    if caption.check and caption.dice:
        gauge = Rect(left, area.bottom - 18, min(260, right - left), 6)
        _draw_gauge(sheet, gauge, caption.check, caption.dice[1] if landed else None, BAD if foe_rolls else GOOD)


def _draw_status(sheet: Sheet, area: Rect, animation: Animation, turn: int, damage: int) -> int:
    """The turn and the damage so far. Gives their left edge."""
    left, limit = area.right - 112, animation.mover.downed_at
    sheet.fill(EDGE, Rect(left, area.top + 12, 1, area.height - 24))
    sheet.put(label(f"Turn {turn}", 15, TEXT, True), midleft=(left + 14, area.centery - 16))
    state = label(f"{damage} damage" if damage else "unhurt", 13, BAD if damage else MUTED)
    sheet.put(state, midleft=(left + 14, area.centery + 3))
    if limit:
        sheet.fill(EDGE, bar := Rect(left + 14, area.bottom - 18, 84, 6))
        sheet.fill(GOOD, bar.move_to(width=round(bar.width * max(0, 1 - damage / limit))))
    return left


def _draw_gauge(sheet: Sheet, bar: Rect, check: Check, roll: Roll | None, passing: Colour) -> None:
    """Every result of the die in a row, with those that meet the DC coloured, and a pin on the one that fell."""
    low, high, _ = check.die.anything

    def x_of(value: float) -> int:
        return round(bar.left + bar.width * min(1, max(0, (value - low) / (high - low + 1))))

    cut = x_of(check.cut)
    start, end = (bar.left, cut) if check.roll_under else (cut, bar.right)
    sheet.fill(EDGE, bar)
    sheet.fill(shade(passing, -0.2), Rect(start, bar.top, end - start, bar.height))
    if roll:
        sheet.put(rounded_box((6, 14), WHITE, 2, PANEL), center=(x_of(roll.low + 0.5), bar.centery))


@lru_cache(maxsize=256)
def _die(face: str, size: int, colour: Colour, corners: int) -> Surface:
    sketch = Sketch(size)
    outline = regular_polygon(0.5, 0.5, 0.47, corners)
    sketch.polygon(regular_polygon(0.5, 0.5, 0.5, corners), INK)
    for place, corner in enumerate(outline):
        light = (-0.12, -0.3, -0.42, -0.34, -0.18, 0.1)[place * 6 // corners]
        sketch.polygon([(0.5, 0.5), corner, outline[(place + 1) % corners]], shade(colour, light))
    sketch.polygon(
        regular_polygon(0.5, 0.52, 0.43, 3) if corners == 6 else [(0.5, 0.04), (0.82, 0.6), (0.5, 0.82), (0.18, 0.6)],
        colour,
    )
    surface = sketch.surface()
    put(surface, label(face, round(size * 0.32), text_colour_on(colour), True), center=(size / 2, size * 0.53))
    return surface


@lru_cache(maxsize=128)
def _card(face: str, size: int, rim: Colour) -> Surface:
    """Face down if `face` is empty."""
    sketch = Sketch(size, 0.7, 1)
    sketch.box(0, 0.02, 0.7, 0.96, rim, 0.09)
    sketch.box(0.04, 0.06, 0.61, 0.87, "#f6f1e4" if face else "#37507e", 0.06)
    for x, y in ((0.15, 0.18), (0.55, 0.82)) if face else ((0.35, 0.5),):
        sketch.polygon(star(x, y, 0.07 if face else 0.2, 0.04, 4), INK if face else GOLD)
    surface = sketch.surface()
    put(surface, label(face, round(size * 0.38), INK, True), center=(size * 0.35, size * 0.49))
    return surface


def _row(sprites: list[Surface], gap: int) -> Surface:
    surface = canvas(sum(sprite.width + gap for sprite in sprites) - gap, sprites[0].height)
    surface.fblits((sprite, (place * (sprite.width + gap), 0)) for place, sprite in enumerate(sprites))
    return surface


def percentile_faces(value: int) -> tuple[str, str]:
    """
    >>> percentile_faces(7), percentile_faces(40), percentile_faces(100)
    (('00', '7'), ('40', '0'), ('00', '0'))
    """
    return f"{value // 10 % 10}0", str(value % 10)


@scalable("size")
def roll_sprite(die: Die, roll: Roll, size: int, colour: Colour, settled: float = 1) -> Surface:
    """The roll; until `settled` reaches 1 the dice still tumble, and the cards turn over."""
    if die.look == "cards":
        return _cards(roll, size, settled)
    thrown = roll.shown if isinstance(die, OneOfTwo) and roll.shown else (roll.low,)
    values = [each if settled >= 1 else (each + 7 * (1 + int(settled * 6))) % die.sides + 1 for each in thrown]
    faces, corners = (percentile_faces(values[0]), 4) if die.sides == 100 else (map(str, values), 6)
    dice = [_die(face, size, colour, corners) for face in faces]
    if settled >= 1 and len(thrown) > 1:
        dropped = 1 - thrown.index(roll.low)
        dice[dropped] = translucent(dice[dropped], _DROPPED)
    return _row([_turned(each, 300 * (1 - settled) ** 2) for each in dice] if settled < 1 else dice, 0)


def _turned(sprite: Surface, degrees: float) -> Surface:
    surface = canvas(*sprite.size)
    put(surface, pygame.transform.rotozoom(sprite, degrees, 1), center=sprite.get_rect().center)
    return surface


def _cards(roll: Roll, size: int, settled: float) -> Surface:
    others = list(roll.shown)
    if roll.low in others:
        others.remove(roll.low)
    up = settled >= 0.6
    cards = [translucent(_card(str(card) * up, size, INK), 0.55 if up else 1) for card in others[: _MOST_CARDS - 1]]
    cards.append(_card(str(roll.low) * up, size, GOLD if up and others else INK))
    if settled < 1:
        narrow = max(2, round(cards[0].width * abs(settled - 0.6) / (0.4 if up else 0.6)))
        for place, card in enumerate(cards):
            cards[place] = canvas(*card.size)
            put(cards[place], pygame.transform.smoothscale(card, (narrow, size)), center=card.get_rect().center)
    return _row(cards, 2)
