import os
import shutil
import signal
from pathlib import Path

import distributed
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, report_of

import shoal

ETA = "behavior.vicsek.eta"


@pytest.fixture
def scene():
    scene = shoal.Scene.load(ROOT / "tests/fixtures/vicsek.toml")
    scene.set("time", {"warmup": 10, "duration": 20})
    return scene


def sweep(*arguments, cache=False, **options):
    return shoal.sweep(*arguments, cache=cache, progress=False, **options)


def test_a_grid_gives_the_means_and_variances_of_the_programs_measurements(scene):
    table = sweep(
        scene, {ETA: np.array([1.0, 3.0]), "world.size": [5, [4, 6]]}, seeds=[7, 8], skip=5
    )
    assert table[[ETA, "world.size", "seed"]].values.tolist() == [
        [eta, size, seed] for eta in (1, 3) for size in (5, (4, 6)) for seed in (7, 8)
    ]
    scene.save("s.toml")
    report = report_of(
        "s.toml", f"--set={ETA}=3", "--set=world.size=[4,6]", "--seed=7", "--measure=m.csv"
    )
    measured = pd.read_csv("m.csv").query("time >= 5").drop(columns=["frame", "time"])
    row = table.iloc[6]
    assert row.state_hash == report["state_hash"]
    for name, values in measured.items():
        assert row[f"{name}_mean"] == pytest.approx(values.mean(), rel=1e-6)
        assert row[f"{name}_var"] == pytest.approx(values.var(ddof=0), rel=1e-4, abs=1e-12)
    assert table.error.isna().all()


def test_a_series_has_a_row_for_each_sample_with_the_users_own_numbers(scene):
    table = sweep(
        scene,
        [{ETA: 1}, {"world.size": 9}],
        interval=10,
        series=True,
        measure=lambda now: {"twice": 2 * now.steps},
    )
    assert list(table.columns[:5]) == [ETA, "world.size", "seed", "time", "agents"]
    assert list(table.columns[-3:]) == ["twice", "state_hash", "error"]
    assert (
        table[["time", "twice", "seed"]].values.tolist()
        == [[0, 0, 1], [10, 20, 1], [20, 40, 1]] * 2
    )
    assert table[ETA].isna().tolist() == [False] * 3 + [True] * 3


@pytest.mark.parametrize("series", [False, True])
def test_a_run_that_fails_is_a_row_with_its_error(scene, series):
    def measure(now):
        return {"fraction": 1 / (len(now) - 5)}

    settings = [
        {"species.particle.min_speed": 99, "species.particle.max_speed": 1},
        {"species.particle.count": 5},
        {"world.agents": Path("bad.csv")},
        {ETA: 1},
    ]
    Path("bad.csv").write_text("x,y\n1,one\n")
    with pytest.warns(UserWarning, match="3 of 4 runs failed"):
        table = sweep(scene, settings, measure=measure, interval=99, series=series)
    for error, cause in zip(
        table.error, ['"min_speed"', "ZeroDivisionError", "bad.csv"], strict=False
    ):
        assert cause in error
    assert table.error.isna().tolist() == table.state_hash.notna().tolist() == [False] * 3 + [True]


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"overrides": {ETA: 2}}, TypeError, "list of values"),
        ({"overrides": {"world.boundary": "wrap"}}, TypeError, "list of values"),
        ({"overrides": {"world.seed": [1]}, "seeds": 2}, shoal.InputError, "world.seed"),
        ({"interval": 0}, shoal.InputError, "above 0"),
        ({"overrides": {"seed": [1, 2]}}, shoal.InputError, "seeds="),
        ({"overrides": {"behavior.vicsek.etta": [1]}}, shoal.InputError, 'did you mean "eta"'),
        ({"overrides": {ETA: [1, -1]}}, shoal.InputError, "cannot be -1"),
        ({"overrides": {"world.agents": ["gone.csv"]}}, shoal.InputError, "gone.csv"),
        ({"skip": 99}, shoal.InputError, "skip less"),
        ({"seeds": 0}, shoal.InputError, "nothing to run"),
        ({"backend": "gup"}, shoal.InputError, "no back end"),
        ({"measure": "polarization"}, TypeError, "a function"),
        ({"measure_key": "v2"}, TypeError, "a version of measure"),
        ({"workers": 0}, shoal.InputError, "1 or more"),
        ({"cache": "/dev/null/kept"}, shoal.InputError, "another cache"),
    ],
)
def test_a_bad_sweep_is_refused(scene, options, error, cause):
    with pytest.raises(error, match=cause):
        sweep(scene, **options)


def test_it_shows_progress(scene, capsys):
    shoal.sweep(scene, seeds=3, cache=False)
    assert "3/3" in capsys.readouterr().err


def log_run(now):
    with Path("runs").open("a") as file:
        file.write("x" * (now.time == now.scene.get("time.duration")))
    if now.scene.get("world.seed") == 4 and Path("stop").exists():
        raise KeyboardInterrupt
    return {}


def count_runs(scene, measure=log_run, key="v1", **options):
    Path("runs").write_text("")
    table = sweep(scene, measure=measure, measure_key=key, cache="kept", workers=1, **options)
    return len(Path("runs").read_text()), table


