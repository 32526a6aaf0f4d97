import { type Asset, AssetStore, addAsset } from "./assets.js";
import { readInstances, readMesh } from "./drawing.js";
import { engine } from "./engine.js";
import { Handle } from "./handle.js";
import { countOf, floats, ShoalError, vector, wholeNumber, wholeNumbers } from "./heap.js";
import * as layouts from "./layouts.js";
import { toToml, type Value } from "./scenes.js";
import { double, flag, text, uint32 } from "./struct.js";
import type * as types from "./types.js";

export interface SimulationOptions {
  /** It does not affect the results. Without cross-origin isolation there is only one. */
  threads?: number;
  /** What the scene names as a `file`. The data is copied. */
  assets?: Asset[];
  /** Starts before time 0, and leaves the warm-up to `step` and `advance`. The run is the same. */
  deferWarmup?: boolean;
}

export interface RaycastOptions {
  distance?: number;
  /** What the ray can hit. Both by default. An agent is a sphere of its `radius`. */
  only?: "agent" | "obstacle";
  species?: string;
}

/** [x, y] or [x, y, z]. */
type Point = ArrayLike<number>;
/** The values of several agents, one after another. */
type Flat = ArrayLike<number>;
type Section = "behavior" | "target" | "obstacle" | "emitter" | "species" | "attribute";

const MAX_THREADS = 64;
const WIDTHS = new Map([
  ...["position", "local_position", "velocity", "heading"].map((name) => [name, 3] as const),
  ["orientation", 4],
]);

/**
 * A running scene. Arrays that it returns are copies, with the agents in the order of their ids.
 * Calls throw `ShoalError`.
 */
export class Simulation {
  readonly #c: Handle;
  #obstacleMeshes = new Map<number, types.Mesh>();

  private constructor(handle: Handle) {
    this.#c = handle;
  }

  /** Loads the engine if need be, spawns the agents and runs the warm-up. */
  static async create(toml: string, options: SimulationOptions = {}): Promise<Simulation> {
    if (typeof toml !== "string") throw new ShoalError("a scene must be TOML text");
    const { heap, info, reserveThreads } = await engine();
    const wanted = wholeNumber(options.threads ?? 0, "threads", MAX_THREADS) || info.threads;
    const threads = await reserveThreads(wanted);
    const assets = new AssetStore(heap);
    try {
      for (const asset of options.assets ?? []) addAsset(heap, assets.handle, asset);
      const fields = { assets: assets.handle, threads, deferWarmup: options.deferWarmup ? 1 : 0 };
      const pointer = heap.scope(() =>
        heap.get(uint32, "shoal_create", toml, heap.pointerToStructs(layouts.options, [fields])),
      );
      return new Simulation(new Handle(heap, pointer, assets));
    } catch (error) {
      assets.release();
      throw error;
    }
  }

  /** Frees its memory and threads now, and not whenever it is collected. */
  dispose(): void {
    this.#c.dispose();
  }

  // Stepping

  /** Takes fixed steps. */
  step(steps = 1): void {
    this.#c.call("shoal_step", BigInt(wholeNumber(steps, "steps", Number.MAX_SAFE_INTEGER)));
  }

  /** Advances by a frame's time, and interpolates. The steps are the same at any frame rate. */
  advance(seconds: number): void {
    this.#c.call("shoal_advance", seconds);
  }

  /** The 16 hex digits that `shoal run` prints, at the last whole step. */
  get stateHash(): string {
    const hash = this.#c.heap.raw<bigint>("shoal_state_hash", this.#c.pointer);
    return BigInt.asUintN(64, hash).toString(16).padStart(16, "0");
  }

  get info(): types.Info {
    return this.#c.get(layouts.info, "shoal_get_info");
  }

  /** The number of living agents. */
  get count(): number {
    return this.info.agents;
  }

  /** Likely mistakes in the scene, and problems during its steps. */
  get warnings(): string[] {
    return this.#c.get(text, "shoal_warnings").split("\n").filter(Boolean);
  }

  /** One of the columns of `--measure`, such as "polarization". */
  measure(name: string): number {
    return this.#c.get(double, "shoal_measure", name);
  }

  // Editing

  /** The scene's text, with the edits so far. */
  get scene(): string {
    return this.#c.get(text, "shoal_get_scene");
  }

  /** Sets a key, such as "behavior.flock.cohesion". Counts change only by `edit`. */
  set(path: string, value: Value): void {
    this.#c.call("shoal_set", path, toToml(value));
  }

