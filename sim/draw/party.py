"""A party's turns and its foes' as one animation, and the cards that tell how each mover fares."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from pygame import Rect

from sim.draw.animation import Animation, Clip, Clips, Moment, PartyEnded
from sim.draw.palette import AMBER, BAD, EDGE, GOLD, GOOD, MUTED, PANEL, RAISED, TEXT
from sim.draw.scaling import Sheet
from sim.draw.scene import Scene
from sim.draw.sketch import rounded_box
from sim.draw.text import label
from sim.draw.tokens import face_of
from sim.model.events import Ended, TurnBegan
from sim.model.scenario import Progress, Scenario
from sim.model.state import DOWNED, SEEN, Stance
from sim.play.party import Played
from sim.play.together import Fate, Trip
from sim.wording import counted

CARD = 50  # its height
_WIDEST_CARD, _NARROWEST_CARD, _PLATE, _GAP = 200, 130, 72, 6
_LONGEST_HOLD, _CLOSING_HOLD = 1.2, 4  # seconds
_THROUGH = "through"
_ENDS = {"arrived": _THROUGH, "downed": "down", "fell": "fell", "stuck": "left behind"}


class Member(NamedTuple):
    """A mover, as the table sees it."""

    name: str
    hp: int | None
    most_hp: int | None
    conditions: str


def conditions_of(stance: Stance) -> str:
    posture = [stance.posture] * (stance.posture != "standing")
    return ", ".join(posture + [each for each in SEEN if each in stance.conditions])


def animated(played: Played) -> Animation:
    return Animation(played.scenario, played.events, played.mover, played.round)


class FightAnimation(Clips):
    """Turns and attacks, one after another. Each is a part, with a scene of its own."""

    def __init__(self, played: Sequence[Played]) -> None:
        super().__init__()
        self.played, self.parts, self.scene = played, list[Animation](), cache(self._scene)
        for number in range(len(played)):
            self.parts.append(self._part(number))
            for clip in self.parts[-1].clips:
                self.clips.append(clip._replace(start=self.duration, hold=min(clip.hold, _LONGEST_HOLD), part=number))

    def _part(self, number: int) -> Animation:
        return animated(self.played[number])

    def _scene(self, number: int) -> Scene:
        return replace(Scene.of(self.played[number].scenario, self.played[number].mover), goal=None)

    def whose_turn(self, moment: Moment) -> str | None:
        part = self.parts[moment.clip.part]
        is_own_turn = isinstance(part.clips[0].event, TurnBegan | Ended)
        return part.mover.name if is_own_turn and not isinstance(moment.clip.event, PartyEnded) else None


class PartyAnimation(FightAnimation):
    """A whole crossing. Those that have left the map are still drawn, faintly, where they left it."""

    def __init__(self, scenario: Scenario, trip: Trip) -> None:
        self.scenario, self.fates = scenario, trip.fates
        self._last_parts = {played.mover: number for number, played in enumerate(trip.played)}
        super().__init__(trip.played)
        last = self.clips[-1]
        self.ending = _ending(trip.fates, trip.played[-1].round)
        self.clips.append(Clip(self.ending, last.after, last.after, self.duration, 0, _CLOSING_HOLD, last.part))

    def _gone_before(self, number: int) -> dict[str, Fate]:
        return {name: fate for name, fate in self.fates.items() if self._last_parts[name] < number}

    def _part(self, number: int) -> Animation:
        played, gone = self.played[number], self._gone_before(number)
        now, progress = played.scenario, played.scenario.progress or Progress()
        movers = tuple(
            each.model_copy(update={"at": gone[each.name].square}) if each.name in gone else now.mover(each.name)
            for each in self.scenario.movers
        )
        down = {name: DOWNED for name, fate in gone.items() if fate.end in ("downed", "fell")}
        progress = replace(progress, stances={**progress.stances, **down})
        everyone = replace(now, movers=movers, allies=self.scenario.allies, progress=progress)
        return animated(played._replace(scenario=everyone))

    def _scene(self, number: int) -> Scene:
        played = self.played[number]
        gone = frozenset(self._gone_before(number)).difference(ally.name for ally in played.scenario.allies)
        return replace(Scene.of(played.scenario, played.mover), scenario=self.parts[number].scenario, gone=gone)

    def members(self, moment: Moment) -> list[Member]:
        """As things stand at that moment: the cards must not tell how a roll will end."""
        part, snapshot, found = self.parts[moment.clip.part], moment.snapshot, []
        gone = self._gone_before(moment.clip.part + (snapshot is part.end))
        for mover in part.scenario.movers:
            damage, told = part.scenario.damage_to(mover), conditions_of(part.scenario.stance_of(mover))
            if mover is part.mover:
                damage, told = snapshot.damage, snapshot.posture * (snapshot.posture != "standing")
            told = _ENDS[gone[mover.name].end] if mover.name in gone else told
            told = told or f"{damage} damage" * bool(damage and not mover.hit_points)
            found.append(Member(mover.name, mover.hit_points and mover.hit_points - damage, mover.hit_points, told))
        return found


def _ending(fates: Mapping[str, Fate], rounds: int) -> PartyEnded:
    verbs = {"downed": "is down", "fell": "fell", "stuck": "is left behind"}
    lost = [f"{name} {verbs[fate.end]} at {fate.square}" for name, fate in fates.items() if fate.end != "arrived"]
    damage = sum(fate.damage for fate in fates.values())
    cost = f"{damage} damage in all" if damage else "no damage"
    detail = "; ".join([*lost, f"{counted(rounds, 'round')}, {cost}"])
    return PartyEnded(len(fates) - len(lost), len(fates), detail)


def _across(width: int, members: int) -> int:
    return max(1, min(members, (width - _PLATE) // _NARROWEST_CARD))


def cards_height(width: int, members: int) -> int:
    return math.ceil(members / _across(width, members)) * (CARD + _GAP) - _GAP


def draw_cards(
    sheet: Sheet, area: Rect, scenario: Scenario, round_: int, party: Sequence[Member], acting: str | None
) -> None:
    """The round, then a card for each. Too many for one row go on in the next."""
    plate = sheet.put(rounded_box((_PLATE, CARD), PANEL, 10, EDGE), topleft=area.topleft)
    sheet.put(label("ROUND", 11, MUTED, True), center=(plate.centerx, plate.top + 12))
    sheet.put(label(str(round_), 25, GOLD, True), center=(plate.centerx, plate.top + 32))
    across = _across(area.width, len(party))
    width = min(_WIDEST_CARD, (area.width - _PLATE) // across)
    for place, member in enumerate(party):
        row, column = divmod(place, across)
        card = Rect(plate.right + _GAP + column * width, area.top + row * (CARD + _GAP), width - _GAP, CARD)
        _draw_card(sheet, card, scenario, member, member.name == acting)


def draw_cards_at(sheet: Sheet, area: Rect, crossing: PartyAnimation, moment: Moment) -> None:
    round_ = crossing.played[moment.clip.part].round
    draw_cards(sheet, area, crossing.scenario, round_, crossing.members(moment), crossing.whose_turn(moment))


def _draw_card(sheet: Sheet, card: Rect, scenario: Scenario, member: Member, acts: bool) -> None:
    name, hp, most_hp, conditions = member
    sheet.put(rounded_box(card.size, RAISED if acts else PANEL, 10, GOLD if acts else EDGE), topleft=card.topleft)
    face = face_of(scenario, name, 42 if card.width > 170 else 28)
    left = sheet.put(face, midleft=(card.left + 4, card.centery + 1)).right + 4
    right = end = card.right - 8
    if hp is not None and most_hp:
        colour = GOOD if hp > most_hp / 2 else GOLD if hp > most_hp / 4 else BAD
        figure = f"{hp}/{most_hp}" if card.width > 150 else str(hp)
        end = sheet.put(label(figure, 14, colour, True), midright=(right, card.top + 13)).left - 4
        sheet.fill(EDGE, bar := Rect(left, card.top + 24, right - left, 5))
        sheet.fill(colour, bar.move_to(width=math.ceil(bar.width * max(0, hp) / most_hp)))
    sheet.put(label(name, 14, GOLD if acts else TEXT, True, end - left), midleft=(left, card.top + 13))
    told = label(conditions, 12, GOOD if conditions == _THROUGH else AMBER, True, right - left)
    sheet.put(told, midleft=(left, card.top + 39))
