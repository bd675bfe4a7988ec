// The battlefield, and the simulation's measures. Lengths are whole thousandths of a tile, and times are whole steps.

export const tile = 1000;
export const stepsPerSecond = 20;
/** A battle that lasts this long is a draw. */
export const lastStep = 120 * stepsPerSecond;

export interface Point {
  x: number;
  z: number;
}

/** Side 0 starts toward −X. */
export type Side = 0 | 1;
export const sides: Side[] = [0, 1];
export const sideNames = ['Blue', 'Red'];

export const halfLength = 9 * tile;
export const halfWidth = 4.5 * tile;

/** The X of each brook's middle. They cross the whole field. */
export const brooks = [-2700, 2700];
export const brookHalfWidth = 450;

/** Where each side gathers its mana. */
export const crystals: Point[] = [
  { x: -7600, z: -2900 },
  { x: 7600, z: -2900 },
];
export const crystalRadius = 500;
export const crystalStock = 150;

export const brookAt = (x: number): number | undefined =>
  brooks.find((middle) => Math.abs(x - middle) < brookHalfWidth);

/** Rounded down. The loops make it exact, however an engine rounds its root. */
export function distance(a: Point, b: Point): number {
  const square = (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
  let root = Math.floor(Math.sqrt(square));
  while (root * root > square) root--;
  while ((root + 1) * (root + 1) <= square) root++;
  return root;
}

/** The way from one point to another, scaled to `length`. Between two that coincide, it is +X. */
export function toward(from: Point, to: Point, length: number): Point {
  const apart = distance(from, to);
  if (apart === 0) return { x: length, z: 0 };
  return { x: (((to.x - from.x) * length) / apart) | 0, z: (((to.z - from.z) * length) / apart) | 0 };
}
