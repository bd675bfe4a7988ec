// Bytes of geometry and of clips, against the fewest that gltfpack needs to be as near the source.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';

import { deviationFrom, percent } from '../tests/js/oracle/deviation.ts';
import { joinGlb, splitGlb, viewBytes } from '../tests/js/oracle/glb.ts';
import { loadRig, parseGlb, selfContainedGlb } from '../tests/js/oracle/load.ts';
import { type Rig, toRig } from '../tests/js/oracle/rig.ts';
import { surfaceOf } from '../tests/js/oracle/surface.ts';
import { assertStatus, shipshape } from '../tests/js/program.ts';
import { type Files, readRelease } from '../tests/js/release.ts';
import { times } from '../tests/js/scenes/dice.ts';
import { rivalFlags } from './contenders.ts';
import { dials, packInMemory } from './gltfpack-search.ts';
import { bitsDial, gltfpackTuner, type Packed } from './gltfpack-tuning.ts';
import { generatedModel, type Options, realModels } from './inputs.ts';
import { ratio, table, whole } from './markdown.ts';
import { motionErrorFrom } from './motion-error.ts';
import { sum } from './usage.ts';

interface Size {
  bytes: number;
  gzipped: number;
}

interface Match {
  name: string;
  ours: Size & { error: number };
  theirs: Size & Pick<Packed, 'error' | 'flags'>;
  /** With the fair rival's flags alone, whatever the error. */
  untuned: Size & { error: number };
}

const knight = 'KayKit_Knight';
const rigOf = async (glb: Uint8Array): Promise<Rig> => toRig(await parseGlb(glb));

/** JSON counts, and images do not. */
function sizeOf(...files: Buffer[]): Size {
  const sizes = files.map((file) => {
    const glb = splitGlb(Buffer.from(file));
    const views = (glb.json.images ?? []).flatMap(({ bufferView }) => bufferView ?? []);
    const images = [...new Set(views)].map((view) => viewBytes(glb, view).fill(0));
    const blanks = sum(images.map((image) => image.length));
    return {
      bytes: file.length - blanks,
      gzipped: gzipSync(joinGlb(glb)).length - (blanks > 0 ? gzipSync(Buffer.alloc(blanks)).length : 0),
    };
  });
  return { bytes: sum(sizes.map(({ bytes }) => bytes)), gzipped: sum(sizes.map(({ gzipped }) => gzipped)) };
}

const less = (a: Size, b: Size): Size => ({ bytes: a.bytes - b.bytes, gzipped: a.gzipped - b.gzipped });

function withoutClips(file: Uint8Array): Buffer {
  const glb = splitGlb(Buffer.from(file));
  delete glb.json.animations;
  return joinGlb(glb);
}

/** The next call replaces the files. */
function buildBestLod(glb: Uint8Array, scratch: string): Files & { size: Size } {
  const home = join(scratch, 'bytes');
  const [source, out] = [join(home, 'model.glb'), join(home, 'out')];
  rmSync(home, { recursive: true, force: true });
  mkdirSync(home);
  writeFileSync(source, glb);
  assertStatus(shipshape('build', source, '-o', out, '--tiers', '1024', '--textures', 'keep', '--no-cache'), 0);
  const [{ model, animations }] = readRelease(home, out)[0].lods;
  const size = sizeOf(...(animations ? [model, animations] : [model]).map((path) => readFileSync(path)));
  return { model, animations, size };
}

async function matchGeometry(file: Uint8Array, scratch: string): Promise<Omit<Match, 'name'>> {
  const glb = withoutClips(file);
  const source = await rigOf(glb);
  const errorOf = deviationFrom(source);
  const built = buildBestLod(glb, scratch);
  const lod = await loadRig(built);
  const error = errorOf(lod);

  const tuner = gltfpackTuner(glb, async (packed) => errorOf(await rigOf(packed)), error);
  const untuned = await tuner.attempt([]);
  if (surfaceOf(lod).length < 0.99 * surfaceOf(source).length) {
    const rounded = (flag: string): string => (Number(flag) ? String(Number(Number(flag).toPrecision(3))) : flag);
    for (const dial of dials) await tuner.tighten(untuned, [times(63, (i) => ['-sp', ...dial(i / 63).map(rounded)])]);
  }
  await tuner.tighten(tuner.best(), [bitsDial('-vp', 16, 10)]);
  const best = tuner.best();
  return {
    ours: { ...built.size, error },
    theirs: { ...best, ...sizeOf(best.file) },
    untuned: { ...untuned, ...sizeOf(untuned.file) },
  };
}

