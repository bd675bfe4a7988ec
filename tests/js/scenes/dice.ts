import { createHash } from 'node:crypto';

import { Quaternion } from 'three';

/** Random choices that depend only on the seed. */
export function dice(seed: number) {
  let throws = 0;
  const between = (low: number, high: number) =>
    low + ((high - low) * createHash('sha256').update(`${seed}:${throws++}`).digest().readUInt32LE()) / 2 ** 32;
  const whole = (low: number, high: number) => Math.floor(between(low, high + 1));
  const triple = (low: number, high: number): [number, number, number] => [
    between(low, high),
    between(low, high),
    between(low, high),
  ];
  return {
    between,
    /** Both ends included. */
    whole,
    triple,
    chance: (share: number) => between(0, 1) < share,
    pick: <T>(choices: readonly T[]) => choices[whole(0, choices.length - 1)],
    rotation: () => new Quaternion(...triple(-1, 1), between(-1, 1)).normalize().toArray(),
  };
}

export type Dice = ReturnType<typeof dice>;

export const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, i) => make(i));
