// Joins the scene, the picture and the controls.

import { Client, type Embedded, SessionLost } from "./client.js";
import { SceneDocument } from "./document.js";
import { checkLimit, LIMITS } from "./limits.js";
import { decodeLink, encodeLink, safeName } from "./link.js";
import { Player } from "./player.js";
import type { Catalog, Frame, RunningScene } from "./protocol.js";
import { setUpChrome, showPanel, showPaused, showStatus, showTab } from "./ui/chrome.js";
import { byId, element, formatCount, messageOf, onClick } from "./ui/dom.js";
import { Editor, splitMessage } from "./ui/editor.js";
import { Gallery } from "./ui/gallery.js";
import { Gestures } from "./ui/gestures.js";
import { dismiss, notify } from "./ui/notices.js";
import { Rules } from "./ui/rules.js";
import { setUpSharing } from "./ui/sharing.js";
import { clamp } from "./vectors.js";

const FIRST_SCENE = "birds";
/** Safari allows only so many changes of the address. */
const ADDRESS_DELAY_MS = 400;

/** The most agents that a built-in scene starts with. A link's scene is never scaled. */
function agentBudget(threads: number): number {
  return matchMedia("(pointer: coarse)").matches ? 10_000 : clamp(5000 * threads, 12_000, 20_001);
}

export class App {
  readonly #client: Client;
  readonly #document: SceneDocument;
  readonly #player: Player;
  readonly #rules: Rules;
  readonly #editor: Editor;
  #catalog?: Catalog;
  #scene?: RunningScene;
  #name = "scene";
  #colors = "";
  /** Counts what the user has opened, so that only the last of several is shown. */
  #openings = 0;
  #addressTimer = 0;