/** What the clips add to each tool's files. */
async function matchClips(glb: Uint8Array, scratch: string): Promise<Omit<Match, 'name'>> {
  const errorOf = motionErrorFrom(await rigOf(glb), await rigOf(glb));
  const still = buildBestLod(withoutClips(glb), scratch).size;
  const built = buildBestLod(glb, scratch);
  const error = errorOf(await loadRig(built));

  const tuner = gltfpackTuner(glb, async (packed) => errorOf(await rigOf(packed)), error);
  const untuned = await tuner.attempt([]);
  for (const rate_hz of [0, 30, 24, 15]) {
    const finest = rate_hz > 0 ? await tuner.attempt(['-af', String(rate_hz)]) : untuned;
    if (finest.error > error) continue;
    await tuner.tighten(finest, [bitsDial('-ar', 15, 9), bitsDial('-at', 15, 9), bitsDial('-as', 14, 12)]);
  }
  const theirStill = sizeOf(await packInMemory(withoutClips(glb), rivalFlags));
  const added = (packed: Packed): Match['theirs'] => ({ ...packed, ...less(sizeOf(packed.file), theirStill) });
  return { ours: { ...less(built.size, still), error }, theirs: added(tuner.best()), untuned: added(untuned) };
}

const shareOf = (matches: Match[], figure: keyof Size): number =>
  sum(matches.map(({ ours }) => ours[figure])) / sum(matches.map(({ theirs }) => theirs[figure]));

async function section(
  title: string,
  models: string[],
  match: (glb: Uint8Array) => Promise<Omit<Match, 'name'>>,
): Promise<string> {
  const matches: Match[] = [];
  const notes: string[] = [];
  for (const model of models) {
    const name = basename(model, '.glb');
    console.error(`${title}: ${name}`);
    try {
      matches.push({ name, ...(await match(await selfContainedGlb(model))) });
    } catch (error) {
      notes.push(`${name} is left out: ${(error as Error).message.trim().split('\n').at(-1)}`);
    }
  }
  const rows = matches.map((one) => [
    one.name,
    ...[one.ours, one.theirs].flatMap(({ bytes, error }) => [whole(bytes), percent(error)]),
    ratio(shareOf([one], 'bytes')),
    ratio(shareOf([one], 'gzipped')),
    [
      ...(one.theirs.flags.length > 0 ? [`\`${one.theirs.flags.join(' ')}\``] : []),
      ...(one.theirs.error > one.ours.error ? ['(never as near)'] : []),
    ].join(' '),
    `${whole(one.untuned.bytes)} at ${percent(one.untuned.error)}`,
  ]);
  const heading = [
    'Model',
    'Shipshape',
    'Error',
    'gltfpack',
    'Error',
    'Ratio',
    'After gzip',
    'Its best flags',
    'Without them',
  ];
  return [`### ${title}`, table(heading, rows), `In all: ${ratio(shareOf(matches, 'bytes'))}.`, ...notes].join('\n\n');
}

export async function geometryBytesSection(options: Options): Promise<string> {
  const { scratch, raw } = options;
  const { models } = realModels(options, `{heavy/*,characters/${knight}}.glb`);
  // Each trial measures the whole source, so a full download would take minutes.
  if (!options.models) models.push(await generatedModel({ triangles: raw.triangles / 10, side: 1024 }, scratch));
  const match = (glb: Uint8Array) => matchGeometry(glb, scratch);
  return `${await section('Bytes of geometry at equal error', models, match)}

Tier 1024 without clips or images. npm's gltfpack runs with \`${rivalFlags.join(' ')}\` and the fewest bits of position, \
and where we simplify the fewest triangles, that leave it within our error. Only shape is measured: its normals and UVs \
stay at its default 8 and 12 bits.`;
}

export async function clipBytesSection(options: Options): Promise<string> {
  const models = realModels(options, `characters/{${knight},CesiumMan,Fox,Quaternius_wolf}.glb`).models.filter(
    (model) => splitGlb(readFileSync(model)).json.animations,
  );
  return `${await section('Bytes of clips at equal error', models, (glb) => matchClips(glb, options.scratch))}

What the clips add to each tool's files, JSON included. npm's gltfpack runs with \`${rivalFlags.join(' ')}\` and then \
the frame rate and bits that make it smallest within our error. Morph weights count as bytes, and not as error.`;
}
