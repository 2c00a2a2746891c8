"""The tokens of an imported scene, as creatures. No number is made up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sim import rules
from sim.errors import BadInput
from sim.files import library, roster
from sim.files.importers.imported import Token, listed
from sim.files.limits import MOST_CREATURES
from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.reading import read_actor
from sim.model.creatures import Ally, Creature
from sim.model.placement import misplacements
from sim.model.ruleset import Ruleset
from sim.model.scenario import Scenario
from sim.model.validation import validated
from sim.model.values import LONGEST_NAME

_LONGEST_STEM = LONGEST_NAME - len(library.NO_NUMBERS) - 6  # leaves room for a number too
_ROLES = {"hostile": "foe", "friendly": "mover"}


def with_tokens(empty: Scenario, tokens: Sequence[Token], game: str | None = None) -> tuple[Scenario, list[str]]:
    """The scenario with a creature for each token that has room to stand, and notes on where their numbers are from.

    Unless `game` is given, it is the one that most of the actors, and of the kept creatures named, belong to.
    """
    tokens, extra = tokens[:MOST_CREATURES], tokens[MOST_CREATURES:]
    notes: dict[str, list[str]] = {"Tokens past the limit, left out": [token.name for token in extra]}
    actors = _actors(tokens, notes)
    ruleset = rules.ruleset(game or _likeliest_game(tokens, actors) or empty.ruleset.name)
    placed: dict[str, list[Any]] = {"mover": [], "foe": [], "ally": []}
    for token, name, actor in zip(tokens, _distinct_names(tokens), actors, strict=True):
        role, creature = _creature(token, name, actor, ruleset, notes)
        placed[role].append(creature)
    empty = replace(empty, ruleset=ruleset, options=ruleset.options(), diagonals=ruleset.diagonals)
    scenario = _peopled(empty, placed)
    for problem in sorted({each[:2] for each in misplacements(scenario)}, reverse=True):
        notes.setdefault("Tokens with no room to stand, left out", []).append(placed[problem[0]].pop(problem[1]).name)
    scenario = _peopled(scenario, placed)
    sentences = [f"{what}: {listed(names)}." for what, names in notes.items() if names]
    return scenario, sentences + library.without_numbers_note(scenario.allies)


def _peopled(scenario: Scenario, placed: dict[str, list[Any]]) -> Scenario:
    return replace(scenario, movers=tuple(placed["mover"]), foes=tuple(placed["foe"]), allies=tuple(placed["ally"]))


def _actors(tokens: Sequence[Token], notes: dict[str, list[str]]) -> list[StatBlock | None]:
    """Tokens may share an actor, which is read once."""
    blocks: dict[int, StatBlock] = {}
    for key, token in {id(token.actor): token for token in tokens if token.actor}.items():
        try:
            blocks[key] = read_actor(token.actor)
        except BadInput as error:
            notes.setdefault(f"Actors not read ({error})", []).append(token.name)
    return [blocks.get(id(token.actor)) for token in tokens]


def _likeliest_game(tokens: Sequence[Token], actors: list[StatBlock | None]) -> str | None:
    games = [actor.rules for actor in actors if actor]
    for game in library.kept_games() if not games else ():
        kept = library.kept(game)
        games += [game for token in tokens if _match(token, kept)]
    return next((game for game, _ in Counter(games).most_common() if game in rules.FOLDERS), None)


def _match(token: Token, by_name: dict[str, Any]) -> Any:
    return by_name.get(library.plain_name(token.name)) or by_name.get(library.without_number(token.name))


def _distinct_names(tokens: Sequence[Token]) -> Iterator[str]:
    names = [token.name[:_LONGEST_STEM].strip() for token in tokens]
    taken, numbers = Counter(map(str.casefold, names)), Counter[str]()
    for name in names:
        numbered, key = name, name.casefold()
        while taken[key] > 1 and numbered.casefold() in taken:
            numbers[key] += 1
            numbered = f"{name} {numbers[key]}"
        yield numbered


def _creature(
    token: Token, name: str, actor: StatBlock | None, ruleset: Ruleset, notes: dict[str, list[str]]
) -> tuple[str, Creature]:
    """A hostile token is a foe and a friendly one a mover, if it has numbers. The rest are allies, which need none."""
    own = {"name": name, "at": token.square}
    bare = validated(Ally, own | {"size": token.size})
    role = _ROLES.get(token.attitude)
    if role and (found := _numbers(token, actor, ruleset, role)):
        source, block = found
        cause = library.why_not_under(block, ruleset)
        block = library.for_role(block, ruleset, role)
        if not (cause := cause or ("it leaves open " + ", ".join(block.asks)) * bool(block.asks)):
            try:
                keys = block.keys | own | ({"goal": "away"} if role == "mover" else {})
                creature = validated(library.model_of(ruleset, role), keys)
            except BadInput as error:
                cause = str(error).splitlines()[0]
            else:
                notes.setdefault(f"Numbers from {source}", []).append(name)
                for each in block.not_understood:
                    notes.setdefault(f"Not understood, so not played ({each})", []).append(name)
                return role, creature if creature.side == bare.side else creature.with_keys(size=token.size)
        notes.setdefault(f"Numbers from {source} could not be used ({cause})", []).append(name)
    if token.attitude == "friendly":
        return "ally", bare
    # With no reach it flanks nobody.
    return "ally", bare.with_keys(name=name + library.NO_NUMBERS * (role == "foe"), reach=0)


def _numbers(token: Token, actor: StatBlock | None, ruleset: Ruleset, role: str) -> tuple[str, StatBlock] | None:
    if actor:
        return "the scene's actors", actor
    if path := _match(token, library.kept(ruleset.name)):
        with suppress(BadInput):
            return "your kept creatures", library.read_file(path)[0]
    elif ready := _match(token, roster.listing(ruleset, role)):
        return f"the {ruleset.name} roster, by name alone", StatBlock(ruleset.name, ready)
    return None
