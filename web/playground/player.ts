// Asks the worker for frames and draws them. One is stepped while the one before is drawn.

import type { Camera } from "../module/shoal.js";
import type { Client } from "./client.js";
import type { Frame } from "./protocol.js";
import { Renderer } from "./render/renderer.js";
import { cursorOf, type Pointer, View } from "./view.js";

/** A longer gap, as in a hidden tab, is not caught up on. */
const MAX_FRAME_SECONDS = 0.1;
const MAX_PIXEL_RATIO = 2;
/** The quality is lowered after frames have been this slow for this long. */
const SLOW_FRAME_MS = 40;
const PATIENCE_MS = 800;

export interface PlayerListener {
  /** `speed` is the playback's, as a fraction of real time. */
  onFrame(frame: Frame, speed: number): void;
  onError(error: unknown): void;
}

export class Player {
  readonly view = new View();
  pointer?: Pointer;
  isPaused = false;
  /** A video cannot change its size. */
  keepsSize = false;
  frame?: Frame;

  readonly #renderer: Renderer;
  #camera?: Camera;
  /** Counts the scenes, so that a late frame of the one before is not shown. */
  #scene = 0;
  #isRunning = false;
  #isWaiting = false;
  #needsFrame = false;
  #needsDrawing = false;
  #requestedAt = 0;
  #drawnAt = 0;
  #slowMs = 0;
  #pixelRatio = MAX_PIXEL_RATIO;
  #speed = 1;

  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly client: Client,
    private readonly listener: PlayerListener,
  ) {
    this.#renderer = new Renderer(canvas);
    new ResizeObserver(() => {
      this.refresh();
      this.draw();
    }).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.refresh());
    requestAnimationFrame((now) => this.#tick(now));
  }

  get #aspect(): number {
    if (this.keepsSize) return this.canvas.width / this.canvas.height;
    return (this.canvas.clientWidth || 1) / (this.canvas.clientHeight || 1);
  }

  stop(): void {
    this.#scene += 1;
    this.#isRunning = false;
    this.#pixelRatio = MAX_PIXEL_RATIO;
    this.#speed = this.#renderer.detail = 1;
  }

  /** Also after an edit, which may have mended a scene that stopped. */
  start(): void {
    this.#isRunning = true;
    this.refresh();
  }

  /** Shows a change, even while paused. */
  refresh(): void {
    this.#needsFrame = this.#needsDrawing = true;
  }

  draw(): void {
    const { canvas, frame } = this;
    if (!frame) return;
    const ratio = Math.min(devicePixelRatio, this.#pixelRatio);
    const width = Math.max(Math.round(ratio * canvas.clientWidth), 1);
    const height = Math.max(Math.round(ratio * canvas.clientHeight), 1);
    const isResized = canvas.width !== width || canvas.height !== height;
    if (isResized && !this.keepsSize) Object.assign(canvas, { width, height });
    this.#camera = this.view.apply(frame.camera, frame.info, this.#aspect);
    this.#renderer.draw(frame, this.#camera, ratio);
    this.#needsDrawing = false;
  }

  #tick(now: number): void {
    requestAnimationFrame((next) => this.#tick(next));
    const isBrushing = this.pointer && this.pointer.tool !== "look";
    const isWanted = !this.isPaused || this.#needsFrame || isBrushing;
    if (this.#isRunning && !this.#isWaiting && isWanted) void this.#request(now);
    if (this.#drawnAt > 0) this.#adaptQuality(now - this.#drawnAt);
    this.#drawnAt = this.#needsDrawing ? now : 0;
    if (this.#needsDrawing) this.draw();
  }

  /** A slow GPU draws coarser models, and fewer pixels, down to one for each CSS pixel. */
  #adaptQuality(milliseconds: number): void {
    const isSlow = milliseconds > SLOW_FRAME_MS;
    this.#slowMs = isSlow ? this.#slowMs + Math.min(milliseconds, PATIENCE_MS / 4) : 0;
    if (this.#slowMs < PATIENCE_MS) return;
    this.#slowMs = 0;
    this.#pixelRatio = Math.max(0.8 * Math.min(this.#pixelRatio, devicePixelRatio), 1);
    this.#renderer.detail = Math.max(this.#renderer.detail / 2, 0.05);
  }

  async #request(now: number): Promise<void> {
    const scene = this.#scene;
    const elapsed = Math.max(now - this.#requestedAt, 1) / 1000;
    const info = this.frame?.info;
    const request = {
      seconds: this.isPaused ? 0 : Math.min(elapsed, MAX_FRAME_SECONDS),
      aspect: View.aspectFor(info, this.#aspect),
      cursor: this.pointer && this.#camera && info && cursorOf(this.pointer, this.#camera, info),
    };
    this.#requestedAt = now;
    this.#isWaiting = true;
    this.#needsFrame = false;
    try {
      const frame = await this.client.call("frame", request);
      this.#renderer.receive(frame);
      if (scene !== this.#scene) return;
      if (request.seconds > 0) this.#speed += 0.1 * (frame.seconds / elapsed - this.#speed);
      this.frame = frame;
      this.#needsDrawing = true;
      this.#needsFrame ||= View.aspectFor(frame.info, this.#aspect) !== request.aspect;
      this.listener.onFrame(frame, this.#speed);
    } catch (error) {
      if (scene !== this.#scene) return;
      this.#isRunning = false;
      this.listener.onError(error);
    } finally {
      this.#isWaiting = false;
    }
  }
}
