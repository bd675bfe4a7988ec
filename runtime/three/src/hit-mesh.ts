import { Box3, type BufferGeometry, Matrix4, Ray, type Raycaster, Vector3 } from 'three';

import type { Lod } from './lod.ts';
import { type Rig, slotFloats } from './rig.ts';

const [toModel, ray, box] = [new Matrix4(), new Ray(), new Box3()];
const [a, b, c, point] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];

/** Meets rays with an asset in any pose. A box round each slot's vertices turns most away before any is skinned. */
export class HitMesh {
  readonly #lod: Lod;
  readonly #rig: Rig;
  readonly #palette: Float32Array;
  #slotBoxes?: Map<number, Box3>;
  #posed = new Float32Array(0);

  constructor(lod: Lod, rig: Rig) {
    this.#lod = lod;
    this.#rig = rig;
    this.#palette = new Float32Array(rig.floats);
  }

  /** In the world, to the nearest hit within the raycaster's range. */
  distanceAlong(raycaster: Raycaster, toWorld: Matrix4, pose: (palette: Float32Array) => void): number | undefined {
    pose(this.#palette);
    ray.copy(raycaster.ray).applyMatrix4(toModel.copy(toWorld).invert());
    if (!ray.intersectsBox(this.#posedBounds())) return undefined;
    let nearest: number | undefined;
    for (const geometry of this.#lod.merged(this.#rig).values()) {
      const [posed, indices] = [this.#skin(geometry), geometry.index!.array];
      for (let i = 0; i < indices.length; i += 3) {
        a.fromArray(posed, 3 * indices[i]);
        b.fromArray(posed, 3 * indices[i + 1]);
        c.fromArray(posed, 3 * indices[i + 2]);
        if (!ray.intersectTriangle(a, b, c, false, point)) continue;
        const distance = point.applyMatrix4(toWorld).distanceTo(raycaster.ray.origin);
        if (distance >= raycaster.near && distance <= (nearest ?? raycaster.far)) nearest = distance;
      }
    }
    return nearest;
  }

  #posedBounds(): Box3 {
    box.makeEmpty();
    const m = this.#palette;
    for (const [slot, own] of (this.#slotBoxes ??= this.#boxSlots())) {
      own.getCenter(a);
      own.getSize(b).multiplyScalar(0.5);
      for (let axis = 0, at = slotFloats * slot; axis < 3; axis++, at += 4) {
        point.setComponent(axis, m[at] * a.x + m[at + 1] * a.y + m[at + 2] * a.z + m[at + 3]);
        c.setComponent(axis, Math.abs(m[at]) * b.x + Math.abs(m[at + 1]) * b.y + Math.abs(m[at + 2]) * b.z);
      }
      box.expandByPoint(a.addVectors(point, c)).expandByPoint(point.sub(c));
    }
    return box;
  }

  #boxSlots(): Map<number, Box3> {
    const boxes = new Map<number, Box3>();
    for (const { attributes } of this.#lod.merged(this.#rig).values()) {
      attributes.slots.array.forEach((slot: number, i: number) => {
        if (attributes.slotWeights.array[i] === 0) return;
        if (!boxes.has(slot)) boxes.set(slot, new Box3());
        boxes.get(slot)!.expandByPoint(point.fromBufferAttribute(attributes.position, i >> 2));
      });
    }
    return boxes;
  }

  #skin({ attributes }: BufferGeometry): Float32Array {
    const [positions, slots, weights] = [
      attributes.position.array,
      attributes.slots.array,
      attributes.slotWeights.array,
    ];
    if (this.#posed.length < positions.length) this.#posed = new Float32Array(positions.length);
    const [posed, m] = [this.#posed.fill(0, 0, positions.length), this.#palette];
    for (let i = 0; i < slots.length; i++) {
      if (weights[i] === 0) continue;
      const weight = Math.min(weights[i], 1);
      const v = 3 * (i >> 2);
      for (let axis = 0, at = slotFloats * slots[i]; axis < 3; axis++, at += 4)
        posed[v + axis] +=
          weight * (m[at] * positions[v] + m[at + 1] * positions[v + 1] + m[at + 2] * positions[v + 2] + m[at + 3]);
    }
    return posed;
  }
}
