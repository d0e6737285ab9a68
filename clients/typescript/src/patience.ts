// The one way in which anything here waits. Times are in milliseconds.

import { setTimeout } from "node:timers/promises";

const FIRST_PAUSE = 20;
const LONGEST_PAUSE = 250;
/** To Playwright a timeout of 0 means none, and even a ready element takes a few frames. */
const SHORTEST_DRIVER_TIMEOUT = 1000;

export class Patience {
  readonly #start = performance.now();
  #pause = FIRST_PAUSE;

  constructor(private readonly timeout: number) {}

  get spent(): number {
    return performance.now() - this.#start;
  }

  get left(): number {
    return Math.max(0, this.timeout - this.spent);
  }

  /** Waits a little longer each time. False once the time is up. */
  async pause(): Promise<boolean> {
    if (this.left === 0) return false;
    await setTimeout(Math.ceil(Math.min(this.#pause, this.left)));
    this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE);
    return true;
  }
}

export function within(milliseconds: number): { timeout: number } {
  return { timeout: Math.max(milliseconds, SHORTEST_DRIVER_TIMEOUT) };
}
