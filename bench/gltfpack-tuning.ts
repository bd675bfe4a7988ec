// The smallest file that gltfpack can write without passing a given error.
import { rivalFlags } from './contenders.ts';
import { packInMemory } from './gltfpack-search.ts';

export interface Packed {
  /** Beyond those of the fair rival. */
  flags: string[];
  file: Buffer;
  error: number;
}

/** Its settings from gentle to harsh, each as flags. */
export type Dial = string[][];

export const bitsDial = (flag: string, most: number, fewest: number): Dial =>
  Array.from({ length: most - fewest + 1 }, (_, i) => [flag, String(most - i)]);

export interface Tuner {
  attempt: (flags: string[]) => Promise<Packed>;
  /** Turns each dial in order, by halving, as far as the error allows. A later flag overrides an earlier one. */
  tighten: (from: Packed, dials: Dial[]) => Promise<Packed>;
  /** The smallest of all attempts within the error; if there was none, the nearest. */
  best: () => Packed;
}

export function gltfpackTuner(glb: Uint8Array, errorOf: (file: Buffer) => Promise<number>, allowed: number): Tuner {
  const attempts: Packed[] = [];

  async function attempt(flags: string[]): Promise<Packed> {
    const file = await packInMemory(glb, [...rivalFlags, ...flags]);
    attempts.push({ flags, file, error: await errorOf(file) });
    return attempts.at(-1)!;
  }

  async function tighten(from: Packed, dials: Dial[]): Promise<Packed> {
    let good = from;
    for (const dial of dials) {
      const { flags } = good;
      for (let low = 0, high = dial.length; low < high;) {
        const middle = (low + high) >> 1;
        const packed = await attempt([...flags, ...dial[middle]]);
        if (packed.error <= allowed) [good, low] = [packed, middle + 1];
        else high = middle;
      }
    }
    return good;
  }

  function best(): Packed {
    const within = attempts.filter(({ error }) => error <= allowed).sort((a, b) => a.file.length - b.file.length);
    return within.at(0) ?? attempts.toSorted((a, b) => a.error - b.error || a.file.length - b.file.length)[0];
  }
  return { attempt, tighten, best };
}