  addTable(section: Section, keys: Record<string, Value>): void {
    const lines = Object.entries(keys).map(([key, value]) => `${key} = ${toToml(value)}`);
    this.#c.call("shoal_add_table", section, lines.join("\n"));
  }

  removeTable(section: Section, name: string): void {
    this.#c.call("shoal_remove_table", section, name);
  }

  /** Applies an edited scene with as many dimensions, adding or removing agents to match it. */
  edit(toml: string): void {
    this.#c.call("shoal_edit", toml);
  }

  /** For a later edit to name. Copies of this simulation see it too. */
  addAsset(asset: Asset): void {
    if (this.#c.pointer !== 0) addAsset(this.#c.heap, this.#c.assets.handle, asset);
  }

  /** Replaces any keyframes, and is cheap enough for every frame, as are the next two. */
  moveTarget(name: string, position: Point): void {
    this.#c.call("shoal_move_target", name, vector(position, "a position"));
  }

  /** It sweeps there over the next step or frame, and pushes agents. `rotation` is [x, y, z, w]. */
  moveObstacle(name: string, position: Point, rotation?: Flat): void {
    this.#place("shoal_move_obstacle", name, position, rotation);
  }

  /** It appears there at rest in the next step, and agents that it covers move to free space. */
  teleportObstacle(name: string, position: Point, rotation?: Flat): void {
    this.#place("shoal_teleport_obstacle", name, position, rotation);
  }

  #place(call: string, name: string, position: Point, rotation?: Flat): void {
    const quaternion = rotation && floats(rotation, 4, "a rotation");
    this.#c.call(call, name, vector(position, "a position"), quaternion);
  }

  // Agents

  /** Three numbers for each agent, in 2D too. */
  get positions(): Float32Array {
    return this.read("position");
  }

  get velocities(): Float32Array {
    return this.read("velocity");
  }

  /** No id is used twice. */
  get ids(): Uint32Array {
    return this.read("id");
  }

  /** A column that shoal.h lists for `shoal_read`, of these living agents or of all. */
  read(column: "id" | "species", ids?: Flat): Uint32Array;
  read(column: string, ids?: Flat): Float32Array;
  read(column: string, ids?: Flat): Float32Array | Uint32Array {
    const { heap } = this.#c;
    const length = (ids?.length ?? this.count) * (WIDTHS.get(column) ?? 1);
    return heap.scope(() => {
      const out = heap.allocate(4 * length);
      const chosen = ids && wholeNumbers(ids, "an id");
      this.#c.call("shoal_read", column, chosen, chosen?.length ?? 0, out, 4 * length);
      const isInteger = column === "id" || column === "species";
      return isInteger ? heap.copy(Uint32Array, out, length) : heap.copy(Float32Array, out, length);
    });
  }

  /** Sets "position", "local_position", "velocity" or an attribute of living agents. */
  write(column: string, ids: Flat, values: Flat): void {
    const checked = floats(values, ids.length * (WIDTHS.get(column) ?? 1), "the values");
    this.#c.call("shoal_write", column, wholeNumbers(ids, "an id"), ids.length, checked);
  }

  /** Adds agents in their species' spawn shape, which `center` moves. Returns the first new id. */
  spawn(species: string, count: number, center?: Point): number {
    const point = center && vector(center, "a center");
    return this.#c.get(uint32, "shoal_spawn", species, wholeNumber(count, "a count"), point);
  }

