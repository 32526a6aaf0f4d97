// Calls the C API, and copies values to and from its memory.

import type { Runtime } from "./shoal-engine.js";
import type { Struct } from "./struct.js";

/** By `shoal_status`. */
const STATUSES = [undefined, "bad input", "short buffer", "failed", "out of memory"] as const;
const SHORT_BUFFER = 2;

/** A call that throws this has changed nothing, unless it is a step that failed. */
export class ShoalError extends Error {
  override readonly name = "ShoalError";

  constructor(
    message: string,
    readonly status: NonNullable<(typeof STATUSES)[number]> = "bad input",
  ) {
    super(message);
  }
}

type Numbers = Float32Array | Float64Array | Uint32Array | Uint8Array;
interface ArrayType<T extends Numbers> {
  new (buffer: ArrayBufferLike, offset: number, length: number): { slice(): T };
  BYTES_PER_ELEMENT: number;
}

/** Text and arrays are passed as pointers to copies, and `undefined` as NULL. */
export type Argument = number | bigint | string | Numbers | undefined;

export class Heap {
  readonly #runtime: Runtime;
  readonly #memory: WebAssembly.Memory;
  readonly #temporaries: number[] = [];

  constructor(runtime: Runtime, memory: WebAssembly.Memory) {
    this.#runtime = runtime;
    this.#memory = memory;
  }

  /** Make a new one after each call, as the memory may have grown. */
  view(): DataView {
    return new DataView(this.#memory.buffer);
  }

  /** Frees all that `body` allocates when it ends. */
  scope<T>(body: () => T): T {
    const first = this.#temporaries.length;
    try {
      return body();
    } finally {
      for (const pointer of this.#temporaries.splice(first)) this.#runtime._free?.(pointer);
    }
  }

  /** Uninitialized memory, until the end of the scope. */
  allocate(bytes: number): number {
    const pointer = bytes < 2 ** 31 ? this.raw("malloc", Math.max(bytes, 1)) : 0;
    if (pointer === 0) throw new ShoalError(`cannot allocate ${bytes} bytes`, "out of memory");
    this.#temporaries.push(pointer);
    return pointer;
  }

  /** A copy, until the end of the scope. */
  pointerTo(value: string | Numbers | undefined): number {
    if (value === undefined) return 0;
    if (typeof value === "string") {
      if (value.includes("\0")) throw new ShoalError("text cannot hold a null character");
      return this.pointerTo(new TextEncoder().encode(`${value}\0`));
    }
    const pointer = this.allocate(value.byteLength);
    const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    new Uint8Array(this.#memory.buffer).set(bytes, pointer);
    return pointer;
  }

  /** An array of structs, until the end of the scope. Fields that are left out are zero. */
  pointerToStructs<T>(type: Struct<T>, values: Partial<T>[]): number {
    const pointer = this.pointerTo(new Uint8Array(type.size * values.length));
    for (const [k, value] of values.entries()) {
      type.write(this.view(), pointer + k * type.size, value as T);
    }
    return pointer;
  }

  copy<T extends Numbers>(type: ArrayType<T>, pointer: number, length: number): T {
    return new type(this.#memory.buffer, pointer, length).slice();
  }

  text(pointer: number): string {
    if (pointer === 0) return "";
    const end = new Uint8Array(this.#memory.buffer).indexOf(0, pointer);
    return new TextDecoder().decode(this.copy(Uint8Array, pointer, end - pointer));
  }

  /** Returns what the function does. */
  raw<T extends number | bigint = number>(name: string, ...values: Argument[]): T {
    const exported = this.#runtime[`_${name}`];
    if (!exported) throw new Error(`the engine has no function ${name}`);
    const plain = (value: Argument) =>
      typeof value === "number" || typeof value === "bigint" ? value : this.pointerTo(value);
    return this.scope(() => exported(...values.map(plain))) as T;
  }

  /** Calls a function that returns a status, and throws unless that is success. */
  call(name: string, ...values: Argument[]): void {
    this.#check(this.raw(name, ...values));
  }

  /** The same, for a function whose last parameter receives a result. */
  get<T>(type: Struct<T>, name: string, ...values: Argument[]): T {
    return this.scope(() => {
      const out = this.allocate(type.size);
      this.call(name, ...values, out);
      return type.read(this.view(), out, this);
    });
  }

  /** For a function that ends in `out, capacity, count`. `read` takes the items from memory. */
  fill<T>(
    itemBytes: number,
    read: (pointer: number, count: number) => T,
    name: string,
    ...values: Argument[]
  ): T {
    return this.scope(() => {
      const counter = this.allocate(4);
      for (let capacity = 64; ; ) {
        const out = this.allocate(capacity * itemBytes);
        const status = this.raw(name, ...values, out, capacity, counter);
        capacity = this.view().getUint32(counter, true);
        if (status === SHORT_BUFFER) continue;
        this.#check(status);
        return read(out, capacity);
      }
    });
  }

  /** The same, for a list of structs. */
  list<T>(type: Struct<T>, name: string, ...values: Argument[]): T[] {
    return this.fill(type.size, (out, count) => this.structs(type, out, count), name, ...values);
  }

  structs<T>(type: Struct<T>, pointer: number, count: number): T[] {
    const view = this.view();
    return Array.from({ length: count }, (_, k) => type.read(view, pointer + k * type.size, this));
  }

  #check(status: number): void {
    if (status !== 0)
      throw new ShoalError(this.text(this.raw("shoal_last_error")), STATUSES[status]);
  }
}

/** WebAssembly would silently turn 1.5, -1 or NaN into some other integer. */
export function wholeNumber(value: number, what: string, max = 2 ** 32 - 1): number {
  if (Number.isInteger(value) && value >= 0 && value <= max) return value;
  throw new ShoalError(`${what} must be a whole number from 0 to ${max}, not ${value}`);
}

export function wholeNumbers(values: ArrayLike<number>, what: string): Uint32Array {
  return Uint32Array.from(values, (value) => wholeNumber(value, what));
}

/** C would read past the end of a short array. */
export function floats(values: ArrayLike<number>, length: number, what: string): Float32Array {
  if (values.length === length) return new Float32Array(values);
  throw new ShoalError(`${what} must have ${length} numbers, not ${values.length}`);
}

/** The number of items in a flat array. */
export function countOf(values: ArrayLike<number>, width: number, what: string): number {
  if (values.length % width === 0) return values.length / width;
  throw new ShoalError(`${what} must have a multiple of ${width} numbers, not ${values.length}`);
}

/** [x, y] or [x, y, z]. */
export function vector(value: ArrayLike<number>, what: string): Float32Array {
  return floats(value.length === 2 ? [...Array.from(value), 0] : value, 3, what);
}
