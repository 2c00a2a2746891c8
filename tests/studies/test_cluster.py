"""A real Dask scheduler and two worker processes, all on 127.0.0.1."""

import json
import socket
import subprocess
import sys
import threading
import time

import pytest

from tests.support.scenario_files import write
from tests.support.studies import command, hall

distributed = pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
SWEEP = ("batch", "hall.toml", "--vary", "acrobatics=0..19", "--vary", "ac=10..17", "--trials", 100)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address and the workers, which run in a folder that has no scenario."""
    elsewhere, processes = tmp_path / "elsewhere", []
    elsewhere.mkdir()

    def start(*arguments):
        line = [sys.executable, "-m", "dask", *arguments, *LOOPBACK, "--scheduler-file", "scheduler.json"]
        processes.append(subprocess.Popen(line, cwd=elsewhere, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", ".")
        file = elsewhere / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_worker_killed_midway_loses_and_doubles_no_row(cluster, tmp_path, monkeypatch):
    address, workers = cluster
    monkeypatch.chdir(tmp_path)
    write(tmp_path, hall(), "hall.toml")
    output, lines_at_the_kill = tmp_path / "cluster.jsonl", []

    def kill_one():
        wait_until(lambda: output.exists() and output.read_text().count("\n") >= 30)
        workers[0].kill()
        lines_at_the_kill.append(output.read_text().count("\n"))

    killer = threading.Thread(target=kill_one, daemon=True)
    killer.start()
    assert command(*SWEEP, "--scheduler", address, "-o", output) == 0
    killer.join()
    assert lines_at_the_kill[0] < 130
    assert command(*SWEEP, "-o", "alone.jsonl") == 0
    assert output.read_bytes() == (tmp_path / "alone.jsonl").read_bytes()


def test_a_scheduler_that_does_not_answer_leaves_the_output_alone(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sim.studies.batch.cluster.CONNECT_SECONDS", 0.3)
    output = write(tmp_path, "earlier rows", "rows.csv")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{deaf.getsockname()[1]}", " "):
            assert command("batch", "ice_bridge", "--scheduler", address, "-o", output, "--force") == 2
            assert "no scheduler answers" in capsys.readouterr().err
    assert output.read_text() == "earlier rows"