  /** The same, at positions that are clear of solids. They are at rest by default. */
  spawnAt(species: string, positions: Flat, velocities?: Flat): number {
    const count = countOf(positions, 3, "the positions");
    const moving = velocities && floats(velocities, 3 * count, "the velocities");
    return this.#c.get(
      uint32,
      "shoal_spawn_at",
      species,
      count,
      new Float32Array(positions),
      moving,
    );
  }

  /** Ignores the ids of agents that have died. */
  remove(ids: Flat): void {
    this.#c.call("shoal_remove", wholeNumbers(ids, "an id"), ids.length);
  }

  isAlive(id: number): boolean {
    return this.#c.get(flag, "shoal_is_alive", wholeNumber(id, "an id"));
  }

  /** Adds an acceleration to each agent, for at least a step. It replaces those of an earlier call. */
  accelerate(ids: Flat, accelerations: Flat, seconds = 0): void {
    const values = floats(accelerations, 3 * ids.length, "the accelerations");
    this.#c.call("shoal_accelerate", wholeNumbers(ids, "an id"), ids.length, values, seconds);
  }

  // Queries, which reach across the sides of a wrapping world

  /** The agents whose centers are within `radius` of a point. */
  queryBall(center: Point, radius: number, species?: string): types.Neighbor[] {
    const point = vector(center, "a center");
    return this.#c.list(layouts.neighbor, "shoal_query_ball", point, radius, species);
  }

  /** The `k` nearest agents, or all if there are fewer, nearest first. */
  queryNearest(point: Point, k: number, species?: string): types.Neighbor[] {
    const { heap } = this.#c;
    const most = Math.min(wholeNumber(k, "k"), this.count);
    return heap.scope(() => {
      const out = heap.allocate(most * layouts.neighbor.size);
      const at = vector(point, "a point");
      const count = this.#c.get(uint32, "shoal_query_nearest", at, most, species, out);
      return heap.structs(layouts.neighbor, out, count);
    });
  }

  /** The first thing on a ray, if any. */
  raycast(from: Point, direction: Point, options: RaycastOptions = {}): types.Hit | undefined {
    const { distance = Infinity, only, species } = options;
    const { agent, obstacle } = layouts.HIT_KINDS;
    const ray = [vector(from, "an origin"), vector(direction, "a direction"), distance];
    const kinds = only ? layouts.HIT_KINDS[only] : agent + obstacle;
    const { kind, ...hit } = this.#c.get(layouts.hit, "shoal_raycast", ...ray, kinds, species);
    return kind === "nothing" ? undefined : { kind, ...hit };
  }

  // Events

  /** Records these kinds of event from now on. At first it records none. */
  recordEvents(kinds: types.EventKind[] = layouts.EVENT_KINDS): void {
    const unknown = kinds.find((kind) => !layouts.EVENT_KINDS.includes(kind));
    if (unknown !== undefined) throw new ShoalError(`unknown kind of event "${unknown}"`);
    const bits = kinds.reduce((sum, kind) => sum | (1 << layouts.EVENT_KINDS.indexOf(kind)), 0);
    this.#c.call("shoal_record_events", bits);
  }

  /** The events since the last call, oldest first. */
  takeEvents(): types.AgentEvent[] {
    return this.#c.list(layouts.event, "shoal_take_events");
  }

  // Rollback

  /** The scene, the agents and the clock, without the assets. Any platform can restore them. */
  snapshot(): Uint8Array {
    const { heap, pointer } = this.#c;
    return heap.fill(1, (out, size) => heap.copy(Uint8Array, out, size), "shoal_snapshot", pointer);
  }

  /** Restores a snapshot of this or another simulation, and drops the events that were not taken. */
  restore(snapshot: Uint8Array): void {
    this.#c.call("shoal_restore", snapshot, snapshot.byteLength);
  }

  /** An independent simulation in the same state. */
  async copy(): Promise<Simulation> {
    await (await engine()).reserveThreads(this.info.threads);
    const pointer = this.#c.get(uint32, "shoal_copy");
    return new Simulation(new Handle(this.#c.heap, pointer, this.#c.assets.share()));
  }

  // Drawing

  /** What is needed to draw one species, or all. */
  instances(species?: string): types.Instances {
    return readInstances(this.#c.heap, this.#c.pointer, species);
  }

  /** With each of a species' `kinds` listed separately. It copies their models, so keep the result. */
  species(): types.Species[] {
    return Array.from({ length: this.info.speciesCount }, (_, index) => {
      const { model, ...species } = this.#c.get(layouts.species, "shoal_get_species", index);
      const levels = model.filter((mesh) => mesh.indexCount > 0);
      return { ...species, model: levels.map((mesh) => readMesh(this.#c.heap, mesh)) };
    });
  }

  /** Where they are now. A mesh that has not changed is the same object as in the last call. */
  obstacles(): types.Obstacle[] {
    const earlier = this.#obstacleMeshes;
    const meshes = new Map<number, types.Mesh>();
    this.#obstacleMeshes = meshes;
    return this.#c.list(layouts.obstacle, "shoal_get_obstacles").map((obstacle) => {
      const { key } = obstacle.mesh;
      const mesh = meshes.get(key) ?? earlier.get(key) ?? readMesh(this.#c.heap, obstacle.mesh);
      meshes.set(key, mesh);
      return { ...obstacle, mesh };
    });
  }

  /** The scene's camera, for an image of this width over height. Call it once for each frame. */
  camera(aspect: number): types.Camera {
    return this.#c.get(layouts.camera, "shoal_get_camera", aspect);
  }

  look(): types.Look {
    return this.#c.get(layouts.look, "shoal_get_look");
  }
}
