// One fighter, as a unit of the kit.
import { type BufferGeometry, MathUtils, type Material, Mesh, type Object3D } from 'three';

import {
  CastingGlow,
  HealthBar,
  MuzzleFlash,
  type State,
  SwingRibbon,
  type Unit,
} from '../../../../runtime/three/src/index.ts';
import { brookAt, stepsPerSecond } from '../sim/field.ts';
import { type Action, type Fighter, isAlive } from '../sim/state.ts';
import { type Kind, type Spell, spells } from '../sim/stats.ts';
import { manaColor, sideColors, spellColors, toWorld } from './measures.ts';

/** A blow and a spell are each begun by a call of their own. */
const states: Record<Action, State> = {
  idle: 'idle',
  walk: 'walk',
  hop: 'hop',
  gather: 'gather',
  attack: 'idle',
  cast: 'idle',
  dead: 'death',
};

const altitude = 30;
/** How deep a model stands in a brook. */
const draught = 3;
const lying_s = 2.5;
const sinking_s = 2;

/** It fires as its blow begins, which is when the kit's flash is. */
export const isGun = (kind: Kind): boolean => kind.isRanged && kind.windUp <= 3;

export class Trooper {
  readonly unit: Unit;
  readonly kind: Kind;
  /** Its side's ring and its shadow, which stay on the ground. */
  readonly mark: Mesh;
  readonly #health: HealthBar;
  #isSinking = false;

  constructor(unit: Unit, kind: Kind, fighter: Fighter, mark: { geometry: BufferGeometry; material: Material }) {
    this.unit = unit;
    this.kind = kind;
    this.mark = new Mesh(mark.geometry, mark.material);
    this.mark.scale.setScalar(toWorld(kind.radius));
    unit.rotation.y = Math.atan2(fighter.heading.x, fighter.heading.z);
    unit.position.y = kind.isFlying ? altitude : 0;
    unit.teamColor = sideColors[fighter.side];
    this.#health = new HealthBar(sideColors[fighter.side]);
    if (isGun(kind)) unit.socket('muzzle').add(new MuzzleFlash());
    if (!kind.isRanged) unit.socket('weapon_tip').add(new SwingRibbon());
    if (kind.spell || kind.gatherRate > 0)
      unit.socket('hand_r').add(new CastingGlow(kind.spell ? spellColors[kind.spell] : manaColor));
    this.obey(fighter);
  }

  /** For each step, even one that is never drawn. */
  obey(fighter: Fighter): void {
    this.unit.setState(states[fighter.action]);
    this.#health.value = fighter.hp / this.kind.hp;
    // Bars over the unhurt would only hide the ranks behind them.
    if (this.#health.value < 1 && !this.#health.parent) this.unit.socket('torso').add(this.#health);
  }

  strike(): void {
    const { sprite } = this.unit;
    const { windUp, cooldown } = this.kind;
    // The next blow may come a step early.
    const timing = { windUp: windUp / stepsPerSecond, duration: (cooldown - 1) / stepsPerSecond };
    this.unit.strike(timing);
    // A drawn character that has a throw should not swing its sword at a distance.
    const throws = [...(sprite?.art.modes ?? [])].flatMap(([name, row]) => (row.launch && !row.rig ? [name] : []));
    if (this.kind.isRanged && throws.length > 0) sprite!.play(throws.includes('throw') ? 'throw' : throws[0]);
  }

  cast(spell: Spell): void {
    this.unit.triggerSpecial((spells.indexOf(spell) + 1) as 1 | 2 | 3);
  }

  /** Between two steps. `target` is what a gun should point at. */
  place(before: Fighter, now: Fighter, share: number, seconds: number, target?: Object3D): void {
    const { unit, kind } = this;
    const [x, z] = [MathUtils.lerp(before.x, now.x, share), MathUtils.lerp(before.z, now.z, share)];
    const isWading = !kind.isFlying && now.action !== 'hop' && brookAt(x) !== undefined;
    const lift = kind.isFlying && isAlive(now) ? altitude : isWading && !unit.sprite ? -draught : 0;
    // What shatters drops its own pieces.
    const isFalling = !isAlive(now) && (unit.definition.deathStyle !== 'shatter' || unit.isFallback);
    const y =
      isAlive(now) || isFalling ? MathUtils.damp(unit.position.y, lift, isFalling ? 5 : 12, seconds) : unit.position.y;
    unit.position.set(toWorld(x), y, toWorld(z));
    const turn_rad = Math.atan2(now.heading.x, now.heading.z) - unit.rotation.y;
    unit.rotation.y += Math.atan2(Math.sin(turn_rad), Math.cos(turn_rad)) * (1 - Math.exp(-14 * seconds));
    unit.speed = now.action === 'walk' ? toWorld(kind.stride * stepsPerSecond) / (isWading ? 2 : 1) : 0;
    if (unit.sprite) unit.sprite.inWater = isWading;
    if (kind.isRanged) unit.aimAt(target?.position ?? null);

    this.mark.position.set(unit.position.x, 1.2, unit.position.z);
    this.mark.visible = isAlive(now);
    if (unit.state !== 'death') return;
    if (!this.#isSinking && unit.stateTime > lying_s) unit.sink(sinking_s);
    this.#isSinking = unit.stateTime > lying_s;
    if (unit.stateTime > lying_s + sinking_s) unit.visible = false;
  }
}
