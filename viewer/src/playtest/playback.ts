// Plays the worker's steps at the page's pace. The pace decides when a step is shown, and never what is in it.
import type { Frame } from './sim/battle.ts';
import { stepsPerSecond } from './sim/field.ts';
import type { Setup } from './sim/state.ts';
import type { Request } from './sim/worker.ts';

/** Steps that are asked for at once, when fewer than this are waiting. */
const batch = 40;

export interface Moment {
  before: Frame;
  now: Frame;
  /** From 0 at `before` to 1 at `now`. */
  share: number;
}

export class Playback {
  /** Undefined until the worker has answered. */
  moment?: Moment;
  readonly #worker = new Worker(new URL('./sim/worker.ts', import.meta.url), { type: 'module' });
  readonly #waiting: Frame[] = [];
  /** Those without an answer yet, oldest first. */
  readonly #asked: Request[] = [];
  /** The furthest that the worker has got. */
  #latest?: Frame;
  #isSkipping = false;

  /** `jumped` is called when `moment` does not follow from the one before: at the start, and after a skip. */
  constructor(setup: Setup, jumped: () => void, failed: () => void) {
    this.#worker.onerror = failed;
    this.#worker.onmessage = ({ data: frames }: MessageEvent<Frame[]>) => {
      const request = this.#asked.shift();
      this.#latest = frames.at(-1) ?? this.#latest;
      if (typeof request === 'number') this.#waiting.push(...frames);
      else {
        this.#waiting.length = 0;
        this.moment = { before: frames[0], now: frames[0], share: 1 };
        jumped();
      }
      this.#topUp();
    };
    this.#ask(setup);
  }

  /** Returns the steps that have begun in that time. If the worker is behind, the battle waits for it. */
  advance(seconds: number): Frame[] {
    const { moment } = this;
    if (!moment) return [];
    const share = moment.share + seconds * stepsPerSecond;
    const begun = this.#waiting.splice(0, Math.max(Math.ceil(share - 1e-9) - 1, 0));
    for (const frame of begun) [moment.before, moment.now] = [moment.now, frame];
    moment.share = Math.min(share - begun.length, 1);
    this.#topUp();
    return begun;
  }

  skip(): void {
    if (!this.#isSkipping && (this.moment?.now.state.outcome ?? null) === null) this.#ask('end');
    this.#isSkipping = true;
  }

  dispose(): void {
    this.#worker.terminate();
  }

  #topUp(): void {
    if (this.#asked.length === 0 && this.#waiting.length < batch && this.#latest?.state.outcome === null)
      this.#ask(batch);
  }

  #ask(request: Request): void {
    this.#asked.push(request);
    this.#worker.postMessage(request);
  }
}
