// What a rebuild costs, and how a build grows with its input.
import { rmSync } from 'node:fs';
import { join } from 'node:path';

import { program } from '../tests/js/locations.ts';
import { times } from '../tests/js/scenes/dice.ts';
import { generatedModel, type Options } from './inputs.ts';
import { propDescription, writeLibrary } from './library.ts';
import { table, whole } from './markdown.ts';
import { writeRepertoire } from './clip-library.ts';
import { type Target, targetTable } from './targets.ts';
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
  const format = (share: number): string => `${(100 * share).toFixed(2)}%`;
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
    targetTable([
      { aim: 'The first rebuild over the cold build', value: first.wall_s / cold.wall_s, atMost: 0.01, format },
    ]),
    `Each asset is a different prop of ${propDescription}. Heavier assets would make the share smaller.`,
  ].join('\n\n');
}

export async function growthSection(options: Options): Promise<string> {
  const { repeats, scratch, raw, assets = usualAssets } = options;
  const withTexturesKept = (source: string): Usage =>
    typical(times(repeats, () => coldBuild(source, join(scratch, 'built'), '--textures', 'keep')));
  const kinds: { noun: string; most: number; cost: (count: number) => Promise<Usage> }[] = [
    {
      noun: 'triangles',
      most: raw.triangles,
      cost: async (triangles) => withTexturesKept(await generatedModel({ triangles, side: 64 }, scratch)),
    },
    {
      noun: 'clips',
      most: mostClips,
      async cost(count) {
        await writeRepertoire(join(scratch, `clips-${count}`), count);
        return withTexturesKept(join(scratch, `clips-${count}`));
      },
    },
    { noun: 'assets', most: assets, cost: async (count) => (await buildLibrary(count, options)).cold },
  ];
  const rows: string[][] = [];
  const targets: Target[] = [];
  for (const { noun, most, cost } of kinds) {
    console.error(`Growth: ${noun}`);
    const tenth = Math.ceil(most / 10);
    const [small, large] = [await cost(tenth), await cost(most)];
    rows.push([`${whole(tenth)} ${noun}`, ...cells(small)], [`${whole(most)} ${noun}`, ...cells(large)]);
    targets.push(
      { aim: `Time for ten times the ${noun}`, value: large.wall_s / small.wall_s, atMost: 12 },
      { aim: `Memory for ten times the ${noun}`, value: large.peak_mb / small.peak_mb, atMost: 12 },
    );
  }
  return [
    '### Ten times the work',
    table(['Four LODs, with a cold cache', ...heading], rows),
    targetTable(targets),
    `Both sizes pay the same fixed costs, such as start-up and the mesh that the clips move, so a ratio can be under ten. \
Textures are kept, except in the library.`,
  ].join('\n\n');
}
