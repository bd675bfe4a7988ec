// What a build of generated models looks like, weighs and takes, with and without rebaking, beside the latest release.
import { basename, join } from 'node:path';

import { openStudio, type Studio } from '../tests/js/browser/studio.ts';
import { program as currentProgram } from '../tests/js/locations.ts';
import { readRelease } from '../tests/js/release.ts';
import { releasedProgram } from './contenders.ts';
import { type Options, realModels } from './inputs.ts';
import { ratio, table, whole } from './markdown.ts';
import { measured, sum, typical } from './usage.ts';

const builds = [
  { label: 'Release 7cd53f0', program: releasedProgram, flags: [] },
  { label: '`build`', program: currentProgram, flags: [] },
  { label: '`build --rebake`', program: currentProgram, flags: ['--rebake'] },
];

interface Result {
  cpu_s: number;
  bytes: number;
  /** Of the lighter tiers. */
  triangles: number;
  lighter_db: number[];
  /** At the size at which it is shown, and at twice that. */
  best_db: number[];
}

async function score(source: string, out: string, studio: Studio): Promise<Omit<Result, 'cpu_s'>> {
  const [best, ...lighter] = readRelease('', out)[0].lods;
  const lighter_db: number[] = [];
  for (const { tier, model } of lighter)
    lighter_db.push(...(await studio.compare({ source, copy: model, sizes: [tier / 2] })).psnr_db);
  return {
    bytes: best.bytes + sum(lighter.map((lod) => lod.bytes)),
    triangles: sum(lighter.map((lod) => lod.triangles)),
    lighter_db,
    best_db: (await studio.compare({ source, copy: best.model, sizes: [best.tier / 2, best.tier] })).psnr_db,
  };
}

function row(label: string, own: Result[], released: Result[]): string[] {
  const total = (key: 'cpu_s' | 'bytes' | 'triangles', unit = 1): string => {
    const [ours, theirs] = [own, released].map((results) => sum(results.map((result) => result[key])));
    return `${whole(ours / unit)} (${ratio(ours / theirs)})`;
  };
  const scores = own.flatMap((result) => result.lighter_db);
  const changes = own.flatMap((result, i) => result.best_db.map((db, size) => db - released[i].best_db[size]));
  const decibels = [sum(scores) / scores.length, Math.min(...scores), Math.min(...changes)];
  return [label, ...decibels.map((db) => db.toFixed(1)), total('triangles'), total('bytes', 1000), total('cpu_s')];
}

export async function rebakeTable(options: Options): Promise<string> {
  const { title, models } = realModels(options, 'generated/*.glb');
  const results: Result[][] = builds.map(() => []);
  const studio = await openStudio();
  for (const source of models) {
    console.error(`Rebaking: ${source}`);
    for (const [i, { program, flags }] of builds.entries()) {
      const out = join(options.scratch, `rebake-${i}`, basename(source));
      const run = () => measured([program, 'build', source, '-o', out, '--no-cache', ...flags]);
      const { cpu_s } = typical(Array.from({ length: options.repeats }, run));
      results[i].push({ cpu_s, ...(await score(source, out, studio)) });
    }
  }
  await studio.close();
  const heading = [
    '',
    'Lighter LODs: mean dB',
    'Worst dB',
    'Best LOD: worst change, dB',
    'Lighter triangles',
    'kB, all tiers',
    'CPU s',
  ];
  return `### Generated models, on ${title}\n\n${table(
    heading,
    builds.map(({ label }, i) => row(label, results[i], results[0])),
  )}`;
}
