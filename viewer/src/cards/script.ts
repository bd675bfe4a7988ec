// What happens on a mode's card, and at which tick. It knows no renderer.
import type { SpriteEvent, SpriteMode, SpriteTiming } from '../../../runtime/three/src/index.ts';

export const flightTicks = 30;
/** After the last thing has happened: for a flinch, a splash and a look at the end. */
const restTicks = 42;

export interface Script {
  /** Of the animation; 0 without one. */
  ticks: number;
  loops: boolean;
  /** The mode's own, and `splash`. */
  events: SpriteEvent[];
  /** The ticks at which the target is hurt. */
  hits: number[];
  /** When a prop leaves the hand, and when it reaches the water. */
  toss?: { release: number; splash: number };
  /** After this many ticks, it can begin again. */
  length: number;
}

export function scriptOf(row: SpriteMode, timing: SpriteTiming | undefined): Script {
  const { ticks = 0, loops = false, events = [] } = timing ?? {};
  const ticksOf = (wanted: string) => events.filter(({ name }) => name === wanted).map(({ tick }) => tick);
  const release = row.prop === undefined ? undefined : ticksOf('release').at(0);
  const toss = release === undefined ? undefined : { release, splash: release + flightTicks };
  const hits = [...ticksOf('hit'), ...(toss ? [toss.splash] : [])];
  const goesRound = loops && !toss;
  return {
    ticks,
    loops: goesRound,
    events: [...events, ...(toss ? [{ name: 'splash', tick: toss.splash }] : [])],
    hits,
    toss,
    length: goesRound ? ticks : Math.max(ticks, ...hits) + restTicks,
  };
}

/** How long each of the eight steps is shown: long enough for any one mode. */
export const turnLength = (scripts: Script[]): number => Math.max(90, ...scripts.map(({ length }) => length));

/** A short script is repeated as often as it fits whole into a turn. */
export function tickIn({ length, loops }: Script, tick: number, turn: number): number {
  return loops ? tick % length : tick - length * Math.min(Math.floor(tick / length), Math.floor(turn / length) - 1);
}

/** Why a card shows less than its author may expect. */
export function remarksOn(name: string, row: SpriteMode, { ticks, hits, toss }: Script): string[] {
  const remarks: string[] = [];
  if (row.rig !== undefined) remarks.push(`The rig ${row.rig} is the game’s own, so only the body is drawn.`);
  else if (ticks === 0) remarks.push('It has no animation, so the idle frame is shown.');
  if (row.launch && !toss) remarks.push('Nothing is thrown: that takes a prop and a release event.');
  else if (toss && !row.launch) remarks.push('It has no launch point, so its prop starts at its feet.');
  else if (hits.length === 0 && (row.damage !== undefined || name === 'attack'))
    remarks.push('Nothing is hit: add a hit event to its sequence.');
  return remarks;
}
