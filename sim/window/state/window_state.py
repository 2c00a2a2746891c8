"""Everything that the window shows, and every change that a user can ask for."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from sim.board.ground import WALL, Ground
from sim.board.square import Square
from sim.draw.animation import Animation, Snapshot
from sim.draw.scene import Scene
from sim.errors import BadInput
from sim.files.map_table import GroundKeys
from sim.files.map_writer import legend_entry
from sim.model.creatures import Creature, Goal, Mover
from sim.model.route import Route
from sim.model.scenario import Scenario
from sim.play.encounter import Encounter
from sim.search.answers import Field, Plan
from sim.search.menu import Option
from sim.window.state import creature_edits, tools
from sim.window.state.answers import Answers, Queue
from sim.window.state.creature_edits import CreatureRef
from sim.window.state.editor import Editor
from sim.window.state.own_route import OwnRoute
from sim.window.state.playback import Attempt, Playback
from sim.window.state.table_play import TablePlay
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
        self.tool = tools.POINTER
        self.set_brush(WALL)
        self.set_editor(editor)

    def set_editor(self, editor: Editor) -> None:
        self.editor, self.mover_number = editor, 0
        self.selected: CreatureRef | None = None
        self.notice = Notice(" ".join(editor.notes))
        self._answers = Answers(self._workers, self.scenario, self.mover.name if self.mover else None)
        self._forget_routes()
        self.show_tab("Routes" if self.mover else "Creatures" if editor.path else "Map")
        if editor.needs_grid:
            self.tab, self.tool = "Map", tools.GRID

    def _forget_routes(self) -> None:
        self.choice: Route | OwnRoute | Option | None = None  # shown instead of the preferred route
        self.table: TablePlay | None = None
        self.playback: Playback | None = None
        self._attempt: Attempt | None = None

    def notify(self, text: str, bad: bool = False) -> None:
        self.notice = Notice(text, bad)

    @property
    def scenario(self) -> Scenario:
        """What the map shows, and every answer is for."""
        return self.editor.scenario

    @property
    def mover(self) -> Mover | None:
        movers = self.scenario.movers
        return movers[min(self.mover_number, len(movers) - 1)] if movers else None

    def refresh(self) -> None:
        """Drop all that was worked out for another scenario or mover. The user's waypoints are kept."""
        name, old = self.mover.name if self.mover else None, self._answers
        if old.scenario is not self.scenario or old.mover != name:
            old.abandon()
            self.settled = False
            self._answers, choice = Answers(self._workers, self.scenario, name), self.choice
            self._forget_routes()
            if isinstance(choice, OwnRoute) and choice.waypoints and name == old.mover:
                self.choice = replace(choice, base=None)

    @property
    def answers(self) -> Answers:
        self.refresh()
        return self._answers

    @property
    def shown(self) -> Job[Plan] | None:
        """The search for the route that is on the map."""
        answers = self.answers
        if not self.mover:
            return None
        if isinstance(self.choice, Option):
            option = self.choice
            return answers.played((option.aim, option.route), "odds", lambda: option.plan)
        if self.at_table:
            return self.at_table.onward(answers, self.prefer)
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
        scene = replace(self.scene_after(table.end if table else None), plan=self.plan)
        if self.mover and self.overlay != "Threat" and not self.at_table:
            return replace(scene, heat=self.field, figure="odds" if self.overlay == "Odds" else "turns")
        return scene

    def scene_after(self, snapshot: Snapshot | None) -> Scene:
        """With no route: as things stand at that point of an attempt, or else at the start."""
        scene = self.answers.scene().result or Scene(self.scenario, self.answers.mover)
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
        jobs: list[Job[Any] | None] = [answers.scene(), self.shown, answers.quick_field() if self.mover else None]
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
        self.editor.apply(scenario, gesture)
        self.notify("")

    def move_creature(self, who: CreatureRef, at: Square, gesture: object = None) -> None:
        self.edit(creature_edits.with_keys(self.scenario, who, at=at), gesture)

    def creature_at(self, square: Square) -> CreatureRef | None:
        there = [who for who, each in creature_edits.everyone(self.scenario).items() if square in each.space]
        return min(there, key=lambda who: who.within(self.scenario) is not self.mover, default=None)

    def select(self, who: CreatureRef | None) -> None:
        self.selected = who
        if who and who.role == "mover":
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
    def at_table(self) -> TablePlay | None:
        return self.table if self.tab == "Table" else None

    def follow(self, route: Route, aim: Goal | None = None) -> None:
        """Play a route at the Table, as far as its next die. `aim` is what it is for, if not the mover's goal."""
        self.show_tab("Table")
        encounter = Encounter(self.scenario, self.answers.mover)
        self.table = (self.table or TablePlay(encounter.with_goal(aim) if aim else encounter, Route())).following(route)

    def undo(self) -> None:
        self.editor.undo()

    def redo(self) -> None:
        self.editor.redo()

    @property
    def can_undo(self) -> bool:
        return self.editor.can_undo

    @property
    def can_redo(self) -> bool:
        return self.editor.can_redo

    @property
    def unsaved(self) -> bool:
        return self.editor.unsaved

    def go_on(self) -> None:
        if self.tab == "Table" and (plan := self.plan) and plan.route:
            table = self.table or TablePlay(Encounter(self.scenario, plan.mover), Route())
            self.table = table.following(plan.route)
            self.stop_playing()

    def type_roll(self, typed: str) -> None:
        if self.table and self.table.missing:
            self.table = self.table.with_roll(typed)
            self.notify("")

    def take_back(self) -> None:
        earlier = self.table and self.table.earlier
        self.table = earlier if earlier and earlier.made.turns else None

    def leave_table(self) -> None:
        self.table = None

    @property
    def can_play(self) -> bool:
        return not self.at_table and self.plan is not None and self.plan.reachable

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

    def play(self, reroll: bool = False) -> Playback:
        events, seed, _ = self.attempt(reroll)
        self.playback = Playback(Animation(self.scenario, events, self.answers.mover), seed)
        return self.playback

    def stop_playing(self) -> None:
        self.playback = None

    def play_or_pause(self) -> None:
        if self.playback:
            self.playback.toggle()
        else:
            self.play()

    def step(self) -> None:
        (self.playback or self.play()).step()

    def step_back(self) -> None:
        if self.playback:
            self.playback.step_back()

    def advance(self, seconds: float) -> None:
        """An attempt that has played to its end makes way for the plan."""
        if playback := self.playback:
            playback.advance(seconds)
            if playback.seconds == playback.animation.duration:
                self.playback = None
                rolled = "first try" if self.scenario.foes_do == "hold" else "attempt"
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
