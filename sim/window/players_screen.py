"""What the players see: the map from edge to edge, with nothing on it that only the GM knows."""

import math
from dataclasses import replace

import pygame
from pygame import Rect, Surface, Vector2

from sim.draw import caption
from sim.draw.animation import Moment
from sim.draw.frame import draw_frame, foe_at, mover_at
from sim.draw.palette import EDGE, GOLD, INK, MUTED, PANEL, TEXT
from sim.draw.party import CARD, FightAnimation, Member, draw_cards
from sim.draw.scaling import Sheet
from sim.draw.scene import Scene
from sim.draw.sketch import rounded_box
from sim.draw.terrain import draw_ground
from sim.draw.text import label, tag, wrapped
from sim.draw.tokens import Token
from sim.draw.view import View
from sim.model.events import FoeMoved
from sim.window.state.window_state import WindowState
from sim.wording import sentence

_SHEET = 960, 576  # the screen, in the measures that its cards and text are laid out in
_MARGIN, _CAPTION = 10, 620
_MOST_ROWS, _FEWEST_ROWS, _FOLLOWING_ROWS = 10, 6, 9  # of squares, from the top of the map's area to its foot
_ZOOM_STEP = 1.25
_SLACK = 0.15  # of the area: how far from the middle a token can go before the camera moves
_CATCH_UP = 0.25  # seconds


class Follower:
    """A camera that shows a small map whole, and on a large one keeps whoever acts near the middle."""

    def __init__(self) -> None:
        self.zoom, self.whole, self.moving = 0, False, False
        self._centre: Vector2 | None = None  # in squares

    def zoom_by(self, notches: int) -> None:
        self.zoom, self.whole = max(-6, min(3, self.zoom + notches)), False

    def toggle_whole(self) -> None:
        self.zoom, self.whole = 0, not self.whole

    def view(self, area: Rect, shape: tuple[int, int], focus: Vector2 | None, seconds: float) -> View:
        """After so many more seconds of following `focus`."""
        size = Vector2(shape[1], shape[0])
        fitted = max(1, int(min(area.width / size.x, area.height / size.y, area.height / _FEWEST_ROWS)))
        usual = fitted if fitted >= area.height / _MOST_ROWS else area.height // _FOLLOWING_ROWS
        cell = fitted if self.whole or focus is None else max(fitted, round(usual * _ZOOM_STEP**self.zoom))
        seen, focus = Vector2(area.size) / cell, size / 2 if focus is None else focus
        centre, self.moving = Vector2(focus if self._centre is None else self._centre), False
        for axis in (0, 1):
            half, slack = min(seen[axis], size[axis]) / 2, _SLACK * seen[axis]
            here = pygame.math.clamp(centre[axis], half, size[axis] - half)
            wanted = pygame.math.clamp(here, focus[axis] - slack, focus[axis] + slack)
            gap = pygame.math.clamp(wanted, half, size[axis] - half) - here
            centre[axis] = here + gap * (1 - math.exp(-seconds / _CATCH_UP))
            self.moving |= abs(gap) * cell > 1
        self._centre = centre
        return View(round(area.centerx - centre.x * cell), round(area.centery - centre.y * cell), cell)


