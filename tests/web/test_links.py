"""Links that are broken, too large, too slow or full of markup."""

import time

from playwright.sync_api import expect

from tests.web.playground import STILL, link_to

#: One step of it takes hours: every pair of agents runs the code.
SLOW = """\
species = [{ count = 200000 }]
behavior = [{ type = "custom", code = "acceleration = sum(sin(distance) * direction)" }]
"""

REFUSED = [
    (link_to(STILL)[:-9], "link is broken"),
    ("#test:AAAA", "link is broken"),
    ("#%E0%A4%A<b>", "link is broken"),
    (link_to(b"\xff\xfe"), "link is broken"),
    ("#nonesuch", 'no built-in scene called "nonesuch"'),
    (link_to(b" " * 100_000_000), "over the limit of 100 kB"),
    ("#test:" + "A" * 1_000_000, "over the limit of 100 kB"),
    (link_to("[world]\nsize = = 3"), "Line 2"),
    (link_to("a = " + "[" * 50_000), "Line 1"),
    (link_to("\0"), "null character"),
    (link_to("species = [{ count = 1500000000 }]"), "agents"),
    (link_to("species = [{ kinds = 500 }]"), "500 species"),
    (link_to('species = [{}]\nobstacle = [{ shape = "terrain", resolution = 1000 }]'), "4 to 512"),
    (link_to('species = [{}]\nobstacle = [{ shape = "mesh", file = "rock.obj" }]'), "rock.obj"),
    (link_to("species = [{ count = 0 }]\nemitter = [{ rate = 3e7 }]\ntime.duration = 0"), "agents"),
]


def test_a_bad_link_gets_a_message_and_the_page_goes_on(visit):
    playground = visit(link_to(STILL)).running()
    for link, message in REFUSED:
        playground.go(link)
        expect(playground.error).to_contain_text(message)
        playground.press("Dismiss")
    playground.go("#thomson")
    expect(playground.status).to_contain_text("12 agents")


def test_a_scene_that_is_refused_can_be_mended(visit):
    playground = visit(link_to(STILL.replace("drag", "darg")))
    expect(playground.page.locator(".line.wrong")).to_contain_text("darg = 8")
    playground.editor.fill(STILL)
    expect(playground.status).to_contain_text("600 agents")
    expect(playground.error).to_have_count(0)


def test_a_slow_scene_leaves_the_page_answering_and_is_stopped(visit):
    playground = visit(link_to(STILL)).running()
    page = playground.page
    playground.go(link_to(SLOW))
    expect(playground.editor).to_have_value(SLOW)
    page.locator("#open-gallery").click()
    began = time.monotonic()
    page.locator('.card[href="#thomson"]').click()
    expect(playground.status).to_contain_text("12 agents")
    assert time.monotonic() - began < 19, "it waited for the limit"

    page.clock.install()
    playground.go(link_to(SLOW))
    expect(playground.editor).to_have_value(SLOW)
    page.clock.fast_forward(21_000)
    expect(playground.error).to_contain_text("no frame in 20 seconds")
    page.get_by_role("tab", name="Scene text").click()
    playground.editor.fill(STILL)
    expect(playground.status).to_contain_text("600 agents")


def test_markup_in_a_scene_stays_text(visit):
    markup = "<img src=x onerror=alert(1)>"
    text = f"""# {markup}
[[species]]
name = "{markup}"
count = 10

[[behavior]]
type = "life"
name = "<b>{markup}"
"""
    playground = visit(link_to(text)).running()
    page = playground.page
    expect(page.locator("#summary")).to_have_text(markup)
    expect(page.locator(".table > summary").first).to_contain_text(f"<b>{markup}")
    playground.go(link_to(f'"{markup}" = 1'))
    expect(playground.error).to_contain_text(markup)
    expect(page.locator(".mistake")).to_contain_text(markup)
    assert page.locator("img, #panel b").count() == 0
