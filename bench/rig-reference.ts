// A rigged model, taken apart: the statue that it would be without its skeleton, and what that skeleton does.
import { Document, NodeIO } from '@gltf-transform/core';
import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';

import { loadRig } from '../tests/js/oracle/load.ts';
import { applyPose, type Pose, type Rig } from '../tests/js/oracle/rig.ts';
import { surfaceOf } from '../tests/js/oracle/surface.ts';
import type { Files } from '../tests/js/release.ts';
import { accessor } from '../tests/js/scenes/accessor.ts';

/** The joints that are compared, by their Mixamo names. */
export const limbBones = ['Arm', 'ForeArm', 'Hand', 'UpLeg', 'Leg', 'Foot'] as const;

/** For each of those, and then the head, its name in some rig. `$` stands for the side. */
export interface BoneNames {
  sides: [left: string, right: string];
  limbs: string[];
  head: string;
}

export const mixamoNames: BoneNames = {
  sides: ['Left', 'Right'],
  limbs: limbBones.map((bone) => `(mixamorig)?$${bone}`),
  head: '(mixamorig)?Head',
};

export interface Reference {
  /** Three corners for each triangle. */
  corners: Vector3[];
  /** Mixamo names to places at rest. */
  joints: Map<string, Vector3>;
  /** Through its walk: where the corners are, and how each bone has moved from its rest. */
  frames: { corners: Vector3[]; motions: Map<string, Matrix4> }[];
}

const cornersOf = (rig: Rig, pose?: Pose): Vector3[] => surfaceOf(rig, pose).flatMap(({ a, b, c }) => [a, b, c]);

function ancestry(node: Object3D): Object3D[] {
  return node.parent ? [...ancestry(node.parent), node] : [node];
}

function findBones(rig: Rig, { sides, limbs, head }: BoneNames): Map<string, Object3D> {
  const named = (pattern: string): Object3D => {
    const found = rig.nodes.filter(({ name }) => new RegExp(`^(?:${pattern})$`).test(name));
    if (found.length === 0) throw new Error(`no node matches ${pattern}`);
    return found.find((node) => 'isBone' in node) ?? found[0];
  };
  const bones = new Map([['Head', named(head)]]);
  for (const [i, side] of ['Left', 'Right'].entries())
    for (const [j, bone] of limbBones.entries()) bones.set(side + bone, named(limbs[j].replaceAll('$', sides[i])));
  const above = (...names: string[]): Object3D[] =>
    ancestry(bones.get(names[0])!).filter((node) => names.every((name) => ancestry(bones.get(name)!).includes(node)));
  const trunk = above('LeftArm', 'RightArm').slice(above('LeftUpLeg', 'RightUpLeg', 'LeftArm').length - 1);
  for (const [i, name] of ['Hips', 'Spine', 'Spine1', 'Spine2'].entries())
    bones.set(name, trunk[Math.round((i * (trunk.length - 1)) / 3)]);
  for (const side of ['Left', 'Right']) bones.set(`${side}Shoulder`, bones.get(`${side}Arm`)!.parent!);
  return bones.set('Neck', bones.get('Head')!.parent!);
}

export async function loadReference(files: Files, names: BoneNames): Promise<Reference> {
  const rig = await loadRig(files);
  const bones = [...findBones(rig, names)];
  const corners = cornersOf(rig);
  const joints = new Map(bones.map(([name, node]) => [name, node.getWorldPosition(new Vector3())]));
  const inverses = bones.map(([, node]) => node.matrixWorld.clone().invert());
  const walk = [/^walk(ing)?(_a)?$/i, /walk/i, /run/i, /^$/]
    .map((pattern) => rig.clips.find(({ name }) => pattern.test(name)))
    .find((clip) => clip);
  const frames = Array.from({ length: walk ? 12 : 0 }, (_, frame) => {
    const pose = { clip: { name: walk!.name, time_s: (walk!.duration_s * (frame + 0.5)) / 12 } };
    applyPose(rig, pose);
    const motions = new Map(bones.map(([name, node], i) => [name, node.matrixWorld.clone().multiply(inverses[i])]));
    return { motions, corners: cornersOf(rig, pose) };
  });
  return { corners, joints, frames };
}

/** Every triangle has vertices of its own, which is as split as a mesh can be. */
export async function writeStatue(path: string, corners: Vector3[]): Promise<void> {
  const document = new Document();
  document.createBuffer();
  const positions = corners.flatMap((corner) => corner.toArray());
  const primitive = document.createPrimitive().setAttribute('POSITION', accessor(document, 'VEC3', positions));
  document.createScene().addChild(document.createNode('statue').setMesh(document.createMesh().addPrimitive(primitive)));
  await new NodeIO().write(path, document);
}

export interface SkinnedBone {
  name: string;
  /** -1 for the hips. */
  parent: number;
  origin: Vector3;
}

/** Each bone turns as the reference's does, or else with its parent; the hips also travel as the reference's do. */
export function followMotions(bones: SkinnedBone[], motions: Map<string, Matrix4>): Matrix4[] {
  const moved: Matrix4[] = [];
  for (const { name, parent, origin } of bones) {
    const motion = motions.get(name) ?? moved[parent];
    const turn = new Quaternion();
    motion.decompose(new Vector3(), turn, new Vector3());
    const place = origin.clone().applyMatrix4(parent < 0 ? motion : moved[parent]);
    moved.push(new Matrix4().compose(place.sub(origin.clone().applyQuaternion(turn)), turn, new Vector3(1, 1, 1)));
  }
  return moved;
}
