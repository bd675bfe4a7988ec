import { EventDispatcher, type Material } from 'three';

import type { Palettes } from './crowd/palettes.ts';
import { withPalettes } from './crowd/shader.ts';
import type { Lod } from './lod.ts';
import { cloneMaterial } from './shaders.ts';
import { type Lease, Shared } from './shared.ts';
import { withTeamAreas } from './team.ts';

/** Changes a fresh copy of one of a LOD's materials, or returns another to be copied in its place. */
export type MaterialEdit = (material: Material) => Material | void;

/** A LOD's materials under one edit, or none. Units that wear the same are drawn together. */
export class Outfit extends EventDispatcher<{ dispose: object }> {
  readonly lod: Lod;
  /** By the LOD's own. */
  readonly materials = new Map<Material, Material>();
  /** Set if it can be drawn in batches. */
  readonly palettes?: Palettes;

  constructor(lod: Lod, palettes: Palettes | undefined, edit?: MaterialEdit) {
    super();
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
    this.dispatchEvent({ type: 'dispose' });
    for (const material of this.materials.values()) material.dispose();
  }
}

/** Those of one asset. A plain one lasts as long as the asset, and an edited one while it is worn. */
export class Outfits {
  readonly #palettes?: Palettes;
  readonly #plain = new Map<Lod, Outfit>();
  readonly #edited = new Map<Lod, Shared<Outfit, MaterialEdit>>();

  constructor(palettes: Palettes | undefined) {
    this.#palettes = palettes;
  }

  plain(lod: Lod): Outfit {
    if (!this.#plain.has(lod)) this.#plain.set(lod, new Outfit(lod, this.#palettes));
    return this.#plain.get(lod)!;
  }

  borrow(lod: Lod, edit?: MaterialEdit): Lease<Outfit> {
    if (!edit) return { value: this.plain(lod), release: () => {} };
    if (!this.#edited.has(lod)) this.#edited.set(lod, new Shared((own) => new Outfit(lod, this.#palettes, own)));
    return this.#edited.get(lod)!.borrow(edit);
  }

  dispose(): void {
    for (const outfit of this.#plain.values()) outfit.dispose();
    this.#palettes?.dispose();
  }
}
