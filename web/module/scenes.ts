// A scene is TOML text. These serve editors, as docs/reference/editor-data.md describes.

import { engine } from "./engine.js";
import { type Argument, wholeNumber } from "./heap.js";
import { text } from "./struct.js";

/** A value of a key, such as `0.5`, `"wrap"`, `[1, 0, 0]` or `{ keys: [[0, 1], [2, 5]] }`. */
export type Value = boolean | number | string | readonly Value[] | { [key: string]: Value };

export interface KeySchema {
  name: string;
  accepts: string[];
  choices?: string[];
  default?: Value;
  default_text?: string;
  min?: number;
  max?: number;
  unit: string;
  help: string;
  keyframes: boolean;
}

export interface SectionSchema {
  name: string;
  repeated: boolean;
  kind_key: string;
  keys: KeySchema[];
  kinds: { name: string; summary: string; keys: KeySchema[] }[];
}

export interface TableDescription {
  section: string;
  name: string;
  kind: string;
  /** What the paths of its keys start with. */
  path: string;
  /** The keys that the scene gives. */
  set: string[];
  /** Those, and the plain defaults. */
  values: Record<string, Value>;
}

export interface SceneDescription {
  agents: number;
  peak_agents: number;
  step: number;
  warmup_steps: number;
  species: string[];
  warnings: string[];
  tables: TableDescription[];
}

export interface BuiltinScene {
  name: string;
  summary: string;
  theme: string;
  toml: string;
}

/** A value as it is written in a scene. */
export function toToml(value: Value): string {
  if (typeof value === "number") return String(value).replace("Infinity", "inf").toLowerCase();
  if (typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(toToml).join(", ")}]`;
  const keyOf = (key: string) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key));
  const pairs = Object.entries(value).map(([key, item]) => `${keyOf(key)} = ${toToml(item)}`);
  return `{ ${pairs.join(", ")} }`;
}

async function textOf(name: string, ...values: Argument[]): Promise<string> {
  return (await engine()).heap.get(text, name, ...values);
}

/** Every table, type and key that a scene can have. */
export async function schema(): Promise<SectionSchema[]> {
  return JSON.parse(await textOf("shoal_schema")).sections;
}

export async function builtinScenes(): Promise<BuiltinScene[]> {
  return JSON.parse(await textOf("shoal_builtin_scenes")).scenes;
}

/** Checks a scene without creating any agent. */
export async function describeScene(toml: string): Promise<SceneDescription> {
  return JSON.parse(await textOf("shoal_scene_describe", toml));
}

/** The text with one key changed, such as "behavior.flock.cohesion", and its comments kept. */
export async function setSceneKey(toml: string, path: string, value: Value): Promise<string> {
  return textOf("shoal_scene_set", toml, path, toToml(value));
}

/** The text with the counts scaled to this total, and the world scaled to keep their density. */
export async function scaleScene(toml: string, agents: number): Promise<string> {
  return textOf("shoal_scene_scale", toml, BigInt(wholeNumber(agents, "agents")));
}
