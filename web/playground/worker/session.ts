// The running scene. Its text is the one source: each edit changes the text, and the run follows.

import * as shoal from "../../module/shoal.js";
import { checkLimit, LIMITS } from "../limits.js";
import {
  type Catalog,
  type Frame,
  type FrameRequest,
  meshKeysOf,
  type RunningScene,
} from "../protocol.js";
import { orbited } from "../view.js";
import { Brush } from "./brush.js";
import { rollDice } from "./dice.js";
import { Pacer } from "./pacer.js";

/** An edit to one of these cannot apply to the agents that exist. */
const RESTARTING_KEYS = ["dimensions", "seed"];

async function checked(text: string): Promise<RunningScene> {
  checkLimit(new TextEncoder().encode(text).length, LIMITS.sceneBytes, "bytes");
  const description = await shoal.describeScene(text);
  checkLimit(description.agents, LIMITS.agents, "agents");
  checkLimit(description.species.length, LIMITS.species, "species");
  checkLimit(description.tables.length, LIMITS.tables, "tables");
  return { text, description };
}

function valuesOf({ description }: RunningScene, name: string): Record<string, shoal.Value> {
  return description.tables.find(({ section }) => section === name)?.values ?? {};
}

/** An infinite plane's mesh only spans the world, so it is widened to reach the horizon. */
function transformOf({ index, transform }: shoal.Obstacle, scene: RunningScene): number[] {
  const table = scene.description.tables.filter(({ section }) => section === "obstacle")[index];
  const isInfinite = table?.kind === "plane" && !table.set.includes("size");
  if (!isInfinite || valuesOf(scene, "world").dimensions === 2) return transform;
  return transform.map((x, k) => (k % 2 === 0 ? 25 * x : x));
}

/** A scene's orbit is planned from time 0. Before then it could pass through a solid. */
function withoutEarlyOrbit(
  camera: shoal.Camera,
  info: shoal.Info,
  scene: RunningScene,
): shoal.Camera {
  const { orbit } = valuesOf(scene, "camera");
  if (info.time >= 0 || info.dimensions === 2 || typeof orbit !== "number") return camera;
  return orbited(camera, (-info.time * orbit * Math.PI) / 180, 0);
}

interface Run {
  simulation: shoal.Simulation;
  scene: RunningScene;
  /** The dice vary this, so that many rolls do not drift. */
  original: RunningScene;
  brush: Brush;
  pacer: Pacer;
  species?: shoal.Species[];
  sentMeshes: Set<number>;
}

export class Session {
  #current?: Run;

  get #run(): Run {
    if (!this.#current) throw new Error("No scene is running.");
    return this.#current;
  }

  /** `embedded` has the engine's files, gzipped and in base64, if the page is a single file. */
  async start(embedded?: Record<shoal.WasmFile, string>): Promise<Catalog> {
    const wasm = async (file: shoal.WasmFile) => {
      const bytes = Uint8Array.from(atob(embedded?.[file] ?? ""), (c) => c.charCodeAt(0));
      return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
    };
    const engine = await shoal.load(embedded && { wasm });
    return { engine, schema: await shoal.schema(), scenes: await shoal.builtinScenes() };
  }

  /** The text with at most this many agents, and how many it had. */
  async fit(text: string, agents: number): Promise<{ text: string; agents: number }> {
    const { agents: had } = await shoal.describeScene(text);
    return { text: had > agents ? await shoal.scaleScene(text, agents) : text, agents: had };
  }

  /** Until this succeeds, the scene before is kept. */
  async open(text: string): Promise<RunningScene> {
    const scene = await checked(text);
    const simulation = await shoal.Simulation.create(text, { deferWarmup: true });
    this.#current?.simulation.dispose();
    this.#current = {
      simulation,
      scene,
      original: scene,
      brush: new Brush(simulation),
      pacer: new Pacer(simulation),
      sentMeshes: new Set(),
    };
    this.#current.pacer.warmUpUnseen();
    return scene;
  }

  async edit(text: string): Promise<RunningScene> {
    const scene = await checked(text);
    const run = this.#current;
    const keeps = (key: string) =>
      run && valuesOf(run.scene, "world")[key] === valuesOf(scene, "world")[key];
    if (!run || !RESTARTING_KEYS.every(keeps)) return this.open(text);
    run.brush.lift();
    run.simulation.edit(text);
    run.scene = scene;
    run.species = undefined;
    return scene;
  }

  async set(text: string, changes: [path: string, value: shoal.Value][]): Promise<RunningScene> {
    let edited = text;
    for (const [path, value] of changes) edited = await shoal.setSceneKey(edited, path, value);
    return this.edit(edited);
  }

  async roll(text: string): Promise<RunningScene> {
    const description = await shoal.describeScene(text);
    const original = this.#current?.original.description ?? description;
    return this.set(text, rollDice(description, original, await shoal.schema()));
  }

  frame({ seconds, aspect, cursor }: FrameRequest): Frame {
    const run = this.#run;
    const { simulation, pacer } = run;
    run.brush.apply(cursor, run.scene.description, seconds);
    const advanced = pacer.advance(seconds);
    const { info } = simulation;
    checkLimit(info.agents, LIMITS.agents, "agents");

    run.species ??= simulation.species();
    const placed = simulation.obstacles().filter(({ finish }) => finish !== "hidden");
    const triangles = placed.reduce((sum, { mesh }) => sum + mesh.indices.length / 3, 0);
    checkLimit(triangles, LIMITS.triangles, "triangles in its obstacles");
    const obstacles = placed.map((obstacle) => ({
      ...obstacle,
      mesh: obstacle.mesh.key,
      transform: transformOf(obstacle, run.scene),
    }));
    const flocks = run.species.map(({ name, color, model }) => ({
      name,
      color,
      model: model.map(({ key }) => key),
      instances: simulation.instances(name),
    }));

    const meshes = [
      ...run.species.flatMap(({ model }) => model),
      ...placed.map(({ mesh }) => mesh),
    ];
    const frame = {
      info,
      camera: withoutEarlyOrbit(simulation.camera(aspect), info, run.scene),
      look: simulation.look(),
      flocks,
      obstacles,
      newMeshes: meshes.filter(({ key }) => !run.sentMeshes.has(key)),
      seconds: advanced,
      isWarmingUp: pacer.isWarmingUp,
      hash: seconds === 0 ? simulation.stateHash : undefined,
    };
    run.sentMeshes = meshKeysOf(frame);
    return frame;
  }
}
