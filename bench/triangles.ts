// Triangles in our lighter LODs, against those that `gltfpack -sp` needs to look as much like the source.
import { createHash } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

import { openStudio, type Studio } from '../tests/js/browser/studio.ts';
import { selfContainedGlb } from '../tests/js/oracle/load.ts';
import { assertStatus, shipshape } from '../tests/js/program.ts';
import { readRelease } from '../tests/js/release.ts';
import { fewestTriangles, type Trial } from './gltfpack-search.ts';
import { type Options, realModels } from './inputs.ts';
import { ratio, table, whole } from './markdown.ts';
import { sum } from './usage.ts';

interface Match {
  model: string;
  tier: number;
  ours: number;
  theirs: number;
}

/** Both keep the source's textures, so that only the triangles differ. */
async function compare(source: string, studio: Studio, scratch: string): Promise<Match[]> {
  console.error(`Triangles: ${source}`);
  const out = join(scratch, 'lods');
  rmSync(out, { recursive: true, force: true });
  assertStatus(shipshape('build', source, '-o', out, '--tiers', '512,256,128', '--textures', 'keep', '--no-cache'), 0);
  const glb = await selfContainedGlb(source);
  const matches: Match[] = [];
  for (const { tier, model } of readRelease('', out)[0].lods) {
    const score = async (copy: string): Promise<Trial> => {
      const { psnr_db, triangles } = await studio.compare({ source, copy, sizes: [tier / 2] });
      return { triangles, psnr_db: psnr_db[0] };
    };
    const known = new Map<string, Trial>();
    const ours = await score(model);
    const theirs = await fewestTriangles(glb, ours.psnr_db, async (packed) => {
      const path = join(out, `${createHash('sha1').update(packed).digest('hex')}.glb`);
      if (known.has(path)) return known.get(path)!;
      writeFileSync(path, packed);
      return known.set(path, await score(path)).get(path)!;
    });
    matches.push({ model: basename(source, '.glb'), tier, ours: ours.triangles, theirs });
  }
  return matches;
}

function totals(matches: Match[], labelOf: (match: Match) => string): string[][] {
  return [...Map.groupBy(matches, labelOf)].map(([label, own]) => {
    const [ours, theirs] = [sum(own.map((match) => match.ours)), sum(own.map((match) => match.theirs))];
    return [label, whole(ours), whole(theirs), ratio(ours / theirs)];
  });
}

export async function triangleTable(options: Options): Promise<string> {
  const { title, models } = realModels(options, '{generated,machines,characters,buildings,heavy}/*.glb');
  const studio = await openStudio();
  const matches: Match[] = [];
  const notes: string[] = [];
  for (const model of models) {
    try {
      matches.push(...(await compare(model, studio, options.scratch)));
    } catch (error) {
      notes.push(`${basename(model)} is left out: ${(error as Error).message.trim().split('\n').at(-1)}`);
    }
  }
  await studio.close();
  const heading = ['Shipshape', '`gltfpack -sp`', 'Ratio'];
  const byModel = totals(matches, ({ model }) => model).sort((a, b) => parseFloat(b[3]) - parseFloat(a[3]));
  return [
    `### Triangles at equal appearance, on ${title}`,
    table(['Tier', ...heading], [...totals(matches, ({ tier }) => String(tier)), ...totals(matches, () => 'All')]),
    table(['Model, worst first', ...heading], byModel),
    ...notes,
  ].join('\n\n');
}
