"""Everything that the window shows, and every change that a user can ask for."""

import time
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from sim.board.ground import TERRAINS, WALL, Ground
from sim.board.square import Square
from sim.draw.scene import Scene
from sim.files.map_table import LegendEntry
from sim.model.answers import Plan
from sim.model.creatures import Mover
from sim.model.route import Route
from sim.model.scenario import Scenario
from sim.window.state import creature_edits, tools
from sim.window.state.answers import Answers, Lane
from sim.window.state.creature_edits import Who
from sim.window.state.editor import Editor
from sim.window.state.own_route import OwnRoute
from sim.window.state.projector import Projector
from sim.window.state.table_play import TablePlay
from sim.window.state.worker import Job, Worker

Tab = Literal["Routes", "Table", "Map", "Creatures", "Rules"]
Overlay = Literal["Threat", "Odds", "Turns"]
PREFERENCES = {"safest": "Safest", "survive": "Least deadly", "fastest": "Fastest", "no-rolls": "No rolls"}


class Notice(NamedTuple):
    text: str
    bad: bool = False


class Bench:
    def __init__(self, editor: Editor, on_answer: Callable[[], None] = lambda: None) -> None:
        self._workers = {lane: Worker(on_answer) for lane in get_args(Lane)}
        self._errands: list[tuple[Job[object], str]] = []
        self.overlay: Overlay = "Threat"
        self.prefer = "safest"
        self.projector = Projector(self)
        self.tool = tools.POINTER
        self.dip(WALL)
        self._begin(editor)

    def _begin(self, editor: Editor) -> None:
        self.editor, self.mover_number = editor, 0
        self.selected: Who | None = None
        self.notice = Notice(" ".join(editor.notes))
        self._answers = Answers(self._workers, self.scenario, self.mover.name if self.mover else None)
        self._forget_routes()
        self.show("Routes" if self.mover else "Creatures" if editor.path else "Map")

    def _forget_routes(self) -> None:
        self.choice: Route | OwnRoute | None = None  # shown instead of the preferred route
        self.table: TablePlay | None = None
        self.projector.forget()

    def open(self, source: Path | None) -> None:
        self._begin(Editor(source))

    def tell(self, text: str, bad: bool = False) -> None:
        self.notice = Notice(text, bad)

    @property
    def scenario(self) -> Scenario:
        return self.editor.scenario

    @property
    def mover(self) -> Mover | None:
        movers = self.scenario.movers
        return movers[min(self.mover_number, len(movers) - 1)] if movers else None

    def refresh(self) -> None:
        """Drop all that was worked out for another scenario or mover. The user's own route is priced afresh."""
        name, old = self.mover.name if self.mover else None, self._answers
        if old.scenario is not self.scenario or old.mover != name:
            old.abandon()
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
        """The route on the map."""
        answers = self.answers
        if not self.mover:
            return None
        if self.at_table:
            return self.at_table.way_on(answers, self.prefer)
        if isinstance(self.choice, OwnRoute):
            return self.choice.priced(answers)
        return answers.odds(self.choice) if self.choice else answers.plan(self.prefer)

    @property
    def plan(self) -> Plan | None:
        return job.result if (job := self.shown) else None

    @property
    def scene(self) -> Scene:
        """As much as has been worked out so far."""
        answers = self.answers
        scene = answers.scene().result or Scene(self.scenario, answers.mover)
        scene = replace(scene, plan=self.plan)
        if self.mover and self.overlay != "Threat" and not self.at_table:
            return replace(scene, heat=answers.field().result, figure="odds" if self.overlay == "Odds" else "turns")
        return scene

    @property
    def odds_are_in(self) -> bool:
        jobs: list[Job[Any] | None] = [self.answers.scene(), self.shown]
        return all(job.done.is_set() for job in jobs if job)

    def wait_for_odds(self, seconds: float) -> None:
        """Start the searches that every view needs, and give those in sight this long."""
        deadline, answers = time.monotonic() + seconds, self.answers
        jobs: list[Job[Any] | None] = [answers.scene(), self.shown, answers.field() if self.mover else None]
        for job in filter(None, jobs[:2] if self.overlay == "Threat" else jobs):
            job.done.wait(max(0, deadline - time.monotonic()))

    def lay(self, overlay: Overlay) -> None:
        self.overlay = overlay
        self.projector.stop()

    def back_out(self) -> None:
        """Leave the innermost thing that is going on."""
        if self.notice.text or self.projector.playback:
            self.tell("")
            self.projector.stop()
        elif self.tool is not tools.POINTER and self.tab != "Map":
            self.take(tools.POINTER)
        elif self.tab == "Creatures":
            self.selected = None
        elif self.tab == "Routes":
            self.choose(None)

    def reload_if_changed(self) -> bool:
        had_edits = self.editor.unsaved
        if changed := self.editor.reload_if_changed():
            self.tell("The file changed on disk and was reloaded." + " Undo brings back your edits." * had_edits)
        return changed

    def show(self, tab: Tab) -> None:
        self.tab = tab
        self.take(tools.BRUSH if tab == "Map" else tools.POINTER)

    def take(self, tool: tools.Tool) -> None:
        self.tool = tool
        self.projector.stop()

    def dip(self, ground: Ground) -> None:
        """Load the brush."""
        usual = asdict(TERRAINS[ground.terrain])
        features = {key: value for key, value in asdict(ground).items() if value != usual[key]}
        self.brush = LegendEntry(terrain=ground.terrain, **features)
        if self.tool in tools.MAP_TOOLS and self.tool is not tools.BOX:
            self.take(tools.BRUSH)

    def edit(self, scenario: Scenario, gesture: object = None) -> None:
        self.editor.apply(scenario, gesture)
        self.tell("")

    def creature_at(self, square: Square) -> Who | None:
        there = [who for who, each in creature_edits.everyone(self.scenario).items() if square in each.space]
        return min(there, key=lambda who: who.within(self.scenario) is not self.mover, default=None)

    def select(self, who: Who | None) -> None:
        self.selected = who
        if who and who.role == "mover":
            self.mover_number = who.number

    def remove_selected(self) -> None:
        if self.tab == "Creatures" and self.selected and self.selected.within(self.scenario):
            self.edit(creature_edits.removed(self.scenario, self.selected))
        self.selected = None

    def set_goal(self, goal: Any, gesture: object = None) -> None:
        if self.mover:
            who = Who("mover", self.scenario.movers.index(self.mover))
            self.edit(creature_edits.with_keys(self.scenario, who, goal=goal), gesture)

    def change_rules(self, name: str) -> None:
        self.edit(creature_edits.under_rules(self.scenario, name))
        self.tell(f"Numbers that {name} needs and the creatures lacked come from the roster: check them, or undo.")

    def choose(self, choice: str | Route | OwnRoute | None) -> None:
        """Show the route of a preference, or another."""
        self._forget_routes()
        self.prefer, self.choice = (choice, None) if isinstance(choice, str) else (self.prefer, choice)

    def add_waypoint(self, square: Square) -> None:
        if self.mover and self.scenario.board.can_enter(square):
            self.choose((self.choice if isinstance(self.choice, OwnRoute) else OwnRoute()).toggling(square))

    @property
    def at_table(self) -> TablePlay | None:
        return self.table if self.tab == "Table" else None

    def go_on(self) -> None:
        if self.tab == "Table" and (plan := self.plan) and plan.route:
            table = self.table or TablePlay(self.scenario.encounter(plan.mover), Route())
            self.table = table.following(plan.route)
            self.projector.stop()

    def type_roll(self, typed: str) -> None:
        if self.table and self.table.missing:
            self.table = self.table.with_roll(typed)
            self.tell("")

    def take_back(self) -> None:
        earlier = self.table and self.table.earlier
        self.table = earlier if earlier and earlier.made.turns else None

    def leave_table(self) -> None:
        self.table = None

    def run_errand(self, work: Callable[[], object], doing: str, done: str) -> None:
        self._errands.append((self._workers["extras"].start(work), done))
        self.tell(doing)

    def collect_errands(self) -> None:
        while self._errands and self._errands[0][0].done.is_set():
            job, done = self._errands.pop(0)
            self.tell(job.error or done, bool(job.error))

    def finish_errands(self) -> None:
        for job, _ in self._errands:
            job.done.wait()
