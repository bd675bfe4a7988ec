// The skirmisher's animations, as poses that serve both of his drawings.
import type { Pixel } from './pixel-art.ts';
import type { Face } from './skirmisher-parts.ts';

/** Offsets are in pixels from where the part rests, with x forward and y down. */
export interface Pose {
  ticks: number;
  body?: Pixel;
  /** From the body. */
  head?: Pixel;
  /** The rear foot as he stands, then the leading one. */
  feet?: [Pixel, Pixel];
  /** From the right shoulder. */
  hand?: Pixel;
  /** Of what he holds, clockwise. Null once it has left his hand. */
  angle_deg?: number | null;
  shield?: Pixel;
  face?: Face;
  /** Whether his plume and cloak stream. */
  wind?: boolean;
  /** On his back. */
  fallen?: boolean;
  /** Of the whole unit: forward, and up. */
  motion?: [number, number];
  /** Happens as this pose begins. */
  event?: string;
}

export interface Move {
  poses: Pose[];
  loop?: boolean;
  wades?: boolean;
  /** Pixel widths a second. */
  speed?: number;
}

/** One foot's cycle: four poses on the ground, and four in the air. */
// prettier-ignore
const stride: Pixel[] = [[4, 0], [2, 0], [0, 0], [-2, 0], [-4, 0], [-3, -2], [0, -2], [3, -1]];
const ticksPerStep = 5;

const walk = stride.map(([x, y], i): Pose => {
  const [otherX, otherY] = stride[(i + 4) % 8];
  return {
    ticks: ticksPerStep,
    body: [0, [1, 0, -1, 0][i % 4]],
    // He treads nearer to one line than he stands.
    feet: [
      [x + 1, y],
      [otherX - 1, otherY],
    ],
    hand: [Math.trunc(-x * 0.75), Math.abs(x) > 2 ? 3 : 4],
    angle_deg: 55 + x * 3,
    shield: [Math.trunc(x / 3), 0],
    wind: i % 4 < 2,
  };
});

// prettier-ignore
const feet = {
  braced: [[-2, 0], [1, 0]],
  lunging: [[-3, 0], [4, 0]],
  trailing: [[-2, 0], [0, -2]],
  tucked: [[0, -2], [2, -3]],
  reeling: [[-1, 0], [2, -2]],
} satisfies Record<string, [Pixel, Pixel]>;

// prettier-ignore
export const moves: Record<string, Move> = {
  idle: { loop: true, wades: true, poses: [
    { ticks: 24 },
    { ticks: 12, body: [0, 1], head: [0, -1] },
    { ticks: 24, body: [0, 1], angle_deg: 60 },
  ] },
  // A planted foot goes back two pixels a pose, on a path that is seen at 45 degrees.
  walk: { loop: true, wades: true, poses: walk, speed: Math.round((2 * Math.SQRT2 * 60) / ticksPerStep) },
  jump: { poses: [
    { ticks: 7, body: [0, 2], head: [1, 0], feet: feet.braced, hand: [-3, 2], angle_deg: 80 },
    { ticks: 4, body: [1, -1], feet: feet.trailing, hand: [-2, 4], angle_deg: 100, shield: [0, -2], motion: [2, 6] },
    { ticks: 5, feet: feet.tucked, hand: [-4, 1], angle_deg: 0, shield: [1, -3], motion: [5, 11] },
    { ticks: 6, feet: feet.tucked, hand: [-4, -2], angle_deg: -20, shield: [1, -3], wind: true, motion: [7, 13] },
    { ticks: 5, feet: feet.reeling, hand: [-4, -2], angle_deg: -10, shield: [1, -2], wind: true, motion: [9, 7] },
    { ticks: 7, body: [0, 2], head: [1, 1], feet: feet.braced, hand: [1, 3], wind: true, motion: [10, 0], event: 'land' },
    { ticks: 5, body: [0, 1], feet: feet.trailing, motion: [5, 0] },
    { ticks: 3, motion: [0, 0] },
  ] },
  attack: { wades: true, poses: [
    { ticks: 5, body: [-1, 0], feet: feet.braced, hand: [-4, -1], angle_deg: -20, motion: [-1, 0] },
    { ticks: 8, body: [-2, 1], feet: feet.braced, hand: [-4, -4], angle_deg: -55, shield: [1, -1], face: 'fierce', motion: [-2, 0] },
    { ticks: 3, body: [1, 0], feet: feet.trailing, hand: [5, -2], angle_deg: 40, face: 'fierce', wind: true, motion: [3, 1] },
    { ticks: 8, body: [2, 1], head: [1, 0], feet: feet.lunging, hand: [7, 1], angle_deg: 90, shield: [-2, 0], face: 'fierce', wind: true, motion: [7, 0], event: 'hit' },
    { ticks: 6, body: [1, 1], feet: feet.lunging, hand: [4, 3], angle_deg: 110, shield: [-1, 0], motion: [4, 0] },
    { ticks: 6, feet: feet.braced, hand: [1, 4], angle_deg: 70, motion: [0, 0] },
  ] },
  throw: { wades: true, poses: [
    { ticks: 6, feet: feet.braced, hand: [-3, 1], angle_deg: 85 },
    { ticks: 12, body: [-2, 0], head: [-1, 0], feet: feet.reeling, hand: [-6, 0], angle_deg: 82, shield: [2, -2] },
    { ticks: 4, body: [1, 0], feet: feet.lunging, hand: [2, 0], angle_deg: 85, face: 'fierce', wind: true },
    { ticks: 8, body: [2, 1], head: [1, 0], feet: feet.lunging, hand: [7, 0], angle_deg: null, shield: [-2, 1], face: 'fierce', wind: true, event: 'release' },
    { ticks: 6, body: [1, 1], feet: feet.lunging, hand: [4, 3], angle_deg: null },
    { ticks: 6, feet: feet.braced, angle_deg: null },
  ] },
  flinch: { wades: true, poses: [
    { ticks: 4, body: [-2, 0], head: [-1, 0], feet: feet.reeling, hand: [-3, 2], angle_deg: -20, shield: [1, -3], face: 'hurt', wind: true, motion: [-2, 1] },
    { ticks: 8, body: [-1, 1], head: [-1, 1], feet: feet.braced, hand: [-2, 3], angle_deg: 20, shield: [0, -2], face: 'hurt', motion: [-3, 0] },
    { ticks: 6, body: [0, 1], feet: feet.braced, motion: [0, 0] },
  ] },
  death: { poses: [
    { ticks: 8, body: [-2, 0], head: [-1, 0], feet: feet.reeling, hand: [-4, -2], angle_deg: -40, shield: [2, -3], face: 'hurt', wind: true },
    { ticks: 12, body: [-1, 2], head: [1, 1], feet: feet.braced, hand: [-1, 4], angle_deg: 120, shield: [0, 1], face: 'hurt' },
    { ticks: 6, body: [-4, 2], head: [-2, 1], feet: feet.reeling, hand: [3, -1], angle_deg: null, shield: [2, -2], face: 'hurt', wind: true },
    { ticks: 5, fallen: true, feet: [[3, -1], [3, -2]], hand: [5, 0], angle_deg: null, face: 'hurt', motion: [-2, 3] },
    { ticks: 5, fallen: true, feet: [[2, 0], [2, -1]], hand: [3, 3], angle_deg: null, shield: [-2, 0], face: 'hurt', motion: [-3, 0] },
    { ticks: 30, fallen: true, head: [1, 0], feet: [[0, 0], [-2, 0]], angle_deg: null, shield: [-4, 1], face: 'hurt', motion: [-3, 0] },
  ] },
};
