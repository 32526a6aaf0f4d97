"""The roof shot, from Blender objects alone, judged on the evaluated instances."""

import csv

import bpy
import numpy as np
import pytest
from flocks import attribute, drawn_vertices, instances, live_hash, positions, program_hash

from scripts import blender_roof as shot

FREE, PERCHED = 0, 2


def assert_sitting(flock, frame):
    matrices = instances(flock, frame).matrices
    assert len(matrices) == shot.BIRDS
    assert (attribute(flock, "state") == PERCHED).all()
    assert (np.abs(matrices[:, 0, 3]) < shot.LENGTH / 2 + shot.OVERHANG + 0.1).all()
    backs = matrices[:, :3, 2] / np.linalg.norm(matrices[:, :3, 2], axis=1, keepdims=True)
    assert (backs[:, 2] > np.cos(np.radians(10))).all()
    for vertices in drawn_vertices(flock, frame):
        _, y, z = vertices[vertices[:, 2].argmin()]
        assert z - shot.roof_height(y) == pytest.approx(0, abs=0.1)


def in_chimney(points):
    return (np.abs(points - shot.CHIMNEY_CENTER) < np.array(shot.CHIMNEY_SIZE) / 2).all(axis=-1)


def flight(flock):
    return np.array([positions(flock, frame) for frame in range(shot.LEAVE[1], shot.LAST_FRAME)])


def test_birds_sit_take_off_and_land():
    flock = shot.build()
    assert_sitting(flock, 1)
    spots = positions(flock, 1)
    np.testing.assert_allclose(positions(flock, shot.LEAVE[0] - 1), spots, atol=1e-3)

    bpy.context.scene.frame_set(sum(shot.LEAVE) // 2)
    assert 0.3 < np.mean(attribute(flock, "state") == FREE) < 0.7

    frame = shot.LAND[0] - 1
    flying = instances(flock, frame)
    assert (attribute(flock, "state") == FREE).all()
    assert len(set(flying.poses)) > 8
    travel = positions(flock, frame + 1) - flying.matrices[:, :3, 3]
    speeds = 24 * np.linalg.norm(travel, axis=1)
    assert np.median(speeds) > 4 and speeds.max() < 9.1
    noses = -flying.matrices[:, :3, 1] / np.linalg.norm(flying.matrices[:, :3, 1], axis=1)[:, None]
    assert np.median((noses * travel).sum(axis=1) * 24 / speeds) > 0.98

    assert_sitting(flock, shot.LAST_FRAME)
    np.testing.assert_allclose(positions(flock, shot.LAST_FRAME), spots, atol=0.05)


def test_birds_avoid_the_chimney():
    flock = shot.build()
    assert not in_chimney(flight(flock)).any()
    bpy.data.objects.remove(bpy.data.objects["Chimney"])
    assert in_chimney(flight(flock)).any()


def test_the_exported_scene_gives_the_same_run(tmp_path):
    flock = shot.build()
    bpy.context.scene.frame_end = 120
    table = tmp_path / "final.csv"
    assert live_hash(flock, 120) == program_hash(flock, tmp_path, "--final", table)
    with table.open() as lines:
        rows = [
            [float(row["x"]), -float(row["z"]), float(row["y"])] for row in csv.DictReader(lines)
        ]
    np.testing.assert_allclose(positions(flock, 120), rows, atol=1e-4)
