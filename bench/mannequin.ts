// A textured, skinned character of 25,000 triangles on the knight's skeleton, so that his clips move it.
import { Document } from '@gltf-transform/core';
import sharp from 'sharp';
import { BufferAttribute, type BufferGeometry, MathUtils, Matrix4, SphereGeometry } from 'three';

import { addSkeleton, bones, sides } from '../examples/make/knight-rig.ts';
import { type Point, toPrimitive } from '../examples/make/shapes.ts';
import { accessor } from '../tests/js/scenes/accessor.ts';
import { times } from '../tests/js/scenes/dice.ts';

type Piece = [bone: string, radii: Point, centre: Point];

const textureSide = 1024;

/** Twenty, of 1,250 triangles each. */
const pieces: Piece[] = [
  ['Head', [0.19, 0.23, 0.2], [0, 1.53, 0]],
  ['Chest', [0.28, 0.22, 0.19], [0, 1.13, 0]],
  ['Spine', [0.22, 0.18, 0.16], [0, 0.94, 0]],
  ['Hips', [0.25, 0.16, 0.18], [0, 0.76, 0]],
  ['RightHand', [0.02, 0.05, 0.42], [-0.33, 0.7, 0.48]],
  ['LeftForeArm', [0.04, 0.26, 0.22], [0.42, 0.85, 0]],
  ...sides.flatMap(([side, x]): Piece[] => [
    [`${side}Arm`, [0.13, 0.11, 0.13], [0.31 * x, 1.2, 0]],
    [`${side}Arm`, [0.08, 0.17, 0.08], [0.33 * x, 1.07, 0]],
    [`${side}ForeArm`, [0.07, 0.16, 0.07], [0.33 * x, 0.85, 0]],
    [`${side}Hand`, [0.07, 0.08, 0.08], [0.33 * x, 0.7, 0]],
    [`${side}UpLeg`, [0.11, 0.22, 0.11], [0.12 * x, 0.56, 0]],
    [`${side}Leg`, [0.09, 0.21, 0.09], [0.12 * x, 0.26, 0]],
    [`${side}Foot`, [0.09, 0.07, 0.16], [0.12 * x, 0.07, 0.05]],
  ]),
];

/** Follows its bone, and near that bone's joint its parent too. It has a patch of the texture to itself. */
function shapeOf([bone, radii, centre]: Piece, index: number): BufferGeometry {
  const shape = new SphereGeometry(1, 25, 26).scale(...radii).translate(...centre);
  const joint = bones.findIndex(({ name }) => name === bone);
  const parent = bones.findIndex(({ name }) => name === (bones[joint].parent ?? 'Spine'));
  const [position, uv] = [shape.getAttribute('position'), shape.getAttribute('uv')];
  for (let i = 0; i < uv.count; i++)
    uv.setXY(i, (uv.getX(i) + (index % 5)) / 5, (uv.getY(i) + Math.floor(index / 5)) / 4);
  const weights = times(position.count, (i) => {
    const own = 0.6 + 0.39 * MathUtils.smoothstep(Math.abs(position.getY(i) - bones[joint].origin_in_model[1]), 0, 0.1);
    return [own, 1 - own, 0, 0];
  });
  const joints = times(position.count, () => [joint, parent, 0, 0]);
  return shape
    .setAttribute('skinIndex', new BufferAttribute(Uint8Array.from(joints.flat()), 4))
    .setAttribute('skinWeight', new BufferAttribute(Float32Array.from(weights.flat()), 4));
}

function tartan(): Promise<Buffer> {
  const pixels = Uint8Array.from({ length: textureSide * textureSide * 3 }, (_, i) => {
    const [x, y, channel] = [Math.floor(i / 3) % textureSide, Math.floor(i / 3 / textureSide), i % 3];
    return (
      128 +
      70 * Math.sin(x / 90 + 2 * channel) +
      35 * Math.sin(y / 9 + channel) +
      20 * Math.sin(x / 3) * Math.sin(y / 2)
    );
  });
  return sharp(pixels, { raw: { width: textureSide, height: textureSide, channels: 3 } })
    .png()
    .toBuffer();
}

export async function mannequin(): Promise<Document> {
  const document = new Document();
  document.createBuffer();
  const inverses = bones.flatMap(({ origin_in_model: [x, y, z] }) =>
    new Matrix4().makeTranslation(-x, -y, -z).toArray(),
  );
  const skin = document.createSkin().setInverseBindMatrices(accessor(document, 'MAT4', inverses));
  for (const joint of addSkeleton(document)) skin.addJoint(joint);
  const texture = document.createTexture().setMimeType('image/png');
  const material = document
    .createMaterial()
    .setMetallicFactor(0)
    .setBaseColorTexture(texture.setImage(await tartan()));
  const mesh = document.createMesh().addPrimitive(toPrimitive(document, pieces.map(shapeOf), material));
  document.getRoot().getDefaultScene()!.addChild(document.createNode('mannequin').setMesh(mesh).setSkin(skin));
  return document;
}
