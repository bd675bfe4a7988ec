import { type Box3, Group, MathUtils, Vector3 } from 'three';

import { type Definition, isRigid } from './definitions.ts';
import type { State } from './formats.ts';
import { Trail } from './trail.ts';

/** How long a state that plays once lasts when it has no clip. */
export const plainAction_s = 0.7;

export const plainBlow = { hit_s: 0.12, length_s: plainAction_s };

/** A quick rise to 1, and a slower return. */
export const blowAt = (time_s: number) =>
  MathUtils.smoothstep(time_s, 0, plainBlow.hit_s) - MathUtils.smoothstep(time_s, 0.2, plainAction_s);

export interface Moment {
  state: State;
  time_s: number;
  /** Whether a clip or rubble shows that state. */
  isShown: boolean;
  /** From 0 to 1. */
  sunk: number;
  isMoving: boolean;
}

/** Moves a unit's whole body, in the unit's own frame: recoil, rocking, hovering, hopping, keeling over and sinking. */
export class ProceduralMotion extends Group {
  readonly #definition: Definition;
  readonly #recoils: boolean;
  readonly #wake?: Trail;
  #clock_s: number;

  /** `phase` keeps a fleet from rocking in step. */
  constructor(definition: Definition, phase: () => number) {
    super();
    this.matrixAutoUpdate = false;
    this.#definition = definition;
    this.#recoils = isRigid(definition) && !definition.isFlying;
    this.#clock_s = definition.isNaval || definition.isFlying ? 10 * phase() : 0;
    if (definition.isNaval) this.add((this.#wake = new Trail(0xffffff, 0.45, 1.6, 1.4)));
  }

  /** Sinking apart. */
  movesIn(state: State): boolean {
    const { isNaval, isFlying } = this.#definition;
    return !!isNaval || !!isFlying || state === 'attack' || state === 'hop' || state === 'death';
  }

  /** `bounds` are the unit's at rest. */
  advance(seconds: number, { state, time_s, isShown, sunk, isMoving }: Moment, bounds: Box3): void {
    const { isNaval, isFlying, canHop } = this.#definition;
    const { min, max } = bounds;
    const height = max.y - min.y;
    const clock_s = (this.#clock_s += seconds);
    const isDead = state === 'death';
    const blow = state === 'attack' && this.#recoils && !isShown ? blowAt(time_s) : 0;
    const fallen = isDead && !isShown ? MathUtils.smoothstep(time_s, 0, plainAction_s) : 0;
    const life = isDead ? 1 - MathUtils.smoothstep(time_s, 0, plainAction_s) : 1;

    let pitch = -0.04 * blow;
    let roll = fallen * (isNaval ? 0.5 : 1.4);
    // On land it tips over its edge, not its middle, and so stays above the ground.
    let lift = isNaval ? 0 : -min.x * Math.sin(roll);
    if (sunk > 0) lift -= sunk * 1.05 * (lift + Math.max(max.y, max.x * Math.sin(roll) + max.y * Math.cos(roll)));
    if (state === 'hop' && !isShown && canHop)
      lift += 0.4 * height * Math.sin(Math.PI * Math.min(time_s / plainAction_s, 1));
    if (isFlying || isNaval) lift += life * height * (isFlying ? 0.03 : 0.012) * Math.sin(2.1 * clock_s);
    if (isNaval) {
      roll += life * 0.05 * Math.sin(1.3 * clock_s);
      pitch += life * 0.02 * Math.sin(0.9 * clock_s);
    }
    this.position.set(0, lift, -0.1 * height * blow);
    if (pitch !== this.rotation.x || roll !== this.rotation.z) this.rotation.set(pitch, 0, roll);
    this.updateMatrix();

    const onWater = (x: number) => this.parent!.localToWorld(new Vector3(0.7 * x, 0.01 * height, 0.8 * min.z));
    this.#wake?.advance(seconds, isMoving && !isDead ? [onWater(min.x), onWater(max.x)] : undefined);
  }

  override dispose(): void {
    this.#wake?.dispose();
  }
}
