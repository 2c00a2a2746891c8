"""Everything that the window shows, and every change that a user can ask for."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from sim.board.ground import WALL, Ground
from sim.board.square import Square
from sim.draw.animation import Animation, Snapshot
from sim.draw.party import FightAnimation, PartyAnimation
from sim.draw.scene import Scene
from sim.errors import BadInput
from sim.files.map_table import GroundKeys
from sim.files.map_writer import legend_entry
from sim.model.creatures import Creature, Goal, Mover
from sim.model.route import Route
from sim.model.scenario import Scenario
from sim.play import corrections
from sim.play.fight import Fight
from sim.search.answers import Field, Plan
from sim.search.menu import Option
from sim.window.state import creature_edits, tools
from sim.window.state.answers import Answers, Queue
from sim.window.state.creature_edits import CreatureRef
from sim.window.state.editor import Editor
from sim.window.state.own_route import OwnRoute
from sim.window.state.playback import Attempt, Playback, seed_or_new
from sim.window.state.table_play import FightHistory, TablePlay
from sim.window.state.worker import Job, Worker

Tab = Literal["Routes", "Table", "Map", "Creatures", "Rules"]
Overlay = Literal["Threat", "Odds", "Turns"]
PREFERENCES = {
    "best": "Best",
    "safest": "Safest",
    "survive": "Least deadly",
    "fastest": "Fastest",
    "no-rolls": "No rolls",
}


class Notice(NamedTuple):
    text: str
    bad: bool = False


class WindowState:
    def __init__(
        self, editor: Editor, on_answer: Callable[[], None] = lambda: None, on_hover: Callable[[], None] = lambda: None
    ) -> None:
        """`on_hover` is called in place of `on_answer` for those that change only the map."""
        self._workers = {
            queue: Worker(on_hover if queue in ("mouse", "proof") else on_answer) for queue in get_args(Queue)
        }
        self._exports: list[tuple[Job[object], Path]] = []
        self.overlay: Overlay = "Threat"
        self.prefer = "best"
        self.seed: int | None = None  # of the next attempt, if the user named one
        self.settled = False  # the odds are in and edits have paused, so searches for other routes may start
        self.compiling = False
        self.playback: Playback | None = None
        self._rolling: Job[PartyAnimation] | None = None  # to be played when it is done
        self.tool = tools.POINTER
        self.set_brush(WALL)
        self.set_editor(editor)

    def set_editor(self, editor: Editor) -> None:
        self.editor, self._mover_number = editor, 0
        self._new_table: tuple[Answers, TablePlay] | None = None
        self.selected: CreatureRef | None = None
        self.notice = Notice(" ".join(editor.notes))
        self._answers = Answers(self._workers, *self._question)
        self._forget_routes()
        self.show_tab("Table" if self.table else "Routes" if self.mover else "Creatures" if editor.path else "Map")
        if editor.needs_grid:
            self.tab, self.tool = "Map", tools.GRID

    def _forget_routes(self) -> None:
        self.choice: Route | OwnRoute | Option | None = None  # shown instead of the preferred route
        self.stop_playing()
        self._attempt: Attempt | None = None
        self.party_seed: int | None = None  # if the latest attempt was the whole party's

    def notify(self, text: str, bad: bool = False) -> None:
        self.notice = Notice(text, bad)

    @property
    def scenario(self) -> Scenario:
        """What the map shows, and every answer is for: the fight as it stands, if one is on."""
        return self.table.fight.scenario if self.table else self.editor.scenario

    @property
    def mover(self) -> Mover | None:
        if self.table:
            return self.scenario.mover(self.table.fight.mover)
        movers = self.scenario.movers
        return movers[min(self._mover_number, len(movers) - 1)] if movers else None

    @property
    def mover_number(self) -> int:
        return self.scenario.movers.index(self.mover) if self.mover else 0

    @mover_number.setter
    def mover_number(self, number: int) -> None:
        """In a fight, it becomes that mover's turn."""
        if self.table:
            self.correct(corrections.with_turn_of, self.scenario.movers[number].name)
        else:
            self._mover_number = number

    @property
    def _question(self) -> tuple[Scenario, str | None, Route, tuple[int, ...]]:
        """Whom the answers are for, with the steps and dice of a turn that has begun."""
        fight = self.table and self.table.fight
        if fight and fight.under_way and fight.under_way.made:
            return fight.scenario_for_plans, fight.mover, fight.under_way.made, fight.rolls
        return self.scenario, self.mover.name if self.mover else None, Route(), ()

    def refresh(self) -> None:
        """Drop all that was worked out for another scenario or mover. The user's waypoints are kept."""
        (scenario, name, *so_far), old = (question := self._question), self._answers
        if old.scenario is not scenario or [old.mover, old.after, old.rolls] != [name, *so_far]:
            old.abandon()
            self.settled = False
            self._answers, choice = Answers(self._workers, *question), self.choice
            self._forget_routes()
            if isinstance(choice, OwnRoute) and choice.waypoints and name == old.mover:
                self.choice = replace(choice, base=None)
            elif self.table and not self.table.fight.begun and (rest := self.table.fight.routes.get(name or "")):
                self.choice = rest if rest.turns else None

    @property
    def answers(self) -> Answers:
        self.refresh()
        return self._answers

    @property
    def shown(self) -> Job[Plan] | None:
        """The search for the route that is on the map."""
        answers = self.answers
        if not self.mover or (self.table and not self.table.is_choosing):
            return None
        if isinstance(self.choice, Option):
            option = self.choice
            return answers.played((option.aim, option.route), "odds", lambda: option.plan)
        if self.table and isinstance(self.choice, Route) and answers.odds(self.choice).error:
            self.choice = None  # the foes have got in the way of what was left of it
        if isinstance(self.choice, OwnRoute):
            return self.choice.odds_job(answers)
        return answers.odds(self.choice) if self.choice else answers.plan(self.prefer)

    @property
    def plan(self) -> Plan | None:
        return job.result if (job := self.shown) else None

    @property
    def scene(self) -> Scene:
        """What to draw, from those searches that have finished."""
        table = self.at_table and self.at_table.animation
        scene = self.scene_after(table.end if table else None)
        scene = replace(scene, plan=self.plan) if self.at_table else scene.showing(self.plan)
        if self.table and (fight := self.table.fight).is_foes_turn:
            return replace(scene, goal=None, offered=fight.offer.moves if fight.offer else ())
        if self.mover and self.overlay != "Threat" and not self.at_table:
            return replace(scene, heat=self.field, figure="odds" if self.overlay == "Odds" else "turns")
        return scene

    def scene_after(self, snapshot: Snapshot | None) -> Scene:
        """With no route: as things stand at that point of an attempt, or else at the start."""
        scene = self.answers.scene().result or Scene(self.scenario, self.answers.mover)
        if self.playback and snapshot is self.playback.moment.snapshot:
            scene = self.playback.scene or scene
        return scene.after(snapshot) if snapshot else scene

    @property
    def field(self) -> Field | None:
        """The quick one, until edits have paused and the full search is done."""
        quick = self.answers.quick_field().result
        return (quick and not quick.optimal and self.settled and self.answers.field().result) or quick

    @property
    def odds_are_in(self) -> bool:
        jobs: list[Job[Any] | None] = [self.answers.scene(), self.shown]
        return all(job.done.is_set() for job in jobs if job)

    def wait_for_odds(self, seconds: float) -> None:
        """Start the searches that every view needs, and give those in sight this long."""
        deadline, answers = time.monotonic() + seconds, self.answers
        jobs: list[Job[Any] | None] = [
            answers.scene(),
            self.shown,
            answers.quick_field() if self.mover and not self.at_table else None,
        ]
        for job in filter(None, jobs[:2] if self.overlay == "Threat" else jobs):
            job.done.wait(max(0, deadline - time.monotonic()))

    def set_overlay(self, overlay: Overlay) -> None:
        self.overlay = overlay
        self.stop_playing()

    def cancel(self) -> None:
        """Escape: hide the notice and stop playing, or else put down the tool, the selection or the user's route."""
        if self.notice.text or self.playback:
            self.notify("")
            self.stop_playing()
        elif self.tool is not tools.POINTER and self.tab != "Map":
            self.set_tool(tools.POINTER)
        elif self.tab == "Creatures":
            self.selected = None
        elif self.tab == "Routes":
            self.choose(None)

    def show_tab(self, tab: Tab) -> None:
        self.tab = tab
        self.menu_about: CreatureRef | None = None  # who was clicked for the menu of this turn
        self.set_tool(tools.BRUSH if tab == "Map" else tools.POINTER)

    def set_tool(self, tool: tools.Tool) -> None:
        self.tool = tool
        self.stop_playing()

    def set_brush(self, ground: Ground | GroundKeys) -> None:
        self.brush = GroundKeys(**legend_entry(ground)) if isinstance(ground, Ground) else ground
        if self.tool in tools.MAP_TOOLS and self.tool is not tools.BOX:
            self.set_tool(tools.BRUSH)

    def edit(self, scenario: Scenario, gesture: object = None) -> None:
        if self.table:
            self.correct(corrections.edited, scenario, gesture=gesture)
            if self.tab not in ("Routes", "Table"):
                self.notify("This changes the fight alone. To edit the scenario, end the fight under Table.")
        else:
            self.editor.apply(scenario, gesture)
            self.notify("")

    def move_creature(self, who: CreatureRef, at: Square, gesture: object = None) -> None:
        scenario = creature_edits.with_keys(self.scenario, who, at=at)
        if self.table and (creature := who.within(scenario)):
            if scenario is not self.scenario:
                self.correct(corrections.moved, creature, note=f"{creature.name} is moved to {at}", gesture=gesture)
        else:
            self.edit(scenario, gesture)

    def creature_at(self, square: Square) -> CreatureRef | None:
        there = [who for who, each in creature_edits.everyone(self.scenario).items() if square in each.space]
        return min(there, key=lambda who: who.within(self.scenario) is not self.mover, default=None)

    def select(self, who: CreatureRef | None) -> None:
        self.selected = who
        if who and who.role == "mover" and not self.table:
            self.mover_number = who.number

    @property
    def selected_creature(self) -> Creature | None:
        return self.selected.within(self.scenario) if self.selected and self.tab == "Creatures" else None

    def remove_selected(self) -> None:
        if self.selected and self.selected_creature:
            self.edit(creature_edits.removed(self.scenario, self.selected))
        self.selected = None

    def set_goal(self, goal: Any, gesture: object = None) -> None:
        if self.mover:
            who = CreatureRef("mover", self.scenario.movers.index(self.mover))
            self.edit(creature_edits.with_keys(self.scenario, who, goal=goal), gesture)

    def change_rules(self, name: str) -> None:
        if name != self.scenario.ruleset.name:
            if self.table:
                raise BadInput("A fight is played under one game. End it under Table first.")
            self.editor.switch_game(name)
            self.notify(f"Any numbers that you have not typed for {name} come from the roster: check them.")

    def choose(self, choice: str | Route | OwnRoute | Option | None) -> None:
        """Show the route of a preference, or another."""
        self._forget_routes()
        self.prefer, self.choice = (choice, None) if isinstance(choice, str) else (self.prefer, choice)

    @property
    def own_route(self) -> OwnRoute:
        return self.choice if isinstance(self.choice, OwnRoute) else OwnRoute()

    def add_waypoint(self, square: Square) -> None:
        if self.mover and self.scenario.board.can_enter(square):
            self.choose(self.own_route.toggling(square))

    @property
    def table(self) -> TablePlay | None:
        """The fight, once it has begun."""
        return self.editor.fights.now

    @property
    def table_or_new(self) -> TablePlay:
        if self.table:
            return self.table
        if not self._new_table or self._new_table[0] is not self.answers:
            self._new_table = self.answers, TablePlay(Fight.begin(self.scenario, self.answers.mover))
        return self._new_table[1]

    @property
    def at_table(self) -> TablePlay | None:
        """The fight, unless it waits for a mover's turn while another tab is used on it."""
        table = self.table
        return table if table and (self.tab == "Table" or table.fight.begun or not table.is_choosing) else None

    def _enter(self, table: TablePlay, gesture: object = None) -> None:
        """Make an entry at the Table, and animate what it has brought about."""
        before = self.table
        self.editor.fights.scenario = self.editor.scenario
        self.editor.fights.push(table, gesture)
        self.refresh()
        self.notify("")
        self.stop_playing()
        if new := table.since(before):
            self.playback = Playback(FightAnimation([played for played, _ in new]))
            self.playback.seconds = self.playback.whole.clips[new[0][1]].start

    def correct(self, change: Callable[..., Fight], *details: Any, note: str = "", gesture: object = None) -> None:
        """Make one of `corrections`, which begins the fight if need be."""
        table = self.editor.fights.before(gesture) or self.table_or_new
        if (fight := change(table.fight, *details)) is not table.fight or table is not self.table_or_new:
            self._enter(table.then(fight, note), gesture)

    def follow(self, route: Route, aim: Goal | None = None) -> None:
        """Play a turn of a route at the Table, as far as its next die. `aim` is what it is for, if not the goal.

        The rest of it is offered at the mover's next turn, unless it is the plan, which is made afresh.
        """
        table = self.table_or_new
        is_plan = self.choice is None and self.plan is not None and self.plan.route == route
        fight = table.fight.following(route, aim, keep=not is_plan)
        self.show_tab("Table")
        self.choice = None
        self._enter(table.then(fight))

    def go_on(self) -> None:
        if self.tab != "Table":
            return
        if self.table and self.table.fight.offer:
            self._enter(self.table.then(self.table.fight.accepted()))
        elif (plan := self.plan) and plan.route is not None:
            aim = self.choice.aim if isinstance(self.choice, Option) else None
            self.follow(plan.route, aim)

    def type_roll(self, typed: str) -> None:
        if self.table and self.table.missing:
            self._enter(self.table.then(self.table.fight.with_roll(self.table.read_roll(typed))))

    def throw(self, rest: bool = False) -> None:
        """The missing die, or every one up to the next choice."""
        if self.table and self.table.missing:
            self._enter(self.table.after_throwing(rest))

    def leave_table(self) -> None:
        self.editor.fights.scenario = self.editor.scenario
        self.editor.fights.push(None)
        self.notify("The fight is over, and the scenario is as it was. Undo resumes the fight.")

    def undo(self) -> None:
        self._history_for(self.editor.fights.past).undo()
        self.stop_playing()

    def redo(self) -> None:
        self._history_for(self.editor.fights.future).redo()
        self.stop_playing()

    def _history_for(self, entries: list[TablePlay | None]) -> FightHistory | Editor:
        """Edits that were made after a fight was left are undone before it is resumed."""
        fights = self.editor.fights
        return fights if self.table or (entries and fights.scenario is self.editor.scenario) else self.editor

    @property
    def can_undo(self) -> bool:
        return self._history_for(self.editor.fights.past).can_undo

    @property
    def can_redo(self) -> bool:
        return self._history_for(self.editor.fights.future).can_redo

    @property
    def unsaved(self) -> bool:
        return self.editor.unsaved or self.editor.fights.unsaved

    @property
    def can_play(self) -> bool:
        return self.party_seed is not None or (not self.at_table and self.plan is not None and self.plan.reachable)

    @property
    def playing(self) -> bool:
        return self.playback is not None and self.playback.playing

    def attempt(self, reroll: bool = False) -> Attempt:
        """The latest attempt at the route on the map, or a new one."""
        plan = self.plan
        if reroll or self._attempt is None:
            if plan is None or not plan.reachable or self.at_table:
                raise BadInput("There is no route to play from the start. Choose one under Routes.")
            self._attempt, self.seed = Attempt.at(plan, self.seed), None
        return self._attempt

    def play(self, reroll: bool = False) -> Playback | None:
        """The latest attempt, or another like it. The party's begins once it has been rolled."""
        if self.party_seed is not None:
            self.play_party(reroll)
        else:
            events, seed, _ = self.attempt(reroll)
            self.playback = Playback(Animation(self.scenario, events, self.answers.mover), seed)
        return self.playback

    @property
    def can_play_party(self) -> bool:
        return len(self.scenario.movers) > 1 and not self.table

    def toggle_party(self) -> None:
        """Play the whole party, or go back to one mover's attempts."""
        if self.party_seed is None:
            self.play_party()
        else:
            self._forget_routes()

    def play_party(self, reroll: bool = False) -> None:
        if not self.can_play_party:
            raise BadInput("A party's crossing needs several movers, and no fight under way.")
        answers = self.answers
        if reroll or self.party_seed is None:
            self.party_seed, self.seed = seed_or_new(self.seed), None
        self.stop_playing()
        self._rolling = answers.party(self.party_seed)
        self.notify("Rolling the party's crossing…")
        self.play_if_rolled()

    def play_if_rolled(self) -> None:
        if (job := self._rolling) and job.done.is_set():
            self.playback, self._rolling = Playback(job.result, self.party_seed) if job.result else None, None
            self.notify(job.error, bool(job.error))

    def stop_playing(self) -> None:
        self.playback = self._rolling = None

    def play_or_pause(self) -> None:
        if self.playback:
            self.playback.toggle()
        else:
            self.play()

    def step(self) -> None:
        if playback := self.playback or self.play():
            playback.step()

    def step_back(self) -> None:
        if self.playback:
            self.playback.step_back()

    def advance(self, seconds: float) -> None:
        """An attempt that has played to its end makes way for the plan."""
        if playback := self.playback:
            playback.advance(seconds)
            if playback.seconds < playback.whole.duration:
                return
            self.playback = None
            if playback.seed is not None:
                rolled = "crossing" if playback.party else "first try" if self.scenario.foes_do == "hold" else "attempt"
                self.notify(f"That {rolled} (seed {playback.seed}): {playback.moment.clip.event}. R rolls another.")

    def start_export(self, path: Path, write: Callable[[], object]) -> None:
        self._exports.append((self._workers["extras"].start(write), path))
        self.notify(f"Writing {path}…")

    def report_exports(self) -> None:
        while self._exports and self._exports[0][0].done.is_set():
            job, path = self._exports.pop(0)
            self.notify(job.error or f"Exported {path}", bool(job.error))

    def finish_exports(self) -> None:
        for job, _ in self._exports:
            job.done.wait()
