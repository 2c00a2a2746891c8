"""Nothing that a user made is lost unasked: typed text, unsaved edits, or a file."""

import pygame
import pytest
from PIL import Image

import sim
from sim.window.app import App
from sim.window.state.editor import Editor
from tests.support.window import click, edit, half_type, key, pixel, press, run_until, send, settle, type_in

CLOSINGS = {
    "close": lambda app: send(app, pygame.QUIT),
    "ctrl+q": lambda app: key(app, pygame.K_q, pygame.KMOD_CTRL),
    "drop": lambda app: send(app, pygame.DROPFILE, file=str(app.state.editor.path)),
}


def answers(app):
    return list(app.dialogs.panel.widgets) if app.dialogs.panel else []


def rewrite(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def choose_file(app, path):
    key(app, pygame.K_a, pygame.KMOD_CTRL)
    send(app, pygame.TEXTINPUT, text=str(path))
    key(app, pygame.K_RETURN)


def resize(app):
    app.screen = pygame.display.set_mode((1200, 800))
    app.tick()


@pytest.mark.parametrize("closing", CLOSINGS)
def test_closing_keeps_a_half_typed_field(app, crossing, closing):
    edit(app, "A2")
    half_type(app, "Mover.acrobatics", "12")
    CLOSINGS[closing](app)
    press(app, "Save")
    assert sim.load(crossing).mover().acrobatics == 12


@pytest.mark.parametrize("closing", CLOSINGS)
def test_closing_asks_about_a_value_that_is_refused(app, closing):
    edit(app, "A2")
    half_type(app, "Mover.acrobatics", "12x")
    CLOSINGS[closing](app)
    press(app, "Correct it")
    key(app, pygame.K_BACKSPACE)
    assert app.running and app.layout.tab.pending == {"Mover.acrobatics": "12"}
    send(app, pygame.TEXTINPUT, text="y")
    send(app, pygame.QUIT)
    press(app, "Drop it")
    assert not app.running


@pytest.mark.parametrize(
    "leave",
    [
        lambda app: key(app, pygame.K_RETURN),
        lambda app: key(app, pygame.K_TAB),
        lambda app: key(app, pygame.K_s, pygame.KMOD_CTRL),
        lambda app: click(app, pixel(app, "G2")),
        lambda app: press(app, "Routes"),
        lambda app: (key(app, pygame.K_RETURN), resize(app)),
    ],
)
def test_a_refused_value_stays_to_be_corrected(app, leave):
    edit(app, "A2")
    half_type(app, "Mover.acrobatics", "12x")
    leave(app)
    assert "'12x' is not a number" in app.state.notice.text
    key(app, pygame.K_BACKSPACE)
    key(app, pygame.K_RETURN)
    key(app, pygame.K_BACKSPACE)
    assert app.state.mover.acrobatics == 12 and not app.state.notice.bad


def test_escape_drops_a_refused_value(app):
    press(app, "Map")
    type_in(app, "columns", "3")
    assert "off the map" in app.state.notice.text and app.layout.tab.pending == {"columns": "3"}
    key(app, pygame.K_ESCAPE)
    assert not (app.layout.tab.pending or app.state.notice.bad or app.state.editor.unsaved)


def test_two_fields_typed_within_one_frame_are_both_kept(app):
    edit(app, "A2")
    half_type(app, "Mover.speed", "40")
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_TAB, mod=0, unicode=""))
    pygame.event.post(pygame.Event(pygame.TEXTINPUT, text="11"))
    key(app, pygame.K_RETURN)
    assert (app.state.mover.speed, app.state.mover.acrobatics) == (40, 11)


def test_with_no_edits_a_change_on_disk_is_loaded(app, crossing):
    rewrite(crossing, "ac = 15", "ac = 9")
    run_until(app, lambda: app.state.mover.ac == 9)
    assert not (app.dialogs.open or app.state.editor.unsaved)


def test_a_change_on_disk_asks_before_it_replaces_edits(app, crossing):
    app.state.set_goal("I1")
    rewrite(crossing, "ac = 15", "ac = 9")
    run_until(app, lambda: app.dialogs.open)
    resize(app)
    assert str(app.state.mover.goal) == "I1"
    press(app, "Load the file")
    assert (app.state.mover.ac, str(app.state.mover.goal), app.state.editor.unsaved) == (9, "I2", False)
    app.state.editor.undo()
    assert str(app.state.mover.goal) == "I1" and app.state.editor.unsaved


def test_a_change_on_disk_asks_before_it_replaces_a_half_typed_field(app, crossing):
    edit(app, "A2")
    half_type(app, "Mover.acrobatics", "12")
    rewrite(crossing, "acrobatics = 6", "acrobatics = 10")
    run_until(app, lambda: app.dialogs.open)
    key(app, pygame.K_RETURN)
    assert app.layout.tab.pending == {"Mover.acrobatics": "12"}


@pytest.mark.parametrize("noticed", [True, False])
def test_saving_asks_before_it_replaces_a_change_on_disk(app, crossing, noticed):
    app.state.set_goal("I1")
    rewrite(crossing, "ac = 15", "ac = 9")
    if noticed:
        run_until(app, lambda: app.dialogs.open)
        key(app, pygame.K_ESCAPE)
    app.files.save()
    assert "ac = 9" in crossing.read_text()
    press(app, "Replace")
    assert (sim.load(crossing).mover().ac, str(sim.load(crossing).mover().goal)) == (15, "I1")


def test_a_new_comment_on_disk_asks_nothing_and_is_kept(app, crossing):
    app.state.set_goal("I1")
    rewrite(crossing, "second level", "the third level")
    app.files.check_disk()
    app.files.save()
    assert not app.dialogs.open and "the third level" in crossing.read_text() and '"I1"' in crossing.read_text()


