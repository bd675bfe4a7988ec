// The fewest triangles that gltfpack can leave without passing a given error.
import { pack } from 'gltfpack';

import { parseGlb } from '../tests/js/oracle/load.ts';
import { type Rig, toRig } from '../tests/js/oracle/rig.ts';
import { surfaceOf } from '../tests/js/oracle/surface.ts';

export interface Trial {
  triangles: number;
  error: number;
}

const halvings = 7;

/** Nothing but simplification may count against it: no quantised meshes, no resampled clips, no merged nodes. */
const faithful = ['-noq', '-af', '0', '-kn', '-km', '-ac'];

/** Its two dials, each turned from gentle (0) to harsh (1). Neither wins on every model. */
export const dials = [
  (turn: number) => ['-si', '0', '-se', String(0.00001 * 20_000 ** turn)],
  (turn: number) => ['-se', '1', '-si', String(0.02 ** turn)],
];

export async function packInMemory(glb: Uint8Array, flags: string[]): Promise<Buffer> {
  let packed = glb;
  await pack(['-i', 'in.glb', '-o', 'out.glb', ...flags], { read: () => glb, write: (_, bytes) => (packed = bytes) });
  return Buffer.from(packed);
}

/** Searches for one model share their trials. `errorOf` measures a simplified copy of `glb`. */
export function gltfpackSearch(glb: Uint8Array, errorOf: (copy: Rig) => number): (error: number) => Promise<number> {
  const trials = new Map<string, Trial>();

  async function attempt(flags: string[]): Promise<Trial> {
    const known = trials.get(flags.join());
    if (known) return known;
    const copy = await toRig(await parseGlb(await packInMemory(glb, ['-sp', ...faithful, ...flags])));
    const trial = { triangles: surfaceOf(copy).length, error: errorOf(copy) };
    trials.set(flags.join(), trial);
    return trial;
  }

  return async (error) => {
    const untouched = await attempt([]);
    for (const dial of dials) {
      for (let step = 2, turn = 0.5; step <= halvings + 1; step++) {
        turn += ((await attempt(dial(turn))).error <= error ? 1 : -1) / 2 ** step;
      }
    }
    const good = [...trials.values()].filter((trial) => trial.error <= error);
    return Math.min(untouched.triangles, ...good.map((trial) => trial.triangles));
  };
}
