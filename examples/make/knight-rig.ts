// The knight's skeleton. No bone is rotated at rest, so every bone's axes are the model's.
import type { Document, Node } from '@gltf-transform/core';

import type { Point } from './shapes.ts';

export interface Bone {
  name: string;
  parent?: string;
  origin_in_model: Point;
}

export const sides = [
  ['Left', 1],
  ['Right', -1],
] as const;

export const bones: Bone[] = [
  { name: 'Hips', origin_in_model: [0, 0.75, 0] },
  { name: 'Spine', parent: 'Hips', origin_in_model: [0, 0.88, 0] },
  { name: 'Chest', parent: 'Spine', origin_in_model: [0, 1.05, 0] },
  { name: 'Head', parent: 'Chest', origin_in_model: [0, 1.32, 0] },
  ...sides.flatMap(([side, x]): Bone[] => [
    { name: `${side}Arm`, parent: 'Chest', origin_in_model: [0.33 * x, 1.2, 0] },
    { name: `${side}ForeArm`, parent: `${side}Arm`, origin_in_model: [0.33 * x, 0.96, 0] },
    { name: `${side}Hand`, parent: `${side}ForeArm`, origin_in_model: [0.33 * x, 0.74, 0] },
    { name: `${side}UpLeg`, parent: 'Hips', origin_in_model: [0.12 * x, 0.72, 0] },
    { name: `${side}Leg`, parent: `${side}UpLeg`, origin_in_model: [0.12 * x, 0.4, 0] },
    { name: `${side}Foot`, parent: `${side}Leg`, origin_in_model: [0.12 * x, 0.1, 0] },
  ]),
  { name: 'WeaponTip', parent: 'RightHand', origin_in_model: [-0.33, 0.7, 0.9] },
];

/** Adds a scene that holds the skeleton, and returns its nodes in the order of `bones`. */
export function addSkeleton(document: Document): Node[] {
  const scene = document.createScene('knight');
  document.getRoot().setDefaultScene(scene);
  const nodes = bones.map((bone) => document.createNode(bone.name));
  bones.forEach((bone, i) => {
    const parent = bones.findIndex((other) => other.name === bone.parent);
    const from = bones[parent]?.origin_in_model ?? [0, 0, 0];
    nodes[i].setTranslation(bone.origin_in_model.map((value, axis) => Math.fround(value - from[axis])) as Point);
    (nodes[parent] ?? scene).addChild(nodes[i]);
  });
  return nodes;
}
