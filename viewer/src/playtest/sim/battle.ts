// A battle from its first step to its last. The same setup gives the same states, on any machine.
import { landMissiles } from './blows.ts';
import { crystalStock, halfLength, halfWidth, lastStep, type Side, sides, tile } from './field.ts';
import { makeRoom } from './moves.ts';
import { act } from './orders.ts';
import { type Battle, hashOf, type Happening, isAlive, roll, type Setup, type State } from './state.ts';
import type { Kind } from './stats.ts';

/** Enough for one usual spell, so that a caster shows what it does even with nobody to gather. */
const firstMana = 20;
const frontLine = 4200;

/** Close fighters stand in front, then those that shoot or cast, then gatherers. */
const rankOf = ({ gatherRate, isRanged, spell }: Kind) => (gatherRate > 0 ? 2 : isRanged || spell ? 1 : 0);

function deploy({ kinds, state }: Battle, side: Side, army: number[]): void {
  const way = side === 0 ? 1 : -1;
  const breadth = (line: number[]) => line.reduce((sum, kind) => sum + 3.4 * kinds[kind].radius, 0) | 0;
  const lines: number[][] = [];
  for (const kind of army.toSorted((a, b) => rankOf(kinds[a]) - rankOf(kinds[b]))) {
    const line = lines.at(-1);
    const fits = line && rankOf(kinds[line[0]]) === rankOf(kinds[kind]) && breadth([...line, kind]) <= 2 * halfWidth;
    if (fits) line.push(kind);
    else lines.push([kind]);
  }
  const spacing = Math.min(((halfLength - frontLine) / lines.length) | 0, 1300);
  lines.forEach((line, depth) =>
    line.forEach((kind, i) =>
      state.fighters.push({
        id: state.fighters.length,
        side,
        kind,
        x: -way * (frontLine + depth * spacing + roll(state, 400)),
        z: breadth(line.slice(0, i)) + ((breadth([kind]) - breadth(line)) >> 1) + roll(state, 200) - 100,
        heading: { x: way * tile, z: 0 },
        hp: kinds[kind].hp,
        action: 'idle',
        since: 0,
        target: 0,
        strikesAt: 0,
        castsAt: 0,
        thawsAt: 0,
      }),
    ),
  );
}

export function muster({ seed, kinds, armies }: Setup): Battle {
  const state: State = {
    step: 0,
    // Neighbouring seeds would otherwise begin with much the same rolls.
    dice: Math.imul(seed, 0x9e3779b1) >>> 0,
    fighters: [],
    missiles: [],
    launched: 0,
    camps: sides.map(() => ({ mana: firstMana, stock: crystalStock, dealt: 0 })),
    outcome: null,
  };
  const battle: Battle = { kinds, state, happenings: [] };
  for (const side of sides) deploy(battle, side, armies[side]);
  return battle;
}

function outcomeOf({ step, fighters, missiles }: State): State['outcome'] {
  const standing = sides.filter((side) => fighters.some((fighter) => fighter.side === side && isAlive(fighter)));
  if (standing.length < 2 && (missiles.length === 0 || step >= lastStep)) return standing.at(0) ?? 'draw';
  return step >= lastStep ? 'draw' : null;
}

/** Does nothing once there is an outcome. */
export function step(battle: Battle): void {
  const { state } = battle;
  if (state.outcome !== null) return;
  battle.happenings = [];
  state.step++;
  // The sides take turns to move first, and nobody falls until all have acted.
  const living = state.fighters.filter(isAlive);
  for (const fighter of state.step % 2 ? living : living.toReversed()) act(battle, fighter);
  landMissiles(battle);
  for (const fighter of living) if (fighter.hp === 0) Object.assign(fighter, { action: 'dead', since: state.step });
  makeRoom(battle);
  state.outcome = outcomeOf(state);
  if (state.outcome !== null) for (const fighter of state.fighters.filter(isAlive)) fighter.action = 'idle';
}

/** A copy of one step, which is all that the page ever sees of a battle. */
export interface Frame {
  state: State;
  happenings: Happening[];
  hash: string;
}

export function frameOf({ state, happenings }: Battle): Frame {
  return structuredClone({ state, happenings, hash: hashOf(state) });
}

/** The next `count` steps, or as many as are left; or only the last of all. */
export function advance(battle: Battle, count: number | 'end'): Frame[] {
  const frames: Frame[] = [];
  while (battle.state.outcome === null && frames.length !== count) {
    step(battle);
    if (count !== 'end') frames.push(frameOf(battle));
  }
  return count === 'end' ? [frameOf(battle)] : frames;
}
