// How each tool is run. A peer is asked for the triangles, sizes and codecs that Shipshape has just written.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { compactPrimitive } from '@gltf-transform/functions';
import { KHR_DF_MODEL_UASTC, KHR_DF_TRANSFER_SRGB, read as readKtx2 } from 'ktx-parse';
import { MeshoptDecoder } from 'meshoptimizer/decoder';

import { checkout, gltfpackScript, gltfTransformScript, program } from '../tests/js/locations.ts';
import { selfContainedGlb } from '../tests/js/oracle/load.ts';
import { readRelease } from '../tests/js/release.ts';
import { productsIn } from './products.ts';
import type { Contender, Job } from './race.ts';
import { decode, imagesIn, isKtx2 } from './texels.ts';
import { readOriginals } from './texture-loss.ts';

export const nativeGltfpackProgram = join(checkout, '.deps/gltfpack/gltfpack');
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

const build = (model: string, out: string, flags: string): string[][] => [
  [program, 'build', model, '-o', out, '--no-cache', ...flags.split(' ')],
];

export const shipshape = (flags: string): Contender => ({
  label: `\`shipshape build ${flags}\``,
  commands: ({ model, out }) => build(model, out, flags),
});

export const shipshapeUnsimplified = (flags: string): Contender => ({
  label: 'Shipshape, with `maxTriangles` above the count',
  commands({ model, triangles, out }) {
    const folder = folderIn(out, 'source');
    symlinkSync(model, join(folder, 'model.glb'));
    writeFileSync(join(folder, 'shipshape.json'), JSON.stringify({ maxTriangles: triangles + 1000 }));
    return build(join(folder, 'model.glb'), out, flags);
  },
});

/** On a copy of the model with one triangle left in each primitive. */
export const shipshapeTexturesOnly = (flags: string): Contender => ({
  label: 'Shipshape, on the textures alone',
  async commands({ model, out }) {
    const io = new NodeIO()
      .registerExtensions(ALL_EXTENSIONS)
      .registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
    const document = await io.readBinary(await selfContainedGlb(model));
    document.disposeExtension('EXT_meshopt_compression');
    const root = document.getRoot();
    for (const primitive of root.listMeshes().flatMap((mesh) => mesh.listPrimitives())) {
      const indices = primitive.getIndices();
      if (indices) compactPrimitive(primitive.setIndices(indices.clone().setArray(indices.getArray()!.slice(0, 3))));
    }
    for (const accessor of root.listAccessors()) if (accessor.listParents().length === 1) accessor.dispose();
    const path = join(folderIn(out, 'source'), 'model.glb');
    await io.write(path, document);
    return build(path, out, flags);
  },
});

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
export const basisu: Contender = {
  label: '`basisu -mipmap -resample W H`, once a tier',
  async commands({ model, out, ours }) {
    const images = imagesIn(model);
    const originals = await readOriginals(images);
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
