"""The JavaScript module: the pinned hashes, its calls, its fallback and its tarball."""

import re
import subprocess
import tarfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from bench.web_page import ROOT, SITE, launch_chromium
from tests.c import pinned
from tests.web.playground import STILL, link_to

ASSETS = [
    {"kind": kind, **asset}
    for kind, plural in [("mesh", "meshes"), ("motion", "motions"), ("grid", "grids")]
    for asset in pinned.ASSETS[plural]
]
PINNED = {name: pinned.scene_text(name) for name in pinned.HASHES}
HASHES = """async ([scenes, assets, steps, threads]) => {
  const { Simulation } = await import("./shoal.js");
  const hashes = {};
  for (const [name, text] of Object.entries(scenes)) {
    const simulation = await Simulation.create(text, { assets, threads, deferWarmup: true });
    if (simulation.info.threads !== threads) throw new Error(`${simulation.info.threads} threads`);
    simulation.step(steps);
    hashes[name] = simulation.stateHash;
    simulation.dispose();
  }
  return hashes;
}"""
#: A page of the site that does nothing.
BLANK = "NOTICES.txt"
CHECKS = Path(__file__).with_name("module_checks.js")
TOOLS = ROOT / "build/web/tools"


@pytest.mark.parametrize("threads", [1, 2])
def test_the_pinned_hashes(visit, threads):
    page = visit(BLANK).page
    assert page.evaluate(HASHES, [PINNED, ASSETS, pinned.STEPS, threads]) == pinned.HASHES


@pytest.mark.parametrize("name", re.findall(r"export async function (\w+)", CHECKS.read_text()))
def test_calls(visit, name):
    page = visit(BLANK).page
    page.route("**/module_checks.js", lambda route: route.fulfill(path=CHECKS))
    page.evaluate("async (name) => (await import('./module_checks.js'))[name]()", name)


def test_without_a_fused_multiply_add_it_runs_and_says_that_runs_differ(visit, playwright):
    name = "pin-life-2d.toml"
    velocities = """async (text) => {
      const simulation = await (await import("./shoal.js")).Simulation.create(text);
      simulation.step(2);
      return [...simulation.velocities];
    }"""
    fused = visit(BLANK).page.evaluate(velocities, PINNED[name])
    with launch_chromium(playwright, "--js-flags=--no-enable-fma3") as browser:
        playground = visit(link_to(STILL), browser=browser).running()
        expect(playground.page.locator(".notice")).to_contain_text("runs will differ")
        assert playground.agents() == 600
        unfused = playground.page.evaluate(velocities, PINNED[name])
        playground.close()
    assert unfused != fused and unfused == pytest.approx(fused, abs=1e-4)


def test_the_fallback_has_no_relaxed_instructions():
    def has_any(name):
        command = [TOOLS / "bin/wasm-dis", "--all-features", SITE / name]
        return b".relaxed_" in subprocess.check_output(command)

    assert has_any("shoal.wasm") and not has_any("shoal-unfused.wasm")


def test_the_tarball_installs_with_its_types_and_runs_in_node():
    (tarball,) = (ROOT / "build/web").glob("shoal-*.tgz")
    with tarfile.open(tarball) as archive:
        assert "package/LICENSE" in archive.getnames()
    readme = (ROOT / "web/module/README.md").read_text()
    example = readme.split("```js\n")[1].split("```")[0]
    Path("package.json").write_text('{"type": "module"}')
    Path("right.ts").write_text(example)
    Path("wrong.ts").write_text(example + 'sim.step("twice");')
    Path("run.js").write_text(example)

    def run(*command):
        environment = {"PATH": f"{TOOLS}/bin:/usr/bin", "CONDA_PREFIX": TOOLS, "HOME": Path.cwd()}
        return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120)

    assert run("npm", "install", "--offline", "--no-audit", tarball).returncode == 0
    options = ["--strict", "--noEmit", "--target", "es2022", "--module", "nodenext"]
    (complaint,) = run("tsc", *options, "right.ts", "wrong.ts").stdout.splitlines()
    assert complaint.startswith("wrong.ts") and "'string' is not assignable" in complaint
    result = run("node", "run.js")
    assert result.returncode == 0, result.stderr
    assert result.stdout.split()[0] == "6000"