def test_an_error_on_disk_is_drawn_with_no_input_and_goes_when_mended(app, crossing):
    run_until(app, lambda: app.state.settled and not app.state.answers.busy and not app.tick())
    clean = pygame.image.tobytes(app.screen, "RGB")
    rewrite(crossing, "ac = 15", "ac = = 15")
    run_until(app, lambda: app.state.notice.bad)
    assert pygame.image.tobytes(app.screen, "RGB") != clean
    rewrite(crossing, "ac = = 15", "ac = 15")
    run_until(app, lambda: not app.state.notice.bad)


def restarted(app, drafts):
    """The next start, after `app` has died with its draft written."""
    app.drafts.flush(app.state.editor)
    app.drafts._own.release()
    return started(app, drafts)


def started(app, drafts):
    other = App(Editor("ice_bridge"), app.screen, drafts)
    other.files.offer_draft()
    other.tick()
    return other


def test_unsaved_work_is_restored_to_its_file(app, crossing, drafts):
    app.state.set_goal("I1")
    again = restarted(app, drafts)
    press(again, "Not now")
    again = started(app, drafts)
    key(again, pygame.K_RETURN)
    assert str(again.state.mover.goal) == "I1" and again.state.editor.unsaved
    again.files.save()
    assert 'goal = "I1"' in crossing.read_text() and "# at second level" in crossing.read_text()
    assert not list(drafts.iterdir())


def test_restored_work_does_not_replace_a_newer_file_unasked(app, crossing, drafts):
    app.state.set_goal("I1")
    again = restarted(app, drafts)
    rewrite(crossing, "ac = 15", "ac = 9")
    press(again, "Restore")
    rewrite(crossing, "second level", "the third level")
    again.files.save()
    assert "Replace" in answers(again) and "ac = 9" in crossing.read_text()


def test_work_is_restored_with_its_artwork_though_its_file_is_gone(app, drafts, tmp_path):
    picture = with_artwork(app, tmp_path).read_bytes()
    app.state.change_rules("flip")
    again = restarted(app, drafts)
    for name in ("cave.png", "cave.toml"):
        (tmp_path / name).unlink()
    press(again, "Restore")
    scenario = again.state.scenario
    assert (again.state.editor.name, scenario.ruleset.name, scenario.board.artwork.picture) == ("cave", "flip", picture)


def test_a_living_windows_draft_is_not_offered_and_goes_with_its_edits(app, drafts):
    app.state.set_goal("I1")
    run_until(app, lambda: list(drafts.glob("*/draft.toml")))
    assert not started(app, drafts).dialogs.open
    app.state.editor.undo()
    run_until(app, lambda: not list(drafts.iterdir()))


def test_discarded_work_is_not_offered_again(app, drafts):
    app.state.set_goal("I1")
    press(restarted(app, drafts), "Discard")
    assert not list(drafts.iterdir())
    app.state.set_goal("I3")
    app.drafts.discard()
    app.drafts.flush(app.state.editor)
    send(app, pygame.QUIT)
    press(app, "Discard")
    app.run()
    assert not list(drafts.iterdir())


def test_a_crash_keeps_the_very_last_edit(app, drafts, monkeypatch):
    edit(app, "A2")
    half_type(app, "Mover.acrobatics", "12")
    monkeypatch.setattr(app, "tick", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        app.run()
    assert sim.load(next(drafts.glob("*/draft.toml"))).mover().acrobatics == 12


def test_a_draft_that_cannot_be_written_is_reported(app, drafts):
    drafts.rmdir()
    drafts.touch()
    app.state.set_goal("I1")
    run_until(app, lambda: "could not be backed up" in app.state.notice.text)


def with_artwork(app, folder):
    Image.new("RGB", (30, 20), "teal").save(folder / "cave.png")
    (folder / "cave.toml").write_text('grid = """\n...\n...\n"""\nimage = "cave.png"\n')
    app.files.open(folder / "cave.toml")
    settle(app.state)
    return folder / "cave.png"


def test_export_suggests_a_free_name_and_not_the_artworks(app, tmp_path):
    artwork = with_artwork(app, tmp_path)
    before = artwork.read_bytes()
    for name in ("cave-2.png", "cave-3.png"):
        app.files.export_png()
        key(app, pygame.K_RETURN)
        app.state.finish_exports()
        assert (tmp_path / name).exists()
    assert artwork.read_bytes() == before


@pytest.mark.parametrize(("command", "suffix"), [("save_as", ".toml"), ("export_png", ".png"), ("export_gif", ".gif")])
def test_a_file_is_replaced_only_by_a_click_on_replace(app, tmp_path, command, suffix):
    other = tmp_path / f"other{suffix}"
    other.write_bytes(b"mine = 1")
    getattr(app.files, command)()
    choose_file(app, tmp_path / "other")
    key(app, pygame.K_RETURN)
    app.state.finish_exports()
    assert other.read_bytes() == b"mine = 1"
    choose_file(app, other)
    press(app, "Replace")
    app.state.finish_exports()
    assert other.read_bytes() != b"mine = 1"


def test_a_file_that_appears_during_an_export_is_kept(app, tmp_path, monkeypatch):
    path = tmp_path / "crossing.png"
    monkeypatch.setattr("sim.draw.picture.png", lambda *_, **__: bytes(20 + path.write_bytes(b"mine")))
    app.files.export_png()
    key(app, pygame.K_RETURN)
    run_until(app, lambda: app.state.notice.bad)
    assert path.read_bytes() == b"mine"
