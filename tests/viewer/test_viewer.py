"""The real window, under Xvfb, by mouse and keyboard."""

import math
import os
import signal
import subprocess
import tomllib
from pathlib import Path

import pytest
from conftest import PROGRAM, VALIDATION, assert_no_validation_errors, report_of, shoal

from bench.window import Window, virtual_display

#: Three agents at rest in a row, of which the first is in the center of the viewport.
ROW = """
world = { dimensions = 2, size = 20, agents = "row.csv" }
species = [{ name = "dot", radius = 0.3, drag = 5 }]
behavior = [{ type = "flock", radius = 3, speed = 0 }]
target = [{ name = "lure", position = [5, 5] }]
obstacle = [{ name = "rock", position = [-5, -5] }]
"""
LIFE = """
world = { dimensions = 2, size = 8, boundary = "wrap" }
species = [{ name = "a", count = 100, drag = 9 }, { name = "b", count = 100, drag = 9 }]
behavior = [{ type = "life", matrix = [[0.5, -0.5], [0, 0.25]] }]
"""


@pytest.fixture(scope="module")
def display():
    with virtual_display() as name:
        yield name


@pytest.fixture
def launch(display):
    windows = []

    def start(*arguments):
        if windows:
            assert_no_validation_errors(windows.pop().close())
        # Mesa's OpenGL driver leaks, and is unloaded before a suppression could name it.
        variables = {**VALIDATION, "DISPLAY": display, "LSAN_OPTIONS": "detect_leaks=0"}
        windows.append(Window([PROGRAM, *arguments], Path.cwd(), variables))
        windows[-1].wait()
        return windows[-1]

    Path("row.toml").write_text(ROW)
    Path("row.csv").write_text("x,y\n0,0\n2,0\n6,0\n")
    Path("life.toml").write_text(LIFE)
    yield start
    assert_no_validation_errors(windows.pop().close())


def scene_of(probe):
    return tomllib.loads(probe["scene"])


def edited(window, action):
    """The scene, once the picture shows what the action did to it."""
    before = window.wait()
    action()
    return scene_of(
        window.wait(
            lambda p: p["scene"] != before["scene"] and p["picture_revision"] == p["revision"]
        )
    )


def paused(window):
    if window.wait()["playing"]:
        window.do("key", "space")
    return window.wait(lambda probe: "hash" in probe)


def save(window, label, name):
    window.click(label)
    window.place_of("path")
    window.do("type", name)
    window.do("key", "Return")
    window.wait(lambda probe: probe["message"].startswith(f"Saved {name}"))


def test_a_click_selects_an_agent_and_shows_its_neighbors(launch):
    window = launch("view", "row.toml")
    window.click("picture")
    probe = window.wait(lambda probe: "selected" in probe)
    assert (probe["selected"], probe["neighbors"]) == (0, {"flock": 1})
    window.do("mousemove", 30, 100)
    window.do("click", 1)
    window.wait(lambda probe: "selected" not in probe)


def test_a_rule_is_switched_off_and_that_is_undone_and_redone(launch):
    window = launch("view", "row.toml")
    assert window.wait()["replays"]
    off = edited(window, lambda: window.click("behavior.flock.enabled"))
    assert off["behavior"][0]["enabled"] is False
    assert not window.wait()["replays"]
    assert "enabled" not in edited(window, lambda: window.do("key", "ctrl+z"))["behavior"][0]
    assert edited(window, lambda: window.click("Redo")) == off
    window.click("Reset")
    window.wait(lambda probe: probe["replays"])


