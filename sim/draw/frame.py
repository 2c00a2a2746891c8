"""One frame of an animation on the map: the moving tokens, attacks, and the verdict above the mover."""

import math
from functools import lru_cache

from pygame import Surface, Vector2

from sim.board.square import Square
from sim.board.walls import Door
from sim.draw.animation import Animation, Fell, Moment
from sim.draw.caption import ROLL_LANDS, caption_of
from sim.draw.palette import BAD, GOLD, INK, WHITE
from sim.draw.scaling import text_size
from sim.draw.scene import Scene
from sim.draw.sketch import Sketch, put, star, stroke
from sim.draw.terrain import draw_door, draw_walls
from sim.draw.text import outlined, tag
from sim.draw.tokens import LYING, Token, draw_tokens, letters_of
from sim.draw.trail import check_colour, draw_foes_path, draw_steps
from sim.draw.view import View
from sim.model.events import Attacked, Checked, Damaged, DoorOpened, Ended, FoeMoved, FoesWoke, PostureChanged, Stepped

_OVER_THE_EDGE = Vector2(0.4, 0.6)  # where a fall ends, from the square fallen from
_LONGEST_TRAIL = 400  # steps


def _corner(square: Square) -> Vector2:
    return Vector2(square.column, square.row)


def _eased(progress: float) -> float:
    return progress * progress * (3 - 2 * progress)


def _hand_over_hand(progress: float) -> float:
    """Three pulls, with a rest after each."""
    pulls, part = divmod(progress * 3, 1)
    return min(1, (pulls + _eased(part)) / 3)


def mover_at(animation: Animation, moment: Moment) -> Token:
    (clip, progress), snapshot = moment, moment.snapshot
    place, swell = _corner(snapshot.square), math.sin(math.pi * progress)
    scale, spin = 1.0, 0.0
    fall = progress**2 if isinstance(clip.event, Fell) else float(snapshot.fallen)
    was, is_now = (float("fly" in each.gaits) for each in (clip.before, clip.after))
    swims = "swim" in (clip.after if progress > 0.5 else clip.before).gaits
    match event := clip.event:
        case Stepped(gaits=gaits) if "climb" in gaits:
            place = _corner(event.origin).lerp(_corner(event.square), _hand_over_hand(progress))
            scale, spin = 1 + 0.12 * swell, 12 * math.sin(3 * math.pi * progress) * (progress < 1)
        case Stepped(gaits=gaits):
            place = _corner(event.origin).lerp(_corner(event.square), progress)
            scale = 1 + swell * (0.35 if {"jump", "vault", "drop"} & set(gaits) else 0.05)
            forwards = 1 if event.square.column >= event.origin.column else -1
            spin = forwards * 360 * _eased(progress) % 360 if "tumble" in gaits else 0
            spin = spin or 16 * math.sin(math.tau * progress) * ("balance" in gaits or "swim" in gaits)
        case Fell():
            place = _corner(clip.before.square).lerp(_corner(event.square), min(1, progress * 2.5))
        case Damaged() if event.amount:
            place.x += 0.07 * math.sin(progress * 3 * math.tau)
        case PostureChanged("standing") if clip.before.posture == "prone":
            spin, scale = LYING * (1 - _eased(progress)), 1 + 0.15 * swell
        case Ended(outcome="blocked" | "stalled"):
            # It is left on the last square where it could stop, which may be some way back.
            place = _corner(clip.before.square).lerp(_corner(event.square), _eased(progress))
            place = place.move_towards(_corner(snapshot.facing or event.square), 0.4 * swell)
        case Ended(outcome="arrived"):
            scale += 0.2 * swell
    if fall and (ground := animation.scenario.board[clip.after.square]).drop:
        is_pit = ground.is_hazard and ground.width is None
        place, scale = place + _OVER_THE_EDGE * fall * (not is_pit), 1 - 0.45 * fall
    token = Token(animation.mover, place.x, place.y, snapshot.posture, scale, spin or (360 + LYING) * fall)
    return token._replace(lift=was + (is_now - was) * progress, swims=swims)


def _lunge(progress: float) -> float:
    """How far an attacker leans in: up to 1 as the die lands, and then part of the way back."""
    return (progress / ROLL_LANDS) ** 4 if progress < ROLL_LANDS else 1 - (progress - ROLL_LANDS)


def _steps_made(move: FoeMoved, progress: float) -> float:
    """A charge gathers speed all the way."""
    return (progress**2 if move.charges else progress) * (len(move.path) - 1)


def foe_at(scene: Scene, move: FoeMoved, progress: float) -> Token:
    """Part of the way along its path: flying if it can, and else climbing or swimming where the ground calls for it."""
    done, part = divmod(_steps_made(move, progress), 1)
    foe, board = scene.scenario.foe(move.foe), scene.scenario.board
    origin, square = (move.path[min(int(done) + each, len(move.path) - 1)] for each in (0, 1))
    here, there = scene.token_of(foe, origin), scene.token_of(foe, square)
    climbs = not foe.flies and board[origin].elevation != board[square].elevation
    place = Vector2(here.x, here.y).lerp((there.x, there.y), _hand_over_hand(part) if climbs else part)
    token = (there if part > 0.5 else here)._replace(x=place.x, y=place.y, posture="standing")
    return token._replace(
        scale=here.scale + (there.scale - here.scale) * part,
        spin=12 * math.sin((3 if climbs else 2) * math.pi * part) * (climbs or token.swims),
        lift=max(token.lift, min(1, 6 * progress, 6 * (1 - progress)) * foe.flies),
    )


