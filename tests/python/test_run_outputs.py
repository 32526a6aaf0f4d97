"""Exports and images from Python, which must match the command line's byte for byte."""

import io
import os
from pathlib import Path

import numpy as np
import pandas as pd
import PIL.Image
import pytest
from conftest import ROOT, files, report_of
from conftest import shoal as program

import shoal

SCENE = ROOT / "tests/fixtures/delivery.toml"
OUTPUTS = ("a.csv", "a.usda", "a.glb", "a.pvd", "a.##.ply", "a.##.prt", "a.##.png", "a.gif")


def files_made_by(action, folder):
    Path(folder).mkdir()
    os.chdir(folder)
    action()
    made = files()
    os.chdir("..")
    return made


def test_run_writes_what_the_program_does():
    typed = "--units=cm --up=z --first-frame=10 --frames=11-16 --every=2 --hide=1,3 --poses=4"
    options = {"units": "cm", "up": "z", "first_frame": 10, "frames": (11, 16), "every": 2}
    options |= {"hide": np.array([1, 3]), "poses": 4, "size": (64, 48), "measure": "m.csv"}
    arguments = (
        *typed.split(),
        "--size=64x48",
        "--measure=m.csv",
        *(f"--out={o}" for o in OUTPUTS),
    )
    theirs = files_made_by(lambda: program("run", SCENE, "--seconds=0.5", *arguments), "program")
    ours = files_made_by(lambda: shoal.Simulation(SCENE).run(0.5, out=OUTPUTS, **options), "python")
    assert ours.keys() == theirs.keys() > {"a.usda", "a.11.png"}
    assert [name for name in ours if ours[name] != theirs[name]] == []


@pytest.mark.parametrize("name", ["a.csv", "a.glb", "a.vtp"])
def test_export_is_the_option_final(name):
    simulation = shoal.Simulation(SCENE)
    simulation.step(7)
    first = simulation.species_names[0]
    arguments = ("--steps=7", "--units=0.5", f"--species={first}", f"--final={name}")
    theirs = files_made_by(lambda: program("run", SCENE, *arguments), "program")
    assert files_made_by(lambda: simulation.export(name, units=0.5, species=first), "py") == theirs


def test_a_run_continues_from_the_current_step():
    simulation = shoal.Simulation(SCENE)
    simulation.advance(0.5)
    report = simulation.run(1, out=Path("late.csv"))
    assert report["state_hash"] == report_of(SCENE, "--seconds=1", "--out=all.csv")["state_hash"]
    whole = pd.read_csv("all.csv")
    assert pd.read_csv("late.csv").equals(whole[whole.time >= 0.5].reset_index(drop=True))
    with pytest.raises(shoal.InputError, match="already at 1 s"):
        simulation.run(0.5)


def test_a_loaded_run_continues_its_files():
    names = ("a.csv", "a.usda")
    shoal.Simulation(SCENE).run(0.3, out=names, checkpoint="run.shoal")
    shoal.Simulation.load("run.shoal").run(0.6, out=names)
    unbroken = files_made_by(lambda: shoal.Simulation(SCENE).run(0.6, out=names), "unbroken")
    assert all(Path(name).read_bytes() == unbroken[name] for name in names)


def test_a_second_run_continues_the_files_or_leaves_them_alone():
    names = ("a.csv", "a.usda")
    unbroken = files_made_by(lambda: shoal.Simulation(SCENE).run(0.6, out=names), "unbroken")
    simulation = shoal.Simulation(SCENE)
    for until in (0.3, 0.6):
        simulation.run(until, out=names, checkpoint="run.shoal")
    simulation.step()
    with pytest.raises(shoal.InputError, match="frames of an earlier run"):
        simulation.run(0.9, out=names)
    assert all(Path(name).read_bytes() == unbroken[name] for name in names)


def test_loading_notices_a_changed_mesh():
    triangle = "v 0 0 0\nv 9 0 0\nv 0 0 {}\nf 1 2 3\n"
    Path("floor.obj").write_text(triangle.format(9))
    shoal.Simulation(shoal.Scene(species=[{}], obstacle=[{"file": "floor.obj"}])).save("a.shoal")
    Path("floor.obj").write_text(triangle.format(8))
    with pytest.warns(UserWarning, match="changed since the checkpoint: the mesh"):
        shoal.Simulation.load("a.shoal")


def test_a_force_that_raises_leaves_the_frames_so_far():
    def force(now):
        if now.time > 0.2:
            raise KeyError("enough")
        return [0, 0, 0]

    with pytest.raises(KeyError, match="enough"):
        shoal.Simulation(SCENE).run(1, out="a.csv", checkpoint="run.shoal", force=force)
    assert 0.2 < shoal.Simulation.load("run.shoal").time < 0.3
    assert 0.1 < pd.read_csv("a.csv").time.max() < 0.3


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_an_image_is_the_programs_picture_and_shows_in_a_notebook(backend):
    program("run", SCENE, "--steps=0", "--size=96x64", "--out=theirs.png", f"--backend={backend}")
    simulation = shoal.Simulation(SCENE, backend=backend)
    image = simulation.image((96, 64))
    image.save("ours.png")
    assert image._repr_png_() == Path("ours.png").read_bytes() == Path("theirs.png").read_bytes()
    decoded = PIL.Image.open(io.BytesIO(image._repr_png_())).convert("RGBA")
    assert np.array_equal(np.asarray(image), decoded)


def test_images_follow_the_steps_and_the_edits():
    simulation = shoal.Simulation(SCENE)
    seen = [simulation.image((96, 64)).pixels]
    for change in (
        lambda: simulation.advance(0.3),
        lambda: simulation.add_obstacle("rock", radius=3),
        lambda: simulation.set("obstacle.rock.color", "#ff0000"),
        lambda: simulation.remove(simulation.ids),
        lambda: simulation.remove_obstacle("rock"),
    ):
        change()
        seen.append(simulation.image((96, 64)).pixels)
    assert len({pixels.tobytes() for pixels in seen}) == len(seen)
    assert simulation.image((20, 10)).pixels.shape == (10, 20, 4)
