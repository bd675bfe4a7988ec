// Triangles in our lighter LODs, against those that `gltfpack -sp` needs to be as near the source.
import { join } from 'node:path';

import { deviationFrom, somePoses } from '../tests/js/oracle/deviation.ts';
import { loadRig, selfContainedGlb } from '../tests/js/oracle/load.ts';
import type { Rig } from '../tests/js/oracle/rig.ts';
import { surfaceOf } from '../tests/js/oracle/surface.ts';
import { assertStatus, shipshape } from '../tests/js/program.ts';
import { type Asset, readRelease } from '../tests/js/release.ts';
import { gltfpackSearch } from './gltfpack-search.ts';
import { ratio, table, whole } from './markdown.ts';
import { sum } from './usage.ts';

const tiers = [512, 256, 128];
/** Smaller models are cubes and quads that test the format. */
const fewestTriangles = 500;

interface Match {
  id: string;
  tier: number;
  ours: number;
  theirs: number;
}

/** Clips in a file of their own are left aside: gltfpack would not see them. */
async function compare({ id, source: { model }, lods }: Asset): Promise<Match[]> {
  const source = await loadRig({ model });
  if (surfaceOf(source).length < fewestTriangles) return [];
  console.error(`Triangles: ${id}`);
  const deviations = [{}, ...somePoses(source, 2)].map((pose) => deviationFrom(source, pose));
  const errorOf = (copy: Rig) => Math.max(...deviations.map((deviation) => deviation(copy)));
  const fewestWithin = gltfpackSearch(await selfContainedGlb(model), errorOf);
  const matches: Match[] = [];
  for (const lod of lods) {
    const copy = await loadRig(lod);
    matches.push({ id, tier: lod.tier, ours: surfaceOf(copy).length, theirs: await fewestWithin(errorOf(copy)) });
  }
  return matches;
}

function summary(label: string, matches: Match[]): string[] {
  const [ours, theirs] = [sum(matches.map((match) => match.ours)), sum(matches.map((match) => match.theirs))];
  const mean = Math.exp(sum(matches.map((match) => Math.log(match.ours / match.theirs))) / matches.length);
  const noMore = matches.filter((match) => match.ours <= match.theirs).length;
  return [label, whole(ours), whole(theirs), ratio(ours / theirs), ratio(mean), `${noMore} of ${matches.length}`];
}

export async function triangleTable(sourceFolder: string, scratch: string): Promise<string> {
  const out = join(scratch, 'lods');
  assertStatus(
    shipshape('build', sourceFolder, '-o', out, '--tiers', tiers.join(), '--textures', 'keep', '--no-cache'),
    0,
  );
  const matches: Match[] = [];
  const notes: string[] = [];
  for (const asset of readRelease(sourceFolder, out)) {
    try {
      matches.push(...(await compare(asset)));
    } catch (error) {
      notes.push(`${asset.id} is left out: ${(error as Error).message.trim().split('\n').at(-1)}`);
    }
  }
  const worst = matches.toSorted((a, b) => b.ours / b.theirs - a.ours / a.theirs).slice(0, 5);
  return [
    '### Triangles at equal error',
    table(
      ['Tier', 'Shipshape', '`gltfpack -sp`', 'Ratio of totals', 'Geometric mean', 'LODs where we keep no more'],
      [
        ...tiers.map((tier) =>
          summary(
            String(tier),
            matches.filter((match) => match.tier === tier),
          ),
        ),
        summary('All', matches),
      ],
    ),
    table(
      ['Our worst LODs', 'Tier', 'Shipshape', '`gltfpack -sp`', 'Ratio'],
      worst.map(({ id, tier, ours, theirs }) => [id, String(tier), whole(ours), whole(theirs), ratio(ours / theirs)]),
    ),
    ...notes,
  ].join('\n\n');
}
