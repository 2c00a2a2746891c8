"""A whole fight at the Table, worked with the mouse and the keyboard.

It runs on the display if there is one, as under `xvfb-run`. TUMBLEGRID_SHOTS names a folder for screenshots.
"""

import os
import shutil
from pathlib import Path

import pygame
import pytest

from sim.briefing.menu import entries
from sim.window.app import App, open_display
from sim.window.state.editor import Editor
from tests.support.window import click, drag, key, pixel, press, run_until, send, settle, type_in

FIGHT = Path(__file__).parents[1] / "cases" / "faults" / "foes" / "fight.toml"


def move(app, start, end):
    drag(app, pixel(app, start), pixel(app, end))


def pick(app, button, text):
    press(app, button)
    (item,) = (each for each in app.dialogs._parts[-1].item_list if each["text"] == text)
    click(app, item["button_element"].rect.center)


class Gm:
    def __init__(self, path, drafts):
        self.app = App(Editor(path), open_display((1280, 800)), drafts)
        self.state = self.app.state
        self.waits()

    @property
    def fight(self):
        return self.state.table.fight

    @property
    def hp(self):
        return {member.name: member.hp for member in self.state.table.party}

    @property
    def squares(self):
        return {each.name: str(each.at) for each in (*self.state.scenario.movers, *self.state.scenario.foes)}

    def waits(self):
        while self.state.playback:
            self.state.advance(60)
        send(self.app, pygame.MOUSEBUTTONUP, pos=(0, 0), button=pygame.BUTTON_X1)
        run_until(self.app, lambda: self.state.settled)
        self.app.tick()
        settle(self.state)
        self.app.tick()
        assert not self.state.notice.bad, self.state.notice.text

    def does(self, action, *details):
        action(self.app, *details)
        self.waits()

    def chooses(self, aim):
        options = [str(entry.option.aim) for entry in entries(self.state.answers.menu().result)]
        self.does(press, f"Option {options.index(aim)}")

    def rolls(self, *dice, then_waits=True):
        for asked, shown in dice:
            assert asked in self.fight.asked
            send(self.app, pygame.TEXTINPUT, text=str(shown))
            key(self.app, pygame.K_RETURN)
            if then_waits:
                self.waits()

    def shot(self, name):
        if folder := os.environ.get("TUMBLEGRID_SHOTS"):
            send(self.app, pygame.WINDOWLEAVE)
            pygame.image.save(self.app.screen, Path(folder, f"{name}.png"))


@pytest.fixture
def gm(tmp_path, drafts, monkeypatch, capfd):
    if not os.environ.get("DISPLAY"):
        monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    gm = Gm(shutil.copy(FIGHT, tmp_path), drafts)
    gm.does(press, "Table")
    yield gm
    gm.app.drafts.discard()
    pygame.display.quit()
    assert capfd.readouterr() == ("", "")


def test_three_rounds_with_two_movers(gm, tmp_path, drafts):
    gm.shot("1-start")
    gm.chooses("attack Worg")
    gm.does(press, "Go on")
    assert gm.state.mover.name == "Fighter"
    gm.does(press, "Stay put")
    gm.shot("2-offer")
    # Each foe stands beside one mover.
    assert [(each.foe, each.target) for each in gm.fight.offer.strikes] == [("Troll", "Fighter"), ("Worg", "Rogue")]
    gm.does(key, pygame.K_RETURN)
    gm.rolls(("Troll", 14), then_waits=False)  # 14 + 8 meets AC 22
    assert gm.state.playback.moment.clip.event.roll.low == 14
    gm.state.advance(1)
    gm.shot("3-animated")
    gm.rolls(("damage", 6), ("Troll", 13), ("Troll", 2), ("Worg", 11))
    gm.shot("4-die")
    gm.rolls(("damage", 3))
    assert (gm.fight.round, gm.hp) == (2, {"Rogue": 12 - 7, "Fighter": 52 - 11})

    # With 5 hp, any hit of 1d6+4 downs the rogue, and the worg hits on 11 or more.
    gm.chooses("attack Worg")
    assert gm.state.plan.afterwards.downed >= 0.5
    gm.chooses("away")
    gm.shot("5-menu")
    gm.does(press, "Go on")
    gm.does(type_in, "HP of foe Worg", "26-9")
    gm.does(press, "Stay put")
    gm.shot("6-offer")
    played = gm.state.table.log
    gm.does(move, "C6", "D5")
    assert gm.state.table.log[:-1] == played and gm.hp["Rogue"] == 5
    assert gm.fight.offer.strikes[-1][:3] == ("Worg", "Fighter", "one attack")
    gm.shot("7-dragged")
    gm.does(press, "Go on")
    gm.rolls(("Troll", 1), ("Troll", 1))

    # Saved between two attacks, it resumes there.
    gm.app.dialogs.file = lambda title, path, chosen: chosen(path)
    gm.does(key, pygame.K_s, pygame.KMOD_CTRL)
    before = gm.squares, gm.hp, gm.state.table.log, gm.fight.asked
    gm = Gm(tmp_path / "fight.fight.toml", drafts)
    assert (gm.squares, gm.hp, gm.state.table.log, gm.fight.asked) == before and gm.state.tab == "Table"
    gm.rolls(("Troll", 1), ("Worg", 1))

    assert (gm.fight.round, gm.fight.foes_hp) == (3, {"Worg": 17})
    gm.does(type_in, "HP of Rogue", "+4")
    gm.does(pick, "State of Fighter", "Prone")
    gm.does(press, "Turn of Fighter")
    gm.shot("8-prone")
    assert str(gm.state.scene.encounter.start.mover.stance) == "prone"
    gm.does(press, "Stand")
    assert "AC 18" in gm.fight.asked  # standing up provokes
    gm.does(press, "Undo")
    gm.does(pick, "State of foe Worg", "Take out of the fight")
    gm.does(press, "Stay put")
    gm.does(press, "Stay put")
    gm.does(press, "Go on")
    gm.rolls(("Troll", 10), ("damage", 1))  # 10 + 8 meets AC 22 - 4
    gm.does(press, "Throw the rest")
    gm.shot("9-end")
    assert gm.fight.round == 4 and gm.hp["Rogue"] == 9 and gm.hp["Fighter"] <= 41 - 6 and "Worg" not in gm.squares

    while gm.state.can_undo:
        key(gm.app, pygame.K_z, pygame.KMOD_CTRL)
    assert (gm.squares, gm.hp, gm.state.table.log, gm.fight.asked) == before
    gm.app.drafts.discard()


def test_closing_asks_about_a_fight_and_a_crash_leaves_a_draft(gm, drafts):
    gm.does(type_in, "HP of Rogue", "3")
    send(gm.app, pygame.QUIT)
    assert gm.app.running and {"Save", "Discard"} <= gm.app.dialogs.panel.widgets.keys()
    gm.app.drafts.flush(gm.state.editor)
    gm.app.drafts._own.release()
    later = Gm(None, drafts)
    later.app.files.offer_draft()
    later.does(press, "Restore")
    assert later.hp["Rogue"] == 3 and later.state.unsaved and not later.state.editor.unsaved
    later.app.drafts.discard()


def test_ending_a_fight_gives_back_the_scenario_and_can_be_undone(gm):
    gm.does(press, "Stay put")
    gm.does(move, "C6", "H8")
    gm.state.leave_table()
    assert gm.squares["Worg"] == "C6" and not gm.state.unsaved
    gm.does(move, "C6", "B2")
    for square in ("C6", "H8", "C6"):
        gm.does(press, "Undo")
        assert gm.squares["Worg"] == square
    assert gm.state.mover.name == "Fighter"
