import { type Camera, Frustum, Matrix4, type Object3D, type Scene, Sphere } from 'three';

import type { Body } from '../body.ts';
import type { Outfit } from '../outfit.ts';
import { type RenderListener, SceneHook } from '../scene-hook.ts';
import { Batch } from './batch.ts';

/** A batch that has had no unit for this many renders is freed. */
const mostUnused = 300;

const [frustum, toClip, sphere] = [new Frustum(), new Matrix4(), new Sphere()];

/** The top of an object's tree, unless it or something above it is hidden. */
export function shownRoot(object: Object3D): Object3D | undefined {
  while (object.visible && object.parent) object = object.parent;
  return object.visible ? object : undefined;
}

/** Sorts one kit's units into batches, for each camera, as each of their scenes is about to be drawn. */
export class Crowd {
  readonly bodies = new Set<Body>();
  readonly #scenes = new Set<Scene>();
  readonly #batches = new Set<Batch>();
  readonly #byOutfit = new WeakMap<Outfit, Set<Batch>>();

  /** It then watches those that are scenes, and no others. */
  watch(roots: ReadonlySet<Object3D>): void {
    for (const scene of this.#scenes) {
      if (roots.has(scene)) continue;
      this.#scenes.delete(scene);
      SceneHook.of(scene).delete(this.#gather);
      for (const batch of this.#batches) if (batch.pass.scene === scene) batch.dispose();
    }
    for (const scene of roots as ReadonlySet<Scene>) {
      if (!scene.isScene) continue;
      this.#scenes.add(scene);
      SceneHook.of(scene).keep(this.#gather);
    }
  }

  readonly #gather: RenderListener = (_renderer, scene, camera) => {
    toClip.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    frustum.setFromProjectionMatrix(toClip, camera.coordinateSystem, camera.reversedDepth);
    const casters: Body[] = [];
    for (const body of this.bodies) {
      if (shownRoot(body) !== scene || !body.joinCrowd() || !body.layers.test(camera.layers)) continue;
      if (frustum.intersectsSphere(sphere.copy(body.reach).applyMatrix4(body.matrixWorld)))
        this.#batchOf(body.outfit, body, scene, camera).push(body.matrixWorld, body.palette(), body.team, true);
      else if (body.castShadow) casters.push(body);
    }
    for (const body of casters)
      this.#batchOf(body.shadowOutfit, body, scene, camera).push(body.matrixWorld, body.palette(), body.team, false);
    for (const batch of this.#batches) {
      if (batch.pass.scene === scene) batch.flush();
      if (batch.unused > mostUnused) batch.dispose();
    }
  };

  /** A mirror draws the scene in the midst of another picture, whose instances must stay; so each camera has its own. */
  #batchOf(outfit: Outfit, { castShadow, receiveShadow }: Body, scene: Scene, camera: Camera): Batch {
    const own = this.#byOutfit.get(outfit) ?? new Set();
    for (const batch of own) {
      const { pass } = batch;
      const isLitAlike = pass.castShadow === castShadow && pass.receiveShadow === receiveShadow;
      if (isLitAlike && pass.camera === camera && pass.scene === scene) return batch;
    }
    const batch = new Batch(outfit, { scene, camera, castShadow, receiveShadow });
    batch.addEventListener('dispose', () => this.#batches.delete(batch) && own.delete(batch));
    this.#byOutfit.set(outfit, own.add(batch));
    this.#batches.add(batch);
    return batch;
  }
}
