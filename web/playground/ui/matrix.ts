// A matrix as a grid of cells, each of which is dragged like a slider.

import type { Key } from "../keys.js";
import { clamp } from "../vectors.js";
import type { Control, ControlContext } from "./controls.js";
import { element } from "./dom.js";

export const MAX_MATRIX_SIZE = 16;
const PIXELS_PER_UNIT = 90;
const SLOP_PIXELS = 4;
const ARROW_STEPS: Record<string, number> = {
  ArrowUp: 1,
  ArrowRight: 1,
  ArrowDown: -1,
  ArrowLeft: -1,
};

export function matrixControl(key: Key, initial: number[][], context: ControlContext): Control {
  let values = initial.map((row) => [...row]);
  let isDragging = false;
  const isSigned = (key.min ?? -1) < 0;
  const largest = Math.max(...values.flat().map(Math.abs)) || 1;
  // Some scenes' matrices are far smaller than 1.
  const scale = isSigned && largest > 0.2 ? Math.max(largest, 1) : (isSigned ? 1 : 1.5) * largest;
  const digits = Math.max(2, 1 - Math.floor(Math.log10(scale)));
  const [low, high] = [Math.max(-scale, key.min ?? -scale), Math.min(scale, key.max ?? scale)];

  const grid = element("div", { className: "matrix" }, element("span"));
  grid.style.setProperty("--columns", String(initial[0]?.length));
  const painters: (() => void)[] = [];
  const swatch = (name = "") => {
    const dot = element("span", { className: "swatch", title: name });
    painters.push(() => dot.style.setProperty("background", context.colorOf(name)));
    return dot;
  };
  const paint = () => {
    for (const painter of painters) painter();
  };

  const cell = (row: number, column: number) => {
    const get = () => values[row]?.[column] ?? 0;
    const set = (value: number) => {
      values[row]?.splice(column, 1, Number(clamp(value, low, high).toFixed(digits)));
      paint();
      context.change(
        key.path,
        values.map((numbers) => [...numbers]),
      );
    };
    const label = `${key.name}: ${context.actors[row]} to ${context.neighbors[column]}`;
    const box = element("div", {
      className: "cell",
      role: "slider",
      tabIndex: 0,
      ariaLabel: label,
      title: label,
    });
    [box.ariaValueMin, box.ariaValueMax] = [String(low), String(high)];
    painters.push(() => {
      const tint = !isSigned ? "92 140 255" : get() > 0 ? "30 190 150" : "240 80 105";
      box.style.background = `rgb(${tint} / ${0.08 + 0.72 * Math.min(Math.abs(get()) / scale, 1)})`;
      box.textContent = get().toFixed(digits).replace("-", "−").replace(/\b0\./, ".");
      box.ariaValueNow = String(get());
    });
    box.onpointerdown = (down) => {
      const start = get();
      isDragging = true;
      box.setPointerCapture(down.pointerId);
      box.onpointermove = ({ clientX, clientY }) => {
        // A finger that moves up or down scrolls the panel.
        const rise = down.pointerType === "touch" ? 0 : down.clientY - clientY;
        const pixels = clientX - down.clientX + rise;
        if (get() !== start || Math.abs(pixels) > SLOP_PIXELS)
          set(start + (scale * pixels) / PIXELS_PER_UNIT);
      };
    };
    box.onlostpointercapture = () => {
      isDragging = false;
      box.onpointermove = null;
    };
    box.onkeydown = (event) => {
      const direction = ARROW_STEPS[event.key];
      if (!direction) return;
      event.preventDefault();
      set(get() + (direction * scale) / 10);
    };
    return box;
  };

  grid.append(...(initial[0] ?? []).map((_, column) => swatch(context.neighbors[column])));
  for (const [row, numbers] of initial.entries()) {
    grid.append(swatch(context.actors[row]), ...numbers.map((_, column) => cell(row, column)));
  }
  if (isSigned) {
    grid.append(
      element(
        "p",
        {},
        "How each row feels about each column. Drag a cell right to attract, or left to repel.",
      ),
    );
  }
  return {
    inputs: [grid],
    show(value) {
      if (!isDragging) values = (value as number[][]).map((row) => [...row]);
      paint();
    },
  };
}
