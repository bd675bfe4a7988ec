import { Euler, type Material, type Mesh, type Object3D, Quaternion } from 'three';

import { type Channel, morphWeightsOf } from './clips.ts';
import { cloneCopy, type Copy, disposeCopy, isMorphed } from './copy.ts';
import type { Lod } from './lod.ts';
import type { Outfit } from './outfit.ts';
import { copyForTeam } from './team.ts';

/** three.js works out Euler angles at each change of a node's quaternion, which is slow. These wait until they are used. */
function deferAngles(node: Object3D): void {
  const quaternion = node.quaternion.clone();
  const [angles, agreed] = [new Euler(), new Quaternion()];
  const fresh = () => (agreed.equals(quaternion) ? angles : angles.setFromQuaternion(agreed.copy(quaternion)));
  // A getter on the node itself would slow every other use of it.
  const rotation = new Proxy(angles, {
    get: (_, key): unknown => Reflect.get(fresh(), key),
    set: (_, key, to) => Reflect.set(fresh(), key, to) && !!agreed.copy(quaternion.setFromEuler(angles)),
  });
  Object.defineProperties(node, { quaternion: { value: quaternion }, rotation: { value: rotation } });
}

interface Comparable {
  equals?: (other: unknown) => boolean;
  clone(): unknown;
}

/** Gives a material of the game's whatever differs between two LODs' own, and the game has not changed. */
function carryOver(material: Material, from: Material, to: Material): void {
  const [own, before] = [material, from] as unknown as Record<string, Comparable | null | undefined>[];
  const isSame = (a?: Comparable | null, b?: Comparable | null) => a === b || (!!b && a?.equals?.(b));
  for (const [key, value] of Object.entries(to) as [string, Comparable | null][]) {
    if (key === 'version' || !(key in own) || isSame(before[key], value) || !isSame(before[key], own[key])) continue;
    own[key] = value?.equals ? (value.clone() as Comparable) : value;
    material.needsUpdate = true;
  }
}

/** One unit's own nodes and meshes. Geometry and materials are the LOD's. */
export class Puppet {
  readonly copy: Copy;
  readonly #weights = new Map<Channel, number[][]>();
  #lod: Lod;
  /** What the kit last gave each mesh. */
  #given: Material[];
  #teamCopies = new Map<Material, Material>();
  #isHidden = false;
  readonly #wasVisible: boolean[];

  constructor(lod: Lod, channels: Channel[]) {
    this.#lod = lod;
    const copy = (this.copy = cloneCopy(lod.original));
    this.#given = copy.drawn.map(({ material }) => material as Material);
    this.#wasVisible = copy.objects.map(({ visible }) => visible);
    for (const channel of channels) {
      if (channel.path === 'weights') this.#weights.set(channel, morphWeightsOf(copy, copy.nodes[channel.node]!));
      if (channel.path === 'rotation') deferAngles(copy.nodes[channel.node]!);
    }
  }

  /** Whether the game has done to it what a batch cannot show. */
  get isAltered(): boolean {
    const { drawn, objects } = this.copy;
    const originals = this.#lod.original.drawn;
    const isOwn = ({ material, geometry, layers, renderOrder, castShadow, receiveShadow }: Mesh, i: number) =>
      material !== this.#given[i] ||
      geometry !== originals[i].geometry ||
      (this.#isHidden && layers.mask !== 0) ||
      renderOrder !== 0 ||
      castShadow !== drawn[0].castShadow ||
      receiveShadow !== drawn[0].receiveShadow;
    return (
      drawn.some(isOwn) ||
      drawn.some(isMorphed) ||
      objects.some(({ visible, parent }, i) => !parent || visible !== this.#wasVisible[i])
    );
  }

  write(pose: Float32Array, channels: Channel[]): void {
    for (const channel of channels) {
      const { path, offset } = channel;
      const node = this.copy.nodes[channel.node]!;
      if (path === 'rotation') node.quaternion.fromArray(pose, offset);
      else if (path === 'translation') node.position.fromArray(pose, offset);
      else if (path === 'scale') node.scale.fromArray(pose, offset);
      else
        for (const weights of this.#weights.get(channel)!) weights.forEach((_, i) => (weights[i] = pose[offset + i]));
    }
  }

  /** Changes what it is drawn with, and nothing else. A material that the game has put there stays, with the new maps. */
  dress({ lod, materials }: Outfit, team?: { value: number }): void {
    const teamCopies = new Map<Material, Material>();
    for (const [own, material] of team ? materials : [])
      if (lod.teamAreas.has(own))
        teamCopies.set(material, this.#teamCopies.get(material) ?? copyForTeam(material, team!));
    for (const [material, copy] of this.#teamCopies) if (!teamCopies.has(material)) copy.dispose();
    this.#teamCopies = teamCopies;
    this.#given = lod.original.drawn.map(({ geometry, material }, i) => {
      const [mesh, before] = [this.copy.drawn[i], this.#lod.original.drawn[i]];
      const shared = materials.get(material as Material)!;
      const given = teamCopies.get(shared) ?? shared;
      if (lod !== this.#lod) mesh.geometry = geometry;
      if (mesh.material === this.#given[i]) mesh.material = given;
      else if (!Array.isArray(mesh.material))
        carryOver(mesh.material, before.material as Material, material as Material);
      return given;
    });
    this.#lod = lod;
  }

  /** While a batch draws it, its meshes are in no layer; what the game hangs on its nodes is still drawn. */
  hide(isHidden: boolean, shownMask: number): void {
    if (isHidden === this.#isHidden) return;
    this.#isHidden = isHidden;
    for (const { layers } of this.copy.drawn) layers.mask = isHidden ? 0 : layers.mask || shownMask;
  }

  dispose(): void {
    disposeCopy(this.copy);
    for (const material of this.#teamCopies.values()) material.dispose();
  }
}
