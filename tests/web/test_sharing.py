"""Copied links, files, downloads and static hosts."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from bench.web_page import ROOT, served
from tests.web.playground import PULLED, STILL, link_to, pixels_of, saved, text_in


def test_a_copied_link_gives_the_same_run_in_a_new_page(visit):
    playground = visit(link_to(PULLED)).running()
    playground.page.get_by_role("tab", name="Scene text").click()
    edited = PULLED.replace("stiffness = 0", "stiffness = 2") + "# étourneaux, 椋鳥\n"
    playground.editor.fill(edited)
    playground.press("Copy link")
    expect(playground.page.locator(".notice")).to_contain_text("Link copied")
    link = playground.page.evaluate("navigator.clipboard.readText()")
    assert text_in(link) == edited
    playground.close()

    friend = visit(address=link.split("#")[0], path="#" + link.split("#")[1]).running()
    expect(friend.editor).to_have_value(edited)
    friend.until(lambda: friend.white_near_center(100) > 0.12)
    step, state = friend.pause()
    run = """async ([text, steps]) => {
      const simulation = await (await import("./shoal.js")).Simulation.create(text);
      simulation.step(steps);
      return simulation.stateHash;
    }"""
    assert step > 0 and friend.page.evaluate(run, [edited, step]) == state


def test_an_edit_outlives_a_reload_and_a_visit_to_another_scene(visit):
    playground = visit(link_to(PULLED)).running()
    playground.page.get_by_role("slider", name="stiffness").fill("1")
    playground.until(lambda: "stiffness = 1" in text_in(playground.page.url))
    playground.page.reload()
    assert playground.running().scene()["behavior"][0]["stiffness"] == 1
    playground.go("#thomson")
    expect(playground.status).to_contain_text("12 agents")
    playground.page.go_back()
    expect(playground.status).to_contain_text("600 agents")
    assert playground.scene()["behavior"][0]["stiffness"] == 1


@pytest.mark.parametrize("start, newline", [("", "\n"), ("\ufeff", "\r\n")])
def test_a_file_opens(visit, start, newline):
    playground = visit("#thomson").running()
    data = (start + STILL.replace("\n", newline)).encode()
    file = {"name": "my dots.toml", "mimeType": "text/plain", "buffer": data}
    playground.page.locator("#file").set_input_files(file)
    expect(playground.status).to_contain_text("600 agents")
    expect(playground.page.locator("#scene-name")).to_have_text("my-dots")
    expect(playground.editor).to_have_value(STILL)


def test_downloads(visit):
    text = STILL + "# </script><script>document.title = 'broken'</script> $& %LINK%\n"
    playground = visit(link_to(text, "dots")).running()
    scene = playground.download("Scene")
    assert (scene.name, scene.read_text()) == ("dots.toml", text)
    picture = playground.picture()
    assert (pixels_of(playground.download("Picture").read_bytes()) == picture).all()

    playground.press("Download")
    playground.page.get_by_role("button", name="Video").click()
    playground.page.wait_for_timeout(2000)
    with playground.page.expect_download() as waiting:
        playground.press("Stop recording")
    video = saved(waiting.value)
    probe = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-count_frames", video]
    (stream,) = json.loads(subprocess.check_output(probe))["streams"]
    assert (stream["height"], stream["width"]) == picture.shape[:2]
    assert int(stream["nb_read_frames"]) > 1

    page = playground.download("Web page")
    playground.close()
    offline = visit(address=page.as_uri()).running()
    assert offline.page.title() == "dots · Shoal"
    assert offline.editor.input_value() == text
    assert offline.agents() == 600 and offline.white_near_center(100) > 0.03
    offline.until(lambda: "1 thread" in offline.status.inner_text())


def test_a_plain_static_host_gets_threads_from_the_service_worker(visit):
    with served("--plain", folder=ROOT / "build/web") as address:
        playground = visit("site/" + link_to(STILL), address=address).running()
        assert playground.page.evaluate("crossOriginIsolated")
        cores = min(playground.page.evaluate("navigator.hardwareConcurrency"), 8)
        expect(playground.status).to_contain_text(f"600 agents · {cores} thread")
        playground.close()

        script = "delete Navigator.prototype.serviceWorker"
        playground = visit("site/" + link_to(STILL), address=address, script=script).running()
        expect(playground.status).to_contain_text("600 agents · 1 thread")
        playground.close()
