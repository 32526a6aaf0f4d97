// Owns a `shoal_simulation`, and frees it if its owner is collected without `dispose`.

import type { AssetStore } from "./assets.js";
import { type Argument, type Heap, ShoalError } from "./heap.js";
import type { Struct } from "./struct.js";

const abandoned = new FinalizationRegistry<() => void>((destroy) => destroy());

function destroyer(heap: Heap, pointer: number, assets: AssetStore): () => void {
  return () => {
    heap.raw("shoal_destroy", pointer);
    assets.release();
  };
}

export class Handle {
  #pointer: number;

  constructor(
    readonly heap: Heap,
    pointer: number,
    readonly assets: AssetStore,
  ) {
    this.#pointer = pointer;
    abandoned.register(this, destroyer(heap, pointer, assets), this);
  }

  get pointer(): number {
    if (this.#pointer === 0) throw new ShoalError("the simulation has been disposed of");
    return this.#pointer;
  }

  call(name: string, ...values: Argument[]): void {
    this.heap.call(name, this.pointer, ...values);
  }

  get<T>(type: Struct<T>, name: string, ...values: Argument[]): T {
    return this.heap.get(type, name, this.pointer, ...values);
  }

  list<T>(type: Struct<T>, name: string, ...values: Argument[]): T[] {
    return this.heap.list(type, name, this.pointer, ...values);
  }

  dispose(): void {
    if (abandoned.unregister(this)) destroyer(this.heap, this.#pointer, this.assets)();
    this.#pointer = 0;
  }
}
