// The Rules tab: a group of controls for each table of the scene.

import type { SceneDescription, SectionSchema, TableDescription } from "../../module/shoal.js";
import { type Key, keysOf } from "../keys.js";
import { type Control, type ControlContext, controlKindOf, FACTORIES } from "./controls.js";
import { element, icon } from "./dom.js";

/** The others concern files and measurements, which the page has none of. */
const SECTIONS = [
  "behavior",
  "species",
  "emitter",
  "attribute",
  "target",
  "obstacle",
  "world",
  "time",
  "camera",
  "look",
];
const OPEN_AT_FIRST = 2;

type Actions = Pick<ControlContext, "change" | "set" | "colorOf">;

const kindsOf = (keys: Key[]) =>
  keys.map((key) => {
    const kind = controlKindOf(key);
    return [
      key.name,
      kind,
      kind === "matrix" && (key.value as number[][]).map((row) => row.length),
    ];
  });

/** A `<details>` whose content is made when it is first opened. */
function lazily(className: string, title: (Node | string)[], fill: () => Node[]) {
  const content = element("div");
  const details = element(
    "details",
    { className },
    element("summary", {}, ...title, icon("down")),
    content,
  );
  const build = () => {
    if (details.open && !content.hasChildNodes()) content.append(...fill());
  };
  details.addEventListener("toggle", build);
  return { details, build };
}

class Group {
  readonly details: HTMLDetailsElement;
  readonly #controls = new Map<string, Control>();
  #keys: Key[];

  constructor(
    table: TableDescription,
    keys: Key[],
    isOpen: boolean,
    private readonly context: ControlContext,
    /** A group is made anew when this changes. */
    readonly layout: string,
  ) {
    this.#keys = keys;
    const label = table.kind && table.kind !== table.name ? table.kind : table.section;
    const title = [table.name || table.section, element("small", {}, table.name ? label : "")];
    const { details, build } = lazily("table", title, () => this.#rows());
    this.details = Object.assign(details, { open: isOpen });
    details.dataset.path = table.path;
    build();
  }

  show(keys: Key[]): void {
    this.#keys = keys;
    for (const { name, value } of keys)
      if (value !== undefined) this.#controls.get(name)?.show(value);
  }

  #rows(): Node[] {
    const isLarge = (key: Key) => controlKindOf(key) === "code" || key.name === "matrix";
    const isMain = (key: Key) =>
      key.isSet || isLarge(key) || (key.isOfKind && key.keyframes && !key.name.includes("."));
    const keys = this.#keys.toSorted((a, b) => +isLarge(b) - +isLarge(a));
    const main = keys.some(isMain) ? keys.filter(isMain) : keys;
    const rest = keys.filter((key) => !main.includes(key));
    const rowsOf = (some: Key[]) => some.flatMap(({ name }) => this.#row(name));
    return [
      ...rowsOf(main),
      ...(rest.length > 0 ? [lazily("more", ["More"], () => rowsOf(rest)).details] : []),
    ];
  }

  #row(name: string): Node[] {
    const key = this.#keys.find((other) => other.name === name);
    const kind = key && controlKindOf(key);
    if (!key || !kind || key.value === undefined) return [];
    const control = FACTORIES[kind](key, this.context);
    control.show(key.value);
    this.#controls.set(name, control);
    const words = name.startsWith("parameters.")
      ? name.slice("parameters.".length)
      : name.replace(/[._]/g, " ");
    const label = element(
      "span",
      { title: key.help.replaceAll("`", "") },
      words,
      element("small", {}, key.unit),
    );
    return [element("div", { className: "control" }, label, ...control.inputs)];
  }
}

export class Rules {
  #groups = new Map<string, Group>();

  constructor(
    private readonly container: HTMLElement,
    private readonly actions: Actions,
  ) {}

  clear(): void {
    this.#groups.clear();
    this.container.replaceChildren();
  }

  /** Keeps the controls that are still right, since one of them may be in the user's hand. */
  show(scene: SceneDescription, schema: SectionSchema[]): void {
    const earlier = this.#groups;
    const tables = SECTIONS.flatMap((name) =>
      scene.tables.filter(({ section }) => section === name),
    );
    // Custom code is what such a scene is about.
    tables.sort((a, b) => +(b.kind === "custom") - +(a.kind === "custom"));
    this.#groups = new Map();
    for (const table of tables) {
      const keys = keysOf(table, schema).filter(
        (key) => controlKindOf(key) && key.name !== "type" && key.name !== "shape",
      );
      if (keys.length === 0) continue;
      const actors = speciesOf(table.values.species, scene) ?? scene.species;
      const neighbors = speciesOf(table.values.with, scene) ?? actors;
      const layout = JSON.stringify([table.kind, kindsOf(keys), actors, neighbors]);
      let group = earlier.get(table.path);
      if (group?.layout !== layout) {
        const isOpen =
          group?.details.open ?? (earlier.size === 0 && this.#groups.size < OPEN_AT_FIRST);
        group = new Group(table, keys, isOpen, { ...this.actions, actors, neighbors }, layout);
      }
      group.show(keys);
      this.#groups.set(table.path, group);
    }
    const wanted = [...this.#groups.values()].map(({ details }) => details);
    for (const child of [...this.container.children])
      if (!wanted.includes(child as HTMLDetailsElement)) child.remove();
    for (const [k, details] of wanted.entries()) {
      const current = this.container.children[k] ?? null;
      if (current !== details) this.container.insertBefore(details, current);
    }
  }
}

/** The species that a list of names stands for. One with `kinds` stands for all of them. */
function speciesOf(names: unknown, scene: SceneDescription): string[] | undefined {
  if (names === undefined) return undefined;
  return [names].flat().flatMap((name) => {
    const table = scene.tables.find((other) => other.section === "species" && other.name === name);
    const kinds = Number(table?.values.kinds ?? 0);
    return kinds > 0 ? Array.from({ length: kinds }, (_, k) => `${name}${k + 1}`) : [String(name)];
  });
}
