// The races: who runs, on what, and what Shipshape aims for in each.
import {
  basisu,
  gltfTransformMeshopt,
  gltfTransformOptimize,
  nativeGltfpack,
  npmGltfpack,
  rivalFlags,
  shipshape,
  shipshapeTexturesOnly,
  shipshapeUnsimplified,
} from './contenders.ts';
import { modelSets, type Options } from './inputs.ts';
import { type Race, raceSection, type Totals } from './race.ts';
import type { Target } from './targets.ts';

const heavy = 'heavy/*.glb';
/** KTX2 takes seconds an image. These have seven images, as PNG and JPEG. */
const fewImages = 'heavy/{ExplodingBarrel,VintageFan,trellis_elephant}.glb';

const oneLodFlags = '--tiers 1024 --textures keep';

const oneLod: Race = {
  title: 'One LOD, textures kept',
  contenders: [
    shipshape(oneLodFlags),
    gltfTransformMeshopt,
    npmGltfpack,
    nativeGltfpack,
    { ...shipshape(`${oneLodFlags} -j 1`), label: 'Shipshape, on one thread' },
    shipshapeUnsimplified(oneLodFlags),
  ],
  judged: { surface: true, textures: false },
  targets: ([ours, transform, npm, native, , unsimplified]) => [
    { aim: 'Speed over `gltf-transform meshopt`', value: transform.wall_s / ours.wall_s, atLeast: 10 },
    { aim: 'The same, when neither simplifies', value: transform.wall_s / unsimplified.wall_s, atLeast: 10 },
    { aim: "Speed over npm's gltfpack", value: npm.wall_s / ours.wall_s, atLeast: 2 },
    { aim: "Time over native gltfpack's", value: ours.wall_s / native.wall_s, atMost: 1.5 },
  ],
  caveat: `gltfpack runs with \`${rivalFlags.join(' ')}\`, and with \`-si\` at our share of the triangles where we simplify; \
the native one has \`-af 30\`, as it cannot keep a clip's own keys. \`meshopt\` never simplifies. \
The peers use one thread and measure nothing, and two of them start Node.js.`,
};

const webp: Race = {
  title: 'Four LODs, WebP',
  contenders: [shipshape('--textures webp'), gltfTransformOptimize],
  judged: { surface: true, textures: true },
  targets: ([ours, transform]) => [
    { aim: 'Speed over four `optimize` runs', value: transform.wall_s / ours.wall_s, atLeast: 4 },
    { aim: 'Peak memory over theirs', value: ours.peak_mb / transform.peak_mb, atMost: 0.5 },
  ],
  caveat: `\`optimize\` is given each tier's texture size, share of the triangles and error bound, and keeps its own WebP \
quality. It also joins meshes and flattens nodes, measures nothing, and starts Node.js four times.`,
};

const decibels = (value: number): string => `${value.toFixed(2)} dB`;

const besideBasis = (ours: Totals, basis: Totals, alone: Totals): Target[] => [
  { aim: 'Speed over `basisu`', value: basis.wall_s / ours.wall_s, atLeast: 2 },
  { aim: 'The same, on the textures alone', value: basis.wall_s / alone.wall_s, atLeast: 2 },
  { aim: 'PSNR lost to `basisu`', value: basis.psnr_db - ours.psnr_db, atMost: 0.2, format: decibels },
];

const ktx2Race = (title: string, flags: string, codecs: string): Race => ({
  title,
  contenders: [shipshape(flags), basisu, shipshapeTexturesOnly(flags)],
  judged: { surface: false, textures: true },
  targets: ([ours, basis, alone]) => besideBasis(ours, basis, alone),
  caveat: `${codecs} Both link one build of the library and may use every core. \`basisu\` spreads one image at a time over \
them, so CPU seconds are the fairer measure of the work. It decodes each image again for each tier, and touches no geometry.`,
});

const etc1s = ktx2Race('Four LODs, ETC1S', '--textures etc1s', '`basisu` is at its defaults: quality 128, effort 1.');
const ktx2 = ktx2Race(
  'Four LODs, KTX2 as by default',
  '--textures ktx2',
  '`basisu` is at its defaults, with `-uastc` (level 2) for the images where we chose UASTC.',
);

const effort: Race = {
  title: 'What effort buys',
  contenders: ['default', 'fast', 'best'].map((level) => shipshape(`--effort ${level}`)),
  judged: { surface: true, textures: true },
  caveat: 'Four LODs with KTX2 textures. Every level keeps the same bounds on error.',
};

const section =
  (race: Race, pattern: string) =>
  async (options: Options): Promise<string> =>
    raceSection(race, await modelSets(options, pattern), options);

export const oneLodSection = section(oneLod, heavy);
export const webpSection = section(webp, heavy);
export const etc1sSection = section(etc1s, fewImages);
export const ktx2Section = section(ktx2, fewImages);
export const effortSection = section(effort, 'heavy/{ExplodingBarrel,trellis_elephant}.glb');
