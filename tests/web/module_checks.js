// Runs in the browser. test_module.py makes a test of each function that is exported.

import * as shoal from "./shoal.js";

const { Simulation } = shoal;

function same(actual, expected, tolerance = 1e-4) {
  const [a, b] = [actual, expected].map((x) => (typeof x === "object" ? Object.values(x) : [x]));
  const isClose = (x, k) => x === b[k] || Math.abs(x - b[k]) <= tolerance;
  if (a.length !== b.length || !a.every(isClose)) throw new Error(`got ${a}, and expected ${b}`);
}

async function refuses(call, words) {
  const error = await Promise.try(call).catch((thrown) => thrown);
  if (!(error instanceof shoal.ShoalError && error.message.includes(words))) {
    throw new Error(`got ${error}, and expected an error about ${words}`);
  }
}

const EMPTY = `
  world = { size = [20, 30, 40], center = [1, 2, 3], boundary = "open" }
  time = { step = 0.01, speed = 2 }
  species = [{ name = "a", count = 0, radius = 0.5, color = "#ff0000" }]
  attribute = [{ name = "mood" }]
`;
const FLOCK = `
  world = { size = 20, boundary = "wrap" }
  species = [{ count = 500, model = "bird", min_speed = 2, max_speed = 4 }]
  behavior = [{ type = "flock" }]
`;

export async function agents() {
  const sim = await Simulation.create(EMPTY);
  same(sim.spawnAt("a", [0, 0, 0, 5, 0, 0], [1, 2, 3, 0, 0, 0]), 0);
  sim.step(100);
  same(sim.positions, [1, 2, 3, 5, 0, 0]);
  sim.accelerate([1], [0, 4, 0], 0.5);
  sim.advance(1);
  same(sim.velocities, [1, 2, 3, 0, 2, 0]);
  const { time, step, speed, steps, agents, simd, dimensions, boundary, center, size } = sim.info;
  same([time, step, speed, steps, agents], [2, 0.01, 2, 200, 2]);
  same([simd, dimensions, boundary, ...center, ...size], ["wasm", 3, "open", 1, 2, 3, 20, 30, 40]);

  sim.write("mood", [1], [7]);
  same(sim.read("mood"), [0, 7]);
  same(sim.read("velocity", [1]), [0, 2, 0]);
  sim.remove([0]);
  same([sim.isAlive(0), sim.isAlive(1), ...sim.ids], [false, true, 1]);
  same(sim.measure("polarization"), 1);
  same([sim.spawn("a", 3, [0, 0, 0]), sim.count], [2, 4]);
}

export async function queries() {
  const sim = await Simulation.create(FLOCK);
  const { positions } = sim;
  const distanceOf = (id) =>
    Math.hypot(...[9, 0, 0].map((x, axis) => ((positions[3 * id + axis] - x + 30) % 20) - 10));
  const byDistance = [...sim.ids].sort((a, b) => distanceOf(a) - distanceOf(b));
  const found = sim.queryBall([9, 0, 0], 8).sort((a, b) => a.distance - b.distance);
  same(found.length > 100, true);
  same(
    found.map(({ id }) => id),
    byDistance.filter((id) => distanceOf(id) <= 8),
  );
  same(
    sim.queryNearest([9, 0, 0], 5).map(({ distance }) => distance),
    byDistance.slice(0, 5).map(distanceOf),
  );
}

export async function obstaclesAndEvents() {
  const sim = await Simulation.create(EMPTY);
  sim.recordEvents();
  sim.addTable("obstacle", { name: "wall", shape: "box", size: 2, position: [0, 9, 0] });
  sim.teleportObstacle("wall", [5, 0, 0], [0, 0, 0, 1]);
  sim.step();
  const id = sim.spawnAt("a", [0, 0, 0], [10, 0, 0]);
  const near = sim.raycast([-3, 0, 0], [1, 0, 0]);
  same([near.kind, near.id, near.distance], ["agent", id, 2.5]);
  const far = sim.raycast([-3, 0, 0], [1, 0, 0], { only: "obstacle" });
  same([far.obstacle, ...far.point, ...far.normal], ["wall", 4, 0, 0, -1, 0, 0], 1e-2);
  same(sim.raycast([-3, 0, 0], [1, 0, 0], { distance: 2 }), undefined);

  sim.step(50);
  sim.remove([id]);
  const events = sim.takeEvents();
  same(
    events.map(({ kind }) => kind),
    ["born", "touched", "died"],
  );
  same([events[1].time, events[1].position[0]], [0.36, 3.5], 0.02);
  same(sim.takeEvents(), []);

  const [before] = sim.obstacles();
  sim.moveObstacle("wall", [5, 1, 0]);
  sim.step();
  const [after] = sim.obstacles();
  same([after.name, after.finish, after.transform[3], after.transform[7]], ["wall", "matte", 5, 1]);
  same(after.mesh === before.mesh, true);
  sim.removeTable("obstacle", "wall");
  same(sim.obstacles(), []);
}

