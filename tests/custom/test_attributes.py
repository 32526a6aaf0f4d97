"""Attributes and changes of species reach every output, and attributes come back from them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from custom_worlds import custom, row_of_four
from pxr import UsdGeom

import shoal
from tests.cli import readers
from tests.motion.worlds import each_backend

NAME = "a_name_of_thirty_one_characters"
TABLES = {
    "time": {"step": 0.5, "fps": 2},
    "attribute": [{"name": "u"}, {"name": NAME}],
    "species": [{"name": "cod", "count": 0}, {"name": "eel", "count": 0}],
}
RULE = custom(f"{NAME} += u / 4\nif id == 0:\n    species = eel")
AFTER_TWO_STEPS = [0.5, 1, 1.5, 2]


@pytest.fixture
def sim():
    return row_of_four("cpu", RULE, **TABLES)


@pytest.mark.parametrize(
    ("file", "read"),
    [
        ("end.csv", lambda file: pd.read_csv(file)[NAME]),
        ("end.ply", lambda file: readers.PlyData.read(file)["vertex"][NAME]),
        ("end.prt", lambda file: readers.parse_prt(file)[1][NAME.capitalize()].ravel()),
        ("end.vtp", lambda file: readers.open_vtp(file).GetPointData().GetArray(NAME)),
    ],
)
def test_other_programs_read_them(sim, file, read):
    sim.step(2)
    sim.export(file)
    assert np.asarray(read(file)).tolist() == AFTER_TWO_STEPS


@pytest.mark.parametrize("file", ["end.csv", "end.ply", "end.prt", "end.gsd"])
def test_a_run_starts_from_them(sim, file):
    sim.step(2)
    sim.export(file)
    again = shoal.Simulation(shoal.Scene(world={"agents": file, "boundary": "open"}, **TABLES))
    assert again.attributes[NAME].tolist() == AFTER_TWO_STEPS
    assert again.species.tolist() == [1, 0, 1, 1]


def test_a_file_without_one_leaves_it_to_initial():
    Path("start.csv").write_text("x,y,z,U\n0,0,0,7\n1,0,0,8\n")
    attributes = [{"name": "u"}, {"name": "w", "initial": 3}]
    scene = shoal.Scene(world={"agents": "start.csv"}, species=[{}], attribute=attributes)
    assert [a.tolist() for a in shoal.Simulation(scene).attributes.values()] == [[7, 8], [3, 3]]


def test_a_usd_has_them_as_primvars(sim):
    sim.run(until=1, out="run.usda")
    stage = readers.open_usd("run.usda")
    found = [UsdGeom.PrimvarsAPI(prim).GetPrimvar(NAME) for prim in stage.Traverse()]
    values = [x for primvar in found if primvar for x in primvar.Get(stage.GetEndTimeCode())]
    assert sorted(values) == AFTER_TWO_STEPS


def test_a_glb_has_a_node_for_each_species_that_an_agent_had(sim):
    sim.run(until=1, out="run.glb")
    glb = readers.Glb("run.glb")
    extras = [node["extras"] for node in glb.json["nodes"] if "id" in node.get("extras", {})]
    assert sorted(each["species"] for each in extras if each["id"] == 0) == ["cod", "eel"]
    last = next(each for each in extras if each["id"] == 3)
    assert glb.accessor(last["attributes"][NAME]).ravel().tolist() == [0, 1, 2]


def test_the_measurements_have_their_means_and_the_counts_by_species(sim):
    sim.run(until=1, measure="measured.csv")
    table = pd.read_csv("measured.csv")
    assert table[NAME].tolist() == [0, 0.625, 1.25]
    assert table["agents_eel"].tolist() == [2, 3, 3]


@each_backend
def test_a_checkpoint_holds_them(sim, backend):
    sim.step()
    sim.save("run.shoal")
    again = shoal.Simulation.load("run.shoal", backend=backend)
    again.step()
    assert again.attributes[NAME].tolist() == AFTER_TWO_STEPS


def test_a_range_is_drawn_for_each_agent_and_for_each_birth():
    scene = shoal.Scene(
        species=[{"count": 2000}],
        emitter=[{"rate": 2000}],
        attribute=[{"name": name, "initial": [2, 4]} for name in "uw"],
    )
    sim = shoal.Simulation(scene)
    sim.advance(1)
    for rows in (slice(2000), slice(2000, None)):
        u, w = (values[rows] for values in sim.attributes.values())
        assert np.quantile(u, [0, 0.5, 1]) == pytest.approx([2, 3, 4], abs=0.08)
        assert abs(np.corrcoef(u, w)[0, 1]) < 0.1


@pytest.mark.parametrize(("name", "values"), [("v", 1), ("u", [1, 2]), ("u", np.nan)])
def test_a_wrong_assignment_changes_nothing(sim, name, values):
    with pytest.raises(shoal.InputError):
        sim.attributes[name] = values
    assert sim.attributes["u"].tolist() == [1, 2, 3, 4]


def test_color_by_spans_its_range():
    def pixel(value, **look):
        scene = shoal.Scene(
            world={"dimensions": 2, "size": 2},
            species=[{"count": 0, "radius": 0.5}],
            attribute=[{"name": "u", "initial": value}],
            look={"color_by": "u", "color_range": [10, 20]},
        )
        sim = shoal.Simulation(scene)
        sim.spawn("agent", positions=[[0, 0]])
        return np.asarray(sim.image((32, 32)))[16, 16].tolist()

    assert pixel(0) == pixel(10) != pixel(15) != pixel(20) == pixel(30)


def test_a_sweep_varies_a_parameter_and_averages_arrays():
    rule = custom("u += k * id", parameters={"k": 0})
    time = {"step": 1, "fps": 1, "duration": 2}
    scene = shoal.Scene(
        time=time, species=[{"count": 3}], attribute=[{"name": "u"}], behavior=[rule]
    )
    path = "behavior.custom.parameters.k"
    for _ in ("run", "cached"):
        runs = shoal.sweep(
            scene,
            {path: [1, 10]},
            measure=lambda sim: {"each": sim.attributes["u"]},
            measure_key="1",
            cache="cache",
        )
        assert np.stack(runs["each_mean"]).tolist() == [[0, 1, 2], [0, 10, 20]]
        assert runs["u_mean"].tolist() == [1, 10]