def test_targets_and_obstacles_are_dragged_and_one_undo_reverts_a_drag(launch):
    window = launch("view", "row.toml")
    first = window.wait()
    pixels = first["marks"]["handle target.lure"][0] - first["marks"]["picture"][0]  # to 5 m
    scene = edited(window, lambda: window.drag("handle target.lure", -pixels, 2 * pixels))
    assert scene["target"][0]["position"] == pytest.approx([0, -5], abs=0.1)
    assert edited(window, lambda: window.click("Undo")) == scene_of(first)

    paused(window)
    scene = edited(window, lambda: window.drag("handle obstacle.rock", 0, -pixels))
    assert scene["obstacle"][0]["position"] == pytest.approx([-5, 0], abs=0.1)
    middle = first["marks"]["picture"][1]
    window.wait(lambda probe: abs(probe["marks"]["handle obstacle.rock"][1] - middle) < 3)
    assert window.wait()["forms_made"] == first["forms_made"]


def test_the_mouse_emits_while_its_button_is_down(launch):
    window = launch("view", "row.toml")
    window.click("Emit")
    window.do("mousemove", *window.place_of("picture"))
    window.do("mousedown", 1)
    window.wait(lambda probe: probe["agents"] > 20)
    window.do("mouseup", 1)
    count = paused(window)["agents"]
    window.do("key", "period", "period", "period")
    assert window.wait()["agents"] == count
    assert "emitter" not in scene_of(window.wait())


def test_the_matrix_is_dragged_copied_and_pasted_and_follows_the_species(launch, display):
    def matrix_after(action):
        return edited(window, action)["behavior"][0]["matrix"]

    def clipboard(*words, **options):
        command = ["xclip", "-display", display, "-selection", "clipboard", *words]
        return subprocess.run(command, text=True, check=True, timeout=60, **options).stdout

    window = launch("view", "life.toml")
    assert matrix_after(lambda: window.drag("behavior.life.matrix[1][0]", 0, -200)) == [
        [0.5, -0.5],
        [1, 0.25],
    ]
    window.click("Copy")
    assert clipboard("-o", stdout=subprocess.PIPE) == "0.5\t-0.5\n1\t0.25\n"

    clipboard(input="1\t2\t3\n4\t5\t6\n7\t8\t9\n")
    before = window.wait()["scene"]
    window.click("Paste")
    assert window.wait(lambda probe: "3 by 3" in probe["message"])["scene"] == before
    clipboard(input="0,1;0,2\r\n0,3;0,4\r\n")
    assert matrix_after(lambda: window.click("Paste")) == [[0.1, 0.2], [0.3, 0.4]]

    window.click("Species")
    grown = matrix_after(lambda: window.click("Add a species"))
    assert [row[:2] for row in grown[:2]] == [[0.1, 0.2], [0.3, 0.4]] and len(grown[2]) == 3
    assert window.wait()["agents"] == 300


def test_a_slider_changes_a_count_and_a_bad_value_changes_nothing(launch):
    window = launch("view", "life.toml")
    window.click("Species")
    count = edited(window, lambda: window.click("species.a.count"))["species"][0]["count"]
    assert 400 < count < 600
    assert window.wait()["agents"] == count + 100

    before = window.wait()["scene"]
    window.click("species.a.drag", button=3)
    window.do("type", "--", "-4")
    window.do("key", "Return")
    assert window.wait(lambda probe: '"drag"' in probe["message"])["scene"] == before


def test_the_submarine_goes_where_it_is_steered(launch):
    window = launch("view", "reef", "--set=time.warmup=0", "--size=800x450")
    window.click("Submarine")
    start = window.wait(lambda probe: "submarine" in probe)["submarine"]
    window.do("keydown", "w", "keydown", "Up")
    moved = window.wait(lambda probe: math.dist(probe["submarine"], start) > 2)
    window.do("keyup", "w", "keyup", "Up")
    assert moved["submarine"][1] > start[1]
    assert math.dist(moved["eye"], moved["submarine"]) < 8


