"""What the lens, the grading, the set and the diagrams put into an image."""

from pathlib import Path

import numpy as np
import pytest
from conftest import report_of, shoal
from matplotlib.image import imread, imsave

WIDTH, HEIGHT = 640, 360
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)


def render(scene, *assignments, steps=0):
    """By row, column and channel, from 0 to 1."""
    Path("s.toml").write_text(scene)
    options = [f"--set={assignment}" for assignment in assignments]
    shoal(
        "run", "s.toml", "--steps", steps, "--size", f"{WIDTH}x{HEIGHT}", "--out", "p.png", *options
    )
    return imread("p.png").astype(float)


def write_blocks(name, rows):
    """An image of blocks of color, the top row first."""
    imsave(name, np.uint8(rows).repeat(32, axis=0).repeat(32, axis=1))


def hue_at(image, x, y):
    color = image[int(y * HEIGHT), int(x * WIDTH), :3]
    return tuple(255 * (color > 0.6 * color.max()))


def variances(weights):
    """Across and down, in pixels squared."""
    down, across = np.indices(weights.shape)
    return np.array([np.cov(axis.ravel(), aweights=weights.ravel()) for axis in (across, down)])


#: At 40 pixels a meter.
DOT = """
world = { dimensions = 2, size = [16, 9], boundary = "wrap" }
time.fps = 10
species = [{ count = 1, radius = 0.15, spawn = { size = 0, speed = 10, direction = [1, 0] } }]
look = { transparent = true, glow = 0 }
"""


@pytest.mark.parametrize("quality", ["fast", "best"])
@pytest.mark.parametrize(("shutter", "speed"), [(180, 10), (360, 10), (90, 12)])
def test_a_streak_is_as_long_as_speed_times_shutter(quality, shutter, speed):
    keys = (f"look.quality={quality}", f"species.agent.spawn.speed={speed}")
    sharp, blurred = (
        render(DOT, *keys, f"camera.shutter={angle}")[..., 3] for angle in (0, shutter)
    )
    # A box filter of length L adds L²/12 to the variance.
    across, down = variances(blurred) - variances(sharp)
    assert np.sqrt(12 * across) == pytest.approx(40 * speed * shutter / 360 / 10, rel=0.08)
    assert abs(down) < 0.5
    assert blurred.sum() == pytest.approx(sharp.sum(), rel=0.03)


def test_wings_blur_while_the_body_that_the_camera_follows_stays_sharp():
    bird = """
    world = { size = 40, boundary = "open" }
    camera = { follow = 0, offset = [0, 0, -4], aperture = 0 }
    look.transparent = true
    [[species]]
    count = 1
    model = "bird"
    radius = 1
    spawn = { size = 0, speed = 8, direction = [0, 0, 1] }
    """
    sharp, blurred = (
        render(bird, f"camera.shutter={angle}", steps=40)[..., 3] for angle in (0, 360)
    )
    change = abs(blurred - sharp).sum(axis=0)
    columns = np.flatnonzero(sharp.any(axis=0))
    left, _, body, _, right = (change[part].mean() for part in np.array_split(columns, 5))
    assert min(left, right) > max(2 * body, 1)


#: They look equally large, and lie 1, 2 and 4 m from the camera.
THREE = """
world = { size = 20, boundary = "open" }
camera = { position = [0, 0, 0], look_at = [0, 0, -9], field_of_view = 20, aperture = 1.4 }
look = { transparent = true, glow = 0 }
species = [
  { name = "near", count = 1, radius = 0.03, spawn = { center = [-0.2, 0, -1], size = 0 } },
  { name = "middle", count = 1, radius = 0.06, spawn = { center = [0, 0, -2], size = 0 } },
  { name = "far", count = 1, radius = 0.12, spawn = { center = [0.8, 0, -4], size = 0 } },
]
"""


def edge_widths(*assignments):
    """Of each dot, in pixels: a linear edge of width w has a sum of a(1 - a) of w/6."""
    alpha = render(THREE, *assignments)[..., 3]
    columns = [part[:, part.sum(axis=0).argmax()] for part in np.array_split(alpha, 3, axis=1)]
    return np.array([3 * (column * (1 - column)).sum() for column in columns])


@pytest.mark.parametrize(("focus", "sharpest"), [("1", 0), ("middle", 1), ('"2"', 2), ("4", 2)])
def test_the_focused_agent_is_the_sharpest(focus, sharpest):
    widths = edge_widths(f"camera.focus={focus}")
    assert widths.argmin() == sharpest
    assert widths[sharpest] < 2.5 < 8 < widths.max()


