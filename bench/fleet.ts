// A library of textured assets, half rigid and half rigged, made from the examples.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';

import { type Document, NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';

import { examplesFolder } from '../tests/js/locations.ts';
import { accessor } from '../tests/js/scenes/accessor.ts';
import { writeModel } from '../tests/js/scenes/wagon.ts';

const side = 1024;

/** The examples' maps are flat paint, which compresses far better than a painted or generated map with grain in it. */
async function weathered(png: Uint8Array): Promise<Uint8Array> {
  let state = 1;
  const next = () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff;
  const grain = (width: number, depth: number) =>
    sharp(
      Uint8Array.from({ length: width * width }, () => 128 + depth * (next() - 0.5)),
      { raw: { width, height: width, channels: 1 } },
    )
      .resize(side)
      .png()
      .toBuffer();
  const layers = await Promise.all([grain(32, 40), grain(128, 30), grain(512, 20)]);
  return sharp(png)
    .resize(side)
    .composite(layers.map((input) => ({ input, blend: 'overlay' })))
    .removeAlpha()
    .png()
    .toBuffer();
}

function paint(document: Document, [colour, normal]: Uint8Array[]): void {
  const root = document.getRoot();
  for (const old of root.listTextures()) old.dispose();
  const [colourMap, normalMap] = [colour, normal].map((png) =>
    document.createTexture().setMimeType('image/png').setImage(png),
  );
  for (const material of root.listMaterials()) material.setBaseColorTexture(colourMap).setNormalTexture(normalMap);
  for (const primitive of root.listMeshes().flatMap((mesh) => mesh.listPrimitives())) {
    if (primitive.getAttribute('TEXCOORD_0')) continue;
    const positions = primitive.getAttribute('POSITION')!.getArray()!;
    const fromFront = Array.from(positions).filter((_, i) => i % 3 !== 2);
    primitive.setAttribute('TEXCOORD_0', accessor(document, 'VEC2', fromFront));
  }
}

/** Each asset has its own files, and shares its textures and meshes with others, so the cache encodes those once. */
export async function writeFleet(folder: string, count: number): Promise<void> {
  const io = new NodeIO();
  const rigid = await io.read(join(examplesFolder, 'gyrocopter.glb'));
  const rigged = await io.read(join(examplesFolder, 'knight/character.glb'));
  const [material] = rigid.getRoot().listMaterials();
  const maps = await Promise.all(
    [material.getBaseColorTexture(), material.getNormalTexture()].map((texture) => weathered(texture!.getImage()!)),
  );
  for (const document of [rigid, rigged]) paint(document, maps);
  for (let serial = 0; serial < count; serial++) {
    const document = serial % 2 ? rigged : rigid;
    document.getRoot().listScenes()[0].setExtras({ serial });
    await writeModel(folder, document === rigid ? `rigid/${serial}` : `rigged/${serial}/character`, document);
    if (document === rigid) continue;
    copyFileSync(join(examplesFolder, 'knight/animations.glb'), join(folder, `rigged/${serial}/animations.glb`));
  }
}
