"""`shoal spiral` to files, against its formulas in NumPy."""

import subprocess

import numpy as np
import pytest
from conftest import files, shoal

FRACTIONS = (np.arange(200) + 0.5) / 200


def points(*options):
    shoal("spiral", "--count", 200, "--out", "s.csv", *options)
    return np.loadtxt("s.csv", delimiter=",", skiprows=1)


@pytest.mark.parametrize("power", [0.5, 2, 0, -0.5])
def test_a_disc_follows_its_turn_and_its_power(power):
    _, x, y, z, _ = points("--turn", 0.3, "--power", power).T
    expected = FRACTIONS**power * np.exp(2j * np.pi * 0.3 * np.arange(200))
    assert x + 1j * y == pytest.approx(expected, abs=1e-5)
    assert not z.any()


def test_a_sphere_is_covered_evenly():
    on_sphere = points("--shape", "sphere")[:, 1:4]
    assert np.linalg.norm(on_sphere, axis=1) == pytest.approx(1, abs=1e-6)
    assert on_sphere[:, 1] == pytest.approx(1 - 2 * FRACTIONS, abs=1e-6)
    distances = np.linalg.norm(on_sphere[:, None] - on_sphere, axis=2) + 9 * np.eye(200)
    assert distances.min() > 0.8 * np.sqrt(4 * np.pi / 200)


def test_every_nth_point_is_highlighted_from_an_offset():
    rows = points("--every", 50, "--offset", 70, "--out", "s.png", "--size", "400x400")
    assert list(rows[rows[:, 4] == 1, 0]) == [70, 120, 170]
    raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", "s.png", "-f", "rawvideo", "-"])
    image = np.frombuffer(raw, np.uint8).reshape(400, 400, 3).astype(int)
    for index, x, y, _, is_highlighted in rows:
        red, _, blue = image[int(200 - y * 400 / 2.2), int(200 + x * 400 / 2.2)]
        assert (red - blue > 60) if is_highlighted else (blue - red > 60), index


@pytest.mark.parametrize("wrong", [("--count", 0), ("--power", "nan"), ("--shape", "cube")])
def test_bad_options_are_named(wrong):
    assert wrong[0] in shoal("spiral", *wrong, "--out", "s.csv", status=2).stderr
    assert ".mp4 or .gif" in shoal("spiral", "--out", "s.usd", status=2).stderr
    assert not files()


def test_a_film_goes_from_one_turn_to_another():
    options = ("--from-turn", 0.5, "--turn", 0.25, "--seconds", 1, "--size", "200x200")
    shoal("spiral", "--count", 200, "--out", "s.mp4", *options)
    gray = ("-f", "rawvideo", "-pix_fmt", "gray", "-")
    raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", "s.mp4", *gray])
    frames = np.frombuffer(raw, np.uint8).reshape(30, 200, 200)
    # Half a turn gives two arms, left and right, and a quarter gives four.
    right, up = frames[:, 100, 140:180].mean(axis=1), frames[:, 20:60, 100].mean(axis=1)
    assert up[0] < 50 < min(right[0], right[-1], up[-1])
