// All that a battle is at one step. Every number in it is whole.
import type { Point, Side } from './field.ts';
import type { Kind, Spell } from './stats.ts';

export const mostFighters = 60;

export interface Setup {
  seed: number;
  kinds: Kind[];
  /** For each side, an index into `kinds` for each fighter. */
  armies: number[][];
}

export type Action = 'idle' | 'walk' | 'hop' | 'gather' | 'attack' | 'cast' | 'dead';

export interface Fighter extends Point {
  /** Its index among the fighters, which never changes. */
  id: number;
  side: Side;
  kind: number;
  /** A tile long. */
  heading: Point;
  hp: number;
  action: Action;
  /** The step at which a hop, a gathering, a blow, a spell or its death began. */
  since: number;
  /** The id of the one that its blow or its spell is for. */
  target: number;
  /** The steps from which it may do each again, and at which frost lets go of it. */
  strikesAt: number;
  castsAt: number;
  thawsAt: number;
}

/** It follows its target, and so never misses. */
export interface Missile {
  id: number;
  from: number;
  target: number;
  spell: Spell | null;
  launchedAt: number;
  landsAt: number;
}

export interface Camp {
  mana: number;
  /** What is left in its crystal. */
  stock: number;
  dealt: number;
}

export interface State {
  step: number;
  dice: number;
  fighters: Fighter[];
  missiles: Missile[];
  launched: number;
  camps: Camp[];
  outcome: Side | 'draw' | null;
}

/** What happened in a step, for whoever shows it. Fighters are given by id. */
export type Happening =
  | { type: 'strike' | 'blow' | 'harvest'; fighter: number }
  | { type: 'cast'; fighter: number; spell: Spell }
  | { type: 'launch' | 'impact'; missile: Missile };

export interface Battle {
  kinds: readonly Kind[];
  state: State;
  /** Of the latest step. */
  happenings: Happening[];
}

export const isAlive = (fighter: Fighter): boolean => fighter.action !== 'dead';

/** From 0 to one less than `count`: a step of a linear congruential generator, by its high bits. */
export function roll(state: State, count: number): number {
  state.dice = (Math.imul(state.dice, 1664525) + 1013904223) >>> 0;
  return ((state.dice >>> 16) * count) >>> 16;
}

/** Two 32-bit multiplicative hashes of the whole state's text, in hexadecimal. */
export function hashOf(state: State): string {
  const text = JSON.stringify(state);
  let [first, second] = [0x811c9dc5, 0x9e3779b9];
  for (let i = 0; i < text.length; i++) {
    first = Math.imul(first ^ text.charCodeAt(i), 0x01000193);
    second = Math.imul(second ^ text.charCodeAt(i), 0x5bd1e995);
    second ^= second >>> 15;
  }
  return [first, second].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}
