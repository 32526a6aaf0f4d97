// Loads the WebAssembly build of the C API, once for each page or worker.

import { Heap } from "./heap.js";
import createRuntime, { type Runtime } from "./shoal-engine.js";

export type WasmFile = "shoal.wasm" | "shoal-unfused.wasm";

export interface LoadOptions {
  /** Supplies a file that is not beside `shoal.js`. Only one of the two is asked for. */
  wasm?: (file: WasmFile) => Promise<Response | BufferSource>;
}

export interface EngineInfo {
  /** Such as "0.2.0". */
  version: string;
  /** Whether runs are bit-identical to native ones, which takes a fused multiply-add. */
  isExact: boolean;
  /** The default number of threads. It is 1 unless the page is cross-origin isolated. */
  threads: number;
}

export interface Engine {
  info: EngineInfo;
  heap: Heap;
  /** Starts workers for one more simulation. Returns how many threads it can have. */
  reserveThreads(wanted: number): Promise<number>;
}

const PAGES_PER_MIB = 16;
const INITIAL_MIB = 32;
/** More gain little in a browser, and each takes a worker. */
const MAX_DEFAULT_THREADS = 8;
const isNode = "process" in globalThis && !("location" in globalThis);

/** A module whose `f(a, b, c)` gives the first lane of `f32x4.relaxed_madd`. */
// biome-ignore format: one section on each line
const MULTIPLY_ADD = new Uint8Array([
  0, 97, 115, 109, 1, 0, 0, 0,
  1, 8, 1, 96, 3, 125, 125, 125, 1, 125,
  3, 2, 1, 0,
  7, 5, 1, 1, 102, 0, 0,
  10, 22, 1, 20, 0, 32, 0, 253, 19, 32, 1, 253, 19, 32, 2, 253, 19, 253, 133, 2, 253, 31, 0, 11,
]);

/** False without relaxed SIMD, and on a processor where it rounds the product. */
function fusesMultiplyAdd(): boolean {
  if (!WebAssembly.validate(MULTIPLY_ADD)) return false;
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(MULTIPLY_ADD));
  const multiplyAdd = exports.f as (a: number, b: number, c: number) => number;
  return multiplyAdd(1 + 2 ** -13, 1 - 2 ** -13, -1) === -(2 ** -26);
}

async function fetchBeside(file: WasmFile): Promise<Response | BufferSource> {
  // Bundlers find the files by these literal names.
  const url =
    file === "shoal.wasm"
      ? new URL("shoal.wasm", import.meta.url)
      : new URL("shoal-unfused.wasm", import.meta.url);
  if (!isNode) return fetch(url);
  const fileSystem = "node:fs/promises";
  return (await import(/* webpackIgnore: true */ /* @vite-ignore */ fileSystem)).readFile(url);
}

async function compile(source: Response | BufferSource): Promise<WebAssembly.Module> {
  if (!(source instanceof Response)) return WebAssembly.compile(source);
  if (!source.ok) throw new Error(`cannot load ${source.url}: status ${source.status}`);
  return source.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(source)
    : WebAssembly.compile(await source.arrayBuffer());
}

/** Shared memory reserves its maximum at once, which a phone may refuse. */
function createMemory(maxMib = 2048): WebAssembly.Memory {
  try {
    const initial = INITIAL_MIB * PAGES_PER_MIB;
    return new WebAssembly.Memory({ initial, maximum: maxMib * PAGES_PER_MIB, shared: true });
  } catch (error) {
    if (maxMib <= 4 * INITIAL_MIB) throw error;
    return createMemory(maxMib / 2);
  }
}

/** A thread cannot start while its creator waits for it, so its worker must be running already. */
async function startWorkers({ PThread: pool }: Runtime, count: number): Promise<void> {
  const first = pool.unusedWorkers.length;
  while (pool.unusedWorkers.length < count) pool.allocateUnusedWorker();
  const workers = pool.unusedWorkers.splice(first);
  await Promise.all(
    workers.map(async (worker) => {
      await new Promise((resolve, reject) => {
        pool.loadWasmModuleToWorker(worker).then(resolve);
        worker.addEventListener?.("error", () => reject(new Error("cannot start a thread")));
      });
      worker.unref?.(); // or Node would never exit
    }),
  );
  pool.unusedWorkers.push(...workers);
}

async function start({ wasm = fetchBeside }: LoadOptions): Promise<Engine> {
  const isExact = fusesMultiplyAdd();
  const module = await compile(await wasm(isExact ? "shoal.wasm" : "shoal-unfused.wasm"));
  const wasmMemory = createMemory();
  const runtime = await new Promise<Runtime>((resolve, reject) => {
    createRuntime({
      wasmMemory,
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(module, imports).then((made) => receive(made, module), reject);
      },
    }).then(resolve, reject);
  });

  // The same build serves without isolation: it can have shared memory, but cannot pass it on.
  const hasThreads = isNode || globalThis.crossOriginIsolated === true;
  const cores = globalThis.navigator?.hardwareConcurrency ?? 1;
  const heap = new Heap(runtime, wasmMemory);
  return {
    heap,
    info: {
      version: heap.text(heap.raw("shoal_version")),
      isExact,
      threads: hasThreads ? Math.min(cores, MAX_DEFAULT_THREADS) : 1,
    },
    async reserveThreads(wanted) {
      if (!hasThreads) return 1;
      await startWorkers(runtime, wanted - 1);
      return wanted;
    },
  };
}

let loading: Promise<Engine> | undefined;

export function engine(options: LoadOptions = {}): Promise<Engine> {
  loading ??= start(options).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** Loads the engine. Everything else does so by itself, so call this only for its options or result. */
export async function load(options?: LoadOptions): Promise<EngineInfo> {
  return (await engine(options)).info;
}
