// How the simulation's field looks in the world.
import { tile } from '../sim/field.ts';
import type { Spell } from '../sim/stats.ts';

/** World units to a tile. The kit's usual unit is 28 high. */
export const tileSize = 24;
export const toWorld = (length: number): number => (length * tileSize) / tile;

export const sideColors = [0x3d9bff, 0xff5a4d];
export const spellColors: Record<Spell, number> = { fireball: 0xff8a2b, heal: 0x6dff9a, frost: 0x9fe6ff };
export const manaColor = 0xb98cff;
/** What the land fades into. */
export const nightColor = 0x030605;
