// A rigid machine whose parts a game turns by their nodes. They hold their own meshes, as most exporters leave them.
import { Document } from '@gltf-transform/core';
import type { BufferGeometry } from 'three';

import { colourMap, finish, normalMap } from './livery.ts';
import { ellipsoid, pipe, type Point, revolve, toPrimitive } from './shapes.ts';

const quarterTurn = Math.PI / 2;

function airframe(): BufferGeometry[] {
  const hull = revolve(
    [
      [0, -2.1],
      [0.09, -2],
      [0.14, -1.4],
      [0.3, -0.75],
      [0.55, -0.1],
      [0.58, 0.45],
      [0.42, 1],
      [0.17, 1.25],
      [0, 1.29],
    ],
    36,
    28,
  );
  const mast = revolve(
    [
      [0.3, 1.35],
      [0.25, 1.6],
      [0.1, 1.78],
      [0.05, 1.9],
      [0.05, 2.05],
    ],
    8,
    16,
  );
  const fin = () => finish('blade', ellipsoid([0.03, 0.36, 0.22], [0, 0.24, 0], 14));
  const undercarriage = [-1, 1].flatMap((x) => [
    pipe(
      [
        [0.6 * x, 0.04, -0.7],
        [0.6 * x, 0.04, 0],
        [0.6 * x, 0.05, 0.75],
        [0.6 * x, 0.2, 1.05],
      ],
      0.04,
      14,
    ),
    ...[-0.3, 0.5].map((z) =>
      pipe(
        [
          [0.25 * x, 0.7, z],
          [0.52 * x, 0.42, z],
          [0.6 * x, 0.06, z],
        ],
        0.03,
        6,
      ),
    ),
  ]);
  return [
    finish('hull', hull.rotateX(quarterTurn).translate(0, 1, 0)),
    finish('glass', ellipsoid([0.36, 0.33, 0.52], [0, 1.3, 0.56], 20)),
    finish('brass', mast.translate(0, 0, -0.1)),
    ...[0, 1.25, -1.25].map((lean) =>
      fin()
        .rotateX(-0.35)
        .rotateZ(lean * 1.3)
        .translate(0, 1, -1.85),
    ),
    ...undercarriage.map((tube) => finish('steel', tube)),
  ];
}

/** About the origin, with the shaft along Y. */
function rotor(): BufferGeometry[] {
  const pitch = 0.2;
  const blades = [0, 1, 2].map((i) => {
    const blade = revolve(
      [
        [0.03, 0.05],
        [0.05, 0.25],
        [0.13, 0.6],
        [0.14, 1.4],
        [0.1, 1.75],
        [0, 1.82],
      ],
      14,
      10,
    );
    blade.scale(0.16, 1, 1).rotateZ(-quarterTurn).rotateX(pitch);
    return finish('blade', blade.rotateY((i * 2 * Math.PI) / 3));
  });
  return [finish('brass', ellipsoid([0.15, 0.09, 0.15], [0, 0, 0], 18)), ...blades];
}

/** Hinged at the origin, pointing along Z. */
function cannon(): BufferGeometry[] {
  const barrel = revolve(
    [
      [0.08, 0],
      [0.075, 0.3],
      [0.05, 0.42],
      [0.05, 0.72],
      [0.075, 0.82],
      [0.04, 0.85],
      [0, 0.78],
    ],
    16,
    12,
  );
  return [finish('brass', ellipsoid([0.17, 0.13, 0.13], [0, 0, 0])), finish('steel', barrel.rotateX(quarterTurn))];
}

/** Hinged at the origin, trailing below it. It has no child, so other optimisers put their offsets on its own node. */
function hook(): BufferGeometry[] {
  const shank = pipe(
    [
      [0, 0, 0],
      [0, -0.2, -0.3],
      [0, -0.42, -0.55],
      [0, -0.56, -0.52],
      [0, -0.54, -0.38],
    ],
    0.025,
    16,
  );
  return [finish('brass', ellipsoid([0.09, 0.07, 0.07], [0, 0, 0], 12)), finish('steel', shank)];
}

export async function gyrocopter(): Promise<Document> {
  const document = new Document();
  document.createBuffer();
  const texture = (name: string, png: Uint8Array) =>
    document.createTexture(name).setMimeType('image/png').setImage(png);
  const paint = document
    .createMaterial('paint')
    .setBaseColorTexture(texture('colour', await colourMap()))
    .setNormalTexture(texture('normal', await normalMap()))
    .setMetallicFactor(0.15)
    .setRoughnessFactor(0.5);
  const part = (name: string, origin: Point, shapes: BufferGeometry[]) =>
    document
      .createNode(name)
      .setTranslation(origin)
      .setMesh(document.createMesh(name).addPrimitive(toPrimitive(document, shapes, paint)));

  const muzzle = document.createNode('muzzle').setTranslation([0, 0, 0.85]).setExtras({ projectile: 'shell' });
  const body = part('gyrocopter', [0, 0, 0], airframe())
    .setExtras({ hitPoints: 120, isFlying: true })
    .addChild(part('rotor_main', [0, 2.05, -0.1], rotor()).setExtras({ rpm: 380 }))
    .addChild(part('arm_cannon', [0, 0.5, 0.8], cannon()).addChild(muzzle))
    .addChild(part('arm_hook', [0, 0.76, -0.9], hook()));
  document.getRoot().setDefaultScene(document.createScene('gyrocopter').addChild(body));
  return document;
}
