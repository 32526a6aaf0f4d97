// Calls the session in its worker, and replaces the worker if it takes too long or crashes.

import type { WasmFile } from "../module/shoal.js";
import { LIMITS } from "./limits.js";
import type { Catalog, Reply } from "./protocol.js";
import type { Session } from "./worker/session.js";

/** What a page that is a single file holds in place of the site's other files. */
export interface Embedded {
  worker: string;
  wasm: Record<WasmFile, string>;
  /** As after the # of a link. */
  link: string;
}

/** The worker has gone, and its scene with it. */
export class SessionLost extends Error {}

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export class Client {
  #worker?: Worker;
  #pending: Pending[] = [];
  #started?: Promise<Catalog>;
  #isLoading = false;
  #busySince = 0;
  #watchdog = 0;

  constructor(private readonly embedded?: Embedded) {}

  /** Starts a worker, unless there is one. */
  start(): Promise<Catalog> {
    if (this.#started) return this.#started;
    const url = this.embedded ? `data:text/javascript;base64,${this.embedded.worker}` : "worker.js";
    this.#worker = new Worker(url, { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = ({ message }) => this.#stop(`The engine stopped. ${message ?? ""}`);
    this.#isLoading = true;
    this.#started = this.#send("start", [this.embedded?.wasm]) as Promise<Catalog>;
    return this.#started;
  }

  async call<K extends Exclude<keyof Session, "start">>(
    method: K,
    ...values: Parameters<Session[K]>
  ): Promise<Awaited<ReturnType<Session[K]>>> {
    await this.start();
    return (await this.#send(method, values)) as Awaited<ReturnType<Session[K]>>;
  }

  /** Gives up on a slow scene, so that the next need not wait for it. */
  async interrupt(): Promise<void> {
    const since = this.#busySince;
    const isStuck = () => !this.#isLoading && this.#pending.length > 0 && this.#busySince === since;
    while (isStuck() && performance.now() - since < 1500) {
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    if (isStuck()) this.#stop("");
  }

  #send(method: string, values: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (!this.#worker) return reject(new SessionLost(""));
      this.#worker.postMessage([method, values]);
      if (this.#pending.push({ resolve, reject }) === 1) this.#watch();
    });
  }

  #receive(reply: Reply): void {
    if ("error" in reply && (reply.isFatal || this.#isLoading)) {
      this.#stop(`The engine stopped: ${reply.error}`);
      return;
    }
    this.#isLoading = false;
    const pending = this.#pending.shift();
    this.#watch();
    if ("error" in reply) pending?.reject(new Error(reply.error));
    else pending?.resolve(reply.result);
  }

  /** Times the oldest call. A download may take as long as it needs. */
  #watch(): void {
    clearTimeout(this.#watchdog);
    this.#busySince = performance.now();
    if (this.#pending.length === 0 || this.#isLoading) return;
    const message = `This scene was stopped, as it gave no frame in ${LIMITS.seconds} seconds. Try fewer agents or a smaller radius.`;
    this.#watchdog = window.setTimeout(() => this.#stop(message), 1000 * LIMITS.seconds);
  }

  #stop(message: string): void {
    this.#worker?.terminate();
    this.#worker = this.#started = undefined;
    for (const { reject } of this.#pending.splice(0)) reject(new SessionLost(message));
    this.#watch();
  }
}
