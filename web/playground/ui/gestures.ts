// The mouse and touches on the picture. One pointer uses the tool, and two move the view.

import type { Player } from "../player.js";
import type { Tool } from "../protocol.js";
import { byId } from "./dom.js";

/** The brush's radius, as a fraction of the picture's mean side. */
const BRUSH_RADII: Record<Tool, number> = {
  look: 0,
  attract: 0.2,
  repel: 0.15,
  add: 0.07,
  erase: 0.07,
};

interface Point {
  x: number;
  y: number;
}

export class Gestures {
  #tool: Tool = "look";
  readonly #held = new Map<number, Point>();
  readonly #ring = byId("brush");
  readonly #buttons = document.querySelectorAll<HTMLElement>("[data-tool]");

  constructor(private readonly player: Player) {
    const { canvas, view } = player;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#held.set(event.pointerId, this.#pointOf(event));
      this.#move(event);
    };
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      this.#held.delete(event.pointerId);
      this.#point(event.pointerType === "mouse" ? this.#pointOf(event) : undefined, false);
    };
    canvas.onpointerleave = () => this.#point(undefined, false);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.ondblclick = () => {
      if (this.#tool === "look") view.reset();
      player.refresh();
    };
    const zoom = (event: WheelEvent) => {
      event.preventDefault();
      view.zoom(
        Math.exp(-event.deltaY * (event.deltaMode > 0 ? 0.05 : event.ctrlKey ? 0.01 : 0.0015)),
      );
      player.refresh();
    };
    canvas.addEventListener("wheel", zoom, { passive: false });
    for (const [k, button] of this.#buttons.entries()) button.onclick = () => this.choose(k);
    this.choose(0);
  }

  /** By its place in the toolbar. */
  choose(index: number): void {
    const chosen = this.#buttons[index];
    if (!chosen) return;
    this.#tool = chosen.dataset.tool as Tool;
    for (const button of this.#buttons) button.ariaPressed = String(button === chosen);
    this.player.canvas.classList.toggle("brushing", this.#tool !== "look");
    this.#point(this.player.pointer, false);
  }

  /** In image heights from the center, with +y up. */
  #pointOf({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width, height } = this.player.canvas.getBoundingClientRect();
    return { x: (clientX - left - width / 2) / height, y: (top + height / 2 - clientY) / height };
  }

  #move(event: PointerEvent): void {
    const { view, frame } = this.player;
    const now = this.#pointOf(event);
    const before = this.#held.get(event.pointerId);
    const isPrimary = (event.buttons & 1) !== 0 && !event.shiftKey;
    const isBrushing = !!before && this.#held.size === 1 && isPrimary && this.#tool !== "look";
    this.#point(this.#held.size > 1 ? undefined : now, isBrushing);
    if (!before) return;
    this.#held.set(event.pointerId, now);
    if (isBrushing) return;

    const [x, y] = [now.x - before.x, now.y - before.y];
    const other = [...this.#held.values()].find((point) => point !== now);
    if (other) {
      const gap = (point: Point) =>
        Math.max(Math.hypot(point.x - other.x, point.y - other.y), 0.01);
      view.zoom(gap(now) / gap(before));
      view.pan(x / 2, y / 2);
    } else if (isPrimary && frame?.info.dimensions === 3) {
      view.orbit(x, y);
    } else {
      view.pan(x, y);
    }
    this.player.refresh();
  }

  #point(point: Point | undefined, isBrushing: boolean): void {
    const { clientWidth: width, clientHeight: height } = this.player.canvas;
    const radius = BRUSH_RADII[this.#tool] * Math.sqrt(width / height);
    this.player.pointer = point && {
      x: point.x,
      y: point.y,
      radius,
      tool: isBrushing ? this.#tool : "look",
    };
    this.#ring.hidden = !point || this.#tool === "look";
    this.#ring.classList.toggle("held", isBrushing);
    if (!point) return;
    const side = `${2 * radius * height}px`;
    const [left, top] = [width / 2 + point.x * height, height / 2 - point.y * height].map(
      (at) => `${at}px`,
    );
    Object.assign(this.#ring.style, { left, top, width: side, height: side });
  }
}
