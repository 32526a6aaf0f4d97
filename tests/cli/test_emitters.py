"""Runs in which agents are born and die."""

from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, report_of, shoal, unsanitized
from plyfile import PlyData
from test_outputs import peak_bytes, table

SCENE = ROOT / "tests/fixtures/scene-v1-particles.toml"

BRIEF = """
time = { step = 0.05, fps = 20 }
species = [{ count = 0, lifespan = 0.2, shrink = true, radius = 0.4 }]
emitter = [{ rate = 20, start = 0.1, end = 0.3, speed = 1 }]
"""


def test_outputs_follow_births_shrinking_and_deaths():
    Path("s.toml").write_text(BRIEF)
    outputs = ("--out", "a.csv", "--out", "a.##.ply", "--measure", "m.csv")
    report = report_of("s.toml", "--seconds", 0.6, *outputs)
    alive = [0, 0, 0, 1, 2, 3, 4, 3, 2, 1, 0, 0, 0]
    assert [int(row["agents"]) for row in table("m.csv")] == alive
    assert [PlyData.read(f"a.{frame:02}.ply")["vertex"].count for frame in range(13)] == alive
    assert report["agent_steps"] == sum(alive)

    first = [float(row["scale"]) for row in table("a.csv") if row["id"] == "0"]
    assert first == pytest.approx([1, 0.75, 0.5, 0.25])
    assert np.allclose(PlyData.read("a.06.ply")["vertex"]["radius"], [0.1, 0.2, 0.3, 0.4])


def test_a_resumed_run_writes_the_same_table():
    shoal("run", SCENE, "--seconds", 2, "--out", "whole.csv")
    shoal("run", SCENE, "--seconds", 1.234, "--out", "parts.csv", "--checkpoint", "c.shoal")
    shoal("run", SCENE, "--seconds", 2, "--out", "parts.csv", "--resume", "c.shoal")
    assert Path("parts.csv").read_text() == Path("whole.csv").read_text()


def test_a_run_resumes_with_no_agent_alive_and_reuses_no_id():
    Path("s.toml").write_text(BRIEF)
    assert report_of("s.toml", "--seconds", 1, "--checkpoint", "c.shoal")["agents"] == 0
    later = ("--set", "emitter.emitter.end=2", "--seconds", 1.05, "--final", "end.csv")
    shoal("run", "s.toml", "--resume", "c.shoal", *later)
    assert [row["id"] for row in table("end.csv")] == ["4"]


@unsanitized
def test_ten_million_births_take_no_more_memory_than_a_few():
    Path("s.toml").write_text("""
        time.step = 0.02
        species = [{ count = 0, lifespan = 0.1, shrink = true }]
        emitter = [{ rate = 100000, size = 15, speed = 1 }]
        behavior = [{ type = "repel", radius = 0.3 }]""")
    few = peak_bytes("s.toml", "--seconds", 1)
    many = peak_bytes("s.toml", "--seconds", 100, "--final", "end.csv")
    assert [int(row["id"]) for row in table("end.csv")] == list(range(9_990_000, 10_000_000))
    # A byte for each birth would add 10 MB.
    assert many < few + 4e6
