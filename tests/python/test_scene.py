import copy
import pickle
import tomllib
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, report_of
from conftest import shoal as program

import shoal


def hash_after(scene, steps=10):
    simulation = shoal.Simulation(scene)
    simulation.step(steps)
    return simulation.state_hash


def test_a_scene_that_is_built_is_the_one_that_its_file_describes():
    Path("s.toml").write_text("""
        world = { size = [20, 10, 20], seed = 4 }
        species = [{ name = 'a "b" é', count = 50, max_speed = [2, 3], spawn.speed = 1 }]
        behavior = [{ type = "flock", cohesion = { keys = [[0, 1], [1, 5]] } }]
        obstacle = [{ shape = "box", size = 2 }]""")
    scene = shoal.Scene(world={"size": np.array([20, 10, 20])})
    scene.set("world.seed", np.int64(4))
    scene.add("species", name='a "b" é', count=50, max_speed=(2, 3), spawn={"speed": 1})
    scene.add("behavior", type="flock")
    scene.add("obstacle", name="gone", radius=5)
    scene.add("obstacle", shape="box", size=np.float32(2))
    scene.set("behavior.flock.cohesion", {"keys": [[0, 1], [1, 5]]})
    scene.remove("obstacle.gone")
    expected = report_of("s.toml", "--steps=10")["state_hash"]
    assert hash_after(scene) == expected

    scene.save("saved.toml")
    assert report_of("saved.toml", "--steps=10")["state_hash"] == expected
    assert hash_after(shoal.Scene.parse(scene.to_toml())) == expected


def test_get_gives_what_the_file_says_or_else_the_default():
    scene = shoal.Scene.load("particle-life")
    typed = tomllib.loads((ROOT / "scenes/particle-life.toml").read_text())
    assert scene.get("behavior.life.matrix") == typed["behavior"][0]["matrix"]
    assert scene.get("species.red.color") == typed["species"][0]["color"]
    assert scene.get("behavior.life.profile") == "tent"
    assert scene.get("behavior.life.peak") is None
    assert list(shoal.scenes()) == sorted(path.stem for path in (ROOT / "scenes").glob("*.toml"))


def test_scale_is_the_option_agents():
    scene = shoal.Scene.load("bench-life-2d")
    scene.scale(300)
    assert (
        hash_after(scene) == report_of("bench-life-2d", "--agents=300", "--steps=10")["state_hash"]
    )


@pytest.mark.parametrize("duplicate", [shoal.Scene.copy, copy.copy, copy.deepcopy])
def test_copies_are_independent(duplicate):
    scene = shoal.Scene.load("mill")
    duplicate(scene).set("species.fish.count", 3)
    assert scene.get("species.fish.count") == 500


def test_a_scene_keeps_its_files_through_a_pickle_and_a_change_of_folder(monkeypatch):
    Path("set").mkdir()
    Path("set/start.csv").write_text("x,y,z\n1,2,3\n")
    Path("set/s.toml").write_text("world.agents = 'start.csv'\nspecies = [{ name = 'a' }]")
    scene = shoal.Scene.load("set/s.toml")
    monkeypatch.chdir("/")
    assert shoal.Simulation(pickle.loads(pickle.dumps(scene))).positions.tolist() == [[1, 2, 3]]


def test_a_pickled_scene_still_names_the_lines_of_its_file():
    Path("s.toml").write_text("\n" * 40 + "[[species]]\nmin_speed = 9\nmax_speed = 1\n")
    with pytest.raises(shoal.InputError, match=r"s\.toml:4[23]:"):
        shoal.Simulation(pickle.loads(pickle.dumps(shoal.Scene.load("s.toml"))))


def test_a_scene_that_is_not_complete_yet_can_be_pickled():
    scene = shoal.Scene(behavior=[{"type": "life", "species": "later", "matrix": "random"}])
    assert pickle.loads(pickle.dumps(scene)).get("behavior.life.matrix") == "random"


def test_errors_have_the_programs_message():
    Path("bad.toml").write_text("[world]\nsise = 3\n")
    with pytest.raises(ValueError) as caught:
        shoal.Scene.load("bad.toml")
    assert isinstance(caught.value, shoal.InputError)
    assert str(caught.value) == program("check", "bad.toml", status=2).stderr.strip()


@pytest.mark.parametrize(
    ("edit", "error", "cause"),
    [
        (lambda s: s.set("world", {"size": 5, "zeed": 1}), shoal.InputError, '"seed"'),
        (lambda s: s.set("world.size", float("nan")), shoal.InputError, "nan"),
        (lambda s: s.set("world.seed", 2**70), shoal.InputError, '"seed"'),
        (lambda s: s.set("world.size", None), TypeError, "None"),
        (lambda s: s.set("world.size", 1j), TypeError, "1j"),
        (lambda s: s.get("species.fsh.count"), shoal.InputError, '"fish"'),
        (lambda s: s.get("species.*.count"), shoal.InputError, "name one"),
        (lambda s: s.get("world.sise"), shoal.InputError, '"size"'),
        (lambda s: s.add("world", size=3), shoal.InputError, "has one"),
        (lambda s: s.add("species", name="fish"), shoal.InputError, "twice"),
        (lambda s: s.add("behavior"), shoal.InputError, '"type"'),
        (lambda s: s.remove("species"), shoal.InputError, "TABLE.NAME"),
        (lambda s: s.remove("world."), shoal.InputError, "every scene"),
        (lambda s: s.scale(0), shoal.InputError, "from 1"),
    ],
)
def test_a_bad_edit_names_its_cause_and_leaves_no_trace(edit, error, cause):
    scene = shoal.Scene.load("mill")
    before = scene.to_toml()
    with pytest.raises(error, match=cause):
        edit(scene)
    assert scene.to_toml() == before


def test_a_misspelled_attribute_or_table_raises():
    scene = shoal.Scene(species=[{"count": 1, "spawn": {}}], behavior=[])
    scene.set("species.*.spawn", {})
    with pytest.raises(shoal.InputError, match='unknown key "spwan"'):
        scene.set("species.agent.spwan", {})
    with pytest.raises(AttributeError, match="world"):
        scene.world = {"size": 5}
    with pytest.raises(AttributeError, match="velocity"):
        shoal.Simulation(scene).velocity = [[1, 0, 0]]
