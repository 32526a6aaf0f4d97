"""Checkpoints, pickles and scenes that Python saves."""

import pickle
import subprocess
import sys
from pathlib import Path

import PIL.Image
import pytest

import shoal


def through_a_file(simulation):
    simulation.save("c.shoal")
    return shoal.Simulation.load("c.shoal")


def through_a_pickle(simulation):
    return pickle.loads(pickle.dumps(simulation))


def move_box(simulation):
    simulation.move_obstacle("box", [0, 0, 0])


def add_ball(simulation):
    simulation.add_obstacle("ball", radius=3, position=[5, 0, 0])


def move_ball(simulation):
    simulation.move_obstacle("ball", [5, 5, 0])


def move_nozzle(simulation):
    simulation.move_target("nozzle", [5, 5, 5])


def nothing(_):
    pass


@pytest.mark.parametrize("copy", [through_a_file, through_a_pickle])
@pytest.mark.parametrize(
    ("before", "after"),
    [(move_box, nothing), (add_ball, move_ball), (move_nozzle, nothing), (nothing, move_nozzle)],
)
def test_a_copy_goes_on_as_the_original_whatever_is_pending(copy, before, after):
    scene = shoal.Scene(
        species=[{"count": 400}],
        obstacle=[{"name": "box", "shape": "box", "size": 4, "position": [-8, 0, 0]}],
        target=[{"name": "nozzle", "position": [0, 8, 0]}],
        emitter=[{"rate": 1200, "position": "nozzle"}],
    )
    original = shoal.Simulation(scene)
    original.step(2)
    before(original)
    loaded = copy(original)
    for simulation in (original, loaded):
        after(simulation)
        simulation.step(5)
    assert loaded.state_hash == original.state_hash


def test_saving_keeps_a_checkpoint_that_is_further_along():
    simulation = shoal.Simulation(shoal.Scene(species=[{"count": 2}]))
    early = through_a_file(simulation)
    simulation.step(3)
    simulation.save("c.shoal")
    with pytest.warns(UserWarning, match=r"kept as c\.shoal\.1\.shoal"):
        early.save("c.shoal")
    assert [shoal.Simulation.load(name).steps for name in ("c.shoal", "c.shoal.1.shoal")] == [0, 3]


def test_a_saved_scene_keeps_its_comments_and_moves_with_its_folder():
    Path("here/takes").mkdir(parents=True)
    Path("here/a.csv").write_text("x,y,z\n1,2,3\n")
    Path("here/s.toml").write_text('# Mine.\n[world]\nagents = "a.csv" # surveyed\n[[species]]\n')
    scene = shoal.Scene.load("here/s.toml")
    scene.set("world.seed", 5)
    for name in ("s.toml", "takes/2.toml"):
        scene.save(Path("here", name))
    there = Path("here").rename("there")
    for name, line in [
        ("s.toml", 'agents = "a.csv"'),
        ("takes/2.toml", 'agents.file = "../a.csv"'),
    ]:
        assert f"# Mine.\n[world]\n{line} # surveyed\nseed = 5\n" in (there / name).read_text()
        assert shoal.Simulation(there / name).positions.tolist() == [[1, 2, 3]]


def test_nothing_replaces_a_file_that_was_read():
    PIL.Image.new("RGB", (4, 2), "red").save("sky.png")
    Path("s.toml").write_text('species = [{ count = 2 }]\nlook.sky = "sky.png"')
    before = [Path(name).read_bytes() for name in ("sky.png", "s.toml")]
    simulation = shoal.Simulation("s.toml")
    image = simulation.image((8, 8))
    for save in (
        lambda: image.save("sky.png"),
        lambda: simulation.scene.save("sky.png"),
        lambda: simulation.save("s.toml"),
        lambda: shoal.Simulation(shoal.Scene(species=[{}])).run(0, out="sky.png"),
    ):
        with pytest.raises(shoal.InputError, match="would overwrite the input"):
            save()
    assert [Path(name).read_bytes() for name in ("sky.png", "s.toml")] == before


def test_a_script_may_write_its_own_export_again_after_reading_it():
    simulation = shoal.Simulation(shoal.Scene(species=[{"count": 2}]))
    for x in (1, 2):
        simulation.positions = [[x, 0, 0]] * 2
        simulation.export("start.csv")
        scene = shoal.Scene(world={"agents": "start.csv"}, species=[{}])
        assert shoal.Simulation(scene).positions[0, 0] == x


FORKING = """
import os, signal, shoal
simulation = shoal.Simulation(shoal.Scene(species=[{"count": 10}]), threads=1)
simulation.image((32, 32))
if os.fork() == 0:
    signal.alarm(60)
    for size in ((32, 32), (16, 16)):  # with the parent's renderer, and with a new one
        try:
            simulation.image(size)
        except shoal.Error as error:
            print(error, flush=True)
    os._exit(0)
os.wait()
"""


def test_a_fork_that_draws_after_its_parent_is_told_to_spawn():
    result = subprocess.run(
        [sys.executable, "-c", FORKING], capture_output=True, text=True, check=True
    )
    assert result.stdout.count('get_context("spawn")') == 2
