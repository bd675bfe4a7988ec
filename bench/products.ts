// What a tool left in its output folder.
import { existsSync, globSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { readRelease } from '../tests/js/release.ts';

export interface Product {
  tier: number;
  /** A GLB or an image. */
  path: string;
}

/** Shipshape's are in its manifest. A peer is told to write each in a folder named for its tier. */
export function productsIn(out: string): Product[] {
  if (existsSync(join(out, 'manifest.json'))) {
    return readRelease('', out)[0].lods.map(({ tier, model }) => ({ tier, path: model }));
  }
  return globSync('*/*.{glb,ktx2}', { cwd: out }).map((path) => ({
    tier: Number(dirname(path)),
    path: join(out, path),
  }));
}
