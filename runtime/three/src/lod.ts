import { type BufferGeometry, Group, type Material, type Object3D, Texture } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';

import { type Copy, inOrder, isDrawn, isSkinned } from './copy.ts';
import { mergeByMaterial } from './crowd/merge.ts';
import type { Rig } from './rig.ts';
import { readTeamAreas, type TeamAreas } from './team.ts';

interface NodeJson {
  extensions?: { KHR_node_visibility?: { visible?: boolean } };
}

/** One LOD of an asset. All have the same nodes and the same primitives, in the same order. */
export class Lod {
  readonly tier: number;
  readonly gltf: GLTF;
  /** At rest, and never drawn. */
  readonly original: Copy;
  readonly materials: Set<Material>;
  readonly teamAreas = new Map<Material, TeamAreas>();
  #merged?: Map<Material, BufferGeometry>;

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
      objects: all,
      drawn: all.filter(isDrawn),
    };
    this.materials = new Set(this.original.drawn.map(({ material }) => material as Material));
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
    const lod = new Lod(tier, gltf, (await gltf.parser.getDependencies('node')) as Object3D[]);
    for (const material of lod.materials) {
      const areas = await readTeamAreas(material, gltf.parser);
      if (areas) lod.teamAreas.set(material, areas);
    }
    return lod;
  }

  merged(rig: Rig): Map<Material, BufferGeometry> {
    return (this.#merged ??= mergeByMaterial(this.original, rig));
  }

  dispose(): void {
    for (const { geometry } of this.original.drawn) geometry.dispose();
    for (const geometry of this.#merged?.values() ?? []) geometry.dispose();
    for (const material of this.materials) {
      material.dispose();
      for (const value of [...(Object.values(material) as unknown[]), this.teamAreas.get(material)?.mask]) {
        if (!(value instanceof Texture)) continue;
        value.dispose();
        (value.image as Partial<ImageBitmap> | null)?.close?.();
      }
    }
  }
}
