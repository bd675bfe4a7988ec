// How long `sprites` takes for a character, beside three.js drawing the same frames in headless Chromium.
import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

import { examplesFolder, program } from '../tests/js/locations.ts';
import { assertStatus, shipshape } from '../tests/js/program.ts';
import { readJson } from '../tests/js/release.ts';
import { writeModel } from '../tests/js/scenes/wagon.ts';
import { openReferenceRenderer } from '../tests/js/sprites/reference-renderer.ts';
import { momentsOf, sidecarOf } from '../tests/js/sprites/moments.ts';
import { union } from '../tests/js/sprites/picture.ts';
import { boundsOf, type SpriteData } from '../tests/js/sprites/sprite.ts';
import { mannequin } from './mannequin.ts';
import { ratio, table, whole } from './markdown.ts';
import { measure } from './usage.ts';

/** Each of the four clips is long enough for twelve frames at this rate. */
const flags = ['--size', '128', '--fps', '30', '--frames', '12'];
const frameCount = 8 * 48;

const variants: Record<string, string[]> = {
  '`sprites`, to WebP': [],
  '`sprites`, to WebP, on one thread': ['-j', '1'],
  '`sprites`, to PNG': ['--format', 'png'],
  '`sprites`, to AVIF': ['--format', 'avif'],
};

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function bakeTable(repeats: number, scratch: string): Promise<string> {
  const [sources, out, served] = ['sources', 'out', 'served'].map((name) => join(scratch, 'bake', name));
  const document = await mannequin();
  const triangles = document.getRoot().listMeshes()[0].listPrimitives()[0].getIndices()!.getCount() / 3;
  const model = await writeModel(sources, 'mannequin/character', document);
  const animations = join(sources, 'mannequin/animations.glb');
  cpSync(join(examplesFolder, 'knight/animations.glb'), animations);

  const args = ['sprites', sources, '-o', out, ...flags];
  assertStatus(shipshape(...args), 0);
  const sprite = readJson<SpriteData>(join(out, 'mannequin.sprite.json'));
  const moments = momentsOf(sprite, sidecarOf(sources, join(scratch, 'bake/built'))).map((moment) => {
    const { x, y } = boundsOf(sprite, [moment.frame]);
    return { ...moment, corner: { x, y } };
  });
  if (moments.length !== frameCount) throw new Error(`baked ${moments.length} frames, not ${frameCount}`);
  // three.js is told where each frame lies, so its canvas need only hold the largest.
  const window = union(sprite.cells.map(({ w, h }) => ({ x: 0, y: 0, w, h })));

  mkdirSync(served, { recursive: true });
  const reference = await openReferenceRenderer(served);
  const rounds: number[][] = [];
  try {
    // They take turns, so that a busy machine slows all alike.
    while (rounds.length < repeats) {
      const stock_s = await reference.time({ model, animations, lens: sprite.baked!, window, moments });
      rounds.push([stock_s, ...Object.values(variants).map((more) => measure([program, ...args, ...more])!.wall_s)]);
    }
  } finally {
    await reference.close();
  }

  const labels = [`three.js: drawing at ${window.w} × ${window.h} and reading back only`, ...Object.keys(variants)];
  const times_s = labels.map((_, i) => median(rounds.map((round) => round[i])));
  const rows = labels.map((label, i) => [label, `${times_s[i].toFixed(2)} s`, ratio(times_s[0] / times_s[i])]);
  return table([`${whole(triangles)} triangles at 128 pixels, 8 × 48 frames`, 'Wall time', 'Speed'], rows);
}