def test_the_viewport_follows_the_window_and_the_mouse(launch):
    window = launch("view", "boids-3d", "--agents=100")
    width = paused(window)["picture_size"][0]
    window.do("search", "--name", "Shoal", "windowsize", 900, 600)
    assert (
        window.wait(lambda probe: probe["picture_size"][0] != width)["picture_size"][0]
        == width - 380
    )

    eye = window.wait()["eye"]
    window.drag("picture", 100, 0)
    orbited = window.wait(lambda probe: math.dist(probe["eye"], eye) > 5)["eye"]
    assert math.hypot(*orbited) == pytest.approx(math.hypot(*eye), rel=0.2)
    window.do("click", 4)
    window.wait(lambda probe: math.hypot(*probe["eye"]) < 0.95 * math.hypot(*orbited))
    window.click("Home")
    window.wait(lambda probe: probe["eye"] == eye)


def test_a_randomized_world_is_saved_reloaded_and_brought_back(launch):
    window = launch("view", "life.toml")
    scene = edited(window, lambda: window.click("Randomize"))
    save(window, "Save scene", "mine.toml")
    text = Path("mine.toml").read_text()
    matrix = scene["behavior"][0]["matrix"]
    assert tomllib.loads(text) == tomllib.loads(LIFE) | {
        "version": 1,
        "behavior": [{"type": "life", "matrix": matrix}],
    }
    assert Path("life.toml").read_text() == LIFE

    # The frame rate of the window does not affect the run.
    window.click("Reset")
    window.wait(lambda probe: probe["replays"] and probe["step"] > 20)
    shown = paused(window)
    assert report_of("mine.toml", "--steps", shown["step"])["state_hash"] == shown["hash"]

    Path("mine.toml").write_text(text.replace("drag = 9", "drag = 'thick'"))
    assert scene_of(window.wait(lambda probe: "mine.toml:" in probe["message"])) == scene
    changed = edited(
        window, lambda: Path("mine.toml").write_text(text.replace("drag = 9", "drag = 2"))
    )
    assert changed["species"][0]["drag"] == 2 and window.wait()["hash"] == shown["hash"]

    Path("mine.toml").write_text(text)
    save(launch("view", "mine.toml"), "Save scene", "again.toml")
    assert Path("again.toml").read_text() == text


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_a_checkpoint_resumes_in_shoal_run_as_in_the_window(launch, backend):
    window = launch("view", "life.toml", "--backend", backend)
    edited(window, lambda: window.click("behavior.life drag"))
    window.click("Repel")
    window.drag("picture", 40, 40)
    save(window, "Save this moment", "m.shoal")
    saved = paused(window)
    window.do("key", "space")
    window.wait(lambda probe: probe["step"] > saved["step"] + 10)
    shown = paused(window)

    resume = ("--resume", "m.shoal", "--backend", backend, "--steps", shown["step"])
    rendering = (
        "--out",
        "p.png",
        "--size",
        "64x48",
        "--set",
        "camera.zoom=2",
        "--set",
        "look.glow=0",
    )
    assert report_of(*resume, *rendering)["state_hash"] == shown["hash"]
    reopened = launch("view", "m.shoal").wait(lambda probe: "hash" in probe)
    assert (reopened["hash"], reopened["replays"]) == (saved["hash"], False)


def test_screenshots_and_videos_show_the_viewport(launch):
    def probed(name):
        entries = ("-count_frames", "-show_entries", "stream=width,height,nb_read_frames")
        command = ["ffprobe", "-v", "error", *entries, "-of", "csv=p=0", name]
        return [int(number) for number in subprocess.check_output(command, text=True).split(",")]

    window = launch("view", "life.toml")
    window.click("Screenshot")
    size = window.wait(lambda probe: probe["message"] == "Saved life-1.png")["picture_size"]
    assert probed("life-1.png") == [*size, 1]

    window.click("Record")
    first = window.wait()["picture"]
    window.wait(lambda probe: probe["picture"] > first + 8)
    window.click("Record")
    message = window.wait(lambda probe: "life-1.mp4" in probe["message"])["message"]
    *recorded_size, frames = probed("life-1.mp4")
    assert recorded_size == size and frames > 5 and f"of {frames} frames" in message


def test_the_window_responds_while_a_step_is_slow(launch):
    window = launch("view", "bench-life-2d", "--backend=reference", "--threads=1")
    window.click("Species")
    window.click("World")
    assert window.wait(lambda probe: "world.seed" in probe["marks"])["step"] == 0


