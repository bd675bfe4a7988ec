// How each tool is run. A peer is asked for the triangles, sizes and codecs that Shipshape has just written.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { KHR_DF_MODEL_UASTC, KHR_DF_TRANSFER_SRGB, read as readKtx2 } from 'ktx-parse';

import { checkout, gltfpackScript, gltfTransformScript, program } from '../tests/js/locations.ts';
import { readRelease } from '../tests/js/release.ts';
import { readDocument, writeDocument } from './documents.ts';
import { productsIn } from './products.ts';
import type { Contender, Job } from './race.ts';
import { decode, imagesIn, isKtx2 } from './texels.ts';
import { readOriginals } from './texture-loss.ts';

export const nativeGltfpackProgram = join(checkout, '.deps/gltfpack/gltfpack');
export const releasedProgram = process.env.SHIPSHAPE_RELEASED ?? join(checkout, '.deps/released/build/shipshape');
export const basisuProgram = join(checkout, '.deps/basisu-tool/basisu');

/** Keeps names, extras and motion, which is the nearest that gltfpack comes to the contract. */
export const rivalFlags = ['-cc', '-kn', '-ke', '-km', '-af', '0', '-ar', '16'];

/** Each tier's largest error, as a share of the diagonal. */
const errorBounds: Record<number, number> = { 1024: 0.005, 512: 0.01, 256: 0.02, 128: 0.04 };

function folderIn(out: string, name: string | number): string {
  mkdirSync(join(out, String(name)), { recursive: true });
  return join(out, String(name));
}

/** `share` is of the source's triangles. Dropping a few that have no area is not simplifying. */
function lodsToMatch({ triangles, out, ours }: Job): { tier: number; share?: string; path: string }[] {
  return readRelease('', ours)[0].lods.map((lod) => ({
    tier: lod.tier,
    share: lod.triangles < 0.99 * triangles ? (lod.triangles / triangles).toFixed(4) : undefined,
    path: join(folderIn(out, lod.tier), 'model.glb'),
  }));
}

const builder = (label: string, path: string, flags: string): Contender => ({
  label,
  commands: ({ model, out }) => [[path, 'build', model, '-o', out, '--no-cache', ...flags.split(' ').filter(Boolean)]],
});

export const shipshape = (flags: string): Contender => builder(`\`${`build ${flags}`.trim()}\``, program, flags);
export const released = builder('Release 7cd53f0', releasedProgram, '');

export const gltfTransformMeshopt: Contender = {
  label: '`gltf-transform meshopt`',
  commands: (job) =>
    lodsToMatch(job).map(({ path }) => [process.execPath, gltfTransformScript, 'meshopt', job.model, path]),
};

export const gltfTransformOptimize: Contender = {
  label: '`gltf-transform optimize --texture-compress webp`, once a tier',
  commands: (job) =>
    lodsToMatch(job).map(({ tier, share, path }) => [
      ...[process.execPath, gltfTransformScript, 'optimize', job.model, path],
      ...['--texture-compress', 'webp', '--texture-size', String(tier)],
      ...(share ? ['--simplify-ratio', share, '--simplify-error', String(errorBounds[tier])] : ['--simplify', 'false']),
    ]),
};

const gltfpack = (label: string, start: string[], more: string[] = []): Contender => ({
  label,
  commands: (job) =>
    lodsToMatch(job).map(({ share, path }) => [
      ...[...start, '-i', job.model, '-o', path, ...rivalFlags, ...more],
      ...(share ? ['-si', share] : []),
    ]),
});

export const npmGltfpack = gltfpack('`gltfpack`, from npm', [process.execPath, gltfpackScript]);
/** Debian's is old enough to take `-af 0` for one key a second. */
export const nativeGltfpack = gltfpack('`gltfpack`, native', [nativeGltfpackProgram], ['-af', '30']);

/** Images that take the same flags share a process. */
const basisu: Contender = {
  label: '`basisu -mipmap -resample W H`, once a tier',
  async commands({ model, out, ours }) {
    const images = imagesIn(model);
    const originals = await readOriginals(model);
    const paths = images.map((image, i) => {
      const path = join(folderIn(out, 'source'), `${i}.${image[0] === 0xff ? 'jpg' : 'png'}`);
      writeFileSync(path, image);
      return path;
    });
    const runs = new Map<string, { flags: string[]; files: Set<string> }>();
    for (const { tier, path } of productsIn(ours)) {
      for (const image of imagesIn(path).filter(isKtx2)) {
        const copy = await decode(image);
        const [{ colorModel, transferFunction }] = readKtx2(image).dataFormatDescriptor;
        const flags = [
          ...['-quiet', '-mipmap', '-resample', String(copy.width), String(copy.height)],
          ...(colorModel === KHR_DF_MODEL_UASTC ? ['-uastc'] : []),
          ...(transferFunction === KHR_DF_TRANSFER_SRGB ? [] : ['-linear']),
          ...(copy.rgba.every((step, i) => i % 4 < 3 || step === 255) ? ['-no_alpha'] : []),
          ...['-output_path', folderIn(out, tier)],
        ];
        if (!runs.has(flags.join())) runs.set(flags.join(), { flags, files: new Set() });
        runs.get(flags.join())!.files.add(paths[originals.indexOf(copy)]);
      }
    }
    return [...runs.values()].map(({ flags, files }) => [basisuProgram, ...flags, ...files]);
  },
};

/** gltfpack is given the model without its images, and told to keep the UVs. */
export const gltfpackAndBasisu: Contender = {
  label: 'Native `gltfpack` and `basisu`, once a tier',
  async commands(job) {
    const document = await readDocument(job.model);
    document.disposeExtension('EXT_meshopt_compression');
    for (const texture of document.getRoot().listTextures()) texture.dispose();
    const model = join(folderIn(job.out, 'source/bare'), 'model.glb');
    await writeDocument(model, document);
    const packs = await nativeGltfpack.commands({ ...job, model });
    return [...packs.map((command) => [...command, '-kv']), ...(await basisu.commands(job))];
  },
};
