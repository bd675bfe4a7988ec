// A valid but awkward glTF file for each seed.
import { Document, Logger, type Mesh, type Node, NodeIO } from '@gltf-transform/core';
import { EXTMeshGPUInstancing } from '@gltf-transform/extensions';
import { Matrix4, Vector3 } from 'three';

import { joinGlb, splitGlb } from '../oracle/glb.ts';
import { accessor } from './accessor.ts';
import { type Dice, dice, times } from './dice.ts';
import { addRandomClip } from './random-clip.ts';
import { randomMesh } from './random-mesh.ts';

const nodeNames = ['', '', 'twin', 'twin', 'Cube.001', 'rig:Hips', 'a/b', 'left [2]', 'Türm ❤', '"quoted"\\', 'muzzle'];
const hingeNames = ['arm_lift', 'Arm.grab', 'beam-tilt'];
const clipNames = ['Idle', 'Armature|Walk', 'mixamo.com', 'mixamo.com', '攻撃'];

function randomScale(roll: Dice): [number, number, number] {
  const uniform = roll.between(0.6, 1.6);
  const scale = roll.pick<[number, number, number]>([[1, 1, 1], [uniform, uniform, uniform], roll.triple(0.5, 1.8)]);
  if (roll.chance(0.25)) scale[roll.whole(0, 2)] *= -1;
  return scale;
}

function addHierarchy(document: Document, roll: Dice): Node[] {
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene);
  const unusedHinges = [...hingeNames];
  const made = times(roll.whole(3, 12), (i) => {
    const node = document.createNode((roll.chance(0.2) && unusedHinges.pop()) || roll.pick(nodeNames));
    if (roll.chance(0.8)) node.setTranslation(roll.triple(-1.5, 1.5));
    if (roll.chance(0.7)) node.setRotation(roll.rotation());
    if (roll.chance(0.3)) node.setExtras({ tag: { serial: i, list: [0.1, null, 'é'] } });
    return node.setScale(randomScale(roll));
  });
  // Shuffled, so that a child may come before its parent in the file.
  const nodes = made
    .map((node) => ({ node, place: roll.between(0, 1) }))
    .sort((a, b) => a.place - b.place)
    .map(({ node }) => node);
  nodes.forEach((node, i) => (i === 0 || roll.chance(0.15) ? scene : roll.pick(nodes.slice(0, i))).addChild(node));

  const unit = roll.pick([1, 1, 0.01, 50]);
  for (const root of scene.listChildren()) {
    root.setScale(new Vector3(...root.getScale()).multiplyScalar(unit).toArray());
    root.setTranslation(new Vector3(...root.getTranslation()).multiplyScalar(unit).toArray());
  }
  return nodes;
}

function instance(document: Document, roll: Dice, node: Node): void {
  const count = roll.whole(2, 4);
  const batch = document
    .createExtension(EXTMeshGPUInstancing)
    .createInstancedMesh()
    .setAttribute('TRANSLATION', accessor(document, 'VEC3', times(count, () => roll.triple(-2, 2)).flat()))
    .setAttribute('ROTATION', accessor(document, 'VEC4', times(count, roll.rotation).flat()))
    .setAttribute('SCALE', accessor(document, 'VEC3', times(count, () => roll.triple(0.5, 1.5)).flat()));
  node.setExtension('EXT_mesh_gpu_instancing', batch);
}

function addRigidMeshes(document: Document, roll: Dice, nodes: Node[]): void {
  const meshes: Mesh[] = times(roll.whole(1, 3), () => randomMesh(document, roll, roll.pick([0, 0, 1, 3])));
  nodes.forEach((node, i) => {
    if (i > 0 && roll.chance(0.4)) return;
    const mesh = roll.pick(meshes);
    node.setMesh(mesh);
    if (mesh.getWeights().length === 0 && roll.chance(0.2)) instance(document, roll, node);
    if (mesh.getWeights().length > 0 && roll.chance(0.3))
      node.setWeights(mesh.getWeights().map(() => roll.between(0, 1)));
  });
}

/** Its joints are the top of the tree under `root`. */
function addSkin(document: Document, roll: Dice, root: Node): void {
  const tree: Node[] = [];
  root.traverse((node) => tree.push(node));
  const joints = tree.slice(0, roll.whole(2, 6));
  const bindShape = new Matrix4().fromArray(root.getWorldMatrix());
  const inverses = joints.flatMap((joint) =>
    new Matrix4().fromArray(joint.getWorldMatrix()).invert().multiply(bindShape).toArray(),
  );
  // Inverting leaves rounding in the last row, which the validator wants exact.
  const affine = inverses.map((value, i) => (i % 4 === 3 ? Math.round(value) : value));
  const skin = document.createSkin().setInverseBindMatrices(accessor(document, 'MAT4', affine));
  for (const joint of joints) skin.addJoint(joint);
  times(roll.whole(1, 2), () => {
    const mesh = randomMesh(document, roll, roll.pick([0, 0, 2]), joints.length);
    const node = document.createNode(roll.pick(nodeNames)).setMesh(mesh).setSkin(skin);
    roll.pick([root, document.getRoot().getDefaultScene()!]).addChild(node);
  });
}

/** glTF-Transform writes only translation, rotation and scale. A node that a clip moves may not have a matrix. */
function withMatrices(bytes: Uint8Array, document: Document, roll: Dice): Buffer {
  const glb = splitGlb(Buffer.from(bytes));
  const animated = new Set(glb.json.animations?.flatMap((clip) => clip.channels.map((channel) => channel.target.node)));
  glb.json.nodes!.forEach((node, i) => {
    if (animated.has(i) || !roll.chance(0.3)) return;
    node.matrix = document.getRoot().listNodes()[i].getMatrix();
    node.translation = node.rotation = node.scale = undefined;
  });
  return joinGlb(glb);
}

export async function randomScene(seed: number): Promise<Buffer> {
  const roll = dice(seed);
  const document = new Document().setLogger(new Logger(Logger.Verbosity.ERROR));
  document.createBuffer();
  times(2, (i) => document.createMaterial(`paint ${i}`).setBaseColorFactor([...roll.triple(0, 1), 1]));

  const nodes = addHierarchy(document, roll);
  addRigidMeshes(document, roll, nodes);
  if (roll.chance(0.5)) addSkin(document, roll, nodes[0]);
  times(roll.whole(0, 3), () => addRandomClip(document, roll, roll.pick(clipNames), document.getRoot().listNodes()));
  return withMatrices(
    await new NodeIO().setLogger(document.getLogger()).registerExtensions([EXTMeshGPUInstancing]).writeBinary(document),
    document,
    roll,
  );
}