def test_defocus_is_that_of_a_thin_lens_and_zero_turns_it_off():
    focal = 0.012 / np.tan(np.radians(10))
    circle = focal**2 / 2.8 * (1 / 1 - 1 / 4) * HEIGHT / 0.024
    # The edge of a disc of diameter d has a sum of a(1 - a) of 0.144 d.
    assert edge_widths("camera.focus=4", "camera.aperture=2.8")[0] == pytest.approx(
        6 * 0.144 * circle, rel=0.2
    )
    assert edge_widths("camera.focus=4", "camera.aperture=0").max() < 2.5
    assert edge_widths("camera.focus=0").max() < 2.5


SUNSET = """
world = { size = 20, boundary = "open" }
species = [{ count = 20, model = "bird", radius = 1 }]
obstacle = [{ name = "ball", radius = 2, position = [8, -3, 0] }]
camera = { position = [0, 0, 30], look_at = [0, 0, 0], shutter = 0 }
look = { sun = [0, 0.15, -1], clouds = 0 }
"""
PLAIN = ("look.bloom=0", "look.contrast=0")


def test_bloom_spreads_highlights_and_contrast_parts_dark_from_light():
    plain = render(SUNSET, *PLAIN)[..., 2]
    glow = render(SUNSET, "look.bloom=2", "look.contrast=0")[..., 2] - plain
    down, across = np.indices(plain.shape)
    is_sun = plain > 0.97
    from_sun = np.hypot(across - across[is_sun].mean(), down - down[is_sun].mean())
    assert glow[~is_sun & (from_sun < 20)].mean() > 0.01 + 2 * glow[from_sun > 200].mean()

    change = render(SUNSET, "look.bloom=0", "look.contrast=1")[..., 2] - plain
    assert change[(plain > 0.1) & (plain < 0.35)].max() < 0
    assert change[(plain > 0.65) & (plain < 0.9)].min() > 0


@pytest.mark.parametrize(
    ("keys", "is_graded"),
    [((), True), (("look.transparent=true",), False), (("obstacle.ball.finish=holdout",), False)],
)
def test_images_for_compositing_are_not_graded(keys, is_graded):
    assert (render(SUNSET, *keys) != render(SUNSET, *keys, *PLAIN)).any() == is_graded


SET = """
world = { size = 20, boundary = "open" }
species = [{ count = 0 }]
camera = { position = [0, 0, 3], look_at = [0, 0, 0], field_of_view = 40 }
look = { sun = [0, 1, 1], floor = false }
"""


def test_a_texture_lands_the_right_way_round_unless_a_color_is_set():
    write_blocks("sign.png", [[RED, GREEN], [BLUE, YELLOW]])
    Path("sign.mtl").write_text("newmtl sign\nKd 1 1 1\nmap_Kd sign.png\n")
    Path("sign.obj").write_text(
        "mtllib sign.mtl\nusemtl sign\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
        "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
    )
    scene = SET + 'obstacle = [{ name = "sign", file = "sign.obj" }]'
    corners = [(x, y) for y in (0.3, 0.7) for x in (0.4, 0.6)]
    image = render(scene)
    assert [hue_at(image, *corner) for corner in corners] == [RED, GREEN, BLUE, YELLOW]
    image = render(scene, 'obstacle.sign.color="#ff0000"')
    assert {hue_at(image, *corner) for corner in corners} == {RED}


@pytest.mark.parametrize(
    ("look_at", "rotation", "hue"),
    [([9, 0, -9], 0, GREEN), ([9, 0, 9], 0, BLUE), ([-9, 0, -9], 0, RED), ([9, 0, -9], 90, BLUE)],
)
def test_a_panorama_faces_as_in_blender_and_turns_counterclockwise(look_at, rotation, hue):
    # Blender has its center towards +x, and a quarter of the way across towards its +y, our -z.
    write_blocks("sky.png", [[RED, GREEN, BLUE, YELLOW]] * 2)
    keys = ("look.sky=sky.png", f"look.sky_rotation={rotation}", f"camera.look_at={look_at}")
    assert hue_at(render(SET, *keys), 0.5, 0.5) == hue


SCHOOL = """
world = { size = 20 }
camera = { position = [0, 0, 12], look_at = [0, 0, 0], shutter = 0 }
[[species]]
count = 3000
model = "fish"
radius = 0.25
color = "#607080"
spawn = { shape = "ball", radius = 3, speed = 2 }
[look]
style = "underwater"
floor = false
bloom = 0
silver = 0
shade = 0
specks = 0
ripples = 0
"""


def brightening(assignment):
    return (render(SCHOOL, assignment) - render(SCHOOL))[..., 1]


def test_a_school_shades_its_lower_fish():
    top, _, bottom = (part.sum() for part in np.array_split(brightening("look.shade=1"), 3))
    assert bottom < 2 * top <= 0 and bottom < -50


def test_only_some_fish_flash():
    flash = brightening("look.silver=1")[130:230, 270:370]
    assert 0.005 < (flash > 0.15).mean() < 0.4


