import signal
import subprocess
import time
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import PIL.Image
import pytest
from conftest import PROGRAM, files, shoal, with_environment

SMALL = """
world = { dimensions = 2, size = [6, 4], boundary = "wrap" }
time = { step = 0.01, warmup = 1, duration = 7 }
species = [{ count = 300, kinds = 3, drag = 10, radius = 0.04 }]
behavior = [{ type = "life", core_shape = "inverse", strength = 4 }]
"""
QUICK = ("--takes=24", "--finds=3")


@pytest.fixture(autouse=True)
def small(in_an_empty_folder):
    Path("s.toml").write_text(SMALL)


def rules_in(file):
    (life,) = tomllib.loads(Path(file).read_text())["behavior"]
    return np.array([life["matrix"], life["radius"]])


def test_the_same_seed_gives_the_same_results_and_they_are_still_moving_much_later():
    printed = shoal("explore", "s.toml", *QUICK, "--threads=1").stdout
    names = ["01.toml", "02.toml", "03.toml", "sheet.png"]
    assert [line.split()[0] for line in printed.splitlines()] == [f"finds/{n}" for n in names]
    shoal("explore", "s.toml", *QUICK, "--threads=3", "--out=again")
    shoal("explore", "s.toml", *QUICK, "--seed=2", "--out=other")
    made = files()
    assert all(made[f"finds/{n}"] == made[f"again/{n}"] != made[f"other/{n}"] for n in names)

    sheet = np.asarray(PIL.Image.open("finds/sheet.png"))
    assert sheet.shape == (2 * 366 + 6, 2 * 646 + 6, 3)
    assert all(
        sheet[y + 40 : y + 360, x + 6 : x + 646].max() > 150
        for x, y in [(0, 0), (646, 0), (0, 366)]
    )

    for name in names[:3]:
        scene = tomllib.loads(made[f"finds/{name}"].decode())
        assert (scene["time"]["duration"], scene["species"][0]["count"]) == (7, 300)
        shoal("run", f"finds/{name}", "--seconds=150", "--set=time.fps=1", "--out=run.csv")
        rows = pd.read_csv("run.csv")
        before, after = (rows[rows.time == t][["x", "y"]].to_numpy() for t in (149, 150))
        moves = (after - before + [3, 2]) % [6, 4] - [3, 2]
        assert np.linalg.norm(moves - moves.mean(0), axis=1).mean() > 0.05


def test_like_breeds_close_variations():
    shoal("explore", "s.toml", "--takes=24", "--finds=2")
    favorite, unrelated = rules_in("finds/01.toml"), rules_in("finds/02.toml")
    shoal("explore", "--like=finds/01.toml", *QUICK, "--out=variants")
    for name in ("01", "02", "03"):
        assert (
            0
            < np.abs(rules_in(f"variants/{name}.toml") - favorite).mean()
            < np.abs(unrelated - favorite).mean() / 2
        )


def test_with_no_driver_the_scenes_are_still_written():
    result = shoal("explore", "s.toml", *QUICK, **with_environment(VK_ICD_FILENAMES="none.json"))
    assert "no contact sheet" in result.stderr
    assert len(list(Path("finds").iterdir())) == 3


def test_a_scene_in_which_nothing_lives_says_so():
    result = shoal("explore", "s.toml", *QUICK, "--set=behavior.life.strength=0", status=1)
    assert "found 0 of 3" in result.stderr


def test_ctrl_c_ends_the_search():
    with subprocess.Popen(
        [PROGRAM, "explore", "s.toml", "--takes=1e9"], stderr=subprocess.PIPE
    ) as search:
        while not Path("finds").exists() and search.poll() is None:
            time.sleep(0.05)
        search.send_signal(signal.SIGINT)
        assert b"interrupted" in search.communicate(timeout=120)[1]
    assert search.returncode == 130


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a scene"),
        (["birds"], "no `life`"),
        (["s.toml", "--like=cells"], "4 by 4, and that of s.toml is 3 by 3"),
        (["s.toml", "--set=behavior.life.radius.keys=[[0,1],[1,2]]"], "keyframes"),
        (["s.toml", "--finds=0"], "--finds"),
        (["s.toml", "--takes=5"], "--takes"),
        (["s.toml", "--seed=-1"], "--seed"),
        (["s.toml", "--out=s.toml"], "cannot be made"),
        (["s.toml", "--out=old"], "earlier search"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_lost(arguments, cause):
    Path("old").mkdir()
    Path("old/07.toml").write_text("# a favorite")
    before = files()
    assert cause in shoal("explore", *arguments, status=2).stderr
    assert files() == before
