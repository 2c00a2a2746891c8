import pytest


@pytest.fixture(autouse=True, scope="session")
def _no_kept_creatures(tmp_path_factory):
    """Whoever runs the tests may keep creatures of their own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TUMBLEGRID_CREATURES", str(tmp_path_factory.mktemp("kept")))
        yield


@pytest.fixture
def kept_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TUMBLEGRID_CREATURES", str(tmp_path / "kept"))
    return tmp_path / "kept"


@pytest.fixture
def reads_as(monkeypatch):
    """Any text then reads as the given blocks. The readers have tests of their own."""
    return lambda *blocks: monkeypatch.setattr("sim.files.statblocks.reading.read", lambda *_: list(blocks))
