// The control for one key, chosen by the schema and by the value that the key has.

import type { Value } from "../../module/shoal.js";
import { isMatrix, type Key } from "../keys.js";
import { LIMITS } from "../limits.js";
import { clamp } from "../vectors.js";
import { element } from "./dom.js";
import { Editor } from "./editor.js";
import { MAX_MATRIX_SIZE, matrixControl } from "./matrix.js";

export interface Control {
  inputs: HTMLElement[];
  show(value: Value): void;
}

export interface ControlContext {
  /** Shows any error by itself. */
  change(path: string, value: Value): void;
  /** Rejects with the error. */
  set(path: string, value: Value): Promise<unknown>;
  /** The species of a matrix's rows, and of its columns. */
  actors: string[];
  neighbors: string[];
  colorOf(species: string): string;
}

type Factory = (key: Key, context: ControlContext) => Control;

const rounded = (value: number) => Number(value.toPrecision(4));

/** From 0 to about three times the value, within the key's limits. */
function sliderRange(key: Key, value: number): { min: number; max: number; step: number } {
  const { min: least = -Infinity, max: most = Infinity } = key;
  const typical = Math.abs(value) || Math.abs(Number(key.default)) || 1;
  const decade = 10 ** Math.floor(Math.log10(3 * typical));
  const isBounded = most <= 360 && most - least < 200 * typical;
  const reach = isBounded ? most : Math.ceil((3 * typical) / decade) * decade;
  const step = Math.max(
    10 ** Math.floor(Math.log10(reach / 100)),
    key.accepts.includes("number") ? 0 : 1,
  );
  const max = Math.min(reach, most, Math.max(LIMITS.agents, value));
  const min = Math.max(value < 0 || (isBounded && least > -most - 1) ? -reach : 0, least);
  return { min: rounded(Math.ceil(min / step) * step), max, step: rounded(step) };
}

const slider: Factory = (key, { change }) => {
  const ariaLabel = key.name;
  const range = element("input", { type: "range", ariaLabel });
  const field = element("input", {
    type: "text",
    className: "number",
    ariaLabel: `${ariaLabel}, as a number`,
  });
  let [limits, isHeld] = [{ min: NaN, max: NaN, step: NaN }, false];
  const show = (value: number) => {
    if (!(value >= limits.min - limits.step && value <= limits.max)) {
      limits = sliderRange(key, value);
      Object.assign(range, limits);
    }
    range.valueAsNumber = value;
    if (document.activeElement !== field)
      field.value = String(Number.isInteger(value) ? value : rounded(value));
    const filled = clamp((value - limits.min) / (limits.max - limits.min), 0, 1);
    range.style.setProperty("--filled", `${100 * filled}%`);
  };
  range.oninput = () => {
    const value = range.valueAsNumber;
    show(value);
    change(key.path, value);
  };
  range.onpointerdown =
    range.onpointerup =
    range.onpointercancel =
      ({ type }) => {
        isHeld = type === "pointerdown";
      };
  field.onchange = () => {
    const typed = field.value.trim();
    // What is not a number goes as text, for the engine to refuse in its own words.
    change(key.path, typed !== "" && Number.isFinite(Number(typed)) ? Number(typed) : typed);
    field.blur();
  };
  return { inputs: [field, range], show: (value) => isHeld || show(Number(value)) };
};

/** A control that is one input, whose `property` is the value. */
function plain(
  input: HTMLInputElement | HTMLSelectElement,
  property: "value" | "checked",
  key: Key,
  { change }: ControlContext,
): Control {
  input.ariaLabel = key.name;
  input.oninput = () => change(key.path, Reflect.get(input, property));
  return { inputs: [input], show: (value) => Reflect.set(input, property, value) };
}

const toggle: Factory = (key, context) =>
  plain(element("input", { type: "checkbox" }), "checked", key, context);

const color: Factory = (key, context) =>
  plain(element("input", { type: "color" }), "value", key, context);

const choice: Factory = (key, context) => {
  const options = (key.choices ?? []).map((name) => element("option", {}, name));
  return plain(element("select", {}, ...options), "value", key, context);
};

const code: Factory = (key, { set }) => {
  let ending = "";
  const editor = new Editor(key.name, (text) => set(key.path, text + ending), false);
  return {
    inputs: [editor.element],
    show(value) {
      ending = String(value).endsWith("\n") ? "\n" : "";
      editor.follow(String(value).replace(/\n$/, ""));
    },
  };
};

/** A range or a vector. */
const numbers: Factory = (key, { change }) => {
  const field = element("input", { type: "text", ariaLabel: key.name });
  field.onchange = () => {
    const typed = field.value
      .split(/[\s,[\]]+/)
      .filter(Boolean)
      .map(Number);
    change(key.path, typed.length === 1 ? (typed[0] ?? NaN) : typed);
    field.blur();
  };
  return {
    inputs: [field],
    show(value) {
      if (document.activeElement !== field) field.value = (value as number[]).join(", ");
    },
  };
};

const matrix: Factory = (key, context) => matrixControl(key, key.value as number[][], context);

export const FACTORIES = { slider, toggle, color, choice, code, numbers, matrix };

/** Keyframes, names and files have none, and are edited in the scene's text. */
export function controlKindOf({
  value,
  accepts,
  choices,
}: Key): keyof typeof FACTORIES | undefined {
  if (typeof value === "number") return "slider";
  if (typeof value === "boolean") return "toggle";
  if (typeof value === "string") {
    if (accepts.includes("code")) return "code";
    if (choices?.includes(value)) return "choice";
    return accepts.includes("color") && /^#[\da-f]{6}$/i.test(value) ? "color" : undefined;
  }
  if (isMatrix(value)) {
    const fits = Math.max(value.length, value[0]?.length ?? 0) <= MAX_MATRIX_SIZE;
    return accepts.includes("matrix") && fits ? "matrix" : undefined;
  }
  return Array.isArray(value) && value.length <= 4 && value.every(Number.isFinite)
    ? "numbers"
    : undefined;
}
