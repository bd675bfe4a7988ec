import { Matrix4, type Object3D, Quaternion, type Skeleton, Vector3 } from 'three';

import type { ClipSet } from './clips.ts';
import type { Sidecar } from './formats.ts';
import type { Joint } from './joint.ts';
import { type Copy, isMorphed, isSkinned } from './copy.ts';

/** The top three rows of a matrix, one after another. */
export const slotFloats = 12;

const [position, quaternion, scale] = [new Vector3(), new Quaternion(), new Vector3()];
const [local, product] = [new Matrix4(), new Matrix4()];

/** What a merged mesh cannot stand for. */
const needsOwnNodes = (object: Object3D) =>
  ['isLight', 'isLine', 'isPoints', 'isInstancedMesh'].some((key) => key in object) || isMorphed(object);

function hasMorphingClip({ channels, all }: ClipSet): boolean {
  const weights = channels.filter(({ path }) => path === 'weights');
  return all.some(({ movingChannels, still }) =>
    weights.some(
      (channel) =>
        movingChannels.includes(channel) ||
        still.subarray(channel.offset, channel.offset + channel.width).some(Boolean),
    ),
  );
}

/**
 * Poses an asset with no nodes of a unit's own, as a palette of matrices into the model's frame. That has a slot for
 * each bone, each rigid mesh, and each node that a socket or a gun follows.
 */
export class Rig {
  /** Whether a palette says all that there is to draw. */
  readonly isMergeable: boolean;
  /** For each drawn mesh: its slot, or that of its first bone. */
  readonly firstSlots: number[];
  readonly #objects: Object3D[];
  readonly #indices: Map<Object3D, number>;
  readonly #parents: number[];
  readonly #worlds: Matrix4[];
  /** For an object that a clip drives, where its numbers are in a pose. */
  readonly #offsets: (Partial<Record<string, number>> | undefined)[];
  readonly #joints: (Joint | undefined)[];
  readonly #slots: { object: number; inverseBind?: Matrix4 }[] = [];
  readonly #slotOfObject = new Map<Object3D, number>();

  constructor({ objects, nodes, drawn }: Copy, clips: ClipSet, sidecar: Sidecar) {
    this.#objects = objects;
    this.#indices = new Map(objects.map((object, i) => [object, i]));
    this.#parents = objects.map(({ parent }) => this.#indices.get(parent!) ?? -1);
    this.#worlds = objects.map(() => new Matrix4());
    this.#offsets = objects.map(() => undefined);
    this.#joints = objects.map(() => undefined);
    for (const { node, path, offset } of clips.channels)
      (this.#offsets[this.indexOf(nodes[node]!)] ??= {})[path] = offset;

    const skeletons = new Map<Skeleton, number>();
    this.firstSlots = drawn.map((mesh) => {
      if (!isSkinned(mesh)) return this.#addSlot(mesh);
      const { bones, boneInverses } = mesh.skeleton;
      if (!skeletons.has(mesh.skeleton)) {
        skeletons.set(mesh.skeleton, this.#slots.length);
        bones.forEach((bone, i) => this.#slots.push({ object: this.indexOf(bone), inverseBind: boneInverses[i] }));
      }
      return skeletons.get(mesh.skeleton)!;
    });
    const { sockets, markers = {}, palms = {}, mounts = {} } = sidecar;
    const followed = [
      ...[sockets, markers, palms].flatMap((table) => Object.values(table).map(({ node }) => nodes[node ?? -1])),
      ...Object.values(mounts).map(({ traverse, elevate }) => nodes[traverse ?? elevate ?? -1]?.parent),
    ];
    for (const object of followed) if (object) this.#addSlot(object);
    this.isMergeable =
      !objects.some(needsOwnNodes) && !hasMorphingClip(clips) && this.#slots.every(({ object }) => object >= 0);
  }

  /** In one palette. */
  get floats(): number {
    return slotFloats * this.#slots.length;
  }

  /** Of an object of the LOD at rest, among the objects of any copy. */
  indexOf(rest: Object3D): number {
    return this.#indices.get(rest) ?? -1;
  }

  slotOf(rest: Object3D): number {
    return this.#slotOfObject.get(rest)!;
  }

  /** From a pose of the clips' channels, and the joints that are not at rest. */
  writePose(pose: Float32Array, joints: readonly Joint[], palette: Float32Array, at: number): void {
    for (const joint of joints) if (joint.value !== 0) this.#joints[this.indexOf(joint.rest)] = joint;
    for (let i = 0; i < this.#objects.length; i++) {
      const [rest, offsets, joint] = [this.#objects[i], this.#offsets[i], this.#joints[i]];
      if (!offsets && !joint) {
        this.#place(i, rest.matrix);
        continue;
      }
      if (offsets?.translation === undefined) position.copy(rest.position);
      else position.fromArray(pose, offsets.translation);
      if (offsets?.rotation === undefined) quaternion.copy(rest.quaternion);
      else quaternion.fromArray(pose, offsets.rotation);
      if (offsets?.scale === undefined) scale.copy(rest.scale);
      else scale.fromArray(pose, offsets.scale);
      joint?.applyTo(position, quaternion);
      this.#joints[i] = undefined;
      this.#place(i, local.compose(position, quaternion, scale));
    }
    this.#writeSlots(palette, at);
  }

  /** From a unit's own nodes, which the game may have moved. */
  writeCopy({ objects }: Copy, palette: Float32Array, at: number): void {
    objects.forEach((object, i) => {
      if (object.matrixAutoUpdate) object.updateMatrix();
      this.#place(i, object.matrix);
    });
    this.#writeSlots(palette, at);
  }

  #addSlot(object: Object3D): number {
    if (!this.#slotOfObject.has(object))
      this.#slotOfObject.set(object, this.#slots.push({ object: this.indexOf(object) }) - 1);
    return this.slotOf(object);
  }

  #place(i: number, matrix: Matrix4): void {
    if (this.#parents[i] < 0) this.#worlds[i].copy(matrix);
    else this.#worlds[i].multiplyMatrices(this.#worlds[this.#parents[i]], matrix);
  }

  #writeSlots(palette: Float32Array, at: number): void {
    for (const { object, inverseBind } of this.#slots) {
      const world = this.#worlds[object];
      const { elements } = inverseBind ? product.multiplyMatrices(world, inverseBind) : world;
      for (let row = 0; row < 3; row++)
        for (let column = 0; column < 16; column += 4) palette[at++] = elements[column + row];
    }
  }
}
