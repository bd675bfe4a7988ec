// What a sprite shows at one moment. It knows no renderer, camera or clock.
import { Drawing, type Grip } from './drawing.ts';
import type { Mode, SpriteIndex, Sequence, Step } from './sprite-index.ts';

export interface SpriteMoment {
  /** Whole ticks since the mode began. */
  tick: number;
  /** From 0, which faces the camera, to 7; 2 faces right. */
  view: number;
  inWater: boolean;
}

export interface Circumstances extends SpriteMoment {
  /** Without one, or an animation in it, the idle frames show. */
  mode: Mode | undefined;
  prop: Drawing | undefined;
  grip: string;
  /** Turns the body, with its prop, into all that is drawn, from back to front. */
  arrange: ((body: Drawing) => Drawing[]) | undefined;
  tilt_deg: number;
  /** From 0 to 1. */
  sunk: number;
  /** Pixels by which it is held above the ground, besides what its step says. */
  aloft: number;
}

export interface Pose {
  drawing: Drawing;
  step: Step;
  isMirrored: boolean;
  /** Undefined if the frame has none, or the prop has been thrown. */
  grip: Grip | undefined;
}

/** By view: 0 is the front mirrored, 1 the front, 2 the back, and 3 the back mirrored. */
const patterns = [0, 1, 1, 2, 2, 3, 3, 0];

const eighthsOf = (angle_rad: number) => Math.round(angle_rad / (Math.PI / 4)) & 7;

/** Of a unit whose forward vector has these parts in the world. */
export const facingOf = (x: number, z: number) => eighthsOf(Math.atan2(x, z));

/** Of a camera whose right vector has these parts in the world. */
export const cameraStepOf = (x: number, z: number) => eighthsOf(Math.atan2(z, x));

/** One for each view that is drawn. */
export function sequencesOf(art: SpriteIndex, mode: Mode | undefined, inWater: boolean): Sequence[] {
  const { views, water } = mode?.animation ?? art.idle;
  return (inWater && water) || views;
}

export function poseOf(art: SpriteIndex, now: Circumstances): Pose {
  const { mode, view, inWater, prop } = now;
  const sequences = sequencesOf(art, mode, inWater);
  const pattern = patterns[view];
  const isMirrored = sequences.length < 8 && (pattern === 0 || pattern === 3);
  const sequence = sequences[sequences.length === 8 ? view : (pattern >> 1) % sequences.length];
  const tick = sequence.loops ? now.tick % sequence.ticks : Math.min(now.tick, sequence.ticks - 1);
  let index = 0;
  while (sequence.steps[index].end <= tick) index++;
  const step = sequence.steps[index];

  let { drawing } = step;
  const grip = tick < sequence.release ? drawing.grips.get(now.grip) : undefined;
  if (prop && grip) drawing = drawing.holding(prop, grip);
  if (now.arrange) drawing = Drawing.joined(now.arrange(drawing), drawing);
  if (now.tilt_deg !== 0) drawing = drawing.placed(0, 0, now.tilt_deg);
  if (isMirrored) drawing = drawing.mirrored();
  if (inWater && art.draught !== undefined && !(mode?.animation ?? art.idle).water) {
    // A baked picture is seen from above, so what is nearer than its origin reaches below that.
    const surface = art.isBaked ? Math.max(art.idle.views[view % art.idle.views.length].steps[0].drawing.bottom, 0) : 0;
    drawing = drawing.lowered(art.draught, surface + step.up + now.aloft);
  }
  if (now.sunk > 0) {
    const rows = Math.ceil((now.sunk * (drawing.bottom - drawing.top)) / art.pixel[1]);
    drawing = drawing.lowered(rows * art.pixel[1], drawing.bottom);
  }
  return { drawing, step, isMirrored, grip: drawing === step.drawing ? grip : grip && drawing.grips.get(now.grip) };
}
