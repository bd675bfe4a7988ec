import { type Camera, Frustum, Matrix4, Sphere, type Vector3 } from 'three';

/** Beyond its bounds at rest: for a swung weapon, a fall, and a shadow. */
const margin = 1.6;

/** How large things are on the screen in one frame. */
export class View {
  readonly #frustum = new Frustum();
  readonly #toClip = new Matrix4();
  readonly #sphere = new Sphere();
  #pixelsAtUnitDepth = 0;

  look(camera: Camera, height_px: number): void {
    camera.updateWorldMatrix(true, false);
    this.#toClip.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    this.#frustum.setFromProjectionMatrix(this.#toClip, camera.coordinateSystem, camera.reversedDepth);
    this.#pixelsAtUnitDepth = (Math.abs(camera.projectionMatrix.elements[5]) * height_px) / 2;
  }

  /** Across a sphere in the world; 0 off screen. */
  pixels(sphere: Sphere): number {
    const { center, radius } = this.#sphere.copy(sphere);
    this.#sphere.radius *= margin;
    if (!this.#frustum.intersectsSphere(this.#sphere)) return 0;
    return (2 * radius * this.#pixelsAtUnitDepth) / Math.max(this.#depthOf(center), 1e-9);
  }

  /** It is 1 for an orthographic camera. */
  #depthOf({ x, y, z }: Vector3): number {
    const m = this.#toClip.elements;
    return m[3] * x + m[7] * y + m[11] * z + m[15];
  }
}
