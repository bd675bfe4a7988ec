import {
  Group,
  type InstancedMesh,
  type Material,
  type Mesh,
  type Object3D,
  Skeleton,
  type SkinnedMesh,
  Texture,
} from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';

/** One unit's own nodes. Geometry and materials are the LOD's. */
export interface Copy {
  root: Object3D;
  /** By glTF index. Those that are not in the scene are absent. */
  nodes: (Object3D | undefined)[];
  drawn: Mesh[];
}

interface NodeJson {
  extensions?: { KHR_node_visibility?: { visible?: boolean } };
}

function inOrder(root: Object3D): Object3D[] {
  const all: Object3D[] = [];
  root.traverse((object) => all.push(object));
  return all;
}

const isDrawn = (object: Object3D): object is Mesh => 'geometry' in object;
const isSkinned = (object: Object3D): object is SkinnedMesh => 'isSkinnedMesh' in object;

/** One LOD of an asset. All have the same nodes and the same primitives, in the same order. */
export class Lod {
  readonly tier: number;
  readonly gltf: GLTF;
  /** At rest, and never drawn. */
  readonly original: Copy;

  private constructor(tier: number, gltf: GLTF, nodes: Object3D[]) {
    this.tier = tier;
    this.gltf = gltf;
    const root = (gltf.scene as Group | undefined) ?? new Group().add(...nodes.filter((node) => !node.parent));
    root.updateMatrixWorld(true);
    (gltf.parser.json as { nodes?: NodeJson[] }).nodes?.forEach(({ extensions }, i) => {
      if (extensions?.KHR_node_visibility?.visible === false) nodes[i].visible = false;
    });
    const all = inOrder(root);
    const shown = new Set(all);
    this.original = {
      root,
      nodes: nodes.map((node) => (shown.has(node) ? node : undefined)),
      drawn: all.filter(isDrawn),
    };
    for (const object of all) {
      // The sidecar has these, and each copy would otherwise clone a vehicle's hulls.
      delete object.userData.shipshape;
      if (!isSkinned(object)) continue;
      // three.js would skin every vertex of every copy for this, and be right for one pose only.
      object.computeBoundingSphere();
      object.boundingSphere!.radius *= 2.5;
    }
  }

  static async from(tier: number, gltf: GLTF): Promise<Lod> {
    return new Lod(tier, gltf, (await gltf.parser.getDependencies('node')) as Object3D[]);
  }

  copy(): Copy {
    const root = this.original.root.clone();
    const copies = inOrder(root);
    const twins = new Map(inOrder(this.original.root).map((object, i) => [object, copies[i]]));
    const skeletons = new Map<Skeleton, Skeleton>();
    for (const mesh of copies.filter(isSkinned)) {
      const { bones, boneInverses } = mesh.skeleton;
      if (!skeletons.has(mesh.skeleton))
        skeletons.set(
          mesh.skeleton,
          new Skeleton(
            bones.map((bone) => (twins.get(bone) ?? bone) as typeof bone),
            boneInverses,
          ),
        );
      mesh.skeleton = skeletons.get(mesh.skeleton)!;
    }
    return { root, nodes: this.original.nodes.map((node) => node && twins.get(node)), drawn: copies.filter(isDrawn) };
  }

  /** Changes what a copy is drawn with, and nothing else. A material that the game has put there stays. */
  dress({ drawn }: Copy, worn: Lod): void {
    this.original.drawn.forEach(({ geometry, material }, i) => {
      drawn[i].geometry = geometry;
      if (drawn[i].material === worn.original.drawn[i].material) drawn[i].material = material;
    });
  }

  dispose(): void {
    for (const { geometry, material } of this.original.drawn) {
      geometry.dispose();
      (material as Material).dispose();
      for (const value of Object.values(material)) {
        if (!(value instanceof Texture)) continue;
        value.dispose();
        (value.image as Partial<ImageBitmap> | null)?.close?.();
      }
    }
  }
}

export function disposeCopy({ root, drawn }: Copy): void {
  root.removeFromParent();
  for (const mesh of drawn) {
    if (isSkinned(mesh)) mesh.skeleton.dispose();
    if ('isInstancedMesh' in mesh) (mesh as InstancedMesh).dispose();
  }
}
