// Joins a table of the scene's description with the schema.

import type { KeySchema, SectionSchema, TableDescription, Value } from "../module/shoal.js";

export interface Key extends KeySchema {
  path: string;
  value?: Value;
  isSet: boolean;
  /** Whether it belongs to the table's type or shape, and not to all tables of the section. */
  isOfKind: boolean;
}

/** In the schema's order, with each key that the user names in the place of its pattern. */
export function keysOf(table: TableDescription, schema: SectionSchema[]): Key[] {
  const section = schema.find(({ name }) => name === table.section);
  const own = section?.kinds.find(({ name }) => name === table.kind)?.keys ?? [];
  const namesOf = ({ name }: KeySchema) =>
    name.endsWith(".NAME") ? table.set.filter((set) => set.startsWith(name.slice(0, -4))) : [name];
  return [...own, ...(section?.keys ?? [])].flatMap((key) =>
    namesOf(key).map((name) => ({
      ...key,
      name,
      path: `${table.path}.${name}`,
      value: table.values[name],
      isSet: table.set.includes(name),
      isOfKind: own.includes(key),
    })),
  );
}

export function isMatrix(value: Value | undefined): value is number[][] {
  const isRow = (row: Value) => Array.isArray(row) && row.every((x) => typeof x === "number");
  return Array.isArray(value) && value.length > 0 && value.every(isRow);
}
