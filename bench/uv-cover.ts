// Which texels of a model's images its triangles cover. A tool may put any colour in the others.
import type { Material, Primitive, Texture } from '@gltf-transform/core';
import { listTextureInfo } from '@gltf-transform/functions';

import { times } from '../tests/js/scenes/dice.ts';
import { readDocument } from './documents.ts';
import type { Texels } from './texels.ts';

const reads = (material: Material | null, texture: Texture): boolean =>
  material !== null && [material, ...material.listExtensions()].some((owner) => texture.listParents().includes(owner));

/** False if its UVs leave the image. */
function mark(primitive: Primitive, uvSet: number, { width, height }: Texels, marks: Uint8Array): boolean {
  const [uvs, indices] = [primitive.getAttribute(`TEXCOORD_${uvSet}`), primitive.getIndices()];
  if (!uvs || !indices) return false;
  for (let first = 0; first < indices.getCount(); first += 3) {
    const corners = times(3, (i) => uvs.getElement(indices.getScalar(first + i), [0, 0]));
    if (corners.flat().some((value) => value < -0.01 || value > 1.01)) return false;
    const [xs, ys] = [width, height].map((side, axis) => corners.map((uv) => uv[axis] * side - 0.5));
    for (let y = Math.max(Math.ceil(Math.min(...ys)), 0); y <= Math.min(Math.max(...ys), height - 1); y++) {
      for (let x = Math.max(Math.ceil(Math.min(...xs)), 0); x <= Math.min(Math.max(...xs), width - 1); x++) {
        const side = (a: number, b: number) => (xs[b] - xs[a]) * (y - ys[a]) - (ys[b] - ys[a]) * (x - xs[a]);
        if (side(0, 1) * side(1, 2) >= 0 && side(1, 2) * side(2, 0) >= 0) marks[y * width + x] = 1;
      }
    }
  }
  return true;
}

/** Makes the uncovered texels of `images`, which are the model's in order, transparent. One that tiles is left whole. */
export async function clearUncovered(model: string, images: Texels[]): Promise<void> {
  const root = (await readDocument(model)).getRoot();
  const primitives = root.listMeshes().flatMap((mesh) => mesh.listPrimitives());
  for (const [i, texture] of root.listTextures().entries()) {
    const marks = new Uint8Array(images[i].rgba.length / 4);
    const readers = primitives.filter((primitive) => reads(primitive.getMaterial(), texture));
    const isKnown = listTextureInfo(texture).every(
      (info) =>
        info.listExtensions().length === 0 && readers.every((each) => mark(each, info.getTexCoord(), images[i], marks)),
    );
    if (!isKnown || readers.length === 0) continue;
    for (const [texel, isCovered] of marks.entries()) images[i].rgba[4 * texel + 3] *= isCovered;
  }
}
