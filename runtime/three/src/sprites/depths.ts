// Chooses depths at which the depth buffer gives the painter's order, whichever sheet is drawn first.
import type { Figure, Projection } from './layout.ts';

/** The picture is cut into this many patches each way. Only units that share a patch push each other forward. */
const side = 64;
/** Four steps of a 24-bit buffer, as a share of its range. */
const stepShare = 2 ** -22;
/** Under this slope of the line of sight, a sprite is brought no further forward to clear the ground. */
const leastSlope = 0.25;

/** Things are given to it from back to front. A rank is the order in which something's draw call comes. */
export class Depths {
  readonly #depths = new Float64Array(side * side);
  readonly #ranks = new Float64Array(side * side);
  #projection!: Projection;
  #left = 0;
  #top = 0;
  #right = 0;
  #bottom = 0;

  begin(projection: Projection): void {
    this.#projection = projection;
    this.#depths.fill(Infinity);
  }

  /** The least distance that the buffer surely tells apart at that depth, whether it is plain, reversed or logarithmic. */
  step(depth: number): number {
    const { near, far, isPerspective } = this.#projection;
    const plain = isPerspective ? depth * depth * (1 / near - 1 / far) : far - near;
    return stepShare * Math.max(plain, (isPerspective ? 16 : 2) * Math.abs(depth));
  }

  /** The furthest depth at which level ground through a figure's anchor hides none of it. */
  clearOfGround({ pose, depth, size, down, unit }: Figure): number {
    const { camera, isPerspective } = this.#projection;
    const m = camera.matrixWorld.elements;
    // Snapping may have moved it down by half a pixel.
    const under = (pose.drawing.bottom + 0.5 / down) * size * Math.abs(m[5]);
    const slope = isPerspective ? (m[13] - unit.matrixWorld.elements[13] + under) / depth : m[9];
    return depth - (slope > 0 ? under / Math.max(slope, leastSlope) : 0) - this.step(depth);
  }

  /** Begins a unit that covers these pixels. Gives `depth`, or as much less as puts it over all that is there. */
  open(left: number, top: number, right: number, bottom: number, depth: number, rank: number): number {
    const { width_px, height_px } = this.#projection;
    this.#left = Math.max(Math.floor((left * side) / width_px), 0);
    this.#top = Math.max(Math.floor((top * side) / height_px), 0);
    this.#right = Math.min(Math.floor((right * side) / width_px), side - 1);
    this.#bottom = Math.min(Math.floor((bottom * side) / height_px), side - 1);
    const step = this.step(depth);
    for (let row = this.#top; row <= this.#bottom; row++) {
      for (let i = row * side + this.#left; i <= row * side + this.#right; i++) {
        const limit = this.#ranks[i] > rank ? this.#depths[i] - step : this.#depths[i];
        if (limit < depth) depth = limit;
      }
    }
    return depth;
  }

  /** Ends it, with the depth and the rank of its foremost part. */
  close(depth: number, rank: number): void {
    for (let row = this.#top; row <= this.#bottom; row++) {
      for (let i = row * side + this.#left; i <= row * side + this.#right; i++) {
        this.#depths[i] = depth;
        this.#ranks[i] = rank;
      }
    }
  }
}