def test_scenes_and_the_spiral_are_chosen_from_the_gallery(launch):
    window = launch("view")
    marks = window.wait(lambda probe: "scene reef" in probe["marks"])["marks"]
    cards = sorted((y, x, name) for name, (x, y) in marks.items() if name.startswith("scene "))
    assert cards[0][2] == "scene reef"
    assert not any("bench" in name for name in marks)
    window.scroll_to("scene trail", "scene reef")
    window.do("click", 5)
    window.click("scene trail")
    window.wait(lambda probe: probe["name"] == "trail" and probe["step"] > 0)
    window.do("mousemove", 200, 200)
    window.wait(lambda probe: not probe["replays"])

    window.do("key", "g")
    window.wait(lambda probe: not probe["playing"] and "Golden spiral" in probe["marks"])
    window.do("key", "Escape")
    window.wait(lambda probe: probe["playing"] and "Golden spiral" not in probe["marks"])

    window.click("Scenes")
    window.click("Golden spiral")
    first = window.wait(lambda probe: probe["picture_revision"] > probe["revision"])
    window.click("spiral.turn")
    window.wait(lambda probe: probe["picture_revision"] > first["picture_revision"])
    window.click("Back to the scene")
    window.wait(lambda probe: probe["picture_revision"] == probe["revision"])
    window.process.send_signal(signal.SIGINT)
    assert window.process.wait(60) == 130


def test_with_no_display_a_video_is_suggested():
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    for command in ("view", "spiral"):
        message = shoal(command, status=2, env=environment).stderr
        assert "no display" in message and "shoal run SCENE --out" in message


def test_code_is_edited_as_it_runs_and_a_mistake_leaves_the_old_code(launch):
    rule = 'behavior = [{ type = "custom", code = "u += 1" }]'
    Path("code.toml").write_text(
        f'species = [{{ count = 9 }}]\nattribute = [{{ name = "u" }}]\n{rule}'
    )
    window = launch("view", "code.toml")
    window.click("behavior.custom.code")
    window.do("key", "ctrl+End")
    window.do("type", " + rate")
    probe = window.wait(lambda probe: "behavior.custom.code mistake" in probe["marks"])
    assert probe["playing"]
    assert scene_of(probe)["behavior"][0]["code"] == "u += 1"

    window.click("Add a parameter")
    window.do("type", "rate")
    window.do("key", "Return")
    probe = window.wait(lambda probe: "u += 1 + rate" in probe["scene"])
    assert scene_of(probe)["behavior"][0]["parameters"] == {"rate": 1}
    window.wait(lambda probe: "behavior.custom.code mistake" not in probe["marks"])
    after = edited(window, lambda: window.drag("behavior.custom.parameters.rate", 40, 0))
    assert after["behavior"][0]["parameters"]["rate"] != 1


def test_a_slider_keeps_its_range(launch):
    window = launch("view", "row.toml")
    radius = edited(window, lambda: window.click("behavior.flock.radius"))["behavior"][0]["radius"]
    farther = edited(window, lambda: window.drag("behavior.flock.radius", 50, 0))
    assert farther["behavior"][0]["radius"] > 1.2 * radius
    again = edited(window, lambda: window.click("behavior.flock.radius"))
    assert again["behavior"][0]["radius"] == radius


def test_an_obstacle_comes_from_a_file_and_avoid_is_suggested(launch):
    Path("shard.obj").write_text("v 0 0 -1\nv 1 0 1\nv 0 1 1\nv 1 1 -1\nf 1 2 3\nf 2 4 3\n")
    Path("set.toml").write_text("species = [{ count = 9, min_speed = 2 }]")
    window = launch("view", "set.toml")
    window.click("Set")
    window.click("Add an obstacle")
    window.place_of("Add mesh")
    window.do("key", "Escape")
    assert not {"Add mesh", "Add avoid"} & set(window.wait()["marks"])

    window.click("Add an obstacle")
    window.click("Add mesh")
    window.click("file shard.obj")
    (obstacle,) = edited(window, lambda: window.click("Add"))["obstacle"]
    assert Path(obstacle["file"]).name == "shard.obj"
    (rule,) = edited(window, lambda: window.click("Add avoid"))["behavior"]
    assert rule["type"] == "avoid"
    assert "Add avoid" not in window.wait()["marks"]


