// What each fighter chooses to do.
import { landBlow, launch } from './blows.ts';
import { crystalRadius, crystals, distance, stepsPerSecond, tile } from './field.ts';
import { face, hop, walk } from './moves.ts';
import { type Action, type Battle, type Fighter, isAlive, roll } from './state.ts';

const spellRange = 4.5 * tile;
const castSteps = 12;
const spellCooldown = 4 * stepsPerSecond;
/** It stands this long after a blow or a spell has left it. */
const followThrough = 7;
/** A gatherer fights an enemy that comes this near. */
const alarmRange = 1.5 * tile;
const gatherRange = 300;

function gap({ kinds }: Battle, a: Fighter, b: Fighter): number {
  return distance(a, b) - kinds[a.kind].radius - kinds[b.kind].radius;
}

function nearest(battle: Battle, fighter: Fighter, isWanted: (other: Fighter) => boolean): Fighter | undefined {
  let [found, least]: [Fighter | undefined, number] = [undefined, Infinity];
  for (const other of battle.state.fighters) {
    const apart = isAlive(other) && isWanted(other) ? gap(battle, fighter, other) : Infinity;
    if (apart < least) [found, least] = [other, apart];
  }
  return found;
}

function begin({ state }: Battle, fighter: Fighter, action: Action, target: Fighter): void {
  fighter.action = action;
  fighter.since = state.step;
  fighter.target = target.id;
  if (target !== fighter) face(fighter, target);
}

/** Goes on with what cannot be broken off. Returns whether there is any such thing. */
function carryOn(battle: Battle, fighter: Fighter): boolean {
  const { windUp, cooldown, spell } = battle.kinds[fighter.kind];
  const elapsed = battle.state.step - fighter.since;
  switch (fighter.action) {
    case 'hop':
      return hop(battle, fighter);
    case 'attack':
      if (elapsed === windUp) landBlow(battle, fighter);
      return elapsed < Math.max(Math.min(windUp + followThrough, cooldown), windUp);
    case 'cast':
      if (elapsed === castSteps) launch(battle, fighter, spell);
      return elapsed < castSteps + followThrough;
    default:
      return false;
  }
}

function cast(battle: Battle, fighter: Fighter, enemy: Fighter): boolean {
  const { kinds, state } = battle;
  const { spell, spellCost } = kinds[fighter.kind];
  const camp = state.camps[fighter.side];
  if (spell === null || state.step < fighter.castsAt || camp.mana < spellCost) return false;
  const isHurtFriend = (other: Fighter) => other.side === fighter.side && 4 * other.hp <= 3 * kinds[other.kind].hp;
  const target = spell === 'heal' ? nearest(battle, fighter, isHurtFriend) : enemy;
  if (!target || gap(battle, fighter, target) > spellRange) return false;
  camp.mana -= spellCost;
  fighter.castsAt = state.step + spellCooldown;
  begin(battle, fighter, 'cast', target);
  battle.happenings.push({ type: 'cast', fighter: fighter.id, spell });
  return true;
}

function gather(battle: Battle, fighter: Fighter, enemy: Fighter): boolean {
  const { kinds, state } = battle;
  const { gatherRate, radius } = kinds[fighter.kind];
  const [camp, crystal] = [state.camps[fighter.side], crystals[fighter.side]];
  if (gatherRate === 0 || camp.stock === 0 || gap(battle, fighter, enemy) <= alarmRange) return false;
  if (distance(fighter, crystal) - radius - crystalRadius > gatherRange) {
    walk(battle, fighter, crystal);
  } else if (fighter.action !== 'gather') {
    begin(battle, fighter, 'gather', fighter);
    face(fighter, crystal);
  } else if ((state.step - fighter.since) % stepsPerSecond === 0) {
    const taken = Math.min(gatherRate, camp.stock);
    camp.stock -= taken;
    camp.mana += taken;
    battle.happenings.push({ type: 'harvest', fighter: fighter.id });
  }
  return true;
}

function fight(battle: Battle, fighter: Fighter, enemy: Fighter): void {
  const { kinds, state } = battle;
  const { range, cooldown } = kinds[fighter.kind];
  if (gap(battle, fighter, enemy) > range) return walk(battle, fighter, enemy);
  fighter.action = 'idle';
  if (state.step < fighter.strikesAt) return;
  // A line that struck in unison would look like one machine.
  fighter.strikesAt = state.step + cooldown + roll(state, 3) - 1;
  begin(battle, fighter, 'attack', enemy);
  battle.happenings.push({ type: 'strike', fighter: fighter.id });
}

export function act(battle: Battle, fighter: Fighter): void {
  if (carryOn(battle, fighter)) return;
  const enemy = nearest(battle, fighter, ({ side }) => side !== fighter.side);
  if (!enemy) fighter.action = 'idle';
  else if (!cast(battle, fighter, enemy) && !gather(battle, fighter, enemy)) fight(battle, fighter, enemy);
}
