import type { Material } from 'three';

import type { Batch } from './crowd/batch.ts';
import type { Palettes } from './crowd/palettes.ts';
import { withPalettes } from './crowd/shader.ts';
import type { Lod } from './lod.ts';
import { cloneMaterial } from './shaders.ts';
import { withTeamAreas } from './team.ts';

/** Changes a fresh copy of one of a LOD's materials, or returns another to be copied in its place. */
export type MaterialEdit = (material: Material) => Material | void;

/** A LOD's materials under one edit, or none. Units that wear the same are drawn together. */
export class Outfit {
  readonly lod: Lod;
  /** By the LOD's own. */
  readonly materials = new Map<Material, Material>();
  /** Set if it can be drawn in batches. */
  readonly palettes?: Palettes;
  readonly batches = new Set<Batch>();

  constructor(lod: Lod, palettes: Palettes | undefined, edit?: MaterialEdit) {
    this.lod = lod;
    for (const own of lod.materials) {
      const copy = edit ? own.clone() : own;
      const other = edit?.(copy) as Material | undefined;
      this.materials.set(own, other?.isMaterial && other !== copy ? cloneMaterial(other) : copy);
    }
    const isStock = ![...this.materials.values()].some((material) => 'isShaderMaterial' in material);
    this.palettes = isStock ? palettes : undefined;
    for (const [own, material] of this.materials) {
      const areas = lod.teamAreas.get(own);
      if (this.palettes) withPalettes(material, this.palettes);
      if (areas) withTeamAreas(material, areas);
    }
  }

  dispose(): void {
    for (const batch of this.batches) batch.dispose();
    for (const material of this.materials.values()) material.dispose();
  }
}
