import type { Document, Mesh, Primitive } from '@gltf-transform/core';
import { BoxGeometry, type BufferGeometry, IcosahedronGeometry, PlaneGeometry, TorusGeometry, Vector3 } from 'three';

import { accessor } from './accessor.ts';
import { type Dice, times } from './dice.ts';

/** Hard-edged, unindexed, open and smooth. */
const shapes: (() => BufferGeometry)[] = [
  () => new BoxGeometry(1, 0.6, 0.8),
  () => new IcosahedronGeometry(0.6, 0),
  () => new PlaneGeometry(1, 1, 3, 3),
  () => new TorusGeometry(0.5, 0.2, 5, 8),
];

/** A smooth random function of place, from -1 to 1, so that the copies of a vertex along a seam stay together. */
function wave(roll: Dice): (point: Vector3) => number {
  const direction = new Vector3(...roll.triple(-2, 2));
  const phase = roll.between(0, 6);
  return (point) => Math.sin(point.dot(direction) + phase);
}

function addInfluences(document: Document, roll: Dice, primitive: Primitive, points: Vector3[], jointCount: number) {
  const first = roll.whole(0, jointCount - 1);
  const pulls = times(roll.whole(1, Math.min(4, jointCount)), () => wave(roll));
  const joints = points.flatMap(() => times(4, (i) => (i < pulls.length ? (first + i) % jointCount : 0)));
  const weights = points.flatMap((point) => {
    const raw = times(4, (i) => (i < pulls.length ? 1.1 + pulls[i](point) : 0));
    const sum = raw.reduce((a, b) => a + b);
    return raw.map((weight) => weight / sum);
  });
  primitive.setAttribute('JOINTS_0', accessor(document, 'VEC4', Uint16Array.from(joints)));
  primitive.setAttribute('WEIGHTS_0', accessor(document, 'VEC4', weights));
}

function randomPrimitive(document: Document, roll: Dice, morphCount: number, jointCount: number): Primitive {
  const shape = roll
    .pick(shapes)()
    .translate(...roll.triple(-1, 1));
  const values = (name: string) => [...shape.getAttribute(name).array];
  const position = shape.getAttribute('position');
  const points = times(position.count, (i) => new Vector3().fromBufferAttribute(position, i));

  const primitive = document.createPrimitive().setAttribute('POSITION', accessor(document, 'VEC3', values('position')));
  if (shape.index) primitive.setIndices(accessor(document, 'SCALAR', Uint16Array.from(shape.index.array)));
  if (roll.chance(0.8)) primitive.setAttribute('NORMAL', accessor(document, 'VEC3', values('normal')));
  if (roll.chance(0.5)) primitive.setAttribute('TEXCOORD_0', accessor(document, 'VEC2', values('uv')));
  if (roll.chance(0.7)) primitive.setMaterial(roll.pick(document.getRoot().listMaterials()));
  if (jointCount > 0) addInfluences(document, roll, primitive, points, jointCount);
  for (let i = 0; i < morphCount; i++) {
    const axes = times(3, () => wave(roll));
    const offsets = accessor(
      document,
      'VEC3',
      points.flatMap((point) => axes.map((axis) => 0.3 * Math.max(axis(point), 0))),
    );
    const target = document.createPrimitiveTarget(`shape.${i}`);
    primitive.addTarget(target.setAttribute('POSITION', offsets.setSparse(roll.chance(0.3))));
  }
  return primitive;
}

export function randomMesh(document: Document, roll: Dice, morphCount: number, jointCount = 0): Mesh {
  const mesh = document.createMesh().setWeights(times(morphCount, () => roll.pick([0, 0, 0.4, 1])));
  times(roll.pick([1, 1, 2]), () => mesh.addPrimitive(randomPrimitive(document, roll, morphCount, jointCount)));
  return mesh;
}
