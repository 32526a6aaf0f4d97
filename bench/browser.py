"""One thread of Chromium, against one native thread and against plain JavaScript."""

import dataclasses
import gzip
import json
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from bench.program import Shoal
from bench.rounds import interleave, one_core, print_header, print_row, ratio
from bench.web_page import SITE, launch_chromium, served
from bench.workload import SCENES, Workload

STEPS = 10
PEER = Path(__file__).parent / "peers/cell_list.js"

#: Makes `contenders`, which give seconds per agent-step from the spawn, without the first step.
#: Returns the fraction of agents whose velocity the peer changes as Shoal does, to within 0.1%.
SET_UP = """async ([toml, workload, steps]) => {
  const { Simulation } = await import("./shoal.js");
  const { CellList } = await import("./cell_list.js");
  const spawn = () => Simulation.create(toml, { threads: 1 });
  const sim = await spawn();
  const start = [sim.read("species"), sim.positions, sim.velocities];
  const makePeer = () => new CellList(JSON.parse(workload), ...start);
  const time = (stepper) => {
    stepper.step();
    const began = performance.now();
    for (let k = 0; k < steps; ++k) stepper.step();
    const seconds = (performance.now() - began) / 1000;
    stepper.dispose?.();
    return seconds / steps / start[0].length;
  };
  window.contenders = { browser: async () => time(await spawn()), peer: () => time(makePeer()) };

  const peer = makePeer();
  peer.step();
  sim.step();
  const [ours, theirs] = [sim.velocities, peer.velocities()];
  const gap = (a, b, k) => Math.hypot(...[0, 1, 2].map((i) => a[3 * k + i] - b[3 * k + i]));
  const agrees = (_, k) => gap(ours, theirs, k) <= 1e-3 * gap(ours, start[2], k);
  sim.dispose();
  await contenders.browser();  // so that both are compiled fully
  contenders.peer();
  return start[0].filter(agrees).length / start[0].length;
}"""


def report_speed(page: Page, native: Shoal, workload: Workload, rounds: int) -> None:
    toml = (SCENES / f"{workload.name}.toml").read_text()
    described = json.dumps(dataclasses.asdict(workload), default=lambda array: array.tolist())
    agreement = page.evaluate(SET_UP, [toml, described, STEPS])
    if agreement < 0.99:
        raise SystemExit(f"{workload.name}: only {agreement:.1%} of the peer's agents agree")
    times = interleave(
        {
            "native": lambda: native.seconds_per_agent_step(STEPS, workload.name, "--threads", 1),
            "browser": lambda: float(page.evaluate("contenders.browser()")),
            "peer": lambda: float(page.evaluate("contenders.peer()")),
        },
        rounds,
    )
    print_row(
        f"`{workload.name}`",
        *(f"{1e9 * median(seconds):.0f}" for seconds in times.values()),
        ratio(times["browser"], times["native"]),
        ratio(times["peer"], times["browser"]),
    )


def first_scene_bytes(browser: Browser, address: str) -> int:
    """All that the playground and its workers request up to the first frame, gzipped."""
    requested: set[str] = set()
    with browser.new_context(viewport={"width": 320, "height": 240}) as context:
        context.on("request", lambda request: requested.add(request.url))
        page = context.new_page()
        page.goto(address)
        page.locator("#status").get_by_text("agents").wait_for(state="attached")
    names = {url.removeprefix(address) or "index.html" for url in requested}
    return sum(len(gzip.compress((SITE / name).read_bytes(), 6)) for name in names)


def report_browser(shoal: Shoal, workloads: list[Workload], rounds: int) -> None:
    native = dataclasses.replace(shoal, simd="avx2")
    with served() as address, sync_playwright() as playwright:
        with launch_chromium(playwright) as browser:
            size = first_scene_bytes(browser, address)
        with one_core(), launch_chromium(playwright) as browser:
            print_header(
                f"One thread, in ns per agent-step, in Chromium {browser.version}",
                *("Scene", "Native AVX2", "Browser", "Plain JavaScript"),
                *("Browser over native", "JavaScript over browser"),
            )
            page = browser.new_page()
            page.route("**/cell_list.js", lambda route: route.fulfill(path=PEER))
            page.goto(f"{address}NOTICES.txt")  # any page of the site that does nothing
            for workload in workloads:
                report_speed(page, native, workload, rounds)
    print(f"\nThe playground's first scene takes {size / 1e6:.2f} MB, gzipped.")
