// What the simulation reads of a definition. Nothing here names a model, a clip or a socket.
import { stepsPerSecond, tile } from './field.ts';

export const spells = ['fireball', 'heal', 'frost'] as const;
export type Spell = (typeof spells)[number];

export interface Limits {
  least: number;
  most: number;
  /** When a definition lacks the key. */
  usual: number;
  isWhole?: true;
}

export const limits = {
  hp: { least: 1, most: 1_000_000, usual: 100, isWhole: true },
  armor: { least: 0, most: 100_000, usual: 0, isWhole: true },
  speed: { least: 0.1, most: 10, usual: 1.6 },
  damage: { least: 1, most: 100_000, usual: 12, isWhole: true },
  range: { least: 0.1, most: 20, usual: 0.4 },
  cooldown: { least: 0.1, most: 60, usual: 1.2 },
  windUp: { least: 0.05, most: 5, usual: 0.3 },
  gatherRate: { least: 0, most: 100, usual: 0, isWhole: true },
  spellPower: { least: 1, most: 100_000, usual: 24, isWhole: true },
  spellCost: { least: 0, most: 1000, usual: 20, isWhole: true },
  gridWidth: { least: 0.25, most: 6, usual: 1 },
  gridHeight: { least: 0.25, most: 6, usual: 1 },
} satisfies Record<string, Limits>;

/** A definition in the simulation's own measures. */
export interface Kind {
  hp: number;
  armor: number;
  /** Of one step. */
  stride: number;
  damage: number;
  /** Between the edges of two footprints. */
  range: number;
  isRanged: boolean;
  cooldown: number;
  windUp: number;
  /** Mana a second. */
  gatherRate: number;
  spell: Spell | null;
  spellPower: number;
  spellCost: number;
  radius: number;
  canHop: boolean;
  isFlying: boolean;
}

/** What to do about a value that is not within its limits. */
export function faultIn(value: unknown, { least, most, isWhole }: Omit<Limits, 'usual'>): string | undefined {
  if (typeof value === 'number' && value >= least && value <= most && (!isWhole || Number.isInteger(value))) return;
  return `Give a ${isWhole ? 'whole ' : ''}number from ${least} to ${most}.`;
}

/** A remedy for each key that the simulation could not use. */
export function faultsOf(definition: Record<string, unknown>): Map<string, string> {
  const faults = new Map<string, string>();
  for (const [key, limit] of Object.entries(limits)) {
    const fault = faultIn(definition[key] ?? limit.usual, limit);
    if (fault) faults.set(key, fault);
  }
  if (!spells.includes((definition.spell ?? spells[0]) as Spell))
    faults.set('spell', `Choose ${spells.join(', ')} or none.`);
  return faults;
}

/** Throws if the definition has a fault. */
export function kindOf(definition: Record<string, unknown>): Kind {
  for (const [key, remedy] of faultsOf(definition))
    throw new Error(`${String(definition.id)}: ${key} is ${JSON.stringify(definition[key])}. ${remedy}`);
  const whole = (key: keyof typeof limits, scale = 1) =>
    Math.round(((definition[key] ?? limits[key].usual) as number) * scale);
  const range = whole('range', tile);
  const tileRadius = 420;
  return {
    hp: whole('hp'),
    armor: whole('armor'),
    stride: whole('speed', tile / stepsPerSecond),
    damage: whole('damage'),
    range,
    isRanged: range > tile,
    cooldown: whole('cooldown', stepsPerSecond),
    windUp: whole('windUp', stepsPerSecond),
    gatherRate: whole('gatherRate'),
    spell: (definition.spell ?? null) as Spell | null,
    spellPower: whole('spellPower'),
    spellCost: whole('spellCost'),
    radius: Math.max(whole('gridWidth', tileRadius), whole('gridHeight', tileRadius)),
    canHop: definition.canHop === true,
    isFlying: definition.isFlying === true,
  };
}
