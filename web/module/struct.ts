// Describes C types, with the sizes and alignments of wasm32.

export interface Struct<T> {
  size: number;
  alignment: number;
  read(view: DataView, at: number, memory: { text(pointer: number): string }): T;
  write(view: DataView, at: number, value: T): void;
}

export type ValueOf<S> = S extends Struct<infer T> ? T : never;
export type Vec3 = [number, number, number];

function scalar(name: "Int32" | "Uint32" | "Float32" | "Float64", size = 4): Struct<number> {
  const [get, set] = [`get${name}`, `set${name}`] as const;
  return {
    size,
    alignment: size,
    read: (view, at) => view[get](at, true),
    write: (view, at, value) => view[set](at, value, true),
  };
}

/** A type that C only hands out. */
function output<T>(size: number, read: Struct<T>["read"]): Struct<T> {
  return {
    size,
    alignment: size,
    read,
    write() {
      throw new TypeError("this type cannot be passed to C");
    },
  };
}

export const int32 = scalar("Int32");
/** Also `size_t` and pointers. */
export const uint32 = scalar("Uint32");
export const float = scalar("Float32");
export const double = scalar("Float64", 8);
export const int64 = output(8, (view, at) => Number(view.getBigInt64(at, true)));
export const flag = output(4, (view, at) => view.getInt32(at, true) !== 0);
export const text = output(4, (view, at, memory) => memory.text(view.getUint32(at, true)));

/** An `int32_t` that stands for one of these names. */
export function enumeration<T extends string>(names: Record<number, T>): Struct<T> {
  return output(4, (view, at) => names[view.getInt32(at, true)] as T);
}

export function array<T>(item: Struct<T>, length: number): Struct<T[]> {
  return {
    size: item.size * length,
    alignment: item.alignment,
    read: (view, at, memory) =>
      Array.from({ length }, (_, k) => item.read(view, at + k * item.size, memory)),
    write(view, at, values) {
      for (const [k, value] of values.entries()) item.write(view, at + k * item.size, value);
    },
  };
}

export const float3 = array(float, 3) as Struct<Vec3>;
export const double3 = array(double, 3) as Struct<Vec3>;

export function struct<T>(fields: { [K in keyof T]: Struct<T[K]> }): Struct<T> {
  const aligned = (offset: number, alignment: number) => Math.ceil(offset / alignment) * alignment;
  let end = 0;
  const members = (Object.keys(fields) as (keyof T)[]).map((name) => {
    const type = fields[name];
    const offset = aligned(end, type.alignment);
    end = offset + type.size;
    return { name, type, offset };
  });
  const alignment = Math.max(...members.map(({ type }) => type.alignment));
  return {
    size: aligned(end, alignment),
    alignment,
    read(view, at, memory) {
      const value = {} as T;
      for (const { name, type, offset } of members)
        value[name] = type.read(view, at + offset, memory);
      return value;
    },
    write(view, at, value) {
      for (const { name, type, offset } of members) {
        if (value[name] !== undefined) type.write(view, at + offset, value[name]);
      }
    },
  };
}