def test_the_count_colors_and_drag_of_particle_life_change_at_once(launch):
    window = launch("view", "life.toml")
    species = edited(window, lambda: window.click("behavior.life particles"))["species"]
    assert [one["count"] for one in species] == pytest.approx([500, 500], abs=30)
    total = window.wait()["agents"]
    scene = edited(window, lambda: window.click("behavior.life colors"))
    assert len(scene["species"]) == len(scene["behavior"][0]["matrix"]) in (6, 7)
    assert [row[:2] for row in scene["behavior"][0]["matrix"][:2]] == [[0.5, -0.5], [0, 0.25]]
    assert window.wait()["agents"] == total
    species = edited(window, lambda: window.click("behavior.life drag"))["species"]
    (drag,) = {one["drag"] for one in species}
    assert drag == pytest.approx(13.5, abs=1)


def test_matrices_are_varied_named_and_seeded_and_the_curves_follow(launch):
    def life_after(*marks):
        return edited(window, lambda: [window.click(mark) for mark in marks])["behavior"][0]

    def peaks():
        return window.wait()["values"]["behavior.life curves"]

    window = launch("view", "life.toml")
    own, other = peaks()
    assert own == pytest.approx(-other) and own > 0
    cells = [cell for row in life_after("More like this")["matrix"] for cell in row]
    assert cells == pytest.approx([0.5, -0.5, 0, 0.25], abs=0.45) and cells != [0.5, -0.5, 0, 0.25]

    named = life_after("behavior.life.matrix", "behavior.life.matrix=snakes")
    assert named["matrix"] == [[1, 0.2], [0.2, 1]]

    (radius, _), _ = life_after("behavior.life.radius for each pair")["radius"]
    window.scroll_to("behavior.life.radius[0][1]", "Copy")
    radii = edited(window, lambda: window.drag("behavior.life.radius[0][1]", 0, -30))
    (first, dragged), second = radii["behavior"][0]["radius"]
    assert dragged > radius and [first, *second] == [radius] * 3

    before = peaks()
    window.scroll_to("behavior.life.matrix_seed", "behavior.life.radius[0][1]")
    assert life_after("behavior.life.matrix_seed")["matrix"] != named["matrix"]
    assert peaks() != before


def test_the_eraser_removes_only_what_is_under_it(launch):
    window = launch("view", "row.toml")
    window.click("Erase")
    window.drag("picture", -2, 0)
    assert window.wait(lambda probe: probe["agents"] < 3)["agents"] in (1, 2)
    assert not window.wait()["replays"]


def test_measurements_are_plotted_as_the_scene_runs(launch):
    Path("row.csv").write_text("x,y,vx,vy\n0,0,3,0\n2,0,0,3\n")
    Path("two.toml").write_text(
        'world = { dimensions = 2, boundary = "wrap", agents = "row.csv" }\nspecies = [{}]'
    )
    window = launch("view", "two.toml")
    window.click("Plots")
    probe = window.wait(lambda probe: probe["values"].get("plot polarization", [0])[0] > 5)
    assert probe["values"]["plot polarization"][1] == pytest.approx(math.sqrt(0.5))


def test_an_agent_is_highlighted_for_films_and_blur_is_switched(launch):
    window = launch("view", "row.toml")
    window.click("picture")
    assert edited(window, lambda: window.click("Show it in films"))["look"] == {"highlight": 0}
    is_draft = window.wait()["draft"]
    window.click("Blur")
    window.wait(lambda probe: probe["draft"] != is_draft)
