// Prints the results in docs/performance.md, as Markdown.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { checkout } from '../tests/js/locations.ts';
import { readJson } from '../tests/js/release.ts';
import { armyTable } from './army.ts';
import { bakeTable } from './bake.ts';
import { clipBytesSection, geometryBytesSection } from './bytes.ts';
import { cadTable } from './cad.ts';
import { basisuProgram, nativeGltfpackProgram } from './contenders.ts';
import { crowdTable } from './crowd.ts';
import { verifyTable } from './verify.ts';
import { type Options } from './inputs.ts';
import { kitTable } from './kit.ts';
import { meshTable } from './meshes.ts';
import { npmTable } from './npm.ts';
import { rebakeTable } from './rebake.ts';
import { rigSection } from './rig.ts';
import { growthSection, rebuildSection } from './scale.ts';
import { ktx2Section, oneLodSection, releaseSection, webpSection } from './speed.ts';
import { splitTable } from './split.ts';
import { startTable } from './start.ts';
import { triangleTable } from './triangles.ts';

interface Part {
  name: string;
  about: string;
  /** Scripts in scripts/setup. */
  needs?: string[];
  run: (options: Options) => string | Promise<string>;
}

const timed =
  (run: (repeats: number, scratch: string) => string | Promise<string>): Part['run'] =>
  ({ repeats, scratch }) =>
    run(repeats, scratch);

const speedParts: Part[] = [
  {
    name: 'release',
    about: 'the default, --rebake and --effort fast, beside the latest release',
    needs: ['released'],
    run: releaseSection,
  },
  { name: 'lod', about: 'one LOD, beside gltf-transform and gltfpack', needs: ['gltfpack'], run: oneLodSection },
  { name: 'webp', about: 'four LODs with WebP, beside gltf-transform', run: webpSection },
  {
    name: 'ktx2',
    about: 'four LODs, beside gltfpack and basisu',
    needs: ['gltfpack', 'basisu-tool'],
    run: ktx2Section,
  },
  { name: 'geometry', about: 'bytes of geometry at equal error, beside gltfpack', run: geometryBytesSection },
  { name: 'clips', about: 'bytes of clips at equal error, beside gltfpack', run: clipBytesSection },
  { name: 'rebuild', about: 'a rebuild of an unchanged library, beside its cold build', run: rebuildSection },
  { name: 'growth', about: 'ten times the triangles, clips and assets', run: growthSection },
  {
    name: 'meshes',
    about: 'skinned meshes and loose pieces, beside one static',
    needs: ['released'],
    run: timed(meshTable),
  },
  { name: 'start', about: 'time to start, beside gltfpack', needs: ['gltfpack'], run: startTable },
];

const parts: Part[] = [
  ...speedParts,
  {
    name: 'triangles',
    about: 'triangles kept at equal appearance, beside gltfpack',
    needs: ['chromium'],
    run: triangleTable,
  },
  {
    name: 'rebake',
    about: 'generated models, beside the latest release',
    needs: ['chromium', 'released'],
    run: rebakeTable,
  },
  { name: 'npm', about: 'the package that ./dev release npm made, beside the native program', run: npmTable },
  {
    name: 'verify',
    about: 'what verify reads from nginx',
    run: ({ models, assets = 300, scratch }) => verifyTable(models, assets, scratch),
  },
  {
    name: 'rig',
    about: 'new skeletons and weights, beside the old ones and Blender',
    needs: ['blender'],
    run: rigSection,
  },
  { name: 'split', about: 'time to cut a part free, at two sizes', run: timed(splitTable) },
  { name: 'cad', about: 'time to import from OpenSCAD, cold and changed', needs: ['openscad'], run: timed(cadTable) },
  { name: 'kit', about: 'time to animate 500 units in three.js, beside plain mixers', run: timed(kitTable) },
  { name: 'bake', about: 'time to bake a sprite, beside three.js', needs: ['chromium'], run: timed(bakeTable) },
  { name: 'army', about: 'time to draw and pick 5,000 models', needs: ['chromium'], run: timed(armyTable) },
  { name: 'crowd', about: 'time to draw 5,000 sprite units', needs: ['chromium'], run: timed(crowdTable) },
];

const usage = `usage: ./dev bench [PART...] [OPTION...]

${parts.map(({ name, about }) => `  ${name.padEnd(17)}${about}`).join('\n')}
  speed            every part from ${speedParts[0].name} to ${speedParts.at(-1)!.name}

  --models DIR     measure these in place of the corpus and the generated download
  --repeats N      runs of each command, of which the median counts (3)
  --assets N       the size of a generated library (1,000, or 300 for verify)
  --triangles N    of the generated download (500,000)
  --side PIXELS    of its three textures (2048)`;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    models: { type: 'string' },
    repeats: { type: 'string', default: '3' },
    assets: { type: 'string' },
    triangles: { type: 'string', default: '500000' },
    side: { type: 'string', default: '2048' },
    help: { type: 'boolean' },
  },
});
const named = (word: string): Part[] => (word === 'speed' ? speedParts : parts.filter(({ name }) => name === word));
const areCounts = [flags.repeats, flags.assets ?? '1', flags.triangles, flags.side].every((n) => /^[1-9]\d*$/.test(n));
if (flags.help || positionals.some((word) => named(word).length === 0) || !areCounts) {
  console.log(usage);
  process.exit(flags.help ? 0 : 2);
}
const wanted = positionals.length > 0 ? positionals.flatMap(named) : parts;

const needs = new Set(wanted.flatMap((part) => part.needs ?? []));
for (const need of needs) {
  if (spawnSync(join(checkout, `scripts/setup/${need}.sh`), { stdio: ['ignore', 2, 2] }).status !== 0) process.exit(2);
}

const packageVersion = (name: string): string =>
  readJson<{ version: string }>(join(checkout, 'node_modules', name, 'package.json')).version;
const programVersion = (path: string, flag: string): string | undefined =>
  /\d+\.[\d.]*\d/.exec(spawnSync(path, [flag], { encoding: 'utf8' }).stdout)?.[0];
const versions = [
  `gltf-transform ${packageVersion('@gltf-transform/cli')} and gltfpack ${packageVersion('gltfpack')} on Node.js ${process.versions.node}`,
  ...(needs.has('gltfpack') ? [`native gltfpack ${programVersion(nativeGltfpackProgram, '-v')}`] : []),
  ...(needs.has('basisu-tool') ? [`basisu ${programVersion(basisuProgram, '-version')}`] : []),
];
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB; load average ${loadavg()[0].toFixed(1)} at the start.
${versions.join('; ')}. Times are the median of ${flags.repeats}.`);

const options: Options = {
  models: flags.models && resolve(flags.models),
  repeats: Number(flags.repeats),
  assets: flags.assets === undefined ? undefined : Number(flags.assets),
  raw: { triangles: Number(flags.triangles), side: Number(flags.side) },
  scratch: mkdtempSync(join(tmpdir(), 'shipshape-bench-')),
};
try {
  for (const { run } of wanted) console.log(`\n${await run(options)}`);
} finally {
  rmSync(options.scratch, { recursive: true });
}
