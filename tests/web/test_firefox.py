"""Playwright cannot drive Debian's Firefox, so a page watches the playground there and reports."""

import base64
import json
import os
import shutil
import signal
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from bench.web_page import SITE, served
from tests.c import pinned
from tests.conftest import only_full
from tests.web.playground import pixels_of
from tests.web.test_module import ASSETS, HASHES, PINNED

WATCHER = """<!doctype html><meta charset="utf-8">
<iframe src="index.html#course" width="500" height="320"></iframe>
<script type="module">
const frame = document.querySelector("iframe");
const find = (query) => frame.contentDocument?.querySelector(query);
const text = (query) => find(query)?.textContent ?? "";

async function watch() {
  while (!text("#status") && !text(".notice")) await new Promise((go) => setTimeout(go, 100));
  find("canvas").dispatchEvent(new WheelEvent("wheel"));
  await new Promise((go) => frame.contentWindow.requestAnimationFrame(go));
  const png = find("canvas").toDataURL();
  const seen = { status: text("#status"), notice: text(".notice"), png };
  frame.remove();
  return { ...seen, hashes: await (HASHES)(ARGUMENTS) };
}

const body = JSON.stringify(await watch().catch((error) => ({ notice: String(error) })));
fetch("LISTENER", { method: "POST", mode: "no-cors", body });
</script>"""


@only_full
def test_firefox_runs_a_scene_and_gives_the_pinned_hashes():
    reports = []

    class Listener(BaseHTTPRequestHandler):
        def do_POST(self):
            reports.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    site = shutil.copytree(SITE, Path("site").resolve())
    Path("profile").mkdir()
    with HTTPServer(("127.0.0.1", 0), Listener) as listener, served(folder=site) as address:
        listener.timeout = 300
        page = WATCHER.replace("LISTENER", f"http://127.0.0.1:{listener.server_port}/")
        page = page.replace("HASHES", HASHES)
        page = page.replace("ARGUMENTS", json.dumps([PINNED, ASSETS, pinned.STEPS, 2]))
        (site / "watcher.html").write_text(page)
        command = ["xvfb-run", "-a", "firefox-esr", "--no-remote", "--profile", "profile"]
        with subprocess.Popen([*command, f"{address}watcher.html"], process_group=0) as firefox:
            try:
                listener.handle_request()
            finally:
                os.killpg(firefox.pid, signal.SIGTERM)

    (report,) = reports
    assert report["notice"] == ""
    assert report["status"].startswith("280 agents")
    red, _, blue = pixels_of(base64.b64decode(report["png"].split(",")[1])).transpose(2, 0, 1)
    assert (red > blue + 80).mean() > 0.01  # the arch and the hoops
    assert report["hashes"] == pinned.HASHES
