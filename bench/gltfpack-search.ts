// The fewest triangles that gltfpack can leave while it looks as good as a given score.
import { pack } from 'gltfpack';

export interface Trial {
  triangles: number;
  psnr_db: number;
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

/** `judge` measures a simplified copy of `glb`. */
export async function fewestTriangles(
  glb: Uint8Array,
  psnr_db: number,
  judge: (copy: Buffer) => Promise<Trial>,
): Promise<number> {
  const attempt = async (flags: string[]) => judge(await packInMemory(glb, ['-sp', ...faithful, ...flags]));
  let fewest = (await attempt([])).triangles;
  for (const dial of dials) {
    for (let step = 2, turn = 0.5; step <= halvings + 1; step++) {
      const trial = await attempt(dial(turn));
      if (trial.psnr_db >= psnr_db) fewest = Math.min(fewest, trial.triangles);
      turn += (trial.psnr_db >= psnr_db ? 1 : -1) / 2 ** step;
    }
  }
  return fewest;
}
