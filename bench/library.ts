// A library of small props that share nothing, so that no cache can do one's work for another.
import { Document } from '@gltf-transform/core';
import sharp from 'sharp';
import { SphereGeometry, Vector3 } from 'three';

import { toPrimitive } from '../examples/make/shapes.ts';
import { writeModel } from '../tests/js/scenes/wagon.ts';
import { fractal } from './noise.ts';

const side = 128;
export const propDescription = `about 1,500 triangles and a ${side} texture`;

function boulder(serial: number): SphereGeometry {
  const shape = new SphereGeometry(1, 32, 24);
  const positions = shape.getAttribute('position');
  for (let i = 0; i < positions.count; i++) {
    const point = new Vector3().fromBufferAttribute(positions, i);
    point.multiplyScalar(1 + 0.2 * fractal([point.x + 3 * serial, point.y, point.z], 1.5, 2, 0.3));
    positions.setXYZ(i, point.x, point.y, point.z);
  }
  shape.computeVertexNormals();
  return shape;
}

function stone(serial: number): Promise<Buffer> {
  const texels = new Uint8ClampedArray(side * side * 3);
  for (let texel = 0; texel < side * side; texel++) {
    const shade = 1 + 0.3 * fractal([(texel % side) / side, texel / side ** 2, serial], 5, 3, 0.5);
    texels.set([140 * shade, 125 * shade, 110 * shade], 3 * texel);
  }
  return sharp(texels, { raw: { width: side, height: side, channels: 3 } })
    .png()
    .toBuffer();
}

export async function writeLibrary(folder: string, count: number): Promise<void> {
  for (let serial = 0; serial < count; serial++) {
    const document = new Document();
    document.createBuffer();
    const texture = document.createTexture().setMimeType('image/png');
    const material = document.createMaterial('stone').setBaseColorTexture(texture.setImage(await stone(serial)));
    const mesh = document.createMesh().addPrimitive(toPrimitive(document, [boulder(serial)], material));
    document.getRoot().setDefaultScene(document.createScene().addChild(document.createNode('boulder').setMesh(mesh)));
    await writeModel(folder, `set_${serial % 20}/boulder_${serial}`, document);
  }
}
