// The open scene: its edits, in order, and their undoing.

import type { Value } from "../module/shoal.js";
import { type Client, SessionLost } from "./client.js";
import type { RunningScene } from "./protocol.js";

const MAX_UNDO = 200;
/** Edits of the same thing that are closer than this are undone together. */
const MERGE_MS = 1000;

export class SceneDocument {
  /** The last text that ran, or the one that was opened if none has. */
  text = "";
  #isRunning = false;
  #undo: string[] = [];
  #lastEdit = { what: "", time: 0 };
  /** A slider gives values faster than they apply, so only the latest of each key waits. */
  readonly #waiting = new Map<string, Value>();
  #sending?: Promise<void>;

  constructor(
    private readonly client: Client,
    private readonly onChange: (scene: RunningScene) => void,
  ) {}

  get canUndo(): boolean {
    return this.#undo.length > 0;
  }

  /** A text that fails is kept too, for the user to mend. */
  async open(text: string): Promise<RunningScene> {
    this.#waiting.clear();
    this.#undo = [];
    this.text = text;
    return this.restart();
  }

  async restart(): Promise<RunningScene> {
    this.#isRunning = false;
    const scene = await this.client.call("open", this.text);
    this.#isRunning = true;
    return scene;
  }

  /** After the worker is lost, the next edit starts the scene again. */
  lose(): void {
    this.#isRunning = false;
  }

  edit(text: string): Promise<void> {
    return this.#apply("text", this.client.call(this.#isRunning ? "edit" : "open", text));
  }

  roll(): Promise<void> {
    return this.#apply("", this.client.call("roll", this.text));
  }

  async undo(): Promise<void> {
    const text = this.#undo.pop();
    if (text === undefined) return;
    this.text = text;
    this.#lastEdit.what = "";
    await this.edit(text);
  }

  set(path: string, value: Value): Promise<void> {
    this.#waiting.set(path, value);
    this.#sending ??= this.#sendWaiting().finally(() => {
      this.#sending = undefined;
      this.#waiting.clear();
    });
    return this.#sending;
  }

  /** Whether more values wait, so that the controls are ahead of the scene. */
  get isBehind(): boolean {
    return this.#waiting.size > 0;
  }

  async settle(): Promise<void> {
    await this.#sending?.catch(() => undefined);
  }

  async #sendWaiting(): Promise<void> {
    while (this.#waiting.size > 0) {
      const changes = [...this.#waiting];
      this.#waiting.clear();
      await this.#apply(changes[0]?.[0] ?? "", this.client.call("set", this.text, changes));
    }
  }

  async #apply(what: string, call: Promise<RunningScene>): Promise<void> {
    const scene = await call.catch((error: unknown) => {
      if (error instanceof SessionLost) this.lose();
      throw error;
    });
    if (scene.text !== this.text) {
      const time = performance.now();
      const merges =
        what !== "" && what === this.#lastEdit.what && time - this.#lastEdit.time < MERGE_MS;
      if (!merges) this.#undo = [...this.#undo.slice(1 - MAX_UNDO), this.text];
      this.#lastEdit = { what, time };
    }
    this.text = scene.text;
    this.#isRunning = true;
    this.onChange(scene);
  }
}