def _posed(scene: Scene, token: Token, moment: Moment, target: Vector2) -> Token:
    """The token, shifted if it is the foe that is moving or attacking."""
    event, place = moment.clip.event, Vector2(token.x, token.y)
    if isinstance(event, FoeMoved) and event.foe == token.creature.name:
        return foe_at(scene, event, moment.progress)
    if isinstance(event, Attacked) and event.foe == token.creature.name:
        place = place.move_towards(target - Vector2(token.creature.side / 2), 0.22 * _lunge(moment.progress))
    return token._replace(x=place.x, y=place.y)


def draw_frame(surface: Surface, view: View, scene: Scene, animation: Animation, moment: Moment) -> None:
    """Draw the steps made, the tokens and the event, on a surface that already has the ground and `scene`'s shading."""
    clip, side = moment.clip, animation.mover.side
    _draw_doors(surface, view, scene.board.doors, moment)
    made = (clip.after if moment.progress > 0.9 else clip.before).steps
    draw_steps(surface, view, animation.steps[max(0, made - _LONGEST_TRAIL) : made], scene.spaces)
    mover = scene.spaces.fitted(mover_at(animation, moment))
    target = Vector2(mover.x + side / 2, mover.y + side / 2)
    others = {each.creature.name: _posed(scene, each, moment, target) for each in scene.others}
    if isinstance(move := clip.event, FoeMoved):
        spaces = scene.spaces_of(scene.scenario.foe(move.foe))
        draw_foes_path(surface, view, move, spaces, int(_steps_made(move, moment.progress)))
    draw_tokens(surface, view, [*others.values(), mover], letters_of(scene.scenario))
    if isinstance(clip.event, Attacked) and clip.event.foe in others:
        _draw_blow(surface, view, others[clip.event.foe], mover, clip.event.result != "miss", moment.progress)
    for token in [others[name] for name in caption_of(clip).foes] or [mover]:
        _draw_verdict(surface, view, token, moment)


def _draw_doors(surface: Surface, view: View, doors: tuple[Door, ...], moment: Moment) -> None:
    if isinstance(event := moment.clip.event, DoorOpened):
        draw_door(surface, view, doors[event.door], _eased(moment.progress))
        doors = doors[: event.door] + doors[event.door + 1 :]
    draw_walls(surface, view, doors)


def _draw_blow(surface: Surface, view: View, foe: Token, mover: Token, hits: bool, progress: float) -> None:
    """An arrow from the foe, which strikes the mover or goes wide."""
    cell, start, end = max(view.cell, 14), foe.centre(view), mover.centre(view)
    way = (end - start or Vector2(0, -1)).normalize()
    landed = progress >= ROLL_LANDS
    wide = way.rotate(90) * cell * 0.6 * min(1, (progress - ROLL_LANDS) * 8) * (landed and not hits)
    start, end = start + way * view.cell * foe.creature.side * 0.3, end + (wide or -way * view.cell * 0.25)
    tip = start.lerp(end, 1 if landed else 0.25 + 0.75 * _lunge(progress))
    back = (start - tip or -way).normalize() * cell * 0.26
    for colour, width in ((INK, cell * 0.09 + 4), (WHITE if wide else BAD, cell * 0.09)):
        for tail in (start, tip + back.rotate(32), tip + back.rotate(-32)):
            stroke(surface, tail, tip, colour, width)
    if landed and hits:
        put(surface, _burst(round(cell * (0.95 - (progress - ROLL_LANDS) * 0.7))), center=tip)


@lru_cache(maxsize=32)
def _burst(size: int) -> Surface:
    sketch = Sketch(size)
    for colour, outer in ((INK, 0.5), (GOLD, 0.42), (WHITE, 0.24)):
        sketch.polygon(star(0.5, 0.5, outer, outer * 0.48, 8), colour)
    return sketch.surface()


def _draw_verdict(surface: Surface, view: View, token: Token, moment: Moment) -> None:
    event, caption = moment.clip.event, caption_of(moment.clip)
    size = text_size(view.cell, 0.36, 14, 22)
    if isinstance(event, Checked) and moment.progress < ROLL_LANDS:
        sprite = tag(f"{event.check.dc_name} {event.check.dc}", size - 4, check_colour(event.check.kind))
    elif not caption.verdict or (caption.dice and moment.progress < ROLL_LANDS):
        return
    elif isinstance(event, Damaged | FoesWoke):
        sprite = outlined(caption.verdict, round(size * 1.4), caption.colour)
    else:
        sprite = tag(caption.verdict, size - 3, caption.colour)
    rise = view.cell * token.creature.side * 0.45 + 5 * moment.progress
    place = sprite.get_rect(midbottom=round(token.centre(view) - Vector2(0, rise)))
    surface.blit(sprite, place.clamp(surface.get_clip()))
