import type { SceneDescription, SectionSchema, Value } from "../../module/shoal.js";
import { keysOf } from "../keys.js";
import { clamp } from "../vectors.js";

/** A weight is multiplied or divided by up to this. */
const SPREAD = 2.2;

/**
 * Changes that give new rules: a random matrix for Particle Life, and otherwise new weights and
 * parameters near those of `original`. Lengths stay as they are, since they set the cost of a step.
 */
export function rollDice(
  scene: SceneDescription,
  original: SceneDescription,
  schema: SectionSchema[],
): [string, Value][] {
  const behaviors = scene.tables.filter(({ section }) => section === "behavior");
  const life = behaviors.find(({ kind }) => kind === "life");
  if (life) {
    return [
      [`${life.path}.matrix`, "random"],
      [`${life.path}.matrix_seed`, Math.floor(Math.random() * 1e6)],
    ];
  }
  const changes = behaviors.flatMap((table) => {
    const before = original.tables.find(({ path }) => path === table.path)?.values ?? {};
    return keysOf(table, schema).flatMap((key): [string, Value][] => {
      const value = before[key.name] ?? key.value;
      const isWeight = key.isOfKind && key.keyframes && !["m", "s", "degrees"].includes(key.unit);
      if (!isWeight || typeof key.value !== "number" || typeof value !== "number" || !value)
        return [];
      const varied = Number((value * SPREAD ** (2 * Math.random() - 1)).toPrecision(2));
      return [[key.path, clamp(varied, key.min ?? -Infinity, key.max ?? Infinity)]];
    });
  });
  if (changes.length === 0) throw new Error("This scene has no weights for the dice to change.");
  return changes;
}
