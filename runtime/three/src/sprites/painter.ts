// Draws a scene's sprite units with WebGL. A scene has one of these for as long as it has any such unit.
import { type Camera, Group, type Object3D, type Scene, Vector4, type WebGLRenderer } from 'three';

import { type RenderListener, SceneHook } from '../scene-hook.ts';
import { noTeam } from '../team.ts';
import { Batch } from './batch.ts';
import { Depths } from './depths.ts';
import type { Box, Sheet } from './drawing.ts';
import type { Hand } from './hand.ts';
import { boxOf, type Figure, layOut, Projection } from './layout.ts';

/** The mesh that a unit holds. For the kit alone, so it is not exported from the package. */
export const hand = Symbol('hand');

/** Beyond this, the camera that has waited longest gives up its batches. */
const mostCameras = 8;

const painters = new WeakMap<Object3D, Painter>();
const viewport = new Vector4();
const box: Box = { x: 0, y: 0, w: 0, h: 0 };
let hasWarned = false;

export class Painter {
  readonly scene: Scene;
  readonly #group = new Group();
  /** A mirror draws the scene in the midst of another picture, whose tiles must stay. The latest camera is last. */
  readonly #byCamera = new Map<Camera, Map<Sheet, Batch>>();
  #batches = new Map<Sheet, Batch>();
  readonly #depths = new Depths();
  readonly #shownHands: Hand[] = [];
  #users = 0;
  #ranks = 0;

  private constructor(scene: Scene) {
    this.scene = scene;
    this.#group.name = 'Shipshape sprites';
  }

  /** Call `leave` once for each of these. */
  static join(scene: Scene): Painter {
    const painter = painters.get(scene) ?? new Painter(scene);
    painters.set(scene, painter);
    painter.#users++;
    return painter;
  }

  leave(): void {
    if (--this.#users > 0) return;
    painters.delete(this.scene);
    SceneHook.of(this.scene).delete(this.#listener);
    this.#group.removeFromParent();
    for (const batches of this.#byCamera.values()) for (const batch of batches.values()) batch.dispose();
  }

  keepHooked(): void {
    SceneHook.of(this.scene).keep(this.#listener);
  }

  readonly #listener: RenderListener = (renderer, _scene, camera) => {
    if (!('isWebGPURenderer' in renderer)) return this.#paint(renderer, camera);
    if (!hasWarned)
      console.warn('Shipshape: sprites need WebGLRenderer, or drawSprites. WebGPURenderer leaves them out.');
    hasWarned = true;
  };

  #paint(renderer: WebGLRenderer, camera: Camera): void {
    const { z: width_px, w: height_px } = renderer.getCurrentViewport(viewport);
    const projection = new Projection(camera, width_px, height_px);
    const figures = layOut(this.scene, projection);
    if (this.#group.parent !== this.scene) this.scene.add(this.#group);
    for (const shown of this.#shownHands.splice(0)) shown.visible = false;
    this.#turnTo(camera);
    this.#depths.begin(projection);
    for (const figure of figures) this.#stack(figure, projection);
    for (const batch of this.#batches.values()) batch.flush(width_px, height_px);
  }

  #turnTo(camera: Camera): void {
    for (const batch of this.#batches.values()) batch.visible = false;
    const byCamera = this.#byCamera;
    const [oldest] = byCamera.keys();
    const owner = byCamera.has(camera) || byCamera.size < mostCameras ? camera : oldest;
    this.#batches = byCamera.get(owner) ?? new Map<Sheet, Batch>();
    byCamera.delete(owner);
    byCamera.set(camera, this.#batches);
  }

  #stack(figure: Figure, projection: Projection): void {
    const { x, y, across, down, size } = figure;
    const { drawing, grip } = figure.pose;
    const { tiles } = drawing;
    const held = grip && (figure.unit as { [hand]?: Hand })[hand];
    let { left, top, right, bottom } = drawing;
    if (held) {
      held.turnTo(grip, figure);
      held.visible = true;
      this.#shownHands.push(held);
      // In perspective, what is in front of the grip or behind it is drawn to one side.
      const { min, max } = held.bounds;
      const spread = projection.isPerspective ? max.z - min.z : 0;
      left = Math.min(left, grip.x + (min.x - spread) / size);
      right = Math.max(right, grip.x + (max.x + spread) / size);
      top = Math.min(top, grip.y - (max.y + spread) / size);
      bottom = Math.max(bottom, grip.y - (min.y - spread) / size);
    }

    const team = figure.unit.teamColor?.getHex() ?? noTeam;
    const depths = this.#depths;
    let sheet = tiles.at(0)?.sheet;
    let batch = sheet && this.#batchOf(sheet);
    let rank = batch?.renderOrder ?? 0;
    const clear = depths.clearOfGround(figure);
    let depth = depths.open(x + left * across, y + top * down, x + right * across, y + bottom * down, clear, rank);
    const step = depths.step(figure.depth);
    const nearest = projection.near + depths.step(projection.near);
    for (let i = 0; ; i++) {
      if (held && i === grip.layer)
        depth = held.place(grip, figure, projection, Math.max(depth - step, nearest)) - step;
      if (i === tiles.length) break;
      const tile = tiles[i];
      if (tile.sheet !== sheet) {
        batch = this.#batchOf((sheet = tile.sheet));
        if (batch.renderOrder < rank) depth -= step;
        rank = batch.renderOrder;
      }
      if (boxOf(tile, figure, box)) batch!.push(tile, box, Math.max(depth, nearest), team);
    }
    depths.close(depth, rank);
  }

  #batchOf(sheet: Sheet): Batch {
    const batches = this.#batches;
    let batch = batches.get(sheet);
    if (!batch) {
      const free = () => {
        batches.get(sheet)?.dispose();
        batches.delete(sheet);
      };
      batches.set(sheet, (batch = new Batch(sheet, free)));
      // In a fixed order, and yet before whatever the game has given an order of 1.
      batch.renderOrder = 1 - 1 / ++this.#ranks;
      this.#group.add(batch);
    }
    return batch;
  }
}
