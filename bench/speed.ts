// The races: who runs, and on what.
import {
  gltfTransformMeshopt,
  gltfTransformOptimize,
  gltfpackAndBasisu,
  nativeGltfpack,
  npmGltfpack,
  released,
  rivalFlags,
  shipshape,
} from './contenders.ts';
import { modelSets, type Options, realModels } from './inputs.ts';
import { type Race, raceSection } from './race.ts';

const heavy = 'heavy/*.glb';
/** KTX2 takes seconds an image. These have seven images, as PNG and JPEG. */
const fewImages = 'heavy/{ExplodingBarrel,VintageFan,trellis_elephant}.glb';

const oneLodFlags = '--tiers 1024 --textures keep';

const oneLod: Race = {
  title: 'One LOD, textures kept',
  contenders: [shipshape(oneLodFlags), gltfTransformMeshopt, npmGltfpack, nativeGltfpack],
  judged: { surface: true, textures: false },
  caveat: `gltfpack runs with \`${rivalFlags.join(' ')}\`, and with \`-si\` at our share of the triangles where we simplify; \
the native one has \`-af 30\`, as it cannot keep a clip's own keys. \`meshopt\` never simplifies. \
The peers use one thread and measure nothing, and two of them start Node.js.`,
};

const webp: Race = {
  title: 'Four LODs, WebP',
  contenders: [shipshape('--textures webp'), gltfTransformOptimize],
  judged: { surface: true, textures: true },
  caveat: `\`optimize\` is given each tier's texture size, share of the triangles and error bound, and keeps its own WebP \
quality. It also joins meshes and flattens nodes, measures nothing, and starts Node.js four times.`,
};

const ktx2: Race = {
  title: 'Four LODs, KTX2',
  contenders: [shipshape('--textures ktx2'), gltfpackAndBasisu],
  judged: { surface: false, textures: true },
  caveat: `\`basisu\` is at its defaults, with our size and codec for each image. It links the same build of the library, and \
may use every core. Neither peer measures anything, nor is their output put together.`,
};

const release: Race = {
  title: 'Beside the latest release',
  contenders: [released, ...['', '--rebake', '--effort fast'].map(shipshape)],
  judged: { surface: false, textures: false },
  caveat: 'Four LODs with KTX2 textures. The release does not measure appearance.',
};

const section =
  (race: Race, pattern: string) =>
  async (options: Options): Promise<string> =>
    raceSection(race, await modelSets(options, pattern), options);

export const oneLodSection = section(oneLod, heavy);
export const webpSection = section(webp, heavy);
export const ktx2Section = section(ktx2, fewImages);
export const releaseSection = (options: Options): Promise<string> =>
  raceSection(release, [realModels(options, '{generated,heavy}/*.glb')], options);
