"""Fixtures and helpers that all the Python tests share."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / os.environ.get("SHOAL_BUILD", "build/release")
PROGRAM = BUILD / "bin" / "shoal"

FULL = "SHOAL_TEST_FULL" in os.environ
only_full = pytest.mark.skipif(not FULL, reason="needs --full")
unsanitized = pytest.mark.skipif(BUILD.name == "sanitizers", reason="sanitizers change memory use")

# Import the built package, both here and in any process that a test starts.
sys.path.insert(0, str(BUILD / "python"))
os.environ["PYTHONPATH"] = str(BUILD / "python")
# The first four are tested only when their folder is named, by the script that builds them.
collect_ignore = [
    *("blender", "packages", "platforms", "web"),
    *(["python", "motion", "custom", "c"] if BUILD.name == "sanitizers" else []),
]
# A shell's background job starts with Ctrl-C ignored, and would pass that on to its children.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def data_file(name):
    path = Path(os.environ.get("SHOAL_TEST_DATA", ROOT / "../shared/data")) / name
    if not path.exists():
        pytest.skip("needs third-party files; set SHOAL_TEST_DATA")
    return path.resolve()


def shoal(*arguments, status=0, prefix=(), **options):
    command = [str(word) for word in (*prefix, PROGRAM, *arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert result.returncode == status, result.stderr
    return result


def with_environment(**changes):
    return {"env": {**os.environ, **changes}}


VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    "VK_LOADER_DEBUG": "layer",
}


def assert_no_validation_errors(printed):
    assert 'Insert instance layer "VK_LAYER_KHRONOS_validation"' in printed
    assert "Validation" not in printed


def run_with_validation(*arguments):
    result = shoal(*arguments, **with_environment(**VALIDATION))
    assert_no_validation_errors(result.stdout + result.stderr)


def report_of(*arguments):
    shoal("run", *arguments, "--report", "report.json")
    return json.loads(Path("report.json").read_text())


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def files():
    """The contents of every file under the current folder, by path."""
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}
