// What blows, missiles and spells do when they land.
import { distance, stepsPerSecond, tile } from './field.ts';
import { type Battle, type Fighter, isAlive, type Missile, roll } from './state.ts';
import type { Spell } from './stats.ts';

export const spellRadius = 1.2 * tile;
const frostSteps = 3 * stepsPerSecond;
/** Of one step. */
const missileStride = 400;

/** Armour never stops all of it, so that any fight can end. */
function wound({ kinds, state }: Battle, attacker: Fighter, victim: Fighter, power: number): void {
  if (!isAlive(victim)) return;
  const rolled = ((power * (80 + roll(state, 41)) + 50) / 100) | 0;
  const loss = Math.min(Math.max(rolled - kinds[victim.kind].armor, 1), victim.hp);
  victim.hp -= loss;
  state.camps[attacker.side].dealt += loss;
}

export function launch({ state, happenings }: Battle, fighter: Fighter, spell: Spell | null): void {
  const flight = Math.max((distance(fighter, state.fighters[fighter.target]) / missileStride) | 0, 3);
  const missile: Missile = {
    id: state.launched++,
    from: fighter.id,
    target: fighter.target,
    spell,
    launchedAt: state.step,
    landsAt: state.step + flight,
  };
  state.missiles.push(missile);
  happenings.push({ type: 'launch', missile });
}

/** At the end of the wind-up. */
export function landBlow(battle: Battle, fighter: Fighter): void {
  const { isRanged, damage } = battle.kinds[fighter.kind];
  if (isRanged) return launch(battle, fighter, null);
  wound(battle, fighter, battle.state.fighters[fighter.target], damage);
  battle.happenings.push({ type: 'blow', fighter: fighter.id });
}

function land(battle: Battle, { from, target, spell }: Missile): void {
  const { kinds, state } = battle;
  const [sender, aim] = [state.fighters[from], state.fighters[target]];
  const { damage, spellPower } = kinds[sender.kind];
  if (spell === null) return wound(battle, sender, aim, damage);
  for (const fighter of state.fighters) {
    if (fighter.side !== aim.side || !isAlive(fighter) || distance(fighter, aim) > spellRadius) continue;
    if (spell === 'heal') fighter.hp = Math.min(fighter.hp + spellPower, kinds[fighter.kind].hp);
    else wound(battle, sender, fighter, spell === 'frost' ? spellPower >> 1 : spellPower);
    if (spell === 'frost') fighter.thawsAt = state.step + frostSteps;
  }
}

export function landMissiles(battle: Battle): void {
  const { state, happenings } = battle;
  for (const missile of state.missiles.filter(({ landsAt }) => landsAt === state.step)) {
    land(battle, missile);
    happenings.push({ type: 'impact', missile });
  }
  state.missiles = state.missiles.filter(({ landsAt }) => landsAt > state.step);
}