class PlayersScreen:
    def __init__(self, state: WindowState) -> None:
        self.state, self.camera = state, Follower()
        self._round, self._members = 0, list[Member]()  # as they stood before the animation that is playing
        self._scene_of: tuple[object, ...] = ()
        self._scene = Scene(state.scenario)
        self._ground = self._shaded = Surface((0, 0))
        self._patch = Rect()  # the part of the map that they hold, in pixels from its corner
        self._ground_of: tuple[object, ...] = ()
        self._shaded_of: Scene | None = None

    @property
    def scene(self) -> Scene:
        """The same object until something in it changes."""
        state, playback = self.state, self.state.playback
        known = state.scene_after(playback.moment.snapshot) if playback else state.scene
        sprung = state.at_table.animation.end.sprung if state.at_table and state.at_table.animation else frozenset()
        sprung = playback.moment.clip.after.sprung if playback else sprung
        parts = (known.scenario, known.threats, known.goal, known.plan)
        if list(map(id, parts)) != list(map(id, self._scene_of)) or sprung != self._scene.sprung:
            self._scene, self._scene_of = replace(known, shows_hidden=False, sprung=sprung), parts
        return self._scene

    def draw(self, screen: Surface, seconds: float, typed: str = "", hint: str = "") -> None:
        """`seconds` have passed since the last frame. `typed` is a roll that has not been entered yet."""
        sheet = Sheet(screen, min(screen.width / _SHEET[0], screen.height / _SHEET[1]))
        page = Rect(0, 0, screen.width / sheet.scale, screen.height / sheet.scale).inflate(-2 * _MARGIN, -2 * _MARGIN)
        scene, playback, table = self.scene, self.state.playback, self.state.at_table
        party = self._party()
        top = round((CARD + 2 * _MARGIN) * sheet.scale) * bool(party)
        area = Rect(0, top, screen.width, screen.height - top - round((caption.HEIGHT + 2 * _MARGIN) * sheet.scale))
        actor = self._actor(scene)
        view = self.camera.view(area, scene.board.shape, actor and actor.centre(View(0, 0, 1)), seconds)
        self._draw_map(screen, view, scene)
        if playback:
            draw_frame(screen, view, scene, playback.animation, playback.moment)
        else:
            scene.draw_route_and_tokens(screen, view, table.waiting_steps if table else (), actor)
        if party:
            draw_cards(sheet, page, self.state.scenario, self._round, party, self._whose_turn)
        strip = Rect(0, 0, _CAPTION, caption.HEIGHT).move_to(midbottom=page.midbottom)
        if playback:
            caption.draw_caption(screen, strip, playback.animation, playback.moment, sheet.scale, status=not party)
        elif table and table.missing:
            _draw_question(sheet, strip, table.missing.dice, sentence(table.fight.asked), typed)
        if hint:
            sheet.put(tag(hint, 13, PANEL, EDGE, page.width), midbottom=(page.centerx, strip.top - 6))

    def _actor(self, scene: Scene) -> Token | None:
        playback, table = self.state.playback, self.state.at_table
        if playback and isinstance(move := playback.moment.clip.event, FoeMoved):
            return foe_at(scene, move, playback.moment.progress)
        if playback:
            return mover_at(playback.animation, playback.moment)
        if table and table.animation:
            return mover_at(table.animation, Moment(table.animation.clips[-1], 1))
        return scene.tokens[-1] if scene.mover else None

    def _draw_map(self, screen: Surface, view: View, scene: Scene) -> None:
        """More than is in sight is kept, so that the camera can move without the ground being drawn again."""
        whole = View(0, 0, view.cell).bounds(scene.board.shape)
        seen = screen.get_rect().move(-view.left, -view.top).clip(whole)
        if self._ground_of != (scene.board, view.cell) or not self._patch.contains(seen):
            self._patch, self._ground_of = seen.scale_by(1.6).clip(whole), (scene.board, view.cell)
            self._ground, self._shaded_of = Surface(self._patch.size, 0, screen), None
            draw_ground(self._ground, View(-self._patch.left, -self._patch.top, view.cell), scene.board)
        if self._shaded_of is not scene:
            self._shaded, self._shaded_of = self._ground.copy(), scene
            scene.draw_shading(self._shaded, View(-self._patch.left, -self._patch.top, view.cell))
        if seen.size != screen.size:
            screen.fill(INK)
        screen.blit(self._shaded, self._patch.move(view.left, view.top))

    def _party(self) -> list[Member]:
        """While dice are seen to roll, the cards must not tell how they end."""
        table, playback = self.state.table, self.state.playback
        if playback and (crossing := playback.party):
            self._round = crossing.played[playback.moment.clip.part].round
            return crossing.members(playback.moment)
        if not (table and playback and self._members):
            self._round, self._members = (table.fight.round, table.party) if table else (0, [])
            return self._members
        scenario, actor = playback.animation.scenario, playback.animation.mover.name
        damage = {mover.name: scenario.damage_to(mover) for mover in scenario.movers}
        damage[actor] = playback.moment.snapshot.damage
        present = (each for each in self._members if each.name in damage)
        return [each._replace(hp=each.most_hp and each.most_hp - damage[each.name]) for each in present]

    @property
    def _whose_turn(self) -> str | None:
        table, playback = self.state.table, self.state.playback
        if playback and isinstance(playback.whole, FightAnimation):
            return playback.whole.whose_turn(playback.moment)
        return table.fight.mover if table and not table.fight.is_foes_turn else None


def _draw_question(sheet: Sheet, strip: Rect, dice: str, purpose: str, typed: str) -> None:
    sheet.put(rounded_box(strip.size, PANEL, 10, GOLD), topleft=strip.topleft)
    line = sheet.put(rounded_box((72, 52), INK, 8, EDGE), midright=(strip.right - 12, strip.centery))
    sheet.put(label(typed or "?", 28, TEXT if typed else MUTED, True, line.width), center=line.center)
    room = line.left - strip.left - 28
    sheet.put(label(f"Roll {dice}", 20, GOLD, True, room), topleft=(strip.left + 16, strip.top + 6))
    for place, words in enumerate(wrapped(purpose, 13, room)[:2]):
        sheet.put(label(words, 13, TEXT), topleft=(strip.left + 16, strip.top + 35 + 16 * place))
