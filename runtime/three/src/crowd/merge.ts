import { BufferAttribute, BufferGeometry, type Material, type Mesh, type Object3D } from 'three';

import { type Copy, isSkinned } from '../copy.ts';
import type { Rig } from '../rig.ts';

const keptAttributes = ['position', 'normal', 'tangent', 'color', 'uv', 'uv1', 'uv2', 'uv3'];

/** As a first weight, it says that the vertex is not skinned, and so that its normal turns as a rigid mesh's does. */
const rigidWeight = 2;

const isShown = (object: Object3D | null): boolean => !object || (object.visible && isShown(object.parent));

function merged(meshes: [mesh: Mesh, firstSlot: number][]): BufferGeometry {
  const count = meshes.reduce((sum, [{ geometry }]) => sum + geometry.attributes.position.count, 0);
  const geometry = new BufferGeometry();
  for (const name of keptAttributes) {
    const size = meshes.reduce((most, [mesh]) => Math.max(most, mesh.geometry.getAttribute(name)?.itemSize ?? 0), 0);
    const values = new Float32Array(count * size).fill(name === 'color' ? 1 : 0);
    if (size > 0) geometry.setAttribute(name, new BufferAttribute(values, size));
  }
  const [slots, weights] = [new Float32Array(4 * count), new Float32Array(4 * count)];
  const indices: number[] = [];
  let first = 0;
  for (const [mesh, firstSlot] of meshes) {
    const { attributes, index } = mesh.geometry;
    const vertices = attributes.position.count;
    for (const name of keptAttributes.filter((kept) => kept in attributes)) {
      const [from, to] = [attributes[name], geometry.attributes[name]];
      for (let i = 0; i < vertices; i++)
        for (let c = 0; c < from.itemSize; c++) to.setComponent(first + i, c, from.getComponent(i, c));
    }
    const hasSkin = isSkinned(mesh);
    for (let i = 0; i < vertices; i++) {
      for (let c = 0; c < (hasSkin ? 4 : 1); c++) {
        slots[4 * (first + i) + c] = firstSlot + (hasSkin ? attributes.skinIndex.getComponent(i, c) : 0);
        weights[4 * (first + i) + c] = hasSkin ? attributes.skinWeight.getComponent(i, c) : rigidWeight;
      }
    }
    const corners = mesh.matrixWorld.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
    for (let i = 0; i + 2 < (index?.count ?? vertices); i += 3)
      for (const corner of corners) indices.push(first + (index?.getX(i + corner) ?? i + corner));
    first += vertices;
  }
  geometry.setAttribute('slots', new BufferAttribute(slots, 4));
  return geometry.setAttribute('slotWeights', new BufferAttribute(weights, 4)).setIndex(indices);
}

/** A LOD as one geometry for each material, whose vertices name the slots that move them. */
export function mergeByMaterial({ drawn }: Copy, { firstSlots }: Rig): Map<Material, BufferGeometry> {
  const users = new Map<Material, [Mesh, number][]>();
  drawn.forEach((mesh, i) => {
    const material = mesh.material as Material;
    if (!isShown(mesh)) return;
    if (!users.has(material)) users.set(material, []);
    users.get(material)!.push([mesh, firstSlots[i]]);
  });
  return new Map([...users].map(([material, meshes]) => [material, merged(meshes)]));
}
