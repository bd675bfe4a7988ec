// Where each sprite unit is in one camera's picture, and what it shows there. Both renderers draw from this.
import { type Camera, type Object3D, type PerspectiveCamera, Vector3 } from 'three';

import type { SpriteArt } from './art.ts';
import type { Box, Tile } from './drawing.ts';
import { cameraStepOf, facingOf, type Pose } from './pose.ts';

/** What a unit tells a renderer. For the kit alone, so they are not exported from the package. */
export const poseIn = Symbol('poseIn');
export const reach = Symbol('reach');

/** What a renderer reads of a sprite unit. */
export interface Drawable extends Object3D {
  readonly isSpriteUnit: true;
  readonly art: SpriteArt;
  readonly pixelScale: number;
  readonly teamColor: { getHex(): number } | null;
  readonly [reach]: number;
  [poseIn](view: number): Pose;
}

/** One unit in one picture. */
export interface Figure {
  unit: Drawable;
  pose: Pose;
  /** Of its anchor, in pixels from the top left. */
  x: number;
  y: number;
  /** Of its anchor, along the camera's axis. */
  depth: number;
  /** Pixels of the picture to one of the pixel scale. */
  across: number;
  down: number;
  /** World units to one of the pixel scale. */
  size: number;
}

/** A half is common, and must not go either way with the last bit of a sum. */
const snapped = (pixel: number) => Math.floor(pixel + 0.500001);

/** A camera and the size of its picture. */
export class Projection {
  readonly camera: Camera;
  readonly width_px: number;
  readonly height_px: number;
  readonly isPerspective: boolean;
  readonly near: number;
  readonly far: number;
  readonly #projection: number[];

  constructor(camera: Camera, width_px: number, height_px: number) {
    this.camera = camera;
    this.width_px = width_px;
    this.height_px = height_px;
    this.#projection = camera.projectionMatrix.elements;
    this.isPerspective = this.#projection[11] !== 0;
    const { near = 0.1, far = 2000 } = camera as Partial<PerspectiveCamera>;
    this.near = near;
    this.far = far;
  }

  /** Pixels to a unit of length at that depth. */
  across(depth: number): number {
    return (Math.abs(this.#projection[0]) * this.width_px) / 2 / this.#w(depth);
  }

  down(depth: number): number {
    return (Math.abs(this.#projection[5]) * this.height_px) / 2 / this.#w(depth);
  }

  /** From the camera's frame to pixels from the top left, with the depth in z. */
  project(point: Vector3): Vector3 {
    const { x, y, z } = point;
    const m = this.#projection;
    const w = this.#w(-z);
    return point.set(
      (((m[0] * x + m[8] * z + m[12]) / w + 1) * this.width_px) / 2,
      ((1 - (m[5] * y + m[9] * z + m[13]) / w) * this.height_px) / 2,
      -z,
    );
  }

  unproject(point: Vector3): Vector3 {
    const { x, y, z: depth } = point;
    const m = this.#projection;
    const w = this.#w(depth);
    return point.set(
      (((2 * x) / this.width_px - 1) * w + m[8] * depth - m[12]) / m[0],
      ((1 - (2 * y) / this.height_px) * w + m[9] * depth - m[13]) / m[5],
      -depth,
    );
  }

  /** Whether any of a ball in the camera's frame may be in the picture. */
  sees(centre: Vector3, radius: number): boolean {
    const nearest = -centre.z - radius;
    if (nearest > this.far || -centre.z + radius < this.near) return false;
    if (this.isPerspective && nearest <= 0) return true;
    const { x, y, z: depth } = this.project(centre);
    const [fromX, fromY] = [Math.abs(x - this.width_px / 2), Math.abs(y - this.height_px / 2)];
    // In perspective, its far side is drawn nearer to the middle.
    const share = this.isPerspective ? depth / (depth + radius) : 1;
    return (
      fromX * share - radius * this.across(nearest) < this.width_px / 2 &&
      fromY * share - radius * this.down(nearest) < this.height_px / 2
    );
  }

  #w(depth: number): number {
    return this.#projection[15] - this.#projection[11] * depth;
  }
}

const point = new Vector3();

/** Undefined if it is out of the picture. World matrices must be up to date. */
export function figureOf(unit: Drawable, projection: Projection, cameraStep: number): Figure | undefined {
  const { matrixWorldInverse } = projection.camera;
  const m = unit.matrixWorld.elements;
  const size = unit.pixelScale * Math.sqrt(m[4] * m[4] + m[5] * m[5] + m[6] * m[6]);
  if (
    !(size > 0) ||
    !projection.sees(point.set(m[12], m[13], m[14]).applyMatrix4(matrixWorldInverse), size * unit[reach])
  )
    return undefined;
  const pose = unit[poseIn]((facingOf(m[8], m[10]) + cameraStep) & 7);
  offsetFrom(m, pose.step.forward * size, pose.step.up * size, point);
  const { x, y, z: depth } = projection.project(point.applyMatrix4(matrixWorldInverse));
  if (!(depth >= projection.near && depth <= projection.far)) return undefined;
  const snaps = unit.art.data.filter !== 'linear';
  const [across, down] = [size * projection.across(depth), size * projection.down(depth)];
  return { unit, pose, x: snaps ? snapped(x) : x, y: snaps ? snapped(y) : y, depth, across, down, size };
}

/** In the world: level along the heading of the frame `m`, and straight up. */
export function offsetFrom(m: number[], forward: number, up: number, target: Vector3): Vector3 {
  const share = forward && forward / (Math.sqrt(m[8] * m[8] + m[10] * m[10]) || Infinity);
  return target.set(m[12] + share * m[8], m[13] + up, m[14] + share * m[10]);
}

/** The units under `root` that are in the picture, from back to front. Of two at one depth, the later made is in front. */
export function layOut(root: Object3D, projection: Projection): Figure[] {
  const { matrixWorld, layers } = projection.camera;
  const cameraStep = cameraStepOf(matrixWorld.elements[0], matrixWorld.elements[2]);
  const figures: Figure[] = [];
  root.traverseVisible((object) => {
    if (!(object as Partial<Drawable>).isSpriteUnit || !object.layers.test(layers)) return;
    const figure = figureOf(object as Drawable, projection, cameraStep);
    if (figure) figures.push(figure);
  });
  return figures.sort((a, b) => b.depth - a.depth || a.unit.id - b.unit.id);
}

/** Where a tile is in the picture, and whether there is anything of it. Pixel art's edges are whole, so leave no seams. */
export function boxOf(tile: Tile, { x, y, across, down }: Figure, box: Box): boolean {
  const left = x + tile.x * across;
  const top = y + tile.y * down;
  const { isNearest } = tile.sheet;
  box.x = isNearest ? snapped(left) : left;
  box.y = isNearest ? snapped(top) : top;
  box.w = isNearest ? snapped(left + tile.w * across) - box.x : tile.w * across;
  box.h = isNearest ? snapped(top + tile.h * down) - box.y : tile.h * down;
  return box.w > 0 && box.h > 0;
}