  constructor(private readonly embedded?: Embedded) {
    this.#client = new Client(embedded);
    this.#document = new SceneDocument(this.#client, (scene) => this.#showEdit(scene));
    this.#player = new Player(byId<HTMLCanvasElement>("canvas"), this.#client, {
      onFrame: (frame, speed) => this.#showFrame(frame, speed),
      onError: (error) => this.#showError(error),
    });
    this.#editor = new Editor("Scene text", (text) => this.#document.edit(text), true);
    byId("text").append(this.#editor.element);
    this.#rules = new Rules(byId("tables"), {
      set: (path, value) => this.#document.set(path, value),
      change: (path, value) => this.#attempt(this.#document.set(path, value)),
      colorOf: (species) => {
        const color = this.#player.frame?.flocks.find(({ name }) => name === species)?.color;
        return color ? `rgb(${color.map((x) => 255 * x ** (1 / 2.2)).join(" ")})` : "gray";
      },
    });
    this.#setUpButtons();
  }

  async start(): Promise<void> {
    showPanel(!this.embedded && innerWidth >= 960);
    addEventListener("hashchange", () => this.#openLink(location.hash.slice(1)));
    await this.#openLink(this.embedded?.link ?? location.hash.slice(1));
  }

  #setUpButtons(): void {
    const player = this.#player;
    const gestures = new Gestures(player);
    const gallery = new Gallery((file) => this.#openFile(file));
    setUpChrome((index) => gestures.choose(index));
    setUpSharing(player, async () => {
      await this.#editor.flush();
      await this.#document.settle();
      if (!this.#document.text) throw new Error("No scene is open.");
      return { name: this.#name, text: this.#document.text };
    });
    onClick("open-gallery", () => this.#catalog && gallery.show(this.#catalog.scenes, this.#name));
    onClick("dice", () => this.#attempt(this.#document.roll()));
    onClick("undo", () => {
      this.#attempt(this.#document.undo());
      this.#editor.replace(this.#document.text);
    });
    onClick("restart", () => this.#load(() => this.#document.restart()));
    onClick("pause", () => {
      player.isPaused = !player.isPaused;
      player.refresh();
      showPaused(player.isPaused);
    });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
      const [file] = event.dataTransfer?.files ?? [];
      if (!file) return;
      event.preventDefault();
      void this.#openFile(file);
    });
    if (this.embedded) {
      // These need the site.
      for (const id of ["copy-link", "save-page"]) byId(id).hidden = true;
      byId("open-gallery").inert = true;
      byId("open-gallery").lastElementChild?.remove();
    }
  }

  /** Shows the scene that `start` starts, or else why it did not. */
  async #load(start: (catalog: Catalog) => Promise<RunningScene>): Promise<void> {
    const opening = ++this.#openings;
    const isLatest = () => opening === this.#openings;
    clearTimeout(this.#addressTimer);
    dismiss("error");
    byId("loading").hidden = false;
    this.#player.stop();
    try {
      await this.#client.interrupt();
      const catalog = await this.#client.start();
      if (!isLatest()) return;
      if (!this.#catalog && !catalog.engine.isExact) {
        notify(
          "inexact",
          "This browser has no fused multiply-add, so its runs will differ from those elsewhere.",
        );
      }
      this.#catalog = catalog;
      const scene = await start(catalog);
      if (isLatest()) this.#show(scene);
    } catch (error) {
      if (!isLatest()) return;
      this.#showError(error);
      // What was running before a link that could not even be read goes on.
      if (this.#scene?.text === this.#document.text && !(error instanceof SessionLost))
        this.#player.start();
    }
  }

  /** A scene that is refused is left in the editor, with its mistake. */
  async #open(name: string, text: string): Promise<RunningScene> {
    this.#name = name;
    this.#scene = undefined;
    document.title = `${name} · Shoal`;
    byId("scene-name").textContent = name;
    for (const id of ["summary", "warnings", "status"]) byId(id).replaceChildren();
    dismiss("scaled");
    this.#player.view.reset();
    this.#rules.clear();
    this.#editor.replace(text);
    return this.#document.open(text).catch((error: unknown) => {
      if (messageOf(error) && this.#document.text === text) {
        showTab("text");
        this.#editor.showMistake(messageOf(error));
      }
      throw error;
    });
  }

  #openLink(fragment: string): Promise<void> {
    return this.#load(async ({ scenes, engine }) => {
      const { name, text } = await decodeLink(fragment || FIRST_SCENE);
      if (text !== undefined) return this.#open(name, text);
      const builtin = scenes.find((scene) => scene.name === name);
      if (!builtin) throw new Error(`There is no built-in scene called "${name}".`);
      const fitted = await this.#client.call("fit", builtin.toml, agentBudget(engine.threads));
      const scene = await this.#open(name, fitted.text);
      if (scene.text !== builtin.toml) {
        const [from, to] = [fitted.agents, scene.description.agents].map(formatCount);
        const openWhole = async () => location.assign(`#${await encodeLink(name, builtin.toml)}`);
        notify("scaled", `Scaled from ${from} to ${to} agents.`, {
          action: ["Run full size", openWhole],
        });
      }
      return scene;
    });
  }

  #openFile(file: File): Promise<void> {
    return this.#load(async () => {
      checkLimit(file.size, LIMITS.sceneBytes, "bytes");
      const name = safeName(file.name.replace(/\.toml$/i, ""));
      const text = await file.text();
      if (!this.embedded) history.pushState(null, "", `#${await encodeLink(name, text)}`);
      return this.#open(name, text);
    });
  }

  #attempt(edit: Promise<unknown>): void {
    edit.catch((error: unknown) => {
      if (messageOf(error)) notify("error", splitMessage(messageOf(error)).text, { seconds: 8 });
      this.#showRules(); // which puts the control back
    });
  }

  #show(scene: RunningScene): void {
    this.#scene = scene;
    this.#player.start();
    this.#editor.follow(scene.text);
    this.#showRules();
    byId("summary").textContent = /^#\s*(.{0,300})/.exec(scene.text)?.[1] ?? "";
    const warnings = scene.description.warnings
      .slice(0, 5)
      .map((text) => splitMessage(text).text.slice(0, 300));
    byId("warnings").replaceChildren(...warnings.map((text) => element("li", {}, text)));
    byId<HTMLButtonElement>("undo").disabled = !this.#document.canUndo;
  }

  #showRules(): void {
    if (!this.#scene || !this.#catalog || this.#document.isBehind) return;
    this.#rules.show(this.#scene.description, this.#catalog.schema);
  }

  /** The address follows each edit, so that a reload loses nothing. */
  #showEdit(scene: RunningScene): void {
    dismiss("error");
    this.#show(scene);
    clearTimeout(this.#addressTimer);
    if (this.embedded) return;
    const opening = this.#openings;
    this.#addressTimer = window.setTimeout(async () => {
      const link = await encodeLink(this.#name, scene.text);
      if (opening === this.#openings) history.replaceState(null, "", `#${link}`);
    }, ADDRESS_DELAY_MS);
  }

  #showFrame(frame: Frame, speed: number): void {
    byId("loading").hidden = true;
    showStatus(frame, speed);
    const colors = frame.flocks.map(({ name, color }) => [name, color]).join();
    if (colors !== this.#colors) this.#showRules();
    this.#colors = colors;
  }

  #showError(error: unknown): void {
    byId("loading").hidden = true;
    if (error instanceof SessionLost) this.#document.lose();
    if (!messageOf(error)) return;
    const { line, text } = splitMessage(messageOf(error));
    const browse = () => byId("open-gallery").click();
    const action =
      this.#catalog && !this.embedded ? { action: ["Scenes", browse] as [string, () => void] } : {};
    notify("error", line ? `Line ${line}: ${text}` : text, action);
  }
}
