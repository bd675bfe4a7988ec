// What one card shows: a unit in one mode, with a target, a thrown prop and a splash if the mode calls for them.
import { MathUtils, Scene, Vector3 } from 'three';

import type { SpriteMode, SpriteUnit } from '../../../runtime/three/src/index.ts';
import { Ground } from './ground.ts';
import { flightTicks, type Script, scriptOf } from './script.ts';
import { splashTicks, splashWidth } from './splash.ts';
import { flyingProp, type Subject } from './subject.ts';

/** Of the shove that stands in for a flinch that was never drawn. */
const shoveTicks = 16;
/** Of art with fewer than eight views. */
const mirroredViews = [0, 5, 6, 7];

function pose(unit: SpriteUnit, mode: string, tick: number): void {
  if (unit.mode !== mode) unit.play(mode);
  unit.tick = tick;
}

/** The unit stands at the origin and faces +Z, so its view is the camera's step. */
export class CardScene extends Scene {
  readonly script: Script;
  readonly ground: Ground;
  /** What the camera turns about. */
  readonly middle = new Vector3();
  readonly target?: SpriteUnit;
  readonly #subject: Subject;
  readonly #actor: SpriteUnit;
  readonly #units: SpriteUnit[] = [];
  readonly #targetZ: number;
  readonly #toss?: { prop: SpriteUnit; splash: SpriteUnit; start: Vector3 };

  constructor(subject: Subject, mode: string, row: SpriteMode, inWater: boolean) {
    super();
    const { art, size, side } = subject;
    this.name = mode;
    this.#subject = subject;
    this.script = scriptOf(row, art.timing(mode, inWater));
    const { toss, hits } = this.script;
    this.#targetZ = toss ? 1.8 * size : Math.max(0.85 * size, 1.5 * side);
    this.middle.z = hits.length > 0 ? this.#targetZ / 2 + (toss ? 0.08 * size : 0) : 0;
    this.add((this.ground = new Ground(size, this.middle.z, toss && this.#targetZ - 0.16 * size, inWater)));

    this.#actor = this.#spawn('actor');
    this.#actor.inWater = inWater;
    this.#actor.play(mode);
    if (hits.length > 0) {
      this.target = this.#spawn('target');
      this.target.rotation.y = Math.PI;
      this.target.inWater = inWater || toss !== undefined;
    }
    if (!toss) return;
    this.#toss = {
      prop: this.#spawn('prop'),
      splash: this.#spawn('splash', subject.splash),
      start: this.#actor.launchPoint(),
    };
    const { prop, splash } = this.#toss;
    splash.pixelScale = size / splashWidth;
    splash.position.z = this.#targetZ - 0.38 * size;
    subject.layer.rigs.set(flyingProp, () => ({
      draw: ({ tick, view }) => [{ frame: row.prop!, angle: this.#bearingAt(tick, view) }],
    }));
    prop.play(flyingProp);
  }

  /** Returns the ticks since the target was last hit, if it has been. */
  show(tick: number): number | undefined {
    const { toss, hits, ticks, loops } = this.script;
    const { art, size } = this.#subject;
    // It waits for its target; a mode without one, such as a death, holds its last frame.
    const isDone = !loops && ticks > 0 && tick >= ticks && hits.length > 0;
    pose(this.#actor, isDone ? 'idle' : this.name, isDone ? tick - ticks : tick);

    const hit = hits.findLast((each) => each <= tick);
    const since = hit === undefined ? undefined : tick - hit;
    if (this.target) {
      const flinch = art.timing('flinch', this.target.inWater);
      const isFlinching = since !== undefined && since < (flinch?.ticks ?? shoveTicks);
      const shove = isFlinching && !flinch ? 1 - since / shoveTicks : 0;
      if (isFlinching && flinch) pose(this.target, 'flinch', since);
      else pose(this.target, 'idle', tick);
      this.target.position.z = this.#targetZ + 0.2 * size * shove;
    }
    if (toss && this.#toss) {
      const { prop, splash } = this.#toss;
      prop.visible = tick >= toss.release && tick < toss.splash;
      prop.tick = tick - toss.release;
      prop.position.copy(this.#flightAt(prop.tick));
      splash.visible = tick >= toss.splash && tick < toss.splash + splashTicks;
      pose(splash, 'splash', tick - toss.splash);
    }
    return since;
  }

  override dispose(): void {
    for (const part of [...this.#units, this.ground]) part.dispose();
  }

  #spawn(name: string, art = this.#subject.art): SpriteUnit {
    const unit = Object.assign(this.#subject.layer.spawn(art), { name });
    this.#units.push(unit);
    this.add(unit);
    return unit;
  }

  /** `tick` is since the release. */
  #flightAt(tick: number): Vector3 {
    const { start, splash } = this.#toss!;
    const share = tick / flightTicks;
    const point = start.clone().lerp(splash.position, share);
    return point.setY(point.y + 2 * this.#subject.size * share * (1 - share));
  }

  /** Degrees clockwise that point a prop, which is drawn upright, along its path on the screen. */
  #bearingAt(tick: number, view: number): number {
    const { art, elevation_rad } = this.#subject;
    const { y: up, z: forward } = this.#flightAt(tick + 1).sub(this.#flightAt(tick));
    const turn_rad = (view * Math.PI) / 4;
    const rise = up * Math.cos(elevation_rad) - forward * Math.cos(turn_rad) * Math.sin(elevation_rad);
    const angle_deg = MathUtils.radToDeg(Math.atan2(forward * Math.sin(turn_rad), rise));
    return art.data.idle.views.length < 8 && mirroredViews.includes(view) ? -angle_deg : angle_deg;
  }
}
