import { Color, type Material, type Mesh, type MeshStandardMaterial, type Object3D } from 'three';

/** Colours what is under one object at a time. Materials are shared, so it works on copies. */
export class Tint {
  readonly #colour: Color;
  readonly #isOpaque: boolean;
  readonly #originals = new Map<Mesh, Material>();

  /** An opaque tint replaces the texture, and any other only lights it. */
  constructor(colour: number, isOpaque: boolean) {
    this.#colour = new Color(colour);
    this.#isOpaque = isOpaque;
  }

  apply(root: Object3D | undefined): void {
    for (const [mesh, original] of this.#originals) {
      (mesh.material as Material).dispose();
      mesh.material = original;
    }
    this.#originals.clear();
    root?.traverse((object) => {
      const mesh = object as Mesh;
      if (!mesh.isMesh) return;
      this.#originals.set(mesh, mesh.material as Material);
      const material = (mesh.material as Material).clone() as Partial<MeshStandardMaterial> & Material;
      if (this.#isOpaque) Object.assign(material, { map: null, vertexColors: false, metalness: 0 });
      material.color?.lerp(this.#colour, this.#isOpaque ? 1 : 0.5);
      material.emissive?.copy(this.#colour).multiplyScalar(0.15);
      mesh.material = material;
    });
  }
}
