// Chooses how far each frame advances. Steps are fixed, so this never changes the run.

import type { Simulation } from "../../module/shoal.js";

/** Slow steps slow the playback down, so that frames keep coming. */
const FRAME_BUDGET_MS = 30;
/** A warm-up runs unseen at first, then fast-forwards, and plays whatever is left. */
const UNSEEN_MS = 1000;
const FAST_FORWARD_MS = 2500;

export class Pacer {
  /** The cost of a step. */
  #milliseconds = FRAME_BUDGET_MS;
  #fastForwardLeft = FAST_FORWARD_MS;

  constructor(private readonly simulation: Simulation) {}

  get isWarmingUp(): boolean {
    return this.#fastForwardLeft > 0 && this.simulation.info.time < 0;
  }

  warmUpUnseen(): void {
    const end = performance.now() + UNSEEN_MS;
    while (this.isWarmingUp && performance.now() < end) this.advance(FRAME_BUDGET_MS / 1000);
    this.#fastForwardLeft = FAST_FORWARD_MS;
  }

  /** Advances by up to `seconds` of playback, and returns by how many. */
  advance(seconds: number): number {
    if (seconds === 0) return 0;
    const { time, step, speed } = this.simulation.info;
    const { isWarmingUp } = this;
    // Where drawing is slow, there is more time for steps.
    const budget = Math.max(FRAME_BUDGET_MS, 600 * seconds);
    const affordable = Math.ceil(budget / this.#milliseconds);
    const wanted = isWarmingUp ? Math.ceil(-time / step - 1e-6) || 1 : (seconds * speed) / step;
    const steps = Math.min(wanted, affordable);

    const start = performance.now();
    if (isWarmingUp) this.simulation.step(steps);
    else this.simulation.advance(steps * step);
    const elapsed = performance.now() - start;

    // The clock may tick only once a millisecond, so the estimate falls by halves at most.
    this.#milliseconds = Math.max((this.#milliseconds + elapsed / Math.max(steps, 1)) / 2, 1e-3);
    if (isWarmingUp) this.#fastForwardLeft -= Math.max(elapsed, 1000 * seconds);
    return isWarmingUp ? seconds : (steps * step) / speed;
  }
}
