"""The GIL, Ctrl-C and several threads."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from conftest import ROOT, report_of

import shoal

SCENE = ROOT / "tests/fixtures/mill.toml"


def test_threads_can_share_one_simulation():
    simulation = shoal.Simulation(SCENE)

    def work(_):
        for _ in range(50):
            simulation.step(2)
            simulation.set("behavior.couzin.attraction_radius", 14)
            assert len(simulation.positions) == simulation.measure()["agents"] == 100

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert simulation.state_hash == report_of(SCENE, "--steps=400")["state_hash"]


def test_a_force_may_wait_for_a_thread_that_reads():
    simulation = shoal.Simulation(SCENE)
    with ThreadPoolExecutor(1) as pool:
        simulation.step(3, force=lambda now: pool.submit(lambda: -now.positions).result(60))
    assert simulation.steps == 3


def interrupted(call):
    """Another thread sends Ctrl-C during a call that would never end, which it can do only if
    that has released the lock."""
    timer = threading.Timer(
        0.3, signal.pthread_kill, (threading.main_thread().ident, signal.SIGINT)
    )
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        call()
    timer.join()


@pytest.mark.parametrize("call", [lambda s: s.step(10**14), lambda s: s.advance(1e12)])
def test_ctrl_c_stops_at_a_whole_step(call):
    simulation = shoal.Simulation(SCENE)
    interrupted(lambda: call(simulation))
    simulation.step()
    assert simulation.state_hash == report_of(SCENE, "--steps", simulation.steps)["state_hash"]


def test_ctrl_c_stops_a_warm_up():
    scene = shoal.Scene.load(SCENE)
    scene.set("time.warmup", 1e9)
    interrupted(lambda: shoal.Simulation(scene))


@pytest.mark.parametrize("long", ["time.warmup", "time.duration"])
def test_ctrl_c_stops_a_sweep(long):
    scene = shoal.Scene.load(SCENE)
    scene.set(long, 1e9)
    shoal.sweep(SCENE, {"time.duration": [0]}, progress=False, cache=False)  # for its imports
    interrupted(lambda: shoal.sweep(scene, seeds=9, progress=False, cache=False))
    assert not [thread for thread in threading.enumerate() if "sweep" in thread.name]


def test_ctrl_c_leaves_a_runs_files_valid():
    simulation = shoal.Simulation(SCENE)
    interrupted(lambda: simulation.run(1e5, measure="m.csv", checkpoint="run.shoal"))
    assert len(pd.read_csv("m.csv")) == simulation.steps + 1
    assert shoal.Simulation.load("run.shoal").state_hash == simulation.state_hash


@pytest.mark.parametrize(
    "script",
    [
        "threading.Thread(target=s.step, args=(10**14,), daemon=True).start(); time.sleep(0.2)",
        "threading.Thread(target=lambda: [s.step() for _ in range(10**9)], daemon=True).start()",
        "threading.Thread(target=lambda: [shoal.Simulation('mill') for _ in range(10**9)], "
        "daemon=True).start(); time.sleep(0.2)",
        "image = s.image((32, 32)); positions = s.positions",
        "s.step(); multiprocessing.get_context('fork').Pool(1).apply(shoal.Simulation.step, (s,))",
    ],
)
def test_the_interpreter_exits_cleanly(script):
    start = "import multiprocessing, threading, time, shoal; s = shoal.Simulation('cells')\n"
    result = subprocess.run(
        [sys.executable, "-c", start + script], capture_output=True, timeout=120
    )
    assert (result.returncode, result.stderr) == (0, b"")