def test_an_interrupted_sweep_resumes_where_it_stopped(scene):
    Path("stop").touch()
    with pytest.raises(KeyboardInterrupt):
        count_runs(scene, seeds=6)
    Path("stop").unlink()
    run, table = count_runs(scene, seeds=6)
    assert run == 3
    assert table.equals(sweep(scene, seeds=6))

    next(Path("kept").iterdir()).write_text('{"ser')
    assert count_runs(scene, seeds=6)[0] == 1
    assert count_runs(scene, seeds=6, series=True)[0] == 0


def test_a_run_is_repeated_if_anything_that_it_depends_on_has_changed(scene, monkeypatch):
    Path("start.csv").write_text("x,y\n1,2\n")
    scene.set("world.agents", Path("start.csv"))
    assert [count_runs(scene)[0] for _ in range(2)] == [1, 0]
    assert count_runs(scene, key="v2")[0] == 1
    assert count_runs(scene, skip=1)[0] == 1
    assert count_runs(scene, overrides={ETA: [2, 2.5]})[0] == 1

    scene.set("world.agents", Path("start.csv").rename("moved.csv"))
    assert count_runs(scene)[0] == 0
    Path("moved.csv").write_text("x,y\n1,1\n")
    assert count_runs(scene)[0] == 1
    monkeypatch.setattr("shoal._core.version", "9.9.9")
    assert count_runs(scene)[0] == 1


def test_a_run_with_the_users_measure_is_cached_only_under_a_key(scene):
    assert [count_runs(scene, key=None)[0] for _ in range(2)] == [1, 1]
    assert not Path("kept").exists()
    sweep(scene, cache="kept")
    assert len(list(Path("kept").iterdir())) == 1


def test_a_file_behind_a_link_counts_and_one_that_changes_on_the_way_is_not_cached(scene):
    def measure(now):
        if Path("edit").exists():
            Path("far/start.csv").write_text("x,y\n2,2.5\n")
        return log_run(now)

    Path("far/scenes").mkdir(parents=True)
    Path("link").symlink_to("far/scenes")
    scene.set("world.agents", Path("link/../start.csv"))
    runs = []
    for x in (0, 0, 1):
        Path("far/start.csv").write_text(f"x,y\n{x},2\n")
        runs.append(count_runs(scene, measure)[0])
    assert runs == [1, 0, 1]
    scene.save("saved.toml")
    assert len(shoal.Simulation("saved.toml")) == 1

    Path("edit").touch()
    count_runs(scene, measure, seeds=[5])
    assert len(list(Path("kept").iterdir())) == 2


def test_each_run_has_its_own_copy_of_an_object(scene):
    class Counter:
        calls = 0

        def __call__(self, _):
            self.calls += 1
            return {"calls": self.calls}

    settings = ({ETA: eta} for eta in (1, 2))
    table = sweep(scene, settings, seeds=2, interval=10, measure=Counter())
    assert table.calls_mean.tolist() == [2] * 4


@pytest.fixture(scope="module")
def client():
    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, processes=True, **local
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def project():
    """A scene whose floor is a glTF with its vertices in a file of their own."""
    Path("project/bin").mkdir(parents=True)
    Path("project/bin/a floor.bin").write_bytes(
        np.float32([[-99, 0, -99], [99, 0, -99], [0, 0, 99]]).tobytes()
    )
    Path("project/floor.gltf").write_text("""{"asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                       "min": [-99, 0, -99], "max": [99, 0, 99]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "bin/a%20floor.bin", "byteLength": 36}]}""")
    Path("project/bad.obj").write_text("v 0 0 0\n")
    Path("project/s.toml").write_text("""
        world.size = 60
        time.duration = 2
        species = [{ count = 60, min_speed = 5, max_speed = 8 }]
        behavior = [{ type = "flock" }]
        obstacle = [{ file = "floor.gltf" }]""")
    return Path("project").resolve()


GRID = {"behavior.flock.cohesion": [0, 1, 2], "obstacle.mesh.file": ["floor.gltf", "bad.obj"]}


@pytest.mark.filterwarnings("ignore:.* runs failed")
@pytest.mark.parametrize("killed", [False, True], ids=["whole", "with a worker killed"])
def test_a_cluster_gives_the_table_of_the_local_cores(client, project, killed):
    mark, tester = Path("killed").resolve(), os.getpid()

    def measure(now):
        if os.getpid() != tester:
            shutil.rmtree(project, ignore_errors=True)  # so the workers have only what was sent
            half_way = now.scene.get("behavior.flock.cohesion") == 1 and now.time > 1
            if killed and half_way and now.scene.get("world.seed") == 2 and not mark.exists():
                mark.touch()
                os.kill(os.getpid(), signal.SIGKILL)
        return {"height": now.positions[:, 1].mean()}

    scene = shoal.Scene.load(project / "s.toml")
    local = sweep(scene, GRID, seeds=3, measure=measure)
    assert local.error.isna().sum() == 9
    pd.testing.assert_frame_equal(
        sweep(scene, GRID, seeds=3, measure=measure, client=client), local, check_exact=True
    )
    assert mark.exists() == killed
    assert not project.exists()


def test_a_change_to_a_models_own_files_is_noticed(project):
    scene = shoal.Scene.load(project / "s.toml")
    assert [count_runs(scene)[0] for _ in range(2)] == [1, 0]
    (project / "bin/a floor.bin").write_bytes(
        np.float32([[-9, 0, -9], [9, 0, -9], [0, 0, 9]]).tobytes()
    )
    assert count_runs(scene)[0] == 1
