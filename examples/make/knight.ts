// A skinned character, without clips.
import { Document } from '@gltf-transform/core';
import { BufferAttribute, type BufferGeometry, Color, MathUtils, Matrix4 } from 'three';

import { addSkeleton, bones, sides } from './knight-rig.ts';
import { ellipsoid, pipe, revolve, toPrimitive } from './shapes.ts';

/** Binds a shape to a chain of bones, listed from its root, blending where its height passes each joint. */
function bind(shape: BufferGeometry, ...chain: string[]): BufferGeometry {
  const blend_m = 0.07;
  const joints = chain.map((name) => bones.findIndex((bone) => bone.name === name));
  const heights = joints.map((joint) => bones[joint].origin_in_model[1]);
  const position = shape.getAttribute('position');
  const indices = new Uint8Array(position.count * 4);
  const weights = new Float32Array(position.count * 4);
  for (let vertex = 0; vertex < position.count; vertex++) {
    const past = heights.map((height, i) => {
      if (i === 0) return 1;
      const along = (position.getY(vertex) - height) * Math.sign(height - heights[i - 1]);
      return Math.round(MathUtils.smoothstep(along, -blend_m, blend_m) * 256) / 256;
    });
    joints.forEach((joint, i) => {
      const weight = past[i] - (past[i + 1] ?? 0);
      weights[vertex * 4 + i] = weight;
      indices[vertex * 4 + i] = weight > 0 ? joint : 0;
    });
  }
  shape.deleteAttribute('uv');
  return shape
    .setAttribute('skinIndex', new BufferAttribute(indices, 4))
    .setAttribute('skinWeight', new BufferAttribute(weights, 4));
}

function armour(): BufferGeometry[] {
  const helmet = revolve(
    [
      [0, 1.3],
      [0.17, 1.31],
      [0.215, 1.42],
      [0.21, 1.58],
      [0.13, 1.72],
      [0, 1.76],
    ],
    14,
    24,
  );
  return [
    bind(helmet, 'Head'),
    bind(ellipsoid([0.012, 0.05, 0.42], [-0.33, 0.7, 0.48], 12), 'RightHand'),
    ...sides.flatMap(([side, x]) => {
      const arm = revolve(
        [
          [0, 0.72],
          [0.07, 0.76],
          [0.07, 0.88],
          [0.06, 0.96],
          [0.07, 1.1],
          [0, 1.24],
        ],
        16,
        12,
      );
      const leg = revolve(
        [
          [0, 0.06],
          [0.07, 0.12],
          [0.085, 0.28],
          [0.075, 0.4],
          [0.1, 0.62],
          [0, 0.78],
        ],
        18,
        12,
      );
      return [
        bind(ellipsoid([0.135, 0.11, 0.135], [0.31 * x, 1.2, 0]), `${side}Arm`),
        bind(arm.translate(0.33 * x, 0, 0), `${side}Arm`, `${side}ForeArm`),
        bind(leg.translate(0.12 * x, 0, 0), `${side}UpLeg`, `${side}Leg`),
      ];
    }),
  ];
}

function cloth(): BufferGeometry[] {
  const tunic = revolve(
    [
      [0, 0.64],
      [0.24, 0.6],
      [0.25, 0.68],
      [0.2, 0.85],
      [0.26, 1.1],
      [0.2, 1.27],
      [0, 1.33],
    ],
    26,
    24,
  );
  return [
    bind(tunic.scale(1, 1, 0.8), 'Hips', 'Spine', 'Chest'),
    bind(ellipsoid([0.04, 0.13, 0.22], [0, 0, 0]).rotateX(-0.45).translate(0, 1.77, -0.08), 'Head'),
    bind(ellipsoid([0.04, 0.26, 0.22], [0.42, 0.85, 0.02], 20), 'LeftForeArm'),
  ];
}

function leather(): BufferGeometry[] {
  const belt = revolve(
    [
      [0.2, 0.8],
      [0.222, 0.82],
      [0.218, 0.87],
      [0.19, 0.89],
    ],
    4,
    24,
  );
  return [
    bind(belt.scale(1, 1, 0.8), 'Hips', 'Spine'),
    bind(ellipsoid([0.17, 0.035, 0.12], [0, 1.53, 0.11]), 'Head'),
    ...sides.flatMap(([side, x]) => [
      bind(ellipsoid([0.075, 0.08, 0.08], [0.33 * x, 0.7, 0], 12), `${side}Hand`),
      bind(ellipsoid([0.095, 0.075, 0.16], [0.12 * x, 0.075, 0.05], 14), `${side}Foot`),
    ]),
  ];
}

function gold(): BufferGeometry[] {
  return [
    bind(
      pipe(
        [
          [-0.33, 0.58, 0.13],
          [-0.33, 0.7, 0.1],
          [-0.33, 0.82, 0.13],
        ],
        0.022,
        4,
      ),
      'RightHand',
    ),
    bind(ellipsoid([0.04, 0.07, 0.07], [0.45, 0.85, 0.02], 12), 'LeftForeArm'),
    bind(ellipsoid([0.05, 0.05, 0.02], [0, 0.845, 0.175], 10), 'Hips', 'Spine'),
  ];
}

export function knight(): Document {
  const document = new Document();
  const buffer = document.createBuffer();
  const joints = addSkeleton(document);

  const inverses = bones.flatMap((bone) =>
    new Matrix4()
      .makeTranslation(...bone.origin_in_model)
      .invert()
      .toArray(),
  );
  const skin = document
    .createSkin('knight')
    .setInverseBindMatrices(document.createAccessor('', buffer).setType('MAT4').setArray(Float32Array.from(inverses)));
  for (const joint of joints) skin.addJoint(joint);

  const mesh = document.createMesh('knight');
  const layers = [
    ['armour', armour(), 0xaab4c2, 0.7],
    ['cloth', cloth(), 0xb02a30, 0],
    ['leather', leather(), 0x3a2a22, 0],
    ['gold', gold(), 0xe0b040, 0.7],
  ] as const;
  for (const [name, shapes, colour, metal] of layers) {
    const { r, g, b } = new Color(colour);
    const material = document.createMaterial(name).setBaseColorFactor([r, g, b, 1]);
    mesh.addPrimitive(
      toPrimitive(document, shapes, material.setMetallicFactor(metal).setRoughnessFactor(0.85 - metal / 2)),
    );
  }
  const body = document.createNode('knight').setMesh(mesh).setSkin(skin).setExtras({ hitPoints: 80 });
  document.getRoot().getDefaultScene()!.addChild(body);
  return document;
}
