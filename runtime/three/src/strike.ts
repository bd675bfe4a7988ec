/** When a blow is to land, in seconds from now. */
export interface StrikeOptions {
  windUp: number;
  /** It is over by then, as it must be if the next blow is not to cut it off. */
  duration?: number;
}

/** When an attack's blow lands as it was made, and how long it is. */
export interface AttackTiming {
  hit_s: number;
  length_s: number;
}

/** Where nothing says when a blow lands. */
export const usualHitShare = 0.4;

/** Retimes an attack, by one rate up to its blow and another after it. */
export class FittedStrike {
  /** In the game's seconds. */
  readonly length_s: number;
  readonly #windUp_s: number;
  readonly #own: AttackTiming;

  constructor({ windUp, duration = Infinity }: StrikeOptions, own: AttackTiming) {
    this.#windUp_s = windUp;
    this.#own = own;
    // A quick wind-up hurries the recovery too, but a slow one does not drag it out.
    const recovery_s = (own.length_s - own.hit_s) * (own.hit_s > windUp ? Math.max(windUp / own.hit_s, 0.25) : 1);
    this.length_s = Math.max(Math.min(windUp + recovery_s, duration), windUp);
  }

  /** How far into the attack it is, that long after the strike began. */
  timeAt(elapsed_s: number): number {
    const { hit_s, length_s } = this.#own;
    if (elapsed_s < this.#windUp_s) return (hit_s * elapsed_s) / this.#windUp_s;
    if (elapsed_s >= this.length_s) return length_s;
    return hit_s + ((length_s - hit_s) * (elapsed_s - this.#windUp_s)) / (this.length_s - this.#windUp_s);
  }
}
