"""A creature that has been pasted, dropped or picked, until all that it lacks has been typed."""

import re
from dataclasses import replace
from typing import Any

from sim.errors import BadInput
from sim.files import library
from sim.files.statblocks.block import StatBlock
from sim.model.creatures import Creature
from sim.model.ruleset import Ruleset
from sim.window.rewording import label_of
from sim.window.state.forms import from_text

_OF_ONE_SCENARIO = {"at", "goal", "picture", "dodge_against", "prone", "bound", "binder", "flat_footed"}


class NewCreature:
    def __init__(self, blocks: list[StatBlock], ruleset: Ruleset, role: str = "foe") -> None:
        self.blocks, self.ruleset, self.role, self.number = blocks, ruleset, role, 0
        self._typed: list[dict[str, str]] = [{} for _ in blocks]

    @property
    def block(self) -> StatBlock:
        return self.blocks[self.number]

    @property
    def typed(self) -> dict[str, str]:
        return self._typed[self.number]

    @property
    def refusal(self) -> str:
        return library.why_not_under(self.block, self.ruleset)

    @property
    def read(self) -> StatBlock:
        """What the text gave for this role."""
        return self.block if self.refusal else library.for_role(self.block, self.ruleset, self.role)

    def label(self, key: str) -> str:
        fields = self.ruleset.mover.model_fields | self.ruleset.foe.model_fields
        return (key in fields and fields[key].title) or label_of(key)

    @property
    def questions(self) -> dict[str, str]:
        """Each key to be typed, with why: the reader asks for it, or the game cannot do with what was read."""
        return {} if self.refusal else library.questions(self.block, self.ruleset, self.role)

    def _mistakes(self, keys: dict[str, Any]) -> dict[str, str]:
        return library.mistakes_in(keys, self.ruleset, self.role)

    def _answers(self) -> dict[str, Any]:
        texts = {key: text.strip() for key, text in self.typed.items() if text.strip()}
        return {
            key: int(text) if re.fullmatch(r"[+-]?[0-9]{1,6}", text) and key != "name" else from_text(text)
            for key, text in texts.items()
        }

    def keys(self) -> dict[str, Any]:
        """For placing it. Raises BadInput while a question is open."""
        if self.refusal:
            raise BadInput(self.refusal)
        questions, answers = self.questions, self._answers()
        if lacking := [self.label(key) for key in questions if key not in answers]:
            raise BadInput(f"Type {', '.join(lacking)} first.")
        keys = self.read.keys | {key: answers[key] for key in questions}
        for key, cause in self._mistakes(keys).items():
            raise BadInput(f"{self.label(key)}: {cause}")
        return keys

    def to_keep(self) -> StatBlock:
        """With what has been typed, which has to be sound. A question that is left open stays one."""
        answers = self._answers()
        for key, cause in self._mistakes(self.read.keys | answers).items():
            if key in answers and key in self.questions:
                raise BadInput(f"{self.label(key)}: {cause}")
        asks = {key: why for key, why in self.block.asks.items() if key not in answers}
        return replace(self.block, keys=self.block.keys | answers, asks=asks)


def block_of(creature: Creature, ruleset: Ruleset) -> StatBlock:
    """A creature of the map, to be kept."""
    keys = creature.model_dump(mode="json", exclude_unset=True, exclude_none=True, exclude=_OF_ONE_SCENARIO)
    return StatBlock(library.blocks_game(ruleset.name), keys)
