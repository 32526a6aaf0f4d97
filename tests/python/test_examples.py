import doctest
import io
import sys
from pathlib import Path

import pandas as pd
import pytest
from conftest import ROOT, code_blocks, output_of
from conftest import shoal as program

import shoal


@pytest.fixture(autouse=True)
def empty_sweep_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def table_from(example, *arguments):
    printed = output_of(sys.executable, ROOT / "examples" / example, *arguments, "--out=plot.png")
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")
    return pd.read_csv(io.StringIO(printed))


def test_vicseks_transition_is_that_of_the_replications():
    order = table_from("vicsek_transition.py", "--counts=100").set_index("behavior.vicsek.eta")[
        "100"
    ]
    assert order[[0, 1, 2, 3, 4]].tolist() == pytest.approx(
        [1, 0.952, 0.817, 0.615, 0.343], abs=0.04
    )


def test_couzins_map_has_his_swarm_mill_and_parallel_school():
    phases = table_from("couzin_phases.py", "--orientation", "0", "1", "10", "--attraction", "12")
    assert (phases.polarization_mean > 0.5).tolist() == [False, False, True]
    assert (phases.rotation_mean > 0.5).tolist() == [False, True, False]


@pytest.mark.parametrize(
    "page", ["README.md", *(f"docs/guides/{name}.md" for name in ("python", "sweeps", "directing"))]
)
def test_the_python_in_the_docs_runs(page):
    blocks = [block for block in code_blocks(page, "python") if "Client(" not in block]
    assert blocks
    output_of(sys.executable, "-W", "error::UserWarning", "-c", "\n".join(blocks))


def test_the_guide_to_custom_behaviors_reaches_its_plot():
    page = "docs/guides/custom-behaviors.md"
    Path("sync.toml").write_text(code_blocks(page, "toml")[0])
    script = code_blocks(page, "python")[0] + "print(*runs.disc_mean * np.sqrt(1 + runs[J]))"
    ratios = [float(word) for word in output_of(sys.executable, "-c", script).split()]
    assert ratios == pytest.approx([1] * 6, abs=0.02)
    assert Path("swarmalator-radius.png").exists()


def test_the_examples_in_the_docstrings_give_what_they_show():
    finder, runner = doctest.DocTestFinder(), doctest.DocTestRunner()
    tests = doctest.DocTestFinder(recurse=False).find(shoal)
    for each in (
        shoal.Scene,
        *shoal.Simulation.__mro__[:-1],
        shoal.Assets,
        shoal.Image,
        shoal.sweep,
    ):
        tests += finder.find(each, module=False, globs=vars(shoal).copy())
    results = [runner.run(test) for test in tests]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 20


def test_the_package_is_also_the_command():
    assert output_of(sys.executable, "-m", "shoal", "scenes") == program("scenes").stdout
