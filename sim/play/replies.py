"""Calling the compiled turns of the foes, and opening the doors that they pass."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.board.sight import NOBODY
from sim.model.movement import SQUARE
from sim.play import floods, foes
from sim.play.doors import DoorSet, DoorSteps
from sim.play.stage import Stage
from sim.play.threats import Places, Records


class Replies(NamedTuple):
    """The foes' round, for each of some positions of the mover. The middle two are as in `foes.Round`."""

    places: Places
    attacks: NDArray[np.int32]
    paths: NDArray[np.int32]
    opened: dict[int, dict[int, DoorSet]]  # by reply, if any door opens in it, and by foe

    def doors(self, reply: int, open_before: DoorSet) -> DoorSet:
        return open_before.union(*self.opened[reply].values()) if reply in self.opened else open_before


class FoeTurns:
    def __init__(self, stage: Stage) -> None:
        self.stage, self._walking_with = stage, lru_cache(stage.most_kept)(self._walking_when_open)

    def replies(
        self,
        places: Places,
        open_doors: DoorSet,
        movers: NDArray[np.intp],
        with_paths: bool = False,
        only: int | None = None,
    ) -> Replies:
        """Where the foes go and what they do, against a mover that ends its turn on each of those positions.

        With `only`, no other foe moves.
        """
        creatures = self.stage.creatures
        if only is not None:
            creatures = creatures.copy()
            creatures["holds"] |= np.arange(len(creatures)) != only
        count, after = len(self.stage.foes), np.repeat(places[None], len(movers), axis=0)
        longest = max(foe.movement.at_most for foe in self.stage.foes) // SQUARE * 2 + 3 if with_paths else 0
        attacks = np.empty((len(movers), count, 2), np.int32)
        paths = np.zeros((len(movers), count * with_paths, longest), np.int32)
        rows = np.empty((len(movers), 2), np.int64)
        rows[:, 0], rows[:, 1] = movers, self.stage.shapes.ravel()[movers]
        replies = Replies(after, attacks, paths, {})
        self._play_on(replies, creatures, rows, 0, open_doors)
        return replies

    def _play_on(
        self,
        replies: Replies,
        creatures: Records,
        movers: NDArray[np.int64],
        first: int,
        open_doors: DoorSet,
        opener: int = NOBODY,
        has_to_attack: bool = False,
    ) -> None:
        """The round against those movers, which are the `replies` from `first` on. A door changes the rest of it."""
        part, has_doors = slice(first, first + len(movers)), open_doors != self.stage.doors.all_open
        opening = np.full((len(movers), 4 * has_doors), NOBODY, np.int32)
        done, walking = foes.Round(replies.attacks[part], replies.paths[part], opening), self._walking_with(open_doors)
        view = self.stage.doors.view(open_doors)
        foes.take_turns(
            view,
            walking,
            creatures,
            len(self.stage.foes),
            movers,
            replies.places[part],
            done,
            opener,
            has_to_attack,
        )
        for index in np.flatnonzero(opening[:, 0] != NOBODY).tolist() if has_doors else ():
            who, position, direction, attacks = opening[index].tolist()
            steps = self._door_steps_of_foes[self.stage.creatures["walker"][who]]
            doors = steps.doorways[steps.at[position, direction]] - open_doors
            replies.opened.setdefault(first + index, {})[who] = doors
            self._play_on(
                replies, creatures, movers[index : index + 1], first + index, open_doors | doors, who, bool(attacks)
            )

    @cached_property
    def _door_steps_of_foes(self) -> list[DoorSteps]:
        """By kind of foe."""
        step_at, has_door = self.stage.walking.step_at, np.append(self.stage.walking.steps["door"], False)
        return [
            DoorSteps(self.stage.doors, has_door[each], sides)
            for each, sides in zip(step_at, self.stage.walking.sides, strict=True)
        ]

    def _walking_when_open(self, open_doors: DoorSet) -> floods.Walking:
        walking = self.stage.walking
        if open_doors == self.stage.doors.open_at_first:
            return walking
        are_open = np.array([steps.are_open(open_doors) for steps in self._door_steps_of_foes], np.bool_)
        step_at = walking.step_at + len(walking.steps) * are_open.reshape(walking.step_at.shape).astype(np.int32)
        steps = np.tile(walking.steps, 2)
        steps["door"][len(walking.steps) :] = False
        return walking._replace(step_at=step_at, steps=steps)
