import { MathUtils, type Object3D, Vector3 } from 'three';

import { messageOf } from './downloads.ts';
import type { State } from './formats.ts';
import { spriteIndex } from './sprites/art.ts';
import { ticksPerSecond } from './sprites/format.ts';
import { poseIn } from './sprites/layout.ts';
import { aloft, type SpriteUnit } from './sprites/unit.ts';
import { type AttackTiming, usualHitShare } from './strike.ts';

const upward = new Vector3(0, 1, 0);

/** Plays a unit's states on a sprite, as a body does on a model. */
export class SpritePlayer {
  readonly sprite: SpriteUnit;
  /** How far up the screen it reaches while it stands or walks, in the unit's own units. */
  readonly top: number;
  readonly #warn: (message: string) => void;
  #state: State = 'idle';

  constructor(sprite: SpriteUnit, warn: (message: string) => void) {
    this.sprite = sprite;
    this.#warn = warn;
    const { idle, modes } = sprite.art[spriteIndex];
    const upright = [idle, modes.get('idle')?.animation, modes.get('walk')?.animation];
    const steps = upright.flatMap((animation) => animation?.views.flatMap(({ steps }) => steps) ?? []);
    this.top = sprite.pixelScale * steps.reduce((top, { drawing, up }) => Math.max(top, up - drawing.top), 0);
  }

  /** Of its animation for that state, if it has one. */
  secondsOf(state: State): number | undefined {
    const timing = this.sprite.art.timing(state, this.sprite.inWater);
    return timing && timing.ticks / ticksPerSecond;
  }

  /** Of the mode that is playing, if it has an animation. */
  get attackTiming(): AttackTiming | undefined {
    const timing = this.sprite.art.timing(this.sprite.mode, this.sprite.inWater);
    if (!timing || this.sprite.mode === 'idle') return undefined;
    const hit = timing.events.find(({ name }) => name === 'hit' || name === 'release')?.tick;
    return { hit_s: (hit ?? usualHitShare * timing.ticks) / ticksPerSecond, length_s: timing.ticks / ticksPerSecond };
  }

  /** Without a mode for it, it idles; but it dies standing still, and is tipped over. */
  play(state: State): void {
    const { modes } = this.sprite.art[spriteIndex];
    const nearest = state === 'run' && !modes.has(state) ? 'walk' : state;
    const mode = nearest === 'death' || modes.has(nearest) ? nearest : 'idle';
    const goesOn = mode === 'idle' && this.sprite.mode === 'idle';
    this.#state = state;
    if (goesOn) return;
    try {
      this.sprite.play(mode);
    } catch (error) {
      this.#warn(messageOf(error));
    }
  }

  /** Sets the rate of a walk so that its feet do not slide. `pace` is in the unit's own units a second. */
  keepPace(pace: number): void {
    const { sprite } = this;
    const { modes, pixel } = sprite.art[spriteIndex];
    const speed = modes.get(sprite.mode)?.animation?.speed;
    sprite.rate = speed && pace > 0 ? pace / (speed * pixel[0] * sprite.pixelScale) : 1;
  }

  /** A billboard cannot lean as the carriage does, and has no ground to hide it; so it is turned and cut off instead. */
  follow(motion: Object3D, sunk: number): void {
    const { sprite } = this;
    const isDead = this.#state === 'death';
    sprite.position.copy(motion.position).multiplyScalar(isDead || sunk > 0 ? 0 : 1);
    sprite.tilt = isDead && this.secondsOf('death') === undefined ? -MathUtils.radToDeg(motion.rotation.z) : 0;
    sprite.sunk = sunk;
    sprite[aloft] = this.#state === 'hop' ? sprite.position.y / sprite.pixelScale : 0;
  }

  /** Puts `target` at a grip of the present frame, in the unit's frame, if there is one. No camera has a say in it. */
  findGrip(name: string, target: Vector3): boolean {
    const { sprite } = this;
    const { baked } = sprite.art.data;
    const gripIn = (view: number) => sprite[poseIn](view).drawing.grips.get(name);
    const side = sprite[poseIn](2);
    const right = side.drawing.grips.get(name);
    if (!right) return false;
    const [front, back] = baked ? [gripIn(0), gripIn(4)] : [];
    // From the front and from behind, its depth moves it up the picture and down it by as much.
    if (baked && front && back)
      target.set(front.x, -(front.y + back.y) / 2 / Math.cos(MathUtils.degToRad(baked.elevation)), right.x);
    else target.set(0, side.step.up - right.y, side.step.forward + right.x);
    target.multiplyScalar(sprite.pixelScale).applyAxisAngle(upward, sprite.rotation.y).add(sprite.position);
    return true;
  }
}
