// What this module uses of the runtime that Emscripten generates.

type PoolWorker = Partial<Pick<Worker, "addEventListener">> & { unref?: () => void };

export interface Runtime {
  [exported: `_${string}`]: (...values: (number | bigint)[]) => number | bigint;
  PThread: {
    unusedWorkers: PoolWorker[];
    allocateUnusedWorker(): void;
    loadWasmModuleToWorker(worker: PoolWorker): Promise<unknown>;
  };
}

export default function createRuntime(settings: {
  wasmMemory: WebAssembly.Memory;
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): void;
}): Promise<Runtime>;