export async function rollback() {
  const sim = await Simulation.create(FLOCK, { threads: 2 });
  const [snapshot, copy, start] = [sim.snapshot(), await sim.copy(), sim.stateHash];
  sim.step(20);
  const later = sim.stateHash;
  sim.restore(snapshot);
  same([sim.stateHash, later === start], [start, false]);
  sim.dispose();
  copy.step(20);
  same([copy.stateHash, copy.info.threads], [later, 2]);
}

export async function editing() {
  const sim = await Simulation.create(EMPTY);
  sim.spawnAt("a", [0, 0, 0], [1, 0, 0]);
  sim.set("species.a.drag", Math.LN2);
  sim.step(100);
  same(sim.velocities, [0.5, 0, 0]);
  same(sim.scene.includes("drag = 0.693"), true);

  sim.addAsset({ kind: "points", file: "mark.csv", points: [0, 0, 0, 1, 0, 0] });
  sim.addTable("behavior", { type: "form", file: "mark.csv", speed: 1 });
  sim.removeTable("behavior", "form");
  sim.addTable("target", { name: "goal", position: [0, 0, 0] });
  sim.addTable("behavior", { type: "seek", target: "goal", speed: 5 });
  sim.moveTarget("goal", [0, -500]);
  sim.step(200);
  same(sim.velocities[1] < -3, true);

  const flock = await Simulation.create(await shoal.scaleScene(FLOCK, 4000));
  same([flock.count, ...flock.info.size], [4000, 40, 40, 40]);
  flock.edit(await shoal.setSceneKey(flock.scene, "species.agent.count", 10));
  same([flock.count, (await shoal.describeScene(flock.scene)).agents], [10, 10]);
}

export async function drawing() {
  const sim = await Simulation.create(`${EMPTY}
    camera = { position = [0, 0, 10], look_at = [0, 0, 0], field_of_view = 90 }
    look = { style = "sky", sun = [0, 2, 0], trails = 0.25, clouds = 0.75, edges = true }`);
  sim.spawnAt("a", [1, 2, 3]);
  const { count, transforms, colors, ids } = sim.instances("a");
  same([count, transforms[3], transforms[7], transforms[11], ...ids], [1, 1, 2, 3, 0]);
  same(colors, [1, 0, 0]);
  const { eye, forward, focal, distance } = sim.camera(1);
  same([...eye, ...forward, focal, distance], [0, 0, 10, 0, 0, -1, 0.5, 10]);
  const { style, sun, trails, clouds, hasEdges } = sim.look();
  same([style, ...sun, trails, clouds, hasEdges], ["sky", 0, 1, 0, 0.25, 0.75, true]);

  const [{ name, model }] = (await Simulation.create(FLOCK)).species();
  const [finest, , coarsest] = model;
  same([name, finest.indices.length > coarsest.indices.length], ["agent", true]);
  same(Math.max(...finest.indices) < finest.vertexCount && finest.poseCount > 1, true);
  same(Math.hypot(...finest.normals.slice(-3)), 1, 0.02);
}

export async function errors() {
  await refuses(() => Simulation.create("[world]\nsise = 1"), 'did you mean "size"');
  await refuses(() => Simulation.create(undefined), "TOML");
  await refuses(() => Simulation.create("species = [{ count = 1500000000 }]"), "memory");
  const grid = { kind: "grid", file: "g", cells: [2, 2, 2], vectors: [1, 2, 3] };
  await refuses(() => Simulation.create(FLOCK, { assets: [grid] }), "24 numbers");

  const sim = await Simulation.create(FLOCK);
  const hash = sim.stateHash;
  await refuses(() => sim.step(1.5), "whole number");
  await refuses(() => sim.remove([-1]), "whole number");
  await refuses(() => sim.remove([500]), "500");
  await refuses(() => sim.write("position", [0, 1], [0, 0, 0]), "6 numbers");
  await refuses(() => sim.write("position", [0], [0, NaN, 0]), "");
  await refuses(() => sim.restore(sim.snapshot().subarray(0, 99)), "");
  await refuses(() => sim.set("behavior.flock.cohesion", 'x"\nradius = 1'), "cohesion");
  same(sim.stateHash, hash);
  sim.dispose();
  sim.dispose();
  await refuses(() => sim.step(), "disposed");
}

/** Together they are more than the memory holds, unless each is freed. */
export async function memory() {
  const points = new Float32Array(3 * 2 ** 22);
  for (let k = 0; k < 48; ++k) {
    const assets = [{ kind: "points", file: "cloud", points }];
    const sim = await Simulation.create(FLOCK, { threads: 2, assets });
    same([sim.info.threads, sim.positions.length], [2, 1500]);
    sim.dispose();
  }
}