def test_the_surface_is_overhead_and_specks_are_small():
    ripples = abs(brightening("look.ripples=1"))
    assert ripples[:60].mean() > 0.01 and ripples[HEIGHT // 2 :].max() == 0
    assert 0 < (brightening("look.specks=1") > 0.02).mean() < 0.01


def test_coral_stands_out_from_the_rock_and_is_no_obstacle():
    rock = """
    species = [{ count = 0 }]
    obstacle = [{ name = "rock", finish = "rock", radius = 6 }]
    world.size = 40
    camera = { position = [0, 0, 25], look_at = [0, 0, 0] }
    look = { style = "underwater", floor = false, transparent = true, specks = 0 }
    """
    added = (
        render(rock, "obstacle.rock.growth=4")[..., 3]
        - render(rock, "obstacle.rock.growth=0")[..., 3]
    )
    assert added[: HEIGHT // 2].sum() > 100 > 10 * added[2 * HEIGHT // 3 :].sum()
    bare = report_of("reef", "--set=time.warmup=0", "--steps", 20, "--set=obstacle.reef.growth=0")
    assert (
        report_of("reef", "--set=time.warmup=0", "--steps", 20)["state_hash"] == bare["state_hash"]
    )


def test_a_highlighted_agent_shows_its_radius_and_an_arrow_for_each_rule():
    Path("row.csv").write_text("x,y,vx,vy\n0,0,0,0\n0.5,0,0,1\n")
    row = """
    world = { dimensions = 2, size = [16, 9], boundary = "wrap", agents = "row.csv" }
    species = [{ radius = 0.05, max_speed = 2 }]
    behavior = [{ type = "flock", radius = 3, separation_radius = 1 }]
    look = { glow = 0, background = "#000000" }
    """
    image = render(row, "look.highlight=0")[..., :3]
    assert render(row)[HEIGHT // 2 + 100 :, :, :3].max() < 0.05
    below = image[HEIGHT // 2 + 60 :, WIDTH // 2].sum(axis=1)
    assert 60 + below.argmax() == pytest.approx(3 * 40, abs=2)

    def direction_of(is_color):
        down, across = np.nonzero(is_color[60:300, 200:440])
        mean = complex(across.mean() - 120, 120 - down.mean())
        return mean / abs(mean)

    red, green, blue = image.transpose(2, 0, 1)
    assert direction_of((red > green + 0.3) & (blue > green + 0.1)).real < -0.9  # separation
    assert direction_of((blue > red + 0.3) & (green > red + 0.3)).imag > 0.9  # alignment
    assert direction_of((red > blue + 0.4) & (green > blue + 0.2)).real > 0.9  # cohesion


def test_the_edges_of_the_box_are_where_perspective_puts_them():
    box = """
    world = { size = 10, boundary = "wrap" }
    species = [{ count = 0 }]
    camera = { position = [0, 0, 15], look_at = [0, 0, 0], field_of_view = 90 }
    look = { style = "dark", background = "#000000" }
    """
    assert render(box)[..., :3].max() < 0.05
    lit = np.flatnonzero(render(box, "look.edges=true")[HEIGHT // 2, :, 1] > 0.1) + 0.5 - WIDTH / 2
    expected = np.array([-90, -45, 45, 90])  # 180 pixels times 5 m, over 10 m and 20 m
    assert abs(lit[:, None] - expected).min(axis=0).max() < 1.1
    assert abs(lit[:, None] - expected).min(axis=1).max() < 2


def test_a_moving_holdout_cuts_a_blurred_matte():
    scene = """
    world = { size = 20, boundary = "open" }
    species = [{ count = 1, radius = 8, spawn = { center = [0, 0, -9], size = 0, speed = 0 } }]
    camera = { position = [0, 0, 10], look_at = [0, 0, 0], field_of_view = 90, shutter = 360 }
    look = { transparent = true, glow = 0 }
    [[obstacle]]
    shape = "box"
    size = [2, 2, 0.1]
    finish = "holdout"
    position = { keys = [[0, [-6, 0, 0]], [0.2, [6, 0, 0]]] }
    """
    alpha = render(scene, steps=12)[..., 3]
    across, down = alpha[HEIGHT // 2, 255:385], alpha[120:240, WIDTH // 2 + 9]
    soft_across, soft_down = (((line > 0.1) & (line < 0.9)).sum() for line in (across, down))
    assert soft_across > 20 > 5 * soft_down


def test_an_orbit_blurs_the_first_frame_and_a_cut_blurs_nothing():
    scene = SET + "obstacle = [{ radius = 0.2, position = [0, 0, -4] }]"

    def change(*keys, steps=0):
        keys = ("look.transparent=true", *keys)
        sharp, blurred = (
            render(scene, *keys, f"camera.shutter={s}", steps=steps) for s in (0, 360)
        )
        return abs(blurred - sharp)[..., 3].sum()

    assert change("camera.orbit=90") > 100
    cut = 'camera.position={ keys = [[0, [0, 0, 3]], [0.09, [0.3, 0, 3]]], ease = "step" }'
    assert change(cut, steps=12) < 20
