"""What another renderer and an editor get."""

import re

import numpy as np
import pytest
from conftest import ROOT
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

import shoal


def test_transforms_place_turn_and_size_each_model():
    bird = {
        "name": "bird",
        "count": 600,
        "model": {"file": "bird", "length": 0.7},
        "color": "#ff8000",
    }
    moving = {"min_speed": 2, "max_speed": 4}
    dot = {"name": "dot", "count": 5, "radius": 0.25}
    sim = shoal.Simulation(
        shoal.Scene(species=[dot, bird | moving], behavior=[{"type": "wander", "species": "bird"}])
    )
    sim.advance(0.31)
    birds = sim.instances("bird")
    assert_array_equal(birds.ids, sim.ids[5:])
    assert_array_equal(birds.transforms[:, :, 3], sim.positions[5:])
    turns = Rotation.from_quat(sim.orientations[5:]).as_matrix()
    assert_allclose(birds.transforms[:, :, :3], 0.7 * turns, atol=1e-5)
    assert_allclose(birds.colors, [[1, 0.2159, 0]] * 600, atol=1e-4)  # sRGB 128 is 0.2159
    assert_array_equal(birds.phases, sim.phases[5:])
    assert_allclose(np.linalg.det(sim.instances().transforms[:5, :, :3]), 0.5**3, rtol=1e-4)

    sim.set("species.bird.color", "#0000ff")
    assert sim.instances("bird").colors[0].tolist() == [0, 0, 1]


def test_a_pose_follows_the_phase_and_the_models_wings_beat():
    sim = shoal.Simulation(
        shoal.Scene(species=[{"count": 200, "model": "fish", "max_speed": 2}, {"count": 1}])
    )
    fish, dot = sim.species_looks()
    assert dot.model is None
    poses = len(fish.model.positions)
    shown = sim.instances(fish.name)
    assert_array_equal(shown.poses, np.rint(shown.phases * poses) % poses)
    assert np.ptp(fish.model.positions[0, :, 2]) == pytest.approx(1, abs=0.05)
    tail = fish.model.positions[0, :, 2].argmin()
    assert np.ptp(fish.model.positions[:, tail, 0]) > 0.1
    assert [len(faces) for faces in fish.model.faces] == sorted(
        map(len, fish.model.faces), reverse=True
    )


def test_colors_by_speed_run_from_blue_to_red():
    sim = shoal.Simulation(
        shoal.Scene(species=[{"count": 2}], look={"color_by": "speed", "color_range": [1, 3]})
    )
    sim.velocities = [[1, 0, 0], [0, 3, 0]]
    assert sim.instances().colors.argmax(axis=1).tolist() == [2, 0]


def test_an_obstacles_mesh_lies_on_its_surface():
    ball = {"name": "ball", "radius": 2, "position": {"keys": [[0, [0, 0, 0]], [1, [6, 0, 0]]]}}
    sim = shoal.Simulation(
        shoal.Scene(species=[{"count": 1}], obstacle=[ball, {"shape": "box", "finish": "hidden"}])
    )
    sim.advance(0.504)
    look, box = sim.obstacle_looks()
    points = look.mesh.positions[0] @ look.transform[:, :3].T + look.transform[:, 3]
    assert_allclose(np.linalg.norm(points - [6 * 0.504, 0, 0], axis=1), 2, atol=1e-4)
    assert (box.finish, len(box.mesh.faces[0])) == ("hidden", 12)


def test_the_camera_is_the_scenes():
    keys = {"position": [0, 0, 10], "look_at": "lure", "field_of_view": 90}
    sim = shoal.Simulation(
        shoal.Scene(
            species=[{"count": 1}], target=[{"name": "lure", "position": [10, 0, 10]}], camera=keys
        )
    )
    camera = sim.camera(1.0)
    assert_allclose(
        [*camera.eye, *camera.forward, camera.focal], [0, 0, 10, 1, 0, 0, 0.5], atol=1e-6
    )
    sim.set("camera.position", [10, 0, 0])
    assert_allclose(sim.camera(1.0).forward, [0, 0, 1], atol=1e-6)


def test_the_schema_has_every_key_of_the_reference():
    listed = re.findall(
        r"^\| `([\w.]+)`", (ROOT / "docs/reference/scene-keys.md").read_text(), re.M
    )
    sections = {section["name"]: section for section in shoal.schema()["sections"]}
    tables = [table for section in sections.values() for table in (section, *section["kinds"])]
    assert {key["name"] for table in tables for key in table["keys"]} == set(listed)
    (step,) = [key for key in sections["time"]["keys"] if key["name"] == "step"]
    assert (step["default"], step["unit"], step["accepts"]) == (
        pytest.approx(1 / 120),
        "s",
        ["number"],
    )


def test_a_description_has_the_values_and_the_size():
    name = 'a "quoted" <name>\\ é'
    scene = shoal.Scene(
        species=[{"count": 30, "kinds": 3}],
        behavior=[
            {"type": "life"},
            {"type": "custom", "code": f"# {name}\nacceleration = 0 * velocity"},
        ],
    )
    described = scene.describe()
    assert (described["agents"], len(described["species"])) == (30, 3)
    life, custom = [table for table in described["tables"] if table["section"] == "behavior"]
    assert (life["kind"], life["path"]) == ("life", "behavior.life")
    assert "matrix" not in life["set"]
    assert np.shape(life["values"]["matrix"]) == (3, 3)
    assert name in custom["values"]["code"]


def test_a_plane_in_2d_is_the_area_below_it():
    scene = shoal.Scene(
        world={"dimensions": 2}, species=[{"count": 1}], obstacle=[{"shape": "plane"}]
    )
    (floor,) = shoal.Simulation(scene).obstacle_looks()
    a, b, c = floor.mesh.positions[0][floor.mesh.faces[0][0]]
    assert np.cross(b - a, c - a)[2] > 0
    assert floor.mesh.positions[0, :, 1].max() == 0
