"""The playground's scenes, controls and brush."""

import tomllib

import numpy as np
from playwright.sync_api import expect

from bench.web_page import ROOT
from tests.web.playground import PHONE, PULLED, STILL, link_to, pixels_of

SCENES = {path.stem: tomllib.loads(path.read_text()) for path in (ROOT / "scenes").glob("*.toml")}

LIFE = """\
world = { dimensions = 2, size = [12, 10], boundary = "wrap" }
time.speed = 3
look.glow = 0
species = [{ name = "dot", count = 400, kinds = 2, drag = 10, radius = 0.06, color = "#ffffff" }]

[[behavior]]
type = "life"
strength = 30
core = 0.05
matrix = [[0, 0], [0, 0]]
"""

CODED = f"""{STILL}
[[behavior]]
type = "custom"
code = \"\"\"
dead = False
\"\"\"
"""


def test_the_gallery_lists_and_opens_the_scenes(visit):
    playground = visit(link_to(STILL)).running()
    page = playground.page
    page.keyboard.press("g")
    assert sorted(page.locator(".card b").all_inner_texts()) == sorted(SCENES)
    for image in page.locator(".card img").all():
        assert page.request.get(image.evaluate("image => image.src")).ok
    page.locator(".card", has_text="thomson").click()
    expect(playground.status).to_contain_text("12 agents")
    expect(page.locator("#gallery")).to_be_hidden()


def test_each_scene_opens_and_moves(visit):
    small = {"viewport": {"width": 240, "height": 160}}
    playground = visit(link_to(STILL), device=small).running()
    page = playground.page
    # It is paused, so that the software driver draws little more than what is looked at.
    toggle = page.locator("#pause")
    toggle.dispatch_event("click")
    for name, scene in SCENES.items():
        playground.go(name)
        expect(page.locator("#scene-name")).to_have_text(name)
        step, state = playground.running().moment()
        types = [behavior["type"] for behavior in playground.scene()["behavior"]]
        assert types == [behavior["type"] for behavior in scene["behavior"]]
        before = playground.picture()
        assert np.abs(np.diff(before, axis=1)).max() > 20, f"{name} shows only a backdrop"

        while playground.moment()[0] == step:  # a frame can be shorter than a step
            toggle.dispatch_event("click")
            expect(playground.status).to_contain_text("thread")
            toggle.dispatch_event("click")
        assert playground.moment()[1] != state, name
        assert (playground.picture() != before).any(), name
        expect(playground.error).to_have_count(0)


def test_a_large_scene_is_scaled_and_says_so(visit):
    playground = visit("#vicsek", device=PHONE).running()
    expect(playground.page.locator(".notice")).to_contain_text("Scaled from 40,000 to 10,000")
    assert playground.agents() == 10_000
    playground.press("Run full size")
    expect(playground.status).to_contain_text("40,000 agents")
    expect(playground.page.locator(".notice")).to_have_count(0)


def test_a_slider_changes_the_run_and_the_text_and_is_undone(visit):
    playground = visit(link_to(PULLED)).running()
    before = playground.white_near_center(100)
    slider = playground.page.get_by_role("slider", name="stiffness")
    box = slider.bounding_box()
    slider.hover(position={"x": 8, "y": box["height"] / 2})
    playground.page.mouse.down()
    playground.page.mouse.move(box["x"] + box["width"], box["y"], steps=5)
    playground.page.mouse.up()
    most = float(slider.get_attribute("max"))
    playground.until(lambda: playground.scene()["behavior"][0]["stiffness"] == most)
    assert "# a comment to keep" in playground.editor.input_value()
    playground.until(lambda: playground.white_near_center(100) > 2 * before)

    while playground.scene()["behavior"][0]["stiffness"] != 0:
        text = playground.editor.input_value()
        playground.press("Undo")
        expect(playground.editor).not_to_have_value(text)
    expect(playground.editor).to_have_value(PULLED)
    expect(slider).to_have_value("0")


def test_a_count_adds_agents_and_a_bad_value_is_refused(visit):
    playground = visit(link_to(STILL)).running()
    field = playground.page.get_by_label("count, as a number")
    field.fill("900")
    field.press("Enter")
    expect(playground.status).to_contain_text("900 agents")
    field.fill("-5")
    field.press("Enter")
    expect(playground.error).to_contain_text("count")
    expect(field).to_have_value("900")


def test_the_matrix_and_the_dice(visit):
    playground = visit(link_to(LIFE)).running()
    page = playground.page

    def drag(cell, pixels):
        target = page.get_by_role("slider", name=f"matrix: {cell}")
        target.hover()
        box = target.bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] - pixels, steps=3)
        page.mouse.up()

    def matrix():
        return playground.scene()["behavior"][0]["matrix"]

    spread = playground.white_near_center(1000)
    drag("dot1 to dot1", 100)
    drag("dot2 to dot2", 100)
    drag("dot1 to dot2", -150)
    playground.until(lambda: matrix() == [[1, -1], [0, 1]])
    # They gather, and so hide each other.
    playground.until(lambda: playground.white_near_center(1000) < 0.6 * spread)

    cells = page.locator(".cell")
    edited = cells.all_inner_texts()
    playground.press("Roll the dice")
    playground.until(lambda: cells.all_inner_texts() != edited)
    assert matrix() == "random"
    page.keyboard.press("Control+z")
    expect(cells).to_have_text(edited)


