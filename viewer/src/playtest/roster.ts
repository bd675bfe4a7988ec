// The definitions and armies that need no set-up. They follow from ids alone, so no model can change a battle.
import type { Definition } from '../../../runtime/three/src/index.ts';

/** The ids in a manifest. */
export interface Catalogue {
  assets: string[];
  drawn: string[];
}

export interface Company {
  id: string;
  count: number;
}

const onFoot = { hp: 100, armor: 0, speed: 1.6, damage: 12, range: 0.4, cooldown: 1.2, windUp: 0.3, canHop: true };
const caster = { ...onFoot, hp: 60, speed: 1.3, damage: 4, range: 4, cooldown: 1.8, spellPower: 24, spellCost: 20 };
/** The kit makes a unit taller with its footprint, and a machine is long rather than tall. */
const bulk = { gridWidth: 2, gridHeight: 2, renderScale: 0.45 };
const machine = {
  ...bulk,
  hp: 150,
  armor: 3,
  speed: 1.1,
  damage: 22,
  range: 4,
  cooldown: 2.2,
  windUp: 0.05,
  canHop: false,
};

const archetypes = {
  soldier: { ...onFoot, hp: 130, armor: 2, damage: 14 },
  archer: { ...onFoot, hp: 70, damage: 11, range: 3.5, cooldown: 1.4, windUp: 0.35 },
  worker: { ...onFoot, hp: 50, damage: 5, gatherRate: 3 },
  mage: { ...caster, spell: 'fireball' },
  healer: { ...caster, spell: 'heal' },
};

const temperaments = {
  ...archetypes,
  flyer: { ...machine, hp: 110, armor: 1, speed: 1.5, damage: 9, cooldown: 0.8, isFlying: true, deathStyle: 'shatter' },
  engine: { ...machine, role: 'siege', deathStyle: 'shatter' },
  vessel: { ...machine, isNaval: true, renderScale: 0.8 },
};
type Temperament = keyof typeof temperaments;

/** Matched against the words of an id, in this order. */
const hints: [Temperament, RegExp][] = [
  ['flyer', /copter\b|\b(heli|chopper|(air|bi)?plane|bomber|drone|airship|jet)\b/],
  ['vessel', /(ship|boat)\b|\b(barge|galley)\b/],
  ['engine', /\b(tank|turret|catapult|cannon|ballista|truck|car|wagon|motorcycle)\b/],
  ['healer', /\b(healer|priest|cleric|medic|monk)\b/],
  ['mage', /\b(mage|wizard|witch|sorcerer|shaman|necromancer)\b/],
  ['worker', /\b(worker|peasant|villager|miner|peon)\b/],
  ['archer', /\b(archer|ranger|skirmisher|gunner|(cross)?bowman|rifleman|mech)\b/],
  ['soldier', /\b(soldier|knight|warrior|guard|hero|character|skeleton|zombie|orc|golem|robot|man)s?\b/],
];

function hintedBy(id: string): Temperament | undefined {
  const words = id
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^a-z]+/gi, ' ')
    .toLowerCase();
  return hints.find(([, pattern]) => pattern.test(words))?.[0];
}

export const idsOf = ({ assets, drawn }: Catalogue) => [...new Set([...assets, ...drawn])].sort();

/** For an id that only the game has. */
export const standInFor = (id: string): Definition => ({ id, ...temperaments[hintedBy(id) ?? 'soldier'] });

/** One for each id, then each archetype that no id has the name of, in the likeliest look. */
export function baseDefinitions(catalogue: Catalogue): Definition[] {
  const ids = idsOf(catalogue);
  const lookOf = (id?: string) =>
    id === undefined ? {} : catalogue.assets.includes(id) ? { modelId: id } : { spriteKey: id };
  const first = (wanted?: string) => ids.find((id) => hintedBy(id) === wanted);
  const builtIn = Object.entries(archetypes)
    .filter(([id]) => !ids.includes(id))
    .map(([id, stats]) => {
      const look = first(id) ?? first('soldier') ?? first('archer') ?? first(undefined) ?? ids.at(0);
      return { id, ...stats, ...lookOf(look), ...(id === 'worker' && !first(id) && { renderScale: 0.8 }) };
    });
  return [...ids.map((id) => ({ ...standInFor(id), ...lookOf(id) })), ...builtIn];
}

const mostDealt = 4;

/** Up to four of the folder's own are dealt out, from `first` on, and archetypes make up what either side lacks. */
export function usualArmies(catalogue: Catalogue, first?: string): Company[][] {
  const counts = { soldier: 5, archer: 3, worker: 2, mage: 1, healer: 1, flyer: 2, engine: 2, vessel: 2 };
  const temperamentOf = (id: string) => hintedBy(id) ?? 'soldier';
  const placeOf = (id: string) => (id === first ? 0 : hintedBy(id) ? 1 : 2);
  const ids = idsOf(catalogue).sort((a, b) => placeOf(a) - placeOf(b));
  return [0, 1].map((side) => {
    const own = ids.slice(0, mostDealt).filter((_, i) => i % 2 === side || ids.length === 1);
    const has = (wanted: string) => own.some((id) => id === wanted || temperamentOf(id) === wanted);
    const shoots = own.some((id) => temperaments[temperamentOf(id)].range > 1);
    const wanted = ['soldier', ...(shoots ? [] : ['archer']), 'worker', 'mage', ...(side === 1 ? ['healer'] : [])];
    const alike = (id: string) => own.filter((other) => temperamentOf(other) === temperamentOf(id)).length;
    return [
      ...own.map((id) => ({ id, count: Math.ceil(counts[temperamentOf(id)] / alike(id)) })),
      ...wanted.filter((id) => !has(id)).map((id) => ({ id, count: Math.min(counts[temperamentOf(id)], 4) })),
    ];
  });
}
