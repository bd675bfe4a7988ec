// One count of triangles in three forms: a lumpy ball, the same with a skin and clips, and a heap of small ones.
import { Document, type Node } from '@gltf-transform/core';
import { IcosahedronGeometry, Matrix4, Quaternion, SphereGeometry, Vector3, type BufferGeometry } from 'three';
import { mergeGeometries, mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';

import { accessor } from '../tests/js/scenes/accessor.ts';
import { times } from '../tests/js/scenes/dice.ts';
import { fractal, scatter } from './noise.ts';

const height_m = 2;
const boneCount = 16;
const clipCount = 4;
const keyCount = 31;

/** Closed, of about unit radius, with smooth normals. */
function lumpy(ball: BufferGeometry, seed: number): BufferGeometry {
  const geometry = mergeVertices(ball.deleteAttribute('uv').deleteAttribute('normal'), 1e-6);
  const positions = geometry.getAttribute('position');
  for (let i = 0; i < positions.count; i++) {
    const point = new Vector3().fromBufferAttribute(positions, i);
    point.multiplyScalar(1 + 0.15 * fractal([point.x + seed, point.y, point.z], 2, 4, 0.4));
    positions.setXYZ(i, point.x, point.y, point.z);
  }
  return geometry;
}

function documentOf(geometry: BufferGeometry): Document {
  const document = new Document();
  document.createBuffer();
  geometry.computeVertexNormals();
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor(document, 'VEC3', Float32Array.from(geometry.getAttribute('position').array)))
    .setAttribute('NORMAL', accessor(document, 'VEC3', Float32Array.from(geometry.getAttribute('normal').array)))
    .setIndices(accessor(document, 'SCALAR', Uint32Array.from(geometry.index!.array)))
    .setMaterial(document.createMaterial('clay').setMetallicFactor(0).setBaseColorFactor([0.6, 0.4, 0.3, 1]));
  const node = document.createNode('model').setMesh(document.createMesh('model').addPrimitive(primitive));
  document.getRoot().setDefaultScene(document.createScene().addChild(node));
  return document;
}

export function staticMesh(triangles: number): Document {
  const ball = new IcosahedronGeometry(1, Math.round(Math.sqrt(triangles / 20)) - 1);
  return documentOf(lumpy(ball, 0).scale(0.4, 1, 0.3).translate(0, 1, 0));
}

/** A chain of bones from foot to head, which every clip sends a wave along. */
export function skinnedMesh(triangles: number): Document {
  const document = staticMesh(triangles);
  const [model] = document.getRoot().listNodes();
  const [primitive] = model.getMesh()!.listPrimitives();
  const step_m = height_m / (boneCount - 1);
  const bones = times(boneCount, (i) => document.createNode(`bone${i}`).setTranslation([0, i > 0 ? step_m : 0, 0]));
  bones.reduce((parent: Node, bone) => (parent.addChild(bone), bone));
  document.getRoot().getDefaultScene()!.addChild(bones[0]);
  const binds = bones.flatMap((_, i) => new Matrix4().makeTranslation(0, -i * step_m, 0).toArray());
  const skin = document.createSkin().setInverseBindMatrices(accessor(document, 'MAT4', binds));
  model.setSkin(bones.reduce((each, bone) => each.addJoint(bone), skin));

  const positions = primitive.getAttribute('POSITION')!;
  const [joints, weights] = [new Uint8Array(4 * positions.getCount()), new Float32Array(4 * positions.getCount())];
  for (let i = 0; i < positions.getCount(); i++) {
    const along = Math.min(Math.max(positions.getElement(i, [0, 0, 0])[1] / step_m, 0.001), boneCount - 1.001);
    joints.set([Math.floor(along), Math.floor(along) + 1], 4 * i);
    weights.set([1 - (along % 1), along % 1], 4 * i);
  }
  primitive.setAttribute('JOINTS_0', accessor(document, 'VEC4', joints));
  primitive.setAttribute('WEIGHTS_0', accessor(document, 'VEC4', weights));

  const times_s = times(keyCount, (key) => key / 30);
  for (let serial = 0; serial < clipCount; serial++) {
    const clip = document.createAnimation(`wave_${serial}`);
    const axis = new Vector3(Math.cos(serial), 0.3, Math.sin(serial)).normalize();
    for (const [i, bone] of bones.entries()) {
      const turnAt = (at_s: number) => new Quaternion().setFromAxisAngle(axis, 0.2 * Math.sin(6.28 * at_s + i / 2));
      const keys = times_s.flatMap((at_s) => turnAt(at_s).toArray());
      const sampler = document
        .createAnimationSampler()
        .setInput(accessor(document, 'SCALAR', times_s))
        .setOutput(accessor(document, 'VEC4', keys));
      const channel = document.createAnimationChannel().setTargetNode(bone).setTargetPath('rotation');
      clip.addSampler(sampler).addChannel(channel.setSampler(sampler));
    }
  }
  return document;
}

/** Pebbles of 100 triangles, of every proportion, that stand apart on a grid. */
export function looseMesh(triangles: number): Document {
  const count = Math.round(triangles / 100);
  const across = Math.ceil(Math.cbrt(count));
  const pebbles = times(count, (i) => {
    const [x, y, z] = times(3, (axis) => 0.3 + 0.12 * scatter(i, axis, 0));
    return lumpy(new SphereGeometry(1, 10, 6), i)
      .scale(x, y, z)
      .rotateX(3 * scatter(i, 0, 1))
      .rotateY(3 * scatter(i, 1, 1))
      .translate(i % across, Math.floor(i / across) % across, Math.floor(i / across ** 2));
  });
  return documentOf(mergeGeometries(pebbles).scale(0.1, 0.1, 0.1));
}
