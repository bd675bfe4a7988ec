import {
  type BufferGeometry,
  type Camera,
  DynamicDrawUsage,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  type Matrix4,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  type Scene,
  Sphere,
} from 'three';

import type { Outfit } from '../outfit.ts';
import { cloneMaterial } from '../shaders.ts';
import type { PaletteCursor } from './palettes.ts';
import { withPalettes } from './shader.ts';

/** What the units of a batch have in common, beside their outfit. */
export interface Pass {
  scene: Scene;
  camera: Camera;
  castShadow: boolean;
  receiveShadow: boolean;
}

/** One material of a batch. */
class Part extends InstancedMesh {
  readonly ownMaterial: Material;
  /** The rest only cast shadows. */
  inView = 0;
  all = 0;

  constructor(geometry: BufferGeometry, material: Material, { palettes }: Outfit, { castShadow, receiveShadow }: Pass) {
    super(geometry, material, 0);
    this.ownMaterial = material;
    this.customDepthMaterial = withPalettes(new MeshDepthMaterial(), palettes!);
    this.customDistanceMaterial = withPalettes(new MeshDistanceMaterial(), palettes!);
    // Its units have been culled one by one, and their matrices are in the world.
    Object.assign(this, { castShadow, receiveShadow, frustumCulled: false, matrixWorldAutoUpdate: false });
    this.boundingSphere = new Sphere();
    this.layers.enableAll();
  }

  override onBeforeRender(): void {
    this.count = this.inView;
  }

  override onBeforeShadow(): void {
    this.count = this.all;
  }

  override raycast(): void {}
}

/** Any number of units of one outfit, in one draw call for each material and pass. */
export class Batch extends Group {
  readonly pass: Pass;
  /** Renders since it last had a unit. */
  unused = 0;
  readonly #outfit: Outfit;
  readonly #parts: Part[];
  /** By the scene's `overrideMaterial`. */
  readonly #overrides = new Map<Material, Material>();
  readonly #onOutfitGone = () => this.dispose();
  #matrices = new InstancedBufferAttribute(new Float32Array(0), 16);
  #count = 0;
  #inView = 0;

  constructor(outfit: Outfit, pass: Pass) {
    super();
    this.name = 'Shipshape crowd';
    this.pass = pass;
    this.#outfit = outfit;
    this.#parts = [...outfit.lod.merged(outfit.palettes!.rig)].map(
      ([material, geometry]) => new Part(geometry, outfit.materials.get(material)!, outfit, pass),
    );
    for (const part of this.#parts) this.add(part);
    outfit.addEventListener('dispose', this.#onOutfitGone);
  }

  /** Those in view must come first. */
  push({ elements }: Matrix4, { texel, share }: PaletteCursor, team: number, isInView: boolean): void {
    if (this.#count === this.#matrices.count) this.#grow();
    const [numbers, at] = [this.#matrices.array, 16 * this.#count++];
    for (let i = 0; i < 16; i++) numbers[at + i] = elements[i];
    numbers[at + 3] = texel;
    numbers[at + 7] = share;
    numbers[at + 11] = team;
    if (isInView) this.#inView++;
  }

  /** Hands over what has been pushed since the last time. */
  flush(): void {
    const { scene } = this.pass;
    const { overrideMaterial } = scene;
    this.unused = this.#count > 0 ? 0 : this.unused + 1;
    this.visible = this.#count > 0 && !(overrideMaterial && 'isShaderMaterial' in overrideMaterial);
    if (this.visible) {
      if (this.parent !== scene) scene.add(this);
      for (const part of this.#parts) {
        part.material = overrideMaterial ? this.#posing(overrideMaterial) : part.ownMaterial;
        part.inView = this.#inView;
        part.all = this.#count;
      }
      this.#matrices.clearUpdateRanges();
      this.#matrices.addUpdateRange(0, 16 * this.#count);
      this.#matrices.needsUpdate = true;
    }
    this.#count = this.#inView = 0;
  }

  override dispose(): void {
    this.removeFromParent();
    this.#outfit.removeEventListener('dispose', this.#onOutfitGone);
    for (const material of this.#overrides.values()) material.dispose();
    for (const part of this.#parts) {
      for (const owned of [part, part.customDepthMaterial!, part.customDistanceMaterial!]) owned.dispose();
    }
    super.dispose();
  }

  /** A pass for normals or depths must see the units posed too. */
  #posing(override: Material): Material {
    let own = this.#overrides.get(override);
    if (!own) this.#overrides.set(override, (own = withPalettes(cloneMaterial(override), this.#outfit.palettes!)));
    own.allowOverride = false;
    return own;
  }

  /** three.js cannot resize a buffer. */
  #grow(): void {
    const numbers = new Float32Array(16 * Math.max(2 * this.#count, 64));
    numbers.set(this.#matrices.array);
    this.#matrices = new InstancedBufferAttribute(numbers, 16).setUsage(DynamicDrawUsage);
    for (const part of this.#parts) {
      part.dispose();
      part.instanceMatrix = this.#matrices;
    }
  }
}
