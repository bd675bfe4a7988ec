// What a rebuild costs, and how a build grows with its input.
import { rmSync } from 'node:fs';
import { join } from 'node:path';

import { program } from '../tests/js/locations.ts';
import { times } from '../tests/js/scenes/dice.ts';
import { generatedModel, type Options } from './inputs.ts';
import { propDescription, writeLibrary } from './library.ts';
import { ratio, table, whole } from './markdown.ts';
import { writeRepertoire } from './clip-library.ts';
import { measured, typical, type Usage } from './usage.ts';

const usualAssets = 1000;
const mostClips = 500;

/** Into `home`, with its cache there too. */
const build = (source: string, home: string, ...flags: string[]): Usage =>
  measured([program, 'build', source, '-o', join(home, 'out'), '--cache', join(home, 'cache'), ...flags]);

function coldBuild(source: string, home: string, ...flags: string[]): Usage {
  rmSync(home, { recursive: true, force: true });
  return build(source, home, ...flags);
}

type Builds = Record<'cold' | 'first' | 'second', Usage>;

/** By the number of assets. The large library takes a minute, and both sections need it. */
const libraryBuilds = new Map<number, Builds>();

async function buildLibrary(count: number, { repeats, scratch }: Options): Promise<Builds> {
  if (!libraryBuilds.has(count)) {
    console.error(`A library of ${count}`);
    const [source, home] = [join(scratch, `library-${count}`), join(scratch, 'built')];
    await writeLibrary(source, count);
    const rounds = times(repeats, () => [coldBuild(source, home), build(source, home), build(source, home)]);
    const [cold, first, second] = times(3, (i) => typical(rounds.map((round) => round[i])));
    libraryBuilds.set(count, { cold, first, second });
  }
  return libraryBuilds.get(count)!;
}

const cells = ({ wall_s, cpu_s, peak_mb }: Usage): string[] => [wall_s.toFixed(2), cpu_s.toFixed(2), whole(peak_mb)];
const heading = ['Wall s', 'CPU s', 'Peak MB'];

export async function rebuildSection(options: Options): Promise<string> {
  const count = options.assets ?? usualAssets;
  const { cold, first, second } = await buildLibrary(count, options);
  return [
    '### A rebuild with nothing changed',
    table(
      [`${whole(count)} assets`, ...heading],
      [
        ['Cold', ...cells(cold)],
        ['Again, at once', ...cells(first)],
        ['And again', ...cells(second)],
      ],
    ),
    `Each asset is a different prop of ${propDescription}. Heavier assets would make the share smaller.`,
  ].join('\n\n');
}

export async function growthSection(options: Options): Promise<string> {
  const { repeats, scratch, raw, assets = usualAssets } = options;
  const withWebp = (source: string, ...flags: string[]): Usage =>
    typical(times(repeats, () => coldBuild(source, join(scratch, 'built'), '--textures', 'webp', ...flags)));
  const kinds: { noun: string; most: number; cost: (count: number) => Promise<Usage> }[] = [
    {
      noun: 'triangles',
      most: raw.triangles,
      cost: async (triangles) => withWebp(await generatedModel({ triangles, side: 64 }, scratch)),
    },
    {
      noun: 'triangles, rebaked',
      most: raw.triangles,
      cost: async (triangles) => withWebp(await generatedModel({ triangles, side: 64 }, scratch), '--rebake'),
    },
    {
      noun: 'clips',
      most: mostClips,
      async cost(count) {
        await writeRepertoire(join(scratch, `clips-${count}`), count);
        return withWebp(join(scratch, `clips-${count}`));
      },
    },
    { noun: 'assets', most: assets, cost: async (count) => (await buildLibrary(count, options)).cold },
  ];
  const rows: string[][] = [];
  for (const { noun, most, cost } of kinds) {
    console.error(`Growth: ${noun}`);
    const tenth = Math.ceil(most / 10);
    const [small, large] = [await cost(tenth), await cost(most)];
    const growth = [large.wall_s / small.wall_s, large.peak_mb / small.peak_mb].map(ratio);
    rows.push([`${whole(most)} ${noun}`, ...cells(large), ...growth]);
  }
  return [
    '### Ten times the work',
    table(['Four LODs, with a cold cache', ...heading, 'Time over a tenth', 'Memory over a tenth'], rows),
    `Both sizes pay the same fixed costs, such as start-up and the mesh that the clips move, so a ratio can be under ten. \
Textures are WebP, except in the library.`,
  ].join('\n\n');
}