def test_the_dice_vary_the_weights_of_a_flock(visit):
    flock = STILL + '[[behavior]]\ntype = "flock"\nspeed = 1\nradius = 2\ncohesion = 1.234\n'
    playground = visit(link_to(flock)).running()
    playground.press("Roll the dice")
    expect(playground.editor).not_to_have_value(flock)
    rolled = playground.scene()["behavior"][0]
    assert 0.5 < rolled["cohesion"] < 2.8 and rolled["cohesion"] != 1.234
    assert rolled["radius"] == 2


def test_code_is_edited_as_it_runs(visit):
    playground = visit(link_to(CODED)).running()
    code = playground.page.get_by_label("code", exact=True)
    code.fill("dead = positon.x > 0")
    expect(playground.page.locator("#rules .mistake")).to_contain_text('did you mean "position"')
    expect(playground.page.locator("#rules .wrong")).to_have_text("dead = positon.x > 0")
    assert playground.agents() == 600
    code.fill("dead = id >= 250")
    expect(playground.status).to_contain_text("250 agents")
    expect(playground.page.locator(".mistake")).to_have_count(0)
    assert playground.scene()["behavior"][0]["code"] == "dead = id >= 250\n"


def test_a_mistake_in_the_text_is_shown_at_its_line(visit):
    playground = visit(link_to(CODED)).running()
    playground.page.get_by_role("tab", name="Scene text").click()
    wrong = playground.page.locator(".line.wrong")
    for right, mistaken in [("drag = 8", "darg = 8"), ("dead = False", "dead = Flase")]:
        playground.editor.fill(CODED.replace(right, mistaken))
        expect(wrong).to_contain_text(mistaken)
        expect(wrong.locator(".mistake")).to_contain_text("did you mean")
        assert playground.agents() == 600
    playground.press("Restart")
    assert "Flase" in playground.running().editor.input_value()
    playground.editor.fill(CODED.replace("dead = False", "dead = id >= 100"))
    expect(playground.status).to_contain_text("100 agents")
    expect(wrong).to_have_count(0)


def test_the_brush(visit):
    playground = visit(link_to(STILL)).running()
    mouse = playground.page.mouse

    def hold(tool, condition):
        playground.press(tool)
        mouse.move(*playground.center())
        mouse.down()
        playground.until(condition)
        mouse.up()

    even = playground.white_near_center(60)
    assert even > 0.03
    hold("Repel", lambda: playground.white_near_center(60) == 0)
    hold("Add", lambda: playground.agents() > 650)
    assert playground.white_near_center(20) > even
    hold("Erase", lambda: playground.white_near_center(25) == 0)
    ring = playground.white_near_center(40)
    hold("Attract", lambda: playground.white_near_center(40) > ring + even)
    assert playground.editor.input_value() == STILL


def test_touch_on_a_phone(visit):
    playground = visit(link_to(PULLED), device=PHONE).running()
    page = playground.page
    session = playground.context.new_cdp_session(page)
    x, y = playground.center()

    def touch(kind, *offsets):
        points = [{"x": x + offset, "y": y, "id": k} for k, offset in enumerate(offsets)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def longest_run():
        """Of white pixels in a row, which is the width of a dot or of a few."""
        rows = playground.picture().min(axis=2) > 128
        return np.count_nonzero(rows) / np.count_nonzero(np.diff(rows.astype(int)) > 0)

    for button in page.locator("header > button:visible, #toolbar button").all():
        box = button.bounding_box()
        assert box["x"] >= 0 and box["x"] + box["width"] <= 360 and box["height"] >= 40

    width = longest_run()
    touch("touchStart", -30, 30)
    touch("touchMove", -60, 60)
    touch("touchEnd")
    playground.until(lambda: longest_run() > 1.7 * width)

    page.get_by_role("button", name="Add").tap()
    touch("touchStart", 0)
    playground.until(lambda: playground.agents() > 610)
    touch("touchEnd")

    page.get_by_role("button", name="Controls", exact=True).tap()
    page.get_by_role("slider", name="stiffness").tap()
    playground.until(lambda: playground.scene()["behavior"][0]["stiffness"] > 0)


def test_drawing_goes_on_after_the_gpu_is_reset(visit):
    playground = visit(link_to(STILL)).running()
    before = playground.picture()
    playground.page.evaluate("""async () => {
      const canvas = document.querySelector("canvas");
      const reset = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      canvas.addEventListener("webglcontextlost", () => setTimeout(() => reset.restoreContext()));
      reset.loseContext();
      await new Promise((resolve) => canvas.addEventListener("webglcontextrestored", resolve));
    }""")
    assert (playground.picture() == before).all()
    playground.problems[:] = [text for text in playground.problems if "CONTEXT_LOST" not in text]


def test_the_three_js_example_draws_moving_birds(visit):
    page = visit("example/", device={"viewport": {"width": 320, "height": 200}}).page
    page.locator("canvas").wait_for()
    page.wait_for_timeout(300)
    first = pixels_of(page.screenshot()).max(axis=2) < 90  # the sky is never this dark
    page.wait_for_timeout(300)
    second = pixels_of(page.screenshot()).max(axis=2) < 90
    assert first.sum() > 100 and (first != second).sum() > 100
