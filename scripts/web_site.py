"""Assembles the site and the npm tarball around the compiled engine. scripts/web runs it."""

import base64
import gzip
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WEB = ROOT / "web"
THREE = Path("/usr/share/javascript/three/build/three.module.js")
WASM = {"shoal.wasm": "shoal-engine.wasm", "shoal-unfused.wasm": "shoal-unfused.wasm"}
#: The notices of the libraries that are compiled in, by their Debian packages.
LIBRARIES = ("fast-float", "fmt", "hwy", "tomlplusplus", "utfcpp", "xxhash")


def bundle(entry: Path, out: Path, *options: str) -> None:
    command = ["esbuild", str(entry), "--bundle", "--format=esm", "--target=es2022"]
    subprocess.run([*command, "--log-level=warning", f"--outfile={out}", *options], check=True)


def replace_once(text: str, old: str, new: str) -> str:
    if text.count(old) != 1:
        raise SystemExit(f"expected one {old!r}, and found {text.count(old)}")
    return text.replace(old, new)


def notices(build: Path) -> str:
    files = {name: Path(f"/usr/share/doc/lib{name}-dev/copyright") for name in LIBRARIES}
    (emscripten,) = build.glob("emscripten/lib/emscripten-*")
    files["Emscripten"] = emscripten / "LICENSE"
    files["musl"] = emscripten / "system/lib/libc/musl/COPYRIGHT"
    return "\n".join(
        f"==== {n}\n\n{file.read_text()}" for n, file in files.items() if file.exists()
    )


def make_package(build: Path, package: Path) -> None:
    """The module, which is also the root of the site."""
    shutil.copytree(build / "types", package / "types")
    shutil.copy(WEB / "module/shoal-engine.d.ts", package / "types")
    (package / "shoal.d.ts").write_text('export * from "./types/shoal.js";\n')
    for name, built in WASM.items():
        shutil.copyfile(build / "engine" / built, package / name)
    # The runtime stays a file of its own, since each thread's worker loads it. Bundlers would look
    # for the file that it names.
    runtime = (build / "engine/shoal-engine.js").read_text()
    (package / "shoal-engine.js").write_text(runtime.replace("shoal-engine.wasm", "shoal.wasm"))
    bundle(WEB / "module/shoal.ts", package / "shoal.js", "--external:./shoal-engine.js")
    shutil.copy(ROOT / "LICENSE", package)
    (package / "NOTICES.txt").write_text(notices(build))


def pack(package: Path, folder: Path) -> Path:
    header = (ROOT / "include/shoal/version.hpp").read_text()
    (version,) = re.findall(r'kVersion = "([\d.]+)"', header)
    manifest = {**json.loads((WEB / "module/npm.json").read_text()), "version": version}
    (package / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    shutil.copy(WEB / "module/README.md", package)
    tarball = folder / f"{manifest['name']}-{version}.tgz"
    with tarfile.open(tarball, "w:gz", compresslevel=6) as archive:
        archive.add(package, "package")
    return tarball


def single_file(site: Path) -> str:
    """The playground with all its files inside, and a placeholder for the scene."""
    embedded = {
        "worker": base64.b64encode((site / "worker.js").read_bytes()).decode(),
        "wasm": {
            name: base64.b64encode(gzip.compress((site / name).read_bytes(), 6, mtime=0)).decode()
            for name in WASM
        },
        "link": "%LINK%",
    }
    script, style = ((site / name).read_text() for name in ("playground.js", "playground.css"))

    def allowed(source: str) -> str:
        return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"

    page = (site / "index.html").read_text()
    for old, new in {
        "script-src 'self'": f"worker-src data:; script-src {allowed(script)}",
        "style-src 'self'": f"style-src {allowed(style)}",
        "img-src 'self' data:; connect-src 'self'": "img-src data:",
        '<link rel="stylesheet" href="playground.css">': f"<style>{style}</style>",
        '<script type="module" src="playground.js"></script>': (
            f'<script id="embedded" type="application/json">{json.dumps(embedded)}</script>\n'
            f'<script type="module">{script}</script>'
        ),
    }.items():
        page = replace_once(page, old, new)
    return page


def add_playground(site: Path) -> None:
    source = WEB / "playground"
    shutil.copy(source / "index.html", site)
    shutil.copytree(ROOT / "apps/viewer/thumbnails", site / "thumbnails")
    bundle(source / "main.ts", site / "playground.js", "--minify", "--loader:.glsl=text")
    bundle(source / "styles/playground.css", site / "playground.css", "--minify")
    bundle(source / "service-worker.ts", site / "service-worker.js")
    # The worker must be whole, to run from within a single file. So it takes in the built module.
    worker = site / "worker.js"
    bundle(source / "worker/main.ts", worker, "--external:./shoal-engine.js")
    externals = ("--external:module", "--external:worker_threads")
    bundle(worker, worker, "--minify", "--allow-overwrite", *externals)
    (site / "player.html").write_text(single_file(site))


def add_example(site: Path) -> None:
    shutil.copytree(WEB / "example", site / "example")
    if THREE.exists():
        shutil.copy(THREE, site / "example")
        shutil.copy("/usr/share/doc/libjs-three/copyright", site / "example/three.LICENSE.txt")
    else:
        print(f"The example needs three.module.js in {site / 'example'}", file=sys.stderr)


def main() -> None:
    build = Path(sys.argv[1])
    package, site = build / "package", build / "site"
    for folder in (package, site):
        shutil.rmtree(folder, ignore_errors=True)
    make_package(build, package)
    shutil.copytree(package, site)
    add_playground(site)
    add_example(site)
    print(f"Built {site} and {pack(package, build)}", file=sys.stderr)


if __name__ == "__main__":
    main()
