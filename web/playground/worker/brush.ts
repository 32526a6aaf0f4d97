// The brush acts on the run, and leaves the scene's text as it is.

import {
  type SceneDescription,
  ShoalError,
  type Simulation,
  type Vec3,
} from "../../module/shoal.js";
import { LIMITS } from "../limits.js";
import type { Cursor, Tool } from "../protocol.js";
import { cross, scaled, sum } from "../vectors.js";

/** Of the target and the behavior that attract or repel. */
const NAME = "playground-brush";
/** A scene's own target of this name follows the pointer, as it does in the viewer. */
const HAND = "hand";

export class Brush {
  #steering?: Tool;

  constructor(private readonly simulation: Simulation) {}

  apply(cursor: Cursor | undefined, scene: SceneDescription, seconds: number): void {
    if (cursor?.tool !== this.#steering) this.lift();
    if (!cursor) return;
    const position = sum(cursor.position, this.simulation.info.origin);
    if (scene.tables.some(({ section, name }) => section === "target" && name === HAND)) {
      this.simulation.moveTarget(HAND, position);
    }
    const placed = { ...cursor, position };
    if (cursor.tool === "erase") this.#erase(placed);
    else if (cursor.tool === "add") this.#add(placed, scene, seconds || 1 / 60);
    else if (cursor.tool !== "look") this.#steer(placed, scene);
  }

  lift(): void {
    if (!this.#steering) return;
    this.#steering = undefined;
    this.simulation.removeTable("behavior", NAME);
    this.simulation.removeTable("target", NAME);
  }

  #steer({ tool, position, radius }: Cursor, scene: SceneDescription): void {
    const { simulation } = this;
    if (!this.#steering) {
      // Rates are per second of playback, so that the brush feels the same in every scene.
      const { speed, step } = simulation.info;
      const species = scene.tables.filter(({ section }) => section === "species");
      const drag = Math.max(
        0,
        ...species.flatMap(({ values }) => values.drag).map((d) => Number(d) || 0),
      );
      simulation.addTable("target", { name: NAME, position });
      simulation.addTable("behavior", {
        type: tool === "attract" ? "seek" : "flee",
        name: NAME,
        target: NAME,
        radius,
        speed: (1.5 * radius) / speed,
        max_steer: 1e9,
        weight: Math.min(setsVelocity(scene) ? Infinity : drag + 6 / speed, 1 / step),
      });
      this.#steering = tool;
    }
    simulation.moveTarget(NAME, position);
  }

  /** New agents take the species of one chosen at random, which keeps the mix. */
  #add({ position, radius }: Cursor, scene: SceneDescription, seconds: number): void {
    const { simulation } = this;
    const { agents, dimensions } = simulation.info;
    const wanted = Math.floor(Math.max(scene.agents / 8, 30) * seconds + Math.random());
    const species = simulation.read("species");
    const positions = new Map<number, number[]>();
    for (let k = 0; k < Math.min(wanted, LIMITS.agents - agents); ++k) {
      const index = species[Math.floor(Math.random() * agents)] ?? 0;
      const list = positions.get(index) ?? [];
      list.push(...sum(position, scaled(radius / 2, inUnitBall(dimensions))));
      positions.set(index, list);
    }
    for (const [index, list] of positions) {
      try {
        simulation.spawnAt(scene.species[index] ?? "", list);
      } catch (error) {
        // Nothing is added inside a solid or outside the walls.
        if (!(error instanceof ShoalError && error.status === "bad input")) throw error;
      }
    }
  }

  /** At any depth. */
  #erase({ position, radius, direction }: Cursor): void {
    const { ids, positions } = this.simulation;
    const isCovered = (_: number, k: number) => {
      const offset = position.map((x, axis) => (positions[3 * k + axis] ?? 0) - x) as Vec3;
      return Math.hypot(...cross(offset, direction)) < radius;
    };
    this.simulation.remove(ids.filter(isCovered));
  }
}

/** If so, a push does not build up from step to step, and must act within one. */
function setsVelocity(scene: SceneDescription): boolean {
  return scene.tables.some(
    ({ kind, values }) => kind === "vicsek" || /^velocity *=/m.test(String(values.code ?? "")),
  );
}

function inUnitBall(dimensions: number): Vec3 {
  const point = [0, 1, 2].map((axis) => (axis < dimensions ? 2 * Math.random() - 1 : 0)) as Vec3;
  return Math.hypot(...point) <= 1 ? point : inUnitBall(dimensions);
}
