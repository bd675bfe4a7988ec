// Walking, wading, hopping and making room.
import {
  brookAt,
  brookHalfWidth,
  crystalRadius,
  crystals,
  distance,
  halfLength,
  halfWidth,
  type Point,
  tile,
  toward,
} from './field.ts';
import { type Battle, type Fighter, isAlive } from './state.ts';

const hopSteps = 14;
/** How far from the water a hop begins. */
const bank = 200;
const hopStride = Math.ceil((2 * (brookHalfWidth + bank)) / hopSteps);

export function face(fighter: Fighter, point: Point): void {
  fighter.heading = toward(fighter, point, tile);
}

/** One step toward `goal`, or the start of a hop if a brook lies between. Water and frost each halve its pace. */
export function walk({ kinds, state }: Battle, fighter: Fighter, goal: Point & Partial<Fighter>): void {
  const { stride, canHop, isFlying } = kinds[fighter.kind];
  const isWading = !isFlying && brookAt(fighter.x) !== undefined;
  const pace = stride >> (Number(isWading) + Number(state.step < fighter.thawsAt));
  const move = toward(fighter, goal, Math.max(pace, 2));
  const way = Math.sign(move.x);
  const brook = brookAt(fighter.x + move.x + way * bank);
  // Two that hopped toward each other would change sides for ever.
  const mayHop = canHop && goal.action !== 'hop';
  if (mayHop && !isFlying && !isWading && brook !== undefined && way * (goal.x - brook) > brookHalfWidth) {
    fighter.action = 'hop';
    fighter.since = state.step;
    fighter.heading = { x: way * tile, z: 0 };
    return;
  }
  fighter.action = 'walk';
  face(fighter, goal);
  fighter.x += move.x;
  fighter.z += move.z;
}

/** Returns whether it is still in the air. */
export function hop({ state }: Battle, fighter: Fighter): boolean {
  if (state.step > fighter.since + hopSteps) return false;
  fighter.x += Math.sign(fighter.heading.x) * hopStride;
  return true;
}

const within = (value: number, limit: number) => Math.min(Math.max(value, -limit), limit);

/** Pushes apart those that overlap, all at once, so that their order favours nobody. */
export function makeRoom({ kinds, state }: Battle): void {
  const crowd = state.fighters.filter((fighter) => isAlive(fighter) && fighter.action !== 'hop');
  const pushes = crowd.map(() => ({ x: 0, z: 0 }));
  const push = (i: number, from: Point, clearance: number, tieBreak: number) => {
    const fighter = crowd[i];
    if (Math.abs(fighter.x - from.x) >= clearance || Math.abs(fighter.z - from.z) >= clearance) return;
    const overlap = clearance - distance(fighter, from);
    if (overlap <= 0) return;
    // Whoever walks gives way to whoever stands, and so goes round.
    const length = fighter.action === 'walk' ? overlap >> 1 : overlap >> 3;
    const { x, z } = toward(from, { x: fighter.x, z: fighter.z + tieBreak }, length);
    pushes[i].x += x;
    pushes[i].z += z;
  };
  crowd.forEach((fighter, i) => {
    const { radius, isFlying } = kinds[fighter.kind];
    crowd.forEach((other, j) => {
      const kind = kinds[other.kind];
      if (i !== j && kind.isFlying === isFlying) push(i, other, radius + kind.radius, i < j ? -8 : 8);
    });
    if (!isFlying) for (const crystal of crystals) push(i, crystal, radius + crystalRadius, 8);
  });
  const mostPush = 120;
  crowd.forEach((fighter, i) => {
    fighter.x = within(fighter.x + within(pushes[i].x, mostPush), halfLength);
    fighter.z = within(fighter.z + within(pushes[i].z, mostPush), halfWidth);
  });
}
