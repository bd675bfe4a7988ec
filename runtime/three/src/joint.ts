import { MathUtils, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';

import type { PartEntry } from './formats.ts';

const turn = new Quaternion();

/** It arrives exactly, since a gun on the edge of its limits must not be a rounding error past it. */
export const towards = (from: number, to: number, step: number) =>
  Math.abs(to - from) <= step ? to : from + Math.sign(to - from) * step;

export const wrapped = (angle_deg: number) => MathUtils.euclideanModulo(angle_deg + 180, 360) - 180;

/** Where a unit has an object of the LOD at rest now. */
export type WorldOf = (rest: Object3D) => Matrix4;

/** One moving part. Values are in degrees from rest, or in metres for a slide. */
export class Joint {
  readonly entry: PartEntry;
  /** Its node in the LOD that stays at rest, at the origin. */
  readonly rest: Object3D;
  /** In the model at rest. About this axis a positive value turns anticlockwise. */
  readonly origin: Vector3;
  readonly axis: Vector3;
  /** Where the game has sent it, until it is there. */
  goal?: number;
  /** The game has taken it in hand, so it no longer moves by itself. */
  isDriven = false;
  /** Its value has changed since that was last taken. */
  isStale = false;
  readonly #ownAxis: Vector3;
  readonly #worldOf: WorldOf;
  #value = 0;

  constructor(entry: PartEntry, rest: Object3D, worldOf: WorldOf) {
    this.entry = entry;
    this.rest = rest;
    this.#worldOf = worldOf;
    this.#ownAxis = new Vector3(...entry.axis).normalize();
    const { matrixWorld } = rest.parent!;
    this.origin = new Vector3(...entry.origin);
    this.axis = this.#ownAxis.clone().applyQuaternion(rest.quaternion).transformDirection(matrixWorld);
    this.axis.multiplyScalar(Math.sign(matrixWorld.determinant()));
  }

  get value(): number {
    return this.#value;
  }

  set value(wanted: number) {
    const value =
      this.entry.kind === 'spin' && !this.entry.range && Math.abs(wanted) > 180 ? wrapped(wanted) : this.within(wanted);
    if (value === this.#value || !Number.isFinite(value)) return;
    this.#value = value;
    this.isStale = true;
  }

  within(value: number): number {
    return this.entry.range ? MathUtils.clamp(value, ...this.entry.range) : value;
  }

  /** What it does at an angle to all that it carries, in the model at rest. */
  motion(angle_deg: number): Matrix4 {
    const matrix = new Matrix4().makeRotationAxis(this.axis, MathUtils.degToRad(angle_deg));
    return matrix.setPosition(this.origin.clone().sub(this.origin.clone().applyMatrix4(matrix)));
  }

  /** From the model at rest to the world, as this part's parent has it now. */
  carrier(): Matrix4 {
    const parent = this.rest.parent!;
    return this.#worldOf(parent).multiply(parent.matrixWorld.clone().invert());
  }

  /** Sets whichever of its node's two it moves. */
  applyTo(position: Vector3, quaternion: Quaternion): void {
    const { rest } = this;
    if (this.entry.kind === 'slide')
      position.copy(this.#ownAxis).applyQuaternion(rest.quaternion).multiplyScalar(this.#value).add(rest.position);
    else
      quaternion.multiplyQuaternions(
        rest.quaternion,
        turn.setFromAxisAngle(this.#ownAxis, MathUtils.degToRad(this.#value)),
      );
  }
}
